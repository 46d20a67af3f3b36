/* Touch panels. */
#include <signal.h>

#include "tests/kernel/rig.h"

/* The press comes before the position, as on the panels that caught other stacks out. */
static void tap_panel(struct gadget *panel, int32_t x, int32_t y)
{
	put(panel, BTN_TOUCH, 1);
	put(panel, ABS(ABS_X), x);
	set(panel, ABS(ABS_Y), y);
	put(panel, ABS(ABS_X), 0);
	put(panel, ABS(ABS_Y), 0);
	set(panel, BTN_TOUCH, 0);
	settle();
}

KERNEL_TEST(rotation_turns_touches_without_a_restart)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *panel = plug(single_touch);

	tact_set_viewport(game->tact, 800, 480);
	settle();
	tap_panel(panel, 1024, 1024);
	assert_at(&game->pointer, 200, 120);
	daemon_reload("[device]\nkind = touchscreen\nrotation = 180");
	tap_panel(panel, 1024, 1024);
	assert_at(&game->pointer, 600, 360);
	assert_edges(heard(game, "BTN_LEFT"), 2, 2, 0);
	assert_int_equal(count_records(game, TACT_RECORD_DEVICE_REMOVED, 0, 0), 0);
}

KERNEL_TEST(touch_presses_where_it_lands_and_meets_the_blockers_there)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *panel = plug(single_touch);

	tact_set_viewport(game->tact, 4096, 4096);
	tact_set_blockers(game->tact, &(struct tact_rect){ 2900, 2900, 200, 200 }, 1);
	settle();
	tap_panel(panel, 100, 100);
	tap_panel(panel, 3000, 3000);
	assert_at(last_record(game, TACT_RECORD_BUTTON, TACT_PHASE_PRESS), 3000, 3000);
	assert_edges(heard(game, TACT_UI_CLICK), 2, 2, 0);
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 0);
}

static void list_finger(struct gadget *panel, int32_t id, int32_t x, int32_t y)
{
	if (id >= 0)
		put(panel, ABS(ABS_MT_TRACKING_ID), id);
	put(panel, ABS(ABS_MT_POSITION_X), x);
	put(panel, ABS(ABS_MT_POSITION_Y), y);
	put_event(panel, EV_SYN, SYN_MT_REPORT, 0);
}

KERNEL_TEST(slotless_panel_keeps_its_fingers_apart_and_lifts_them_in_place)
{
	struct design slotless = single_touch;

	slotless.controls = CONTROLS(BTN_TOUCH, ABS(ABS_X), ABS(ABS_Y), ABS(ABS_MT_TRACKING_ID),
				     ABS(ABS_MT_POSITION_X), ABS(ABS_MT_POSITION_Y));
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *panel = plug(slotless);

	tact_set_viewport(game->tact, 4096, 4096);
	settle();
	list_finger(panel, 0, 500, 300);
	set(panel, BTN_TOUCH, 1);
	set(panel, BTN_TOUCH, 0);
	settle();
	assert_at(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_RELEASE), 500, 300);
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 0);

	list_finger(panel, -1, 100, 100);
	list_finger(panel, -1, 2000, 2000);
	set(panel, BTN_TOUCH, 1);
	list_finger(panel, -1, 2010, 2000);
	end(panel);
	settle();
	assert_at(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_RELEASE), 100, 100);
	assert_int_equal(count_records(game, TACT_RECORD_TOUCH, 0, TACT_PHASE_PRESS), 3);
	assert_int_equal(game->contact_count, 1);
}

KERNEL_TEST(panel_that_also_takes_a_pen_gives_contacts_for_both)
{
	struct design design = multitouch;

	design.controls = CONTROLS(BTN_TOUCH, BTN_TOOL_PEN, BTN_STYLUS, ABS(ABS_X), ABS(ABS_Y),
				   ABS(ABS_MT_SLOT), ABS(ABS_MT_TRACKING_ID),
				   ABS(ABS_MT_POSITION_X), ABS(ABS_MT_POSITION_Y));
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *panel = plug(design);

	tact_set_viewport(game->tact, 4096, 4096);
	settle();
	touch(panel, 0, 1000, 2000);
	touch(panel, 1, 3000, 3000);
	await(game->contact_count == 2);
	assert_at(&game->pointer, 1000, 2000);
	touch(panel, 0, -1, -1);
	touch(panel, 1, -1, -1);
	set(panel, BTN_TOOL_PEN, 1);
	tap_panel(panel, 500, 700);
	assert_at(&game->pointer, 500, 700);
	assert_edges(heard(game, "BTN_LEFT"), 2, 2, 0);
}

KERNEL_TEST(tap_between_two_updates_is_a_press_and_a_release)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT; KEY_SPACE", 0);
	struct gadget *panel = plug(multitouch), *keys = plug(keyboard);

	touch(panel, 0, 100, 100);
	pause_ms(1);
	touch(panel, 0, -1, 0);
	tap(keys, KEY_SPACE);
	settle();
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 0);
	assert_edges(heard(game, "KEY_SPACE"), 1, 1, 0);
	assert_false(heard(game, "BTN_LEFT").held);
	assert_string_equal(node_status(panel, "reader"), "libinput");
}

KERNEL_TEST(two_panels_share_one_viewport_and_cancel_on_unplug)
{
	daemon_start("[device]\nport = upper\nregion = 0 0 1 0.5\n"
		     "[device]\nport = lower\nregion = 0 0.5 1 0.5");

	struct game *game = game_start("", 0);
	struct gadget *upper = plug(in_port(multitouch, "upper"));
	struct gadget *lower = plug(in_port(multitouch, "lower"));

	tact_set_viewport(game->tact, 800, 960);
	settle();
	touch(upper, 0, 2048, 2048);
	touch(lower, 0, 2048, 2048);
	await(game->contact_count == 2);

	const struct tact_frame *frame = tact_update(game->tact);

	assert_at(tact_contact(frame, 0), 400, 240);
	assert_at(tact_contact(frame, 1), 400, 720);
	assert_int_not_equal(tact_contact(frame, 0)->id, tact_contact(frame, 1)->id);
	unplug(lower);
	await(game->contact_count == 1);
	assert_at(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_CANCEL), 400, 720);
}

KERNEL_TEST(finger_that_lifts_during_an_overflow_does_not_stay_down)
{
	const struct design designs[] = { multitouch, single_touch };

	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);

	/* The kernel drops the multitouch events of a panel that has no such axes. */
	for (size_t i = 0; i < LENGTH(designs); i++) {
		struct gadget *panel = plug(designs[i]);

		touch(panel, 0, 100, 100);
		await(game->contact_count == 1);
		game->overflowed = false;
		daemon_freeze();
		touch(panel, 0, -1, 0);
		for (int value = 1; value < 4000; value++)
			set(panel, ABS(ABS_X), value);
		kill(daemon_pid, SIGCONT);
		await(game->overflowed && game->contact_count == 0);
		assert_false(heard(game, "BTN_LEFT").held);
	}
}
