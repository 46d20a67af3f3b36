/* Virtual input that comes faster than the game reads it. */
#include <poll.h>

#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/usage.h"

static void await_full_ring(void)
{
	uint64_t deadline_us = clock_deadline_us(TEST_TIMEOUT_MS);

	while (!strstr(run_tactctl(0, "status", "--json"), "\"stalled\":true"))
		assert_true(clock_remaining_ms(deadline_us));
}

/* Starts to send so many capital letters, and leaves them unread until the ring is full. */
static void start_sender(struct program *sender, const char *verb, size_t count)
{
	char *text = calloc(count + 1, 1);

	assert_non_null(text);
	memset(text, 'X', count);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	update();
	program_start(sender, TACTCTL, "inject", verb, text);
	free(text);
	await_full_ring();
}

static void assert_all_arrive(const char *verb, size_t count)
{
	struct program sender;
	size_t arrived = 0, length;

	start_sender(&sender, verb, count);

	/* A long frame, in which a sender that did not wait would get far ahead. */
	poll(NULL, 0, 200);
	for (bool last = false; !last; arrived += length) {
		last = has_exited(sender.pid);
		tact_wait(rig.game, 10);
		tact_text(update(), rig.player, &length);
		assert_int_equal(tact_frame_info(rig.frame).dropped, 0);
	}
	assert_int_equal(arrived, count);
	assert_int_equal(program_finish(&sender, 0), 0);
}

DAEMON_TEST(all_of_a_long_typed_text_reaches_a_game_with_a_long_frame)
{
	assert_all_arrive("type", 7000);
}

DAEMON_TEST(all_of_a_long_committed_text_reaches_a_game_with_a_long_frame)
{
	assert_all_arrive("text", 60000);
}

DAEMON_TEST(sender_fails_aloud_if_the_game_never_reads)
{
	struct program sender;

	start_sender(&sender, "type", 7000);
	assert_int_equal(program_finish(&sender, 0), 1);
	assert_contains(sender.text, "some input was dropped: the client that has the seat");
}
