/* What a map can do so that a real player's commands are predictable. */
#include <errno.h>

#include "tests/support/random.h"
#include "tests/support/rig.h"

static struct tact_command tick(void)
{
	update();
	tact_begin_tick(rig.game);
	return tact_command(rig.game, rig.player);
}

/* Holds the stick at a level, with a jitter of 2% each way, and counts wrong predictions. */
static unsigned count_mispredictions(float level)
{
	uint64_t seed = 3;
	unsigned wrong = 0;

	set(TACT_PAD_LEFT_X, level);
	tick();

	struct tact_command last = tick();

	for (int i = 0; i < 60; i++) {
		struct tact_command predicted = tact_command_predict(&last, rig.map);

		set(TACT_PAD_LEFT_X, level + ((float)random_below(&seed, 41) - 20) / 1000);
		last = tick();
		wrong += !tact_command_equal(&last, &predicted);
	}
	return wrong;
}

BOTH_TESTS(rounded_stick_is_predictable_also_between_two_steps)
{
	define_json("Run", "'PAD_LEFT_X', 'dead_zone': 0");
	assert_in_range(count_mispredictions(0.8F), 50, 60);
	assert_int_equal(tact_map_set_axis_steps(rig.map, 8), 0);
	tact_remap(rig.game, rig.player, rig.map);
	assert_int_equal(count_mispredictions(0.75F), 0);
	assert_int_equal(count_mispredictions(0.8125F), 0);
	assert_int_equal(count_mispredictions(-0.1875F), 0);
}

BOTH_TESTS(rounding_reaches_both_ends_and_spares_frames_and_deltas)
{
	tact_map_set_axis_steps(rig.map, 4);
	define_json("Run", "'PAD_LEFT_X', 'dead_zone': 0");
	define("Look", "REL_X*0.1");
	set(TACT_PAD_LEFT_X, 0.7F);
	set(TACT_REL + REL_X, 3);
	tick();
	assert_true(commanded("Run").value == 0.75F);
	assert_near(action("Run").value, 0.7);
	assert_near(commanded("Look").value, 0.3);
	set(TACT_PAD_LEFT_X, 1);
	tick();
	assert_true(commanded("Run").value == 1 && commanded("Look").value == 0);
	set(TACT_PAD_LEFT_X, -0.2F);
	tick();
	set(TACT_PAD_LEFT_X, 0);
	tick();

	struct tact_command rested = tick(), idle = tact_command_make(rig.map, 0);

	assert_memory_equal(rested.slots, idle.slots, sizeof(idle.slots));
}

BOTH_TESTS(held_action_never_rounds_to_zero)
{
	tact_map_set_axis_steps(rig.map, 1);
	define_json("Run", "'PAD_LEFT_X', 'dead_zone': 0");
	set(TACT_PAD_LEFT_X, -0.6F);
	tick();
	assert_true(commanded("Run").held && commanded("Run").value == -1);
	assert_int_equal(tact_map_set_axis_steps(rig.map, TACT_MAX_AXIS_STEPS + 1), -ERANGE);
	assert_contains(tact_map_error(rig.map), "axis_steps is limited to 32767");
}

BOTH_TESTS(nudged_mouse_does_not_reach_a_command_without_the_pointer)
{
	tact_map_set_omit_pointer(rig.map, true);
	define("Jump", "KEY_SPACE");
	set(TACT_REL + REL_X, 30);
	set(TACT_REL + REL_WHEEL, 1);

	struct tact_command command = tick(), idle = tact_command_make(rig.map, 0);

	assert_true(tact_command_equal(&command, &idle));
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 30);
}
