/* Queries by id. */
#include "tests/support/rig.h"

static void assert_same_as_by_name(uint64_t id, const char *name)
{
	struct tact_action_state by_id, by_name = action(name);

	tact_id_action(rig.frame, id, &by_id);
	assert_memory_equal(&by_id, &by_name, sizeof(by_id));
	assert_int_equal(tact_id_held(rig.frame, id), by_name.held);
	assert_int_equal(tact_id_pressed(rig.frame, id), by_name.presses > 0);
	assert_int_equal(tact_id_released(rig.frame, id), by_name.releases > 0);
	assert_int_equal(tact_id_cancelled(rig.frame, id), by_name.cancels > 0);
	assert_true(tact_id_axis(rig.frame, id) == by_name.value);
}

BOTH_TESTS(id_reads_what_the_name_does)
{
	tact_map_set_stretch(rig.map, true);
	define("Left", "-KEY_A");

	uint64_t id = tact_action_id(rig.game, rig.player, "Left");

	assert_in_range(id, 1, UINT64_C(1) << 48);
	tap(KEY_A);
	update();
	assert_action("Left", "held +1");
	assert_same_as_by_name(id, "Left");
	update();
	assert_same_as_by_name(id, "Left");
	press(KEY_A);
	update();
	unplug(rig.keyboard);
	update();
	assert_action("Left", "-1 !1");
	assert_same_as_by_name(id, "Left");
}

BOTH_TESTS(id_outlasts_a_map_that_moves_its_action)
{
	define("Jump", "KEY_SPACE");
	update();

	uint64_t jump = tact_action_id(rig.game, rig.player, "Jump");
	struct tact_frame *old = tact_frame_retain(rig.frame);

	tact_map_reset(rig.map);
	define("Duck", "KEY_C");
	define("Jump", "KEY_J");

	uint64_t duck = tact_action_id(rig.game, rig.player, "Duck");

	press(KEY_J);
	update();
	assert_true(tact_id_held(rig.frame, jump) && !tact_id_held(rig.frame, duck));
	assert_false(tact_id_held(old, jump) || tact_id_held(old, duck));
	tact_frame_release(old);
}

BOTH_TESTS(ids_of_two_contexts_stay_apart_and_stale_ones_are_inactive)
{
	tact_context other = attach_one(rig.game, "Jump", "KEY_J", PLAIN_CONTEXT);
	uint64_t others = tact_action_id(rig.game, other, "Jump");

	define("Jump", "KEY_SPACE");
	press(KEY_J);
	update();
	assert_true(tact_id_held(rig.frame, others));
	assert_false(tact_id_held(rig.frame, tact_action_id(rig.game, rig.player, "Jump")));
	assert_false(tact_id_held(rig.frame, 0) || tact_id_held(rig.frame, others + 5000) ||
		     tact_id_held(rig.frame, others | UINT64_C(1) << 48));
	tact_detach(rig.game, other);
	update();
	update();
	assert_false(tact_id_held(rig.frame, others));
	assert_int_equal(tact_action_id(rig.game, other, "Jump"), 0);
	assert_int_equal(tact_action_id(rig.game, rig.player, "Jmup"), 0);
	assert_contains(tact_error(), "\"Jmup\" is not defined");
}
