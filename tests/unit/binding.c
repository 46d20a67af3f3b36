/* Control names, binding strings and their labels. */
#include "libclient/map/label.h"

#include <errno.h>

#include "tests/support/test.h"

/* The canonical form, or the error. */
static const char *reformat(const char *text)
{
	static char result[TACT_BINDING_SIZE];
	struct binding binding;

	if (binding_parse(&binding, text, result, sizeof(result)) == 0)
		binding_format(&binding, result);
	return result;
}

TEST(names_are_found_in_any_case)
{
	assert_int_equal(tact_control_from_name("key_Space"), KEY_SPACE);
	assert_int_equal(tact_control_from_name("rel_x"), TACT_REL + REL_X);
	assert_int_equal(tact_control_from_name("Pad_Left_Trigger"), TACT_PAD_LEFT_TRIGGER);
	assert_int_equal(tact_control_from_name("KEY_MAX"), 0);
	assert_int_equal(tact_control_from_name("KEY_"), 0);
	assert_int_equal(tact_control_from_name(NULL), 0);
	assert_null(tact_control_name(0));
	assert_null(tact_control_name(UINT32_MAX));
}

TEST(every_control_binds_and_reads_back)
{
	for (uint32_t control = 0; control < CONTROL_COUNT; control++) {
		struct binding binding = { { 1, { (uint16_t)control } }, -1.0F / 3 }, parsed;
		char text[TACT_BINDING_SIZE];

		if (!control_is_valid(control))
			continue;
		binding_format(&binding, text);
		assert_int_equal(binding_parse(&parsed, text, NULL, 0), 0);
		assert_memory_equal(&parsed, &binding, sizeof(binding));
		assert_true(binding_label(&binding, NULL, STYLE_POSITIONS, text, sizeof(text)) > 0);
	}
}

TEST(spellings_have_one_canonical_form)
{
	assert_string_equal(reformat(" - key_leftctrl + Key_A * .50 "), "-KEY_LEFTCTRL+KEY_A*0.5");
	assert_string_equal(reformat("+KEY_A*1.0"), "KEY_A");
	assert_string_equal(reformat("KEY_A*-1"), "-KEY_A");
	assert_string_equal(reformat("-REL_X*-1e+2"), "REL_X*100");
	assert_string_equal(reformat("BTN_A"), "BTN_SOUTH");
	assert_string_equal(reformat("KEY_0x1e"), "KEY_A");
}

TEST(unknown_control_names_itself_and_the_nearest)
{
	assert_string_equal(reformat("KEY_SPCAE"),
			    "unknown control \"KEY_SPCAE\"; did you mean KEY_SPACE?");
	assert_contains(reformat("space"), "KEY_SPACE?");
	assert_contains(reformat("KEY_ESCAPE"), "KEY_ESC?");
	assert_contains(reformat("PAD_A"), "PAD_SOUTH?");
	assert_contains(reformat("\033[2J"), "\"?[2J\"");
}

TEST(bad_bindings_say_what_is_wrong)
{
	assert_contains(reformat(""), "missing");
	assert_contains(reformat("KEY_A+"), "missing");
	assert_contains(reformat("KEY_A*nan"), "not a finite number");
	assert_contains(reformat("KEY_A*1e99"), "not a finite number");
	assert_contains(reformat("KEY_A*1e7"), "limit of 1000000");
	assert_contains(reformat("KEY_A*0,5"), "decimal point");
	assert_contains(reformat("KEY_A+KEY_A"), "twice");
	assert_contains(reformat("REL_X+KEY_A"), "REL_X cannot be held");
	assert_contains(reformat("WHEEL_UP+KEY_A"), "last in a chord");
	assert_contains(reformat("KEY_1+KEY_2+KEY_3+KEY_4+KEY_5+KEY_6+KEY_7+KEY_8"),
			"limited to 7");
}

TEST(labels_follow_the_layout)
{
	static const char *const cases[][2] = {
		{ "KEY_LEFTCTRL+KEY_Q", "Left Ctrl+A" },
		{ "KEY_SEMICOLON", "Ö" },
		{ "KEY_SPACE", "Space" },
		{ "KEY_KP1", "Keypad 1" },
		{ "PAD_LEFT_TRIGGER", "Left Trigger" },
		{ "PAD_SOUTH", "Pad South" },
		{ "-REL_Y", "Mouse Y (inverted)" },
	};
	uint32_t printed[256] = {
		[KEY_Q] = 'a', [KEY_SEMICOLON] = 0xd6, [KEY_SPACE] = ' ', [KEY_KP1] = '1'
	};
	struct binding binding;
	char label[64];

	for (size_t i = 0; i < LENGTH(cases); i++) {
		assert_int_equal(binding_parse(&binding, cases[i][0], NULL, 0), 0);
		assert_int_equal(
			binding_label(&binding, printed, STYLE_POSITIONS, label, sizeof(label)),
			strlen(cases[i][1]));
		assert_string_equal(label, cases[i][1]);
	}
	assert_int_equal(binding_label(&binding, printed, STYLE_POSITIONS, label, 3), -ENOSPC);
}
