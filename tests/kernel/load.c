/* The daemon's priority and memory, on a machine that is busy. */
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/rig.h"
#include "tests/support/usage.h"

#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --groups=input"

static bool is_realtime(pid_t thread)
{
	return (sched_getscheduler(thread) & ~SCHED_RESET_ON_FORK) == SCHED_FIFO;
}

static bool state_is(const char *state)
{
	return strcmp(status_of("/realtime"), state) == 0;
}

KERNEL_TEST(input_thread_alone_is_real_time_and_memory_is_locked)
{
	/* With its log in a pipe, it has a second thread. */
	daemon_start_under("sh -c 'mkfifo $0; cat $0 >/dev/null & exec \"$@\" 2>$0' " RIG_FOLDER
			   "/log-pipe",
			   "");
	/* A stalled guest looks like a flood, and costs the priority until the next query. */
	await(state_is("yes") && is_realtime(daemon_pid));
	assert_true(status_number(daemon_pid, "Threads:") >= 2);
	await(state_is("yes") && count_of(shell("chrt -ap %d", daemon_pid), "SCHED_FIFO") == 1);
	assert_true(status_number(daemon_pid, "VmLck:") > 0);
	await(strstr(shell(TACTCTL " doctor"), "ok    priority"));

	daemon_reload("realtime = no\n");
	assert_false(is_realtime(daemon_pid));
	assert_int_equal(status_number(daemon_pid, "VmLck:"), 0);
}

KERNEL_TEST(limit_is_enough_for_a_user_and_doctor_says_when_there_is_none)
{
	daemon_start_under("prlimit --rtprio=0 --memlock=65536 " AS_NOBODY, "");
	await(state_is("refused"));
	assert_contains(shell(TACTCTL " doctor"), "neither real-time priority nor locked memory");
	assert_int_equal(shell_status, 0);
	daemon_stop(SIGTERM);
	daemon_start_under("prlimit --rtprio=10 --memlock=unlimited " AS_NOBODY, "");
	await(state_is("yes"));
	assert_string_equal(status_of("/memory_locked"), "true");
}

KERNEL_TEST(flood_cannot_keep_the_daemon_at_real_time_priority)
{
	daemon_start_under("taskset -c 1", "");
	await(state_is("yes"));
	shell("yes 'scroll 1000' | head -n 10000 >" RIG_FOLDER "/flood");

	pid_t flood = spawn("exec taskset -c 0 " TACTCTL " inject --file " RIG_FOLDER "/flood");
	struct game *game = game_start("WHEEL_UP", 0);

	await(!is_realtime(daemon_pid));
	game_stop(game);
	finish(flood, SIGKILL);
	await(state_is("yes"));
}

/* 1000 Hz fills the kernel's buffer in 40 ms, which is less than a turn among this many. */
KERNEL_TEST(busy_machine_costs_no_motion)
{
	daemon_start_under("taskset -c 1 nice -n 19", "");

	struct game *game = game_start("", 0);
	struct gadget *pointer = plug(mouse);

	await(state_is("yes"));
	for (int i = 0; i < 4; i++)
		spawn("exec taskset -c 1 sh -c 'while :; do :; done'");
	/* The mouse shares the daemon's CPU, so that the host cannot stall one without the other. */
	shell("chrt -fp 1 %d && taskset -cp 1 %d", getpid(), getpid());
	assert_int_equal(shell_status, 0);
	for (int i = 0; i < 1000; i++) {
		set(pointer, REL(REL_X), 1);
		pause_ms(1);
	}
	shell("taskset -cp 0,1 %d && chrt -op 0 %d", getpid(), getpid());
	settle();
	assert_int_equal(game->pointer.dx, 1000);
	assert_false(game->overflowed);
}

KERNEL_TEST(input_thread_hands_its_log_to_another_even_if_that_is_a_file)
{
	daemon_start("");
	shell("touch " RIG_FOLDER "/attached");

	pid_t tracer = spawn("exec strace -e trace=write -o " RIG_FOLDER
			     "/writes -p %s 2>" RIG_FOLDER "/attached",
			     status_of("/pid"));

	await(strstr(read_text(RIG_FOLDER "/attached"), "attached"));
	daemon_reload("");
	await(strstr(daemon_log(), "settings reloaded"));
	finish(tracer, SIGINT);
	assert_contains(read_text(RIG_FOLDER "/writes"), "settings reloaded");
	assert_null(strstr(read_text(RIG_FOLDER "/writes"), "write(2,"));
}
