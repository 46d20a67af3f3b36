/* Sensors, touchpads, batteries, switches, pens, scanners and claims, through tactctl. */
#include <stdio.h>

#include "tests/daemon/tactctl.h"

#define SAMPLE (SOURCE_DIR "/tests/samples/recording-2.jsonl")
#define WATCHING "--json", "--events", "--sensors", "--players", "--bindings", bindings()

static struct program watch;

static const char *bindings(void)
{
	return scratch_write("map.json",
			     "{\"actions\": {\"Look\": \"PAD_GYRO_YAW\", \"Door\": \"SW_LID\","
			     "\"Steer\": \"ABS_X\", \"Ink\": \"ABS_PRESSURE\"}}");
}

static void assert_shows_everything(const char *output)
{
	assert_float_equal(total(output, "frame", "/actions/Look/value"), 9, 0.001);
	assert_float_equal(total(output, "frame", "/actions/Door/presses"), 1, 0);
	assert_contains(output, "\"x\":0,\"y\":0.5,\"z\":-1,");
	assert_contains(output, "\"phase\":\"press\",\"contact\":1,\"x\":0.25,\"y\":0.75");
	assert_contains(output, "\"battery\":40,\"charging\":true");
	assert_contains(output, "\"control\":\"ABS_PRESSURE\",\"value\":0.5");
	assert_contains(output, "\"control\":\"ABS_TILT_X\",\"value\":-0.25");
	assert_contains(output, "{\"type\":\"player\",\"player\":1,\"device\":\"lost\"}");
}

static void start_watch(void)
{
	program_start(&watch, TACTCTL, "watch", WATCHING);
	program_expect(&watch, FOCUSED);
}

static void finish_watch(void)
{
	program_expect(&watch, "\"lost\"");
	assert_int_equal(program_finish(&watch, SIGINT), 0);
	assert_shows_everything(watch.text);
}

GERMAN_TEST(whole_pad_reaches_watch_from_inject_and_from_its_recording)
{
	struct program recorder;

	start_watch();
	program_start(&recorder, TACTCTL, "record", scratch_path("play"));
	program_expect(&recorder, "recording");
	run_tactctl(
		0, "inject", "gyro 0 90 0 100; accelerometer 0 0.5 -1; pad-touch 0 0.25 0.75",
		"pad-lift 0; charge 40; tap SW_LID; pen 0.5 0.5 0.5; axis ABS_TILT_X -0.25; wait 20");
	finish_watch();
	assert_int_equal(program_finish(&recorder, SIGINT), 0);

	assert_shows_everything(run_tactctl(0, "replay", scratch_path("play"), WATCHING));
	start_watch();
	run_tactctl(0, "replay", "--live", scratch_path("play"));
	finish_watch();
}

static void rest(struct tact *hands, int pad)
{
	for (int i = 0; i < 100; i++)
		tact_virtual_sensors(hands, pad, (float[3]){ 0, 3, 0 }, NULL, 10000);
	assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
}

GERMAN_TEST(recording_begins_with_the_drift_that_was_learnt_before_it)
{
	struct tact *hands = tact_connect("hands", TACT_CONTROL | TACT_NO_SEAT);
	int pad = tact_virtual_add(hands, TACT_DEVICE_PAD, NULL);
	struct program recorder;

	rest(hands, pad);
	program_start(&recorder, TACTCTL, "record", scratch_path("play"));
	program_expect(&recorder, "recording");
	tact_virtual_sensors(hands, pad, (float[3]){ 0, 13, 0 }, NULL, 500000);
	assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
	assert_int_equal(program_finish(&recorder, SIGINT), 0);
	tact_disconnect(hands);
	assert_float_equal(total(run_tactctl(0, "replay", scratch_path("play"), WATCHING), "frame",
				 "/actions/Look/value"),
			   5, 0.001);
}

TEST(version_2_sample_replays_whole)
{
	assert_string_equal(run_tactctl(0, "replay", SAMPLE, WATCHING),
			    read_text(SOURCE_DIR "/tests/samples/recording-2.replay"));
}

GERMAN_TEST(battery_is_in_devices_outlasts_a_reload_and_doctor_notes_a_low_one)
{
	struct tact *hands = tact_connect("hands", TACT_CONTROL | TACT_NO_SEAT);

	tact_virtual_battery(hands, tact_virtual_add(hands, TACT_DEVICE_PAD, NULL), 15, false);
	assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
	run_tactctl(0, "reload");

	json_object *devices = json_tokener_parse(run_tactctl(0, "devices", "--json")), *battery;

	assert_int_equal(json_pointer_get(devices, "/0/battery", &battery), 0);
	assert_int_equal(json_object_get_int(battery), 15);
	json_object_put(devices);
	assert_contains(run_tactctl(0, "devices"), "battery 15%");
	assert_contains(run_tactctl(0, "doctor"), "has 15% of its battery left");
	tact_disconnect(hands);
}

GERMAN_TEST(claim_outlasts_a_restart_of_the_daemon_and_is_never_stored)
{
	struct tact *game = tact_connect("game", TACT_CONTROL);

	tact_virtual_add(game, TACT_DEVICE_PAD, &(struct tact_virtual_options){ .serial = "red" });
	update_until(game, tact_device(game, 0));
	assert_int_equal(tact_claim_device(game, tact_device(game, 0)->id, 5), 0);
	update_until(game, tact_device(game, 0)->player == 5);

	assert_int_equal(daemon_stop(), 0);
	update_until(game, tact_player_state(frame, 5) & TACT_PLAYER_MISSING_DEVICE);
	assert_null(strstr(read_text(scratch_path("state/tact/players.json")), "\"player\": 5"));
	daemon_start(NULL);
	update_until(game, tact_player_state(frame, 5) & TACT_PLAYER_REGAINED_DEVICE);
	tact_disconnect(game);
}

TEST(settings_still_a_touchpad_name_a_wheel_and_give_it_a_dead_zone)
{
	daemon_start("--config",
		     scratch_write("ini", "touchpad-pointer = no\n[device]\nkind = joystick\n"
					  "treat-as = Wheel\ndead-zone = 0.5\n"),
		     NULL);
	program_start(&watch, TACTCTL, "watch", WATCHING);
	program_expect(&watch, FOCUSED);
	run_tactctl(0, "inject",
		    "pad-touch 0 0 0; pad-touch 0 1 1; axis ABS_Y 1; axis ABS_X 0.75; wait 20");
	program_expect(&watch, "\"lost\"");
	assert_int_equal(program_finish(&watch, SIGINT), 0);
	assert_float_equal(total(watch.text, "frame", "/pointer/dx"), 0, 0);
	assert_contains(
		watch.text,
		"\"Steer\":{\"held\":true,\"presses\":1,\"releases\":0,\"cancels\":0,\"value\":0.5}");
	assert_int_equal(daemon_stop(), 0);
}

TEST(settings_name_the_separator_and_terminator_and_a_recording_keeps_them)
{
	struct program record;

	daemon_start("--config",
		     scratch_write("scan.ini",
				   "[device]\nname = Scanner\nscanner = yes\n"
				   "scan-separator = key_f8\nscan-terminator = KEY_TAB\n"
				   "scan-pause = 10000 ms\n"),
		     NULL);
	program_start(&record, TACTCTL, "record", scratch_path("scans"));
	program_expect(&record, "ecording");
	program_start(&watch, TACTCTL, "watch", "--json", "--text");
	program_expect(&watch, FOCUSED);
	run_tactctl(0, "inject", "--name", "Scanner", "type ]C101; tap KEY_F8; type \"21\\nx\\t\"");
	program_expect(&watch, "\"scans\":[\"]C101\\u001d21\\rx\"]");
	run_tactctl(0, "inject", "scan \"é\\g7\"");
	program_expect(&watch, "\"scans\":[\"é\\u001d7\"]");
	assert_int_equal(program_finish(&record, SIGTERM), 0);
	assert_int_equal(program_finish(&watch, SIGTERM), 0);
	assert_string_equal(joined_text(watch.text), "");

	const char *replay = run_tactctl(0, "replay", "--json", "--text", scratch_path("scans"));

	assert_contains(replay, "\"]C101\\u001d21\\rx\"");
	assert_contains(replay, "\"é\\u001d7\"");
	assert_null(strstr(daemon_log(), "C101"));
	assert_int_equal(daemon_stop(), 0);
}
