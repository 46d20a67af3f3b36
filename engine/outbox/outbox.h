/*
 * A client's open poll, and when it is due. One rule says when:
 *
 *   periods   |    |    |    |    |    |    |    |
 *   input       x              x x x x x x x
 *   polls       ^              ^  ^    ^    ^
 *
 * The first input after a whole period with none is published at once. Any other waits for the end
 * of its period, unless the engine is eager and it is a press or a release. "At once" is the next
 * microsecond, so that all that happened together is in one poll.
 *
 * When the ring is full the poll stays open and goes on folding, which is why a stall loses nothing.
 */
#pragma once

#include "engine/model/state.h"

/* When polls end: the grid of poll periods, and the seat holder's ticks. */
struct poll_grid {
	struct grid periods;
	uint64_t first_period; /* the number of the one at the grid's origin */
	struct list open; /* the outboxes that have a poll open */
	struct timer poll_timer; /* for the first of those that is due */
	struct timer tick_timer;
	bool applying_requests; /* what changes meanwhile does not count as input */
};

/* The two functions are the callbacks of the timers. */
void poll_grid_init(struct poll_grid *grid, struct clock *clock, void (*publish)(void *data),
		    void (*end_tick)(void *data), void *data);
void poll_grid_set_rate(struct poll_grid *grid, uint32_t rate_hz);

/* Sets the tick timer for the seat holder's ticks, or stops it for NULL. */
void poll_grid_follow_ticks(struct poll_grid *grid, const struct grid *ticks);

/* The number of the period that holds this time. */
static inline uint64_t poll_grid_period(const struct poll_grid *grid, uint64_t time_us)
{
	return grid->first_period + grid_step(&grid->periods, time_us);
}

/* The end of the period that holds this time. */
static inline uint64_t poll_grid_end_us(const struct poll_grid *grid, uint64_t time_us)
{
	return grid_end_us(&grid->periods, time_us);
}

/* Records, edges and scans, as the entries that they will be in the ring. */
struct captured {
	unsigned char *entries;
	size_t size, capacity;
	size_t count; /* toward TACT_MAX_RECORDS; a long scan counts as several */
	size_t movements; /* how many at the end are records of movement, or samples */
};

/* What an open poll has gathered. Actions, motion and the like keep their own changes. */
struct poll_contents {
	struct captured captured;
	struct typed_key *typed;
	size_t typed_count, typed_capacity;
	uint32_t losses; /* enum loss_flag */
	uint32_t dropped;
	bool devices_changed, devices_asked_for, labels_changed;
	bool fingers_changed[SURFACE_COUNT];
};

struct outbox {
	struct client *client;
	struct ring_writer ring;
	struct list open_link; /* in the poll grid, while a poll is open */
	bool stalled; /* the open poll did not fit in the ring */
	uint64_t number; /* of the open poll, else of the last */
	uint64_t period; /* in which that was opened */
	uint64_t quiet_period; /* input in this period or a later one does not belong to a stream */
	uint64_t due_us;
	uint64_t input_us; /* when the open poll's first input happened, or NEVER */
	struct poll_contents contents;

	uint32_t published_count;
	struct client_status published_status;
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

/* The same, for a press or a release. */
struct poll_contents *outbox_open_for_edge(struct client *client);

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
