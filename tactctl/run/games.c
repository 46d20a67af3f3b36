#include "tactctl/run/games.h"

#include <unistd.h>

#include "common/clock.h"
#include "tactctl/run/nest.h"

void games_start(struct games *games, int listener)
{
	struct game *game = &games->running[games->count];

	game->pid = nest_accept(listener, &game->caller);
	games->count += game->pid > 0;
}

void games_note_exit(struct games *games, pid_t pid, int status)
{
	for (size_t i = 0; i < games->count; i++) {
		if (games->running[i].pid != pid)
			continue;
		games->last_end_us = clock_now_us();
		nest_send_status(games->running[i].caller, status);
		close(games->running[i].caller);
		array_remove(games->running, &games->count, i, sizeof(struct game));
		return;
	}
}

void games_terminate(const struct games *games)
{
	for (size_t i = 0; i < games->count; i++)
		kill(games->running[i].pid, SIGTERM);
}

/* A game may have the same chord, and be gone by the time that the front end hears of it. */
bool games_take_chord(const struct games *games, uint64_t pressed_us)
{
	if (pressed_us < games->last_end_us)
		return true;
	if (games->count)
		sigqueue(games->running[games->count - 1].pid, CHORD_SIGNAL,
			 (union sigval){ .sival_int = (int)(uint32_t)pressed_us });
	return games->count > 0;
}

/* A signal has room for the time's low 32 bits, which place it within 35 minutes of now. */
uint64_t games_chord_time(int value)
{
	uint64_t now_us = clock_now_us();

	return now_us + (uint64_t)(int32_t)((uint32_t)value - (uint32_t)now_us);
}
