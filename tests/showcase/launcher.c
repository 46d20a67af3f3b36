/* The example launcher on a pad, which QEMU cannot emulate. guest.c has its keys and its screen. */
#include <stdio.h>

#include "tests/daemon/tactctl.h"

static struct program launcher, player;

static void play(const char *steps, const char *outcome)
{
	dprintf(player.input, "%s\n", steps);
	program_expect(&launcher, outcome);
}

TEST(back_and_start_end_a_game_and_do_not_start_the_next)
{
	setenv("TACTCTL", TACTCTL, true);
	program_start(&launcher, (BUILD_DIR "/tests/showcase/unseen-launcher"), "Nothing=true",
		      "Watch=\"$TACTCTL\" watch");
	program_expect(&launcher, "in the menu\n");
	program_start(&player, TACTCTL, "inject");
	play("tap KEY_5; tap KEY_5", "credits: 2\n");
	play("tap PAD_DPAD_DOWN", "row 2\n");
	play("tap PAD_START", "focus gained\n");
	play("press PAD_START", "Menu=1 pressed");
	play("press PAD_BACK", "the game was killed\n");
	program_expect(&launcher, "in the menu\n");
	play("release PAD_BACK+PAD_START; tap KEY_5", "credits: 2\n");
	play("tap KEY_LEFTCTRL+KEY_ESC", "");
	assert_int_equal(program_finish(&launcher, 0), 0);
	assert_int_equal(program_finish(&player, 0), 0);
	assert_null(strstr(launcher.text, "PAD_BACK"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		german_test(back_and_start_end_a_game_and_do_not_start_the_next),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
