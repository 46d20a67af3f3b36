/* A packet of a client's last several commands. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "common/file.h"
#include "libclient/command/command.h"
#include "tests/support/rig.h"

#define TICKS 600
#define HOUR 216000

static struct tact_command played[TICKS];
static uint8_t bytes[2 * TACT_COMMAND_MAX_BYTES * TACT_PACKET_MAX_COMMANDS];

static void take_command(unsigned tick)
{
	tact_begin_tick(rig.game);
	played[tick] = tact_command(rig.game, rig.player);
	played[tick].tick += HOUR;
	played[tick].sequence += HOUR;
}

/* Ten seconds of a shooter, an hour in: walking, jumping, firing, and flicks of the mouse. */
static void play_shooter(unsigned moving_ticks_in_60)
{
	unsigned short seed[3] = { 27 };
	float yaw = 0.3F, speed = 0;

	define("Jump", "KEY_SPACE");
	define("Fire", "BTN_LEFT");
	define("Forward", "KEY_W, -KEY_S");
	define("Yaw", "REL_X*0.1");
	define("Pitch", "REL_Y*0.1");
	update();
	for (unsigned i = 0; i < TICKS; i++) {
		pass_ms(7);
		if (i % 45 == 0)
			set(KEY_W, i % 90 == 0);
		if (i % 100 == 10 || i % 100 == 16)
			set(KEY_SPACE, i % 100 == 10);
		if (i % 70 == 30 || i % 70 == 50)
			set(BTN_LEFT, i % 70 == 30);
		speed += (float)(nrand48(seed) % 7 - 3) - speed / 8;
		if (i % 60 < moving_ticks_in_60)
			tact_virtual_motion(rig.game, rig.mouse, roundf(speed),
					    (float)(nrand48(seed) % 3 - 1));
		pass_ms(10);
		yaw += tact_axis(update(), rig.player, "Yaw") / 100;
		tact_set_view(rig.game, rig.player, (float[]){ 0, sinf(yaw), 0, cosf(yaw) });
		take_command(i);
	}
}

static int round_trip(const struct tact_command *commands, size_t count)
{
	static struct tact_command decoded[TACT_PACKET_MAX_COMMANDS];
	int size = tact_packet_encode(commands, count, bytes, 2 * TACT_COMMAND_MAX_BYTES * count);

	assert_true(size > 0);
	assert_int_equal(tact_packet_decode(decoded, count, bytes, (size_t)size), count);
	assert_memory_equal(decoded, commands, count * sizeof(*commands));
	return size;
}

/* Prints the mean sizes, and returns the ratio. */
static double cost_of_eight(const char *name)
{
	int one = 0, eight = 0, count = TICKS - 7;

	for (int i = 0; i < count; i++) {
		one += tact_command_encode(&played[i + 7], bytes, sizeof(bytes));
		eight += round_trip(&played[i], 8);
	}
	printf("# %s: one command %.0f bytes, a packet of eight %.0f, %.2f times\n", name,
	       (double)one / count, (double)eight / count, (double)eight / one);
	return (double)eight / one;
}

enum {
	MOUSE = 1,
	VIEW = 2,
	STICK_8 = 4,
	STICK_16 = 8,
	ROLL = 16,
	SDL_PAD = 32,
	Z_UP = 64,
	CURVE = 128
};

/* A thumb that wanders and trembles, as the daemon or SDL scales it. */
static void move_stick(unsigned uses, unsigned tick, unsigned short seed[3])
{
	double half = uses & STICK_16 ? 32768 : 128, time = tick / 60.0;
	double length = 0.65 + 0.3 * sin(1.7 * time), angle = 2 * time + sin(3.1 * time);

	for (int i = 0; i < 2; i++) {
		double level = length * (i ? sin(angle) : cos(angle)) + (erand48(seed) - 0.5) / 100;
		double counts = round(level * half);

		set(i ? TACT_PAD_LEFT_Y : TACT_PAD_LEFT_X,
		    (float)(counts / (half - (counts > 0 || uses & SDL_PAD))));
	}
}

static void look(unsigned uses, float yaw, float pitch)
{
	float sy = sinf(yaw / 2), cy = cosf(yaw / 2), sp = sinf(pitch / 2), cp = cosf(pitch / 2);
	float q[4] = { cy * sp, sy * cp, -sy * sp, cy * cp };
	float s = uses & ROLL ? sinf(yaw / 9) : 0, c = sqrtf(1 - s * s);

	tact_set_view(rig.game, rig.player,
		      uses & Z_UP ? (float[]){ q[2], q[0], q[1], q[3] } :
				    (float[]){ c * q[0] + s * q[1], c * q[1] - s * q[0],
					       c * q[2] + s * q[3], c * q[3] - s * q[2] });
}

/* Ten seconds, an hour in, in which whatever is used never rests. */
static void play_session(unsigned uses)
{
	unsigned short seed[3] = { 6 };
	float yaw = 0, pitch = 0, speed[2] = { 0 };

	define("Jump", "KEY_SPACE");
	define("Right", "KEY_D, -KEY_A, PAD_LEFT_X");
	define("Forward", "KEY_W, -KEY_S, -PAD_LEFT_Y");
	if (uses & CURVE) {
		tact_map_set_option(rig.map, "Right", "curve", 2);
		tact_map_set_option(rig.map, "Forward", "curve", 2);
	}
	define("Yaw", "REL_X*0.1");
	define("Pitch", "REL_Y*0.1");
	update();
	for (unsigned i = 0; i < TICKS; i++) {
		pass_ms(7);
		if (i % 50 == 10 || i % 50 == 16)
			set(KEY_SPACE, i % 50 == 10);
		if (uses & (STICK_8 | STICK_16))
			move_stick(uses, i, seed);
		else if (i % 30 == 0)
			set(KEY_W, i % 60 == 0);
		speed[0] += (float)(nrand48(seed) % 13 - 6) - speed[0] / 8;
		speed[1] += (float)(nrand48(seed) % 7 - 3) - speed[1] / 4;
		if (uses & MOUSE)
			tact_virtual_motion(rig.game, rig.mouse, roundf(speed[0]),
					    roundf(speed[1]));
		pass_ms(10);
		yaw -= tact_axis(update(), rig.player, "Yaw") * (float)M_PI / 180;
		pitch -= tact_axis(rig.frame, rig.player, "Pitch") * (float)M_PI / 180;
		if (uses & VIEW)
			look(uses, yaw, pitch);
		take_command(i);
	}
}

#define COST_TEST(name, uses, ratio)                          \
	LOCAL_TEST(size_of_eight_commands_with_##name)        \
	{                                                     \
		play_session(uses);                           \
		assert_true(cost_of_eight(#name) <= (ratio)); \
	}

COST_TEST(keys, 0, 2)
COST_TEST(mouse, MOUSE, 2)
COST_TEST(stick_of_8_bits, STICK_8, 2)
COST_TEST(stick_of_16_bits, STICK_16, 2)
COST_TEST(stick_from_sdl, STICK_16 | SDL_PAD, 2)
COST_TEST(mouse_and_view, MOUSE | VIEW, 2)
COST_TEST(mouse_and_view_with_z_up, MOUSE | VIEW | Z_UP, 2)
COST_TEST(mouse_and_view_and_stick_of_8_bits, STICK_8 | MOUSE | VIEW, 2)
COST_TEST(mouse_and_view_and_stick_of_16_bits, STICK_16 | MOUSE | VIEW, 2)

/* These two miss the aim, since no counts or angles give their floats. */
COST_TEST(stick_with_a_curve, STICK_16 | CURVE, 3)
COST_TEST(mouse_and_view_that_rolls, MOUSE | VIEW | ROLL, 3)

LOCAL_TEST(eight_commands_of_a_shooter_cost_at_most_twice_what_one_does)
{
	play_shooter(60);
	assert_true(cost_of_eight("a view with only yaw") <= 2);
}

LOCAL_TEST(packet_keeps_any_commands_in_any_order)
{
	unsigned short seed[3] = { 1 };
	struct tact_command commands[TACT_PACKET_MAX_COMMANDS];

	play_shooter(30);
	for (size_t round = 0; round < 200; round++) {
		size_t count = 1 + round % TACT_PACKET_MAX_COMMANDS;

		for (size_t i = 0; i < count; i++) {
			commands[i] = played[nrand48(seed) % TICKS];
			commands[i].slots[nrand48(seed) % 16 + 16] = (struct tact_slot){
				(float)jrand48(seed) / 977,
				(uint32_t)jrand48(seed) | 1,
				.held = 1,
			};
			commands[i].pointer.dx = (int32_t)jrand48(seed);
			commands[i].tick <<= nrand48(seed) % 48;
		}
		round_trip(commands, count);
	}
}

LOCAL_TEST(packet_keeps_sticks_and_views_that_change_their_form)
{
	static const float odd[] = { 0, -0.0F, 1, -1, 0.5F, 1e-40F, 3e38F };
	unsigned short seed[3] = { 2 };

	play_session(STICK_8 | MOUSE | VIEW);
	for (size_t round = 0; round < 2000; round++) {
		struct tact_command commands[8];

		memcpy(commands, &played[nrand48(seed) % (TICKS - 8)], sizeof(commands));
		for (size_t i = 1; i < 8; i++) {
			struct tact_slot *slot = &commands[i].slots[nrand48(seed) % 6];
			float other = commands[i - 1].slots[nrand48(seed) % 6].value;
			float *view = commands[i].view;

			if (slot->held && other != 0)
				slot->value = other;
			if (nrand48(seed) % 4 == 0)
				SWAP(view[0], view[1 + round % 3]);
			if (nrand48(seed) % 4 == 0)
				view[round % 4] = odd[(size_t)nrand48(seed) % LENGTH(odd)];
		}
		round_trip(commands, 8);
	}
}

LOCAL_TEST(bad_packet_is_refused_and_leaves_the_commands_untouched)
{
	struct tact_command commands[8] = { { .tick = 7 } };

	play_shooter(30);

	size_t size = (size_t)round_trip(&played[5], 8);

	for (size_t cut = 0; cut <= size + 1; cut += cut + 1 == size ? 2 : 1)
		assert_int_equal(tact_packet_decode(commands, 8, bytes, cut), -EBADMSG);
	assert_int_equal(tact_packet_decode(commands, 7, bytes, size), -ENOSPC);
	bytes[0]++;
	assert_int_equal(tact_packet_decode(commands, 8, bytes, size), -EPROTONOSUPPORT);
	assert_int_equal(commands[0].tick, 7);
	assert_int_equal(tact_packet_encode(played, 0, bytes, sizeof(bytes)), -EINVAL);
	assert_int_equal(tact_packet_encode(played, 8, bytes, 10), -ENOSPC);
}

LOCAL_TEST(whatever_decodes_from_a_damaged_packet_survives_another_trip)
{
	static struct tact_command commands[TACT_PACKET_MAX_COMMANDS];
	unsigned short seed[3] = { 3 };
	uint8_t whole[999], damaged[sizeof(whole)];
	size_t accepted = 0;

	play_session(STICK_16 | MOUSE | VIEW);

	size_t size = (size_t)tact_packet_encode(&played[5], 8, whole, sizeof(whole));

	for (size_t round = 0; round < 20000; round++) {
		memcpy(damaged, whole, size);
		for (size_t i = 0; i < 2; i++)
			damaged[(size_t)nrand48(seed) % size] ^= (uint8_t)(1 << nrand48(seed) % 8);

		int count = tact_packet_decode(commands, LENGTH(commands), damaged, size);

		if (count > 0)
			accepted += round_trip(commands, (size_t)count) > 0;
	}
	assert_in_range(accepted, 1000, 19000);
}

LOCAL_TEST(version_1_sample_decodes)
{
	struct tact_command commands[8];
	uint32_t view_hash = 0;
	char *sample;
	size_t size;

	play_session(STICK_16 | MOUSE | VIEW);
	assert_int_equal(file_read(SOURCE_DIR "/tests/samples/packet-1.bin", 999, &sample, &size),
			 0);
	assert_int_equal(tact_packet_decode(commands, 8, sample, size), 8);
	for (size_t i = 0; i < 8; i++) {
		assert_int_equal(commands[i].tick, played[5 + i].tick);
		assert_int_equal(commands[i].pointer.dx, played[5 + i].pointer.dx);
		assert_memory_equal(commands[i].slots, played[5 + i].slots,
				    sizeof(commands->slots));
		for (size_t j = 0; j < 4; j++) {
			assert_near(commands[i].view[j], played[5 + i].view[j]);
			view_hash = 31 * view_hash + float_bits(commands[i].view[j]);
		}
	}

	/* The session's own view depends on sinf(), but the decoded bits must not. */
	assert_int_equal(view_hash, 0x2ec051fb);
	free(sample);
}
