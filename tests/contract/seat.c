/* The seat between clients, and a launcher's powers. */
#include <errno.h>
#include <unistd.h>

#include "tests/support/internals.h"
#include "tests/support/rig.h"

static enum tact_status status_of(struct tact *client)
{
	update_of(client);
	return tact_status(client);
}

static struct tact *join_and_ask(bool control, struct tact_seat_options options)
{
	struct tact *client = join(control);

	tact_request_seat(client, &options);
	settle();
	return client;
}

static struct tact *start_game(void)
{
	return join_and_ask(false, (struct tact_seat_options){ 0 });
}

BOTH_TESTS(only_the_seat_holder_hears_any_device)
{
	struct tact *front = start_game();
	tact_context context =
		attach_one(front, "Any", "PAD_SOUTH, KEY_A, BTN_LEFT", PLAIN_CONTEXT);

	define("Any", "PAD_SOUTH, KEY_A, BTN_LEFT");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	tap(TACT_PAD_SOUTH);
	tap(KEY_A);
	tap(BTN_LEFT);
	assert_in(update_of(front), context, "Any", "+3 -3");
	update();
	assert_action("Any", "");
	assert_string_equal(records(), "");
	assert_false(tact_typed(rig.frame, rig.player, KEY_A));
	assert_string_equal(tact_status_text(rig.game), "another client has the seat");
	leave(front);
	tap(TACT_PAD_SOUTH);
	update();
	assert_action("Any", "+1 -1");
}

BOTH_TESTS(seat_returns_to_the_most_recent_client_that_still_wants_it)
{
	struct tact *second = start_game(), *third = start_game(), *fourth = start_game();

	tact_release_seat(third);
	assert_int_equal(status_of(third), TACT_STATUS_NOT_REQUESTED);
	assert_int_equal(status_of(fourth), TACT_STATUS_FOCUSED);
	leave(fourth);
	assert_int_equal(status_of(second), TACT_STATUS_FOCUSED);
	tact_request_seat(rig.game, NULL);
	assert_int_equal(status_of(second), TACT_STATUS_SEAT_TAKEN);
}

DAEMON_TEST(connecting_asks_for_the_seat_unless_told_not_to)
{
	struct tact *quiet = join(false);

	assert_int_equal(status_of(rig.game), TACT_STATUS_FOCUSED);
	update_of(quiet);
	assert_string_equal(tact_status_text(quiet), "this client has not asked for the seat");

	struct tact *game = tact_connect("game", 0);

	update_until(game, tact_status(game) == TACT_STATUS_FOCUSED);
	assert_int_equal(status_of(rig.game), TACT_STATUS_SEAT_TAKEN);
	tact_disconnect(game);
}

BOTH_TESTS(losing_the_seat_cancels_and_regaining_it_inherits)
{
	define("Walk", "KEY_W");
	define("Right", "PAD_LEFT_X");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	press(KEY_W);
	set(TACT_PAD_LEFT_X, 1);
	touch(0, TACT_PHASE_PRESS, 0.5F, 0.5F);
	update();

	struct tact *front = start_game();

	update();
	assert_action("Walk", "-1 !1");
	assert_action("Right", "-1 !1");
	assert_action(TACT_UI_CLICK, "-1 !1");
	assert_string_equal(records(), "!touch !BTN_LEFT !KEY_W PAD_LEFT_X");
	leave(front);
	touch(0, TACT_PHASE_MOVE, 0.6F, 0.5F);
	update();
	assert_action("Walk", "held");
	assert_action("Right", "held");
	assert_action(TACT_UI_CLICK, "");
	assert_null(tact_contact(rig.frame, 0));
	release(KEY_W);
	update();
	assert_action("Walk", "");
	assert_string_equal(records(), "");
}

LOCAL_TEST(seat_lapses_when_input_lies_unread_for_its_timeout)
{
	struct tact *front = join_and_ask(false, (struct tact_seat_options){ .timeout_ms = 100 });

	pass_ms(1000);
	tap(KEY_A);
	pass_ms(90);
	assert_int_equal(status_of(front), TACT_STATUS_FOCUSED);
	tap(KEY_A);
	pass_ms(90);
	assert_int_equal(status_of(rig.game), TACT_STATUS_SEAT_TAKEN);
	pass_ms(20);
	assert_int_equal(status_of(rig.game), TACT_STATUS_FOCUSED);
	assert_int_equal(status_of(front), TACT_STATUS_LAPSED);
	tact_request_seat(front, NULL);
	tap(KEY_A);
	pass_ms(5000);
	assert_int_equal(status_of(rig.game), TACT_STATUS_SEAT_TAKEN);
}

static void switch_to_vt(uint32_t vt)
{
	internal_feed(rig.game, &(struct event){ .type = EVENT_CONSOLE, .number = vt });
}

LOCAL_TEST(seat_belongs_to_a_virtual_terminal)
{
	switch_to_vt(2);
	tact_request_seat(rig.game, NULL);

	struct tact *named = join_and_ask(false, (struct tact_seat_options){ .vt = 5 });

	assert_int_equal(status_of(named), TACT_STATUS_OTHER_VT);
	assert_int_equal(status_of(rig.game), TACT_STATUS_FOCUSED);
	switch_to_vt(3);
	tap(KEY_A);
	assert_false(internal_seat_is_held(rig.game));
	switch_to_vt(5);
	assert_false(tact_typed(update_of(named), WHOLE_GAME, KEY_A));
	assert_int_equal(tact_status(named), TACT_STATUS_FOCUSED);
	assert_false(tact_typed(update(), WHOLE_GAME, KEY_A));
}

static void press_emergency_chord(void)
{
	press(KEY_RIGHTCTRL);
	press(KEY_LEFTALT);
	tap(KEY_BACKSPACE);
	release(KEY_LEFTALT);
	release(KEY_RIGHTCTRL);
}

DAEMON_TEST(emergency_chord_suspends_the_seat_until_the_next_request)
{
	press_emergency_chord();
	tap(KEY_A);
	assert_int_equal(status_of(rig.game), TACT_STATUS_EMERGENCY);
	assert_false(tact_typed(update(), WHOLE_GAME, KEY_A));
	tact_request_seat(rig.game, NULL);
	assert_int_equal(status_of(rig.game), TACT_STATUS_FOCUSED);
}

LOCAL_TEST(locked_seat_ignores_the_emergency_chord)
{
	press_emergency_chord();
	assert_true(tact_typed(update(), WHOLE_GAME, KEY_BACKSPACE));
	assert_int_equal(tact_status(rig.game), TACT_STATUS_FOCUSED);
}

BOTH_TESTS(pinned_seat_goes_only_to_whom_the_launcher_hands_it)
{
	assert_int_equal(tact_pin_seat(rig.game, true), 0);

	struct tact *game = start_game(), *intruder = start_game();

	assert_int_equal(status_of(game), TACT_STATUS_SEAT_PINNED);
	assert_int_equal(tact_hand_seat_to_client(rig.game, tact_client_id(game)), 0);
	tact_request_seat(intruder, NULL);
	assert_int_equal(status_of(game), TACT_STATUS_FOCUSED);
	tact_request_seat(rig.game, NULL);
	settle();
	tact_request_seat(game, NULL);
	assert_int_equal(status_of(game), TACT_STATUS_SEAT_PINNED);
	tact_pin_seat(rig.game, false);
	assert_int_equal(status_of(game), TACT_STATUS_FOCUSED);
}

LOCAL_TEST(seat_can_be_handed_to_a_process_before_it_connects)
{
	tact_pin_seat(rig.game, true);
	assert_int_equal(tact_hand_seat_to_pid(rig.game, 100), 0);
	assert_int_equal(status_of(rig.game), TACT_STATUS_FOCUSED);

	struct tact *game = start_game();

	assert_int_equal(status_of(game), TACT_STATUS_FOCUSED);
	leave(game);
	assert_int_equal(status_of(rig.game), TACT_STATUS_FOCUSED);
}

BOTH_TESTS(handing_to_an_unknown_client_is_a_warning)
{
	tact_hand_seat_to_client(rig.game, 9999);
	assert_int_equal(status_of(rig.game), TACT_STATUS_FOCUSED);
	assert_contains(tact_next_warning(rig.game), "no client with that id");
}

BOTH_TESTS(ordinary_client_has_no_launchers_powers)
{
	struct tact *game = start_game();

	assert_int_equal(tact_pin_seat(game, true), -EPERM);
	assert_int_equal(tact_hand_seat_to_pid(game, getpid()), -EPERM);
	assert_int_equal(tact_virtual_add(game, TACT_DEVICE_PAD, NULL), -EPERM);
	assert_false(tact_reserve(game, "KEY_5", 0).id);
	assert_contains(tact_error(), "TACT_CONTROL");
}

BOTH_TESTS(coin_switch_reaches_the_launcher_and_not_the_game)
{
	tact_lease coin = tact_reserve(rig.game, "KEY_5", 0);
	struct tact *game = start_game();

	tap(KEY_5);
	tap(KEY_5);
	tap(KEY_6);
	assert_int_equal(tact_reserved(update(), coin), 2);
	assert_false(tact_typed(update_of(game), WHOLE_GAME, KEY_5));
	assert_int_equal(tact_reserved(update(), coin), 0);
	tact_release(rig.game, coin);
	tap(KEY_5);
	assert_true(tact_typed(update_of(game), WHOLE_GAME, KEY_5));
}

BOTH_TESTS(release_goes_where_its_press_went)
{
	tact_lease coin = tact_reserve(rig.game, "KEY_5", 0);

	define("Five", "KEY_5");
	define("Six", "KEY_6");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	press(KEY_5);
	press(KEY_6);
	tact_release(rig.game, coin);
	tact_reserve(rig.game, "KEY_6", 0);
	release(KEY_5);
	release(KEY_6);
	update();
	assert_action("Five", "");
	assert_action("Six", "+1 -1");
	assert_string_equal(records(), "+KEY_6 -KEY_6");
}

LOCAL_TEST(reserved_chord_fires_once_it_has_been_held_by_one_player)
{
	tact_lease quit = tact_reserve(rig.game, "PAD_BACK+PAD_START", 2000);
	int second_pad = plug(TACT_DEVICE_PAD);

	start_game();
	press(TACT_PAD_START);
	set_on(second_pad, TACT_PAD_BACK, 1);
	pass_ms(2500);
	press(TACT_PAD_BACK);
	pass_ms(1999);
	release(TACT_PAD_START);
	press(TACT_PAD_START);
	pass_ms(1999);
	assert_int_equal(tact_reserved(update(), quit), 0);
	pass_ms(3000);
	assert_int_equal(tact_reserved(update(), quit), 1);
}

BOTH_TESTS(reserved_chords_have_a_limit_that_is_named)
{
	tact_lease last = { 0 };

	for (int i = 0; i < TACT_MAX_RESERVED; i++)
		last = tact_reserve(rig.game, "KEY_5", 0);
	assert_false(tact_reserve(rig.game, "KEY_5", 0).id);
	assert_contains(tact_error(), "limited to 64");
	tap(KEY_5);
	assert_int_equal(tact_reserved(update(), last), 1);
}
