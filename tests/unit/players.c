/* Which device gets which player, and the file that remembers it. */
#include "daemon/devices/players-file.h"

#include <stdio.h>

#include "tests/support/scratch.h"
#include "tests/support/test.h"

static struct players players;
static uint32_t last_id;

static struct device_info stick(const char *port, const char *serial)
{
	struct device_info info = {
		.public = { ++last_id, TACT_DEVICE_JOYSTICK, .vendor = 121, .product = 6,
			    .name = "Stick" },
	};

	snprintf(info.port, sizeof(info.port), "%s", port);
	snprintf(info.serial, sizeof(info.serial), "%s", serial);
	return info;
}

static uint32_t plug(struct device_info info, uint32_t order)
{
	return players_arrive(&players, &info, order);
}

static void restart(void)
{
	AUTO_FREE char *text = players_format.encode(&players);

	players_finish(&players);
	assert_int_equal(store_decode(&players_format, &players, text, NULL, 0), 0);
}

static int forget_all(UNUSED void **state)
{
	players_finish(&players);
	return 0;
}

#define PLAYER_TEST(name) TEST_WITH(name, NULL, forget_all)

PLAYER_TEST(each_port_keeps_its_player_in_any_order)
{
	assert_int_equal(plug(stick("a", ""), 0), 1);
	assert_int_equal(plug(stick("b", ""), 0), 2);
	assert_int_equal(plug(stick("b", ""), 1), 3);
	restart();
	assert_int_equal(plug(stick("b", ""), 1), 3);
	assert_int_equal(plug(stick("b", ""), 0), 2);
	assert_int_equal(plug(stick("a", ""), 0), 1);
	assert_false(players.changed);
}

PLAYER_TEST(nobody_moves_up_when_one_leaves)
{
	plug(stick("a", ""), 0);
	plug(stick("b", ""), 0);
	restart();
	assert_int_equal(plug(stick("b", ""), 0), 2);
	assert_int_equal(plug(stick("a", ""), 0), 1);
}

PLAYER_TEST(only_pad_in_the_room_is_player_1_and_the_old_one_returns_beside_it)
{
	plug(stick("a", ""), 0);
	restart();
	assert_int_equal(plug(stick("b", ""), 0), 1);
	assert_int_equal(plug(stick("a", ""), 0), 2);
	restart();
	assert_int_equal(plug(stick("a", ""), 0), 1);
}

PLAYER_TEST(pad_that_stands_in_for_another_player_keeps_that_over_a_replug)
{
	plug(stick("a", ""), 0);
	restart();
	plug(stick("b", ""), 0);
	plug(stick("c", ""), 0);
	assert_int_equal(plug(stick("a", ""), 0), 3);
	players_leave(&players, last_id);
	players_leave(&players, last_id - 1);
	assert_int_equal(plug(stick("a", ""), 0), 3);
}

static void assign(struct device_info info, uint32_t player)
{
	info.public.player = player;
	players_assign(&players, &info, 0, false);
}

PLAYER_TEST(assignment_keeps_its_player_while_the_device_is_away)
{
	assign(stick("a", ""), 1);
	restart();
	assert_int_equal(plug(stick("b", ""), 0), 2);
	assert_int_equal(plug(stick("a", ""), 0), 1);
}

PLAYER_TEST(two_sticks_of_one_player_return_in_either_order)
{
	plug(stick("stick", ""), 0);
	assign(stick("throttle", ""), 1);
	restart();
	assert_int_equal(plug(stick("throttle", ""), 0), 1);
	assert_int_equal(plug(stick("stick", ""), 0), 1);
}

PLAYER_TEST(serial_identifies_a_pad_whatever_its_name_and_link)
{
	struct device_info wireless = stick("adapter", "A0:B1:C2:D3:E4:F5");

	snprintf(wireless.public.name, sizeof(wireless.public.name), "Wireless");
	wireless.public.product = 7;
	plug(stick("a", ""), 0);
	plug(stick("b", "a0:b1:c2:d3:e4:f5"), 0);
	restart();
	assert_int_equal(plug(wireless, 0), 2);
	assert_int_equal(plug(stick("c", "a0:b1:c2:d3:e4:f5"), 0), 2);
}

PLAYER_TEST(encoders_sticks_share_a_serial_and_stay_two_players)
{
	struct device_info one = stick("a/input0", "0001"), two = stick("a/input1", "0001");

	snprintf(two.public.name, sizeof(two.public.name), "Player 2");
	plug(one, 0);
	assert_int_equal(plug(two, 0), 2);
	restart();
	assert_int_equal(plug(two, 0), 2);
	assert_int_equal(plug(one, 0), 1);
}

PLAYER_TEST(serial_follows_its_pad_to_another_port)
{
	plug(stick("a", "one"), 0);
	plug(stick("b", "two"), 0);
	restart();
	assert_int_equal(plug(stick("a", "two"), 0), 2);
	assert_int_equal(plug(stick("b", "one"), 0), 1);
}

PLAYER_TEST(clones_with_one_serial_go_by_port)
{
	assert_int_equal(plug(stick("a", "0001"), 0), 1);
	assert_int_equal(plug(stick("b", "0001"), 0), 2);
	restart();
	assert_int_equal(plug(stick("b", "0001"), 0), 2);
	assert_int_equal(plug(stick("a", "0001"), 0), 1);
	assert_int_equal(plug(stick("c", "0001"), 0), 3);
}

PLAYER_TEST(other_model_takes_over_a_port_but_not_the_lack_of_one)
{
	struct device_info in_port = stick("a", ""), portless = stick("", "");

	plug(stick("b", ""), 0);
	plug(stick("a", ""), 0);
	plug(stick("", ""), 0);
	restart();
	in_port.public.product = portless.public.product = 7;
	assert_int_equal(plug(in_port, 0), 2);
	assert_int_equal(plug(portless, 0), 1);
	assert_int_equal(plug(stick("", ""), 0), 3);
}

PLAYER_TEST(pad_that_returns_to_a_full_room_has_no_player)
{
	for (uint32_t order = 0; order < TACT_MAX_PLAYERS; order++)
		assert_int_equal(plug(stick("hub", ""), order), order + 1);
	players_leave(&players, last_id - 1);
	assert_int_equal(plug(stick("new", ""), 0), 15);
	assert_int_equal(plug(stick("hub", ""), 14), 0);
}

PLAYER_TEST(keyboard_has_a_player_only_once_assigned)
{
	struct device_info keyboard = stick("a", "");

	keyboard.public.kind = TACT_DEVICE_KEYBOARD;
	assert_int_equal(plug(keyboard, 0), 0);
	keyboard.public.player = 1;
	players_assign(&players, &keyboard, 0, false);
	restart();
	assert_int_equal(plug(stick("b", ""), 0), 2);
	assert_int_equal(plug(keyboard, 0), 1);
}

PLAYER_TEST(pad_given_to_nobody_stays_so)
{
	struct device_info pad = stick("a", "");

	plug(pad, 0);
	players_assign(&players, &pad, 0, false);
	restart();
	assert_int_equal(plug(pad, 0), 0);
}

PLAYER_TEST(player_named_in_settings_is_not_given_out)
{
	players.reserved = 1 << 1;
	assert_int_equal(plug(stick("a", ""), 0), 2);
}

PLAYER_TEST(virtual_pad_with_no_port_is_not_remembered)
{
	struct device_info pad = stick("", "");

	pad.public.flags = TACT_DEVICE_VIRTUAL;
	assert_int_equal(plug(pad, 0), 1);
	assert_false(players.changed);
	players_leave(&players, pad.public.id);
	assert_int_equal(plug(stick("a", ""), 0), 1);
}

PLAYER_TEST(forgetting_spares_what_is_plugged_in)
{
	plug(stick("a", ""), 0);
	players_leave(&players, last_id);
	plug(stick("b", ""), 0);
	players_forget_absent(&players);
	restart();
	assert_int_equal(plug(stick("c", ""), 0), 1);
	assert_int_equal(plug(stick("b", ""), 0), 2);
}

PLAYER_TEST(version_1_still_reads_the_same)
{
	const char *text = read_text(SOURCE_DIR "/tests/samples/players-1.json");

	assert_int_equal(store_decode(&players_format, &players, text, NULL, 0), 0);
	assert_int_equal(plug(stick("usb-1.1/input0", ""), 1), 3);
}

PLAYER_TEST(version_2_still_reads_the_same)
{
	assert_int_equal(store_decode(&players_format, &players,
				      read_text(SOURCE_DIR "/tests/samples/players-2.json"), NULL,
				      0),
			 0);
	assert_int_equal(plug(stick("new", ""), 0), 2);
	assert_int_equal(plug(stick("usb-1.2/input0", ""), 0), 3);
	assert_int_equal(plug(stick("usb-1.1/input0", ""), 0), 1);
}

PLAYER_TEST(damaged_file_gives_its_cause_and_no_players)
{
	static const char *const cases[][2] = {
		{ "", "not JSON" },
		{ "{\"version\": 1, \"devices\": [{", "not JSON" },
		{ "null", "missing" },
		{ "[]", "missing" },
		{ "{\"version\": 3}", "version 3 is newer" },
		{ "{\"version\": 1, \"devices\": [{\"player\": 17}]}", "missing or wrong" },
	};
	char error[100];

	for (size_t i = 0; i < LENGTH(cases); i++) {
		assert_true(store_decode(&players_format, &players, cases[i][0], error,
					 sizeof(error)) < 0);
		assert_contains(error, cases[i][1]);
		assert_int_equal(players.count, 0);
	}
}

PLAYER_TEST(oldest_absent_device_is_forgotten_past_512)
{
	for (unsigned i = 0; i <= 512; i++) {
		char port[16];

		snprintf(port, sizeof(port), "usb-%u", i);

		struct device_info info = stick(port, "");

		info.public.player = 1;
		players_assign(&players, &info, 0, false);
		players_leave(&players, info.public.id);
		assert_int_equal(players.count, MIN(i + 1, 512));
		assert_string_equal(players.entries[0].port, i < 512 ? "usb-0" : "usb-1");
	}
}
