/* The virtual devices of one run. They come as the machine needs them, and stay to its end. */
#pragma once

#include "tactctl/run/output.h"

#define MAX_JOYSTICKS 16
#define MAX_OUTPUTS (4 * TACT_MAX_PLAYERS + MAX_JOYSTICKS + 2)

struct outputs_plan {
	uint32_t players; /* 0: as many as there come to be */
	uint32_t tap_ms;
	bool touchscreen; /* even if the machine has none yet */
	bool is_for_compositor; /* or for an X server */
	bool mouse; /* even for a compositor on a machine with none */
};

struct outputs {
	struct outputs_plan plan;
	const struct console *console;
	struct tact *tact;
	struct readers readers;
	struct output *all[MAX_OUTPUTS];
	size_t count;
	uint32_t players; /* who have a pad */
	struct output *keyboard;
	uint64_t js_numbers; /* a bit for each that is taken */
	pid_t sandbox; /* its first process, once that stands */
	uint64_t paused_us; /* since when the program has lacked the seat, or 0 */
};

/*
 * Makes the devices that the machine needs and that are not there yet, with pads for "players" at
 * least. Before the sandbox stands, it returns once programs can find and open them. Prints the cause
 * of a failure. "outputs" starts as all zeros but for its first three members.
 */
bool outputs_follow(struct outputs *outputs, const struct machine *machine, uint32_t players);
void outputs_destroy(struct outputs *outputs);

/* A player's device of a shape, or NULL. A player with no mouse of their own shares the first's. */
struct output *outputs_find(const struct outputs *outputs, const struct shape *shape,
			    uint32_t player);

/* The shape on which a control comes out, or NULL if there is none. */
const struct shape *outputs_shape_of(uint32_t control);

/* Where a player's control goes, or NULL. */
struct output *outputs_for(const struct outputs *outputs, uint32_t control, uint32_t player);

/* Returns when there will be more to write, or NEVER, and sets readers.is_polled. */
uint64_t outputs_flush(struct outputs *outputs);

/*
 * While the program lacks the seat, everything is up. Only a text that has begun goes on. The rest of
 * what waits follows afterwards, unless it has gone stale.
 */
void outputs_pause(struct outputs *outputs, uint64_t now_us);
void outputs_resume(struct outputs *outputs, uint64_t now_us);

/* Puts everything up, and drops what waits. Every source must have let go. */
void outputs_clear(struct outputs *outputs);

/* Call it when the descriptor that tells of opens is readable. */
void outputs_follow_opens(struct outputs *outputs);
