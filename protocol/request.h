/*
 * What travels on the socket. Most requests state what the client wants now, so there is no reply
 * to wait for, and reconnecting is sending them all again. docs/maintainer/protocol.md has the whole story.
 */
#pragma once

#include "protocol/event.h"
#include "protocol/grid.h"
#include "protocol/option.h"

#define PROTOCOL_MAGIC 0x74636174 /* "tact" */
#define PROTOCOL_VERSION 1 /* the oldest, which every daemon and library speaks */
#define PROTOCOL_NEWEST_VERSION 2

/* From version 2 on, each end states the features that it has, and both use those they share. */
enum protocol_feature {
	FEATURE_KEYED_OPTIONS = 1 << 0, /* see context-options.h */
	FEATURE_PLAYERS = 1 << 1, /* each player has a pointer and a last-used device */
	FEATURE_RESERVE_OPTIONS =
		1 << 2, /* reservations have a player and flags, and firings details */
	FEATURE_RICH_ACTIONS = 1 << 3, /* edges, several listeners, and a lease for one player */
	FEATURE_HOLD_PROGRESS = 1 << 4,
	FEATURE_WHOLE_DEVICES =
		1 << 5, /* sensors, touchpads, switches, lights, forces and claims */
};

#define ALL_FEATURES                                                                   \
	((uint32_t)FEATURE_KEYED_OPTIONS | FEATURE_PLAYERS | FEATURE_RESERVE_OPTIONS | \
	 FEATURE_RICH_ACTIONS | FEATURE_HOLD_PROGRESS | FEATURE_WHOLE_DEVICES)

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
	REQUEST_HELLO = 1,
	REQUEST_QUERY,
	REQUEST_SYNC,
	REQUEST_SEAT,
	REQUEST_STATE,
	REQUEST_WARP,
	REQUEST_BLOCKERS,
	REQUEST_CONTEXT,
	REQUEST_DETACH,
	REQUEST_ASSIGN,
	REQUEST_RUMBLE,
	REQUEST_WARP_PLAYER,
	REQUEST_LISTEN,
	REQUEST_CLAIMS,
	REQUEST_LIGHTS,
	REQUEST_FORCE,
	REQUEST_HAND = 64,
	REQUEST_RESERVE,
	REQUEST_TAP, /* starts a monitor, which gets a copy of every event */
	REQUEST_VIRTUAL_ADD,
	REQUEST_VIRTUAL_REMOVE,
	REQUEST_VIRTUAL_INPUT,
};

struct request {
	uint32_t type;
	uint32_t serial; /* each poll names the last one that it applied */
};

/*
 * The first message of a client. A version 1 daemon insists on this size, so a client that offers
 * version 2 puts its features in header.serial, which a hello has no other use for.
 */
struct request_hello {
	struct request header;
	uint32_t magic;
	uint16_t oldest_version, newest_version;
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
 * The answer to either, and the last word to a client that is dropped. A welcome carries the ring
 * and cursor descriptors, a status one with JSON. All else that the daemon sends is a wake-up byte.
 */
struct reply {
	uint32_t magic;
	uint32_t version;
	uint32_t error; /* an errno, or 0 */
	uint32_t client;
	char text[496];
};

/* The answer to a hello, when the version chosen is 2 or later. It may grow at the end. */
struct reply_welcome {
	struct reply reply;
	uint32_t features; /* that both ends have */
	uint32_t reserved;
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

/* With FEATURE_RICH_ACTIONS, keyboard_mode has the lease's player from this bit up. */
#define LEASE_PLAYER_SHIFT 16

struct request_state {
	struct request header;
	struct keyboard_lease keyboard;
	uint64_t listener; /* 0: not listening */
	struct grid ticks; /* a numerator of 0: no ticks */
	uint32_t keyboard_mode;
	uint32_t capture;
	uint32_t holds;
	uint32_t width, height;
	uint32_t listen_player, listen_flags;
	uint32_t idle_ms, idle_flags;
	uint32_t pinned;
};

struct request_warp {
	struct request header;
	float x, y;
};

struct request_warp_player {
	struct request header;
	float x, y;
	uint32_t player;
	uint32_t reserved;
};

struct request_blockers {
	struct request header;
	struct tact_rect rects[];
};

/*
 * A click over a blocker is in frames but not in commands, so the library sends UI/Click twice:
 * once for each.
 */
enum {
	ACTION_UI = 1 << 16, /* its controls are never consumed */
	ACTION_HEARS_BLOCKED = 1 << 17,
};

struct wire_action {
	uint32_t flags; /* enum tact_action_flags, and the two above */
	uint16_t hold_ms;
	uint16_t tap_window_ms;
	uint32_t taps;
	float dead_zone;
};

struct wire_binding {
	struct chord chord;
	uint32_t action;
	float scale;
};

struct wire_option_value {
	uint32_t action;
	float value; /* for KEY_MODEL, the bits of the vendor and then the product */
};

/* One option, and its value in each action that sets it. */
struct wire_option {
	char key[OPTION_KEY_SIZE]; /* terminated */
	uint32_t count;
	uint32_t reserved;
	struct wire_option_value values[];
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
	uint32_t binding_count;
	struct wire_action actions[]; /* then the bindings, then any keyed options */
};

struct wire_listener {
	uint64_t id;
	uint32_t player, flags;
	uint32_t timeout_ms;
	uint32_t cancel; /* a control that cancels it, or 0 */
};

/* Replaces the listeners beside that of REQUEST_STATE. Each player can have one. */
struct request_listen {
	struct request header;
	struct wire_listener listeners[];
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
	uint16_t player; /* these two count only with FEATURE_RESERVE_OPTIONS */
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

static inline const struct wire_binding *request_bindings(const struct request_context *request)
{
	return (const struct wire_binding *)(request->actions + request->action_count);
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
