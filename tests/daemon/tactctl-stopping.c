/* Subcommands that run until they are stopped, with a reader that is stuck or has gone. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/daemon/tactctl.h"
#include "tests/support/usage.h"

static struct program program;

/* Returns its wait status. Nothing is read meanwhile. */
static int await_end(void)
{
	uint64_t deadline_us = clock_deadline_us(TEST_TIMEOUT_MS);
	int status;

	for (; !has_exited(program.pid); poll(NULL, 0, 1))
		assert_true(clock_remaining_ms(deadline_us));
	assert_int_equal(waitpid(program.pid, &status, 0), program.pid);
	close(program.input);
	return status;
}

static void assert_ends_with_its_reader(const char *first_line)
{
	program_expect(&program, first_line);
	close(program.output);
	await_end();
}

GERMAN_TEST(subcommands_end_when_their_reader_has_gone)
{
	program_start(&program, TACTCTL, "watch", "--json");
	assert_ends_with_its_reader(FOCUSED);
	program_start(&program, TACTCTL, "watch", "--json", "--fps", "30");
	assert_ends_with_its_reader(FOCUSED);
	program_start(&program, TACTCTL, "reserve", "KEY_5");
	assert_ends_with_its_reader("ready\n");
	program_start(&program, TACTCTL, "idle", "3600000");
	assert_ends_with_its_reader("ready\n");
}

GERMAN_TEST(pin_outlasts_its_reader)
{
	program_start(&program, TACTCTL, "pin");
	program_expect(&program, "ready\n");
	close(program.output);
	run_tactctl(0, "inject", "tap KEY_A");
	assert_contains(run_tactctl(0, "status", "--json"), "\"pins\":true");
	kill(program.pid, SIGTERM);
	assert_int_equal(await_end(), 0);
}

static void assert_signal_ends_it_with_a_full_pipe(const char *first_line)
{
	char path[64];

	program_expect(&program, first_line);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", program.output);

	int writer = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);

	while (write(writer, "x", 1) == 1)
		continue;
	close(writer);
	run_tactctl(0, "inject", "tap KEY_5");
	kill(program.pid, SIGTERM);

	/* It may or may not have begun to write, but it must exit, and not be killed. */
	assert_true(WIFEXITED(await_end()));
	close(program.output);
}

GERMAN_TEST(signal_ends_a_subcommand_that_is_stuck_on_a_full_pipe)
{
	program_start(&program, TACTCTL, "watch", "--json", "--events");
	assert_signal_ends_it_with_a_full_pipe(FOCUSED);
	program_start(&program, TACTCTL, "reserve", "KEY_5");
	assert_signal_ends_it_with_a_full_pipe("ready\n");
	program_start(&program, TACTCTL, "record", "/dev/stdout");
	assert_signal_ends_it_with_a_full_pipe("recording all input");
}
