/*
 * A side is a reader with twins of the same three devices, and for tact a daemon. All sides stay
 * up throughout, so that their samples can take turns.
 */
#pragma once

#include "tests/bench/reader.h"
#include "tests/kernel/gadget.h"
#include "tests/support/program.h"

#define READER(name) (BUILD_DIR "/tests/bench/reader-" name)

struct side {
	const char *name, *program;
	const char *settings; /* of its daemon, or NULL if it has none */
	bool has_keeper; /* then "daemon" is tactd-keeper */
	struct gadget *gadgets[NODE_COUNT];
	struct program daemon, reader;
	struct tally {
		double sent, received, seconds;
	} tally; /* of the streams so far */
};

struct answer {
	double figure;
	double motion;
};

extern struct side grid, eager, sdl, loop;

void sides_start(void);

/* Starts the daemon and the reader of a side whose gadgets are there. */
void side_start(struct side *side);

/* Starts a side that only one row needs. */
void side_add(struct side *side);

/* It reads only the devices in the port that has the side's name, and TACT_SOCKET names it. */
void side_start_daemon(struct side *side);

/* The same without waiting for it. */
void side_spawn_daemon(struct side *side);

/* The writer stands for the hardware, so it gets a CPU to itself. Children inherit the choice. */
enum { WRITERS_CPU, READERS_CPU };
void side_use_cpu(size_t cpu);

/* Gives one of reader.c's orders, and returns when the reader has begun on it. */
void side_order(struct side *side, const char *what);
struct answer side_answer(struct side *side);

/* Taps Jump, which ends an order. Also gives the time of the write. */
struct answer side_jump(struct side *side, double *written_ns);

/* Taps Jump for a waiting reader while the mouse moves, and returns the nanoseconds that it took. */
double side_jump_while_moving(struct side *side, double rate_hz);

/* Taps every 2 ms, and returns the time at which the reader had the first that reached it. */
double side_tap_until_answered(struct side *side, struct gadget *gadget, uint32_t control);

/* Moves the mouse for a second while the reader follows an order. */
struct answer side_stream(struct side *side, const char *what, double rate_hz);
