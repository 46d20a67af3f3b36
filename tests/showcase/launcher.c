/* The example launcher on a pad, which QEMU cannot emulate. guest.c has its keys and its screen. */
#include <stdio.h>

#include "tests/daemon/tactctl.h"

static struct program launcher, player;

static void play(const char *steps, const char *outcome)
{
	dprintf(player.input, "%s\n", steps);
	program_expect(&launcher, outcome);
}

GERMAN_TEST(back_and_start_end_a_game_and_do_not_start_the_next)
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

/* MAME's keys for two players: sticks, eight buttons each, and both Start buttons. */
#define ALL_OF_AN_ENCODER                                                      \
	"KEY_LEFTCTRL+KEY_LEFTALT+KEY_SPACE+KEY_LEFTSHIFT+KEY_Z+KEY_X+KEY_C; " \
	"press KEY_V+KEY_A+KEY_S+KEY_Q+KEY_W+KEY_I+KEY_K; "                    \
	"press KEY_J+KEY_L+KEY_R+KEY_F+KEY_D+KEY_G+KEY_1; "                    \
	"press KEY_2+KEY_UP+KEY_DOWN+KEY_LEFT+KEY_RIGHT"

GERMAN_TEST(no_keys_of_an_encoder_end_a_game_but_ctrl_and_end_do)
{
	setenv("TACTCTL", TACTCTL, true);
	program_start(&launcher, (BUILD_DIR "/tests/showcase/unseen-launcher"),
		      "Watch=\"$TACTCTL\" watch");
	program_expect(&launcher, "in the menu\n");
	program_start(&player, TACTCTL, "inject");
	play("tap KEY_5; tap KEY_ENTER", "focus gained\n");

	/* They are held for longer than the launcher's two seconds. */
	play("press " ALL_OF_AN_ENCODER "; wait 2200; tap KEY_5", "credits: 1\n");
	assert_null(strstr(launcher.text, "killed"));
	play("press KEY_END", "the game was killed\n");
	assert_int_equal(program_finish(&player, 0), 0);
	program_finish(&launcher, SIGTERM);
}
