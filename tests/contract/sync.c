/* tact_sync() for a client that has not updated for so long that its ring is full. */
#include "tests/support/rig.h"

static bool ring_is_full(void)
{
	AUTO_FREE char *status = NULL;

	assert_int_equal(tact_daemon_status(&status), 0);
	return strstr(status, "\"stalled\":true");
}

/* Another client types, so that the game itself makes no call. Returns the number of taps. */
static unsigned fill_ring(void)
{
	struct tact *hands = join(true);
	int keyboard = tact_virtual_add(hands, TACT_DEVICE_KEYBOARD, NULL);
	unsigned taps = 0;

	while (!ring_is_full()) {
		for (int i = 0; i < 100; i++, taps++) {
			tact_virtual_control(hands, keyboard, KEY_A, 1);
			tact_virtual_control(hands, keyboard, KEY_A, 0);
		}
		assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
	}
	return taps;
}

DAEMON_TEST(sync_succeeds_on_a_full_ring_and_neither_loses_input_nor_changes_the_frame)
{
	size_t length;

	define("Type", "KEY_A");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	update();

	unsigned taps = fill_ring();
	tact_context later = attach_one(rig.game, "Jump", "KEY_SPACE", PLAIN_CONTEXT);

	assert_int_equal(tact_sync(rig.game, TEST_TIMEOUT_MS), 0);
	assert_action("Type", "");
	assert_false(tact_prepare_wait(rig.game));
	rig.frame = tact_update(rig.game);
	assert_int_equal(tact_context_state(rig.game, later), TACT_CONTEXT_LIVE);
	assert_int_equal(action("Type").presses, taps);
	tact_text(rig.frame, rig.player, &length);
	assert_int_equal(length, taps);
}

LOCAL_TEST(syncing_with_no_updates_keeps_counts_until_it_names_its_limit)
{
	unsigned taps = 0;
	int result = 0;

	define("Type", "KEY_A");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	update();
	for (; result == 0 && taps < 1000000; result = tact_sync(rig.game, TEST_TIMEOUT_MS))
		for (int i = 0; i < 1000; i++, taps++)
			tap(KEY_A);
	assert_contains(tact_error(), "call tact_update()");
	rig.frame = tact_update(rig.game);
	assert_int_equal(action("Type").presses, taps);
	assert_int_equal(tact_sync(rig.game, TEST_TIMEOUT_MS), 0);
}
