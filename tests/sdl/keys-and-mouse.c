/* What a window's keyboard, mouse, fingers and focus become. */
#include "tests/sdl/stage.h"

static uint32_t control_of(SDL_Scancode scancode)
{
	push(key_event(scancode, true));
	push(key_event(scancode, false));
	pump();

	const struct tact_record *record = tact_next_record(stage.frame, NULL);

	return record ? record->control : 0;
}

/* SDL's scancodes are USB's, in which a full keyboard has all from A to F24. */
STAGE_TEST(every_key_of_a_keyboard_has_a_control_of_its_own)
{
	bool seen[KEY_CNT] = { true };

	tact_capture(stage.game, TACT_CAPTURE_EVENTS);
	for (SDL_Scancode key = SDL_SCANCODE_A; key <= SDL_SCANCODE_RGUI; key++) {
		if (key == SDL_SCANCODE_NONUSHASH ||
		    (key > SDL_SCANCODE_VOLUMEDOWN && key < SDL_SCANCODE_LCTRL))
			continue;

		uint32_t control = control_of(key);

		assert_false(seen[control]);
		seen[control] = true;
	}
	for (uint32_t key = KEY_ESC; key <= KEY_KPDOT; key++)
		assert_true(seen[key]);
	assert_int_equal(control_of(SDL_SCANCODE_LEFTBRACKET), KEY_LEFTBRACE);
	assert_int_equal(control_of(SDL_SCANCODE_KP_DIVIDE), KEY_KPSLASH);
	assert_int_equal(control_of(SDL_SCANCODE_INTERNATIONAL3), KEY_YEN);
	assert_int_equal(control_of(SDL_SCANCODE_AC_BACK), KEY_BACK);
	assert_int_equal(control_of(SDL_SCANCODE_UNKNOWN), 0);
	assert_int_equal(control_of(SDL_SCANCODE_COUNT), 0);
}

STAGE_TEST(text_is_the_desktops_and_text_input_runs_only_while_it_is_wanted)
{
	uint32_t letters[8];
	struct tact_field field = { letters, LENGTH(letters) };
	tact_lease lease = tact_begin_editing(stage.game, 1);

	pump();
	assert_true(SDL_TextInputActive(stage.window));
	push(key_event(SDL_SCANCODE_Q, true));
	push_text("é€");
	push(key_event(SDL_SCANCODE_Q, false));
	push(key_event(SDL_SCANCODE_BACKSPACE, true));
	push(key_event(SDL_SCANCODE_BACKSPACE, false));
	push_text("b");
	pump();
	tact_edit(stage.frame, lease, &field);
	assert_true(field.length == 2 && letters[0] == 0xe9 && letters[1] == 'b');
	tact_release(stage.game, lease);
	pump();
	assert_false(SDL_TextInputActive(stage.window));
}

STAGE_TEST(key_typed_before_text_input_has_started_is_not_lost)
{
	SDL_Event capital = key_event(SDL_SCANCODE_H, true);
	uint32_t letters[8];
	struct tact_field field = { letters, LENGTH(letters) };
	tact_lease lease = tact_begin_editing(stage.game, 1);

	KEY_MODIFIERS(&capital) = SDL_KMOD_LSHIFT;
	push(capital);
	push(key_event(SDL_SCANCODE_F1, true));
	push(key_event(SDL_SCANCODE_I, true));
	pump();
	tact_edit(stage.frame, lease, &field);
	push(key_event(SDL_SCANCODE_M, true));
	push_text("m");
	pump();
	tact_edit(stage.frame, lease, &field);
	assert_int_equal(field.length, 3);
	assert_memory_equal(letters, U"Him", 3 * sizeof(*letters));
}

STAGE_TEST(shortcut_is_not_text)
{
	static const Uint16 modifiers[] = { SDL_KMOD_LALT, SDL_KMOD_CTRL, SDL_KMOD_GUI, 0 };
	size_t length;

	tact_begin_editing(stage.game, 1);
	pump();
	for (size_t i = 0; i < LENGTH(modifiers); i++) {
		SDL_Event press = key_event(SDL_SCANCODE_1, true);

		KEY_MODIFIERS(&press) = modifiers[i];
		push(press);
		push_text("1");
		push(key_event(SDL_SCANCODE_1, false));
		pump();
		tact_text(stage.frame, (tact_context){ 0 }, &length);
		assert_int_equal(length, modifiers[i] ? 0 : 1);
	}
}

STAGE_TEST(mouse_gives_its_position_and_its_counts_in_one_record)
{
	define("Look", "REL_X");
	tact_capture(stage.game, TACT_CAPTURE_EVENTS);
	push_motion(200, 150, 7, -3);
	pump();

	const struct tact_record *record = tact_next_record(stage.frame, NULL);
	struct tact_pointer pointer = tact_pointer(stage.frame, stage.player);

	assert_true(record->x == 200 && record->y == 150 && record->dx == 7);
	assert_null(tact_next_record(stage.frame, record));
	assert_true(pointer.x == 200 && pointer.y == 150 && pointer.dx == 7 && pointer.dy == -3);
	assert_near(value("Look"), 7);
}

STAGE_TEST(quick_motions_add_up_and_stay_on_their_side_of_a_click)
{
	define("Drag", "BTN_LEFT+REL_X");
	push_motion(10, 10, 1, 0);
	push_motion(20, 10, 2, 0);
	push_button(SDL_BUTTON_LEFT, true);
	push_motion(30, 10, 4, 0);
	push_motion(40, 10, 8, 0);
	pump();
	assert_near(value("Drag"), 12);
	assert_int_equal(tact_pointer(stage.frame, stage.player).dx, 15);
	assert_near(tact_pointer(stage.frame, stage.player).x, 40);
}

STAGE_TEST(viewport_follows_the_window_unless_the_game_has_its_own)
{
	SDL_SetWindowSize(stage.window, 2 * WIDTH, 2 * HEIGHT);
	pump();
	push_motion(1500, 900, 0, 0);
	pump();
	assert_near(tact_pointer(stage.frame, stage.player).x, 1500);

	stage_open(&(struct tact_sdl_options){ .flags = TACT_SDL_OWN_VIEWPORT });
	tact_set_viewport(stage.game, 160, 120);
	push_motion(1500, 900, 0, 0);
	pump();
	assert_near(tact_pointer(stage.frame, stage.player).x, 150);
}

STAGE_TEST(buttons_and_both_wheels_arrive)
{
	define("Middle", "BTN_MIDDLE");
	define("Thumb", "BTN_EXTRA");
	define("Next", "WHEEL_UP");
	push_button(SDL_BUTTON_MIDDLE, true);
	push_button(SDL_BUTTON_X2, true);
	push_button(SDL_BUTTON_X2, false);
	push_button(200, true);
	push_wheel(-1, 0.5F);
	push_wheel(0, 0.75F);
	pump();
	assert_counts("Middle", "1 1 0 0");
	assert_counts("Thumb", "0 1 1 0");
	assert_counts("Next", "0 1 1 0");
	assert_near(tact_pointer(stage.frame, stage.player).wheel, 1.25);
	assert_near(tact_pointer(stage.frame, stage.player).hwheel, -1);
}

STAGE_TEST(fingers_stay_apart_and_the_first_clicks_once)
{
	push((SDL_Event){ .button = { .type = SDL_EVENT_MOUSE_BUTTON_DOWN,
				      .which = SDL_TOUCH_MOUSEID,
				      .button = SDL_BUTTON_LEFT } });
	push_finger(SDL_EVENT_FINGER_DOWN, 70, 0.25F, 0.5F);
	push_finger(SDL_EVENT_FINGER_DOWN, 71, 0.75F, 0.5F);
	push_finger(SDL_EVENT_FINGER_MOTION, 70, 0.5F, 0.25F);
	pump();
	assert_counts(TACT_UI_CLICK, "1 1 0 0");
	assert_near(tact_pointer(stage.frame, stage.player).y, 150);
	push_finger(SDL_EVENT_FINGER_UP, 70, 1.5F, 0.25F);
	pump();
	assert_counts(TACT_UI_CLICK, "0 0 1 0");
	assert_near(tact_contact(stage.frame, 0)->x, 600);
	assert_null(tact_contact(stage.frame, 1));
}

STAGE_TEST(window_that_loses_focus_cancels_its_keys)
{
	define("Charge", "KEY_SPACE");
	push(key_event(SDL_SCANCODE_SPACE, true));
	pump();
	push(key_event(SDL_SCANCODE_SPACE, false));
	push_focus(false);
	pump();
	assert_counts("Charge", "0 0 1 1");
	assert_false(tact_frame_info(stage.frame).focused);

	push_focus(true);
	push(key_event(SDL_SCANCODE_SPACE, true));
	push(key_event(SDL_SCANCODE_SPACE, false));
	pump();
	assert_counts("Charge", "0 1 1 0");
}

STAGE_TEST(keys_of_another_window_and_repeats_are_no_presses)
{
	SDL_Event elsewhere = key_event(SDL_SCANCODE_SPACE, true), repeat = elsewhere;

	define("Jump", "KEY_SPACE");
	elsewhere.key.windowID = SDL_GetWindowID(stage.window) + 1;
	repeat.key.repeat = true;
	push(elsewhere);
	push(repeat);
	pump();
	assert_counts("Jump", "0 0 0 0");
}

static void hand_over_at(SDL_Event event, uint64_t time_us)
{
#if SDL_API == 3
	event.common.timestamp = time_us * 1000;
#else
	event.common.timestamp = (Uint32)(time_us / US_PER_MS);
#endif
	tact_sdl_event(stage.host, &event);
}

STAGE_TEST(events_count_at_their_own_times_on_the_monotonic_clock)
{
	struct tact_edge edge = { 0 };

	define("Jump", "KEY_SPACE");
	tact_capture(stage.game, TACT_CAPTURE_EDGES);
	pump();

	uint64_t start_us = sdl_now_us(), before_us = tact_frame_info(stage.frame).time_us;

	while (sdl_now_us() < start_us + 12 * US_PER_MS)
		SDL_Delay(1);
	hand_over_at(key_event(SDL_SCANCODE_SPACE, true), start_us + 3 * US_PER_MS);
	hand_over_at(key_event(SDL_SCANCODE_SPACE, false), start_us + 8 * US_PER_MS);
	hand_over_at(key_event(SDL_SCANCODE_A, true), start_us + 3600 * US_PER_S);
	pump();
	assert_int_equal(tact_down_us(stage.frame, stage.player, "Jump"), 5 * US_PER_MS);
	assert_true(tact_next_edge(stage.frame, stage.player, "Jump", &edge));
	assert_in_range(edge.time_us, before_us + 3 * US_PER_MS, clock_now_us());
	assert_in_range(tact_frame_info(stage.frame).time_us, before_us, clock_now_us());
}

WINDOW_TEST(text_input_is_off_from_the_start)
{
	stage_open(&(struct tact_sdl_options){ .source = TACT_SDL_FROM_SDL });
	assert_false(SDL_TextInputActive(stage.window));
}

STAGE_TEST(captured_pointer_and_relative_mode_follow_each_other)
{
	/* The dummy driver has no relative mode of its own. */
	SDL_SetHintWithPriority("SDL_MOUSE_RELATIVE_MODE_WARP", "1", SDL_HINT_OVERRIDE);
	define("Fire", "BTN_LEFT");
	tact_set_blockers(stage.game, &(struct tact_rect){ 0, 0, WIDTH, HEIGHT }, 1);
	SDL_SetWindowRelativeMouseMode(stage.window, true);
	pump();
	assert_int_equal(tact_pointer_blocked(stage.frame),
			 !SDL_GetWindowRelativeMouseMode(stage.window));
	SDL_SetWindowRelativeMouseMode(stage.window, false);
	pump();
	assert_true(tact_pointer_blocked(stage.frame));
}

#if SDL_API == 2
STAGE_TEST(counts_do_not_depend_on_the_renderers_logical_size)
{
	SDL_Renderer *renderer = SDL_CreateRenderer(stage.window, -1, SDL_RENDERER_SOFTWARE);

	SDL_RenderSetLogicalSize(renderer, WIDTH / 4, HEIGHT / 4);
	define("Look", "REL_X");
	pump();
	push((SDL_Event){ .motion = { .type = SDL_MOUSEMOTION,
				      .windowID = SDL_GetWindowID(stage.window),
				      .x = 400,
				      .xrel = 40 } });
	pump();
	assert_near(tact_pointer(stage.frame, stage.player).x, 100);
	assert_near(value("Look"), 40);
	SDL_DestroyRenderer(renderer);
}

STAGE_TEST(press_reaches_a_tick_in_the_frame_that_finds_it)
{
	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(stage.game, 60, 1);
	for (int frame = 0; frame < 6; frame++) {
		uint32_t edges = 0;

		while (clock_now_us() < tact_frame_info(stage.frame).time_us + 19 * US_PER_MS)
			SDL_Delay(1);
		push(key_event(SDL_SCANCODE_SPACE, frame % 2 == 0));
		for (pump(); tact_next_tick(stage.game);) {
			struct tact_slot slot = tact_command(stage.game, stage.player).slots[1];

			edges += frame % 2 ? slot.releases : slot.presses;
		}
		assert_int_equal(edges, 1);
	}
}
#endif
