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

DAEMON_TEST(soak_has_exact_totals_and_flat_memory)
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

/* Each round is a sample of the gyro, a touch of the touchpad and a scan: eight events. */
static void pump_whole_devices(int scanner, unsigned count, uint64_t totals[3])
{
	for (unsigned round = 1; round <= count; round++) {
		tact_virtual_sensors(rig.game, rig.pad, (float[]){ 0, 256, 0 }, NULL, 15625);
		tact_virtual_finger(rig.game, rig.pad, 0, TACT_PHASE_PRESS, 0.2F, 0.2F);
		tact_virtual_finger(rig.game, rig.pad, 0, TACT_PHASE_MOVE, 0.4F, 0.2F);
		tact_virtual_finger(rig.game, rig.pad, 0, TACT_PHASE_RELEASE, 0.4F, 0.2F);
		for (int i = 0; i < 4; i++)
			tact_virtual_control(rig.game, scanner, i < 2 ? KEY_7 : KEY_ENTER,
					     i % 2 ? 0 : 1);
		if (round % 50 && round < count)
			continue;
		rig.frame = round < count ? tact_update(rig.game) : update();
		totals[0] += (uint64_t)action("Turn").value / 4;
		for (const struct tact_record *record = NULL;
		     (record = tact_next_record(rig.frame, record));) {
			totals[1] += record->type == TACT_RECORD_FINGER &&
				     record->phase == TACT_PHASE_RELEASE;
			totals[2] += record->type == TACT_RECORD_SCAN &&
				     tact_scan_text(rig.frame, record, (char[2]){ 0 }, 2) == 1;
		}
	}
}

DAEMON_TEST(soak_of_gyro_touchpad_and_scanner_has_exact_totals_and_flat_memory)
{
	unsigned count = rounds(5000, 500000);
	uint64_t totals[3] = { 0 };
	int scanner = tact_virtual_add(
		rig.game, TACT_DEVICE_KEYBOARD,
		&(struct tact_virtual_options){ .device_flags = TACT_DEVICE_IS_SCANNER });

	define("Turn", "PAD_GYRO_YAW");
	tact_capture(rig.game, TACT_CAPTURE_SENSORS | TACT_CAPTURE_TOUCHPADS | TACT_CAPTURE_SCANS);
	update();
	pump_whole_devices(scanner, count / 10, totals);

	long early_kib = status_number(daemon_pid(), "RssAnon:");

	pump_whole_devices(scanner, count - count / 10, totals);
	for (size_t i = 0; i < LENGTH(totals); i++)
		assert_int_equal(totals[i], count);
	assert_memory_near(daemon_pid(), early_kib);
}
