/* One boot, as a newcomer would go through it: the packages, the README, the game, the launcher. */
#include <limits.h>

#include "examples/paint.h"
#include "tests/showcase/machine.h"
#include "tests/support/program.h"

#define ALL_PIXELS (SCREEN_WIDTH * SCREEN_HEIGHT)

static void await_shown(uint32_t colour, int x, int y)
{
	machine_await_pixels(colour, x, y, 30, 20, LONG_MAX);
}

static void await_gone(uint32_t colour, int x, int y)
{
	machine_await_pixels(colour, x, y, 30, 0, 0);
}

static void await_black(long least, long most)
{
	machine_await_pixels(0, 0, 0, SCREEN_WIDTH, least, most);
}

TEST(packages_install_and_start_nothing)
{
	machine_run("install_packages; getent group tact-control");
	machine_run("systemctl preset tactd.service tactd.socket tactd-control.socket\n"
		    "systemctl --global preset tactd.service tactd.socket\n"
		    "[[ -z $(find /etc/systemd -name 'tactd*') && ! -e /run/tact ]]\n"
		    "[[ ! -e $XDG_RUNTIME_DIR/tact && -z $(busybox pidof tactd) ]]");
}

TEST(readme_example_hears_a_key_through_the_user_unit)
{
	machine_run("as_kiosk systemctl --user enable --now tactd.socket\n"
		    "tests/install/readme-example >/home/kiosk/game.c; cd /home/kiosk\n"
		    "as_kiosk cc game.c -o game $(pkg-config --cflags --libs tact)");
	machine_start("on_console stdbuf -oL /home/kiosk/game; echo 'it quit'");
	machine_run("await_grab 'AT Translated'; await_grab 'USB Tablet'");
	machine_keys("spc");
	machine_expect("Jump");
	machine_keys("esc");
	machine_expect("it quit");
}

TEST(kms_game_plays_with_the_keyboard_and_the_tablet)
{
	machine_start("on_console " EXAMPLES "kms-game; echo 'the game quit'");
	machine_expect("ready\n");
	await_shown(CYAN, 240, 400);
	await_shown(GOLD, 640, 400);
	await_shown(PINK, 1040, 400);
	machine_keys("spc");
	machine_expect("player 1 fires shot 1\n");
	machine_expect("player 2 is hit\n");
	machine_keys("+d");
	machine_expect("player 1 takes star 1\n");
	machine_keys("-d ctrl_r");
	machine_expect("player 2 fires shot 1\n");
	await_gone(CYAN, 240, 400);
	machine_click(300, 600);
	machine_expect("player 1 fires shot 2\n");
	await_shown(WHITE, 300, 600);
	machine_screenshot("playing");
}

TEST(kms_game_menu_takes_a_name_and_blocks_its_clicks)
{
	machine_click(640, 56);
	assert_null(strstr(machine_expect("paused\n"), "fires"));
	await_shown(PANEL, 460, 240);
	machine_click(790, 425);
	machine_expect("editing the name\n");
	machine_await_pixels(CYAN, 180, 56, 22, 0, 0);
	machine_keys("w w w ret");
	machine_expect("name entered\n");
	machine_await_pixels(CYAN, 180, 56, 22, 20, LONG_MAX); /* the longer name, on its card */
	machine_screenshot("menu");
	machine_click(640, 335);
	machine_expect("playing\n");
	machine_keys("ctrl_r");
	assert_null(strstr(machine_expect("player 2 fires shot 2\n"), "player 1 fires"));
}

TEST(kms_game_gives_up_the_screen_and_the_keys_on_a_vt_switch)
{
	machine_keys("+ctrl +alt f8 -alt -ctrl");
	machine_expect("paused\n");
	await_black(ALL_PIXELS * 9 / 10, ALL_PIXELS);
	/* If the grab ended within the chord, the console would hear only a part of it. */
	machine_run("await_grab 'AT Translated' false");
	machine_keys("esc +ctrl +alt f7 -alt -ctrl");
	assert_null(strstr(machine_expect("ready\n"), "playing"));
	await_shown(PANEL, 460, 240);
	machine_run("await_grab 'AT Translated'");
	machine_keys("up ret");
	machine_expect("the game quit");
	await_black(ALL_PIXELS * 9 / 10, ALL_PIXELS);
}

static void start_game_from_launcher(void)
{
	machine_keys("ret");
	machine_expect("started Star Chase\n");
	machine_expect("ready\n");
	await_shown(CYAN, 240, 400);
}

TEST(launcher_counts_coins_and_hears_nothing_else_during_a_game)
{
	machine_start("on_console " EXAMPLES "launcher Nothing=true 'Star Chase=" EXAMPLES
		      "kms-game'; echo 'the launcher quit'");
	machine_expect("in the menu\n");
	await_shown(GOLD, 640, 200);
	machine_keys("down");
	machine_expect("row 2\n");
	machine_keys("ret");
	machine_expect("insert a coin\n");
	machine_keys("5");
	machine_expect("credits: 1\n");
	await_shown(GOLD, 640, 730);
	machine_screenshot("launcher");
	start_game_from_launcher();
	machine_keys("down 5");
	assert_null(strstr(machine_expect("credits: 1\n"), "row"));
	machine_keys("esc");
	machine_expect("paused\n");
	machine_keys("up ret");
	assert_null(strstr(machine_expect("the game ended\n"), "row"));
	machine_expect("in the menu\n");
}

TEST(launcher_recovers_from_a_stopped_game)
{
	start_game_from_launcher();
	machine_run("kill -STOP $(busybox pidof kms-game)");
	machine_keys("+ctrl +end");
	machine_expect("the game was killed\n");
	machine_keys("-end -ctrl");
	machine_expect("in the menu\n");
	machine_keys("up");
	machine_expect("row 1\n");
	await_shown(GOLD, 640, 200);
	machine_keys("+ctrl esc -ctrl");
	machine_expect("the launcher quit");
}

TEST(launcher_blanks_when_idle_and_swallows_the_key_that_wakes_it)
{
	machine_start("on_console " EXAMPLES "launcher --idle 5 A=true B=true");
	machine_expect("blank\n");
	await_black(ALL_PIXELS, ALL_PIXELS);
	machine_keys("down ret");
	assert_null(strstr(machine_expect("insert a coin\n"), "row"));
	await_shown(GOLD, 640, 200);
	machine_expect("blank\n");
	await_black(ALL_PIXELS, ALL_PIXELS);
}

static int boot(UNUSED void **state)
{
	machine_boot("VGA");
	return 0;
}

AROUND_ALL_TESTS(boot, machine_halt)
