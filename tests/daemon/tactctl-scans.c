/* Scanners through the settings, inject, watch and recordings. */
#include "tests/daemon/tactctl.h"

TEST(settings_name_the_separator_and_terminator_and_a_recording_keeps_them)
{
	struct program watch, record;

	daemon_start("--config",
		     scratch_write("scan.ini",
				   "[device]\nname = Scanner\nscanner = yes\n"
				   "scan-separator = key_f8\nscan-terminator = KEY_TAB\n"
				   "scan-pause = 10000 ms\n"),
		     NULL);
	program_start(&record, TACTCTL, "record", scratch_path("scans"));
	program_expect(&record, "ecording");
	program_start(&watch, TACTCTL, "watch", "--json", "--text");
	program_expect(&watch, FOCUSED);
	run_tactctl(0, "inject", "--name", "Scanner", "type ]C101; tap KEY_F8; type \"21\\nx\\t\"");
	program_expect(&watch, "\"scans\":[\"]C101\\u001d21\\rx\"]");
	run_tactctl(0, "inject", "scan \"é\\g7\"");
	program_expect(&watch, "\"scans\":[\"é\\u001d7\"]");
	assert_int_equal(program_finish(&record, SIGTERM), 0);
	assert_int_equal(program_finish(&watch, SIGTERM), 0);
	assert_string_equal(joined_text(watch.text), "");

	const char *replay = run_tactctl(0, "replay", "--json", "--text", scratch_path("scans"));

	assert_contains(replay, "\"]C101\\u001d21\\rx\"");
	assert_contains(replay, "\"é\\u001d7\"");
	assert_null(strstr(daemon_log(), "C101"));
	assert_int_equal(daemon_stop(), 0);
}
