/*
 * What travels on the socket. Most requests state what the client wants now, so there is no reply
 * to wait for, and reconnecting is sending them all again. See docs/maintainer/protocol.md.
 */
#pragma once

#include "protocol/event.h"
#include "protocol/grid.h"
#include "protocol/option.h"

#define PROTOCOL_MAGIC 0x74636174 /* "tact" */
#define PROTOCOL_VERSION 3 /* both ends must have the same */

#define MAX_REQUEST_SIZE (192 * 1024)
#define MAX_CONTEXT_ACTIONS 2048 /* names that a context has known over all its maps */
#define MAX_CLIENT_ACTIONS 6144 /* the same, over all of a client's contexts */
#define MAX_VIEWPORT 65535
#define DEFAULT_WIDTH 1920
#define DEFAULT_HEIGHT 1080
#define MAX_VIRTUAL_EVENTS 64 /* in one request */
#define MAX_VIRTUAL_DEVICES 64 /* on one connection */
#define MAX_VT 63

enum request_type {
	/* A connection opens with one of these two. */
	REQUEST_HELLO = 1,
	REQUEST_QUERY,

	/* The engine applies these at the start of a poll. */
	REQUEST_SYNC,
	REQUEST_SEAT,
	REQUEST_STATE,
	REQUEST_WARP,
	REQUEST_BLOCKERS,
	REQUEST_CONTEXT,
	REQUEST_DETACH,
	REQUEST_LISTEN,
	REQUEST_ASSIGN,
	REQUEST_CLAIMS,
	REQUEST_RUMBLE,
	REQUEST_FORCE,
	REQUEST_LIGHTS,
	REQUEST_TELL, /* the seat holder says what it has got, for those who trace */

	/* The rest need the control socket. */
	REQUEST_HAND,
	REQUEST_RESERVE,
	REQUEST_MONITOR, /* from now on, the ring gets a copy of every event */
	REQUEST_TRACE, /* from now on, the ring says where each press goes */
	REQUEST_LIST_DEVICES, /* the next poll lists them, also without the seat */

	/* These are input, so they apply on arrival. */
	REQUEST_VIRTUAL_ADD,
	REQUEST_VIRTUAL_REMOVE,
	REQUEST_VIRTUAL_INPUT,
};

struct request {
	uint32_t type;
	uint32_t serial; /* the client's status names the last one that was applied */
};

/* The first message of a client. Up to "version", it is the same in every version of the wire. */
struct request_hello {
	struct request header;
	uint32_t magic;
	uint16_t version;
	uint16_t reserved;
	char name[TACT_MAX_NAME + 1];
};

enum query { QUERY_STATUS = 1, QUERY_RELOAD, QUERY_FORGET_PLAYERS };

/* The first and only message of a connection that asks one thing on the control socket. */
struct request_query {
	struct request header;
	uint32_t magic;
	uint32_t query;
};

/*
 * The answer to a hello or a query, and the last word to a client that is dropped. It is the same in
 * every version of the wire, so that any library can say why it was refused. An accepted hello's
 * carries the descriptors of the ring and the cursor, and QUERY_STATUS's that of a file with JSON.
 * All else that the daemon sends is a wake-up byte.
 */
struct reply {
	uint32_t magic;
	uint32_t version;
	uint32_t error; /* an errno, or 0 */
	uint32_t client;
	char text[496];
};

enum seat_flag {
	SEAT_WANTED = 1 << 0,
	SEAT_RESTORED = 1 << 1, /* first made to an earlier daemon */
	SEAT_HELD = 1 << 2, /* and this client had the seat when that daemon died */
};

struct request_seat {
	struct request header;
	uint64_t since_us;
	uint32_t flags;
	uint32_t vt;
	uint32_t timeout_ms;
	uint32_t reserved;
};

struct keyboard_lease {
	uint64_t target;
	uint64_t epoch; /* 0: there is none */
};

struct request_state {
	struct request header;
	struct keyboard_lease keyboard;
	/* From player 1, exclusive leases that were the one above until another player's came. */
	struct keyboard_lease editors[TACT_MAX_PLAYERS];
	struct grid ticks; /* a numerator of 0: no ticks */
	uint32_t keyboard_mode; /* enum tact_lease_mode */
	uint32_t keyboard_player; /* whose keyboards the lease takes; 0 takes everyone's */
	uint32_t capture; /* enum tact_channel */
	uint32_t holds; /* enum tact_hold_flags */
	uint32_t width, height;
	uint32_t idle_ms, idle_flags;
	uint32_t pinned;
	uint32_t
		wake_ms; /* for which touches are still swallowed after the one that ends idleness */
};

struct request_warp {
	struct request header;
	float x, y;
	uint32_t player; /* 0 moves every pointer */
	uint32_t reserved;
};

struct request_blockers {
	struct request header;
	struct tact_rect rects[];
};

/*
 * A click over a blocker is in frames but not in commands, so the first two actions of a context
 * are both UI/Click. Only the first hears such a click. Their controls are never consumed.
 */
enum { FRAME_CLICK, COMMAND_CLICK };

enum binding_flag {
	BINDING_RATE = 1 << 0, /* its scale is in units a second */
	/* A sequence is a binding for each step, one after another. Only the last drives the action. */
	BINDING_STEP = 1 << 1,
	BINDING_FOLLOWS = 1 << 2, /* it is not the first step */
	BINDING_LEADS = 1 << 3, /* it is not the last */
};

struct wire_binding {
	struct chord chord;
	uint16_t action;
	uint16_t flags; /* enum binding_flag */
	float scale;
};

/* Limits one control of a binding to one model of device. */
struct wire_model {
	uint16_t binding;
	uint16_t place; /* in its chord */
	uint32_t model; /* the vendor, above the product */
};

/* Options travel by key, so that a daemon can name one that it does not know. */
struct wire_key {
	char text[OPTION_KEY_SIZE]; /* terminated */
};

struct wire_option {
	uint16_t action;
	uint16_t key; /* its place among the request's keys */
	float value;
};

/*
 * Attaches a context or replaces its map. An action keeps its number for the life of the context,
 * so state in flight needs no translation; one that a new map lacks just has no bindings.
 */
struct request_context {
	struct request header;
	uint32_t id;
	uint32_t flags;
	uint32_t player;
	int32_t priority;
	uint32_t action_count;
	uint32_t binding_count, model_count, key_count, option_count;
	struct wire_binding bindings[]; /* then the models, the keys and the options */
};

struct wire_listener {
	uint64_t id; /* higher is newer */
	uint32_t player, flags;
	uint32_t timeout_ms;
	uint32_t cancel; /* a control that cancels it, or 0 */
};

/* Replaces the client's listeners. Each player can have one, and so can player 0, who is anyone. */
struct request_listen {
	struct request header;
	struct wire_listener listeners[];
};

struct request_tell {
	struct request header;
	uint32_t control; /* that the text is about, or 0 */
	uint32_t reserved;
	char text[TRACE_TEXT_SIZE];
};

struct request_detach {
	struct request header;
	uint32_t id;
	uint32_t reserved;
};

struct request_assign {
	struct request header;
	uint32_t device;
	uint32_t player;
};

struct request_rumble {
	struct request header;
	uint32_t device; /* 0: all of the player's */
	uint32_t player;
	float strong, weak;
	uint32_t ms;
	uint32_t reserved;
};

struct wire_claim {
	uint32_t key; /* of the device */
	uint32_t player;
};

/* Replaces the client's claims on devices. */
struct request_claims {
	struct request header;
	struct wire_claim claims[];
};

/* The colour for each player's devices, and in place 0 for those that have no player. */
struct request_lights {
	struct request header;
	uint32_t players; /* a bit for each place that has a colour */
	uint32_t colours[TACT_MAX_PLAYERS + 1];
	uint16_t own_leds, leds; /* the keyboards' lights that the client sets, and which are lit */
	uint32_t reserved;
};

#define MAX_FORCE_MS 32767 /* the kernel leaves longer times undefined */
#define AUTOCENTRE_SLOT TACT_MAX_FORCES /* it has only a strength */

struct request_force {
	struct request header;
	uint32_t device;
	uint32_t slot;
	struct tact_force force;
};

struct request_hand {
	struct request header;
	uint32_t client; /* 0: go by pid */
	int32_t pid;
	uint64_t since_us; /* of a hand-over that an earlier daemon told of, else 0 */
};

struct wire_reservation {
	uint64_t id;
	struct chord chord;
	uint32_t hold_ms;
	uint16_t player; /* 0: anyone */
	uint16_t flags; /* enum tact_reserve_flags */
};

struct request_reserve {
	struct request header;
	struct wire_reservation reservations[];
};

struct request_virtual_add {
	struct request header;
	uint32_t handle;
	uint32_t recorded; /* keep the settings in info, and type in "layout" */
	struct device_info info;
	struct layout_names layout;
};

struct request_virtual_remove {
	struct request header;
	uint32_t handle;
	uint32_t reserved;
};

/* Each event names its device by handle, and is stamped on arrival. */
struct request_virtual_input {
	struct request header;
	struct event events[];
};

static inline const struct wire_model *request_models(const struct request_context *request)
{
	return (const struct wire_model *)(request->bindings + request->binding_count);
}

static inline const struct wire_key *request_keys(const struct request_context *request)
{
	return (const struct wire_key *)(request_models(request) + request->model_count);
}

static inline const struct wire_option *request_options(const struct request_context *request)
{
	return (const struct wire_option *)(request_keys(request) + request->key_count);
}

static inline uint64_t request_context_size(const struct request_context *request)
{
	return sizeof(*request) + (uint64_t)request->binding_count * sizeof(struct wire_binding) +
	       (uint64_t)request->model_count * sizeof(struct wire_model) +
	       (uint64_t)request->key_count * sizeof(struct wire_key) +
	       (uint64_t)request->option_count * sizeof(struct wire_option);
}

/* How many items of this size follow the header. */
static inline size_t request_items(size_t request_size, size_t item_size)
{
	return (request_size - sizeof(struct request)) / item_size;
}

/* Whether "applied" has reached "serial", also after the count wraps. */
static inline bool serial_reached(uint32_t applied, uint32_t serial)
{
	return applied - serial < UINT32_C(1) << 31;
}

/*
 * What is wrong with a message that came through the control socket or the ordinary one, or NULL.
 * Nothing else needs to check one. An unknown type passes, so that the engine can refuse it by
 * number and keep the client.
 */
const char *request_fault(const struct request *request, size_t size, bool control);
