/*
 * What travels in the ring. A poll is the entries for what changed, then an ENTRY_POLL. A reader
 * skips types that it does not know, and ignores bytes past the end of the struct that it knows.
 */
#pragma once

#include "protocol/event.h"
#include "protocol/fold.h"

enum entry_type {
	ENTRY_PADDING = 1,
	ENTRY_POLL,
	ENTRY_MOTION,
	ENTRY_ACTION,
	ENTRY_STATUS,
	ENTRY_LOSS,

	/* What a client captures. These three keep their order among each other. */
	ENTRY_RECORD,
	ENTRY_EDGE,
	ENTRY_SCAN,

	/* Lists that add to the frame. */
	ENTRY_TYPED,
	ENTRY_FIRINGS,

	/* Lists that replace the one before. */
	ENTRY_CONTACTS,
	ENTRY_FINGERS,
	ENTRY_DEVICES,
	ENTRY_HOLDS,

	ENTRY_PLAYERS,
	ENTRY_HEARD,
	ENTRY_LABELS,
	ENTRY_WARNING,
	ENTRY_REFUSAL,
	ENTRY_EVENT,
	ENTRY_TRACE,
	ENTRY_TYPE_END,
};

struct entry {
	uint32_t type;
	uint32_t size; /* with this header; a multiple of 8 */
};

static inline size_t entry_padded_size(size_t size)
{
	return (size + 7) & ~(size_t)7;
}

struct entry_poll {
	struct entry header;
	uint64_t number;
	uint64_t end_us; /* nothing earlier is still to come, so ticks up to here are whole */
	uint32_t count; /* of this client's polls so far, for a reader that has skipped some */
	uint32_t is_catching_up; /* what happened while there was no daemon is still to come */
};

/* ---- Motion ---------------------------------------------------------------------------------- */

/*
 * A streak is a series of polls that, after the first, have nothing but motion. Each ENTRY_MOTION
 * has the totals since its streak began, so a reader needs only the last one, and takes off what it
 * has already counted. No streak spans the end of a tick, unless the ring was full.
 */

#define MAX_STREAK_ACTIONS 64

/* The deltas of a relative action. It keeps its place in the list for the whole streak. */
struct action_total {
	uint32_t context, action;
	alignas(8) double total;
};

struct entry_motion {
	struct entry header;
	uint64_t last_us; /* when the latest of it happened */
	uint16_t streak; /* counts up, and wraps */
	uint8_t host_only; /* game contexts get the pointers' positions and no more */
	uint8_t action_count;
	uint32_t pointers; /* a bit for each player's, and bit 0 for that of the whole game */
	/* After these comes a struct pointer_change for each bit of "pointers", highest first. */
	struct action_total actions[];
};

static inline size_t motion_size(size_t action_count, uint32_t pointers)
{
	size_t size = sizeof(struct entry_motion) + action_count * sizeof(struct action_total);

	for (; pointers; pointers &= pointers - 1)
		size += sizeof(struct pointer_change);
	return size;
}

/* Removes the highest pointer from a set that is not empty, and returns it. */
static inline uint32_t motion_take_pointer(uint32_t *pointers)
{
	uint32_t pointer = 31 - (uint32_t)__builtin_clz(*pointers);

	*pointers &= ~(1U << pointer);
	return pointer;
}

/* ---- Everything else ------------------------------------------------------------------------- */

/* A change that is more than a delta. It never spans the end of a tick, unless the ring was full. */
struct entry_action {
	struct entry header;
	uint32_t context;
	uint32_t action;
	struct action_change change;
};

/* Where a client stands. It travels in the first poll, and then whenever any of it has changed. */
struct client_status {
	uint64_t keyboard_epoch;
	uint64_t editor_epochs[TACT_MAX_PLAYERS];
	uint64_t seat_since_us; /* with vt, what to tell a restarted daemon */
	uint64_t handover_since_us; /* with its pid, what a pinning client must restore */
	int32_t handover_pid;
	uint32_t serial; /* of the last request that was applied */
	uint32_t capture; /* enum tact_channel */
	uint8_t seat; /* enum tact_status */
	uint8_t vt;
	uint8_t last_used; /* enum tact_device_kind */
	uint8_t idle;
	uint8_t is_traced; /* it has the seat, and should say what it makes of its input */
	uint8_t reserved[7];
};

struct entry_status {
	struct entry header;
	struct client_status status;
};

enum loss_flag {
	LOSS_KERNEL = 1 << 0, /* a device's buffer overflowed */
	LOSS_MONITOR = 1 << 1, /* the monitor fell behind, and has been ended */
};

struct entry_loss {
	struct entry header;
	uint32_t flags; /* enum loss_flag */
	uint32_t dropped; /* records, edges and scans */
};

struct entry_record {
	struct entry header;
	struct tact_record record;
};

struct wire_edge {
	uint64_t time_us;
	uint32_t context, device;
	uint16_t action;
	uint16_t phase; /* enum tact_phase */
	float value;
};

struct entry_edge {
	struct entry header;
	struct wire_edge edge;
};

struct entry_scan {
	struct entry header;
	struct tact_record record;
	uint32_t length;
	uint32_t reserved;
	char text[];
};

struct entry_list {
	struct entry header;
	uint32_t count;
	uint32_t reserved;
	unsigned char items[];
};

/* An item of ENTRY_TYPED. Bit n is player n; bit 0 stands for devices with no player. */
struct typed_key {
	uint32_t key;
	uint32_t game_players;
	uint32_t host_players;
};

/* An item of ENTRY_FIRINGS. Past TACT_MAX_FIRINGS, one also counts its reservation's later ones. */
struct wire_firing {
	struct tact_firing firing;
	uint32_t count;
	uint32_t reserved;
};

/* An item of ENTRY_DEVICES. */
struct wire_device {
	struct tact_device public;
	uint32_t options; /* enum device_option */
	uint32_t layout; /* 0 is the default one */
	uint32_t node; /* as in struct device_info */
	uint32_t reserved;
};

#define MAX_RUNNING_HOLDS 64

/* An item of ENTRY_HOLDS. */
struct running_hold {
	alignas(8) uint64_t start_us;
	uint64_t end_us;
	uint32_t context, action;
};

struct used_device {
	uint32_t device, kind;
	uint32_t order; /* higher is more recent */
};

/* Index 0 is for the devices with no player, and for the pointer of the game as a whole. */
struct entry_players {
	struct entry header;
	uint32_t blocked; /* a bit for each pointer that is over a blocker */
	struct used_device used[PLAYER_COUNT];
};

/* How a listener ended. */
struct entry_heard {
	struct entry header;
	uint64_t listener;
	uint32_t player; /* that it listened to */
	uint32_t state; /* enum tact_listen_state */
	struct chord chord;
	float scale;
	uint32_t models[TACT_MAX_CHORD]; /* for each control, its vendor and product, or 0 */
};

struct entry_labels {
	struct entry header;
	uint32_t printed[256]; /* by key code, the character on the key, or 0 */
};

/* ENTRY_WARNING, and ENTRY_REFUSAL of a request for a context. */
struct entry_text {
	struct entry header;
	uint32_t context;
	uint32_t serial;
	char text[496];
};

/* For a monitor: a struct device_info follows EVENT_DEVICE, and a struct wire_layout EVENT_LAYOUT. */
struct entry_event {
	struct entry header;
	struct event event;
	unsigned char detail[];
};

/* For a tracer: where a press has gone, or what the seat holder says that it has got. */
struct entry_trace {
	struct entry header;
	uint64_t time_us;
	uint32_t device; /* 0 for what the holder says */
	uint32_t client; /* the subject of the text, or 0 if that has its own */
	uint16_t control, alias;
	uint8_t is_negative;
	uint8_t is_typing; /* the control's name may be a letter of a password */
	uint16_t reserved;
	char text[TRACE_TEXT_SIZE];
};

struct wire_layout {
	struct layout_names names;
	uint32_t locks;
	uint32_t has_compose;
	char keymap[]; /* terminated */
};

/* Whether a context with these options hears a device of this player. */
static inline bool hears_player(uint32_t context_player, uint32_t context_flags, uint32_t player)
{
	return !context_player || context_player == player ||
	       (!player && context_flags & TACT_CONTEXT_SHARED);
}

/* A modal context hides those of a lower rank, so also the plain ones of its own priority. */
static inline int64_t context_rank(int32_t priority, uint32_t flags)
{
	return 2 * (int64_t)priority + !!(flags & TACT_CONTEXT_MODAL);
}

/* Adds to a list in which each key stands once, and returns its new length. */
static inline size_t typed_merge(struct typed_key *list, size_t count, struct typed_key typed)
{
	for (size_t i = 0; i < count; i++) {
		if (list[i].key == typed.key) {
			list[i].game_players |= typed.game_players;
			list[i].host_players |= typed.host_players;
			return count;
		}
	}
	list[count] = typed;
	return count + 1;
}
