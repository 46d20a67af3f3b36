/* The steps by which a program and its games are ended, and the exit status that results. */
#pragma once

#include "tactctl/run/games.h"
#include "tactctl/run/relay.h"
#include "tactctl/run/sandbox.h"

#define PROGRAMS_STATUS (-1)

/* All zeros but the first three has not begun. */
struct ending {
	struct relay *relay;
	const struct sandbox *sandbox;
	const struct games *games;
	bool has_begun;
	uint64_t terminate_us; /* when the wait after the quit keys is over */
	uint64_t kill_games_us;
	int status;
};

/* The first cause gives the status, which may be PROGRAMS_STATUS. */
void ending_begin(struct ending *ending, int status);

/* What the program has left running goes too, and a later chord does not change the status. */
void ending_note_program_end(struct ending *ending);

/* When ending_advance() next has a step to take, or NEVER. */
uint64_t ending_deadline_us(const struct ending *ending);
void ending_advance(struct ending *ending);
