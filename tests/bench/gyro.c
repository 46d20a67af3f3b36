#include "tests/bench/gyro.h"

#include <stdio.h>
#include <unistd.h>

#include "tests/bench/side.h"

#define ROUNDS 9
#define SAMPLES 1000
#define PERIOD_NS 1e6

struct gyro_side {
	struct side side;
	struct gadget *sensors[GYRO_PADS];
	uint32_t clock_us;
};

static struct gyro_side ours = { { "gyro", BUILD_DIR "/tests/bench/reader-gyro-tact", "" } };
static struct gyro_side peer = { { "gyro-loop", BUILD_DIR "/tests/bench/reader-gyro-evdev" } };

/* As on a real pad, every axis but the counted one trembles. */
static void send_samples(struct gyro_side *gyro)
{
	gyro->clock_us += GYRO_STEP_US;

	int32_t tremor = (int32_t)(gyro->clock_us / GYRO_STEP_US % 7);
	const struct input_event report[] = {
		{ .type = EV_ABS, .code = ABS_X, .value = tremor },
		{ .type = EV_ABS, .code = ABS_Y, .value = 100 + tremor },
		{ .type = EV_ABS, .code = ABS_Z, .value = tremor },
		{ .type = EV_ABS, .code = ABS_RX, .value = 200 + tremor },
		{ .type = EV_ABS, .code = ABS_RY, .value = GYRO_YAW_RATE * 10 },
		{ .type = EV_ABS, .code = ABS_RZ, .value = tremor },
		{ .type = EV_MSC, .code = MSC_TIMESTAMP, .value = (int32_t)gyro->clock_us },
		{ .type = EV_SYN },
	};

	for (size_t i = 0; i < GYRO_PADS; i++)
		require(write(gyro->sensors[i]->fd, report, sizeof(report)) > 0);
}

static void create_devices(struct gyro_side *gyro)
{
	struct side *side = &gyro->side;

	side->gadgets[NODE_KEYBOARD] = gadget_create(in_port(keyboard, side->name));
	side->gadgets[NODE_MOUSE] = gadget_create(in_port(mouse, side->name));
	for (size_t i = 0; i < GYRO_PADS; i++) {
		side->gadgets[NODE_PAD] = gadget_create(in_port(pad, side->name));
		gyro->sensors[i] = gadget_create(in_port(pad_sensors, side->name));
	}
}

/* It spins, since the guest cannot sleep so briefly. Gives the mean cost of a frame. */
static double stream_us(struct gyro_side *gyro)
{
	struct side *side = &gyro->side;

	side_order(side, "frames 1");

	double start_ns = read_ns(CLOCK_MONOTONIC), due_ns = start_ns, now_ns = start_ns;

	for (int i = 0; i < SAMPLES; i++) {
		while ((now_ns = read_ns(CLOCK_MONOTONIC)) < due_ns)
			continue;
		send_samples(gyro);
		due_ns = MAX(due_ns + PERIOD_NS, now_ns);
	}
	side->tally.seconds += (now_ns - start_ns) / 1e9;
	pause_ms(20);

	struct answer answer = side_jump(side, &now_ns);

	require(answer.motion > 0 && answer.motion <= SAMPLES * GYRO_PADS);
	side->tally.sent += SAMPLES * GYRO_PADS;
	side->tally.received += answer.motion;
	return answer.figure / 1e3;
}

void measure_gyro(void)
{
	struct row row = { "update_gyro", "us", "evdev loop", 1 };

	create_devices(&ours);
	create_devices(&peer);
	program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
	side_use_cpu(READERS_CPU);
	side_start(&ours.side);
	side_start(&peer.side);
	side_use_cpu(WRITERS_CPU);

	/* A sensor's first sample only starts its clock. */
	stream_us(&ours);
	stream_us(&peer);
	ours.side.tally = peer.side.tally = (struct tally){ 0 };
	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&row.tact, stream_us(&ours));
		samples_add(&row.baseline, stream_us(&peer));
	}
	snprintf(row.note, sizeof(row.note),
		 "Four pads at %.0f Hz. Of %.0f samples tact lost %.0f, and the peer %.0f.",
		 ours.side.tally.sent / GYRO_PADS / ours.side.tally.seconds, ours.side.tally.sent,
		 ours.side.tally.sent - ours.side.tally.received,
		 peer.side.tally.sent - peer.side.tally.received);
	row_print(&row);
}
