/* A packet of a client's last several commands. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "common/file.h"
#include "tests/support/rig.h"

#define TICKS 600
#define HOUR 216000

static struct tact_command played[TICKS];
static uint8_t bytes[2 * TACT_COMMAND_MAX_BYTES * TACT_PACKET_MAX_COMMANDS];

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
		tact_begin_tick(rig.game);
		played[i] = tact_command(rig.game, rig.player);
		played[i].tick += HOUR;
		played[i].sequence += HOUR;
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

static void assert_eight_cost_at_most_twice_one(void)
{
	int one = 0, eight = 0, count = TICKS - 7;

	for (int i = 0; i < count; i++) {
		one += tact_command_encode(&played[i + 7], bytes, sizeof(bytes));
		eight += round_trip(&played[i], 8);
	}
	printf("# one command: %d bytes; a packet of eight: %d\n", one / count, eight / count);
	assert_true(eight <= 2 * one);
}

LOCAL_TEST(eight_typical_commands_cost_at_most_twice_what_one_does)
{
	play_shooter(30);
	assert_eight_cost_at_most_twice_one();
}

LOCAL_TEST(so_do_eight_of_a_camera_that_never_rests)
{
	play_shooter(60);
	assert_eight_cost_at_most_twice_one();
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

LOCAL_TEST(version_1_sample_decodes)
{
	struct tact_command commands[8];
	char *sample;
	size_t size;

	play_shooter(30);
	assert_int_equal(file_read(SOURCE_DIR "/tests/samples/packet-1.bin", 999, &sample, &size),
			 0);
	assert_int_equal(tact_packet_decode(commands, 8, sample, size), 8);
	for (size_t i = 0; i < 8; i++) {
		assert_int_equal(commands[i].tick, played[5 + i].tick);
		assert_int_equal(commands[i].pointer.dx, played[5 + i].pointer.dx);
		assert_near(commands[i].view[1], played[5 + i].view[1]);
		assert_memory_equal(commands[i].slots, played[5 + i].slots,
				    sizeof(commands->slots));
	}
	free(sample);
}
