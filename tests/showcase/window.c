/* The game in an SDL2 window, on an X server of its own, with events from the XTEST extension. */
#include <signal.h>
#include <stdio.h>

#include "tests/support/program.h"
#include "tests/support/test.h"

static struct program server, game;

static void play(const char *steps, const char *outcome)
{
	program_run(0, (const char *[]){ "/bin/sh", "-c", "exec xdotool $0", steps, NULL });
	program_expect(&game, outcome);
}

TEST(sdl_game_plays_with_real_key_and_mouse_events)
{
	char display[16];

	program_start(
		&server, "/bin/sh", "-c",
		"exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24 2>/dev/null");
	program_expect(&server, "\n");
	snprintf(display, sizeof(display), ":%ld", strtol(server.text, NULL, 10));
	setenv("DISPLAY", display, 1);
	setenv("SDL_VIDEODRIVER", "x11", 1);
	setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
	program_start(&game, EXAMPLES "sdl-game");
	program_expect(&game, "input comes from SDL: the game is on a desktop\n");
	program_expect(&game, "ready\n");

	play("search --sync --onlyvisible --name Star.Chase windowfocus --sync", "");
	play("keydown d", "player 1 takes star 1\n");
	play("keyup d key space", "player 1 fires shot 1\n");
	play("key 105", "player 2 fires shot 1\n"); /* the right Ctrl key alone */
	play("mousemove 100 700 click 1", "player 1 fires shot 2\n");
	play("mousemove 640 56 click 1", "paused\n");
	play("mousemove 640 425 click 1", "editing the name\n");
	play("key s Escape", "name entered\n");
	play("key Down Down Return", "");
	assert_int_equal(program_finish(&game, 0), 0);
	assert_null(strstr(game.text, "shot 3"));
	program_finish(&server, SIGTERM);
}
