/* Debian's own programs under "tactctl run". */
#include <signal.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/kernel/run-rig.h"

#define BUILT BUILD_DIR "/tests/kernel/"
#define SECOND_IS_FIRST "[device first]\nport = usb-2\nplayer = 1\n"

/* A demo is a header, and then four bytes a tic: forward, sideways, turn and buttons. */
#define DEMO_HEADER_SIZE 13
#define DEMO_FIRE 1

static void give_to_user(const char *files)
{
	shell("install -m755 -t " RIG_FOLDER " %s", files);
	assert_int_equal(shell_status, 0);
}

static void await_output(const char *text)
{
	await_patiently(strstr(run_output(), text));
}

static void assert_sdl_has_the_players_in_order(const char *program)
{
	users_daemon_start(SECOND_IS_FIRST);
	shell("install -m755 %s " RIG_FOLDER "/sdl-player", program);

	struct gadget *second = plug(in_port(pad, "usb-1")), *first = plug(in_port(pad, "usb-2"));
	pid_t run = run_spawn("--players 3 -- ./sdl-player");

	await_output("3 controllers\n");
	await_grabs();
	tap(first, BTN_SOUTH);
	await_output("0:a ");
	tap(second, BTN_START);
	await_output("1:start ");
	set(second, ABS(ABS_HAT0Y), -1);
	await_output("1:dpup ");
	set(first, ABS(ABS_Z), 255);
	await_output("0:lefttrigger ");
	tap(second, BTN_NORTH);
	await_output("1:y ");
	assert_string_equal(run_output(), "3 controllers\n0:a 1:start 1:dpup 0:lefttrigger 1:y ");
	assert_int_equal(finish(run, SIGTERM), 0);
}

RUN_TEST(sdl2_sees_a_game_controller_for_each_player_in_order)
{
	assert_sdl_has_the_players_in_order(BUILT "sdl-player");
}

RUN_TEST(sdl3_sees_a_gamepad_for_each_player_in_order)
{
	if (access(BUILT "sdl3-player", X_OK) < 0)
		skip(); /* this build has no SDL3 */
	assert_sdl_has_the_players_in_order(BUILT "sdl3-player");
}

RUN_TEST(retroarch_knows_the_pads_and_sees_every_short_tap)
{
	users_daemon_start(SECOND_IS_FIRST);
	give_to_user(BUILT "libretro-core.so " SOURCE_DIR "/tests/kernel/retroarch-unseen.cfg");

	struct gadget *second = plug(in_port(pad, "usb-1")), *first = plug(in_port(pad, "usb-2"));
	pid_t run = run_spawn("--exit PAD_BACK+PAD_START -- retroarch "
			      "-c retroarch-unseen.cfg -L ./libretro-core.so");

	await_output("core is running");
	await_grabs();
	/* It applies its pads' files in the background. */
	set(second, BTN_EAST, 1);
	await_output("P2:A ");
	for (int i = 0; i < 10; i++)
		tap(first, BTN_SOUTH);
	set(first, ABS(ABS_HAT0X), 1);
	await_output("P1:right ");
	assert_int_equal(count_of(run_output(), "P1:B "), 10);
	tap_with(first, BTN_SELECT, BTN_START);
	assert_int_equal(run_status(run), 123);
	assert_string_equal(shell("find /home/kiosk -name '*360*'"), "");
}

/* The second player's is plugged in first, so RetroArch's own order would be the wrong one. */
static void assert_retroarch_tells_two_apart(struct design design)
{
	users_daemon_start(SECOND_IS_FIRST "[device second]\nport = usb-1\nplayer = 2\n");
	give_to_user(BUILT "libretro-core.so " SOURCE_DIR "/tests/kernel/retroarch-unseen.cfg");

	struct gadget *second = plug(in_port(design, "usb-1")),
		      *first = plug(in_port(design, "usb-2"));
	pid_t run = run_spawn("-- retroarch -c retroarch-unseen.cfg -L ./libretro-core.so");

	await_output("core is running");
	await_grabs();
	tap(second, BTN_LEFT);
	await_output("click ");
	tap(first, BTN_LEFT);
	await_output("P1:click ");
	assert_contains(run_output(), "running\nP2:click P1:click ");
	finish(run, SIGTERM);
}

RUN_TEST(retroarch_gives_each_player_their_own_mouse)
{
	assert_retroarch_tells_two_apart(mouse);
}

RUN_TEST(retroarch_gives_each_player_their_own_gun)
{
	assert_retroarch_tells_two_apart(
		(struct design){ .name = "Gun",
				 .controls = CONTROLS(BTN_LEFT, BTN_RIGHT, ABS(ABS_X), ABS(ABS_Y)),
				 .maximum = 4095 });
}

static size_t count_screenshots(void)
{
	return count_of(shell("ls " RIG_FOLDER), ".pcx");
}

/* With -devparm, F1 saves a screenshot in the next tic, which shows that the game is listening. */
RUN_TEST(chocolate_doom_is_played_with_a_pad_and_quit_by_its_own_key)
{
	users_daemon_start("");
	shell("rm -f " RIG_FOLDER "/*.pcx " RIG_FOLDER "/played.lmp");
	write_profile("'KEY_UP': 'PAD_LEFT_Y.NEG', 'KEY_RIGHTCTRL': 'PAD_SOUTH', 'Quit': 'KEY_Q',"
		      "'KEY_F1': {'bindings': 'PAD_EAST', 'turbo_hz': 0.5}");

	struct gadget *stick = plug(pad);
	pid_t run =
		run_spawn("--profile " PROFILE " --tap 700 --exit PAD_BACK+PAD_START -- "
			  "env SDL_VIDEODRIVER=evdev stdbuf -oL /usr/games/chocolate-doom -nogui "
			  "-iwad /usr/share/games/doom/freedoom1.wad -nosound -nodraw -warp 1 1 "
			  "-devparm -record played");
	size_t size = 0, forward = 0, firing = 0;
	AUTO_FREE char *demo = NULL;

	await_output("ST_Init");
	await_grabs();
	set(stick, BTN_EAST, 1);
	await_patiently(count_screenshots());
	set(stick, ABS(ABS_Y), -32768);
	set(stick, BTN_SOUTH, 1);

	size_t before = count_screenshots();

	await(count_screenshots() >= before + 3);
	tap_with(stick, BTN_SELECT, BTN_START);
	assert_int_equal(run_status(run), 123);
	assert_int_equal(file_read(RIG_FOLDER "/played.lmp", 1 << 20, &demo, &size), 0);
	for (size_t at = DEMO_HEADER_SIZE; at + 4 <= size; at += 4) {
		forward += demo[at] > 0;
		firing += demo[at + 3] & DEMO_FIRE;
	}
	assert_true(forward > 0 && firing > 0);
}

RUN_TEST(libinput_sees_a_rotated_panel_turned_once)
{
	users_daemon_start("[device panel]\nkind = touchscreen\nrotation = 90\n");
	/* An operator's rule for every panel has applied to the real one already. */
	set_udev_rule("ENV{ID_INPUT_TOUCHSCREEN}==\"1\", "
		      "ENV{LIBINPUT_CALIBRATION_MATRIX}=\"1 0 0 0 0.5 0\"");

	struct gadget *panel = plug(multitouch), *keys = plug(keyboard);
	pid_t run = run_spawn("-- stdbuf -oL libinput debug-events --show-keycodes");

	await_output("tact touchscreen");
	await_grabs();
	touch(panel, 0, 1024, 2048);
	touch(panel, 0, -1, 0);
	await_output("TOUCH_UP");
	assert_contains(run_output(), "75.00/25.00");
	tap(keys, KEY_H);
	await_output("KEY_H (35) released");
	assert_null(strstr(run_output(), "Panel"));
	finish(run, SIGTERM);
}
