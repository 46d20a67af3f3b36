/* A frame: the connection's own, which each update refills, or a retained copy. */
#pragma once

#include "libclient/table.h"
#include "protocol/ring.h"

/* An update reads the ring at most twice, and adds cancels if the daemon has died. */
#define MAX_HELD_RECORDS 128
#define MAX_FRAME_RECORDS (2 * (RING_SIZE / sizeof(struct entry_record)) + MAX_HELD_RECORDS)

/* What one context sees. */
struct view {
	struct view *next;
	uint32_t id;
	uint32_t player, flags;
	bool changed;
	struct table *table; /* NULL for the game as a whole */
	struct action_change *actions;
	uint32_t *text;
	size_t text_length;
};

struct fired {
	uint64_t id;
	uint32_t count;
};

struct tact_frame {
	struct view *views;
	struct tact_frame_info info;
	bool retained;
	bool changed; /* the next update has something to clear */

	struct view whole;
	struct pointer_change pointers[2]; /* the game's, and the host's */
	struct tact_record *records;
	size_t record_count;
	struct typed_key *typed;
	size_t typed_count;

	uint64_t keyboard_epoch;
	uint16_t poll_flags;
	uint16_t last_used;
	struct entry_heard heard;
	size_t contact_count, fired_count;
	struct tact_contact contacts[TACT_MAX_CONTACTS];
	struct fired fired[TACT_MAX_RESERVED];
};

/* All the room that an update can need is taken here. Untouched, it costs no memory. */
bool frame_init(struct tact_frame *frame, uint64_t now_us);
void frame_finish(struct tact_frame *frame);

/* Clears what lasts for one frame. */
void frame_restart(struct tact_frame *frame, uint64_t now_us);

/* Whether the next frame has news even without input: the release of a stretched tap. */
bool frame_owes_release(const struct tact_frame *frame);

static inline struct view *frame_view(const struct tact_frame *frame, uint32_t id)
{
	struct view *view = frame->views;

	while (view && view->id != id)
		view = view->next;
	return view;
}

static inline struct window frame_window(const struct tact_frame *frame)
{
	return (struct window){ frame->info.time_us - frame->info.interval_us,
				frame->info.time_us };
}

static inline bool view_is_hosts(const struct view *view)
{
	return view->flags & TACT_CONTEXT_HOST;
}
