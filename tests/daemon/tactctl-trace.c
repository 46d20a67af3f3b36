/* "Why does this button do nothing?" */
#include "tests/support/program.h"
#include "tests/support/rig.h"

#include <signal.h>

static struct program tracer, launcher;

#define start_tracer(...)                                              \
	do {                                                           \
		program_start(&tracer, TACTCTL, "trace", __VA_ARGS__); \
		program_expect(&tracer, "press the control");          \
	} while (0)

static void assert_fate(uint32_t control, const char *name, const char *fate)
{
	tap(control);
	update();
	program_expect(&tracer, name);
	program_expect(&tracer, fate);
}

DAEMON_TEST(press_is_followed_to_its_action_while_the_game_goes_on)
{
	define("Jump", "PAD_SOUTH");
	start_tracer("--keys");
	assert_fate(TACT_PAD_SOUTH, "player 1): PAD_SOUTH\n", "has an action that takes it\n");
	assert_action("Jump", "+1 -1");
	program_expect(&tracer, "has read a press of the action \"Jump\"\n");
	assert_int_equal(program_finish(&tracer, SIGINT), 0);
}

DAEMON_TEST(press_that_does_nothing_has_its_reason)
{
	define("Save", "KEY_LEFTCTRL+KEY_S");
	attach_one(rig.game, "Kick", "PAD_EAST", (struct tact_context_options){ .player = 2 });
	attach_one(rig.game, "Map", "PAD_WEST", (struct tact_context_options){ TACT_CONTEXT_OFF });
	program_start(&launcher, TACTCTL, "reserve", "KEY_5");
	program_expect(&launcher, "ready\n");
	start_tracer("--keys");
	assert_fate(TACT_PAD_NORTH, "PAD_NORTH", "has no action that is bound to it");
	assert_fate(TACT_PAD_EAST, "PAD_EAST", "only for other players");
	assert_fate(TACT_PAD_WEST, "PAD_WEST", "switched off");
	assert_fate(KEY_S, "KEY_S", "only in a chord");
	assert_fate(KEY_5, "KEY_5", "\"tactctl reserve\" has reserved it");
	set_on(rig.pad, BTN_TRIGGER_HAPPY1, 1);
	program_expect(&tracer, "BTN_TRIGGER_HAPPY1, which has no PAD_* name");
	tact_lease_keyboard(rig.game, 1, TACT_LEASE_EXCLUSIVE);
	settle();
	assert_fate(KEY_A, "KEY_A", "has a text field");
	tact_release_seat(rig.game);
	settle();
	assert_fate(TACT_PAD_SOUTH, "PAD_SOUTH", "no program has the seat");
	assert_int_equal(program_finish(&launcher, SIGINT), 0);
	assert_int_equal(program_finish(&tracer, SIGINT), 0);
}

DAEMON_TEST(game_that_does_not_read_its_input_is_named)
{
	define("Jump", "PAD_SOUTH");
	start_tracer("PAD_SOUTH");
	tap(TACT_PAD_EAST);
	tap(TACT_PAD_SOUTH);
	program_expect(&tracer, "has left input unread");
	assert_null(strstr(tracer.text, "PAD_EAST"));
	assert_int_equal(program_finish(&tracer, SIGINT), 0);
}

DAEMON_TEST(keys_are_named_only_on_request)
{
	define("KEY_Q", "KEY_Q");
	start_tracer("--json");
	assert_fate(KEY_Q, "\"control\":null", "has dealt with a key");
	assert_int_equal(program_finish(&tracer, SIGINT), 0);
	assert_null(strstr(tracer.text, "KEY_Q"));
	assert_contains(run_tactctl(2, "trace", "PAD_SOTH"), "did you mean PAD_SOUTH");
	assert_contains(run_tactctl(1, "report", "1"), "no real device");
}
