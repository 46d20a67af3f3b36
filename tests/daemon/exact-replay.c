/* A game on the daemon, and the same game on its recording, get the same bytes. */
#include <linux/input-event-codes.h>
#include <signal.h>
#include <stdio.h>

#include "tests/daemon/tactctl.h"
#include "tests/support/internals.h"
#include "tests/support/random.h"

#define STEPS 400

struct transcript {
	char *bytes;
	size_t size, polls, ticks;
};

/* It then stops reading, so that its ring keeps every poll. */
static tact_context start_game(struct tact *game)
{
	struct tact_map *map = tact_map_create();

	assert_int_equal(tact_set_tick_rate(game, 240000, 1001), 0);
	tact_set_backlog_limit(game, UINT32_MAX);
	assert_int_equal(tact_map_load(map, SAMPLE_BINDINGS), 0);

	tact_context player = tact_attach(game, map, NULL);

	tact_map_destroy(map);
	tact_capture(game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	tact_request_seat(game, NULL);
	assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);
	assert_true(tact_frame_info(tact_update(game)).focused);
	return player;
}

static void play(struct tact *hands)
{
	static const uint32_t keys[] = { KEY_SPACE, KEY_A, KEY_D, KEY_E, KEY_EQUAL, KEY_LEFTSHIFT };
	int keyboard = tact_virtual_add(hands, TACT_DEVICE_KEYBOARD, NULL);
	int mouse = tact_virtual_add(hands, TACT_DEVICE_MOUSE, NULL);
	int pad = tact_virtual_add(hands, TACT_DEVICE_PAD, NULL);
	int panel = tact_virtual_add(hands, TACT_DEVICE_TOUCHSCREEN, NULL);
	uint64_t seed = 1;

	for (int step = 0; step < STEPS; step++) {
		float amount = (float)random_below(&seed, 999) / 998;
		uint32_t pick = random_below(&seed, 6);

		if (step % 4 == 0)
			tact_virtual_control(hands, keyboard, keys[pick], amount < 0.5F);
		else if (step % 4 == 1)
			tact_virtual_motion(hands, mouse, 30 * amount, (float)pick - 3);
		else if (step % 4 == 2)
			tact_virtual_control(hands, pad, TACT_PAD_LEFT_X, 2 * amount - 1);
		else
			tact_virtual_touch(hands, panel, pick % 2,
					   pick < 4 ? TACT_PHASE_PRESS : TACT_PHASE_RELEASE, amount,
					   amount);
		if (random_below(&seed, 4) == 0)
			assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
	}
	assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
}

/* Left out: polls that only end a tick, the labels, and what tells of the game's own requests. */
static void write_polls(FILE *out, struct ring_reader reader, size_t *count)
{
	uint32_t head = ring_head(&reader);
	bool has_input = false;

	for (const struct entry *entry; (entry = ring_next(&reader, head));) {
		if (entry->type != ENTRY_POLL && entry->type != ENTRY_LABELS) {
			fwrite(entry, entry->size, 1, out);
			has_input = true;
		} else if (entry->type == ENTRY_POLL && has_input) {
			struct entry_poll poll = *(const struct entry_poll *)entry;

			poll.serial = 0;
			poll.seat_since_us = 0;
			fwrite(&poll, sizeof(poll), 1, out);
			has_input = false;
			*count += 1;
		}
	}
}

static struct transcript transcribe(struct tact *game, tact_context player, uint64_t end_us)
{
	struct transcript result = { 0 };
	struct grid ticks = internal_tick_grid(game);
	FILE *out = open_memstream(&result.bytes, &result.size);

	write_polls(out, *internal_reader(game), &result.polls);
	tact_update(game);
	for (; result.ticks < grid_step(&ticks, end_us); result.ticks++) {
		assert_true(tact_next_tick(game));

		struct tact_command command = tact_command(game, player);

		fwrite(&command, sizeof(command), 1, out);
	}
	assert_int_equal(fclose(out), 0);
	return result;
}

TEST(recording_replays_to_the_live_games_polls_and_commands_byte_for_byte)
{
	/* A recording does not say when the daemon was held up, which would space repeats out. */
	daemon_start("--layout", "de", "--config", scratch_write("ini", "repeat-rate = 0\n"), NULL);

	struct tact *live = tact_connect("game", TACT_NO_SEAT);
	struct tact *hands = tact_connect("hands", TACT_CONTROL | TACT_NO_SEAT);
	tact_context player = start_game(live);
	struct program recorder;

	program_start(&recorder, TACTCTL, "record", scratch_path("play"));
	program_expect(&recorder, "recording");
	play(hands);
	assert_int_equal(program_finish(&recorder, SIGINT), 0);
	assert_int_equal(tact_sync(live, TEST_TIMEOUT_MS), 0);

	struct internal_replay *replay =
		internal_replay_open(scratch_path("play"), internal_tick_grid(live).origin_us);

	assert_non_null(replay);

	struct tact *again = internal_replay_game(replay);

	assert_int_equal(start_game(again).id, player.id);

	uint64_t end_us = internal_replay_feed(replay);

	assert_int_not_equal(end_us, 0);

	struct transcript first = transcribe(live, player, end_us);
	struct transcript second = transcribe(again, player, end_us);

	assert_true(first.polls > STEPS / 8 && first.ticks > STEPS / 40);
	assert_int_equal(first.size, second.size);
	assert_memory_equal(first.bytes, second.bytes, first.size);
	free(first.bytes);
	free(second.bytes);
	internal_replay_close(replay);
	tact_disconnect(hands);
	tact_disconnect(live);
	assert_int_equal(daemon_stop(), 0);
}
