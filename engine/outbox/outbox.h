/*
 * A client's open poll, and its ring. When the ring is full the poll stays open and goes on
 * folding, which is why a stall loses nothing.
 */
#pragma once

#include "engine/model/root.h"
#include "engine/outbox/contents.h"
#include "engine/outbox/poll-grid.h"

struct outbox {
	struct client *client;
	struct ring_writer ring;
	struct list open_link; /* in the poll grid, while a poll is open */
	bool stalled; /* the open poll did not fit in the ring */
	uint64_t number; /* of the open poll, else of the last */
	uint64_t due_us;
	uint64_t input_us; /* when the open poll's first input happened, or NEVER */
	uint64_t earlier_input_us; /* the same of the last poll that had any */
	uint32_t published_serial; /* the last request that a published poll names */
	struct poll_contents contents;
};

void outbox_init(struct outbox *outbox, struct client *client);
void outbox_finish(struct outbox *outbox);

static inline bool outbox_is_open(const struct outbox *outbox)
{
	return list_is_linked(&outbox->open_link);
}

/* Makes sure that a poll will be published, and gives its contents to add to. */
struct poll_contents *outbox_open(struct client *client);

/* The same, for input. From then on, the client's requests wait for the next poll. */
struct poll_contents *outbox_open_for_input(struct client *client);

/* Whether the open poll's first input has just happened, after a few periods with none. */
bool outbox_has_lone_input(const struct client *client);

/* Makes the open poll due as soon as its period has begun. */
void outbox_hasten(struct client *client);

/* Ends an attempt to publish. A poll that did not fit stays open, and is tried again soon. */
void outbox_close(struct outbox *outbox, bool written);

/* Adds an ENTRY_WARNING or an ENTRY_REFUSAL. NULL if there is no room. */
struct entry_text *outbox_add_text(struct client *client, enum entry_type type, const char *text);
void outbox_warn(struct client *client, const char *text);

/* These two are for publishing, once the room is known to be there. A list gives its items. */
void *outbox_write_entry(struct outbox *outbox, enum entry_type type, size_t size);
void *outbox_write_list(struct outbox *outbox, enum entry_type type, size_t count,
			size_t item_size);

/* The room that such a list takes, at most. */
#define LIST_ENTRY_SIZE(count, type) (sizeof(struct entry_list) + (count) * sizeof(type) + 7)
