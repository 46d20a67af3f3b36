/* The examples that have a window. */
#include "tests/showcase/x-server.h"
#include "tests/support/scratch.h"

static struct program game;

static void play(const char *steps, const char *outcome)
{
	xdotool(steps);
	program_expect(&game, outcome);
}

TEST_WITH(sdl_game_plays_with_real_key_and_mouse_events, x_server_start, x_server_stop)
{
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
}

TEST_WITH(engine_plays_saves_its_controls_and_replays_itself, x_server_start, x_server_stop)
{
	char recording[256];

	snprintf(recording, sizeof(recording), "%s", scratch_path("recording"));
	setenv("XDG_CONFIG_HOME", scratch_path("config"), 1);
	program_start(&game, EXAMPLES "engine", "--record", recording);
	program_expect(&game, "input comes from GLFW: the game is on a desktop\nscreen: game\n");
	play("search --sync --onlyvisible --name tact.engine windowfocus --sync", "");
	play("keydown d mousemove 700 500 click 1", "shot 1\n");
	play("keyup d mousemove 150 27 click 1", "editing the name\n");
	play("key End s Return", "name entered\n");

	/* Neither the menu nor the editor lets a charged shot go. */
	play("mousemove 700 500 mousedown 1", "charging\n");
	play("key Escape", "screen: menu\n");
	play("mouseup 1 click 1 mousemove 400 196 click 1", "screen: controls\n");
	play("mousemove 260 160 click 1", "rebinding Fire\n");
	play("key f", "controls: Saved.\n");
	assert_contains(read_text(scratch_path("config/tact/tact-engine/bindings.json")), "KEY_F");
	play("key Escape", "screen: menu\n");
	play("key Escape", "screen: game\n");
	play("keydown f", "charging\n");
	play("key F1", "screen: editor\n");
	play("keyup f key f key F1", "screen: game\n");
	play("key Escape", "screen: menu\n");
	play("mousemove 400 230 click 1", "ends at");
	assert_int_equal(program_finish(&game, 0), 0);
	assert_contains(game.text, "Players ends at ");
	assert_contains(strstr(game.text, "Saved."), "charge lost\n");
	assert_contains(game.text, "after 1 shots\n");
	assert_null(strstr(game.text, "ends at 400.000"));

	setenv("XDG_CONFIG_HOME", scratch_path("other"), 1);

	const char *played =
		program_run(0, (const char *[]){ EXAMPLES "engine", "--play", recording, NULL });
	const char *saved = strstr(game.text, "Saved.");
	char expected[4096];

	snprintf(expected, sizeof(expected), "%.*sNot s%s", (int)(saved - game.text), game.text,
		 saved + 1);
	assert_string_equal(played, expected);
	assert_int_equal(access(scratch_path("other/tact"), F_OK), -1);
}
