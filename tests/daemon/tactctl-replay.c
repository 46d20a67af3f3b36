/* record and replay: the same input gives the same lines, with or without a daemon. */
#include <stdio.h>
#include <sys/stat.h>

#include "tests/daemon/tactctl.h"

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

TEST(version_1_sample_replays_as_it_always_has)
{
	const char *output = run_tactctl(0, "replay", SAMPLE, "--json", "--text", "--events",
					 "--tick-rate", "60");

	assert_string_equal(output, read_text(SOURCE_DIR "/tests/samples/recording-1.replay"));
}

TEST(bad_recording_names_the_file_the_line_and_the_cause)
{
	static const char *const cases[][2] = {
		{ "", "bad:1: this is not a tact recording" },
		{ "{\"format\":\"tact-recording\",\"version\":3}\n", "up to version 2" },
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
