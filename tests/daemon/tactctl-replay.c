/* record and replay: the same input gives the same lines and bytes, with or without a daemon. */
#include <fcntl.h>
#include <linux/input-event-codes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/daemon/tactctl.h"
#include "tests/support/internals.h"
#include "tests/support/random.h"

#define SAMPLE (SOURCE_DIR "/tests/samples/recording-1.jsonl")
#define HEADER "{\"format\":\"tact-recording\",\"version\":1,\"start_us\":0,\"rate\":1000}\n"

static struct program recorder, watch;

static void record_some_play(void)
{
	program_start(&recorder, TACTCTL, "record", scratch_write("play", "an older, public file"));
	program_expect(&recorder, "recording");
	run_tactctl(0, "inject", "type", "zé @", "tap", "PAD_SOUTH", "axis", "PAD_LEFT_X", "0.7",
		    "move", "3", "-4", "wait", "5", "scroll", "1", "touch", "0", "0.25", "0.75",
		    "lift", "0");
}

GERMAN_TEST(replay_prints_the_lines_that_the_live_client_saw)
{
	struct stat file;

	program_start(&watch, TACTCTL, "watch", "--json", "--text");
	program_expect(&watch, FOCUSED);
	record_some_play();
	assert_int_equal(program_finish(&recorder, SIGINT), 0);
	assert_int_equal(program_finish(&watch, SIGINT), 0);
	assert_int_equal(stat(scratch_path("play"), &file), 0);
	assert_int_equal(file.st_mode & 0777, 0600);

	/* The live client may fold polls that the replay prints apart, so compare the sums. */
	char *first = strdup(run_tactctl(0, "replay", scratch_path("play"), "--json", "--text",
					 "--tick-rate", "60"));

	assert_string_equal(run_tactctl(0, "replay", scratch_path("play"), "--json", "--text",
					"--tick-rate", "60"),
			    first);
	for (const char *const *output = (const char *const[]){ watch.text, first, NULL }; *output;
	     output++) {
		assert_string_equal(joined_text(*output), "zé @");
		assert_float_equal(total(*output, "frame", "/actions/Jump/presses"), 2, 0);
		assert_float_equal(total(*output, "frame", "/actions/Fire/releases"), 1, 0);
		assert_float_equal(total(*output, "frame", "/pointer/dy"), -4, 0);
		assert_float_equal(total(*output, "frame", "/wheel"), 1, 0);
	}
	assert_float_equal(total(first, "command", "/actions/Jump/presses"), 2, 0);
	free(first);
}

GERMAN_TEST(live_replay_drives_an_unchanged_client_in_the_recorded_layout)
{
	record_some_play();
	assert_int_equal(program_finish(&recorder, SIGTERM), 0);
	daemon_start("--layout", "us", NULL);
	program_start(&watch, TACTCTL, "watch", "--json", "--text");
	program_expect(&watch, FOCUSED);
	run_tactctl(0, "replay", "--live", scratch_path("play"));
	assert_int_equal(program_finish(&watch, SIGINT), 0);
	assert_string_equal(joined_text(watch.text), "zé @");
	assert_float_equal(total(watch.text, "frame", "/actions/Jump/presses"), 2, 0);
}

GERMAN_TEST(recording_cut_off_by_a_dead_daemon_replays_and_says_so)
{
	record_some_play();
	daemon_kill(SIGKILL);
	assert_int_equal(program_finish(&recorder, 0), 1);
	assert_contains(recorder.text, "cut off");

	const char *output = run_tactctl(0, "replay", scratch_path("play"), "--text", "--fps", "1");

	assert_contains(output, "\"zé @\"");
	assert_contains(output, "is cut off at line");
}

TEST(recording_cut_anywhere_replays_up_to_the_cut)
{
	char *whole = strdup(read_text(SAMPLE));
	size_t cut = (size_t)(strstr(whole, "PAD_SOUTH") - whole);

	for (size_t size = cut; size < strlen(whole) - 2; size += 97) {
		const char *output =
			run_tactctl(0, "replay", scratch_write_bytes("cut", whole, size), "--text",
				    "--fps", "1");

		assert_contains(output, "\"zé\"");
		assert_contains(output, "is cut off at line");
	}
	free(whole);
}

TEST(version_1_sample_replays_whole)
{
	const char *output = run_tactctl(0, "replay", SAMPLE, "--json", "--text", "--events",
					 "--tick-rate", "60");

	assert_string_equal(output, read_text(SOURCE_DIR "/tests/samples/recording-1.replay"));
}

TEST(scanner_keeps_its_pause_and_its_keys_in_versions_2_and_3)
{
	static const char *const samples[] = { SOURCE_DIR
					       "/tests/samples/recording-2-scanner.jsonl",
					       SOURCE_DIR "/tests/samples/recording-3.jsonl" };

	for (size_t i = 0; i < LENGTH(samples); i++) {
		const char *output = run_tactctl(0, "replay", samples[i], "--json", "--text");

		assert_contains(output, "\"scans\":[\"1\\u001d2\"]");
		assert_contains(output, "\"scans\":[\"3\"]");
	}
}

TEST(bad_recording_names_the_file_the_line_and_the_cause)
{
	static const char *const cases[][2] = {
		{ "", "bad:1: this is not a tact recording" },
		{ "{\"format\":\"tact-recording\",\"version\":4}\n", "up to version 3" },
		{ HEADER "garbage\n{}\n", "bad:2: the line is not one JSON object" },
		{ HEADER "{\"t\":1,\"type\":\"dance\"}\n", "no known \"type\"" },
		{ HEADER "{\"t\":9,\"type\":\"wait\"}\n{\"t\":8,\"type\":\"end\"}\n",
		  "bad:3: \"t\"" },
		{ HEADER "{\"t\":3600000001,\"type\":\"end\"}\n", "an hour" },
		{ HEADER "{\"t\":1,\"type\":\"motion\",\"dx\":NaN}\n", "\"dx\" has a value" },
		{ HEADER "{\"t\":1,\"type\":\"control\",\"control\":\"KEY_A\",\"value\":7}\n",
		  "out of range" },
		{ HEADER "{\"t\":0,\"type\":\"layout\",\"keymap\":\"nonsense\"}\n",
		  "keyboard layout" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_contains(run_tactctl(1, "replay", scratch_write("bad", cases[i][0])),
				cases[i][1]);
	assert_contains(run_tactctl(1, "replay", "/dev/zero"), "not a tact recording");
	assert_contains(run_tactctl(1, "replay", "/"), "Is a directory");
}

TEST(line_works_up_to_its_limit_which_is_then_named)
{
	static char text[(1 << 20) + 256];

	for (int past = 0; past <= 1; past++) {
		snprintf(text, sizeof(text), HEADER "%-*s}\n{\"t\":2,\"type\":\"end\"}\n",
			 (1 << 20) - 1 + past, "{\"t\":1,\"type\":\"wait\"");

		const char *output = run_tactctl(past, "replay", scratch_write("long", text));

		if (past)
			assert_contains(output, "long:2: the line is past the limit of 1 MiB");
		else
			assert_null(strstr(output, "cut off"));
	}
}

TEST(silence_of_an_hour_replays)
{
	const char *path = scratch_write("quiet", HEADER "{\"t\":3600000000,\"type\":\"end\"}\n");

	assert_null(strstr(run_tactctl(0, "replay", path, "--fps", "1"), "cut off"));
}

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
	struct client_status known = { 0 };
	bool has_input = false;

	for (const struct entry *entry; (entry = ring_next(&reader, head));) {
		if (entry->type == ENTRY_STATUS) {
			struct client_status status = ((const struct entry_status *)entry)->status;

			status.serial = 0;
			status.seat_since_us = 0;
			if (memcmp(&status, &known, sizeof(status)) != 0)
				fwrite(&status, sizeof(status), 1, out);
			known = status;
		} else if (entry->type == ENTRY_MOTION) {
			struct entry_motion motion = *(const struct entry_motion *)entry;

			motion.streak = 0;
			fwrite(&motion, sizeof(motion), 1, out);
			fwrite((const char *)entry + sizeof(motion), entry->size - sizeof(motion),
			       1, out);
			has_input = true;
		} else if (entry->type != ENTRY_POLL && entry->type != ENTRY_LABELS) {
			fwrite(entry, entry->size, 1, out);
			has_input = true;
		} else if (entry->type == ENTRY_POLL && has_input) {
			struct entry_poll poll = *(const struct entry_poll *)entry;

			poll.count = 0;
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

GERMAN_TEST(recording_reaches_nobody_who_had_the_old_file_open)
{
	const char *path = scratch_write("play", "");
	int spy = open(path, O_RDONLY | O_CLOEXEC);

	record_some_play();
	assert_int_equal(program_finish(&recorder, SIGINT), 0);
	assert_int_equal(lseek(spy, 0, SEEK_END), strlen("an older, public file"));
	close(spy);
}

TEST(recording_with_too_many_devices_at_once_names_the_limit)
{
	FILE *file = fopen(scratch_path("crowd"), "we");

	fputs(HEADER, file);
	for (int device = 1; device <= 3000; device++) {
		fprintf(file, "{\"t\":0,\"type\":\"device\",\"device\":%d,\"kind\":\"mouse\"}\n",
			device);
		if (device <= 1000)
			fprintf(file, "{\"t\":0,\"type\":\"unplug\",\"device\":%d}\n", device);
	}
	fclose(file);
	assert_contains(run_tactctl(1, "replay", scratch_path("crowd")),
			"crowd:2258: this device is past the limit of 256");
}

GERMAN_TEST(inject_refuses_what_would_be_dropped_or_rounded)
{
	static char code[TACT_MAX_SCAN + 2];

	memset(code, '7', TACT_MAX_SCAN);
	run_tactctl(0, "inject", "scan", code);
	code[TACT_MAX_SCAN] = '7';
	assert_contains(run_tactctl(2, "inject", "scan", code), "limit of 8192, not 8193");
	assert_contains(run_tactctl(2, "inject", "lift", "1.5"), "not a whole number");
}

GERMAN_TEST(inject_types_its_text_whatever_caps_lock_says_and_leaves_that_on)
{
	program_start(&watch, TACTCTL, "watch", "--json", "--text");
	program_expect(&watch, FOCUSED);
	run_tactctl(0, "inject", "tap KEY_CAPSLOCK; type aB; tap KEY_C");
	assert_int_equal(program_finish(&watch, SIGINT), 0);
	assert_string_equal(joined_text(watch.text), "aBC");
}
