/* tactd's command line, and its sockets. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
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

static struct program tactd;

/* Starts tactd after these commands of the shell. It reports to the socket that this returns. */
static int start_after(const char *commands)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t size = sizeof(address);
	char script[200];

	/* With no name given, the kernel chooses an abstract one. */
	assert_int_equal(bind(fd, (struct sockaddr *)&address, sizeof(sa_family_t)), 0);
	assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &size), 0);
	snprintf(script, sizeof(script), "%s; NOTIFY_SOCKET=@%s exec \"$0\" --no-devices", commands,
		 address.sun_path + 1);
	daemon_set_environment();
	program_start(&tactd, "/bin/bash", "-c", script, TACTD);
	return fd;
}

static const char *next_report(int fd)
{
	static char text[64];

	assert_int_equal(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, TEST_TIMEOUT_MS),
			 1);
	memset(text, 0, sizeof(text));
	assert_true(read(fd, text, sizeof(text) - 1) > 0);
	return text;
}

TEST(supervisor_hears_of_the_start_and_the_stop_and_its_watchdog_is_answered)
{
	int reports = start_after("export WATCHDOG_USEC=40000 WATCHDOG_PID=$$");
	const char *report;

	assert_string_equal(next_report(reports), "READY=1");
	for (int i = 0; i < 3; i++)
		assert_string_equal(next_report(reports), "WATCHDOG=1");
	kill(tactd.pid, SIGTERM);
	while (strcmp(report = next_report(reports), "WATCHDOG=1") == 0)
		continue;
	assert_string_equal(report, "STOPPING=1");
	assert_int_equal(program_finish(&tactd, 0), 0);
	close(reports);
}

TEST(daemon_runs_and_stops_cleanly_with_its_standard_streams_closed)
{
	int reports = start_after("exec <&- >&- 2>&-");

	assert_string_equal(next_report(reports), "READY=1");
	assert_contains(run_tactctl(0, "status"), " 1000 Hz");
	assert_int_equal(program_finish(&tactd, SIGTERM), 0);
	close(reports);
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
