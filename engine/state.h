/* The engine's data. Each field is changed by the file named beside it. */
#pragma once

#include "common/util.h"
#include "engine/engine.h"
#include "engine/typist.h"

#define DOWN_FROM 0.5F
#define ANALOGUE_UP_BELOW 0.4F

/* Which side of an editor a context is on. */
enum side { SIDE_GAME, SIDE_HOST, SIDE_COUNT };

/* Where a press went; see route.c. */
enum owner {
	OWNER_NOBODY, /* swallowed until it comes up */
	OWNER_HOST,
	OWNER_LEASE,
	OWNER_UI,
	OWNER_GAME,
};

/* How far a control has moved. A key goes straight to the end. */
enum travel { TRAVEL_REST, TRAVEL_MOVED, TRAVEL_DOWN };

/* A control that is away from zero, whoever hears it. */
struct press {
	struct press *next; /* on the same device */
	struct device *device;
	uint16_t control, alias;
	float value, alias_sign;
	float used_value; /* when it last counted as use of its device */
	enum travel travel;

	enum owner owner; /* route.c */
	int64_t lowest_priority[SIDE_COUNT]; /* contexts below it are hidden by a consuming one */

	bool heard; /* record.c: it began under the focus in "stamp", and that still stands */
	bool recorded; /* and records were captured then */
	struct tact_record stamp;
};

/* debounce.c: a control that has just changed, and what it has done since. */
struct bounce {
	struct event latest;
	uint64_t until_us;
};

struct device {
	struct device_info info;
	struct press *presses;
	struct typist *typist, own_typist; /* keyboard.c */
	struct press *repeating;
	uint64_t repeat_us;
	float notch_v120[2]; /* pointer.c: scrolling toward the next notch */
};

struct contact {
	struct device *device;
	uint32_t finger;
	bool heard; /* by the seat holder, as "public" */
	bool swallowed; /* it ended idleness */
	bool first; /* it drives the pointer */
	struct tact_contact public;
};

struct action {
	struct wire_action spec;
	struct action_change change; /* since it was last published */
	bool stale; /* a control of it has changed since it was evaluated */
	bool input_down; /* before a hold or a multi-tap has its say */
	bool armed; /* this press completed the multi-tap */
	bool inherited; /* this press was already down, so it is not reported */
	uint32_t device;
	uint64_t hold_us;
	uint32_t tap_count;
	uint64_t taps_us[TACT_MAX_TAPS];
};

/* A press that drives a binding, under one of its two names. */
struct grip {
	struct press *press;
	uint16_t binding;
	uint16_t control;
};

struct context {
	struct client *client;
	uint32_t id, flags, player;
	int32_t priority;

	size_t action_count, binding_count;
	struct action *actions;
	struct wire_binding *bindings;
	/* Control c can complete the bindings triggers[first_trigger[c]..first_trigger[c + 1]]. */
	uint16_t first_trigger[CONTROL_COUNT + 1];
	uint16_t *triggers;
	struct control_set bound, ui_controls;

	struct grip *grips; /* chord.c: in the order of their bindings */
	size_t grip_count, grip_capacity;

	uint16_t *stale, *changed; /* action.c: lists of actions */
	size_t stale_count, changed_count;
};

/* poll.c: what has happened since the client's last poll. */
struct poll {
	bool open;
	bool stalled; /* the ring was full */
	uint64_t number; /* of the open poll, else of the last */
	uint64_t due_us;
	uint64_t input_us; /* of its first input, or NEVER */
	uint16_t flags;

	struct tact_record *records;
	size_t record_count, record_capacity;
	uint32_t dropped;
	struct typed_key *typed;
	size_t typed_count, typed_capacity;
	struct pointer_change pointer;
	bool pointer_changed, contacts_changed, devices_changed, labels_changed, heard_changed;
};

/* When a claim was made. The order tells apart two that were made in the same microsecond. */
struct rank {
	uint64_t since_us, order;
};

/* The process that was last handed the seat, until it lets go. It may not have connected yet. */
struct heir {
	int32_t pid; /* 0: there is none */
	struct rank rank;
	struct client *client;
};

/* seat.c */
struct claim {
	bool wanted, lapsed;
	bool waiting; /* restored, and the client that held the seat may still return */
	uint32_t vt, timeout_ms;
	struct rank rank;
	struct heir heir; /* as a pinning client was last told */
	uint32_t unread_head; /* the end of the oldest input that may be unread... */
	uint64_t unread_us; /* ...and when it was published, or NEVER */
	enum tact_status status;
};

/* listen.c */
struct listener {
	struct entry_heard result; /* so far */
	struct entry_heard outcome; /* of the last listener that ended */
	bool active;
	double sweep[REL_CNT];
	uint64_t sweep_us;
};

/* reserve.c */
struct reservation {
	struct wire_reservation spec;
	const struct press *holding; /* the press that completed it, while the hold time runs */
	uint64_t due_us;
	uint32_t fired;
};

/* Clients by what they need, so that an event never walks over those that need nothing. */
enum client_list {
	LIST_ALL,
	LIST_OPEN_POLLS,
	LIST_PENDING,
	LIST_PINNERS,
	LIST_RESERVERS,
	LIST_TAPS,
	LIST_COUNT,
};

struct pending;

struct client {
	struct engine *engine;
	struct client *next[LIST_COUNT];
	bool listed[LIST_COUNT];
	struct client_options options;
	struct ring_writer ring;
	struct poll poll;
	struct claim claim;
	struct listener listener;

	/* client.c: what the client asked for, as latched at the start of the open poll. */
	struct pending *pending, **pending_end;
	size_t pending_count;
	uint32_t serial, published_serial;
	struct request_state state;
	struct tact_rect *blockers;
	size_t blocker_count;
	struct context *contexts[TACT_MAX_CONTEXTS]; /* highest priority first */
	size_t context_count;
	struct control_set bound; /* what any of them may act on */
	struct reservation *reservations;
	size_t reservation_count;

	bool stale; /* action.c: some context has marked actions */
	double x, y, remainder[4]; /* pointer.c */
	uint32_t contact_ids; /* touch.c: counted per client, so they tell nothing of others */
	bool idle; /* idle.c */
	uint64_t watching_us;
	uint16_t last_used;
};

/* In the order in which they run when they fall on the same microsecond. */
enum timer {
	TIMER_TICK,
	TIMER_POLL,
	TIMER_DEBOUNCE,
	TIMER_HOLD,
	TIMER_REPEAT,
	TIMER_RESERVED,
	TIMER_IDLE,
	TIMER_SEAT,
	TIMER_COUNT,
};

struct engine {
	struct engine_options options;
	struct grid slots;
	uint64_t first_slot; /* the number of the one at the grid's origin */
	uint64_t now_us;
	uint64_t target_us; /* where the present advance is going */
	uint64_t timers_us[TIMER_COUNT];
	struct control_set reported; /* press.c: the controls of this report so far */
	bool in_report;
	bool latching; /* what changes now is a request's doing, and not input */
	bool edged; /* this report made a press or a release */

	struct device *devices[TACT_MAX_DEVICES];
	size_t device_count;
	bool lost_device;
	struct layout layouts[MAX_LAYOUTS];
	struct typist typists[MAX_LAYOUTS];
	struct contact contacts[TACT_MAX_CONTACTS];
	size_t contact_count;
	struct bounce *bounces;
	size_t bounce_count, bounce_capacity;

	struct client *lists[LIST_COUNT];

	struct client *holder; /* seat.c */
	uint32_t front_vt;
	bool emergency;
	uint64_t seat_order, grace_us;
	struct heir heir;

	uint64_t active_us; /* idle.c */
	bool waking; /* this report ended an idleness that is to be swallowed */
	bool anyone_idle;

	struct effect *effects;
	size_t effect_count, effect_capacity, effects_taken;
};

static inline void engine_wake_by(struct engine *engine, enum timer timer, uint64_t time_us)
{
	engine->timers_us[timer] = MIN(engine->timers_us[timer], time_us);
}

static inline enum side context_side(const struct context *context)
{
	return context->flags & TACT_CONTEXT_HOST ? SIDE_HOST : SIDE_GAME;
}

static inline bool press_is(const struct press *press, uint32_t control)
{
	return press->control == control || press->alias == control;
}

void engine_emit(struct engine *engine, struct effect effect);
void client_set_listed(struct client *client, enum client_list list, bool listed);

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_CLIENT(engine, list, each) \
	for (struct client *each = (engine)->lists[list]; each; each = each->next[list])

#define FOR_EACH_PRESS(engine, each)                                                 \
	for (size_t device_ = 0; device_ < (engine)->device_count; device_++)        \
		for (struct press *each = (engine)->devices[device_]->presses; each; \
		     each = each->next)
// NOLINTEND(bugprone-macro-parentheses)
