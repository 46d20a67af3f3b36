/*
 * Several commands as one string of bits, each as its differences from the one before.
 * docs/game/command-format.md has the layout.
 */
#include <errno.h>

#include "libclient/base/coder.h"
#include "libclient/base/error.h"
#include "libclient/command/command.h"

#define PACKET_VERSION 1
#define FIRST_LENGTH 16 /* what a float's difference is expected to take, until one has been seen */
#define MAX_RATIO_COUNTS (1 << 24)

/* What a slot that has had input remembers from earlier commands. */
struct slot_memory {
	bool is_live;
	uint8_t length; /* of its value's last difference */
	uint8_t marks; /* bit 0 for a delta and bit 1 for a level */
	float value; /* the last that was not 0... */
	int32_t motion[2]; /* ...and the pointer's counts in that command */
};

struct packet {
	struct coder coder;
	size_t part_count;
	struct tact_command last[TACT_WIDE_PARTS];
	uint64_t tick_step;
	uint32_t sequence_step;
	uint8_t view_lengths[4], position_lengths[2];
	struct slot_memory slots[TACT_WIDE_SLOTS];
};

static bool same(float a, float b)
{
	return float_bits(a) == float_bits(b);
}

static int32_t bits_between(float from, float to)
{
	return (int32_t)(float_bits(to) - float_bits(from));
}

static float moved_by_bits(struct coder *coder, float from, int64_t difference)
{
	uint32_t bits = float_bits(from) + (uint32_t)difference;

	memcpy(&from, &bits, sizeof(from));
	return coder_require(coder, isfinite(from), "a value is not finite") ? from : 0;
}

static int64_t code_small_signed(struct coder *coder, int64_t value)
{
	return signed_from_code(code_small(coder, signed_to_code(value)));
}

/* A float by the difference of its bits from a near one's. Such differences keep their size. */
static float code_near(struct coder *coder, float value, float near, uint8_t *length)
{
	uint64_t code = signed_to_code(bits_between(near, value));

	if (!float_bits(near))
		return code_float(coder, value);
	*length = (uint8_t)(*length +
			    (uint64_t)code_small_signed(coder, (int)bit_length(code) - *length));
	return moved_by_bits(coder, near, signed_from_code(code_digits(coder, code, *length)));
}

static void code_header(struct packet *packet, struct tact_command *next)
{
	struct coder *coder = &packet->coder;
	const struct tact_command *last = packet->last;
	uint64_t tick_step = next->tick - last->tick;
	uint32_t sequence_step = next->sequence - last->sequence;

	if (code_flag(coder, tick_step != packet->tick_step ||
				     sequence_step != packet->sequence_step ||
				     next->flags != last->flags ||
				     next->fingerprint != last->fingerprint)) {
		packet->tick_step = (uint64_t)code_signed(coder, (int64_t)tick_step);
		packet->sequence_step =
			(uint32_t)packet->tick_step +
			(uint32_t)code_signed(coder,
					      (int32_t)(sequence_step - (uint32_t)tick_step));
		CODE(coder, next->flags);
		next->fingerprint = code_flag(coder, next->fingerprint != last->fingerprint) ?
					    (uint32_t)code_bits(coder, next->fingerprint, 32) :
					    last->fingerprint;
	} else {
		next->flags = last->flags;
		next->fingerprint = last->fingerprint;
	}
	next->tick = last->tick + packet->tick_step;
	next->sequence = last->sequence + packet->sequence_step;
}

static void code_view(struct packet *packet, float view[4])
{
	const float *last = packet->last->view;
	bool changed = false;

	for (size_t i = 0; i < 4; i++)
		changed |= !same(view[i], last[i]);
	changed = code_flag(&packet->coder, changed);
	for (size_t i = 0; i < 4; i++)
		view[i] = changed && code_flag(&packet->coder, !same(view[i], last[i])) ?
				  code_near(&packet->coder, view[i], last[i],
					    &packet->view_lengths[i]) :
				  last[i];
}

/* A pointer that is not accelerated moves by its counts, unless it is at the edge. */
static float code_position(struct coder *coder, float value, float last, int32_t counts,
			   uint8_t *length)
{
	float moved = last + (float)counts;

	if (!code_flag(coder, !same(value, moved)))
		return moved;
	return code_flag(coder, !same(value, last)) ? code_near(coder, value, last, length) : last;
}

static int32_t code_counts(struct coder *coder, int32_t counts, int32_t last)
{
	int32_t change = (int32_t)((uint32_t)counts - (uint32_t)last);

	return (int32_t)((uint32_t)last + (uint32_t)code_small_signed(coder, change));
}

static void code_pointer(struct packet *packet, struct tact_pointer *pointer)
{
	struct coder *coder = &packet->coder;
	const struct tact_pointer *last = &packet->last->pointer;
	bool scrolls = float_bits(pointer->wheel) || float_bits(pointer->hwheel);

	if (!code_flag(coder, !same(pointer->x, last->x) || !same(pointer->y, last->y) ||
				      pointer->dx || pointer->dy || scrolls)) {
		*pointer = (struct tact_pointer){ last->x, last->y };
		return;
	}
	pointer->dx = code_counts(coder, pointer->dx, last->dx);
	pointer->dy = code_counts(coder, pointer->dy, last->dy);
	pointer->x = code_position(coder, pointer->x, last->x, pointer->dx,
				   &packet->position_lengths[0]);
	pointer->y = code_position(coder, pointer->y, last->y, pointer->dy,
				   &packet->position_lengths[1]);
	if (code_flag(coder, scrolls)) {
		CODE_FLOAT(coder, pointer->wheel);
		CODE_FLOAT(coder, pointer->hwheel);
	}
}

/* ---- Slots ----------------------------------------------------------------------------------- */

/* The value that keeps the slot's last ratio to the mouse's counts on one axis, or 0. */
static float follow_motion(const struct slot_memory *memory, size_t axis, int32_t counts)
{
	if (!memory->motion[axis] || llabs(counts) >= MAX_RATIO_COUNTS ||
	    fabsf(memory->value) > MAX_RATIO_COUNTS)
		return 0;

	/* The product is exact, so every machine rounds alike. */
	float product = (float)((double)memory->value * counts);

	return product / (float)memory->motion[axis];
}

enum value_form { FORM_NEAR, FORM_WHOLE, FORM_MOTION_X, FORM_MOTION_Y };

#define CLOSE_BITS 16

static float code_value(struct coder *coder, float value, struct slot_memory *memory,
			const struct tact_pointer *pointer)
{
	const float followed[] = { follow_motion(memory, 0, pointer->dx),
				   follow_motion(memory, 1, pointer->dy) };
	uint64_t form = !float_bits(value) || fabsf(value) == 1 ? FORM_WHOLE : FORM_NEAR;

	for (size_t axis = 0; form == FORM_NEAR && axis < 2; axis++)
		if (llabs(bits_between(followed[axis], value)) < CLOSE_BITS)
			form = FORM_MOTION_X + axis;
	form = code_bits(coder, form, 2);
	if (form == FORM_NEAR)
		return code_near(coder, value, memory->value, &memory->length);
	if (form == FORM_WHOLE)
		return !code_flag(coder, value != 0) ? 0 : code_flag(coder, value < 0) ? -1 : 1;

	float base = followed[form - FORM_MOTION_X];

	return moved_by_bits(coder, base, code_small_signed(coder, bits_between(base, value)));
}

static uint8_t marks_of(const struct tact_command *part, size_t index)
{
	if (!slot_is_ambiguous(&part->slots[index]))
		return 0;
	return (uint8_t)((part->delta_slots >> index & 1) | (part->level_slots >> index & 1) << 1);
}

static uint16_t steady_down(const struct tact_slot *slot)
{
	return slot->held ? UINT16_MAX : 0;
}

/* Whether it has no edges, and is held or not as it was for the whole tick. */
static bool is_steady(const struct tact_slot *slot, bool held)
{
	return !slot->presses && !slot->releases && !slot->cancels && !slot->held == !held &&
	       slot->down == steady_down(slot);
}

static void code_edges(struct coder *coder, struct tact_command *part, size_t index)
{
	struct tact_slot *slot = &part->slots[index];

	slot->held = code_flag(coder, slot->held);
	CODE_WITH(code_small, coder, slot->presses);
	CODE_WITH(code_small, coder, slot->releases);
	CODE_WITH(code_small, coder, slot->cancels);
	slot->down = code_flag(coder, slot->down != steady_down(slot)) ?
			     (uint16_t)code_bits(coder, slot->down, 16) :
			     steady_down(slot);
	if (slot->presses && code_flag(coder, slot->press_time))
		slot->press_time = (uint8_t)code_bits(coder, slot->press_time, 8);
	if (slot_is_tap(slot))
		command_mark_direction(part, index,
				       code_flag(coder, command_is_negative_tap(part, index)));
}

/* A slot that says nothing keeps its hold and its level, and has no delta. */
static void code_slot(struct packet *packet, struct tact_command *next, size_t number)
{
	struct coder *coder = &packet->coder;
	struct slot_memory *memory = &packet->slots[number];
	size_t index = number % TACT_SLOTS;
	struct tact_command *part = &next[number / TACT_SLOTS];
	const struct tact_command *last_part = &packet->last[number / TACT_SLOTS];
	const struct tact_slot *last = &last_part->slots[index];
	struct tact_slot *slot = &part->slots[index];
	float expected = marks_of(last_part, index) & 1 ? 0 : last->value;
	bool is_plain = is_steady(slot, last->held) &&
			(!slot_is_ambiguous(slot) || marks_of(part, index) == memory->marks);
	bool changed =
		!memory->is_live || code_flag(coder, !is_plain || !same(slot->value, expected));

	if (changed && code_flag(coder, !is_plain)) {
		code_edges(coder, part, index);
		slot->value = code_value(coder, slot->value, memory, &next->pointer);
		if (slot_is_ambiguous(slot))
			memory->marks = (uint8_t)code_bits(coder, marks_of(part, index), 2);
	} else {
		slot->held = !!last->held;
		slot->down = steady_down(slot);
		slot->value =
			changed ? code_value(coder, slot->value, memory, &next->pointer) : expected;
	}
	if (slot_is_ambiguous(slot)) {
		part->delta_slots |= (uint32_t)(memory->marks & 1) << index;
		part->level_slots |= (uint32_t)(memory->marks >> 1) << index;
	}
	if (slot->value != 0) {
		memory->value = slot->value;
		memory->motion[0] = next->pointer.dx;
		memory->motion[1] = next->pointer.dy;
	}
	memory->is_live = true;
}

static bool is_new(const struct packet *packet, const struct tact_command *next, size_t number)
{
	const struct tact_slot *slot = &next[number / TACT_SLOTS].slots[number % TACT_SLOTS];

	return !packet->slots[number].is_live &&
	       (float_bits(slot->value) || !is_steady(slot, false));
}

/* First the slots that have had input in this packet, and then each new one after its distance. */
static void code_slots(struct packet *packet, struct tact_command *next)
{
	struct coder *coder = &packet->coder;
	size_t count = packet->part_count * TACT_SLOTS;

	for (size_t number = 0; number < count; number++)
		if (packet->slots[number].is_live)
			code_slot(packet, next, number);
	for (size_t from = 0;;) {
		size_t number = from;

		while (number < count && !is_new(packet, next, number))
			number++;
		if (!code_flag(coder, number < count))
			return;

		uint64_t distance = code_small(coder, number - from);

		if (!coder_require(coder, distance < TACT_WIDE_SLOTS - from,
				   "it has too many slots") ||
		    !coder_require(coder, from + distance < count,
				   "it is wide; use tact_packet_decode_wide()"))
			return;
		code_slot(packet, next, from + (size_t)distance);
		from += (size_t)distance + 1;
	}
}

/* ---- Packets --------------------------------------------------------------------------------- */

/* Writes from "given", or reads into "results", which may be NULL. Returns the count. */
static size_t code_packet(struct packet *packet, const struct tact_command *given,
			  struct tact_command *results, size_t count)
{
	size_t part_count = packet->part_count;

	packet->last->view[3] = 1;
	memset(packet->view_lengths, FIRST_LENGTH, sizeof(packet->view_lengths));
	memset(packet->position_lengths, FIRST_LENGTH, sizeof(packet->position_lengths));
	for (size_t i = 0; i < TACT_WIDE_SLOTS; i++)
		packet->slots[i].length = FIRST_LENGTH;
	count = 1 + (size_t)code_bits(&packet->coder, count - 1, 6);
	for (size_t i = 0; i < count && !packet->coder.fault; i++) {
		struct tact_command next[TACT_WIDE_PARTS];

		command_copy(next, part_count, given ? &given[i * part_count] : NULL,
			     given ? part_count : 0);
		code_header(packet, next);
		code_view(packet, next->view);
		code_pointer(packet, &next->pointer);
		code_slots(packet, next);
		command_copy(packet->last, part_count, next, part_count);
		if (results)
			command_copy(&results[i * part_count], part_count, next, part_count);
		if (i == 0)
			packet->tick_step = packet->sequence_step = 1;
	}
	return count;
}

static int encode(const struct tact_command *commands, size_t part_count, size_t count,
		  void *buffer, size_t size)
{
	struct packet packet = { coder_for_writing(buffer, size), part_count };

	if (count < 1 || count > TACT_PACKET_MAX_COMMANDS)
		return fail(-EINVAL, "a packet has from 1 to %d commands, not %zu",
			    TACT_PACKET_MAX_COMMANDS, count);
	code_bits(&packet.coder, PACKET_MARK | PACKET_VERSION, 8);
	code_packet(&packet, commands, NULL, count);
	if (packet.coder.fault)
		return fail(-EINVAL, "cannot encode a packet: %s", packet.coder.fault);
	if (coder_size(&packet.coder) > packet.coder.capacity)
		return fail(-ENOSPC, "the packet needs a buffer of %zu bytes, not %zu",
			    coder_size(&packet.coder), size);
	return (int)coder_size(&packet.coder);
}

static int decode(struct tact_command *commands, size_t part_count, size_t capacity,
		  const void *buffer, size_t size)
{
	struct packet trial = { coder_for_reading(buffer, size), part_count }, packet;
	struct coder *coder = &trial.coder;
	unsigned first = (unsigned)code_bits(coder, 0, 8);

	if (first > (PACKET_MARK | PACKET_VERSION))
		return fail(-EPROTONOSUPPORT,
			    "the packet has version %u, and this library reads up to %d",
			    first - PACKET_MARK, PACKET_VERSION);
	coder_require(coder, first > PACKET_MARK,
		      "it is no packet; one command is for tact_command_decode()");
	packet = trial;

	size_t count = code_packet(&trial, NULL, NULL, 1);

	coder_require(coder,
		      !code_bits(coder, 0, (unsigned)(-coder->position % 8)) &&
			      coder_size(coder) == size,
		      "bytes follow its end");
	if (coder->fault)
		return fail(-EBADMSG, "bad packet of %zu bytes: %s", size, coder->fault);
	if (count > capacity)
		return fail(-ENOSPC, "the packet has %zu commands, and there is room for %zu",
			    count, capacity);
	return (int)code_packet(&packet, NULL, commands, 1);
}

int tact_packet_encode(const struct tact_command *commands, size_t count, void *buffer, size_t size)
{
	return encode(commands, 1, count, buffer, size);
}

int tact_packet_decode(struct tact_command *commands, size_t capacity, const void *buffer,
		       size_t size)
{
	return decode(commands, 1, capacity, buffer, size);
}

int tact_packet_encode_wide(const struct tact_wide_command *commands, size_t count, void *buffer,
			    size_t size)
{
	return encode((const struct tact_command *)commands, TACT_WIDE_PARTS, count, buffer, size);
}

int tact_packet_decode_wide(struct tact_wide_command *commands, size_t capacity, const void *buffer,
			    size_t size)
{
	return decode((struct tact_command *)commands, TACT_WIDE_PARTS, capacity, buffer, size);
}
