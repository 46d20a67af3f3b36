/* Rumble and forces, on devices whose drivers neither keep up nor stop by themselves. */
#include <linux/uinput.h>
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/hid-device.h"
#include "tests/kernel/rig.h"

static const struct design wheel = {
	"Racer",
	.controls = CONTROLS(BTN_TRIGGER, ABS(ABS_X), ABS(ABS_Y)),
	.maximum = 255,
	.ranges = RANGES({ ABS_X, 0, 65535 }),
	.forces = CONTROLS(FF_CONSTANT, FF_SPRING, FF_DAMPER, FF_PERIODIC, FF_SINE, FF_SAW_UP,
			   FF_SAW_DOWN, FF_AUTOCENTER),
};

static uint32_t id_of(const struct gadget *gadget)
{
	return (uint32_t)strtoul(node_status(gadget, "id"), NULL, 10);
}

/* What a wheel's firmware knows. */
struct motor {
	struct ff_effect effects[16];
	uint32_t playing, starts, uploads;
	uint32_t updated; /* a bit for each that has not been started since its last upload */
	int32_t autocentre;
};

static const struct motor *serve(struct gadget *gadget, struct motor *motor)
{
	for (struct input_event event; read(gadget->fd, &event, sizeof(event)) > 0;) {
		struct uinput_ff_upload upload = { .request_id = (uint32_t)event.value };
		struct uinput_ff_erase erase = { .request_id = (uint32_t)event.value };

		if (event.type == EV_UINPUT && event.code == UI_FF_UPLOAD) {
			ioctl(gadget->fd, UI_BEGIN_FF_UPLOAD, &upload);
			motor->effects[upload.effect.id] = upload.effect;
			motor->updated |= 1U << upload.effect.id;
			motor->uploads++;
			ioctl(gadget->fd, UI_END_FF_UPLOAD, &upload);
		} else if (event.type == EV_UINPUT) {
			ioctl(gadget->fd, UI_BEGIN_FF_ERASE, &erase);
			ioctl(gadget->fd, UI_END_FF_ERASE, &erase);
		} else if (event.type == EV_FF && event.code == FF_AUTOCENTER) {
			motor->autocentre = event.value;
		} else if (event.type == EV_FF) {
			motor->playing = (motor->playing & ~(1U << event.code)) |
					 (event.value ? 1U << event.code : 0);
			motor->starts += event.value != 0;
			motor->updated &= event.value ? ~(1U << event.code) : UINT32_MAX;
		}
	}
	return motor;
}

KERNEL_TEST(forces_and_autocentre_reach_the_wheel_and_stop_with_the_seat)
{
	const struct tact_force forces[] = {
		{ TACT_FORCE_CONSTANT, .strength = 1 },
		{ TACT_FORCE_SPRING, .strength = 0.5F, .centre = -1, .dead_band = 1 },
		{ TACT_FORCE_DAMPER, .strength = 1 },
		{ TACT_FORCE_SINE, 30000, .strength = 1, .period_ms = 40 },
	};
	struct motor motor = { 0 };

	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(wheel);
	uint32_t id = id_of(gadget);

	for (uint32_t slot = 0; slot < LENGTH(forces); slot++)
		assert_int_equal(tact_play_force(game->tact, id, slot, &forces[slot]), 0);
	tact_set_autocentre(game->tact, id, 1);
	await(serve(gadget, &motor)->playing == 0xf && motor.autocentre == UINT16_MAX);
	assert_true(motor.effects[0].direction == 0x4000 &&
		    motor.effects[0].u.constant.level == -INT16_MAX);
	assert_true(motor.effects[1].type == FF_SPRING &&
		    motor.effects[1].u.condition[0].center == -INT16_MAX);
	assert_true(motor.effects[2].type == FF_DAMPER &&
		    motor.effects[2].u.condition[0].left_coeff == INT16_MAX);
	assert_true(motor.effects[3].u.periodic.period == 40 &&
		    motor.effects[3].replay.length == 30000);

	tact_play_force(game->tact, id, 0,
			&(struct tact_force){ TACT_FORCE_CONSTANT, .strength = -1 });
	tact_play_force(game->tact, id, 2, NULL);
	await(serve(gadget, &motor)->playing == 0xb &&
	      motor.effects[0].u.constant.level == INT16_MAX);

	game_start("", 0);
	await(serve(gadget, &motor)->playing == 0 && motor.autocentre == 0);
}

KERNEL_TEST(force_and_autocentre_stop_when_the_daemon_is_killed_though_the_wheel_stays_open)
{
	const struct tact_force pull = { TACT_FORCE_CONSTANT, .strength = 1 };
	struct motor motor = { 0 };

	daemon_start_under(BUILD_DIR "/init/tactd-keeper", "");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(wheel);

	/* The first daemon opened the wheel, and the second inherited it. */
	for (int i = 0; i < 2; i++) {
		pid_t daemon = (pid_t)strtol(status_of("/pid"), NULL, 10);

		tact_play_force(game->tact, id_of(gadget), 0, &pull);
		tact_set_autocentre(game->tact, id_of(gadget), 1);
		await(serve(gadget, &motor)->playing && motor.autocentre);
		kill(daemon, SIGKILL);
		await(!serve(gadget, &motor)->playing && kill(daemon, 0) < 0 && !games_have_seat());
		await(serve(gadget, &motor)->autocentre == 0 && games_have_seat());
	}
}

KERNEL_TEST(updates_are_paced_the_newest_wins_and_an_unchanged_one_is_not_sent)
{
	struct tact_force pull = { TACT_FORCE_CONSTANT };
	struct motor motor = { 0 };

	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(wheel);
	uint32_t id = id_of(gadget);
	uint64_t start_us = clock_now_us();

	for (int step = 1; step <= 500; step++, pause_ms(1)) {
		pull.strength = (float)step / 500;
		tact_play_force(game->tact, id, 0, &pull);
		serve(gadget, &motor);
	}
	await(serve(gadget, &motor)->effects[0].u.constant.level == -INT16_MAX);
	assert_in_range(motor.uploads, 2, 1 + (clock_now_us() - start_us) / (6 * US_PER_MS));

	/* It is started again before its length is over, so that only a daemon at work keeps it on. */
	struct motor before = motor;

	assert_in_range(motor.effects[0].replay.length, 3000, 5000);
	await(tact_play_force(game->tact, id, 0, &pull) == 0 &&
	      serve(gadget, &motor)->starts >= before.starts + 2);
	assert_int_equal(motor.uploads, before.uploads);
}

KERNEL_TEST(updated_force_is_started_again_where_the_driver_may_be_memless)
{
	struct design simple = wheel;
	struct motor motor = { 0 };

	simple.forces = CONTROLS(FF_CONSTANT);
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(simple);

	for (uint32_t step = 1; step <= 2; step++) {
		tact_play_force(
			game->tact, id_of(gadget), 0,
			&(struct tact_force){ TACT_FORCE_CONSTANT, .strength = 1 / (float)step });
		await_within(1500, serve(gadget, &motor)->uploads == step && !motor.updated,
			     "started, and not by its renewal");
	}
}

KERNEL_TEST(rumble_leaves_out_a_players_wheel_and_is_gentle_on_one_that_is_named)
{
	struct design rumbling = pad;
	struct motor turner = { 0 }, shaker = { 0 };

	rumbling.forces = CONTROLS(FF_RUMBLE, FF_PERIODIC, FF_SINE, FF_TRIANGLE, FF_SQUARE);
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *base = plug(wheel), *handheld = plug(rumbling);

	assert_string_equal(node_status(handheld, "forces"), "[ ]");
	tact_rumble_player(game->tact, 0, 1, 1, 60000);
	await(serve(handheld, &shaker)->playing);
	settle();
	assert_int_equal(serve(base, &turner)->uploads, 0);
	tact_rumble_device(game->tact, id_of(base), 1, 1, 60000);
	await(serve(base, &turner)->playing);
	assert_in_range(turner.effects[0].u.periodic.magnitude, 1, INT16_MAX / 4);
}

KERNEL_TEST(wave_has_no_negative_magnitude_and_a_saw_still_rises_the_right_way)
{
	struct motor motor = { 0 };

	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(wheel);

	for (uint32_t slot = 0; slot < 2; slot++)
		tact_play_force(game->tact, id_of(gadget), slot,
				&(struct tact_force){ TACT_FORCE_SAW_UP, .strength = slot ? -1 : 1,
						      .period_ms = 100 });
	await(serve(gadget, &motor)->playing == 3);
	for (size_t slot = 0; slot < 2; slot++) {
		assert_int_equal(motor.effects[slot].u.periodic.magnitude, INT16_MAX);
		assert_int_equal(motor.effects[slot].u.periodic.waveform,
				 slot ? FF_SAW_UP : FF_SAW_DOWN);
	}
}

KERNEL_TEST(switch_pad_gets_a_rumble_no_faster_than_it_can_take_one)
{
	struct design design = pad;
	struct motor motor = { 0 };

	design.vendor = 0x057e;
	design.product = 0x2009;
	design.rumbles = true;
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(design);
	uint64_t start_us = clock_now_us();

	for (int step = 1; step <= 60; step++, pause_ms(8)) {
		tact_rumble_player(game->tact, 1, (float)step / 60, 0, 5000);
		serve(gadget, &motor);
	}
	await(serve(gadget, &motor)->effects[0].u.rumble.strong_magnitude == UINT16_MAX);
	assert_in_range(motor.uploads, 2, 1 + (clock_now_us() - start_us) / (60 * US_PER_MS));
}

/* hid-microsoft's report has the strong motor's level in its fifth byte. */
KERNEL_TEST(rumble_that_is_updated_under_ff_memless_ends_with_a_killed_daemon)
{
	daemon_start("");

	struct game *game = game_start("", 0);
	struct hid_device *hid = hid_device_create(
		(struct hid_design){ "Xbox Wireless Controller", BUS_BLUETOOTH, 0x045e, 0x02fd,
				     DESCRIPTOR(HID_GAMEPAD, HID_BUTTONS(16), HID_END) });

	await_gadget(&hid->nodes[0]);
	for (uint8_t level = 50; level <= 100; level += 50) {
		tact_rumble_player(game->tact, 1, (float)level / 100, 0, 60000);
		await(hid_device_last_output(hid)[4] == level);
	}
	daemon_stop(SIGKILL);
	await(hid_device_last_output(hid)[4] == 0);
}
