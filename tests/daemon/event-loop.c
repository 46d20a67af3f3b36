/* A game's own event loop, on tact's one descriptor. */
#include <poll.h>
#include <signal.h>

#include "tests/support/random.h"
#include "tests/support/rig.h"

static const struct tact_frame *poll_and_update(int fd)
{
	if (tact_prepare_wait(rig.game))
		assert_int_equal(poll(&(struct pollfd){ fd, POLLIN }, 1, TEST_TIMEOUT_MS), 1);
	return tact_update(rig.game);
}

DAEMON_TEST(no_wake_up_is_lost_in_a_games_own_event_loop)
{
	int fd = tact_fd(rig.game);
	uint64_t seed = 1;

	for (unsigned i = 1; i <= 500; i++) {
		/* Publication falls at every distance from the going to sleep. */
		uint64_t until_us = clock_now_us() + random_below(&seed, 1200);

		tact_virtual_control(rig.game, rig.mouse, BTN_LEFT, (float)(i % 2));
		while (clock_now_us() < until_us)
			continue;
		while (tact_held(poll_and_update(fd), rig.player, TACT_UI_CLICK) != i % 2)
			continue;
	}
	assert_int_equal(tact_wait(rig.game, 0), 0);
}

DAEMON_TEST(games_own_event_loop_is_woken_through_a_restart)
{
	int fd = tact_fd(rig.game);

	daemon_kill(SIGKILL);
	while (tact_status(rig.game) != TACT_STATUS_NO_DAEMON)
		poll_and_update(fd);
	daemon_start(NULL);
	while (tact_status(rig.game) != TACT_STATUS_FOCUSED)
		poll_and_update(fd);
}
