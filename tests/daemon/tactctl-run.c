/*
 * What "tactctl run" says before it starts anything. bubblewrap is out of PATH throughout, so that
 * no case can make a device on this machine. tests/kernel has the rest.
 */
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/daemon/tactctl.h"

#define NO_BUBBLEWRAP "bwrap is not in PATH; install the package bubblewrap"

static const char *run_with(const char *profile)
{
	return run_tactctl(125, "run", "--profile", scratch_write("profile.json", profile), "--",
			   "/bin/echo", "started");
}

GERMAN_TEST(missing_program_is_named_with_the_shells_status)
{
	assert_contains(run_tactctl(127, "run", "--", "retroarc"),
			"retroarc: it is not found in PATH");
	assert_contains(run_tactctl(126, "run", scratch_write("game", "")), "Permission denied");
}

TEST(missing_daemon_and_bubblewrap_are_both_named)
{
	setenv("TACT_SOCKET", scratch_path("nobody"), true);

	const char *output = run_tactctl(125, "run", "--", "/bin/echo", "started");

	assert_contains(output, NO_BUBBLEWRAP);
	assert_contains(output, "cannot reach tactd");
	assert_null(strstr(output, "started"));
}

GERMAN_TEST(bad_profile_is_named_with_its_action_and_the_cure)
{
	static const char *const cases[][2] = {
		{ "{\"actions\": {\"Jump\": \"KEY_A\"}}", "\"Jump\": an action is named for the" },
		{ "{\"actions\": {\"P17/PAD_SOUTH\": \"KEY_A\"}}",
		  "\"P17/PAD_SOUTH\": an action is" },
		{ "{\"actions\": {\"PAD_LEFT_X.NEG\": \"KEY_A\"}}", "belong in its bindings" },
		{ "{\"actions\": {\"KEY_POWER\": \"KEY_A\"}}",
		  "no virtual device has that control" },
		{ "{\"actions\": {\"REL_X\": \"PAD_LEFT_X\"}}", "give each held control a rate" },
		{ "{\"actions\": {\"KEY_A\": \"REL_X\"}}", "which motion and rates cannot drive" },
		{ "{\"actions\": {\"Quit\": \"PAD_LEFT_X\"}}", "make the program quit" },
		{ "{\"actions\": {\"Quit\": \"KEY_Q>KEY_Y\"}}", "make the program quit" },
		{ "{\"actions\": {\"Quit\": \"KEY_Q\", \"KEY_B\": {\"bindings\": \"KEY_C\", \"when\": \"Quit\"}}}",
		  "cannot be a mode" },
		{ "{\"actions\": {\"Combo\": {\"bindings\": \"REL_X\", \"script\": \"tap KEY_B\"}}}",
		  "a script starts on a press" },
		{ "{\"actions\": {\"KEY_A\": \"KEY_SPCAE\"}}", "did you mean KEY_SPACE?" },
		{ "{\"actions\": {\"KEY_A\": {\"bindings\": \"KEY_A\", \"turbo_hz\": 60}}}",
		  "turbo_hz is lowered to 18" },
		{ "{\"actions\": {\"Combo\": {\"bindings\": \"KEY_A\", \"script\": \"tpa KEY_B\"}}}",
		  "\"Combo\": script: unknown verb \"tpa\"" },
		{ "{\"actions\": {\"Combo\": {\"bindings\": \"KEY_A\", \"script\": \"battery 5\"}}}",
		  "its verbs are press" },
		{ "{\"actions\": {\"Shift\": \"KEY_A\", \"P2/KEY_B\": {\"bindings\": \"KEY_C\", \"when\": \"Shift\"}}}",
		  "its mode must be for the same player" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_contains(run_with(cases[i][0]), cases[i][1]);
	assert_contains(run_tactctl(125, "run", "--profile", "trubo", "/bin/true"),
			"there is no profile \"trubo\"");
	assert_contains(run_tactctl(125, "run", "--exit", "PAD_BACK, PAD_STRAT", "/bin/true"),
			"did you mean PAD_START?");
}

GERMAN_TEST(shipped_profiles_and_names_in_any_case_load_without_a_word)
{
	glob_t found;

	assert_int_equal(glob(SOURCE_DIR "/profiles/*.json", 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++)
		assert_null(strstr(run_with(read_text(found.gl_pathv[i])), "profile.json"));
	globfree(&found);
	assert_null(strstr(run_with("{\"actions\": {\"p2/ pad_south /fast\": \"key_a\"}}"),
			   "profile.json"));
}

GERMAN_TEST(check_and_run_give_a_profile_one_verdict)
{
	const char *gyro = "{\"actions\": {\"P1/PAD_RIGHT_X\": \"PAD_GYRO_YAW*0.5\"}}",
		   *bad = "{\"actions\": {\"PAD_STRAT\": \"KEY_A\"}}";

	assert_null(strstr(run_with(gyro), "profile.json"));
	run_tactctl(0, "check", scratch_path("profile.json"));
	assert_contains(run_with(bad), "did you mean PAD_START?");
	assert_contains(run_tactctl(1, "check", scratch_path("profile.json")),
			"did you mean PAD_START?");
	run_tactctl(0, "check", "--game", scratch_path("profile.json"));
	assert_contains(run_tactctl(1, "check", "--profile", SAMPLE_BINDINGS),
			"is named for the control");
}

GERMAN_TEST(only_repeats_that_are_presses_are_slowed)
{
	assert_null(
		strstr(run_with("{\"actions\": {"
				"\"KEY_UP\": {\"bindings\": \"PAD_NORTH\", \"repeat_hz\": 30},"
				"\"WHEEL_UP\": {\"bindings\": \"PAD_EAST\", \"repeat_hz\": 30}}}"),
		       "lowered"));
	assert_contains(run_with("{\"actions\": {"
				 "\"BTN_LEFT\": {\"bindings\": \"PAD_EAST\", \"repeat_hz\": 30}}}"),
			"repeat_hz is lowered to 18");
}

GERMAN_TEST(profile_is_found_by_the_name_of_its_game)
{
	assert_int_equal(chdir(scratch_path("")), 0);
	assert_int_equal(mkdir("Dr. Mario", 0700), 0);
	scratch_write("Dr. Mario.json", "{\"actions\": {\"Jump\": \"KEY_A\"}}");
	assert_contains(run_tactctl(125, "run", "--profile", "Dr. Mario", "/bin/true"),
			"Dr. Mario.json: action \"Jump\"");
}

GERMAN_TEST(hold_with_no_chord_is_refused)
{
	assert_contains(run_tactctl(2, "run", "--exit-hold", "500", "/bin/true"), "with --exit");
}

GERMAN_TEST(doctor_notes_what_run_lacks_and_stays_healthy)
{
	assert_contains(run_tactctl(0, "doctor"), "note  sandbox   bubblewrap");
}

GERMAN_TEST(first_process_of_a_sandbox_refuses_to_run_anywhere_else)
{
	assert_contains(run_tactctl(2, "run-init", "0", "0", "0", "nested", "/bin/true"),
			"only \"tactctl run\"");
}

static int empty_the_path(UNUSED void **state)
{
	return setenv("PATH", scratch_path("empty"), true);
}

AROUND_ALL_TESTS(empty_the_path, NULL)
