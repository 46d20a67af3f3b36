#include <errno.h>

#include "tests/support/map.h"

enum { JUMP = 1, LOOK };

static struct tact_queue *create_queue(struct tact_map *map, uint64_t first_tick)
{
	tact_map_define(map, "Jump", "KEY_SPACE");
	tact_map_define(map, "Look", "REL_X");
	return tact_queue_create(map, first_tick);
}

/* Jump goes down on even ticks and up on odd ones, while the mouse moves. */
static struct tact_command command_for(const struct tact_map *map, uint64_t tick)
{
	bool down = tick % 2 == 0;
	struct tact_command command = {
		.tick = tick,
		.fingerprint = tact_map_fingerprint(map),
		.view = { 1 },
		.pointer = { .x = (float)tick, .dx = 3, .wheel = 1 },
		.slots[JUMP] = { .value = down, .presses = down, .releases = !down, .held = down },
		.slots[LOOK] = { .value = 3 },
	};

	return command;
}

static int push(struct tact_queue *queue, const struct tact_map *map, uint64_t tick)
{
	struct tact_command command = command_for(map, tick);

	return tact_queue_push(queue, &command);
}

static int resync(struct tact_queue *queue, const struct tact_map *map, uint64_t tick)
{
	struct tact_command command = command_for(map, tick);

	return tact_queue_resync(queue, &command);
}

MAP_TEST(commands_come_out_once_on_their_own_ticks)
{
	struct tact_queue *queue = create_queue(*state, 10);

	assert_int_equal(push(queue, *state, 12), 1);
	assert_int_equal(push(queue, *state, 11), 1);
	assert_false(tact_queue_ready(queue));
	assert_int_equal(push(queue, *state, 10), 1);
	assert_int_equal(push(queue, *state, 11), 0);
	for (uint64_t tick = 10; tick <= 12; tick++) {
		assert_true(tact_queue_ready(queue));
		assert_true(tact_queue_pop(queue).pointer.x == (float)tick);
		assert_int_equal(push(queue, *state, tick), 0);
	}
	tact_queue_destroy(queue);
}

MAP_TEST(missing_tick_repeats_what_was_held_without_edges_or_deltas)
{
	struct tact_queue *queue = create_queue(*state, 10);

	push(queue, *state, 10);
	tact_queue_pop(queue);

	struct tact_command command = tact_queue_pop(queue);

	assert_int_equal(command.tick, 11);
	assert_int_equal(command.flags, TACT_COMMAND_REPEATED);
	assert_true(tact_command_held(&command, *state, "Jump"));
	assert_false(tact_command_pressed(&command, *state, "Jump"));
	assert_true(tact_command_action(&command, *state, "Jump").down_fraction == 1);
	assert_true(tact_command_axis(&command, *state, "Look") == 0);
	assert_true(command.view[0] == 1 && command.pointer.x == 10);
	assert_true(command.pointer.dx == 0 && command.pointer.wheel == 0);
	tact_queue_destroy(queue);
}

MAP_TEST(late_release_joins_the_next_command_and_ends_the_hold)
{
	struct tact_queue *queue = create_queue(*state, 10);

	push(queue, *state, 10);
	tact_queue_pop(queue);
	tact_queue_pop(queue);
	assert_int_equal(push(queue, *state, 11), 1);
	assert_int_equal(push(queue, *state, 11), 0);

	struct tact_command command = tact_queue_pop(queue);

	assert_int_equal(command.slots[JUMP].releases, 1);
	assert_false(command.slots[JUMP].held);
	assert_true(command.slots[LOOK].value == 3 && command.pointer.dx == 3);
	assert_int_equal(tact_queue_pop(queue).slots[JUMP].releases, 0);
	tact_queue_destroy(queue);
}

MAP_TEST(other_maps_and_far_ticks_are_refused)
{
	struct tact_queue *queue = create_queue(*state, 10);

	assert_int_equal(push(queue, *state, 9), -ERANGE);
	assert_int_equal(push(queue, *state, 10 + TACT_QUEUE_WINDOW), -ERANGE);
	assert_int_equal(push(queue, *state, 9 + TACT_QUEUE_WINDOW), 1);
	for (size_t i = 0; i <= TACT_QUEUE_WINDOW; i++)
		tact_queue_pop(queue);
	assert_int_equal(push(queue, *state, 10), -ERANGE);
	assert_int_equal(push(queue, *state, 11), 1);
	tact_map_define(*state, "Fly", "");
	assert_int_equal(push(queue, *state, 300), -EINVAL);
	assert_contains(tact_error(), "fingerprint");
	tact_queue_destroy(queue);
}

MAP_TEST(resync_follows_a_folded_backlog_and_keeps_each_edge_once)
{
	struct tact_queue *queue = create_queue(*state, 10);

	push(queue, *state, 10);
	assert_int_equal(push(queue, *state, 1001), -ERANGE);
	assert_int_equal(resync(queue, *state, 1001), 1);
	assert_int_equal(push(queue, *state, 1000), 1);
	assert_int_equal(push(queue, *state, 10), -ERANGE);
	assert_int_equal(resync(queue, *state, 10), 0);

	struct tact_command command = tact_queue_pop(queue);

	assert_int_equal(command.tick, 1001);
	assert_int_equal(command.slots[JUMP].presses, 2);
	assert_int_equal(command.slots[JUMP].releases, 1);
	tact_queue_destroy(queue);
}

MAP_TEST(resync_goes_back_to_a_client_that_paused)
{
	struct tact_queue *queue = create_queue(*state, 10);

	push(queue, *state, 10);
	for (size_t i = 0; i < 1000; i++)
		tact_queue_pop(queue);
	assert_int_equal(resync(queue, *state, 10), 0);
	assert_int_equal(push(queue, *state, 11), -ERANGE);
	assert_int_equal(resync(queue, *state, 11), 1);
	assert_int_equal(push(queue, *state, 10), -ERANGE);
	assert_int_equal(push(queue, *state, 12), 1);
	assert_int_equal(tact_queue_pop(queue).slots[JUMP].presses, 0);
	assert_int_equal(tact_queue_pop(queue).slots[JUMP].presses, 1);
	tact_queue_destroy(queue);
}

MAP_TEST(totals_survive_any_delay_and_duplication)
{
	struct tact_queue *queue = create_queue(*state, 0);
	unsigned short seed[3] = { 7, 8, 9 };
	uint32_t presses = 0;
	float look = 0;

	for (long now = 0; now < 3000; now++) {
		long copies[] = { now - 100 + nrand48(seed) % 200, now - 100 };

		for (size_t i = 0; i < LENGTH(copies); i++)
			if (copies[i] >= 0 && copies[i] < 2000)
				assert_in_range(push(queue, *state, (uint64_t)copies[i]), 0, 1);

		struct tact_command command = tact_queue_pop(queue);

		presses += command.slots[JUMP].presses;
		look += command.slots[LOOK].value;
	}
	assert_int_equal(presses, 1000);
	assert_true(look == 6000);
	tact_queue_destroy(queue);
}
