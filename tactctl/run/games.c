#include "tactctl/run/games.h"

#include <unistd.h>

#include "common/clock.h"
#include "tactctl/run/nest.h"

void games_start(struct games *games, int listener, const struct console *console)
{
	struct game game = { .start_us = clock_now_us() };

	if (!games->count) {
		games->console = *console;
		console_save_modes(&games->console);
	}
	game.pid = nest_accept(listener, console, &game.caller);
	if (game.pid < 0)
		return;
	game.group = nest_callers_group(game.caller);
	games->running[games->count++] = game;
}

/* The group may be stopped: by a front end that pauses its game, or for using the terminal. */
static void resume(const struct game *game)
{
	if (game->group)
		killpg(game->group, SIGCONT);
}

void games_note_exit(struct games *games, pid_t pid, int status)
{
	for (size_t i = 0; i < games->count; i++) {
		struct game *game = &games->running[i];

		if (game->pid != pid)
			continue;
		game->end_us = clock_now_us();
		games->ended[games->ended_count++ % MAX_GAMES] = *game;
		if (games->count == 1)
			console_restore_modes(&games->console);
		nest_send_status(game->caller, status);
		close(game->caller);
		resume(game);
		array_remove(games->running, &games->count, i, sizeof(*game));
		return;
	}
}

void games_signal(const struct games *games, int signal)
{
	for (size_t i = 0; i < games->count; i++) {
		kill(games->running[i].pid, signal);
		resume(&games->running[i]);
	}
}

/* A game may have the same chord, and be gone by the time that the front end hears of it. */
bool games_take_chord(const struct games *games, uint64_t pressed_us)
{
	for (const struct game *game = games->ended; game < games->ended + MAX_GAMES; game++)
		if (game->start_us <= pressed_us && pressed_us < game->end_us)
			return true;
	for (size_t i = games->count; i-- > 0;) {
		const struct game *game = &games->running[i];

		if (game->start_us > pressed_us)
			continue;
		sigqueue(game->pid, CHORD_SIGNAL,
			 (union sigval){ .sival_int = (int)(uint32_t)pressed_us });
		resume(game);
		return true;
	}
	return false;
}

/* A signal has room for the time's low 32 bits, which place it within 35 minutes of now. */
uint64_t games_chord_time(int value)
{
	uint64_t now_us = clock_now_us();

	return now_us + (uint64_t)(int32_t)((uint32_t)value - (uint32_t)now_us);
}
