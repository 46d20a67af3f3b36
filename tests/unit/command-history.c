/* The history that tells a rollback game from which tick to run again. */
#include <errno.h>

#include "tests/support/random.h"
#include "tests/support/test.h"
#include <tact.h>

#define FIRST 10
#define HISTORY_TEST(name) TEST_WITH(name, start, stop)

static struct tact_map *map;
static struct tact_history *history;

static int start(UNUSED void **state)
{
	map = tact_map_create();
	tact_map_define(map, "Run", "PAD_LEFT_X");
	history = tact_history_create(map, FIRST);
	return !history;
}

static int stop(UNUSED void **state)
{
	tact_history_destroy(history);
	tact_map_destroy(map);
	return 0;
}

static struct tact_command running(uint64_t tick, float speed)
{
	struct tact_command command = tact_command_make(map, tick);

	tact_command_set_axis(&command, map, "Run", speed);
	return command;
}

static int add(uint64_t tick, float speed)
{
	struct tact_command command = running(tick, speed);

	return tact_history_add(history, &command);
}

static float get(uint64_t tick, int expected)
{
	struct tact_command command = { .tick = tick };

	assert_int_equal(tact_history_get(history, tick, &command), expected);
	assert_int_equal(command.tick, tick);
	assert_int_equal(!!(command.flags & TACT_COMMAND_PREDICTED), expected == 0);
	return tact_command_axis(&command, map, "Run");
}

static uint64_t rollback(void)
{
	uint64_t tick;

	return tact_history_rollback(history, &tick) ? tick : NEVER;
}

HISTORY_TEST(right_predictions_need_no_rollback)
{
	assert_true(get(10, 0) == 0);
	add(10, 0);
	add(11, 0.25F);
	assert_true(get(11, 1) == 0.25F && get(12, 0) == 0.25F && get(13, 0) == 0.25F);
	add(13, 0.25F);
	add(12, 0.25F);
	assert_int_equal(rollback(), NEVER);
	assert_int_equal(tact_history_first_missing(history), 14);
}

HISTORY_TEST(late_command_names_the_earliest_wrong_tick_once)
{
	for (uint64_t tick = 10; tick < 16; tick++)
		get(tick, 0);
	add(14, 0.25F);
	add(10, 0);
	add(12, 0.125F);
	assert_int_equal(rollback(), 12);
	assert_int_equal(rollback(), NEVER);
	assert_int_equal(tact_history_first_missing(history), 11);
	assert_true(get(12, 1) == 0.125F && get(13, 0) == 0.125F && get(15, 0) == 0.25F);

	/* It is the newer prediction that counts. */
	add(13, 0.125F);
	assert_int_equal(rollback(), NEVER);
}

HISTORY_TEST(duplicates_and_strangers_change_nothing)
{
	struct tact_command stranger = { .tick = 12, .fingerprint = 1 };

	assert_int_equal(add(11, 0.25F), 1);
	assert_int_equal(add(11, 0.125F), 0);
	assert_int_equal(add(FIRST - 1, 0), 0);
	assert_int_equal(add(UINT64_MAX, 0), -ERANGE);
	assert_int_equal(tact_history_add(history, &stranger), -EINVAL);
	assert_true(get(11, 1) == 0.25F && get(12, 0) == 0.25F);
}

HISTORY_TEST(peer_that_runs_ahead_cannot_push_out_unread_ticks)
{
	for (uint64_t tick = FIRST; tick < FIRST + TACT_HISTORY_WINDOW; tick++)
		assert_int_equal(add(tick, 0.25F), 1);
	assert_int_equal(add(FIRST + TACT_HISTORY_WINDOW, 0), -ERANGE);
	assert_contains(tact_error(), "window of 128");
	assert_true(get(FIRST, 1) == 0.25F);
	assert_int_equal(add(FIRST + TACT_HISTORY_WINDOW, 0), 1);
}

HISTORY_TEST(window_limits_predictions_and_replays)
{
	get(FIRST - 1, -ERANGE);
	get(FIRST + TACT_HISTORY_WINDOW - 1, 0);
	get(FIRST + TACT_HISTORY_WINDOW, -ERANGE);
	for (uint64_t tick = FIRST; tick < 1000; tick++) {
		add(tick, 0);
		get(tick, 1);
	}
	get(1000 - TACT_HISTORY_WINDOW, 1);
	get(999 - TACT_HISTORY_WINDOW, -ERANGE);
}

HISTORY_TEST(ticks_that_a_folded_command_skipped_are_not_waited_for)
{
	struct tact_command folded = running(40, 0.125F), skipped;

	folded.flags = TACT_COMMAND_FOLDED;
	folded.sequence = running(11, 0).sequence + 1;
	add(10, 0);
	get(20, 0);
	tact_history_add(history, &folded);
	assert_int_equal(tact_history_first_missing(history), 11);
	add(11, 0.25F);
	assert_int_equal(tact_history_first_missing(history), 41);
	assert_int_equal(rollback(), 20);
	assert_int_equal(tact_history_get(history, 39, &skipped), 1);
	assert_int_equal(skipped.flags, TACT_COMMAND_REPEATED);
	assert_true(tact_command_axis(&skipped, map, "Run") == 0.25F);
}

HISTORY_TEST(command_that_a_bot_made_from_a_prediction_comes_out_as_real)
{
	struct tact_command first = running(FIRST, 1), next = tact_command_predict(&first, map);

	assert_int_equal(tact_history_add(history, &next), 1);
	assert_true(get(FIRST + 1, 1) == 1);
}

/* A game that does as it is told has always run, in the end, exactly what the player sent. */
HISTORY_TEST(rollbacks_end_with_the_real_commands_whatever_their_order)
{
	enum { TICKS = 3000, MAX_DELAY = 100 };
	static float sent[TICKS], ran[TICKS];
	static uint64_t arrivals[TICKS];
	uint64_t seed = 16, rollbacks = 0;

	for (size_t tick = FIRST; tick < TICKS; tick++) {
		sent[tick] =
			random_below(&seed, 8) ? sent[tick - 1] : (float)random_below(&seed, 4) / 8;
		arrivals[tick] = tick + random_below(&seed, MAX_DELAY);
	}
	for (uint64_t now = FIRST; now < TICKS + MAX_DELAY; now++) {
		uint64_t from = now;

		for (size_t tick = FIRST; tick < TICKS; tick++)
			if (arrivals[tick] == now)
				assert_int_equal(add(tick, sent[tick]), 1);
		rollbacks += tact_history_rollback(history, &from);
		for (uint64_t tick = from; tick <= now && tick < TICKS; tick++)
			ran[tick] = get(tick, arrivals[tick] <= now);
	}
	assert_memory_equal(ran, sent, sizeof(sent));
	assert_in_range(rollbacks, 100, TICKS);
}
