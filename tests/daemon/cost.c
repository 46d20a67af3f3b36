/* What a frame and an idle daemon do not do: allocate, make system calls, or wake. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tests/support/allocations.h"
#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/usage.h"

#define LIVENESS_MS 50
#define WATCHED_MS 600

static void set_up_a_busy_game(void)
{
	define("Jump", "KEY_SPACE");
	define("Look", "REL_X");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	tact_set_tick_rate(rig.game, 500, 1);
	update();
}

/* Returns the presses that it saw, so that nothing here can be optimised away. */
static unsigned run_frame(void)
{
	unsigned presses = 0;

	rig.frame = tact_update(rig.game);
	while (tact_next_tick(rig.game))
		presses += commanded("Jump").presses;
	tact_set_blockers(rig.game, NULL, 0);
	tact_pointer(rig.frame, rig.player);
	tact_typed(rig.frame, rig.player, KEY_SPACE);
	tact_held(rig.frame, rig.player, "Undefined");
	text_of(rig.player);
	return presses;
}

DAEMON_TEST(updates_ticks_and_queries_allocate_nothing)
{
	unsigned presses = 0;

	set_up_a_busy_game();
	tact_remap(rig.game, rig.player, rig.map);
	assert_true(allocation_count > 0);
	allocation_count = 0;
	for (int i = 0; i < 200; i++) {
		tap(KEY_SPACE);
		set(TACT_REL + REL_X, 1);

		/* A sync may move the ring aside when its lap ends. */
		size_t before_sync = allocation_count;

		settle();
		allocation_count = before_sync;
		presses += run_frame();
	}
	daemon_start(NULL);
	update_until(rig.game,
		     (presses += run_frame(), tact_status(rig.game) != TACT_STATUS_FOCUSED));
	update_until(rig.game, (presses += run_frame(),
				presses == 200 && tact_status(rig.game) == TACT_STATUS_FOCUSED));
	assert_int_equal(allocation_count, 0);
}

LOCAL_TEST(sending_and_queueing_a_command_allocate_nothing)
{
	struct tact_queue *queue = tact_queue_create(rig.map, 0);
	unsigned char bytes[TACT_COMMAND_MAX_BYTES];

	tap(BTN_LEFT);
	update();
	allocation_count = 0;
	tact_begin_tick(rig.game);

	struct tact_command command = tact_command(rig.game, rig.player);
	int size = tact_command_encode(&command, bytes, sizeof(bytes));

	assert_int_equal(tact_command_decode(&command, bytes, (size_t)size), 0);
	assert_int_equal(tact_queue_push(queue, &command), 1);
	command = tact_queue_pop(queue);
	assert_true(tact_command_pressed(&command, rig.map, TACT_UI_CLICK));
	assert_int_equal(allocation_count, 0);
	tact_queue_destroy(queue);
}

/* Counts the lines of the trace between two calls of getppid() that have this text. */
static long count_calls(const char *name)
{
	const char *start = strchr(strstr(read_text(scratch_path("trace")), "getppid"), '\n');
	const char *end = strstr(start, "getppid");
	long count = 0;

	assert_non_null(end);
	while ((start = strstr(start + 1, name)) && start < end)
		count++;
	return count;
}

DAEMON_TEST(update_makes_no_system_call_but_the_liveness_check)
{
	static struct program strace;
	long frames = 0;
	char pid[16];

	set_up_a_busy_game();
	snprintf(pid, sizeof(pid), "%d", getpid());
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	program_start(&strace, "/usr/bin/strace", "-o", scratch_path("trace"), "-p", pid);
	program_expect(&strace, "attached");

	/* Half of the time with polls coming in, and half in silence. */
	for (int half = 0; half < 2; half++) {
		uint64_t until_us = clock_deadline_us(WATCHED_MS / 2);

		tact_set_tick_rate(rig.game, half ? 0 : 500, 1);
		if (!half)
			getppid();
		for (; clock_remaining_ms(until_us); frames++)
			run_frame();
	}
	getppid();
	program_finish(&strace, SIGINT);

	/* A kernel whose clock has no fast path makes every program call for the time. */
	long checks = count_calls("recvmsg("), requests = count_calls("sendto(");

	print_message("# %ld frames, %ld liveness checks\n", frames, checks);
	assert_int_equal(count_calls("\n"), checks + requests + count_calls("clock_gettime("));
	assert_int_equal(requests, 1);
	assert_in_range(checks, 1, WATCHED_MS / LIVENESS_MS + 2);
}

static long wake_ups(void)
{
	return status_number(daemon_pid(), "voluntary_ctxt_switches:");
}

DAEMON_TEST(idle_daemon_does_not_wake)
{
	struct tact *behind = join(false);

	tact_set_tick_rate(behind, 60, 1);
	tap(KEY_A);
	update();

	/* One for the sleep that it may not have begun yet. Only time can show that no more come. */
	long most = wake_ups() + 1;

	assert_int_equal(tact_wait(rig.game, WATCHED_MS), 0);
	assert_in_range(wake_ups(), 0, most);
}
