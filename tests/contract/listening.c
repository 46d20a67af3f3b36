/* A controls screen: listening for a control, and labelling it. */
#include "tests/support/rig.h"

/* What a listener has heard: the binding, or "waiting", or "cancelled". */
static const char *heard(tact_lease listener)
{
	static char binding[TACT_BINDING_SIZE];
	enum tact_listen_state state = tact_heard(update(), listener, binding);

	if (state == TACT_LISTEN_HEARD)
		return binding;
	return state == TACT_LISTEN_WAITING ? "waiting" : "cancelled";
}

BOTH_TESTS(listener_hears_the_next_control_which_fires_nothing)
{
	define("Jump", "KEY_SPACE");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	press(KEY_ENTER);
	update();

	tact_lease listener = tact_listen(rig.game, 0, 0);

	release(KEY_ENTER);
	assert_string_equal(heard(listener), "waiting");
	press(KEY_SPACE);
	assert_string_equal(heard(listener), "KEY_SPACE");
	assert_string_equal(records(), "");
	define("Duck", "KEY_SPACE");
	update();
	assert_action("Jump", "");
	assert_action("Duck", "");
	release(KEY_SPACE);
	tap(KEY_SPACE);
	update();
	assert_action("Duck", "+1 -1");
}

BOTH_TESTS(listener_ignores_drift_and_jitter)
{
	tact_lease listener = tact_listen(rig.game, 0, TACT_LISTEN_MOTION);

	for (int i = 0; i < 100; i++) {
		set(TACT_PAD_LEFT_X, i % 2 ? 0.3F : -0.2F);
		set(TACT_REL + REL_X, i % 2 ? 5 : -5);
	}
	assert_string_equal(heard(listener), "waiting");
	set(TACT_PAD_LEFT_Y, -0.8F);
	assert_string_equal(heard(listener), "-PAD_LEFT_Y");
	listener = tact_listen(rig.game, 0, TACT_LISTEN_MOTION);
	set(TACT_REL + REL_Y, 200);
	assert_string_equal(heard(listener), "REL_Y");
	listener = tact_listen(rig.game, 0, 0);
	set(TACT_REL + REL_Y, 2000);
	set(TACT_REL + REL_WHEEL, -1);
	assert_string_equal(heard(listener), "WHEEL_DOWN");
}

BOTH_TESTS(listener_collects_a_chord_until_a_release)
{
	tact_lease listener = tact_listen(rig.game, 0, TACT_LISTEN_CHORDS);

	press(KEY_LEFTCTRL);
	press(KEY_S);
	assert_string_equal(heard(listener), "waiting");
	release(KEY_S);
	assert_string_equal(heard(listener), "KEY_LEFTCTRL+KEY_S");
}

BOTH_TESTS(listener_is_cancelled_by_escape_or_by_release)
{
	tact_lease listener = tact_listen(rig.game, 0, 0);

	define("Quit", "KEY_ESC");
	tap(KEY_ESC);
	assert_string_equal(heard(listener), "cancelled");
	assert_action("Quit", "");
	listener = tact_listen(rig.game, 0, 0);
	tact_release(rig.game, listener);
	assert_string_equal(heard(listener), "cancelled");
	listener = tact_listen(rig.game, 2, TACT_LISTEN_ESCAPE);
	tap(TACT_PAD_SOUTH);
	tap(KEY_ESC);
	assert_string_equal(heard(listener), "KEY_ESC");
}

BOTH_TESTS_IN(label_is_what_the_layout_prints, "fr")
{
	char label[32];

	assert_int_equal(tact_label(rig.game, "KEY_LEFTCTRL+KEY_Q", label, sizeof(label)), 11);
	assert_string_equal(label, "Left Ctrl+A");
	tact_label(rig.game, "KEY_LEFTBRACE", label, sizeof(label));
	assert_string_equal(label, "^");
}

BOTH_TESTS(listener_leaves_a_click_on_the_screens_own_buttons_alone)
{
	tact_lease listener = tact_listen(rig.game, 0, 0);

	tact_set_blockers(rig.game, &(struct tact_rect){ 0, 0, 100, 100 }, 1);
	touch(0, TACT_PHASE_PRESS, 0.01F, 0.01F);
	assert_string_equal(heard(listener), "waiting");
	assert_action(TACT_UI_CLICK, "held +1");
}

BOTH_TESTS(half_collected_chord_goes_with_the_seat)
{
	tact_lease listener = tact_listen(rig.game, 0, TACT_LISTEN_CHORDS);
	struct tact *other = join(false);

	press(KEY_LEFTCTRL);
	tact_request_seat(other, NULL);
	release(KEY_LEFTCTRL);
	leave(other);
	tap(KEY_Q);
	assert_string_equal(heard(listener), "KEY_Q");
}
