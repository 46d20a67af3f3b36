/*
 * The contexts whose actions drive the outputs. Each hides what it takes from those below: the
 * profile's actions that name a player, its actions for each player, a joystick's own controls, and
 * the pass-through of a pad's axes. Buttons that none takes come from records, in forward.c.
 */
#pragma once

#include "tactctl/run/macro.h"
#include "tactctl/run/profile.h"

/* What one action drives. It outlives a reload that drops the action, which is then cancelled. */
struct wire {
	char *action;
	uint16_t control; /* or 0 */
	bool is_automatic; /* it has turbo or repeats */
	bool follows_speed; /* it is an axis, and motion drives it */
	bool has_edges; /* it is an axis, and went down or came up in this frame */
	struct output *driven; /* where its level is */
	uint32_t source; /* the device that pressed it */
	int32_t level;
	float value; /* of a joystick's axis as last seen, or the smoothed speed */
	uint64_t moved_us;
	struct macro *macro; /* or NULL */
};

/* They are the contexts' priorities. */
enum wired_kind { WIRED_PASS_THROUGH, WIRED_JOYSTICK, WIRED_EACH_PLAYER, WIRED_ONE_PLAYER };

struct wired_map {
	enum wired_kind kind;
	uint32_t player;
	struct output *joystick; /* or NULL */
	bool has_dead_zone, has_twin;
	tact_context context;
	struct wire *wires;
	size_t wire_count, wire_capacity;
};

/* All zeros but the first four is empty. */
struct wiring {
	struct tact *tact;
	struct outputs *outputs;
	const struct profile *profile;
	const struct machine *machine;
	struct wired_map items[3 * TACT_MAX_PLAYERS + MAX_JOYSTICKS];
	size_t count;
	uint32_t macro_count; /* so far */
	size_t next_edge; /* of the frame */
	size_t next_modifier; /* the edges of modifier keys are applied up to here, which is no earlier */
};

/*
 * Brings the contexts up to date with the outputs, the machine and the profile. Each has its map
 * replaced in place, so no press is missed. Prints the cause of a failure.
 */
bool wiring_update(struct wiring *wiring, bool profile_is_new);
void wiring_finish(struct wiring *wiring);

/* Lets go of all that the wires hold, and ends their scripts. */
void wiring_let_go(struct wiring *wiring);

/* Has each joystick's axes passed on again, whether or not they have moved. */
void wiring_forget_positions(struct wiring *wiring);

/* A frame's edges are applied up to each record in turn, so that all keep their order. */
void wiring_begin_frame(struct wiring *wiring, const struct tact_frame *frame);
void wiring_apply_edges_before(struct wiring *wiring, const struct tact_frame *frame,
			       const struct tact_record *record);
void wiring_end_frame(struct wiring *wiring, const struct tact_frame *frame);

/* Does what time brings about. Returns whether it has done anything, and lowers wake_us. */
bool wiring_advance(struct wiring *wiring, uint64_t *wake_us);
