/* Players as a game on the daemon sees them. */
#include <stdio.h>

#include "common/file.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

DAEMON_TEST(pad_past_the_last_player_gets_none_and_a_warning)
{
	for (int player = 2; player <= TACT_MAX_PLAYERS; player++)
		plug(TACT_DEVICE_PAD);
	update();
	assert_null(tact_next_warning(rig.game));

	tact_virtual_add(rig.game, TACT_DEVICE_PAD,
			 &(struct tact_virtual_options){ .name = "Late" });
	update();
	assert_string_equal(tact_next_warning(rig.game),
			    "\"Late\" has no player: tact is limited to 16");
}

static const struct tact_device *last_device(void)
{
	size_t count = 0;

	while (tact_device(rig.game, count))
		count++;
	return tact_device(rig.game, count - 1);
}

DAEMON_TEST(pad_that_is_assigned_the_player_it_has_keeps_it_while_it_is_away)
{
	struct tact_virtual_options own = { .name = "Own", .port = "usb-1" };
	int handle = tact_virtual_add(rig.game, TACT_DEVICE_PAD, &own);

	update();
	assert_int_equal(last_device()->player, 2);
	tact_assign_device(rig.game, last_device()->id, 2);
	update();
	tact_virtual_remove(rig.game, handle);
	tact_virtual_add(rig.game, TACT_DEVICE_PAD,
			 &(struct tact_virtual_options){ .name = "Visitor", .port = "usb-2" });
	update();
	assert_string_equal(last_device()->name, "Visitor");
	assert_int_equal(last_device()->player, 3);
}

static const char *warning_for_file_of(size_t size)
{
	static char text[512];
	AUTO_FREE char *contents = NULL;

	assert_int_equal(
		asprintf(&contents, "%-*s", (int)size, "{\"version\": 1, \"devices\": []}"), size);
	assert_int_equal(
		file_write_atomic(scratch_path("state/tact/players.json"), contents, size, 0600),
		0);
	daemon_start(NULL);

	struct tact *game = tact_connect("game", 0);

	update_until(game, tact_frame_info(frame).focused);

	const char *warning = tact_next_warning(game);

	snprintf(text, sizeof(text), "%s", warning ? warning : "");
	tact_disconnect(game);
	assert_int_equal(daemon_stop(), 0);
	return text;
}

TEST(players_file_may_have_1_mib_and_no_more)
{
	assert_string_equal(warning_for_file_of(1 << 20), "");
	assert_contains(warning_for_file_of((1 << 20) + 1), "limit of 1 MiB");
}
