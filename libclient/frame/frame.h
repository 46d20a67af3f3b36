/* A frame: the connection's own, which each update refills, or a retained copy. */
#pragma once

#include "common/list.h"
#include "libclient/frame/action-table.h"
#include "libclient/frame/pointers.h"
#include "libclient/frame/presence.h"
#include "protocol/ring.h"

/* An update reads the ring at most twice, and adds a cancel for each press if the daemon died. */
#define MAX_HELD_RECORDS 128
#define MAX_FRAME_RECORDS (2 * (RING_SIZE / sizeof(struct entry_record)) + MAX_HELD_RECORDS)

/* One context's part of a frame. */
struct frame_context {
	struct list link;
	uint32_t id;
	uint32_t player, flags;
	bool changed; /* the next update has something to clear */
	struct action_table *table; /* NULL for the game as a whole */
	struct action_change *actions; /* one for each name in the table */
	uint32_t *text;
	size_t text_length;
};

struct fired_reservation {
	uint64_t id;
	uint32_t count;
};

struct tact_frame {
	struct list contexts;
	struct tact_frame_info info;
	bool retained;
	bool changed; /* the next update has something to clear */

	struct frame_context whole; /* what context 0 reads */
	struct tact_record *records;
	size_t record_count;
	struct typed_key *typed;
	size_t typed_count;

	uint64_t keyboard_epoch;
	uint16_t poll_flags;
	uint16_t last_used;
	struct entry_players players; /* all zeros from a daemon without FEATURE_PLAYERS */
	struct window gap; /* in which reservations were not in force; all zeros for none */
	size_t contact_count, fired_count, firing_count, hold_count, finger_count;
	struct presence presence;
	struct pointer_set pointers;
	struct tact_contact contacts[TACT_MAX_CONTACTS];
	struct fired_reservation fired[TACT_MAX_RESERVED];
	struct tact_firing *firings;
	struct entry_listened heard[LISTENER_SLOTS]; /* how the last listener in each slot ended */
	struct running_hold holds[MAX_RUNNING_HOLDS];
	struct tact_finger fingers[TACT_MAX_FINGERS];
};

/*
 * Allocates all the room that an update can ever need, so that updates do not allocate. Pages that
 * are never written take no memory.
 */
bool frame_init(struct tact_frame *frame, uint64_t now_us);
void frame_finish(struct tact_frame *frame);

/* Starts the next frame: clears edges, deltas and records, and keeps what is held. */
void frame_restart(struct tact_frame *frame, uint64_t now_us);

/* Whether the next frame will release a stretched tap, and so has news even without input. */
bool frame_has_pending_release(const struct tact_frame *frame);

/* For a context whose id, player and flags are set. Returns false if memory runs out. */
bool frame_context_allocate(struct frame_context *context);

/* Also takes the context out of its frame. */
void frame_context_finish(struct frame_context *context);

/*
 * Gives a context a newer table, and adds it to the frame if it had none. The context takes over
 * "actions", a zeroed array with one item for each name, and carries its state over into it.
 */
void frame_set_table(struct tact_frame *frame, struct frame_context *context,
		     struct action_table *table, struct action_change *actions);

static inline struct frame_context *frame_find_context(const struct tact_frame *frame, uint64_t id)
{
	for (struct list *link = frame->contexts.next; link != &frame->contexts; link = link->next)
		if (LIKELY(CONTAINER_OF(link, struct frame_context, link)->id == id))
			return CONTAINER_OF(link, struct frame_context, link);
	return NULL;
}

static inline struct window frame_window(const struct tact_frame *frame)
{
	return (struct window){ frame->info.time_us - frame->info.interval_us,
				frame->info.time_us };
}

static inline bool frame_context_is_host(const struct frame_context *context)
{
	return context->flags & TACT_CONTEXT_HOST;
}

static inline enum pointer_side frame_context_side(const struct frame_context *context)
{
	return frame_context_is_host(context) ? SIDE_HOST : SIDE_GAME;
}
