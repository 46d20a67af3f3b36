/*
 * The engine and its clients, and who among them may hear input now. Both structs are made of
 * members that one file each defines and changes. Those of the higher layers are opaque down here,
 * and engine.c puts them together.
 */
#pragma once

#include "engine/engine.h"
#include "engine/model/device.h"
#include "engine/model/pointer.h"
#include "engine/model/timer.h"

/* Fingers land on a panel, or on a pad's touchpad. */
enum surface { SURFACE_PANEL, SURFACE_TOUCHPAD, SURFACE_COUNT };

struct client {
	struct engine *engine;
	struct list link;
	struct list trace_link; /* among the tracers, if it is one */
	struct client_options options;
	struct request_state state; /* its desired state, as of the start of the open poll */
	struct request_lights lights;
	struct wire_claim *claims; /* while it has the seat, they decide who is which player */
	size_t claim_count;
	struct pointers pointers;
	uint32_t vt; /* that its bid for the seat belongs to, or 0 for any */
	/* Counted for each client, so that ids tell nothing of others' input. */
	uint32_t last_finger_ids[SURFACE_COUNT];

	struct outbox *outbox;
	struct motion *motion;
	struct monitor *monitor;
	struct context_set *contexts;
	struct activity_watch *activity;
	struct listeners *listeners;
	struct reservations *reservations;
	struct bid *bid;
	struct request_queue *requests;
};

struct focus {
	struct client *holder; /* of the seat, or NULL */
	uint32_t front_vt; /* 0 where there are no virtual terminals */
	bool unlocked; /* the service chord has lifted a kiosk's lock */
	uint32_t unlocked_on_vt;
};

/*
 * A report is the events that a device sent together. Actions are evaluated when it ends. A timer
 * that runs counts as a report of its own.
 */
struct report {
	bool continues; /* the event being handled is not the report's first */
	struct control_set controls; /* that have changed in it so far */
	uint64_t press_count; /* over all reports, so that presses have an order */
	bool swallowed; /* it ended idleness, and a client asked that it do nothing else */
	bool emergency; /* it completed the emergency chord */
};

/* What waits for the engine's owner to do it, since the engine does no I/O. */
struct effects {
	struct effect *items;
	size_t count, capacity, taken;
};

struct engine {
	struct engine_options options;
	struct clock clock;
	struct effects effects;
	struct device_table devices;
	struct keymaps keymaps;
	struct focus focus;
	struct report report;

	struct list clients; /* newest first */
	/* So that an event walks only the clients that it concerns. */
	struct list monitors, tracers, reservers, request_queues;

	struct poll_grid *poll_grid;
	struct activity *activity;
	struct inputs *inputs;
	struct seat *seat;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_CLIENT(engine, each) LIST_FOR_EACH(struct client, each, &(engine)->clients, link)

#define FOR_EACH_PRESS(engine, each)                                           \
	for (size_t device_ = 0; device_ < (engine)->devices.count; device_++) \
		FOR_EACH_PRESS_OF((engine)->devices.items[device_], each)
// NOLINTEND(bugprone-macro-parentheses)

/* The effect is dropped if memory runs out. */
static inline void effect_add(struct engine *engine, struct effect effect)
{
	struct effects *effects = &engine->effects;
	struct effect *items =
		array_grow(effects->items, effects->count, &effects->capacity, sizeof(effect));

	if (!items)
		return;
	effects->items = items;
	items[effects->count++] = effect;
}

static inline bool engine_is_locked(const struct engine *engine)
{
	return engine->options.locked && !engine->focus.unlocked;
}

/* ---- Focus ----------------------------------------------------------------------------------- */

/* A context's options, which say whose presses reach it. */
struct audience {
	uint32_t flags; /* enum tact_context_flags */
	uint32_t player;
	int32_t priority;
};

static inline bool focus_is_in_front(const struct focus *focus, const struct client *client)
{
	return !focus->front_vt || !client->vt || client->vt == focus->front_vt;
}

static inline bool focus_host_holds(const struct client *client, enum control_class class)
{
	return (class == CLASS_KEYBOARD && client->state.holds & TACT_HOLD_KEYBOARD) ||
	       (class == CLASS_POINTER && client->state.holds & TACT_HOLD_POINTER);
}

/*
 * The lease that has a player's keyboards now; 0 stands for those with no player. While the host
 * holds the keyboard, only the host's own lease does.
 */
static inline struct keyboard_lease focus_keyboard_lease(const struct client *client,
							 uint32_t player)
{
	bool shut_out = focus_host_holds(client, CLASS_KEYBOARD) &&
			!(client->state.keyboard_mode & TACT_LEASE_HOST);

	if (!shut_out && player && client->state.editors[player - 1].epoch)
		return client->state.editors[player - 1];
	return shut_out || !hears_player(client->state.keyboard_player, TACT_CONTEXT_SHARED,
					 player) ?
		       (struct keyboard_lease){ 0 } :
		       client->state.keyboard;
}

static inline enum side audience_side(const struct audience *audience)
{
	return audience->flags & TACT_CONTEXT_HOST ? SIDE_HOST : SIDE_GAME;
}

static inline bool audience_hears(const struct audience *audience, const struct device *device)
{
	return hears_player(audience->player, audience->flags, device_player(device));
}

/* Whether the press reaches a context at all, as a binding's last control or as a modifier. */
static inline bool focus_press_reaches(const struct press *press, const struct audience *audience)
{
	enum owner owner = press->route.owner;
	enum side side = audience_side(audience);

	if (owner == OWNER_NOBODY || owner == OWNER_LEASE || audience->flags & TACT_CONTEXT_OFF ||
	    (owner == OWNER_HOST && side == SIDE_GAME))
		return false;
	return !device_is_text_only(press->device) && audience_hears(audience, press->device) &&
	       context_rank(audience->priority, audience->flags) >= press->route.lowest_rank[side];
}
