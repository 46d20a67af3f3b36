/* A text field, as tact_edit() fills it. */
#include "tests/support/rig.h"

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
