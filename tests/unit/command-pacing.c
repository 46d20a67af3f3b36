/* A queue between a client and a server that each tick 60 times a second, and sometimes do not. */
#include <errno.h>

#include "tests/support/map.h"

#define JUMP 1
#define SETTLE_TICKS 60

static struct {
	struct tact_queue *queue;
	uint32_t fingerprint;
	struct tact_command sent, popped;
	uint64_t next_tick;
	unsigned presses_sent, presses_popped, repeats, folds;
} net;

/* Each command has one press. */
static struct tact_command make_command(uint32_t flags)
{
	net.presses_sent++;
	net.sent = (struct tact_command){
		.tick = net.next_tick++,
		.sequence = net.sent.sequence + 1,
		.fingerprint = net.fingerprint,
		.flags = flags,
		.slots[JUMP] = { .presses = 1, .releases = 1 },
	};
	return net.sent;
}

static void deliver(struct tact_command command)
{
	if (tact_queue_push(net.queue, &command) == -ERANGE)
		assert_int_equal(tact_queue_resync(net.queue, &command), 1);
}

static void client_ticks(unsigned count)
{
	while (count--)
		deliver(make_command(0));
}

static struct tact_command fold(unsigned skipped)
{
	net.next_tick += skipped;
	return make_command(TACT_COMMAND_FOLDED);
}

static void server_ticks(unsigned count)
{
	while (count--) {
		net.popped = tact_queue_pop(net.queue);
		net.presses_popped += net.popped.slots[JUMP].presses;
		net.repeats += !!(net.popped.flags & TACT_COMMAND_REPEATED);
		net.folds += !!(net.popped.flags & TACT_COMMAND_FOLDED);
	}
}

static void both_tick(unsigned count)
{
	for (; count; count--, server_ticks(1))
		client_ticks(1);
}

/* The server lets this many commands gather, and then both run for a while. */
static void start(struct tact_map *map, unsigned depth)
{
	tact_queue_destroy(net.queue);
	memset(&net, 0, sizeof(net));
	tact_map_define(map, "Jump", "KEY_SPACE");
	net.queue = tact_queue_create(map, 0);
	net.fingerprint = tact_map_fingerprint(map);
	client_ticks(depth - 1);
	both_tick(10);
}

static void assert_recovers(int least, int most)
{
	both_tick(SETTLE_TICKS);
	net.repeats = net.folds = 0;
	both_tick(SETTLE_TICKS);
	assert_int_equal(net.repeats + net.folds, 0);
	client_ticks(1);
	assert_in_range(tact_queue_depth(net.queue), least, most);
	server_ticks((unsigned)most);
	assert_int_equal(net.presses_popped, net.presses_sent);
}

static const unsigned lengths[] = { 1, 2, 3, 6, 18, 120, 250, 256, 257, 600 };

MAP_TEST(queue_finds_its_depth_after_a_client_pause_of_any_length)
{
	for (unsigned depth = 1; depth <= 8; depth++) {
		for (size_t i = 0; i < LENGTH(lengths); i++) {
			start(*state, depth);
			server_ticks(lengths[i]);
			assert_recovers(1, (int)depth);
		}
	}
}

MAP_TEST(queue_finds_its_depth_after_a_server_stall_of_any_length)
{
	for (unsigned depth = 1; depth <= 8; depth++) {
		for (size_t i = 0; i < LENGTH(lengths); i++) {
			start(*state, depth);
			client_ticks(lengths[i]);
			assert_recovers(1, (int)depth + 2);
		}
	}
}

MAP_TEST(queue_finds_its_depth_after_a_client_hitch_of_any_length)
{
	for (unsigned depth = 1; depth <= 8; depth++) {
		for (size_t i = 0; i < LENGTH(lengths); i++) {
			start(*state, depth);
			server_ticks(lengths[i]);
			deliver(fold(lengths[i] - 1));
			assert_recovers(1, (int)depth);
		}
	}
}

MAP_TEST(depth_that_the_server_sets_is_reached_from_either_side)
{
	for (unsigned depth = 1; depth <= 40; depth += 13) {
		start(*state, depth);
		assert_int_equal(tact_queue_set_depth(net.queue, 6), 0);
		assert_recovers(6, 6);
	}
	assert_int_equal(tact_queue_set_depth(net.queue, TACT_QUEUE_WINDOW / 2 + 1), -ERANGE);
}

MAP_TEST(client_that_sends_in_bursts_stops_being_late)
{
	start(*state, 1);
	for (int round = 0; round < 2; round++) {
		net.repeats = 0;
		for (int burst = 0; burst < 40; burst++) {
			server_ticks(3);
			client_ticks(3);
		}
	}
	assert_int_equal(net.repeats + net.folds, 0);
}

MAP_TEST(one_late_burst_moves_nothing)
{
	start(*state, 2);
	server_ticks(5);
	client_ticks(5);
	both_tick(SETTLE_TICKS);
	assert_int_equal(net.repeats, 4);
	assert_int_equal(net.popped.tick, net.sent.tick - 1);
}

MAP_TEST(server_that_works_off_its_backlog_gets_every_command)
{
	start(*state, 1);
	client_ticks(120);
	for (int i = 0; i < 120; i++, server_ticks(2))
		client_ticks(1);
	assert_int_equal(net.repeats + net.folds, 0);
	assert_int_equal(net.popped.tick, net.sent.tick);
}

MAP_TEST(depth_of_zero_keeps_every_command_on_its_tick)
{
	start(*state, 1);
	tact_queue_set_depth(net.queue, 0);
	client_ticks(100);
	deliver(fold(17));
	for (uint64_t tick = 10; tick < 300; tick++) {
		assert_true(tact_queue_ready(net.queue));
		both_tick(1);
		assert_int_equal(net.popped.tick, tick);
	}
	assert_int_equal(net.repeats, 17);
	assert_int_equal(tact_queue_depth(net.queue), 118);
}

MAP_TEST(folded_command_covers_its_gap_but_not_a_command_on_its_way)
{
	start(*state, 1);

	struct tact_command overtaken = make_command(0);

	deliver(fold(17));
	assert_false(tact_queue_ready(net.queue));
	deliver(overtaken);
	for (int i = 0; i < 2; i++, server_ticks(1))
		assert_true(tact_queue_ready(net.queue));
	assert_int_equal(net.popped.tick, 28);
	assert_int_equal(net.repeats, 0);
	assert_int_equal(tact_queue_depth(net.queue), 0);
}

MAP_TEST(tick_that_wraps_leaves_the_depth_within_the_window)
{
	start(*state, 1);
	net.next_tick = 1000000;
	both_tick(1);
	net.next_tick = UINT64_MAX;
	both_tick(1);
	assert_true(tact_queue_depth(net.queue) <= TACT_QUEUE_WINDOW);
	assert_int_equal(net.presses_popped, net.presses_sent);
}

static int destroy_queue(UNUSED void **state)
{
	tact_queue_destroy(net.queue);
	return 0;
}

MAP_TEST(stall_before_the_first_pop_does_not_become_the_depth)
{
	start(*state, 120);
	assert_recovers(1, 16);
}

AROUND_ALL_TESTS(NULL, destroy_queue)
