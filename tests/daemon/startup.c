/* tactd's command line, and its sockets. */
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#define run_tactd(status, ...)     \
	(daemon_set_environment(), \
	 program_run(status, (const char *[]){ TACTD, "--no-devices", __VA_ARGS__, NULL }))

TEST(bad_flag_or_layout_names_the_cause)
{
	assert_contains(run_tactd(2, "--loud"), "--loud");
	assert_contains(run_tactd(2, "--rate", "29"), "from 30 to 8000");
	assert_contains(run_tactd(2, "--rate", "8001"), "from 30 to 8000");
	assert_contains(run_tactd(2, "--rate", "fast"), "\"fast\"");
	assert_contains(run_tactd(2, "now"), "unexpected argument");
	assert_contains(run_tactd(1, "--layout", "klingon"), "\"klingon\"");
	assert_contains(run_tactd(1, "--layout", "de", "--variant", "nonesuch"), "nonesuch");
	assert_contains(run_tactd(1, "--config", "/nonexistent.ini"), "/nonexistent.ini");
	assert_contains(run_tactd(0, "--help"), "--check-config");
	assert_contains(run_tactd(0, "--version"), tact_version());
}

TEST(grid_is_1000_hz_unless_another_is_asked_for)
{
	daemon_start(NULL);
	assert_contains(run_tactctl(0, "status", "--json"), "\"rate\":1000,\"eager\":false");
	daemon_start("--rate", "30", "--eager", NULL);
	assert_contains(run_tactctl(0, "status"), " 30 Hz, eager");
	daemon_start("--rate", "8000", NULL);
	assert_contains(run_tactctl(0, "status"), " 8000 Hz");
	assert_int_equal(daemon_stop(), 0);
}

DAEMON_TEST(second_daemon_on_a_live_socket_refuses_to_start)
{
	assert_contains(run_tactd(1, "--rate", "8000"), "already running");
	unlink(scratch_path("seat0.lock"));
	assert_contains(run_tactd(1, "--rate", "30"), "already running");
	tap(BTN_LEFT);
	update();
	assert_action(TACT_UI_CLICK, "+1 -1");
	assert_int_equal(tact_sync(join(false), TEST_TIMEOUT_MS), 0);
}

TEST(stale_socket_is_taken_over_and_a_clean_exit_removes_it)
{
	struct stat file;

	daemon_start(NULL);
	daemon_kill(SIGKILL);
	daemon_start(NULL);
	assert_int_equal(stat(scratch_path("seat0-control"), &file), 0);
	assert_int_equal(file.st_mode & 0777, 0600);
	assert_int_equal(daemon_stop(), 0);
	assert_int_not_equal(access(scratch_path("seat0"), F_OK), 0);
}

TEST(file_in_the_sockets_place_is_left_alone)
{
	scratch_write("seat0", "precious");
	assert_contains(run_tactd(1, "--eager"), "is not a socket");
	assert_string_equal(read_text(scratch_path("seat0")), "precious");
	unlink(scratch_path("seat0"));
}

DAEMON_TEST(typed_text_never_reaches_the_log_or_the_status)
{
	AUTO_FREE char *status = NULL;

	tact_begin_editing(rig.game, 1);
	tact_virtual_text(rig.game, rig.keyboard, "hunter2");
	press(KEY_Q);
	update();
	assert_int_equal(tact_daemon_status(&status), 0);
	assert_contains(status, "\"keyboard_lease\":\"exclusive\"");
	assert_false(strstr(status, "hunter2") || strstr(status, "KEY_Q"));
	assert_false(strstr(daemon_log(), "hunter2") || strstr(daemon_log(), "KEY_Q"));
}

TEST(verbose_log_follows_clients_and_devices_but_not_their_keys)
{
	daemon_start("--verbose", NULL);
	run_tactctl(0, "inject", "type", "hunter2", "tap", "KEY_Q");
	run_tactctl(0, "reload");
	assert_int_equal(daemon_stop(), 0);
	assert_contains(daemon_log(), "has connected");
	assert_contains(daemon_log(), "keyboard, player 0, layout \"us\"");
	assert_contains(daemon_log(), "settings from no file");
	assert_false(strstr(daemon_log(), "hunter2") || strstr(daemon_log(), "KEY_"));

	daemon_start(NULL);
	run_tactctl(0, "inject", "tap", "KEY_Q");
	assert_int_equal(daemon_stop(), 0);
	assert_null(strstr(daemon_log(), "has connected"));
}
