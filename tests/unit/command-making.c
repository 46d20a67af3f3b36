/* Commands that a bot or a test makes, and their comparison and prediction. */
#include <errno.h>
#include <math.h>

#include "tests/support/map.h"

static struct tact_command start(struct tact_map *map)
{
	tact_map_define(map, "Jump", "KEY_SPACE");
	tact_map_define(map, "Run", "PAD_LEFT_X");
	tact_map_define(map, "Look", "REL_X");
	return tact_command_make(map, 40);
}

MAP_TEST(bot_that_sets_values_gets_a_players_edges)
{
	struct tact_map *map = *state;
	struct tact_command command = start(map);

	assert_int_equal(tact_command_set_axis(&command, map, "Jump", 1), 0);
	assert_true(tact_command_pressed(&command, map, "Jump"));
	assert_true(tact_command_held(&command, map, "Jump"));

	command = tact_command_predict(&command, map);
	tact_command_set_axis(&command, map, "Jump", 1);
	assert_false(tact_command_pressed(&command, map, "Jump"));

	command = tact_command_predict(&command, map);
	tact_command_set_axis(&command, map, "Jump", 0);
	assert_true(tact_command_released(&command, map, "Jump"));
	assert_false(tact_command_held(&command, map, "Jump"));
	assert_int_equal(command.tick, 42);
}

MAP_TEST(one_and_then_zero_make_a_tap)
{
	struct tact_map *map = *state;
	struct tact_command command = start(map);

	tact_command_set_axis(&command, map, "Jump", 1);
	tact_command_set_axis(&command, map, "Jump", 0);

	struct tact_action_state jump = tact_command_action(&command, map, "Jump");

	assert_true(jump.presses == 1 && jump.releases == 1 && !jump.held);
}

MAP_TEST(set_values_follow_the_maps_threshold_and_steps_but_deltas_do_not)
{
	struct tact_map *map = *state;
	struct tact_command command = start(map);

	tact_map_set_option(map, "Run", "threshold", 0.2);
	tact_map_set_axis_steps(map, 4);
	tact_command_set_axis(&command, map, "Run", -0.3F);
	tact_command_set_axis(&command, map, "Look", 7.3F);
	assert_true(tact_command_held(&command, map, "Run"));
	assert_true(tact_command_axis(&command, map, "Run") == -0.25F);
	assert_true(tact_command_axis(&command, map, "Look") == 7.3F);
	assert_false(tact_command_held(&command, map, "Look"));
	tact_command_set_axis(&command, map, "Run", 5);
	assert_true(tact_command_axis(&command, map, "Run") == 1);
}

MAP_TEST(state_is_set_exactly_and_survives_its_encoding)
{
	struct tact_map *map = *state;
	struct tact_command command = start(map), received;
	struct tact_action_state given = { 0.75F, 1, 3, 2, 1, true };
	unsigned char bytes[TACT_COMMAND_MAX_BYTES];

	assert_int_equal(tact_command_set_action(&command, map, "Run", &given), 0);
	tact_command_set_axis(&command, map, "Look", 4);

	int size = tact_command_encode(&command, bytes, sizeof(bytes));

	assert_int_equal(tact_command_decode(&received, bytes, (size_t)size), 0);
	assert_memory_equal(&received, &command, sizeof(command));

	struct tact_action_state read = tact_command_action(&received, map, "Run");

	assert_memory_equal(&read, &given, sizeof(read));
}

MAP_TEST(bad_changes_are_named_and_change_nothing)
{
	struct tact_map *map = *state;
	struct tact_command command = start(map), before = command;
	struct tact_action_state too_long = { .down_fraction = 2 };

	assert_int_equal(tact_command_set_axis(&command, map, "Jmup", 1), -ENOENT);
	assert_contains(tact_error(), "\"Jmup\"");
	assert_int_equal(tact_command_set_axis(&command, map, "Run", NAN), -EINVAL);
	assert_int_equal(tact_command_set_action(&command, map, "Run", &too_long), -EINVAL);
	tact_map_define(map, "Duck", "KEY_C");
	assert_int_equal(tact_command_set_axis(&command, map, "Run", 1), -EINVAL);
	assert_contains(tact_error(), "fingerprint");
	assert_memory_equal(&command, &before, sizeof(command));
}

MAP_TEST(comparison_counts_input_and_not_numbering)
{
	const struct tact_command base = start(*state);
	struct tact_command others[9], renumbered = base;

	renumbered.tick = renumbered.sequence = 7;
	renumbered.flags = TACT_COMMAND_PREDICTED;
	assert_true(tact_command_equal(&base, &renumbered));
	for (size_t i = 0; i < LENGTH(others); i++)
		others[i] = base;
	others[0].fingerprint++;
	others[1].view[0] = 1;
	others[2].pointer.dy = 1;
	others[3].slots[31].value = 0.1F;
	others[4].slots[1].presses = 1;
	others[5].slots[1].releases = 1;
	others[6].slots[1].cancels = 1;
	others[7].slots[1].down = 1;
	others[8].slots[1].held = 1;
	for (size_t i = 0; i < LENGTH(others); i++)
		assert_false(tact_command_equal(&base, &others[i]));
}

MAP_TEST(prediction_keeps_levels_and_drops_edges_and_deltas)
{
	struct tact_map *map = *state;
	struct tact_command last = start(map);

	tact_command_set_axis(&last, map, "Jump", 1);
	tact_command_set_axis(&last, map, "Run", 0.25F);
	tact_command_set_axis(&last, map, "Look", 9);
	last.pointer = (struct tact_pointer){ .x = 5, .dx = 9, .wheel = 1 };

	struct tact_command next = tact_command_predict(&last, map);

	assert_true(next.tick == 41 && next.sequence == last.sequence + 1);
	assert_int_equal(next.flags, TACT_COMMAND_PREDICTED);
	assert_true(tact_command_held(&next, map, "Jump"));
	assert_false(tact_command_pressed(&next, map, "Jump"));
	assert_true(tact_command_axis(&next, map, "Run") == 0.25F);
	assert_true(tact_command_axis(&next, map, "Look") == 0);
	assert_true(next.pointer.x == 5 && next.pointer.dx == 0 && next.pointer.wheel == 0);
}
