/* A controls screen: listening, labels, prompts, the rebinding flow, and editing by one player. */
#include <stdio.h>

#include "tests/support/internals.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

static int plug_as(enum tact_device_kind kind, uint32_t player, uint16_t vendor, uint16_t product)
{
	struct tact_virtual_options options = { .player = player,
						.vendor = vendor,
						.product = product };

	settle();
	return tact_virtual_add(rig.game, kind, &options);
}

static const char *prompt_of(tact_context context, const char *action, uint32_t flags)
{
	static char text[600];
	struct tact_prompt prompt;

	update();
	assert_true(tact_action_prompt(rig.game, context, rig.map, action, flags, &prompt) >= 0);
	snprintf(text, sizeof(text), "%s|%s", prompt.label, prompt.glyph);
	return text;
}

static const char *bindings_of(const struct tact_map *map, const char *action)
{
	static char text[600];
	int length = 0;

	text[0] = '\0';
	for (size_t i = 0; tact_map_binding(map, action, i); i++)
		length += sprintf(text + length, "%s%s", i ? ", " : "",
				  tact_map_binding(map, action, i));
	return text;
}

/* Rebinds an action of the rig's player to a control, and settles any conflict with the answer. */
static enum tact_rebind_state rebind(const char *action, uint32_t flags, uint32_t control,
				     float value, enum tact_rebind_answer answer)
{
	struct tact_rebinding *rebinding = tact_rebind_begin(
		rig.game, rig.player, rig.map, action, &(struct tact_rebind_options){ flags });

	set(control, value);
	if (!control_is_relative(control))
		set(control, 0);
	tact_rebind_update(rebinding, update());

	enum tact_rebind_state state = tact_rebind_resolve(rebinding, answer);

	tact_rebind_end(rebinding);
	return state;
}

BOTH_TESTS(prompt_is_in_the_words_of_the_device_last_used_on_purpose)
{
	int sony = plug_as(TACT_DEVICE_PAD, 2, 0x054c, 0x0ce6);
	int nintendo = plug_as(TACT_DEVICE_PAD, 3, 0x057e, 0x2009);

	define("Jump", "KEY_SPACE, PAD_SOUTH");
	define("Right", "KEY_D, -KEY_A, PAD_LEFT_X");

	tact_context two =
		tact_attach(rig.game, rig.map, &(struct tact_context_options){ .player = 2 });

	assert_string_equal(prompt_of(rig.player, "Jump", 0), "A|xbox-a");
	set_on(nintendo, TACT_PAD_NORTH, 1);
	assert_string_equal(prompt_of(rig.player, "Jump", 0), "B|nintendo-b");
	assert_string_equal(prompt_of(two, "Jump", 0), "Cross|playstation-cross");
	tact_virtual_motion(rig.game, rig.mouse, 2, 1);
	set_on(sony, TACT_PAD_LEFT_X, 0.1F);
	assert_string_equal(prompt_of(rig.player, "Jump", 0), "B|nintendo-b");
	assert_string_equal(prompt_of(rig.player, "Right", TACT_PROMPT_NEGATIVE),
			    "Left Stick Left|pad-left-x-neg");
	assert_string_equal(prompt_of(rig.player, TACT_UI_CLICK, 0), "|");
	tact_virtual_motion(rig.game, rig.mouse, 100, 0);
	assert_string_equal(prompt_of(rig.player, "Jump", 0), "Space|key-space");
	assert_string_equal(prompt_of(rig.player, "Right", TACT_PROMPT_NEGATIVE), "A|key-a");
}

BOTH_TESTS(listener_chooses_the_part_by_where_the_axis_rested)
{
	static const struct {
		float rest, to;
		const char *binding;
	} cases[] = { { 0, -1, "ABS_Y.NEG@046d:c266" },
		      { -1, 1, "ABS_Y.FULL@046d:c266" },
		      { 1, -0.8F, "ABS_Y.INV@046d:c266" } };
	int pedals = plug_as(TACT_DEVICE_JOYSTICK, 0, 0x046d, 0xc266);
	char binding[TACT_BINDING_SIZE];

	for (size_t i = 0; i < LENGTH(cases); i++) {
		set_on(pedals, TACT_ABS + ABS_Y, cases[i].rest);

		tact_lease listener =
			tact_listen(rig.game, 0, TACT_LISTEN_PARTS | TACT_LISTEN_MODELS);

		set_on(pedals, TACT_ABS + ABS_Y, cases[i].to);
		assert_int_equal(tact_heard(update(), listener, binding), TACT_LISTEN_HEARD);
		assert_string_equal(binding, cases[i].binding);
	}
}

BOTH_TESTS(pad_replaces_the_pads_binding_and_leaves_the_keyboards)
{
	define("Jump", "KEY_SPACE, PAD_SOUTH");
	assert_int_equal(rebind("Jump", 0, TACT_PAD_EAST, 1, TACT_REBIND_CANCEL), TACT_REBIND_DONE);
	assert_action("Jump", "");
	assert_string_equal(bindings_of(rig.map, "Jump"), "KEY_SPACE, PAD_EAST");
	tap(TACT_PAD_EAST);
	update();
	assert_action("Jump", "+1 -1");
}

BOTH_TESTS(neither_the_binding_itself_nor_the_click_is_a_conflict)
{
	define("Fire", "KEY_SPACE");
	assert_int_equal(rebind("Fire", 0, KEY_SPACE, 1, TACT_REBIND_CANCEL), TACT_REBIND_DONE);
	assert_int_equal(rebind("Fire", 0, BTN_LEFT, 1, TACT_REBIND_CANCEL), TACT_REBIND_DONE);
	assert_string_equal(bindings_of(rig.map, "Fire"), "BTN_LEFT");
	assert_string_equal(bindings_of(rig.map, TACT_UI_CLICK), "BTN_LEFT");
}

BOTH_TESTS(conflict_can_be_cancelled_swapped_or_kept)
{
	define("Jump", "KEY_SPACE");
	define("Right", "KEY_D, -KEY_A");
	assert_int_equal(rebind("Jump", 0, KEY_A, 1, TACT_REBIND_CANCEL), TACT_REBIND_CANCELLED);
	assert_string_equal(bindings_of(rig.map, "Jump"), "KEY_SPACE");
	assert_int_equal(rebind("Jump", 0, KEY_A, 1, TACT_REBIND_SWAP), TACT_REBIND_DONE);
	assert_string_equal(bindings_of(rig.map, "Jump"), "KEY_A");
	assert_string_equal(bindings_of(rig.map, "Right"), "KEY_D, -KEY_SPACE");
	assert_int_equal(rebind("Jump", 0, KEY_D, 1, TACT_REBIND_KEEP_BOTH), TACT_REBIND_DONE);
	assert_string_equal(bindings_of(rig.map, "Right"), "KEY_D, -KEY_SPACE");
}

BOTH_TESTS(direction_of_an_axis_is_rebound_by_itself)
{
	define("Right", "KEY_D, -KEY_A, PAD_LEFT_X");
	rebind("Right", TACT_REBIND_NEGATIVE, KEY_D, 1, TACT_REBIND_CANCEL);
	assert_string_equal(bindings_of(rig.map, "Right"), "KEY_A, -KEY_D, PAD_LEFT_X");
	rebind("Right", TACT_REBIND_NEGATIVE, TACT_PAD_RIGHT_X, 1, TACT_REBIND_CANCEL);
	assert_string_equal(bindings_of(rig.map, "Right"), "KEY_A, -KEY_D, -PAD_RIGHT_X");
	rebind("Right", 0, TACT_PAD_DPAD_RIGHT, 1, TACT_REBIND_CANCEL);
	assert_string_equal(bindings_of(rig.map, "Right"),
			    "KEY_A, -KEY_D, -PAD_RIGHT_X.POS, PAD_DPAD_RIGHT");

	define("Look", "REL_X*0.1, PAD_LEFT_X*90/s");
	rebind("Look", 0, TACT_PAD_LEFT_Y, -1, TACT_REBIND_CANCEL);
	rebind("Look", 0, KEY_L, 1, TACT_REBIND_CANCEL);
	rebind("Look", 0, TACT_REL + REL_Y, -200, TACT_REBIND_CANCEL);
	assert_string_equal(bindings_of(rig.map, "Look"),
			    "-REL_Y*0.1, -PAD_LEFT_Y*90/s, KEY_L*90/s");
}

LOCAL_TEST(four_players_rebind_at_once_and_a_pad_or_a_timeout_cancels)
{
	static const enum tact_rebind_state ends[] = { TACT_REBIND_DONE, TACT_REBIND_DONE,
						       TACT_REBIND_CANCELLED,
						       TACT_REBIND_CANCELLED };
	struct tact_rebinding *flows[4];
	struct tact_map *maps[4];
	int pads[4] = { rig.pad, plug(TACT_DEVICE_PAD), plug(TACT_DEVICE_PAD),
			plug(TACT_DEVICE_PAD) };

	define("Jump", "PAD_SOUTH");
	for (uint32_t i = 0; i < 4; i++) {
		maps[i] = tact_map_copy(rig.map);
		flows[i] = tact_rebind_begin(
			rig.game,
			tact_attach(rig.game, maps[i],
				    &(struct tact_context_options){ .player = i + 1 }),
			maps[i], "Jump", &(struct tact_rebind_options){ .timeout_ms = 3000 });
	}
	set_on(pads[1], TACT_PAD_NORTH, 1);
	set_on(pads[0], TACT_PAD_WEST, 1);
	set_on(pads[2], TACT_PAD_BACK, 1);
	tap(KEY_X);
	pass_ms(2999);
	assert_int_equal(tact_rebind_update(flows[3], update()), TACT_REBIND_LISTENING);
	pass_ms(1);
	update();
	for (uint32_t i = 0; i < 4; i++) {
		assert_int_equal(tact_rebind_update(flows[i], rig.frame), ends[i]);
		assert_int_equal(tact_map_save_player_changes(maps[i], rig.map,
							      scratch_path("saved"), i + 1),
				 0);
		tact_rebind_end(flows[i]);
		tact_map_destroy(maps[i]);
	}
	assert_int_equal(tact_map_load_player_changes(rig.map, scratch_path("saved"), 2), 0);
	assert_string_equal(bindings_of(rig.map, "Jump"), "PAD_NORTH");
	assert_contains(read_text(scratch_path("saved/bindings-1.json")), "PAD_WEST");
}

BOTH_TESTS(one_player_edits_while_the_others_play_on)
{
	int first = plug_as(TACT_DEVICE_KEYBOARD, 1, 0, 0),
	    second = plug_as(TACT_DEVICE_KEYBOARD, 2, 0, 0);
	uint32_t letters[4];
	struct tact_field field = { letters, LENGTH(letters) };
	char text[16];

	define("Walk", "KEY_W");
	define("Use", "KEY_E");

	tact_lease lease = tact_begin_player_editing(rig.game, 1, 7);

	set_on(first, KEY_E, 1);
	set_on(second, KEY_W, 1);
	assert_int_equal(tact_edit(update(), lease, &field), TACT_EDIT_CHANGED);
	assert_action("Walk", "held +1");
	assert_action("Use", "");
	assert_int_equal(tact_field_insert(&field, "é\nxyz"), TACT_EDIT_CHANGED | TACT_EDIT_FULL);
	assert_int_equal(tact_field_erase(&field, 2), TACT_EDIT_CHANGED);
	tact_to_utf8(letters, field.length, text, sizeof(text));
	assert_string_equal(text, "eé");
}

BOTH_TESTS(choosing_the_same_key_again_leaves_an_action_that_shares_it_alone)
{
	define("Reload", "KEY_R");
	define("Swap", "KEY_R");
	assert_int_equal(rebind("Reload", 0, KEY_R, 1, TACT_REBIND_CANCEL), TACT_REBIND_DONE);
	assert_int_equal(rebind("Reload", 0, KEY_R, 1, TACT_REBIND_SWAP), TACT_REBIND_DONE);
	assert_string_equal(bindings_of(rig.map, "Reload"), "KEY_R");
	assert_string_equal(bindings_of(rig.map, "Swap"), "KEY_R");
}

BOTH_TESTS(stick_that_replaces_a_whole_axis_conflicts_with_either_half)
{
	define("Move", "PAD_LEFT_X");
	define("Dodge", "PAD_RIGHT_X.NEG");
	assert_int_equal(rebind("Move", 0, TACT_PAD_RIGHT_X, 1, TACT_REBIND_CANCEL),
			 TACT_REBIND_CANCELLED);
	define("Lean", "PAD_RIGHT_X");
	assert_int_equal(rebind("Move", 0, TACT_PAD_RIGHT_X, 1, TACT_REBIND_SWAP),
			 TACT_REBIND_DONE);
	assert_string_equal(bindings_of(rig.map, "Move"), "PAD_RIGHT_X");
	assert_string_equal(bindings_of(rig.map, "Dodge"), "PAD_LEFT_X.NEG");
	assert_string_equal(bindings_of(rig.map, "Lean"), "PAD_LEFT_X");
}

BOTH_TESTS(escape_on_a_keyboard_with_no_player_cancels_a_players_rebinding)
{
	int others = plug_as(TACT_DEVICE_KEYBOARD, 2, 0, 0);

	define("Jump", "PAD_SOUTH");

	tact_context one =
		tact_attach(rig.game, rig.map, &(struct tact_context_options){ .player = 1 });

	tap(KEY_ESC);
	update();

	struct tact_rebinding *rebinding = tact_rebind_begin(rig.game, one, rig.map, "Jump", NULL);

	assert_int_equal(tact_rebind_update(rebinding, rig.frame), TACT_REBIND_LISTENING);
	set_on(others, KEY_ESC, 1);
	assert_int_equal(tact_rebind_update(rebinding, update()), TACT_REBIND_LISTENING);
	tap(KEY_ESC);
	assert_int_equal(tact_rebind_update(rebinding, update()), TACT_REBIND_CANCELLED);
	tap(TACT_PAD_SOUTH);
	assert_in(update(), one, "Jump", "+1 -1");
	tact_rebind_end(rebinding);
}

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

BOTH_TESTS(two_players_edit_at_once)
{
	int one = plug_as(TACT_DEVICE_KEYBOARD, 1, 0, 0),
	    two = plug_as(TACT_DEVICE_KEYBOARD, 2, 0, 0);
	uint32_t first_text[8] = { 0 }, second_text[8] = { 0 };
	struct tact_field first_field = { first_text, LENGTH(first_text) };
	struct tact_field second_field = { second_text, LENGTH(second_text) };

	define("Left", "KEY_A");

	tact_lease first = tact_begin_player_editing(rig.game, 1, 1);
	tact_lease second = tact_begin_player_editing(rig.game, 2, 2);

	set_on(one, KEY_A, 1);
	set_on(two, KEY_B, 1);
	update();
	assert_true(tact_has_keyboard(rig.frame, first) && tact_has_keyboard(rig.frame, second));
	tact_edit(rig.frame, first, &first_field);
	tact_edit(rig.frame, second, &second_field);
	assert_action("Left", "");
	tact_release(rig.game, second);
	set_on(one, KEY_C, 1);
	set_on(two, KEY_A, 1);
	tact_edit(update(), first, &first_field);
	assert_action("Left", "held +1");
	assert_memory_equal(first_text, U"ac", sizeof(U"ac"));
	assert_memory_equal(second_text, U"b", sizeof(U"b"));
}

static enum tact_rebind_state rebind_with(const char *action, struct tact_rebind_options options,
					  uint32_t control)
{
	struct tact_rebinding *rebinding =
		tact_rebind_begin(rig.game, rig.player, rig.map, action, &options);

	tap(control);

	enum tact_rebind_state state = tact_rebind_update(rebinding, update());

	tact_rebind_end(rebinding);
	return state;
}

LOCAL_TEST(rebinding_replaces_the_chosen_binding_or_adds_one)
{
	define("Right", "KEY_D, -KEY_A, KEY_RIGHT");
	rebind_with("Right", (struct tact_rebind_options){ .binding = 3 }, KEY_L);
	rebind_with("Right", (struct tact_rebind_options){ .binding = 2 }, KEY_J);
	rebind_with("Right", (struct tact_rebind_options){ .binding = 4 }, KEY_K);
	assert_string_equal(bindings_of(rig.map, "Right"), "KEY_D, -KEY_J, KEY_L, KEY_K");
	assert_null(tact_rebind_begin(rig.game, rig.player, rig.map, "Right",
				      &(struct tact_rebind_options){ .binding = 6 }));
	assert_contains(tact_error(), "there is no binding 6");
}

LOCAL_TEST(escape_and_a_click_over_the_screen_can_be_bound)
{
	const struct tact_rebind_options both = { TACT_REBIND_ESCAPE | TACT_REBIND_CLICKS };

	define("Fire", "KEY_F");
	tact_set_blockers(rig.game, &(struct tact_rect){ 0, 0, 1920, 1080 }, 1);
	assert_int_equal(rebind_with("Fire", (struct tact_rebind_options){ 0 }, BTN_LEFT),
			 TACT_REBIND_LISTENING);
	assert_int_equal(rebind_with("Fire", both, BTN_LEFT), TACT_REBIND_DONE);
	assert_string_equal(bindings_of(rig.map, "Fire"), "BTN_LEFT");
	assert_int_equal(rebind_with("Fire", both, KEY_ESC), TACT_REBIND_DONE);
	assert_string_equal(bindings_of(rig.map, "Fire"), "KEY_ESC");
}

LOCAL_TEST(one_action_is_unbound_and_reset_with_its_options)
{
	define("Aim", "KEY_Q");
	define_json("Zoom", "'KEY_Z, PAD_NORTH', 'when': 'Aim'");

	struct tact_map *defaults = tact_map_copy(rig.map);

	tact_map_define(rig.map, "Aim", "KEY_E");
	tact_map_clear_option(rig.map, "Zoom", "when");
	tact_map_set_option(rig.map, "Zoom", "hold_ms", 300);
	assert_int_equal(tact_map_set_binding(rig.map, "Zoom", 0, NULL), 0);
	assert_string_equal(bindings_of(rig.map, "Zoom"), "PAD_NORTH");
	assert_int_equal(tact_map_reset_action(rig.map, "Zoom", defaults), 0);
	assert_string_equal(bindings_of(rig.map, "Zoom"), "KEY_Z, PAD_NORTH");
	assert_string_equal(tact_map_option_text(rig.map, "Zoom", "when"), "Aim");
	assert_near(tact_map_option(rig.map, "Zoom", "hold_ms"), 0);
	assert_string_equal(bindings_of(rig.map, "Aim"), "KEY_E");
	assert_true(tact_map_reset_action(rig.map, "Fly", defaults) < 0);
	assert_contains(tact_map_error(rig.map), "Fly");
	tact_map_destroy(defaults);
}

LOCAL_TEST(conflict_with_another_attached_map_names_its_context_unless_that_is_modal)
{
	const struct tact_rebind_options options = { TACT_REBIND_OTHER_MAPS };
	tact_context hud = attach_one(rig.game, "Map", "KEY_M", PLAIN_CONTEXT);

	attach_one(rig.game, "Accept", "KEY_N",
		   (struct tact_context_options){ TACT_CONTEXT_MODAL | TACT_CONTEXT_OFF });
	define("Jump", "KEY_SPACE");

	struct tact_rebinding *rebinding =
		tact_rebind_begin(rig.game, rig.player, rig.map, "Jump", &options);

	tap(KEY_M);
	assert_int_equal(tact_rebind_update(rebinding, update()), TACT_REBIND_CONFLICT);
	assert_string_equal(tact_rebind_conflict(rebinding), "Map");
	assert_int_equal(tact_rebind_conflict_context(rebinding).id, hud.id);
	assert_int_equal(tact_rebind_resolve(rebinding, TACT_REBIND_SWAP), TACT_REBIND_DONE);
	tact_rebind_end(rebinding);
	assert_string_equal(bindings_of(rig.map, "Jump"), "KEY_M");
	assert_int_equal(rebind_with("Jump", options, KEY_N), TACT_REBIND_DONE);
}

LOCAL_TEST(swap_that_would_strand_the_other_action_fails_and_leaves_the_conflict_open)
{
	static const struct {
		uint32_t binding;
		const char *other, *swapped;
	} cases[] = {
		{ 3, "KEY_F", NULL },	      { 2, "KEY_F, PAD_WEST", NULL },
		{ 3, "KEY_G, -KEY_F", NULL }, { 3, "KEY_F, KEY_G", "KEY_G" },
		{ 1, "KEY_F", "KEY_SPACE" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		define("Jump", "KEY_SPACE, PAD_SOUTH");
		define("Other", cases[i].other);

		struct tact_rebinding *rebinding = tact_rebind_begin(
			rig.game, rig.player, rig.map, "Jump",
			&(struct tact_rebind_options){ .binding = cases[i].binding });

		tap(KEY_F);
		assert_int_equal(tact_rebind_update(rebinding, update()), TACT_REBIND_CONFLICT);
		assert_int_equal(tact_rebind_resolve(rebinding, TACT_REBIND_SWAP),
				 cases[i].swapped ? TACT_REBIND_DONE : TACT_REBIND_FAILED);
		if (!cases[i].swapped) {
			assert_contains(tact_error(),
					"last keyboard or mouse control from \"Other\"");
			assert_string_equal(bindings_of(rig.map, "Jump"), "KEY_SPACE, PAD_SOUTH");
			assert_int_equal(tact_rebind_resolve(rebinding, TACT_REBIND_KEEP_BOTH),
					 TACT_REBIND_DONE);
		}
		assert_string_equal(bindings_of(rig.map, "Other"),
				    cases[i].swapped ? cases[i].swapped : cases[i].other);
		tact_rebind_end(rebinding);
	}
}
