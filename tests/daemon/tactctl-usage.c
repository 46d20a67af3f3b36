/* What tactctl does with no daemon: help, mistakes and check. */
#include <stdio.h>

#include "tests/daemon/tactctl.h"

TEST(every_subcommand_has_help_and_a_version)
{
	char *help = strdup(run_tactctl(0, "--help"));
	size_t count = 0;

	assert_string_equal(run_tactctl(0, "--version"), "tactctl " TACT_VERSION "\n");
	for (char *rest = help, *line; (line = strsep(&rest, "\n"));) {
		if (strncmp(line, "  ", 2) != 0)
			continue;
		line += 2;

		const char *name = strsep(&line, " ");

		assert_contains(run_tactctl(0, name, "--help"), name);
		assert_string_equal(run_tactctl(0, name, "--version"),
				    "tactctl " TACT_VERSION "\n");
		count++;
	}
	free(help);
	assert_true(count >= 13);
}

TEST(mistakes_name_the_cause)
{
	assert_contains(run_tactctl(2, "wacth"), "did you mean watch?");
	assert_contains(run_tactctl(2, "watch", "--jsno"), "did you mean --json?");
	assert_contains(run_tactctl(2, "watch", "--fps"), "--fps needs a value");
	assert_contains(run_tactctl(2, "watch", "--fps", "-1"), "from 1 to 10000");
	assert_contains(run_tactctl(2, "check"), "usage: tactctl check");
	assert_contains(run_tactctl(2, "check", "a", "b"), "unexpected argument \"b\"");
	assert_contains(run_tactctl(2, "inject", "move", "1"), "usage: move DX DY");
	assert_contains(run_tactctl(2, "inject", "tap", "KEY_AA"), "did you mean");
	assert_contains(run_tactctl(2, "inject", "axis", "PAD_LEFT_X", "2"), "from -1 to 1");
	assert_contains(run_tactctl(2, "watch", "--viewport", "800"), "such as 800x480");
	assert_contains(run_tactctl(2, "watch", "--keyboard-focus", "x"), "exclusive or pass");
	assert_contains(run_tactctl(1, "watch", "--bindings", "absent.json"),
			"absent.json: No such");
	assert_contains(run_tactctl(2, "watch", "--tick-rate", "59.94"), "60000/1001");
	assert_contains(run_tactctl(1, "hand", "--pid", "2000000000"), "no process");
	assert_contains(run_tactctl(1, "top"), "needs a terminal");
}

TEST(missing_daemon_is_an_error_that_names_the_socket)
{
	assert_contains(run_tactctl(1, "status"), "no-daemon");
	assert_contains(run_tactctl(1, "inject", "tap", "KEY_A"), "no-daemon");
}

TEST(check_prints_one_canonical_form)
{
	const char *path = scratch_write("b.json", "{\"actions\": {\"Go\": \" - key_a * 1.0\",}}");

	assert_string_equal(
		run_tactctl(0, "check", path),
		"{\n  \"version\": 3,\n  \"actions\": {\n"
		"    \"UI/Click\": [\"BTN_LEFT\"],\n    \"Go\": [\"-KEY_A\"]\n  }\n}\n");
	path = scratch_write("b.json", "{\"actions\": {\"Go\": \"\u2212KEY_A\"}}");
	assert_contains(run_tactctl(0, "check", path), "[\"-KEY_A\"]");
	assert_contains(run_tactctl(1, "check", scratch_write("b.json", "{")), "b.json: line 1");
}

TEST(check_warns_once_of_the_actions_that_commands_lack)
{
	char text[2048] = "{\"actions\": {\"Go\": []";

	for (int i = 2; i < 40; i++)
		snprintf(text + strlen(text), 32, ", \"Slot %d\": []%s", i, i == 39 ? "}}" : "");

	const char *output = run_tactctl(0, "check", scratch_write("b.json", text));

	assert_contains(output, "warning: from \"Slot 32\" on, actions are past the 32 slots");
	assert_null(strstr(strstr(output, "warning") + 1, "warning"));
}

static int name_a_missing_daemon(UNUSED void **state)
{
	return setenv("TACT_SOCKET", scratch_path("no-daemon"), 1);
}

AROUND_ALL_TESTS(name_a_missing_daemon, NULL)
