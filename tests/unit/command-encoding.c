#include <errno.h>
#include <math.h>

#include "tests/support/map.h"
#include "tests/support/scratch.h"

/* An hour into a game at 60 Hz: walking, jumping, looking around and moving the pointer. */
static const struct tact_command typical = {
	.tick = 216000,
	.sequence = 216001,
	.fingerprint = 0x04030201,
	.view = { 0.5F, -0.5F, 0.5F, 0.5F },
	.pointer = { .x = 960, .y = 540, .dx = 12, .dy = -3 },
	.slots = { [1] = { .value = 1, .presses = 1, .down = 0x1234, .held = 1 },
		   [2] = { .value = -0.75F, .down = UINT16_MAX, .held = 1 } },
};

/* Version 1 of the encoding. Each release must read it as it is. */
static const char typical_bytes[] = "\x01\x1a\x02\x01\x02\x03\x04\xc0\x97\x0d\x02"
				    "\0\0\0\x3f\0\0\0\xbf\0\0\0\x3f\0\0\0\x3f"
				    "\0\0\x70\x44\0\0\x07\x44\x18\x05"
				    "\x61\x06\x34\x12\xe2\x01\0\0\x40\xbf";

static int round_trip(const struct tact_command *command)
{
	uint8_t bytes[TACT_COMMAND_MAX_BYTES];
	struct tact_command decoded;
	int size = tact_command_encode(command, bytes, sizeof(bytes));

	assert_true(size > 0);
	assert_int_equal(tact_command_decode(&decoded, bytes, (size_t)size), 0);
	assert_memory_equal(&decoded, command, offsetof(struct tact_command, reserved));
	return size;
}

/* Small numbers, where the special forms are, as often as large ones. */
static uint32_t any_count(unsigned short seed[3])
{
	return (uint32_t)((uint64_t)(uint32_t)jrand48(seed) >> nrand48(seed) % 33);
}

static float any_float(unsigned short seed[3])
{
	uint32_t bits = (uint32_t)jrand48(seed);
	float choices[] = { 0, 0, -0.0F, 1, -1, (float)(nrand48(seed) % 999 - 500) / 120, 0 };

	memcpy(&choices[6], &bits, sizeof(bits));

	float choice = choices[nrand48(seed) % 7];

	return isfinite(choice) ? choice : 0;
}

MAP_TEST(version_1_sample_decodes_and_encodes)
{
	char bytes[sizeof(typical_bytes) - 1];

	assert_int_equal(tact_command_encode(&typical, bytes, sizeof(bytes)), sizeof(bytes));
	assert_memory_equal(bytes, typical_bytes, sizeof(bytes));
	assert_int_equal(round_trip(&typical), 47);
	assert_int_equal(tact_command_encode(&typical, bytes, sizeof(bytes) - 1), -ENOSPC);
}

TEST(version_4_sample_has_a_tap_in_the_negative_direction)
{
	const char *bytes = read_text(SOURCE_DIR "/tests/samples/command-4.bin");
	struct tact_command command;

	assert_int_equal(tact_command_decode(&command, bytes, 15), 0);
	assert_true(command.tick == 7 && command.negative_taps == 1 << 1);
	assert_true(command.slots[1].presses == 1 && command.slots[1].down == 0x1234);
	assert_int_equal(round_trip(&command), 15);
}

MAP_TEST(fingerprint_is_the_same_in_every_release)
{
	tact_map_define(*state, "Jump", "KEY_SPACE");
	assert_int_equal(tact_map_fingerprint(*state), 0xa5671cf8);
}

MAP_TEST(sizes_are_as_documented)
{
	struct tact_slot analogue = { 0.3F, 1, 1, 1, 5, 1 };
	struct tact_command command = { .tick = 216000, .sequence = 216000, .view[3] = 1 };

	assert_int_equal(round_trip(&command), 11);
	command.pointer = (struct tact_pointer){ .x = 960, .y = 540 };
	assert_int_equal(round_trip(&command), 19);
	command.slots[31] = (struct tact_slot){ .value = 1, .down = UINT16_MAX, .held = 1 };
	assert_int_equal(round_trip(&command), 21);

	command = typical;
	command.tick = command.sequence = 30 * 24 * 216000;
	command.pointer = (struct tact_pointer){ 1, 1, 8000, -8000, 3, -3 };
	command.slots[1] = command.slots[2] = analogue;
	assert_int_equal(round_trip(&command), 60);

	command.tick = UINT64_MAX;
	command.sequence = command.flags = INT32_MAX;
	command.pointer = (struct tact_pointer){ 1, 1, INT32_MIN, INT32_MAX, 1e-9F, 1e30F };
	analogue.presses = analogue.releases = analogue.cancels = UINT32_MAX;
	for (size_t i = 0; i < TACT_SLOTS; i++)
		command.slots[i] = analogue;
	assert_int_equal(round_trip(&command), 807);
}

MAP_TEST(any_command_survives_bit_for_bit)
{
	unsigned short seed[3] = { 1, 2, 3 };
	struct tact_command command = { 0 };

	round_trip(&command);
	for (size_t round = 0; round < 20000; round++) {
		command.tick = (uint64_t)any_count(seed) * any_count(seed);
		command.sequence = any_count(seed);
		command.flags = any_count(seed);
		command.view[round % 4] = any_float(seed);
		command.pointer.x = any_float(seed);
		command.pointer.dy = (int32_t)any_count(seed);
		command.pointer.wheel = any_float(seed);
		command.pointer.hwheel = any_float(seed);
		command.slots[round % TACT_SLOTS] = (struct tact_slot){
			any_float(seed), any_count(seed),	    any_count(seed),
			any_count(seed), (uint16_t)any_count(seed), any_count(seed) & 1,
		};
		round_trip(&command);
	}
}

static void assert_refused(const void *bytes, size_t size, int code, const char *cause)
{
	struct tact_command command = { .tick = 7 };

	assert_int_equal(tact_command_decode(&command, bytes, size), code);
	assert_contains(tact_error(), cause);
	assert_int_equal(command.tick, 7);
	assert_int_equal(command.fingerprint, 0);
}

MAP_TEST(truncated_oversized_and_newer_commands_are_refused)
{
	for (size_t size = 0; size < sizeof(typical_bytes) - 1; size++)
		assert_refused(typical_bytes, size, -EBADMSG, "cut short");
	assert_refused(typical_bytes, sizeof(typical_bytes), -EBADMSG, "bytes follow");
	assert_refused("\x03", 1, -EPROTONOSUPPORT, "tact_wide_decode()");
	assert_refused("\x05", 1, -EPROTONOSUPPORT, "version 5");
	assert_refused("\x81", 1, -EPROTONOSUPPORT, "tact_packet_decode()");
	assert_refused("\1\0\0abcd\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\1", 18, -EBADMSG,
		       "too large");
	assert_refused("\1\0\2abcd\0\0\x21\0\x21\0", 13, -EBADMSG, "out of order");
}

MAP_TEST(values_that_are_not_finite_go_neither_way)
{
	struct tact_command command = typical;
	char bytes[TACT_COMMAND_MAX_BYTES];

	command.pointer.wheel = NAN;
	assert_int_equal(tact_command_encode(&command, bytes, sizeof(bytes)), -EINVAL);
	assert_refused("\1\0\1abcd\0\0\xc0\0\0\0\x80\x7f", 15, -EBADMSG, "not finite");
}

MAP_TEST(whatever_decodes_from_damaged_bytes_is_a_sound_command)
{
	unsigned short seed[3] = { 4, 5, 6 };
	size_t accepted = 0;

	for (size_t round = 0; round < 20000; round++) {
		char bytes[sizeof(typical_bytes) - 1];
		struct tact_command command;

		memcpy(bytes, typical_bytes, sizeof(bytes));
		for (size_t i = 0; i < 3; i++)
			bytes[(size_t)nrand48(seed) % sizeof(bytes)] = (char)nrand48(seed);
		if (tact_command_decode(&command, bytes, sizeof(bytes)) == 0)
			accepted += round_trip(&command) > 0;
	}
	assert_in_range(accepted, 1000, 19000);
}

MAP_TEST(command_reads_by_name_with_its_own_map_alone)
{
	struct tact_map *map = *state;
	struct tact_command command = typical;

	tact_map_define(map, "Jump", "KEY_SPACE");
	tact_map_define(map, "Move", "PAD_LEFT_X");
	assert_false(tact_command_held(&command, map, "Jump"));
	assert_false(tact_command_held(&(struct tact_command){ 0 }, map, "Jump"));
	command.fingerprint = tact_map_fingerprint(map);
	assert_true(tact_command_held(&command, map, "Jump"));
	assert_true(tact_command_pressed(&command, map, "Jump"));
	assert_false(tact_command_released(&command, map, "Jump"));
	assert_false(tact_command_held(&command, map, "Undefined"));
	assert_true(tact_command_axis(&command, map, "Move") == -0.75F);
	assert_true(tact_command_action(&command, map, "Move").down_fraction == 1);
	assert_float_equal(tact_command_vector(&command, map, "Move", "Jump").x, -0.6F, 1e-6F);
}

/* The marks are zero counts in their long form, so a decoder that predates them reads zeros. */
TEST(deltas_and_levels_are_marked_within_version_1)
{
	static const char bytes[] = "\x01\x00\x02\x00\x00\x00\x00\x00\x00"
				    "\x41\x0c\x00"
				    "\xc2\xc0\x00\x00\x80\x3e\x00";
	const struct tact_command marked = {
		.view[3] = 1,
		.slots = { [1].value = 1, [2].value = 0.25F },
		.delta_slots = 1 << 1,
		.level_slots = 1 << 2,
	};
	char encoded[TACT_COMMAND_MAX_BYTES];

	assert_int_equal(round_trip(&marked), sizeof(bytes) - 1);
	tact_command_encode(&marked, encoded, sizeof(encoded));
	assert_memory_equal(encoded, bytes, sizeof(bytes) - 1);
}
