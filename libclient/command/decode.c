#include <errno.h>
#include <math.h>
#include <tact.h>

#include "libclient/base/error.h"
#include "libclient/command/combine.h"
#include "libclient/command/encoding.h"

/* Reading goes on after a fault, with zeros, so that one check at the end is enough. */
struct reader {
	const uint8_t *bytes;
	size_t left;
	const char *fault;
	uint32_t version;
};

static void require(struct reader *reader, bool condition, const char *fault)
{
	if (!condition && !reader->fault)
		reader->fault = fault;
}

static uint32_t get_fixed(struct reader *reader, size_t size)
{
	uint32_t value = 0;

	require(reader, size <= reader->left, "it is cut short");
	for (size_t i = 0; i < size && reader->left; i++, reader->left--)
		value |= (uint32_t)*reader->bytes++ << 8 * i;
	return value;
}

static uint64_t get_varint(struct reader *reader)
{
	uint64_t value = 0, byte = 0x80;

	for (unsigned int shift = 0; byte & 0x80 && !reader->fault; shift += 7) {
		byte = get_fixed(reader, 1);
		require(reader, shift < 63 || byte <= 1, "a number is too large");
		value |= (byte & 0x7f) << shift;
	}
	return value;
}

static uint32_t get_varint32(struct reader *reader)
{
	uint64_t value = get_varint(reader);

	require(reader, value <= UINT32_MAX, "a number is too large");
	return (uint32_t)value;
}

static int32_t unzigzag(uint32_t value)
{
	return (int32_t)(value >> 1 ^ (value & 1 ? UINT32_MAX : 0));
}

static float get_float(struct reader *reader)
{
	uint32_t bits = get_fixed(reader, 4);
	float value;

	memcpy(&value, &bits, sizeof(value));
	require(reader, isfinite(value), "a value is not finite");
	return value;
}

static float get_wheel(struct reader *reader)
{
	uint32_t code = get_varint32(reader);

	if (code == WHEEL_AS_FLOAT)
		return get_float(reader);
	require(reader, code % 2 == 0, "the wheel has an unknown form");
	return (float)unzigzag(code >> 1) / WHEEL_STEPS;
}

static uint32_t get_count(struct reader *reader, uint32_t head, enum head_shift shift)
{
	uint32_t count = head >> shift & 3;

	return count < LONG_COUNT ? count : get_varint32(reader);
}

static void get_slot(struct reader *reader, uint32_t head, struct tact_slot *slot)
{
	static const float values[] = { [VALUE_ONE] = 1, [VALUE_MINUS_ONE] = -1 };
	uint32_t value = head >> SHIFT_VALUE & 3, down = head >> SHIFT_DOWN & 3;

	require(reader, down <= DOWN_PART, "a down fraction has an unknown form");
	slot->held = head >> SHIFT_HELD & 1;
	slot->value = value == VALUE_FLOAT ? get_float(reader) : values[value];
	if (down != DOWN_NONE)
		slot->down = down == DOWN_ALL ? UINT16_MAX : (uint16_t)get_fixed(reader, 2);
	slot->presses = get_count(reader, head, SHIFT_PRESSES);
	slot->releases = get_count(reader, head, SHIFT_RELEASES);
	slot->cancels = get_count(reader, head, SHIFT_CANCELS);
	if (reader->version >= ENCODING_PRESS_TIMES && slot->presses)
		slot->press_time = (uint8_t)get_fixed(reader, 1);
}

static void get_marks(struct tact_command *command, uint32_t head, uint32_t index)
{
	if (!slot_is_ambiguous(&command->slots[index]))
		return;
	if ((head >> SHIFT_DELTA_MARK & 3) == LONG_COUNT)
		command->delta_slots |= UINT32_C(1) << index;
	if ((head >> SHIFT_LEVEL_MARK & 3) == LONG_COUNT)
		command->level_slots |= UINT32_C(1) << index;
}

static void get_pointer(struct reader *reader, uint32_t parts, struct tact_pointer *pointer)
{
	if (parts & PART_POSITION) {
		pointer->x = get_float(reader);
		pointer->y = get_float(reader);
	}
	if (parts & PART_MOTION) {
		pointer->dx = unzigzag(get_varint32(reader));
		pointer->dy = unzigzag(get_varint32(reader));
	}
	if (parts & PART_WHEEL)
		pointer->wheel = get_wheel(reader);
	if (parts & PART_HWHEEL)
		pointer->hwheel = get_wheel(reader);
}

static void get_slots(struct reader *reader, uint32_t count, struct tact_command *part)
{
	require(reader, count <= TACT_SLOTS, "it has too many slots");
	for (uint32_t lowest = 0; count && !reader->fault; count--) {
		uint32_t head = get_fixed(reader, 2), index = head % TACT_SLOTS;

		require(reader, index >= lowest, "its slots are out of order");
		get_slot(reader, head, &part->slots[index]);
		get_marks(part, head, index);
		lowest = index + 1;
	}
}

static void get_later_parts(struct reader *reader, struct tact_command *command)
{
	uint32_t present = get_fixed(reader, 1);

	require(reader, !(present & 1), "it has its first slots twice");
	for (size_t i = 1; i < TACT_WIDE_PARTS; i++)
		if (present >> i & 1)
			get_slots(reader, get_fixed(reader, 1), &command[i]);
}

static void get_command(struct reader *reader, struct tact_command *command)
{
	uint32_t parts = get_fixed(reader, 1);
	uint32_t slot_count = get_fixed(reader, 1);

	require(reader, !(parts & PART_UNUSED), "it has an unknown part");
	require(reader, !(parts & PART_VIEW && parts & PART_ZERO_VIEW), "it has two views");
	command->fingerprint = get_fixed(reader, 4);
	command->tick = get_varint(reader);
	command->sequence = (uint32_t)command->tick + (uint32_t)unzigzag(get_varint32(reader));
	command->flags = parts & PART_FLAGS ? get_varint32(reader) : 0;
	command->view[3] = parts & PART_ZERO_VIEW ? 0 : 1;
	for (size_t i = 0; parts & PART_VIEW && i < 4; i++)
		command->view[i] = get_float(reader);
	get_pointer(reader, parts, &command->pointer);
	get_slots(reader, slot_count, command);
	if (reader->version == ENCODING_WIDE)
		get_later_parts(reader, command);
	require(reader, reader->left == 0, "bytes follow its end");
}

static int decode(struct tact_command *command, size_t part_count, const void *buffer, size_t size)
{
	struct reader reader = { buffer, buffer ? size : 0 };
	uint32_t version = get_fixed(&reader, 1);
	struct tact_command decoded[TACT_WIDE_PARTS];

	if (version > ENCODING_VERSION)
		return fail(-EPROTONOSUPPORT,
			    "the command has encoding version %u, and this library reads up to %d",
			    version, ENCODING_VERSION);
	if (version == ENCODING_WIDE && part_count < TACT_WIDE_PARTS)
		return fail(
			-EPROTONOSUPPORT,
			"the command has encoding version %u, which is wide; use tact_wide_decode()",
			version);
	require(&reader, version > 0, "there is no version 0");
	reader.version = version;
	memset(decoded, 0, part_count * sizeof(*decoded));
	get_command(&reader, decoded);
	if (reader.fault)
		return fail(-EBADMSG, "bad command of %zu bytes: %s", size, reader.fault);
	memcpy(command, decoded, part_count * sizeof(*decoded));
	return 0;
}

int tact_command_decode(struct tact_command *command, const void *buffer, size_t size)
{
	return decode(command, 1, buffer, size);
}

int tact_wide_decode(struct tact_wide_command *command, const void *buffer, size_t size)
{
	return decode(command->parts, TACT_WIDE_PARTS, buffer, size);
}
