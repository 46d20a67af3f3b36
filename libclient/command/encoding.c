/* Commands as bytes. docs/game/command-format.md has the layout. */
#include <errno.h>
#include <math.h>
#include <tact.h>

#include "common/util.h"
#include "libclient/base/error.h"
#include "libclient/command/command.h"

/* Each version adds bytes, so a command is written in the lowest that can hold it. */
enum encoding_version {
	ENCODING_PLAIN = 1,
	ENCODING_PRESS_TIMES, /* adds a byte to each slot that has a press */
	ENCODING_WIDE, /* also adds the later parts of a wide command */
	ENCODING_DIRECTIONS, /* also has DOWN_NEGATIVE_TAP */
	ENCODING_VERSION = ENCODING_DIRECTIONS
};

#define WHEEL_STEPS 120.0F
#define MAX_WHEEL_STEPS (1 << 24)
#define WHEEL_AS_FLOAT 1

/* The second byte says which sections follow. */
enum section {
	SECTION_FLAGS = 1 << 0,
	SECTION_VIEW = 1 << 1,
	SECTION_ZERO_VIEW = 1 << 2, /* a zeroed command's, which is not the identity */
	SECTION_POSITION = 1 << 3,
	SECTION_MOTION = 1 << 4,
	SECTION_WHEEL = 1 << 5,
	SECTION_HWHEEL = 1 << 6,
	SECTION_UNUSED = 1 << 7,
};

/* Where each field lies in a slot's 16-bit head. The index is below SHIFT_HELD. */
enum head_shift {
	SHIFT_HELD = 5,
	SHIFT_VALUE = 6,
	SHIFT_DOWN = 8,
	SHIFT_PRESSES = 10,
	SHIFT_RELEASES = 12,
	SHIFT_CANCELS = 14,
};

enum value_mode { VALUE_ZERO, VALUE_ONE, VALUE_MINUS_ONE, VALUE_FLOAT };
enum down_mode { DOWN_NONE, DOWN_ALL, DOWN_PART, DOWN_NEGATIVE_TAP };

/* A count from this on is a varint after the head. */
#define LONG_COUNT 3U

/*
 * An ambiguous slot has no presses or cancels. To say that it is a delta, its 0 presses are written
 * as a varint, and for a level its 0 cancels. 
 */
#define SHIFT_DELTA_MARK SHIFT_PRESSES
#define SHIFT_LEVEL_MARK SHIFT_CANCELS

/* ---- Encoding -------------------------------------------------------------------------------- */

struct writer {
	uint8_t *bytes; /* with room for the largest command */
	size_t size;
	bool not_finite;
};

static void put_fixed(struct writer *writer, uint32_t value, size_t size)
{
	for (; size; size--, value >>= 8)
		writer->bytes[writer->size++] = (uint8_t)value;
}

static void put_varint(struct writer *writer, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		put_fixed(writer, (uint8_t)value | 0x80U, 1);
	put_fixed(writer, (uint8_t)value, 1);
}

static uint32_t zigzag(int32_t value)
{
	return (uint32_t)value << 1 ^ (value < 0 ? UINT32_MAX : 0);
}

static void put_float(struct writer *writer, float value)
{
	writer->not_finite |= !isfinite(value);
	put_fixed(writer, float_bits(value), 4);
}

static void put_wheel(struct writer *writer, float notches)
{
	float steps = roundf(notches * WHEEL_STEPS);

	if (fabsf(steps) <= MAX_WHEEL_STEPS &&
	    float_bits((float)(int32_t)steps / WHEEL_STEPS) == float_bits(notches)) {
		put_varint(writer, zigzag((int32_t)steps) << 1);
	} else {
		put_varint(writer, WHEEL_AS_FLOAT);
		put_float(writer, notches);
	}
}

static uint32_t value_mode(float value)
{
	if (!float_bits(value))
		return VALUE_ZERO;
	if (fabsf(value) == 1)
		return value > 0 ? VALUE_ONE : VALUE_MINUS_ONE;
	return VALUE_FLOAT;
}

static uint32_t down_mode(const struct tact_command *part, uint32_t index)
{
	uint16_t down = part->slots[index].down;

	if (command_is_negative_tap(part, index))
		return DOWN_NEGATIVE_TAP;
	if (down == UINT16_MAX)
		return DOWN_ALL;
	return down ? DOWN_PART : DOWN_NONE;
}

static uint32_t mark_of(const struct tact_command *command, uint32_t index)
{
	if (!slot_is_ambiguous(&command->slots[index]))
		return 0;
	return (command->delta_slots >> index & 1 ? LONG_COUNT << SHIFT_DELTA_MARK : 0) |
	       (command->level_slots >> index & 1 ? LONG_COUNT << SHIFT_LEVEL_MARK : 0);
}

/* False for an idle slot, which is left out. */
static bool put_slot(struct writer *writer, const struct tact_command *command, uint32_t index)
{
	static const enum head_shift shifts[] = { SHIFT_PRESSES, SHIFT_RELEASES, SHIFT_CANCELS };
	const struct tact_slot *slot = &command->slots[index];
	const uint32_t counts[] = { slot->presses, slot->releases, slot->cancels };
	uint32_t head = (slot->held ? 1U : 0U) << SHIFT_HELD |
			value_mode(slot->value) << SHIFT_VALUE |
			down_mode(command, index) << SHIFT_DOWN |
			MIN(slot->presses, LONG_COUNT) << SHIFT_PRESSES |
			MIN(slot->releases, LONG_COUNT) << SHIFT_RELEASES |
			MIN(slot->cancels, LONG_COUNT) << SHIFT_CANCELS;

	if (!head)
		return false;
	head |= mark_of(command, index);
	put_fixed(writer, head | index, 2);
	if (value_mode(slot->value) == VALUE_FLOAT)
		put_float(writer, slot->value);
	if (down_mode(command, index) >= DOWN_PART)
		put_fixed(writer, slot->down, 2);
	for (size_t i = 0; i < LENGTH(counts); i++)
		if ((head >> shifts[i] & 3) == LONG_COUNT)
			put_varint(writer, counts[i]);
	if (writer->bytes[0] >= ENCODING_PRESS_TIMES && slot->presses)
		put_fixed(writer, slot->press_time, 1);
	return true;
}

static uint32_t put_view(struct writer *writer, const float view[4])
{
	if (!(float_bits(view[0]) | float_bits(view[1]) | float_bits(view[2]))) {
		if (view[3] == 1)
			return 0;
		if (!float_bits(view[3]))
			return SECTION_ZERO_VIEW;
	}
	for (size_t i = 0; i < 4; i++)
		put_float(writer, view[i]);
	return SECTION_VIEW;
}

static uint32_t put_pointer(struct writer *writer, const struct tact_pointer *pointer)
{
	uint32_t parts = 0;

	if (float_bits(pointer->x) || float_bits(pointer->y)) {
		parts |= SECTION_POSITION;
		put_float(writer, pointer->x);
		put_float(writer, pointer->y);
	}
	if (pointer->dx || pointer->dy) {
		parts |= SECTION_MOTION;
		put_varint(writer, zigzag(pointer->dx));
		put_varint(writer, zigzag(pointer->dy));
	}
	if (float_bits(pointer->wheel)) {
		parts |= SECTION_WHEEL;
		put_wheel(writer, pointer->wheel);
	}
	if (float_bits(pointer->hwheel)) {
		parts |= SECTION_HWHEEL;
		put_wheel(writer, pointer->hwheel);
	}
	return parts;
}

static uint8_t put_slots(struct writer *writer, const struct tact_command *part)
{
	uint8_t count = 0;

	for (uint32_t i = 0; i < TACT_SLOTS; i++)
		if (put_slot(writer, part, i))
			count++;
	return count;
}

static bool is_idle(const struct tact_command *part)
{
	for (const struct tact_slot *slot = part->slots; slot < part->slots + TACT_SLOTS; slot++)
		if (float_bits(slot->value) || slot->presses || slot->releases || slot->cancels ||
		    slot->down || slot->held)
			return false;
	return true;
}

static uint8_t version_of(const struct tact_command *command, size_t part_count)
{
	for (size_t i = 0; i < part_count; i++)
		for (uint32_t left = command[i].negative_taps; left; left &= left - 1)
			if (command_is_negative_tap(&command[i], (size_t)__builtin_ctz(left)))
				return ENCODING_DIRECTIONS;
	for (size_t i = 1; i < part_count; i++)
		if (!is_idle(&command[i]))
			return ENCODING_WIDE;
	for (size_t i = 0; i < TACT_SLOTS; i++)
		if (command->slots[i].presses && command->slots[i].press_time)
			return ENCODING_PRESS_TIMES;
	return ENCODING_PLAIN;
}

/* A byte with a bit for each part that is not idle, and then the slots of each, after their count. */
static void put_later_parts(struct writer *writer, const struct tact_command *command,
			    size_t part_count)
{
	uint8_t *present = &writer->bytes[writer->size++];

	*present = 0;
	for (size_t i = 1; i < part_count; i++) {
		if (is_idle(&command[i]))
			continue;

		uint8_t *slot_count = &writer->bytes[writer->size++];

		*present |= (uint8_t)(1U << i);
		*slot_count = put_slots(writer, &command[i]);
	}
}

static int encode(const struct tact_command *command, size_t part_count, void *buffer, size_t size)
{
	uint8_t bytes[TACT_WIDE_MAX_BYTES];
	struct writer writer = { .bytes = bytes, .size = 3 };
	uint32_t parts = command->flags ? SECTION_FLAGS : 0;

	bytes[0] = version_of(command, part_count);
	put_fixed(&writer, command->fingerprint, 4);
	put_varint(&writer, command->tick);
	/* The two advance together, so their difference is the shorter number. */
	put_varint(&writer, zigzag((int32_t)(command->sequence - (uint32_t)command->tick)));
	if (command->flags)
		put_varint(&writer, command->flags);
	parts |= put_view(&writer, command->view);
	parts |= put_pointer(&writer, &command->pointer);
	bytes[1] = (uint8_t)parts;
	bytes[2] = put_slots(&writer, command);
	if (bytes[0] >= ENCODING_WIDE)
		put_later_parts(&writer, command, part_count);

	if (writer.not_finite)
		return fail(-EINVAL, "cannot encode a command with a value that is not finite");
	if (writer.size > size)
		return fail(-ENOSPC, "the command needs a buffer of %zu bytes, not %zu",
			    writer.size, size);
	memcpy(buffer, bytes, writer.size);
	return (int)writer.size;
}

int tact_command_encode(const struct tact_command *command, void *buffer, size_t size)
{
	return encode(command, 1, buffer, size);
}

int tact_wide_encode(const struct tact_wide_command *command, void *buffer, size_t size)
{
	return encode(command->parts, TACT_WIDE_PARTS, buffer, size);
}

/* ---- Decoding -------------------------------------------------------------------------------- */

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

	require(reader, down <= DOWN_PART || reader->version >= ENCODING_DIRECTIONS,
		"a down fraction has an unknown form");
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
	command_mark_direction(command, index, (head >> SHIFT_DOWN & 3) == DOWN_NEGATIVE_TAP);
	if (!slot_is_ambiguous(&command->slots[index]))
		return;
	if ((head >> SHIFT_DELTA_MARK & 3) == LONG_COUNT)
		command->delta_slots |= UINT32_C(1) << index;
	if ((head >> SHIFT_LEVEL_MARK & 3) == LONG_COUNT)
		command->level_slots |= UINT32_C(1) << index;
}

static void get_pointer(struct reader *reader, uint32_t parts, struct tact_pointer *pointer)
{
	if (parts & SECTION_POSITION) {
		pointer->x = get_float(reader);
		pointer->y = get_float(reader);
	}
	if (parts & SECTION_MOTION) {
		pointer->dx = unzigzag(get_varint32(reader));
		pointer->dy = unzigzag(get_varint32(reader));
	}
	if (parts & SECTION_WHEEL)
		pointer->wheel = get_wheel(reader);
	if (parts & SECTION_HWHEEL)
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

	require(reader, !(parts & SECTION_UNUSED), "it has an unknown part");
	require(reader, !(parts & SECTION_VIEW && parts & SECTION_ZERO_VIEW), "it has two views");
	command->fingerprint = get_fixed(reader, 4);
	command->tick = get_varint(reader);
	command->sequence = (uint32_t)command->tick + (uint32_t)unzigzag(get_varint32(reader));
	command->flags = parts & SECTION_FLAGS ? get_varint32(reader) : 0;
	command->view[3] = parts & SECTION_ZERO_VIEW ? 0 : 1;
	for (size_t i = 0; parts & SECTION_VIEW && i < 4; i++)
		command->view[i] = get_float(reader);
	get_pointer(reader, parts, &command->pointer);
	get_slots(reader, slot_count, command);
	if (reader->version >= ENCODING_WIDE)
		get_later_parts(reader, command);
	require(reader, reader->left == 0, "bytes follow its end");
}

static int decode(struct tact_command *command, size_t part_count, const void *buffer, size_t size)
{
	struct reader reader = { buffer, buffer ? size : 0 };
	uint32_t version = get_fixed(&reader, 1);
	struct tact_command decoded[TACT_WIDE_PARTS];

	if (version > PACKET_MARK)
		return fail(-EPROTONOSUPPORT,
			    "this is a packet, and no single command; use tact_packet_decode()");
	if (version > ENCODING_VERSION)
		return fail(-EPROTONOSUPPORT,
			    "the command has encoding version %u, and this library reads up to %d",
			    version, ENCODING_VERSION);
	require(&reader, version > 0, "there is no version 0");
	reader.version = version;
	memset(decoded, 0,
	       (version >= ENCODING_WIDE ? TACT_WIDE_PARTS : part_count) * sizeof(*decoded));
	get_command(&reader, decoded);
	for (size_t i = part_count; version >= ENCODING_WIDE && i < TACT_WIDE_PARTS; i++)
		if (version == ENCODING_WIDE || (!reader.fault && !is_idle(&decoded[i])))
			return fail(
				-EPROTONOSUPPORT,
				"the command has encoding version %u, and is wide; use tact_wide_decode()",
				version);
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
