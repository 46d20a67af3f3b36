#include <errno.h>
#include <math.h>
#include <tact.h>

#include "libclient/base/error.h"
#include "libclient/command/combine.h"
#include "libclient/command/encoding.h"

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

static uint32_t down_mode(uint16_t down)
{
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
			down_mode(slot->down) << SHIFT_DOWN |
			MIN(slot->presses, LONG_COUNT) << SHIFT_PRESSES |
			MIN(slot->releases, LONG_COUNT) << SHIFT_RELEASES |
			MIN(slot->cancels, LONG_COUNT) << SHIFT_CANCELS;

	if (!head)
		return false;
	head |= mark_of(command, index);
	put_fixed(writer, head | index, 2);
	if (value_mode(slot->value) == VALUE_FLOAT)
		put_float(writer, slot->value);
	if (down_mode(slot->down) == DOWN_PART)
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
			return PART_ZERO_VIEW;
	}
	for (size_t i = 0; i < 4; i++)
		put_float(writer, view[i]);
	return PART_VIEW;
}

static uint32_t put_pointer(struct writer *writer, const struct tact_pointer *pointer)
{
	uint32_t parts = 0;

	if (float_bits(pointer->x) || float_bits(pointer->y)) {
		parts |= PART_POSITION;
		put_float(writer, pointer->x);
		put_float(writer, pointer->y);
	}
	if (pointer->dx || pointer->dy) {
		parts |= PART_MOTION;
		put_varint(writer, zigzag(pointer->dx));
		put_varint(writer, zigzag(pointer->dy));
	}
	if (float_bits(pointer->wheel)) {
		parts |= PART_WHEEL;
		put_wheel(writer, pointer->wheel);
	}
	if (float_bits(pointer->hwheel)) {
		parts |= PART_HWHEEL;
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
	uint32_t parts = command->flags ? PART_FLAGS : 0;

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
	if (bytes[0] == ENCODING_WIDE)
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
