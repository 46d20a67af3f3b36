/*
 * The contexts whose actions drive the outputs. A player has up to three, and each hides what it
 * takes from those below: the profile's actions that name the player, its actions for each player,
 * and the pass-through.
 */
#pragma once

#include "tactctl/run/output.h"
#include "tactctl/run/profile.h"

/* What one action drives. */
struct wire {
	const char *action;
	uint16_t control;
	struct output *output; /* NULL if the action is not in use */
	struct output *driven; /* where its level is, which for a gun's button is not the mouse */
	int32_t level;
	bool has_edges; /* it is an axis, and went down or came up in this frame */
};

struct wired_map {
	tact_context context;
	struct tact_map *map;
	uint32_t player;
	bool passes_through;
	struct wire *wires; /* by slot */
	size_t wire_count;
};

/* All zeros but the first four is empty. */
struct wiring {
	struct tact *tact;
	struct outputs *outputs;
	const struct profile *profile;
	const struct machine *machine;
	struct wired_map items[3 * TACT_MAX_PLAYERS];
	size_t count;
	size_t next_edge; /* of the frame */
	size_t next_modifier; /* the edges of modifier keys are applied up to here, which is no earlier */
};

/* Prints the cause of a failure. */
bool wiring_attach(struct wiring *wiring);
void wiring_detach(struct wiring *wiring);

/* Brings the pass-through up to date with the machine's devices. */
void wiring_follow_machine(struct wiring *wiring);

/* Call it with outputs_reset(). */
void wiring_reset(struct wiring *wiring);

/* A frame's edges are applied up to each record in turn, so that all keep their order. */
void wiring_begin_frame(struct wiring *wiring, const struct tact_frame *frame);
void wiring_apply_edges_before(struct wiring *wiring, const struct tact_frame *frame,
			       const struct tact_record *record);
void wiring_end_frame(struct wiring *wiring, const struct tact_frame *frame);

/* Where a real device's own button goes, or NULL. A panel's click is its touch, and goes nowhere. */
struct output *wiring_output_of(const struct wiring *wiring, uint32_t device, uint16_t control);
