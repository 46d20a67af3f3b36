/* Text, records, typed keys, and a text field as tact_edit() fills it. */
#include "tests/support/rig.h"

#define ALL_CHANNELS (TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT)

static void tap_with(uint32_t modifier, uint32_t key)
{
	press(modifier);
	tap(key);
	release(modifier);
}

BOTH_TESTS(channels_exist_only_while_someone_captures_them)
{
	tap(KEY_A);
	update();
	assert_string_equal(records(), "");
	assert_true(tact_typed(rig.frame, rig.player, KEY_A));

	tact_lease first = tact_capture(rig.game, ALL_CHANNELS);
	tact_lease second = tact_capture(rig.game, TACT_CAPTURE_TEXT);

	tap(KEY_B);
	tact_release(rig.game, first);
	tact_release(rig.game, first);
	tap(KEY_C);
	tact_release(rig.game, second);
	tap(KEY_D);
	update();
	assert_string_equal(records(), "+KEY_B 'b' -KEY_B 'c'");
	assert_false(tact_typed(rig.frame, rig.player, KEY_A));
}

BOTH_TESTS(events_bring_no_text_and_every_reader_walks_the_same_records)
{
	tact_lease lease = tact_lease_keyboard(rig.game, 1, TACT_LEASE_EXCLUSIVE);

	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	tap(KEY_A);
	assert_int_equal(tact_next_lease_record(update(), lease, NULL)->control, KEY_A);
	assert_string_equal(records(), "+KEY_A -KEY_A");
	assert_string_equal(records(), "+KEY_A -KEY_A");
	assert_string_equal(text_of(rig.player), "");
}

BOTH_TESTS_IN(german_types_with_its_dead_key_and_altgr, "de")
{
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	tap(KEY_Y);
	tap(KEY_EQUAL);
	tap(KEY_E);
	tap_with(KEY_RIGHTALT, KEY_Q);
	tap_with(KEY_RIGHTALT, KEY_E);
	tap(KEY_CAPSLOCK);
	tap(KEY_A);
	tap_with(KEY_LEFTSHIFT, KEY_A);
	update();
	assert_string_equal(text_of(rig.player), "zé@€Aa");
}

BOTH_TESTS_IN(french_dead_key_accents_doubles_and_never_eats_a_letter, "fr")
{
	static const uint32_t keys[] = { KEY_LEFTBRACE, KEY_E,	       KEY_LEFTBRACE,
					 KEY_LEFTBRACE, KEY_LEFTBRACE, KEY_T };

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	for (size_t i = 0; i < LENGTH(keys); i++)
		tap(keys[i]);
	update();
	assert_string_equal(text_of(rig.player), "ê^t");
}

BOTH_TESTS(shortcuts_and_control_characters_are_not_text)
{
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	tap_with(KEY_LEFTCTRL, KEY_C);
	tap_with(KEY_LEFTCTRL, KEY_1);
	tap_with(KEY_LEFTALT, KEY_A);
	tap_with(KEY_LEFTMETA, KEY_A);
	tap(KEY_BACKSPACE);
	tap(KEY_DELETE);
	tap(KEY_ENTER);
	tap(KEY_TAB);
	tap(KEY_ESC);
	tap(KEY_SPACE);
	update();
	assert_string_equal(text_of(rig.player), " ");
}

TEST(utf8_helper_never_cuts_a_character)
{
	const uint32_t text[] = { 'a', 0x20ac, 'b', 0x1f600, 0xd800 };
	char buffer[16];

	assert_int_equal(tact_to_utf8(text, 5, buffer, sizeof(buffer)), 12);
	assert_string_equal(buffer, "a€b😀\xef\xbf\xbd");
	assert_int_equal(tact_to_utf8(text, 5, buffer, 4), 12);
	assert_string_equal(buffer, "a");
	assert_int_equal(tact_to_utf8(text, 5, NULL, 0), 12);
}

LOCAL_TEST(record_carries_its_time_device_modifiers_and_lease)
{
	tact_lease lease = tact_begin_editing(rig.game, 42);

	press(KEY_LEFTSHIFT);
	update();
	pass_ms(7);
	press(KEY_A);
	tact_warp_pointer(rig.game, 30, 40);
	press(BTN_LEFT);
	press(TACT_PAD_SOUTH);

	const struct tact_record *key = tact_next_record(update(), NULL);

	assert_string_equal(records(), "+KEY_A 'A' +BTN_LEFT +PAD_SOUTH");
	assert_true(key->time_us == 7 * US_PER_MS && key->keysym == 'A');
	assert_true(key->device == tact_device(rig.game, 0)->id &&
		    key->kind == TACT_DEVICE_KEYBOARD);
	assert_true(key->modifiers == TACT_MOD_SHIFT && key->target == 42 &&
		    key->epoch == lease.id);
	assert_true(key[2].x == 30 && key[2].y == 40 && key[2].kind == TACT_DEVICE_MOUSE);
	assert_int_equal(key[3].player, 1);
}

BOTH_TESTS(scroll_record_has_the_pointer_where_it_was_then)
{
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	set(TACT_REL + REL_WHEEL, 1);
	set(TACT_REL + REL_X, 40);

	const struct tact_record *scroll = tact_next_record(update(), NULL);

	assert_true(scroll->type == TACT_RECORD_SCROLL && scroll->x == 960 && scroll->y == 540);
	assert_near(tact_pointer(rig.frame, rig.player).x, 1000);
}

LOCAL_TEST(unbroken_movement_in_a_poll_is_one_record)
{
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	set(TACT_REL + REL_X, 1);
	set(TACT_PAD_LEFT_X, 0.3F);
	set(TACT_REL + REL_X, 2);
	press(BTN_LEFT);
	set(TACT_REL + REL_X, 4);
	set(TACT_REL + REL_WHEEL, 1);
	update();
	assert_string_equal(records(), "PAD_LEFT_X pointer +BTN_LEFT pointer scroll");
	assert_near(tact_next_record(rig.frame, NULL)[1].dx, 3);
}

LOCAL_TEST(held_key_repeats_as_typed_text_and_records)
{
	tact_capture(rig.game, ALL_CHANNELS);
	press(KEY_A);
	update();
	pass_ms(399);
	assert_false(tact_typed(update(), rig.player, KEY_A));
	pass_ms(41);
	assert_true(tact_typed(update(), rig.player, KEY_A));
	assert_string_equal(records(), "*KEY_A 'a' *KEY_A 'a'");
}

LOCAL_TEST(repeat_never_catches_up_after_a_stall)
{
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	press(KEY_A);
	tact_local_advance(rig.game, 10 * US_PER_S);
	update();
	assert_string_equal(text_of(rig.player), "aa");
}

LOCAL_TEST(repeat_stops_at_a_change_of_focus)
{
	tact_capture(rig.game, ALL_CHANNELS);
	press(KEY_A);
	tact_lease_keyboard(rig.game, 1, TACT_LEASE_PASS);
	pass_ms(1000);
	release(KEY_A);
	update();
	assert_string_equal(records(), "+KEY_A 'a' !KEY_A");
}

LOCAL_TEST(repeat_does_not_return_with_the_seat_or_from_the_host)
{
	struct tact *other = join(false);

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	press(KEY_A);
	tact_request_seat(other, NULL);
	leave(other);
	pass_ms(1000);
	press(KEY_B);
	tact_set_host_hold(rig.game, TACT_HOLD_KEYBOARD);
	settle();
	tact_set_host_hold(rig.game, 0);
	pass_ms(1000);
	update();
	assert_string_equal(records(), "'a' 'b'");
}

BOTH_TESTS_IN(dead_key_never_crosses_a_change_of_focus, "de")
{
	struct tact *other = join(false);

	tact_begin_editing(rig.game, 1);
	tap(KEY_EQUAL);
	tact_begin_editing(rig.game, 2);
	tap(KEY_E);
	tact_request_seat(other, NULL);
	tap(KEY_EQUAL);
	leave(other);
	tap(KEY_E);
	update();
	assert_string_equal(text_of(rig.player), "ee");
}

LOCAL_TEST_IN(dead_key_is_not_owed_across_typing_that_nobody_captured, "de")
{
	tact_lease capture = tact_capture(rig.game, TACT_CAPTURE_TEXT);

	tap(KEY_EQUAL);
	tact_release(rig.game, capture);
	tap(KEY_A);
	tap(KEY_EQUAL);
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	tap(KEY_E);
	update();
	assert_string_equal(text_of(rig.player), "e");
}

BOTH_TESTS(host_can_supply_the_text_itself)
{
	int window =
		tact_virtual_add(rig.game, TACT_DEVICE_KEYBOARD,
				 &(struct tact_virtual_options){ .flags = TACT_VIRTUAL_OWN_TEXT });

	tact_capture(rig.game, ALL_CHANNELS);
	set_on(window, KEY_A, 1);
	assert_int_equal(tact_virtual_text(rig.game, window, "あ"), 0);
	assert_true(tact_virtual_text(rig.game, window, "x\n") < 0);
	update();
	assert_string_equal(records(), "+KEY_A 'あ'");
}

BOTH_TESTS(captures_have_a_limit_that_is_named)
{
	for (int i = 0; i < TACT_MAX_CAPTURES; i++)
		assert_true(tact_capture(rig.game, TACT_CAPTURE_TEXT).id);
	assert_false(tact_begin_editing(rig.game, 1).id);
	assert_contains(tact_error(), "limited to 256 captures");
	define("Jump", "KEY_SPACE");
	tap(KEY_SPACE);
	update();
	assert_action("Jump", "+1 -1");
}

static const char *edit(tact_lease lease, struct tact_field *field, uint32_t expected)
{
	static char utf8[64];

	assert_int_equal(tact_edit(rig.frame, lease, field), expected);
	tact_to_utf8(field->text, field->length, utf8, sizeof(utf8));
	return utf8;
}

BOTH_TESTS(editing_applies_text_and_keys_in_their_one_order)
{
	static const uint32_t keys[] = {
		KEY_A,	    KEY_BACKSPACE, KEY_B, KEY_C,   KEY_LEFT, KEY_D, KEY_HOME, KEY_BACKSPACE,
		KEY_DELETE, KEY_RIGHT,	   KEY_E, KEY_END, KEY_F,    KEY_G, KEY_ENTER
	};
	struct tact_field field = { .text = (uint32_t[4]){ 0 }, .capacity = 4 };
	tact_lease lease = tact_begin_editing(rig.game, 1);

	for (size_t i = 0; i < LENGTH(keys); i++)
		tap(keys[i]);
	update();
	assert_string_equal(
		edit(lease, &field, TACT_EDIT_CHANGED | TACT_EDIT_ENTER | TACT_EDIT_FULL), "decf");
	tact_release(rig.game, lease);
	tap(KEY_BACKSPACE);
	update();
	assert_string_equal(records(), "");
}

LOCAL_TEST(held_backspace_goes_on_deleting)
{
	struct tact_field field = { (uint32_t[]){ 'a', 'b', 'c', 'd' }, 4, .length = 4,
				    .cursor = 4 };
	tact_lease lease = tact_begin_editing(rig.game, 1);

	press(KEY_BACKSPACE);
	pass_ms(440);
	assert_true(tact_typed(update(), rig.player, KEY_BACKSPACE));
	assert_string_equal(edit(lease, &field, TACT_EDIT_CHANGED), "a");
}

BOTH_TESTS(editing_stops_at_enter_and_goes_on_when_called_again)
{
	static const uint32_t keys[] = { KEY_1, KEY_2, KEY_ENTER, KEY_3, KEY_ENTER, KEY_4 };
	struct tact_field field = { .text = (uint32_t[8]){ 0 }, .capacity = 8 };
	tact_lease lease = tact_begin_editing(rig.game, 1);

	for (size_t i = 0; i < LENGTH(keys); i++)
		tap(keys[i]);
	update();
	assert_string_equal(edit(lease, &field, TACT_EDIT_CHANGED | TACT_EDIT_ENTER), "12");
	field.length = 0;
	assert_string_equal(edit(lease, &field, TACT_EDIT_CHANGED | TACT_EDIT_ENTER), "3");
	assert_string_equal(edit(lease, &field, TACT_EDIT_CHANGED), "34");
	assert_string_equal(edit(lease, &field, 0), "34");
	tap(KEY_5);
	update();
	assert_string_equal(edit(lease, &field, TACT_EDIT_CHANGED), "345");
}

BOTH_TESTS(text_stays_with_its_field_when_focus_moves_and_the_target_is_reused)
{
	struct tact_field old = { .text = (uint32_t[8]){ 0 }, .capacity = 8 };
	struct tact_field new = { .text = (uint32_t[8]){ 0 }, .capacity = 8 };
	tact_lease first = tact_begin_editing(rig.game, 5);

	tap(KEY_A);

	tact_lease second = tact_begin_editing(rig.game, 5);

	tap(KEY_B);
	update();
	assert_string_equal(edit(first, &old, TACT_EDIT_CHANGED), "a");
	assert_string_equal(edit(second, &new, TACT_EDIT_CHANGED), "b");
}

BOTH_TESTS(another_players_modifiers_do_not_change_the_text)
{
	int first = tact_virtual_add(rig.game, TACT_DEVICE_KEYBOARD,
				     &(struct tact_virtual_options){ .port = "a", .player = 1 });
	int second = tact_virtual_add(rig.game, TACT_DEVICE_KEYBOARD,
				      &(struct tact_virtual_options){ .port = "b", .player = 2 });
	tact_context typist =
		attach_one(rig.game, "Jump", "", (struct tact_context_options){ .player = 1 });
	static const uint32_t modifiers[] = { KEY_LEFTSHIFT, KEY_CAPSLOCK, KEY_LEFTCTRL };

	tact_begin_player_editing(rig.game, 1, 7);
	for (size_t i = 0; i <= LENGTH(modifiers); i++) {
		if (i < LENGTH(modifiers))
			set_on(second, modifiers[i], 1);
		else
			set_on(first, KEY_LEFTSHIFT, 1);
		set_on(first, KEY_A, 1);
		set_on(first, KEY_A, 0);
	}
	update();
	assert_string_equal(text_of(typist), "aaaA");
}
