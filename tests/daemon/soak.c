/* A long run through the real daemon. */
#include "tests/support/rig.h"
#include "tests/support/usage.h"

static void pump(unsigned events, uint64_t totals[4])
{
	for (unsigned sent = 0; sent < events; sent += 4) {
		tact_virtual_control(rig.game, rig.keyboard, KEY_A, 1);
		tact_virtual_motion(rig.game, rig.mouse, 2, 0);
		tact_virtual_control(rig.game, rig.keyboard, KEY_A, 0);
		tact_virtual_motion(rig.game, rig.mouse, -1, 0);
		if (sent % 400 && sent + 4 < events)
			continue;

		size_t length;

		rig.frame = sent + 4 < events ? tact_update(rig.game) : update();
		tact_text(rig.frame, rig.player, &length);
		tact_begin_tick(rig.game);
		totals[0] += action("Left").presses;
		totals[1] += commanded("Left").releases;
		totals[2] += length;
		totals[3] += (uint64_t)tact_pointer(rig.frame, rig.player).dx;
	}
}

TEST(soak_has_exact_totals_and_flat_memory)
{
	unsigned events = rounds(200000, 10000000);
	uint64_t totals[4] = { 0 };

	define("Left", "KEY_A");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	update();
	pump(events / 10, totals);

	long early_kib = status_number(daemon_pid(), "RssAnon:");

	pump(events - events / 10, totals);
	for (size_t i = 0; i < LENGTH(totals); i++)
		assert_int_equal(totals[i], events / 4);
	print_message("# the daemon's own memory: %ld KiB early, %ld KiB at the end\n", early_kib,
		      status_number(daemon_pid(), "RssAnon:"));
	assert_memory_near(daemon_pid(), early_kib);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		daemon_test(soak_has_exact_totals_and_flat_memory),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
