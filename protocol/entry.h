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
	ENTRY_ACTION,
	ENTRY_POINTER,
	ENTRY_RECORD,
	ENTRY_TYPED,
	ENTRY_CONTACTS,
	ENTRY_DEVICES,
	ENTRY_RESERVED,
	ENTRY_HEARD,
	ENTRY_LABELS,
	ENTRY_WARNING,
	ENTRY_REFUSAL,
	ENTRY_EVENT,
	ENTRY_PLAYER_POINTER, /* these two need FEATURE_PLAYERS */
	ENTRY_PLAYERS,
	ENTRY_FIRINGS, /* needs FEATURE_RESERVE_OPTIONS */
	ENTRY_LISTENED, /* needs FEATURE_RICH_ACTIONS */
	ENTRY_HOLDS, /* needs FEATURE_HOLD_PROGRESS */
	ENTRY_FINGERS, /* a list that replaces the one before; needs FEATURE_WHOLE_DEVICES */
};

struct entry {
	uint32_t type;
	uint32_t size; /* with this header; a multiple of 8 */
};

enum poll_flag {
	POLL_IDLE = 1 << 0,
	POLL_BLOCKED = 1 << 1, /* the pointer is over a blocker */
	POLL_OVERFLOWED = 1 << 2,
	POLL_EVENTS = 1 << 3, /* that channel is captured, or another that has presses */
	POLL_TAP_LOST = 1 << 4, /* the monitor fell behind, and has been ended */
	POLL_EDGES = 1 << 5, /* that channel is captured */
};

struct entry_poll {
	struct entry header;
	uint64_t number;
	uint64_t end_us; /* nothing earlier is still to come, so ticks up to here are whole */
	uint64_t keyboard_epoch;
	uint64_t seat_since_us; /* with vt, what to tell a restarted daemon */
	/* These two are the hand-over in force, which a pinning client must restore. */
	uint64_t heir_since_us;
	int32_t heir_pid;
	uint32_t reserved;
	uint32_t serial;
	uint32_t dropped;
	uint16_t status;
	uint16_t flags;
	uint16_t vt;
	uint16_t last_used;
};

/* Never spans the end of a tick, unless the ring was full. */
struct entry_action {
	struct entry header;
	uint32_t context;
	uint32_t action;
	struct action_change change;
};

struct entry_pointer {
	struct entry header;
	struct pointer_change change;
	uint32_t host_only; /* game contexts get the position and no more */
	uint32_t player; /* 0 in an ENTRY_POINTER */
};

struct used_device {
	uint32_t device, kind;
	uint32_t order; /* higher is more recent */
};

/* Index 0 is for the devices with no player, and for the pointer of the game as a whole. */
struct entry_players {
	struct entry header;
	uint32_t blocked; /* a bit for each pointer that is over a blocker */
	struct used_device used[TACT_MAX_PLAYERS + 1];
};

/* An action's edge travels as a record: "contact" is its context, and "control" its number. */
#define RECORD_EDGE 0x100

/*
 * A scan's text travels in these, just before its TACT_RECORD_SCAN, whose "codepoint" is its length.
 * The bytes fill each from "control" to its end.
 */
#define RECORD_SCAN_PART 0x101
#define SCAN_PART_OFFSET offsetof(struct tact_record, control)
#define SCAN_PART_SIZE (sizeof(struct tact_record) - SCAN_PART_OFFSET)

static inline size_t scan_part_count(size_t length)
{
	return (length + SCAN_PART_SIZE - 1) / SCAN_PART_SIZE;
}

/* Whether a game never meets it among a frame's records. */
static inline bool record_is_hidden(const struct tact_record *record)
{
	return record->type == RECORD_EDGE || record->type == RECORD_SCAN_PART;
}

struct entry_record {
	struct entry header;
	struct tact_record record;
};

/* Bit n is player n; bit 0 stands for devices with no player. */
struct typed_key {
	uint32_t key;
	uint32_t game_players;
	uint32_t host_players;
};

/* ENTRY_TYPED, ENTRY_FIRINGS, ENTRY_CONTACTS and ENTRY_DEVICES. The last two replace the list before. */
struct entry_list {
	struct entry header;
	uint32_t count;
	uint32_t reserved;
	unsigned char items[];
};

struct entry_reserved {
	struct entry header;
	uint64_t id;
	uint32_t count;
	uint32_t reserved;
};

struct entry_heard {
	struct entry header;
	uint64_t listener;
	struct chord chord;
	uint32_t state; /* enum tact_listen_state */
	float scale;
};

/* Slot 0 has the listener of REQUEST_STATE, and slot 1 + n that of player n from REQUEST_LISTEN. */
#define LISTENER_SLOTS (TACT_MAX_PLAYERS + 2)

/* A listener's id has its slot in the top byte. */
#define LISTENER_SLOT_SHIFT 56

static inline uint64_t listener_serial(uint64_t id)
{
	return id & ((UINT64_C(1) << LISTENER_SLOT_SHIFT) - 1);
}

struct entry_listened {
	struct entry_heard heard;
	uint32_t models[TACT_MAX_CHORD]; /* for each control, its vendor and product, or 0 */
	uint32_t device; /* of the last control */
};

#define MAX_RUNNING_HOLDS 64

/* ENTRY_HOLDS is a list of these, which replaces the one before. */
struct running_hold {
	alignas(8) uint64_t start_us;
	uint64_t end_us;
	uint32_t context, action;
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
