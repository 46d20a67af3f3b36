/* One side stops for a while, and the other goes on. */
#include <signal.h>
#include <sys/wait.h>

#include "tests/support/rig.h"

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
