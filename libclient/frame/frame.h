/* A frame: the connection's own, which each update refills, or a retained copy. */
#pragma once

#include "common/list.h"
#include "libclient/frame/action-table.h"
#include "libclient/frame/pointers.h"
#include "protocol/ring.h"

/* An update reads the ring at most twice, and adds a cancel for each press if the daemon died. */
#define MAX_HELD_RECORDS 128
#define MAX_FRAME_RECORDS (2 * (RING_SIZE / sizeof(struct entry_record)) + MAX_HELD_RECORDS)
#define MAX_FRAME_EDGES (2 * (RING_SIZE / sizeof(struct entry_edge)) + MAX_CLIENT_ACTIONS)
#define MAX_FRAME_SCAN_TEXT (2 * (size_t)RING_SIZE)

/* What a context has of a frame in which it was hidden or shown. */
struct frame_share {
	struct pointer_change balance; /* see pointer_balance() */
	uint64_t typed[TACT_REL / 64]; /* a bit for each key */
};

/* What a frame has of one context. */
struct frame_context {
	struct list link;
	uint32_t id;
	uint32_t player, flags;
	uint64_t changed; /* bit n % 64 for each action n that the next update has to clear */
	struct action_table *table; /* NULL for the game as a whole */
	struct action_change *actions; /* one for each name in the table */
	uint32_t action_count; /* these two are copies from the table, to save a cache miss */
	bool stretch;
	bool is_hidden; /* it is switched off, or below a modal one */
	bool has_share; /* that changed within this frame */
	uint32_t *text;
	size_t text_length;
	struct frame_share *share;
};

struct fired_reservation {
	uint64_t id;
	uint32_t count;
};

struct frame_edge {
	struct wire_edge edge;
	size_t records_before; /* how many of the frame's records came first */
};

struct frame_scan {
	size_t record; /* its place among the frame's records */
	size_t offset, length; /* in the frame's scan_text */
};

/* Which players have lost or regained a device. Each set has a bit for each player. */
struct presence {
	uint32_t has_device, lost, regained;
	uint16_t missing[PLAYER_COUNT]; /* how many devices each has yet to get back */
};

/* What an update under a mouse touches comes first, so that it takes few cache lines. */
struct tact_frame {
	struct list contexts;
	bool retained;
	bool has_polls; /* the next update must clear the changes of actions and pointers */
	bool has_more; /* it must also clear records, text and the other lists */
	struct tact_frame_info info;
	struct pointer_set pointers;

	atomic_bool edges_were_missed; /* a reader looked for edges that are not captured */
	struct client_status status;
	struct frame_context whole; /* what context 0 reads */
	struct tact_record *records;
	struct frame_edge *edges;
	struct frame_scan *scans;
	char *scan_text;
	struct typed_key *typed;
	struct tact_firing *firings;
	size_t record_count, edge_count, scan_count, scan_text_size, typed_count, firing_count;

	struct entry_players players;
	struct window gap; /* in which reservations were not in force; all zeros for none */
	struct presence presence;
	size_t contact_count, finger_count, fired_count, hold_count;
	struct tact_contact contacts[TACT_MAX_CONTACTS];
	struct tact_finger fingers[TACT_MAX_FINGERS];
	struct fired_reservation fired[TACT_MAX_RESERVED];
	struct running_hold holds[MAX_RUNNING_HOLDS];
	struct entry_heard heard[PLAYER_COUNT]; /* how each player's last listener ended */
};

/* A listener's lease has its player in the low bits, and is larger than any other lease. */
#define LISTENER_PLAYER_BITS 8

static inline uint64_t listener_id_make(uint64_t serial, uint32_t player)
{
	return UINT64_C(1) << 62 | serial << LISTENER_PLAYER_BITS | player;
}

static inline bool listener_id_is(uint64_t id)
{
	return id >> 62;
}

static inline uint32_t listener_id_player(uint64_t id)
{
	return (uint32_t)(id % (1U << LISTENER_PLAYER_BITS)) % PLAYER_COUNT;
}

/*
 * Allocates all the room that an update can ever need, so that updates do not allocate. Pages that
 * are never written take no memory.
 */
bool frame_init(struct tact_frame *frame, uint64_t now_us);
void frame_finish(struct tact_frame *frame);

/* For frame_restart(). */
void frame_clear_all_but_changes(struct tact_frame *frame);

/* Starts the next frame: clears edges, deltas and records, and keeps what is held. */
static inline void frame_restart(struct tact_frame *frame, uint64_t now_us)
{
	frame->info.interval_us = now_us - frame->info.time_us;
	frame->info.time_us = now_us;
	if (!frame->has_polls)
		return;
	frame->has_polls = false;
	frame->info.polls = 0;
	if (UNLIKELY(frame->has_more))
		frame_clear_all_but_changes(frame);
	pointer_set_restart(&frame->pointers);
	LIST_FOR_EACH(struct frame_context, context, &frame->contexts, link) {
		if (!context->changed)
			continue;
		context->changed = fold_restart_all(context->actions, context->action_count,
						    context->changed, context->stretch);
		frame->has_polls |= context->changed != 0;
	}
}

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

/* The name of an edge's action, or NULL if the frame lacks it or no game ever sees it. */
static inline const char *frame_edge_action(const struct tact_frame *frame,
					    const struct wire_edge *edge)
{
	const struct frame_context *context = frame_find_context(frame, edge->context);

	if (!context || edge->action == COMMAND_CLICK || edge->action >= context->action_count)
		return NULL;
	return context->table->names.list[edge->action];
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

static inline bool frame_context_hears_typed(const struct frame_context *context,
					     const struct typed_key *typed)
{
	uint32_t players =
		frame_context_is_host(context) ? typed->host_players : typed->game_players;

	for (uint32_t player = 0; !context->is_hidden && player <= TACT_MAX_PLAYERS; player++)
		if (players >> player & 1 && hears_player(context->player, context->flags, player))
			return true;
	return false;
}

/* ---- Filling --------------------------------------------------------------------------------- */

/* Each of these adds one entry of the ring to the connection's frame. */
void frame_add_record(struct tact_frame *frame, const struct tact_record *record);
void frame_add_edge(struct tact_frame *frame, const struct wire_edge *edge);
void frame_add_scan(struct tact_frame *frame, const struct entry_scan *entry);
void frame_add_typed(struct tact_frame *frame, const struct typed_key *keys, size_t count);
void frame_add_firings(struct tact_frame *frame, const struct wire_firing *firings, size_t count);
void frame_set_heard(struct tact_frame *frame, const struct entry_heard *entry);

/* Hides a context from the rest of the frame's input, or shows it again. */
void frame_set_hidden(struct tact_frame *frame, struct frame_context *context, bool is_hidden);

/* Marks a listener as cancelled, unless the frame already has its result or a later one's. */
void frame_cancel_listener(struct tact_frame *frame, uint64_t listener);

/* Notes which players have lost or regained a device between two lists. */
void frame_compare_devices(struct tact_frame *frame, const struct wire_device *before,
			   size_t before_count, const struct wire_device *now, size_t count);

/* Clears what only a live daemon keeps true. */
void frame_handle_disconnect(struct tact_frame *frame);
