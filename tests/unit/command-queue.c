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
	assert_int_equal(command.slots[JUMP].releases, 2);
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
	assert_int_equal(push(queue, *state, 10), 0);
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

/* A player whose Jump goes through these values, one list of them for each tick. */
static void play(const struct tact_map *map, struct tact_command *commands, size_t count,
		 const char *story)
{
	for (size_t tick = 0; tick < count; tick++) {
		commands[tick] = tick ? tact_command_predict(&commands[tick - 1], map) :
					tact_command_make(map, 0);
		for (; *story && *story != ' '; story++)
			if (*story != '.')
				tact_command_set_axis(&commands[tick], map, "Jump", *story == '+');
		story += *story == ' ';
	}
}

static void assert_pops(struct tact_queue *queue, uint32_t presses, uint32_t releases, bool held)
{
	struct tact_slot slot = tact_queue_pop(queue).slots[JUMP];

	assert_int_equal(slot.presses, presses);
	assert_int_equal(slot.releases, releases);
	assert_int_equal(slot.held, held);
}

MAP_TEST(hold_whose_release_is_lost_ends_with_one_release)
{
	struct tact_queue *queue = create_queue(*state, 0);
	struct tact_command sent[3];

	play(*state, sent, 3, "+ - .");
	tact_queue_push(queue, &sent[0]);
	tact_queue_push(queue, &sent[2]);
	assert_pops(queue, 1, 0, true);
	assert_pops(queue, 0, 0, true);
	assert_pops(queue, 0, 1, false);
	tact_queue_push(queue, &sent[1]);
	assert_pops(queue, 0, 0, false);
	tact_queue_destroy(queue);
}

MAP_TEST(late_press_does_not_follow_its_release)
{
	struct tact_queue *queue = create_queue(*state, 0);
	struct tact_command sent[2];

	play(*state, sent, 2, "+ -");
	tact_queue_push(queue, &sent[1]);
	assert_pops(queue, 0, 0, false);
	assert_pops(queue, 1, 1, false);
	tact_queue_push(queue, &sent[0]);
	assert_pops(queue, 0, 0, false);
	tact_queue_destroy(queue);
}

MAP_TEST(tap_that_arrives_just_after_a_resync_counts_once)
{
	static struct tact_command sent[257];
	struct tact_queue *queue = create_queue(*state, 0);
	uint32_t presses = 0;

	play(*state, sent, LENGTH(sent), "");
	tact_command_set_axis(&sent[254], *state, "Jump", 1);
	tact_command_set_axis(&sent[254], *state, "Jump", 0);
	for (size_t tick = 0; tick < 256; tick++)
		assert_true(tick == 254 || tact_queue_push(queue, &sent[tick]) == 1);
	assert_int_equal(tact_queue_push(queue, &sent[256]), -ERANGE);
	assert_int_equal(tact_queue_resync(queue, &sent[256]), 1);
	assert_int_equal(tact_queue_push(queue, &sent[254]), 1);
	assert_int_equal(tact_queue_push(queue, &sent[254]), 0);
	for (int i = 0; i < 10; i++)
		presses += tact_queue_pop(queue).slots[JUMP].presses;
	assert_int_equal(presses, 1);
	tact_queue_destroy(queue);
}

MAP_TEST(what_a_silent_client_holds_is_cancelled_until_it_returns)
{
	struct tact_queue *queue = create_queue(*state, 0);
	struct tact_command sent[2];

	play(*state, sent, 2, "+ .");
	tact_queue_push(queue, &sent[0]);
	assert_pops(queue, 1, 0, true);
	for (int i = 1; i < TACT_QUEUE_SILENCE; i++)
		assert_pops(queue, 0, 0, true);

	struct tact_slot slot = tact_queue_pop(queue).slots[JUMP];

	assert_true(slot.releases == 1 && slot.cancels == 1 && !slot.held && slot.value == 0);
	assert_pops(queue, 0, 0, false);
	tact_queue_push(queue, &sent[1]);
	assert_pops(queue, 1, 0, true);
	tact_queue_destroy(queue);
}

/* Returns how many more presses came out than were sent. */
static int64_t run_bad_link(struct tact_map *map, unsigned short seed[3], long loss_percent)
{
	enum { TICKS = 600 };
	static struct tact_command sent[TICKS];
	struct tact_queue *queue = tact_queue_create(map, 0);
	long arrivals[TICKS];
	int64_t presses = 0, balance = 0;

	for (long tick = 0; tick < TICKS; tick++) {
		sent[tick] = tick ? tact_command_predict(&sent[tick - 1], map) :
				    tact_command_make(map, 0);
		for (long moves = nrand48(seed) % 7 - 3; moves > 0; moves--)
			tact_command_set_axis(&sent[tick], map, "Jump", (float)(nrand48(seed) % 2));
		presses -= sent[tick].slots[JUMP].presses;
		arrivals[tick] =
			nrand48(seed) % 100 < loss_percent ? -1 : tick + nrand48(seed) % 12;
	}
	for (long now = 0; now < TICKS + 2 * TACT_QUEUE_SILENCE; now++) {
		for (long tick = MAX(now - 12, 0); tick < MIN(now + 1, TICKS); tick++)
			if (arrivals[tick] == now)
				assert_int_equal(tact_queue_push(queue, &sent[tick]), 1);

		struct tact_slot slot = tact_queue_pop(queue).slots[JUMP];

		presses += slot.presses;
		balance += (int64_t)slot.presses - slot.releases;
		assert_int_equal(balance, slot.held);
	}
	assert_int_equal(balance, 0);
	tact_queue_destroy(queue);
	return presses;
}

MAP_TEST(edges_alternate_and_agree_with_the_hold_whatever_is_lost_or_late)
{
	unsigned short seed[3] = { 1, 2, 3 };

	for (int round = 0; round < 40; round++) {
		tact_map_define(*state, "Jump", round % 2 ? "KEY_D" : "KEY_D, -KEY_A");
		assert_int_equal(run_bad_link(*state, seed, 0), 0);
		assert_true(run_bad_link(*state, seed, 30) <= 0);
	}
}
