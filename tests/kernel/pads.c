/* Sony's and Nintendo's pads on the kernel's own drivers: one device, with all that it has. */
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/hid-pad.h"
#include "tests/kernel/rig.h"
#include "tests/support/usage.h"

#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --groups=input"
#define GYRO "PAD_GYRO_PITCH; PAD_GYRO_YAW; PAD_GYRO_ROLL"
#define RULES "/run/udev/rules.d/70-tact-pads.rules"

static const struct tact_device *device_of(const struct game *game, const struct hid_pad *hid)
{
	return tact_device_by_id(game->tact,
				 (uint32_t)strtoul(node_status(&hid->buttons, "id"), NULL, 10));
}

static bool has(const struct game *game, const struct hid_pad *hid, uint32_t flags)
{
	const struct tact_device *device = device_of(game, hid);

	return device && (device->flags & flags) == flags;
}

static struct hid_pad *connect_pad(enum hid_model model, uint8_t address, uint16_t bus)
{
	struct hid_pad *hid = hid_pad_create(model, address, bus);

	await(node_is(&hid->sensors, "part_of", hid->buttons.node) &&
	      node_is(&hid->sensors, "reader", "libevdev"));
	if (hid->touchpad.node[0])
		await(node_is(&hid->touchpad, "part_of", hid->buttons.node) &&
		      node_is(&hid->touchpad, "reader", "libevdev"));
	settle();
	return hid;
}

static void disconnect_pad(struct hid_pad *hid)
{
	hid_pad_destroy(hid);
	await(node_is(&hid->buttons, "node", "unlisted") &&
	      node_is(&hid->sensors, "node", "unlisted"));
	settle();
}

static size_t count_devices_of(const struct game *game, uint16_t vendor)
{
	size_t count = 0;

	for (size_t i = 0; tact_device(game->tact, i); i++)
		count += tact_device(game->tact, i)->vendor == vendor;
	return count;
}

static bool shows(const struct hid_pad *hid, const char *pattern, const char *text)
{
	return strcmp(hid_pad_read(hid, pattern), text) == 0;
}

/* The first report only starts the clock. Each is read before the next, so that none can be lost. */
static void turn(struct hid_pad *hid, const float gyro[3], const float accelerometer[3],
		 int reports)
{
	memcpy(hid->state.gyro, gyro, sizeof(hid->state.gyro));
	memcpy(hid->state.accelerometer, accelerometer, sizeof(hid->state.accelerometer));
	for (int i = 0; i <= reports; i++) {
		hid_pad_send(hid, 48000);
		settle();
	}
}

static void assert_sample(const struct game *game, uint32_t type, float x, float y, float z)
{
	const struct tact_record *sample = last_record(game, type, 0);

	assert_float_equal(sample->x, x, 0.02F + fabsf(x) / 100);
	assert_float_equal(sample->y, y, 0.02F + fabsf(y) / 100);
	assert_float_equal(sample->z, z, 0.02F + fabsf(z) / 100);
}

static void assert_sony_turns(struct game *game, struct hid_pad *hid)
{
	tact_capture(game->tact, TACT_CAPTURE_SENSORS);
	settle();
	turn(hid, (float[]){ 100, -50, 25 }, (float[]){ 0.25F, 1, -0.5F }, 10);
	assert_float_equal(heard(game, "PAD_GYRO_PITCH").sum, 48, 0.3F);
	assert_float_equal(heard(game, "PAD_GYRO_YAW").sum, -24, 0.3F);
	assert_float_equal(heard(game, "PAD_GYRO_ROLL").sum, 12, 0.3F);
	assert_sample(game, TACT_RECORD_ACCELEROMETER, 0.25F, 1, -0.5F);
}

static void assert_touchpad_is_the_players(struct game *game, struct hid_pad *hid)
{
	tact_capture(game->tact, TACT_CAPTURE_TOUCHPADS);
	settle();
	hid->state.touching = true;
	hid->state.touch_x = 480;
	hid_pad_send(hid, 0);
	hid->state.touch_x = 960;
	hid->state.click = hid->state.south = true;
	hid_pad_send(hid, 0);
	hid_pad_send(hid,
		     0); /* from Linux 6.2, a DualShock 4's click arrives with the next report */
	await(heard(game, "PAD_TOUCHPAD").held && heard(game, "PAD_SOUTH").held);

	const struct tact_record *finger = last_record(game, TACT_RECORD_FINGER, TACT_PHASE_MOVE);

	assert_float_equal(finger->x, 0.5F, 0.01F);
	assert_int_equal(finger->player, 1);
	assert_int_equal(finger->device, device_of(game, hid)->id);
}

KERNEL_TEST(dualsense_is_one_device_with_gyro_touchpad_lights_and_battery)
{
	daemon_start("");

	struct game *game = game_start(GYRO "; PAD_TOUCHPAD; PAD_SOUTH", 0);
	struct hid_pad *hid = connect_pad(DUALSENSE, 1, BUS_USB);

	await(has(game, hid,
		  TACT_DEVICE_HAS_GYRO | TACT_DEVICE_HAS_TOUCHPAD | TACT_DEVICE_HAS_LIGHT));
	assert_int_equal(count_devices_of(game, 0x054c), 1);
	assert_sony_turns(game, hid);
	assert_touchpad_is_the_players(game, hid);
	assert_int_equal(game->pointer.dx, 300);

	hid->state.battery = 3;
	hid->state.charging = true;
	hid_pad_send(hid, 0);
	await(strstr(shell(TACTCTL " devices"), "battery 35% and charging"));
	await(device_of(game, hid)->battery == 35 && has(game, hid, TACT_DEVICE_CHARGING));

	await(shows(hid, "leds/*player*/brightness", "0 0 1 0 0"));
	tact_claim_device(game->tact, device_of(game, hid)->id, 3);
	tact_set_light(game->tact, 3, 0xff8001);
	await(shows(hid, "leds/*player*/brightness", "1 0 1 0 1"));
	await(shows(hid, "leds/*indicator/multi_intensity", "255 128 1"));
	tact_release_seat(game->tact);
	await(shows(hid, "leds/*indicator/multi_intensity", "0 0 64"));
	await(shows(hid, "leds/*player*/brightness", "0 0 1 0 0"));

	tact_request_seat(game->tact, NULL);
	await(shows(hid, "leds/*indicator/multi_intensity", "255 128 1"));
	daemon_stop(SIGTERM);
	assert_string_equal(hid_pad_read(hid, "leds/*indicator/multi_intensity"), "0 0 64");
}

KERNEL_TEST(pad_is_the_same_player_over_usb_and_bluetooth_and_its_unplug_cancels)
{
	daemon_start("");

	struct game *game = game_start("PAD_TOUCHPAD", 0);
	struct hid_pad *first = connect_pad(DUALSENSE, 1, BUS_USB);
	struct hid_pad *second = connect_pad(DUALSENSE, 2, BUS_USB);
	uint32_t key = device_of(game, second)->key;

	second->state.click = true;
	hid_pad_send(second, 0);
	await(heard(game, "PAD_TOUCHPAD").held);
	assert_int_equal(last_record(game, TACT_RECORD_BUTTON, 0)->player, 2);
	disconnect_pad(second);
	assert_edges(heard(game, "PAD_TOUCHPAD"), 1, 1, 1);
	disconnect_pad(first);
	assert_int_equal(count_devices_of(game, 0x054c), 0);

	second = connect_pad(DUALSENSE, 2, BUS_BLUETOOTH);
	assert_int_equal(device_of(game, second)->player, 2);
	assert_int_equal(device_of(game, second)->key, key);
	await(shows(second, "leds/*player*/brightness", "0 1 0 1 0"));
	assert_int_equal(device_of(game, connect_pad(DUALSENSE, 3, BUS_USB))->player, 1);
}

/* Other things wake the daemon now and then, but a thousand reports would do so far more often. */
KERNEL_TEST(sensors_do_not_wake_the_daemon_until_a_game_binds_them)
{
	struct hid_pad *hid = hid_pad_create(DUALSENSE, 1, BUS_USB);

	shell("udevadm settle");
	daemon_start("");

	struct game *game = game_start("PAD_SOUTH", 0);

	hid_pad_send(hid, 0);
	await_gadget(&hid->touchpad);
	await(!node_is(&hid->buttons, "battery", "100"));
	settle();

	long wakes = status_number(daemon_pid, "voluntary_ctxt_switches:");

	for (int i = 0; i < 1000; i++) {
		hid->state.gyro[1] = (float)(i % 100);
		hid_pad_send(hid, 100);
		pause_ms(i % 5 == 0);
	}
	assert_in_range(status_number(daemon_pid, "voluntary_ctxt_switches:") - wakes, 0, 10);

	tact_map_define(game->map, "Look", "PAD_GYRO_YAW");
	tact_remap(game->tact, game->context, game->map);
	settle();
	turn(hid, (float[]){ 0, 125, 0 }, (float[]){ 0, 1, 0 }, 2);
	assert_float_equal(heard(game, "Look").sum, 12, 0.1F);
	assert_false(game->overflowed);
}

KERNEL_TEST(lights_without_access_are_one_warning_and_the_udev_rule_cures_it)
{
	daemon_start_under(AS_NOBODY, "");

	struct game *game = game_start("PAD_SOUTH", 0);
	struct hid_pad *hid = connect_pad(DUALSENSE, 1, BUS_USB);

	await(strstr(game->warnings, "70-tact-pads.rules"));
	tact_set_light(game->tact, 1, 0x010203);
	hid->state.south = true;
	hid_pad_send(hid, 0);
	await(heard(game, "PAD_SOUTH").held);
	assert_contains(shell(TACTCTL " doctor"), "cannot set the lights");
	await(count_of(daemon_log(), "cannot set the lights") == 1);

	shell("install -D " SOURCE_DIR "/udev/70-tact-pads.rules " RULES
	      "; udevadm control --reload; "
	      "udevadm trigger -c add -s leds; udevadm settle; rm " RULES
	      "; udevadm control --reload");
	await(shows(hid, "leds/*indicator/multi_intensity", "1 2 3"));
	await(!strstr(status_of("/problems"), "lights"));
}

KERNEL_TEST(dualshock_4_has_its_nodes_in_another_order_and_three_lights_for_a_colour)
{
	daemon_start("[device]\nname = *Touchpad\ntouchpad-pointer = no");

	struct game *game = game_start(GYRO "; PAD_TOUCHPAD; PAD_SOUTH", 0);
	struct hid_pad *hid = connect_pad(DUALSHOCK4, 1, BUS_USB);

	assert_int_equal(count_devices_of(game, 0x054c), 1);
	assert_sony_turns(game, hid);
	assert_touchpad_is_the_players(game, hid);
	assert_int_equal(game->pointer.dx, 0);
	assert_false(heard(game, TACT_UI_CLICK).held);

	tact_set_light(game->tact, 0, 0x010203);
	await(shows(hid, "leds/*:red/brightness", "1") &&
	      shows(hid, "leds/*:blue/brightness", "3"));
}

KERNEL_TEST(map_names_the_pad_and_not_the_part_that_was_made_first)
{
	daemon_start("");

	struct gadget *sensors = gadget_create(in_port(pad_sensors, "usb-1/input1"));
	struct gadget *buttons = plug(in_port(pad, "usb-1/input0"));

	await(node_is(sensors, "part_of", buttons->node));

	pid_t mapper = spawn("exec " TACTCTL " map >" RIG_FOLDER "/mapped 2>&1");

	for (size_t asked = 1; asked <= 21; asked++) {
		await(count_of(shell("cat " RIG_FOLDER "/mapped"), ": ") == asked);
		tap(buttons, BTN_SOUTH);
	}
	finish(mapper, 0);
	assert_contains(shell("cat " RIG_FOLDER "/mapped"), "name = \"Pad\"\n");
}

KERNEL_TEST(dualshock_3_has_only_an_accelerometer_with_no_clock)
{
	daemon_start("[device]\nids = 054c:0268\nplayer = 3");

	struct game *game = game_start("", 0);
	struct hid_pad *hid = connect_pad(DUALSHOCK3, 1, BUS_USB);

	tact_capture(game->tact, TACT_CAPTURE_SENSORS);
	settle();
	turn(hid, (float[3]){ 0 }, (float[]){ 0.5F, 0, -1 }, 0);
	assert_sample(game, TACT_RECORD_ACCELEROMETER, 0.5F, 1, 0);
	assert_int_equal(count_records(game, TACT_RECORD_GYRO, 0, 0), 0);
	assert_false(has(game, hid, TACT_DEVICE_HAS_GYRO));
	await(shows(hid, "leds/*sony*/brightness", "0 0 1 0"));
}

KERNEL_TEST(switch_pad_gives_sdls_axes_and_a_battery_that_has_only_a_word)
{
	daemon_start("[device]\nids = 057e:2009\nplayer = 2");

	struct game *game = game_start(GYRO, 0);
	struct hid_pad *hid = connect_pad(SWITCH_PRO, 1, BUS_BLUETOOTH);

	tact_capture(game->tact, TACT_CAPTURE_SENSORS);
	settle();
	hid->state.battery = 1;
	turn(hid, (float[]){ 100, 50, 25 }, (float[]){ 0.25F, 0.5F, 1 }, 3);
	assert_sample(game, TACT_RECORD_GYRO, -50, 25, -100);
	assert_sample(game, TACT_RECORD_ACCELEROMETER, -0.5F, 1, -0.25F);
	/* Twelve samples that are 5 ms apart, of which the first only starts the clock. */
	assert_float_equal(heard(game, "PAD_GYRO_ROLL").sum, -100 * 0.055F, 0.05F);
	assert_float_equal(heard(game, "PAD_GYRO_YAW").sum, 25 * 0.055F, 0.05F);
	await(node_is(&hid->buttons, "battery", "20"));
	await(shows(hid, "leds/*green:player*/brightness", "1 1 0 0"));
}
