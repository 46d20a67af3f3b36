/* The game, the daemon, its log or its reload stops or falls behind, and the rest goes on. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/usage.h"

DAEMON_TEST(stopped_daemon_blocks_no_frame_request_or_connection)
{
	static struct tact_rect blockers[TACT_MAX_BLOCKERS];

	kill(daemon_pid(), SIGSTOP);
	waitpid(daemon_pid(), NULL, WUNTRACED);

	struct tact *late = tact_connect("late", TACT_NO_SEAT);

	/* Far more than the socket holds. */
	for (int i = 1; i <= 2000; i++) {
		blockers[0] = (struct tact_rect){ 0, 0, (float)i, (float)i };
		tact_set_blockers(rig.game, blockers, LENGTH(blockers));
		tact_update(rig.game);
		tact_update(late);
	}
	kill(daemon_pid(), SIGCONT);
	assert_int_equal(tact_status(late), TACT_STATUS_CONNECTING);
	update_until(late, tact_status(late) == TACT_STATUS_NOT_REQUESTED);
	assert_true(tact_pointer_blocked(update()));
	tact_disconnect(late);
}

DAEMON_TEST(stopped_client_gets_every_keystroke_in_order)
{
	static const uint32_t keys[] = { KEY_A, KEY_B, KEY_C, KEY_D, KEY_E };
	struct tact *stopped = join(false);
	size_t length;

	tact_capture(stopped, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	tact_request_seat(stopped, NULL);
	update_of(stopped);
	for (int i = 0; i < 1000; i++) {
		tact_virtual_control(rig.game, rig.keyboard, keys[i % 5], 1);
		tact_virtual_control(rig.game, rig.keyboard, keys[i % 5], 0);
		tact_virtual_motion(rig.game, rig.mouse, 1, 0);
	}

	const struct tact_frame *frame = update_of(stopped);
	const uint32_t *text = tact_text(frame, WHOLE_GAME, &length);

	assert_int_equal(length, 1000);
	for (size_t i = 0; i < length; i++)
		assert_int_equal(text[i], 'a' + i % 5);
	assert_int_equal(tact_pointer(frame, WHOLE_GAME).dx, 1000);
	assert_int_equal(tact_frame_info(frame).dropped, 0);
}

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

static struct program tactd;
static struct tact *game;
static int keyboard;

/* Its log is a pipe that is read only when the test asks. */
static int start(UNUSED void **state)
{
	daemon_set_environment();
	setenv("XKB_CONFIG_EXTRA_PATH", scratch_path(""), true);
	/* xkbcommon 1.5 leaks the name of each file that it looks for there in vain. */
	setenv("ASAN_OPTIONS", "detect_leaks=0", true);
	program_start(&tactd, TACTD, "--no-devices", "--verbose", "--config",
		      scratch_write("slow.ini", ""));
	program_expect(&tactd, "listening");
	game = tact_connect("game", TACT_CONTROL);
	keyboard = tact_virtual_add(game, TACT_DEVICE_KEYBOARD, NULL);
	tact_capture(game, TACT_CAPTURE_TEXT);
	return tact_sync(game, TEST_TIMEOUT_MS);
}

static int stop(UNUSED void **state)
{
	tact_disconnect(game);
	return program_finish(&tactd, SIGTERM);
}

static void assert_key_arrives(void)
{
	tact_virtual_control(game, keyboard, KEY_A, 1);
	tact_virtual_control(game, keyboard, KEY_A, 0);
	update_until(game, tact_typed(frame, WHOLE_GAME, KEY_A));
}

#define SLOW_TEST(name) TEST_WITH(name, start, stop)

SLOW_TEST(log_that_nobody_reads_blocks_no_input)
{
	int pipe_size = fcntl(tactd.output, F_SETPIPE_SZ, 4096);

	assert_true(pipe_size > 0);
	/* Each round logs about 100 bytes, so this is well past what the pipe and the daemon hold. */
	for (int round = 0; round < 1500; round++) {
		tact_virtual_remove(game, tact_virtual_add(game, TACT_DEVICE_MOUSE, NULL));
		if (round % 50 == 0)
			assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);
		tact_update(game);
	}
	assert_key_arrives();
	program_expect(&tactd, "device 500 has gone");
	run_tactctl(0, "reload");
	program_expect(&tactd, "lines were dropped while the log was blocked");
}

/* Opening a pipe waits for its other end, so compiling this layout takes as long as the test likes. */
SLOW_TEST(reload_that_is_stuck_on_a_layout_blocks_no_input)
{
	static struct program reload;
	const char *layouts[] = { scratch_path("symbols/first"), scratch_path("symbols/second") };
	int writer = -1;

	mkdir(scratch_path("symbols"), 0700);
	assert_true(mkfifo(layouts[0], 0600) == 0 && mkfifo(layouts[1], 0600) == 0);
	scratch_write("slow.ini",
		      "[device]\nname = a\nlayout = first\n[device]\nname = b\nlayout = second\n");
	program_start(&reload, TACTCTL, "reload");
	update_until(game, (writer = open(layouts[0], O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
	unlink(layouts[0]);
	close(writer);
	assert_key_arrives();
	update_until(game, (writer = open(layouts[1], O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
	unlink(layouts[1]);
	close(writer);
	program_expect(&reload, "slow.ini:3");
	assert_int_equal(program_finish(&reload, 0), 1);
}
