/*
 * A JSON file that follows some state of the daemon. It is read once, at the start, and replaced
 * atomically on a worker after each change. Every such file is treated alike:
 *
 *   missing                             the state starts empty
 *   damaged                             the same, and the file is set aside for someone to mend
 *   unreadable, or of a newer version   the same, and the file is never written over
 */
#pragma once

#include <json.h>

#include "daemon/base/event-loop.h"
#include "daemon/base/problems.h"
#include "daemon/base/worker.h"

struct store_format {
	uint32_t version; /* the newest; every earlier one is read too */

	/* Fills an empty state, or leaves it empty and returns -EINVAL or -ENOMEM with the cause. */
	int (*decode)(void *state, json_object *root, uint32_t version, char *cause, size_t size);

	/* May be NULL. It follows "decode", also for a damaged file, and takes what that has missed. */
	void (*salvage)(void *state, const char *text);

	/* The text, to free(), or NULL if memory runs out. */
	char *(*encode)(const void *state);

	/*
	 * Such a file holds nothing that anyone would mend, and need not survive a power cut. So it
	 * is not set aside, synced or warned of, and needs none of the texts below.
	 */
	bool lasts_one_boot;

	const char *name; /* such as "players" */
	const char *if_set_aside, *if_left_alone; /* what follows for the user, to end a warning */
};

/* Set the first five, zero the rest, and call store_init(). */
struct store {
	const struct store_format *format;
	void *state;
	struct problems *problems;
	char *path; /* which the store owns; NULL if there is nowhere to write */
	void (*saved)(
		struct store *store); /* told when the file has all of the state; may be NULL */

	bool frozen;
	bool outdated; /* the state has changed since the last write that may yet succeed */
	struct loop_timer retry_timer;
	struct worker worker;

	/* Only the job touches these while it is pending. */
	struct job job;
	char *text;
	int status;
};

/* As the format's "decode", from a file's text. -EPROTONOSUPPORT is a newer version. No I/O. */
int store_decode(const struct store_format *format, void *state, const char *text, char *cause,
		 size_t size);

/* Reads the file into the state. Zero or a negative errno, but a bad file is no failure. */
int store_init(struct store *store, struct loop *loop, struct worker_pool *pool);

/* Makes a last try at a write that has failed, and waits for it. Accepts all zeros. */
void store_finish(struct store *store);

/* Says that the state has changed. A write that fails is tried again every few seconds. */
void store_save(struct store *store);

/*
 * The same for a file that lasts one boot, but it writes before it returns, unless it has to follow
 * a write that is under way. Returns false if the file cannot be written.
 */
bool store_save_at_once(struct store *store);

/* Tries a write that has failed again now. */
void store_retry(struct store *store);

/* Forgets the file, so that the state counts as unsaved. No write may be under way. */
void store_leave_alone(struct store *store);

/* Makes no further write. */
void store_freeze(struct store *store);

static inline bool store_is_saving(const struct store *store)
{
	return job_is_pending(&store->job);
}

static inline bool store_is_saved(const struct store *store)
{
	return !store_is_saving(store) && !store->outdated;
}
