/* A game's real commands: their encoding, a server's queue, and what makes them predictable. */
#include <errno.h>
#include <stdio.h>

#include "tests/support/random.h"
#include "tests/support/rig.h"

static struct tact_map *servers;
static struct tact_queue *queue;

static void start(const char *clients_binding, const char *servers_binding)
{
	define("Look", clients_binding);
	servers = tact_map_create();
	tact_map_define(servers, "Look", servers_binding);
	queue = tact_queue_create(servers, 0);
}

static void finish(void)
{
	tact_queue_destroy(queue);
	tact_map_destroy(servers);
}

static void deliver(struct tact_command command)
{
	unsigned char bytes[TACT_COMMAND_MAX_BYTES];
	struct tact_command received;
	int size = tact_command_encode(&command, bytes, sizeof(bytes));

	assert_int_equal(tact_command_decode(&received, bytes, (size_t)size), 0);
	assert_memory_equal(&received, &command, sizeof(command));
	assert_int_equal(tact_queue_push(queue, &received), 1);
}

LOCAL_TEST(server_that_waits_runs_every_command_of_a_client_that_hitches)
{
	unsigned made = 0, ran = 0;

	start("KEY_A", "KEY_A");
	tact_set_tick_rate(rig.game, 60, 1);
	for (int frame = 0; frame < 120; frame++) {
		pass_ms(frame == 0 || frame == 10 || frame == 11 ? 300 : 17);
		for (update(); tact_next_tick(rig.game); made++)
			deliver(tact_command(rig.game, rig.player));
		for (; tact_queue_ready(queue); ran++)
			assert_false(tact_queue_pop(queue).flags & TACT_COMMAND_REPEATED);
	}
	assert_in_range(made, 120, 125);
	assert_int_equal(ran, made);
	finish();
}

/* Runs seven ticks in which commands 2 to 5 are late, and gives what the server read. */
static const char *play_with_four_late(int flick_at)
{
	static char text[128];
	struct tact_command commands[7];
	int length = 0;

	for (int tick = 0; tick < 7; tick++) {
		if (tick == flick_at)
			set(TACT_REL + REL_X, 5);
		update();
		tact_begin_tick(rig.game);
		commands[tick] = tact_command(rig.game, rig.player);
		if (tick < 2 || tick == 6)
			deliver(commands[tick]);
		for (int late = 2; tick == 6 && late <= 5; late++)
			deliver(commands[late]);

		struct tact_command popped = tact_queue_pop(queue);

		length += sprintf(text + length, " %.1g",
				  tact_command_axis(&popped, servers, "Look"));
	}
	finish();
	return text + 1;
}

LOCAL_TEST(held_stick_stays_level_on_a_server_that_binds_a_mouse)
{
	start("PAD_RIGHT_X", "REL_X");
	set(TACT_PAD_RIGHT_X, 1);
	assert_string_equal(play_with_four_late(-1), "1 1 1 1 1 1 1");
}

LOCAL_TEST(slight_push_stays_level_on_a_server_that_binds_a_mouse)
{
	start("PAD_RIGHT_X", "REL_X");
	set(TACT_PAD_RIGHT_X, 0.4F);
	assert_string_equal(play_with_four_late(-1), "0.3 0.3 0.3 0.3 0.3 0.3 0.3");
}

LOCAL_TEST(flick_is_not_repeated_by_a_server_that_binds_a_stick)
{
	start("REL_X", "PAD_RIGHT_X");
	assert_string_equal(play_with_four_late(1), "0 5 0 0 0 0 0");
}

LOCAL_TEST(late_flick_is_not_lost_by_a_server_that_binds_nothing)
{
	start("REL_X", "");
	assert_string_equal(play_with_four_late(3), "0 0 0 0 0 0 5");
}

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

BOTH_TESTS(frame_and_command_say_in_which_direction_a_tap_was)
{
	struct tact_command taps[2], bot;

	start("KEY_D, -KEY_A", "KEY_D, -KEY_A");
	for (int i = 0; i < 2; i++) {
		tap(i ? KEY_A : KEY_D);
		deliver(tick());
		taps[i] = tact_queue_pop(queue);
		assert_true(action("Look").value == 0 && action("Look").negative == i);
		assert_int_equal(tact_command_action(&taps[i], servers, "Look").negative, i);
	}
	assert_false(tact_command_equal(&taps[0], &taps[1]));
	bot = tact_command_predict(&taps[0], servers);
	assert_int_equal(tact_command_action(&bot, servers, "Look").negative, false);
	tact_command_set_axis(&bot, servers, "Look", -1);
	tact_command_set_axis(&bot, servers, "Look", 0);
	assert_int_equal(tact_command_action(&bot, servers, "Look").negative, true);

	/* Also when its command is late. */
	tap(KEY_A);

	struct tact_command late = tick(), popped;

	deliver(tick());
	tact_queue_pop(queue);
	tact_queue_pop(queue);
	deliver(late);
	popped = tact_queue_pop(queue);
	assert_int_equal(tact_command_action(&popped, servers, "Look").negative, true);
	finish();
}
