/* Players as a game on the daemon sees them. */
#include "tests/support/rig.h"

TEST(pad_past_the_last_player_gets_none_and_a_warning)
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		daemon_test(pad_past_the_last_player_gets_none_and_a_warning),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
