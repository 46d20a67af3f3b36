/* What the daemon's event loop adds to libuv. */
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/base/event-loop.h"
#include "tests/support/test.h"

#define PATIENCE_MS 10000

static struct loop *loop;

static struct line {
	struct loop_watch watch;
	int far_end;
	unsigned calls;
} lines[3];

static struct loop_timer timer;
static uint64_t expired_us;

static void on_ready(struct loop_watch *watch)
{
	CONTAINER_OF(watch, struct line, watch)->calls++;
}

static void on_expired(UNUSED struct loop_timer *expired)
{
	expired_us = clock_now_us();
}

static int start(UNUSED void **state)
{
	assert_int_equal(loop_create(&loop), 0);
	for (struct line *line = lines; line < lines + LENGTH(lines); line++) {
		int ends[2];

		assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
		*line = (struct line){ .far_end = ends[1] };
		assert_int_equal(
			loop_watch_init(&line->watch, loop, ends[0], LOOP_READABLE, on_ready), 0);
		line->watch.owns_fd = true;
	}
	expired_us = 0;
	return loop_timer_init(&timer, loop, on_expired);
}

static void close_far_end(struct line *line)
{
	if (line->far_end >= 0)
		close(line->far_end);
	line->far_end = -1;
}

static int finish(UNUSED void **state)
{
	for (struct line *line = lines; line < lines + LENGTH(lines); line++) {
		loop_watch_finish(&line->watch);
		close_far_end(line);
	}
	loop_timer_finish(&timer);
	loop_destroy(loop);
	return 0;
}

#define LOOP_TEST(name) TEST_WITH(name, start, finish)

static void send_to(const struct line *line)
{
	assert_int_equal(write(line->far_end, "x", 1), 1);
}

/* Sleeps as the daemon does until a handler has run, and returns how many turns that took. */
static unsigned run_one_handler(void)
{
	uint64_t give_up_us = clock_deadline_us(PATIENCE_MS);
	unsigned turns = 0;

	do {
		uint64_t until_us = MIN(loop_deadline_us(loop), give_up_us),
			 now_us = clock_now_us();
		struct timespec timeout = timespec_from_us(until_us - MIN(until_us, now_us));

		ppoll(&(struct pollfd){ .fd = loop_fd(loop), .events = POLLIN }, 1, &timeout, NULL);
		assert_true(clock_now_us() < give_up_us);
		turns++;
	} while (!loop_dispatch(loop));
	return turns;
}

LOOP_TEST(busy_descriptors_take_turns_with_one_handler_in_each)
{
	for (size_t i = 0; i < LENGTH(lines); i++)
		send_to(&lines[i]);
	for (unsigned turn = 1; turn <= 30; turn++) {
		run_one_handler();
		assert_int_equal(lines[0].calls + lines[1].calls + lines[2].calls, turn);
	}
	for (size_t i = 0; i < LENGTH(lines); i++)
		assert_int_equal(lines[i].calls, 10);
}

LOOP_TEST(watch_that_is_finished_while_it_waits_its_turn_is_not_called)
{
	send_to(&lines[0]);
	send_to(&lines[1]);
	run_one_handler();

	struct line *waiting = &lines[lines[0].calls];

	loop_watch_finish(&waiting->watch);
	run_one_handler();
	assert_int_equal(waiting->calls, 0);
}

LOOP_TEST(paused_watch_sleeps_through_input_but_hears_a_hang_up)
{
	loop_watch_set_interest(&lines[0].watch, LOOP_HANG_UP);
	send_to(&lines[0]);
	assert_false(loop_dispatch(loop));
	assert_true(loop_deadline_us(loop) == NEVER);
	close_far_end(&lines[0]);
	run_one_handler();
	assert_true(lines[0].watch.hung_up);
}

LOOP_TEST(socket_is_still_watched_after_a_reset)
{
	assert_int_equal(write(lines[0].watch.fd, "unread", 6), 6);
	close_far_end(&lines[0]);
	run_one_handler();
	run_one_handler();
	assert_int_equal(lines[0].calls, 2);
	assert_true(lines[0].watch.hung_up);
}

LOOP_TEST(timer_is_never_early_and_the_wait_for_it_does_not_spin)
{
	for (uint64_t delay_us = 0; delay_us < 4000; delay_us += 130) {
		uint64_t due_us = clock_now_us() + delay_us;

		loop_timer_set(&timer, due_us);
		assert_in_range(run_one_handler(), 1, 10);
		assert_true(expired_us >= due_us);
	}
	assert_true(loop_deadline_us(loop) == NEVER);
}

LOOP_TEST(timer_that_is_cancelled_while_it_waits_its_turn_does_not_expire)
{
	struct loop_timer first;

	assert_int_equal(loop_timer_init(&first, loop, on_expired), 0);
	loop_timer_set(&first, 1);
	loop_timer_set(&timer, 2);
	run_one_handler();
	assert_true(timer.time_us == 2);
	loop_timer_set(&timer, NEVER);
	assert_false(loop_dispatch(loop));
	loop_timer_finish(&first);
}
