/* Players on a couch: who a new pad is, a lobby's claims, and pads that drop out. */
#include <errno.h>
#include <math.h>
#include <tact-local.h>

#include "tests/support/rig.h"

#define HAS TACT_PLAYER_HAS_DEVICE
#define LOST TACT_PLAYER_LOST_DEVICE
#define REGAINED TACT_PLAYER_REGAINED_DEVICE
#define MISSING TACT_PLAYER_MISSING_DEVICE

static int plug_pad(const char *serial)
{
	settle();

	int handle = tact_virtual_add(
		rig.game, TACT_DEVICE_PAD,
		&(struct tact_virtual_options){ .name = serial, .serial = serial });

	update();
	return handle;
}

/* The rig's own pad is "Virtual pad". */
static const struct tact_device *seen_by(const struct tact *client, const char *name)
{
	size_t i = 0;

	while (strcmp(tact_device(client, i)->name, name) != 0)
		assert_non_null(tact_device(client, ++i));
	return tact_device(client, i);
}

static uint32_t player_of(const char *name)
{
	return seen_by(rig.game, name)->player;
}

static void claim(const char *name, uint32_t player)
{
	assert_int_equal(tact_claim_device(rig.game, seen_by(rig.game, name)->id, player), 0);
	update();
}

BOTH_TESTS(only_pad_in_the_room_is_player_1)
{
	unplug(rig.pad);
	unplug(plug_pad("red"));
	plug_pad("green");
	assert_int_equal(player_of("green"), 1);
	plug_pad("red");
	assert_int_equal(player_of("red"), 2);
}

BOTH_TESTS(returning_pad_gets_its_own_player_if_that_is_free)
{
	int blue = plug_pad("blue");

	unplug(rig.pad);
	unplug(blue);
	plug_pad("blue");
	assert_int_equal(player_of("blue"), 2);
}

BOTH_TESTS(claim_gives_the_player_that_device_and_no_other)
{
	tact_context one = attach_one(rig.game, "Jump", "PAD_SOUTH",
				      (struct tact_context_options){ .player = 1 });
	int blue = plug_pad("blue");

	claim("blue", 1);
	assert_true(tact_frame_info(rig.frame).devices_changed);
	assert_int_equal(player_of("Virtual pad"), 0);
	tap(TACT_PAD_SOUTH);
	assert_in(update(), one, "Jump", "");
	set_on(blue, TACT_PAD_SOUTH, 1);
	assert_in(update(), one, "Jump", "held +1");

	tact_clear_claims(rig.game);
	assert_in(update(), one, "Jump", "-1 !1");
	assert_int_equal(player_of("Virtual pad"), 1);
}

BOTH_TESTS(claims_leave_the_next_games_players_alone)
{
	struct tact *lobby = join(false);

	plug_pad("blue");
	tact_request_seat(lobby, NULL);
	update_of(lobby);
	assert_int_equal(tact_claim_device(lobby, seen_by(lobby, "blue")->id, 4), 0);
	update_of(lobby);
	assert_int_equal(seen_by(lobby, "blue")->player, 4);

	tact_request_seat(rig.game, NULL);
	update();
	assert_int_equal(player_of("blue"), 2);
	tact_release_seat(rig.game);
	update_of(lobby);
	assert_int_equal(seen_by(lobby, "blue")->player, 4);

	leave(lobby);
	tact_request_seat(rig.game, NULL);
	update();
	assert_int_equal(player_of("blue"), 2);
}

BOTH_TESTS(claim_outlasts_a_replug_and_keeps_its_player_meanwhile)
{
	int blue = plug_pad("blue");

	claim("blue", 1);
	unplug(blue);
	assert_int_equal(tact_player_state(update(), 1), LOST | MISSING);
	plug_pad("blue");
	assert_int_equal(player_of("blue"), 1);
	assert_int_equal(tact_player_state(rig.frame, 1), HAS | REGAINED);
}

BOTH_TESTS(claim_names_what_is_wrong)
{
	assert_int_equal(tact_claim_device(rig.game, 999, 1), -ENODEV);
	assert_contains(tact_error(), "device 999");
	assert_int_equal(tact_claim_device(rig.game, tact_device(rig.game, 0)->id, 17), -EINVAL);
}

BOTH_TESTS(frame_says_when_a_player_has_lost_and_regained_a_device)
{
	int blue = plug_pad("blue");

	assert_int_equal(tact_player_state(rig.frame, 2), HAS);
	unplug(blue);
	assert_int_equal(tact_player_state(update(), 2), LOST | MISSING);
	assert_int_equal(tact_player_state(rig.frame, 1), HAS);
	assert_int_equal(tact_player_state(update(), 2), MISSING);
	plug_pad("blue");
	assert_int_equal(tact_player_state(rig.frame, 2), HAS | REGAINED);
	assert_int_equal(tact_player_state(update(), 2), HAS);
}

BOTH_TESTS(moving_a_device_to_another_player_is_no_loss)
{
	claim("Virtual pad", 3);
	assert_int_equal(tact_player_state(rig.frame, 1), 0);
	assert_int_equal(tact_player_state(rig.frame, 3), HAS);
}

BOTH_TESTS(loss_without_the_seat_is_told_when_it_returns)
{
	tact_release_seat(rig.game);
	unplug(rig.pad);
	assert_int_equal(tact_player_state(update(), 1), HAS);
	tact_request_seat(rig.game, NULL);
	assert_int_equal(tact_player_state(update(), 1), LOST | MISSING);
}

static uint32_t player_now(int device)
{
	return tact_device_by_id(rig.game, (uint32_t)device)->player;
}

LOCAL_TEST(keyboard_and_mouse_join_and_leave_together)
{
	tact_claim_device(rig.game, (uint32_t)rig.keyboard, 2);
	update();
	assert_int_equal(player_now(rig.mouse), 2);
	tact_claim_device(rig.game, (uint32_t)rig.keyboard, 0);
	update();
	assert_int_equal(player_now(rig.mouse), 0);
	tact_claim_device(rig.game, (uint32_t)rig.mouse, 3);
	update();
	assert_int_equal(player_now(rig.keyboard), 3);
}

LOCAL_TEST(each_of_two_keyboards_brings_a_mouse_of_its_own)
{
	int keyboard = plug(TACT_DEVICE_KEYBOARD), mouse = plug(TACT_DEVICE_MOUSE);

	update();
	tact_claim_device(rig.game, (uint32_t)rig.keyboard, 2);
	tact_claim_device(rig.game, (uint32_t)keyboard, 3);
	update();
	assert_int_equal(player_now(rig.mouse), 2);
	assert_int_equal(player_now(mouse), 3);
}
