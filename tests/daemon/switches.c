/* The counts of switches, the meters, the figures for monitoring and the technician's screen. */
#include <limits.h>
#include <linux/input-event-codes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/daemon/tactctl.h"

#define METERS_FILE "state/tact/meters.json"
#define SAMPLE (SOURCE_DIR "/tests/samples/meters-1.json")
#define COIN "[device]\nname = Panel\nmeter = Coin : key_5\n"
#define SWITCH_TEST(name) TEST_WITH(name, NULL, stop)

static struct tact *hands;

static void start(const char *settings)
{
	tact_disconnect(hands);
	daemon_start("--config", scratch_write("tactd.ini", settings), NULL);
	hands = tact_connect("hands", TACT_CONTROL | TACT_NO_SEAT);
}

static int stop(UNUSED void **state)
{
	int status = daemon_stop();

	tact_disconnect(hands);
	hands = NULL;
	remove(scratch_path(METERS_FILE));
	return status;
}

static int plug(enum tact_device_kind kind, const char *name)
{
	return tact_virtual_add(hands, kind, &(struct tact_virtual_options){ .name = name });
}

static void settle(void)
{
	assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
}

static void tap(int device, uint32_t control)
{
	tact_virtual_control(hands, device, control, 1);
	tact_virtual_control(hands, device, control, 0);
}

/* Waits until the daemon has all input, and its clock is then this much further. */
static void let_pass(uint32_t ms)
{
	settle();
	for (uint64_t until_us = clock_deadline_us((int)ms); clock_remaining_ms(until_us);)
		poll(NULL, 0, clock_remaining_ms(until_us));
}

static const char *metrics(void)
{
	settle();
	return run_tactctl(0, "metrics");
}

/* The value of the sample of this metric that has this label, or -1. */
static long sample(const char *name, const char *label)
{
	for (const char *line = metrics(); *line; line = strchr(line, '\n') + 1) {
		const char *end = strchr(line, '\n'), *found = strstr(line, label);

		if (strncmp(line, name, strlen(name)) == 0 && strchr("{ ", line[strlen(name)]) &&
		    found && found < end)
			return strtol(memrchr(line, ' ', (size_t)(end - line)), NULL, 10);
	}
	return -1;
}

static void await_sample(const char *name, const char *label, long value)
{
	for (uint64_t until_us = clock_deadline_us(TEST_TIMEOUT_MS); sample(name, label) != value;)
		assert_true(clock_remaining_ms(until_us));
}

/* The daemon stamps virtual input as it comes, so a busy machine can make any one gap long. */
static void chatter(int device, uint32_t control)
{
	for (int i = 0; i < 20; i++)
		tap(device, control);
}

SWITCH_TEST(presses_and_chatter_are_counted_with_no_client_and_across_a_replug)
{
	start("debounce = 20");

	int pad = plug(TACT_DEVICE_PAD, "Stick");

	chatter(pad, TACT_PAD_EAST);
	tap(pad, TACT_PAD_SOUTH);
	let_pass(20);
	tap(pad, TACT_PAD_SOUTH);
	tact_virtual_control(hands, pad, TACT_PAD_LEFT_X, -1);
	tact_virtual_remove(hands, pad);
	assert_int_equal(sample("tact_device_present", "Stick"), 0);
	tap(plug(TACT_DEVICE_PAD, "Stick"), TACT_PAD_SOUTH);
	assert_int_equal(sample("tact_switch_presses_total", "PAD_SOUTH"), 3);
	assert_int_equal(sample("tact_switch_chatter_total", "PAD_SOUTH"), 0);
	assert_int_equal(sample("tact_switch_presses_total", "PAD_EAST"), 20);
	assert_in_range(sample("tact_switch_chatter_total", "PAD_EAST"), 1, 19);
	assert_int_equal(sample("tact_switch_presses_total", "PAD_LEFT_X.NEG"), 1);
	assert_int_equal(sample("tact_device_unplugs_total", "Stick"), 1);
	assert_contains(run_tactctl(0, "doctor"), "PAD_EAST of \"Stick\" chatters");
}

SWITCH_TEST(button_that_stays_down_is_stuck_but_a_door_is_not)
{
	start("stuck-after = 10 ms");

	int pad = plug(TACT_DEVICE_PAD, "Stick");

	tact_virtual_control(hands, pad, TACT_SW + SW_LID, 1);
	tact_virtual_control(hands, pad, TACT_PAD_START, 1);
	await_sample("tact_switch_stuck", "PAD_START", 1);
	assert_int_equal(sample("tact_switch_stuck", "SW_LID"), 0);
	assert_contains(run_tactctl(0, "doctor"), "PAD_START of \"Stick\" is stuck");
	tact_virtual_control(hands, pad, TACT_PAD_START, 0);
	assert_int_equal(sample("tact_switch_stuck", "PAD_START"), 0);
}

SWITCH_TEST(key_that_is_not_counted_shows_only_while_it_is_stuck)
{
	start("stuck-after = 10 ms");

	int keys = plug(TACT_DEVICE_KEYBOARD, "Panel");
	uint64_t pressed_us = clock_now_us();

	tact_virtual_control(hands, keys, KEY_W, 1);
	let_pass(3000);
	await_sample("tact_switch_stuck", "KEY_W", 1);
	assert_true(clock_now_us() - pressed_us >= 5 * US_PER_S);
	assert_int_equal(sample("tact_switch_presses_total", "KEY_W"), -1);
	tact_virtual_control(hands, keys, KEY_W, 0);
	assert_null(strstr(metrics(), "KEY_W"));
}

SWITCH_TEST(order_of_the_counts_does_not_tell_the_order_of_the_presses)
{
	start("[device]\nname = Panel\nswitches = yes");

	int keys = plug(TACT_DEVICE_KEYBOARD, "Panel");

	tap(keys, KEY_3);
	tap(keys, KEY_1);
	tap(keys, KEY_2);

	const char *first = strstr(metrics(), "KEY_1"), *second = strstr(first, "KEY_2");

	assert_true(second < strstr(first, "KEY_3"));
}

static char *metrics_but_uptime(void)
{
	char *text = strdup(metrics());

	for (char *digit = strstr(text, "\ntact_uptime_seconds ") + 1; *digit != '\n';)
		memmove(digit, digit + 1, strlen(digit));
	return text;
}

SWITCH_TEST(typing_changes_no_figure_unless_the_keys_are_called_switches)
{
	start(COIN
	      "[device]\nname = Encoder\nswitches = yes\n[device]\nname = Reader\nswitches = yes\ntext-only = yes\npad1 = south:KEY_8");

	int panel = plug(TACT_DEVICE_KEYBOARD, "Panel"), mouse = plug(TACT_DEVICE_MOUSE, "Mouse");
	int encoder = plug(TACT_DEVICE_KEYBOARD, "Encoder"),
	    reader = plug(TACT_DEVICE_KEYBOARD, "Reader");
	char *before = metrics_but_uptime();

	tap(panel, KEY_P);
	tap(reader, KEY_7);
	tap(reader, KEY_8);
	tap(mouse, BTN_LEFT);
	tact_virtual_control(hands, panel, KEY_W, 1);

	char *after = metrics_but_uptime();

	assert_string_equal(before, after);
	free(before);
	free(after);
	assert_null(strstr(run_tactctl(0, "status", "--json"), "KEY_"));
	tap(encoder, KEY_P);
	assert_int_equal(sample("tact_switch_presses_total", "KEY_P"), 1);
}

SWITCH_TEST(device_that_should_be_there_is_reported_until_it_is)
{
	start("[device]\nname = EETI*\nrequired = yes\n[device]\nname = Webcam\nignore = yes");
	assert_int_equal(sample("tact_required_device_missing", "name = EETI*"), 1);
	assert_int_equal(sample("tact_required_device_missing", "Webcam"), -1);
	assert_contains(run_tactctl(1, "doctor"), "tactd.ini:1: a required device is missing");
	plug(TACT_DEVICE_TOUCHSCREEN, "EETI eGalax");
	assert_int_equal(sample("tact_required_device_missing", "name = EETI*"), 0);
}

SWITCH_TEST(promtool_accepts_the_figures_whatever_devices_are_called)
{
	static struct program promtool;
	struct stat file;

	start(COIN "required = yes");
	tap(plug(TACT_DEVICE_KEYBOARD, "Panel"), KEY_5);
	for (int twin = 0; twin < 2; twin++)
		tap(plug(TACT_DEVICE_PAD, "Pâd \"} 1 \\"), TACT_PAD_SOUTH);
	settle();
	run_tactctl(0, "metrics", "--output", scratch_path("tact.prom"));
	assert_true(stat(scratch_path("tact.prom"), &file) == 0 && file.st_mode & S_IROTH);

	const char *text = read_text(scratch_path("tact.prom"));

	assert_contains(text, "tact_switch_presses_total{device=\"Pâd \\\"} 1 \\\\\",key=\"");
	program_start(&promtool, SOURCE_DIR "/tools/promtool", "check", "metrics");
	promtool.patience_ms = 200000;
	dprintf(promtool.input, "%s", text);
	if (program_finish(&promtool, 0) != 0)
		fail_msg("%s", promtool.text);

	assert_int_equal(daemon_stop(), 0);
	run_tactctl(1, "metrics", "--output", scratch_path("tact.prom"));
	assert_contains(read_text(scratch_path("tact.prom")), "\ntact_up 0\n");
}

static void start_with_file(const char *contents)
{
	mkdir(scratch_path("state"), 0700);
	mkdir(scratch_path("state/tact"), 0700);
	scratch_write(METERS_FILE, contents);
	start(COIN);
	tap(plug(TACT_DEVICE_KEYBOARD, "Panel"), KEY_5);
}

SWITCH_TEST(meter_carries_on_from_the_sample_and_survives_a_kill)
{
	start_with_file(read_text(SAMPLE));
	await_sample("tact_meters_saved", "", 1);
	start(COIN);
	assert_contains(metrics(), "tact_meter_total{meter=\"coin\"} 5000000000\n");
	assert_int_equal(sample("tact_meter_virtual_total", "coin"), 3);
	assert_int_equal(sample("tact_meter_total", "old-tickets"), 7);
	assert_contains(run_tactctl(0, "status"), "meters:   coin 5000000000, old-tickets 7\n");
}

SWITCH_TEST(meters_of_several_sections_for_one_device_all_count)
{
	start(COIN "[device]\nkind = keyboard\nmeter = token:KEY_6, coin:KEY_5\n"
		   "[device]\nname = Pan*\nmeter = service:KEY_7\n");

	int panel = plug(TACT_DEVICE_KEYBOARD, "Panel");

	for (uint32_t key = KEY_5; key <= KEY_7; key++)
		tap(panel, key);
	assert_int_equal(sample("tact_meter_virtual_total", "coin"), 1);
	assert_int_equal(sample("tact_meter_virtual_total", "token"), 1);
	assert_int_equal(sample("tact_meter_virtual_total", "service"), 1);
}

SWITCH_TEST(totals_that_cannot_be_written_are_logged_and_outlast_a_restart)
{
	start(COIN);
	/* No file can be renamed over a folder, even by root. */
	assert_int_equal(mkdir(scratch_path(METERS_FILE), 0700), 0);
	tap(plug(TACT_DEVICE_KEYBOARD, "Panel"), KEY_5);
	settle();
	daemon_stop();
	assert_contains(daemon_log(), "\"coin\" is at 0, and 1 virtual, which is not on the disk");
	remove(scratch_path(METERS_FILE));
	start(COIN);
	assert_int_equal(sample("tact_meter_virtual_total", "coin"), 1);
}

SWITCH_TEST(second_daemon_leaves_the_meters_of_the_first_alone)
{
	static struct program second;
	char socket[PATH_MAX + 16];

	start(COIN);
	snprintf(socket, sizeof(socket), "TACT_SOCKET=%s", scratch_path("second"));
	program_start(&second, "/usr/bin/env", socket, TACTD, "--no-devices", "--config",
		      scratch_path("tactd.ini"));
	program_expect(&second, "belongs to another tactd that is running");
	program_expect(&second, "listening on");
	assert_int_equal(program_finish(&second, SIGTERM), 0);
	tap(plug(TACT_DEVICE_KEYBOARD, "Panel"), KEY_5);
	await_sample("tact_meters_saved", "", 1);
}

SWITCH_TEST(meter_counts_a_bouncing_coin_once_also_on_an_encoders_pad)
{
	start(COIN "debounce = 1000\npad1 = mame");
	assert_int_equal(sample("tact_meter_virtual_total", "coin"), 0);
	chatter(plug(TACT_DEVICE_KEYBOARD, "Panel"), KEY_5);
	assert_int_equal(sample("tact_meter_virtual_total", "coin"), 1);
	assert_int_equal(sample("tact_switch_presses_total", "Pad 1 of Panel"), 20);
}

SWITCH_TEST(meter_counts_a_key_that_a_pad_makes_a_trigger)
{
	start(COIN "pad1 = lefttrigger:KEY_5");
	tap(plug(TACT_DEVICE_KEYBOARD, "Panel"), KEY_5);
	assert_int_equal(sample("tact_meter_virtual_total", "coin"), 1);
}

SWITCH_TEST(meters_file_that_was_edited_is_read_or_its_fault_is_named)
{
	start_with_file("{\"version\": 1, \"meters\": {\"coin\": {\"total\": 12}}}");
	assert_int_equal(sample("tact_meter_total", "coin"), 12);
	await_sample("tact_meters_saved", "", 1);
	start_with_file("{\"version\": 1, \"meters\": {\"coin\": {\"total\": \"12\"}}}");
	assert_contains(daemon_log(), "the \"total\" of \"coin\" must be a whole number");
}

SWITCH_TEST(no_total_falls_for_a_name_that_is_there_twice_or_a_slip_elsewhere)
{
	static const char *const meters[] = {
		"\"coin\": {\"total\": 5120}, \"coin\": {\"total\": 1}",
		"\"coin\": {\"total\": 5120, \"total\": 1}",
		"\"coin\": {\"total\": 5120}}, \"meters\": {\"coin\": {\"total\": 1}",
		"\"Coin\": {\"total\": \"5120\"}",
		"\"token\": {\"total\": -1} \"coin\" : { \"total\" : 5120 }",
	};

	for (size_t i = 0; i < LENGTH(meters); i++) {
		char text[200];

		snprintf(text, sizeof(text), "{\"version\": 1, \"meters\": {%s}}", meters[i]);
		assert_int_equal(daemon_stop(), 0);
		start_with_file(text);
		await_sample("tact_meters_saved", "", 1);
		assert_contains(read_text(scratch_path(METERS_FILE)),
				"\"coin\": {\"total\": 5120,");
	}
}

SWITCH_TEST(meter_that_may_be_short_is_among_the_notes)
{
	start_with_file(
		"{\"version\": 1, \"meters\": {\"coin\": {\"total\": 2, \"overflows\": 1}}}");
	assert_contains(run_tactctl(0, "doctor"), "the meter \"coin\" may be short");
}

SWITCH_TEST(damaged_meters_are_set_aside_and_newer_ones_left_alone)
{
	const char *newer = "{\"version\": 2}";

	start_with_file("{\"version\": 1, \"meters\": {\"coin\": {\"total\": 4");
	assert_contains(daemon_log(), "meters.json: not JSON: unexpected end of data; it is now ");
	await_sample("tact_meters_saved", "", 1);
	assert_contains(read_text(scratch_path(METERS_FILE)),
			"\"coin\": {\"total\": 4, \"virtual\": 1}");

	start_with_file(newer);
	assert_contains(daemon_log(), "newer than this tactd; it is left as it is");
	assert_int_equal(sample("tact_meters_saved", ""), 0);
	assert_string_equal(read_text(scratch_path(METERS_FILE)), newer);
}

static const char *check_meter(int status, const char *value)
{
	char text[256];

	snprintf(text, sizeof(text), "[device]\nname = *\nmeter = %s\n", value);
	return program_run(status, (const char *[]){ TACTD, "--check-config",
						     scratch_write("m.ini", text), NULL });
}

SWITCH_TEST(meter_setting_is_read_as_people_type_it_or_its_fault_is_named)
{
	assert_contains(check_meter(0, "Coin-1 : key_5 ,coin2:BTN_BASE,"),
			"meter = coin-1:KEY_5, coin2:BTN_BASE\n");
	assert_contains(check_meter(1, "KEY_5"), "such as coin1:KEY_5");
	assert_contains(check_meter(1, "coin:KEY_SPCAE"), "did you mean \"KEY_SPACE\"");
	assert_contains(check_meter(1, "coin:REL_X"), "REL_X is none");
	assert_contains(check_meter(1, "a:KEY_5, a:KEY_5"), "twice");
	assert_contains(check_meter(1, "a:KEY_5\ntext-only = yes"), "would count nothing");
}

SWITCH_TEST(technician_sees_faults_and_leaves_with_the_cabinets_own_controls)
{
	static struct program screen;

	start("stuck-after = 10 ms\n" COIN "[device]\nname = Gun\nplayer = 2");

	int pad = plug(TACT_DEVICE_PAD, "Stick"), panel = plug(TACT_DEVICE_KEYBOARD, "Panel");

	tact_pin_seat(hands, true);
	tact_virtual_control(hands, pad, TACT_PAD_START, 1);
	await_sample("tact_switch_stuck", "PAD_START", 1);
	setenv("TERM", "linux", 1);
	setenv("TACTCTL", TACTCTL, 1);
	program_start(&screen, "/usr/bin/script", "-qec", "\"$TACTCTL\" test --hold 1500",
		      "/dev/null");
	program_expect(&screen, "Press every switch");
	program_expect(&screen, "hold any button");
	assert_contains(screen.text, "STUCK");
	assert_contains(screen.text, "Meters: coin 0");
	assert_contains(screen.text, "MISSING: name = Gun");

	tap(panel, KEY_LEFTALT);
	program_expect(&screen, "good");
	program_expect(&screen, "KEY_LEFTALT");
	chatter(pad, TACT_PAD_WEST);
	program_expect(&screen, "CHATTERS");
	assert_null(strstr(metrics(), "KEY_LEFTALT"));

	/* A switch that fires by itself does not spoil the hold. */
	tact_virtual_control(hands, panel, KEY_1, 1);
	tap(pad, TACT_PAD_WEST);
	tact_virtual_remove(hands, pad);
	program_expect(&screen, "gone");
	let_pass(1600);
	tact_virtual_control(hands, panel, KEY_1, 0);
	program_expect(&screen, "\033[?25h");
	assert_int_equal(program_finish(&screen, 0), 0);
}

SWITCH_TEST(forgotten_test_screen_ends_by_itself)
{
	static struct program screen;

	start("");
	setenv("TERM", "linux", 1);
	setenv("TACTCTL", TACTCTL, 1);
	program_start(&screen, "/usr/bin/script", "-qec", "\"$TACTCTL\" test --idle 300",
		      "/dev/null");
	program_expect(&screen, "\033[?25l");
	program_expect(&screen, "\033[?25h");
	assert_int_equal(program_finish(&screen, 0), 0);
	assert_contains(run_tactctl(1, "test"), "needs a terminal");
}
