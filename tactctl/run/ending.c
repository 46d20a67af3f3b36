#include "tactctl/run/ending.h"

#include "common/clock.h"

/* A game's run needs two grace periods. One that has not ended long after them is stuck. */
#define GAMES_GRACE_MS (5 * GRACE_MS)

static void begin_with_games(struct ending *ending, int status)
{
	ending->has_begun = true;
	ending->status = status;
	ending->kill_games_us = clock_deadline_us(GAMES_GRACE_MS);
	games_signal(ending->games, SIGTERM);
}

void ending_begin(struct ending *ending, int status)
{
	if (ending->has_begun)
		return;
	ending->terminate_us = clock_deadline_us(relay_ask_to_quit(ending->relay) ? GRACE_MS : 0);
	begin_with_games(ending, status);
}

void ending_note_program_end(struct ending *ending)
{
	ending->terminate_us = 0;
	if (!ending->has_begun)
		begin_with_games(ending, PROGRAMS_STATUS);
}

/* A front end outlasts its games, whose own runs need all their steps to end them. */
uint64_t ending_deadline_us(const struct ending *ending)
{
	if (!ending->has_begun)
		return NEVER;
	return ending->games->count ? ending->kill_games_us : ending->terminate_us;
}

void ending_advance(struct ending *ending)
{
	if (!ending->has_begun || ending_deadline_us(ending) > clock_now_us())
		return;
	if (ending->games->count) {
		games_signal(ending->games, SIGKILL);
		ending->kill_games_us = NEVER;
	} else {
		sandbox_terminate(ending->sandbox);
		ending->terminate_us = NEVER;
	}
}
