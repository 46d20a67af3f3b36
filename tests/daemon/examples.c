/* The examples, played through a daemon. With no terminal they print each line that changes. */
#include <stdio.h>

#include "tests/daemon/tactctl.h"

static struct program game, player;

static void start(const char *path, const char *ready)
{
	program_start(&game, path);
	program_expect(&game, ready);
	program_start(&player, TACTCTL, "inject");
}

/*
 * "wait 0" is a round trip to the daemon. After the first, the daemon has read the game's last
 * request, and after the second it has passed a poll boundary and applied it.
 */
static void play(const char *steps, const char *outcome)
{
	dprintf(player.input, "wait 0; wait 0; %s\n", steps);
	program_expect(&game, outcome);
}

static void quit_with_escape(void)
{
	play("tap KEY_ESC", "");
	assert_int_equal(program_finish(&game, 0), 0);
	assert_int_equal(program_finish(&player, 0), 0);
}

GERMAN_TEST(stars_moves_on_ticks_and_chats_on_frames)
{
	start(EXAMPLES "stars", "this client has the seat");
	play("press KEY_D", "moving right");
	play("release KEY_D; tap KEY_SPACE; tap KEY_SPACE", "dashes:   2, the last on tick");
	play("tap KEY_ENTER", "typing:");
	play("type 'a é'; tap KEY_ENTER", "said:     \"a é\"");
	quit_with_escape();
	assert_null(strstr(game.text, "dashes:   3"));
	assert_null(strstr(game.text, "moving left"));
}

GERMAN_TEST(menu_closes_the_field_on_one_escape_and_quits_on_a_second)
{
	start(EXAMPLES "menu", "F2: name");
	play("tap KEY_F2", "Type a name");
	play("tap KEY_BACKSPACE; type 'è le'", "Name: Adè le|");
	play("press KEY_ESC", "F2: name");
	play("tap KEY_SPACE", "Shots: 1");
	play("release KEY_ESC; tap KEY_SPACE", "Shots: 2");
	quit_with_escape();
}

GERMAN_TEST(menu_reports_a_conflict_and_keeps_a_rebinding_over_a_restart)
{
	start(EXAMPLES "menu", "F2: name");
	play("tap KEY_F3", "Enter: change");
	play("tap KEY_UP", "> Fire");
	play("tap KEY_ENTER", "Press the new key");
	play("tap KEY_ESC", "Enter: change");
	play("tap KEY_ENTER", "Press the new key");
	play("tap KEY_A", "A is already used for Left");
	play("tap KEY_ENTER", "Press the new key");
	play("tap KEY_LEFTCTRL+KEY_Y", "Saved: Fire is now Left Ctrl+Z");
	play("tap KEY_ESC", "F2: name");
	quit_with_escape();

	start(EXAMPLES "menu", "F2: name");
	play("tap KEY_SPACE; tap KEY_LEFTCTRL+KEY_Y", "Shots: 1\n");
	quit_with_escape();
	assert_null(strstr(game.text, "Shots: 2"));
}

GERMAN_TEST(controllers_split_a_keyboard_and_come_and_go)
{
	start(EXAMPLES "controllers", "Esc: quit");
	play("tap KEY_1", "Player 1 is in");
	play("tap KEY_UP; tap KEY_W", "Player 1 is in, jumps: 1");
	play("tap KEY_2", "Player 2 is in, jumps: 0");
	play("tap KEY_UP", "Player 2 is in, jumps: 1");
	play("tap KEY_1", "Player 1 is out, jumps: 1");
	play("tap PAD_START", "Player 1 is in");
	play("tap PAD_SOUTH", "Player 1 is in, jumps: 2");
	quit_with_escape();
	assert_null(strstr(game.text, "Player 2 is in, jumps: 2"));
}

GERMAN_TEST(menu_accepts_an_actions_own_key_and_the_left_click)
{
	remove(scratch_path("config/tact/tact-menu-example/bindings.json"));
	start(EXAMPLES "menu", "F2: name");
	play("tap KEY_F3", "Enter: change");
	play("tap KEY_UP", "> Fire");
	for (int i = 0; i < 2; i++) {
		play("tap KEY_ENTER", "Press the new key");
		play("tap KEY_SPACE", "Saved: Fire is now Space");
	}
	play("tap KEY_ENTER", "Press the new key");
	play("tap PAD_SOUTH", "Saved: Fire is now Pad South");
	play("tap KEY_ENTER", "Press the new key");
	play("tap BTN_LEFT", "Saved: Fire is now Left Click");
	play("tap KEY_ESC", "F2: name");
	play("tap BTN_LEFT", "Shots: 1");
	quit_with_escape();
	assert_int_equal(remove(scratch_path("config/tact/tact-menu-example/bindings.json")), 0);
}
