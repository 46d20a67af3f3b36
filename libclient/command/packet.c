/*
 * Several commands as one string of bits, each as its differences from the one before.
 * docs/game/command-format.md has the layout.
 */
#include <errno.h>

#include "libclient/base/coder.h"
#include "libclient/base/error.h"
#include "libclient/command/command.h"
#include "libclient/command/origins.h"

#define PACKET_VERSION 1
#define FIRST_LENGTH 20 /* what a float's difference is expected to take, until one has been seen */
#define MAX_RATIO_COUNTS (1 << 24)

/* How a slot's value is sent. A stick's first axis brings the counts for its second too. */
enum value_form {
	FORM_WHOLE,
	FORM_NEAR,
	FORM_MOTION_X,
	FORM_MOTION_Y,
	FORM_STICK,
	FORM_SECOND_AXIS,
	FORM_END
};

struct value_way {
	uint8_t form; /* enum value_form */
	uint8_t detail; /* a stick's kind, or the index of a second axis's first */
};

/* What a slot that has had input remembers from earlier commands. */
struct slot_memory {
	bool is_live;
	uint8_t length; /* of its value's last difference */
	uint8_t marks; /* bit 0 for a delta and bit 1 for a level */
	struct value_way way;
	uint8_t stick_lengths[2];
	bool has_stick; /* so its counts are known */
	float value; /* the last that was not 0... */
	int32_t motion[2]; /* ...and the pointer's counts in that command */
	int32_t stick[2], stick_steps[2];
};

/* The yaw or the pitch of the view. */
struct angle_memory {
	uint32_t angle;
	int32_t step; /* in the last command */
	int32_t ratio_step,
		ratio_counts; /* the mouse's largest move so far, and the step with it */
	uint8_t length;
};

struct packet {
	struct coder coder;
	size_t part_count;
	struct tact_command last[TACT_WIDE_PARTS];
	uint64_t tick_step;
	uint32_t sequence_step;
	uint8_t view_lengths[4], error_lengths[4], position_lengths[2];
	unsigned view_layout; /* from 1, or 0 while the view has no angles */
	struct angle_memory angles[2];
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

/* A difference that is likely to have about as many bits as those before it. */
static int64_t code_difference(struct coder *coder, int64_t difference, uint8_t *length)
{
	uint64_t code = signed_to_code(difference), high = code_small(coder, code >> *length);

	if (!coder_require(coder, high <= UINT32_MAX >> *length, "a number is too large"))
		return 0;
	code = high << *length | code_bits(coder, code, *length);
	*length = (uint8_t)((*length + bit_length(code / 2) + (high > 1)) / 2);
	return signed_from_code(code);
}

/* A float by the difference of its bits from a near one's. */
static float code_near(struct coder *coder, float value, float near, uint8_t *length)
{
	if (near == 0)
		return code_float(coder, value);
	return moved_by_bits(coder, near,
			     code_difference(coder, bits_between(near, value), length));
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

/* ---- The view -------------------------------------------------------------------------------- */

/* The low bits that each angle does without. A pitch is small, so its floats are finer. */
static const unsigned angle_shifts[2] = { 5, 3 };

/* An angle keeps its ratio to the mouse's counts, or with the mouse at rest its own speed. */
static uint32_t code_angle(struct coder *coder, uint32_t angle, struct angle_memory *memory,
			   const struct tact_pointer *pointer, size_t axis)
{
	int32_t counts = axis ? pointer->dy : pointer->dx, unit = 1 << angle_shifts[axis];
	int64_t expected = pointer->dx || pointer->dy ? 0 : memory->step;

	if (counts && memory->ratio_counts)
		expected = (int64_t)memory->ratio_step * counts / memory->ratio_counts;

	uint32_t base = (memory->angle + (uint32_t)expected + (uint32_t)unit / 2) & -(uint32_t)unit;
	int64_t error = (int32_t)((angle - base + (uint32_t)unit / 2) & -(uint32_t)unit) / unit;

	error = counts && !memory->ratio_counts ? code_signed(coder, error) :
						  code_difference(coder, error, &memory->length);
	angle = base + (uint32_t)error * (uint32_t)unit;
	memory->step = (int32_t)(angle - memory->angle);
	if (llabs(counts) > llabs(memory->ratio_counts)) {
		memory->ratio_step = memory->step;
		memory->ratio_counts = counts;
	}
	return angle;
}

/* Counted from 1, with the last one tried first. 0 if none fits. */
static unsigned find_layout(unsigned last, const float view[4], uint32_t angles[2])
{
	if (last && view_find_angles(last - 1, view, angles))
		return last;
	for (unsigned layout = 0; layout < VIEW_LAYOUTS; layout++)
		if (view_find_angles(layout, view, angles))
			return layout + 1;
	return 0;
}

/* Returns whether the view has angles. If so, "near" is what they give. */
static bool code_angles(struct packet *packet, const struct tact_command *next, float near[4])
{
	struct coder *coder = &packet->coder;
	uint32_t angles[2] = { 0 };
	unsigned last = packet->view_layout;
	unsigned layout = coder->is_reading ? 0 : find_layout(last, next->view, angles);

	layout = code_flag(coder, layout != last) ? (unsigned)code_bits(coder, layout, 3) : last;
	if (!coder_require(coder, layout <= VIEW_LAYOUTS, "a view has an unknown form"))
		return false;
	packet->view_layout = layout;
	if (!layout)
		return false;
	for (size_t i = 0; i < 2; i++) {
		struct angle_memory *memory = &packet->angles[i];
		unsigned shift = angle_shifts[i];

		if (layout == last)
			angles[i] = code_angle(coder, angles[i], memory, &next->pointer, i);
		else
			angles[i] =
				(uint32_t)code_bits(coder, (angles[i] + (1U << shift) / 2) >> shift,
						    32 - shift)
				<< shift;
		memory->angle = angles[i];
	}
	view_from_angles(layout - 1, angles, near);
	return true;
}

static void code_view(struct packet *packet, struct tact_command *next)
{
	struct coder *coder = &packet->coder;
	const float *last = packet->last->view;
	float *view = next->view, near[4];
	bool changed = false;

	for (size_t i = 0; i < 4; i++)
		changed |= !same(view[i], last[i]);
	changed = code_flag(coder, changed);

	bool has_angles = changed && code_angles(packet, next, near);

	for (size_t i = 0; i < 4; i++) {
		if (has_angles && near[i] != 0)
			view[i] = code_near(coder, view[i], near[i], &packet->error_lengths[i]);
		else if (changed && code_flag(coder, !same(view[i], last[i])))
			view[i] = code_near(coder, view[i], last[i], &packet->view_lengths[i]);
		else
			view[i] = last[i];
	}
}

/* ---- The pointer ----------------------------------------------------------------------------- */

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

#define CLOSE_BITS 16

/* One slot's value, among those of its part. */
struct value_place {
	const struct tact_command *part;
	const struct tact_pointer *pointer;
	struct slot_memory *memories;
	size_t index;
};

static float followed(const struct value_place *place, unsigned form)
{
	return follow_motion(&place->memories[place->index], form - FORM_MOTION_X,
			     form == FORM_MOTION_X ? place->pointer->dx : place->pointer->dy);
}

static float second_axis(const struct slot_memory *first)
{
	return stick_value(first->way.detail, first->stick, 1);
}

/* The other axis is in some other slot, or at the centre. */
static bool find_stick(const struct value_place *place, unsigned kind, int32_t counts[2])
{
	float values[2] = { place->part->slots[place->index].value };

	for (size_t i = 1; i < TACT_SLOTS; i++) {
		values[1] = place->part->slots[(place->index + i) % TACT_SLOTS].value;
		if (values[1] != 0 && stick_find_counts(kind, values, counts))
			return true;
	}
	values[1] = 0;
	return stick_find_counts(kind, values, counts);
}

/* Whether the value can be sent in this way. If that is as a stick, it also gives the counts. */
static bool fits(const struct value_place *place, struct value_way way, int32_t counts[2])
{
	float value = place->part->slots[place->index].value;
	const struct slot_memory *first = &place->memories[way.detail];

	switch (way.form) {
	case FORM_WHOLE:
		return !float_bits(value) || fabsf(value) == 1;
	case FORM_MOTION_X:
	case FORM_MOTION_Y:
		return value != 0 &&
		       llabs(bits_between(followed(place, way.form), value)) < CLOSE_BITS;
	case FORM_STICK:
		return find_stick(place, way.detail, counts) &&
		       same(stick_value(way.detail, counts, 0), value);
	case FORM_SECOND_AXIS:
		return way.detail != place->index && first->way.form == FORM_STICK &&
		       same(second_axis(first), value);
	default:
		return false;
	}
}

static struct value_way choose_way(const struct value_place *place, int32_t counts[2])
{
	/* From the cheapest, each with the number of its details. */
	static const struct value_way ways[] = {
		{ FORM_WHOLE, 1 },
		{ FORM_MOTION_X, 1 },
		{ FORM_MOTION_Y, 1 },
		{ FORM_SECOND_AXIS, TACT_SLOTS },
		{ FORM_STICK, STICK_EVEN + STICK_FIRST_INVERTED },
	};
	bool is_delta = place->part->delta_slots >> place->index & 1;

	if (fits(place, place->memories[place->index].way, counts))
		return place->memories[place->index].way;
	for (size_t i = 0; i < LENGTH(ways) && !(is_delta && ways[i].form >= FORM_STICK); i++)
		for (struct value_way way = { ways[i].form }; way.detail < ways[i].detail;
		     way.detail++)
			if (fits(place, way, counts))
				return way;
	return (struct value_way){ FORM_NEAR };
}

static void code_way(struct coder *coder, struct value_way way, struct slot_memory *memory)
{
	if (!code_flag(coder, way.form != memory->way.form || way.detail != memory->way.detail))
		return;
	way.form = (uint8_t)code_bits(coder, way.form, 3);
	way.detail =
		way.form >= FORM_STICK ? (uint8_t)code_bits(coder, way.detail, STICK_KIND_BITS) : 0;
	coder_require(coder, way.form < FORM_END, "a value has an unknown form");
	if (way.form != memory->way.form || (way.detail ^ memory->way.detail) & STICK_16_BITS)
		memory->has_stick = false;
	memory->way = way;
}

/* The first counts are sent whole. After those, a stick is expected to keep its speed. */
static void code_stick(struct coder *coder, const int32_t counts[2], struct slot_memory *memory)
{
	unsigned bits = memory->way.detail & STICK_16_BITS ? 16 : 8;

	for (size_t i = 0; i < 2; i++) {
		int64_t expected = memory->stick[i] + memory->stick_steps[i], count;

		if (memory->has_stick)
			count = expected + code_difference(coder, counts[i] - expected,
							   &memory->stick_lengths[i]);
		else
			count = signed_from_code(
				code_bits(coder, signed_to_code(counts[i]), bits + 1));
		if (!coder_require(coder, llabs(count) <= 1 << bits, "a number is too large"))
			return;
		memory->stick_steps[i] = memory->has_stick ? (int32_t)count - memory->stick[i] : 0;
		memory->stick_lengths[i] =
			memory->has_stick ? memory->stick_lengths[i] : (uint8_t)(bits - 6);
		memory->stick[i] = (int32_t)count;
	}
	memory->has_stick = true;
}

static float code_value(struct coder *coder, const struct value_place *place)
{
	struct slot_memory *memory = &place->memories[place->index];
	float value = place->part->slots[place->index].value, base;
	int32_t counts[2] = { 0 };

	code_way(coder, coder->is_reading ? memory->way : choose_way(place, counts), memory);
	switch (memory->way.form) {
	case FORM_WHOLE:
		return !code_flag(coder, value != 0) ? 0 : code_flag(coder, value < 0) ? -1 : 1;
	case FORM_MOTION_X:
	case FORM_MOTION_Y:
		base = followed(place, memory->way.form);
		return moved_by_bits(coder, base,
				     code_small_signed(coder, bits_between(base, value)));
	case FORM_STICK:
		code_stick(coder, counts, memory);
		return stick_value(memory->way.detail, memory->stick, 0);
	case FORM_SECOND_AXIS:
		return second_axis(&place->memories[memory->way.detail]);
	default:
		return code_near(coder, value, memory->value, &memory->length);
	}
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
	struct value_place place = { part, &next->pointer, memory - index, index };
	float expected = marks_of(last_part, index) & 1 ? 0 : last->value;
	bool is_plain = is_steady(slot, last->held) &&
			(!slot_is_ambiguous(slot) || marks_of(part, index) == memory->marks);
	bool changed =
		!memory->is_live || code_flag(coder, !is_plain || !same(slot->value, expected));

	if (changed && code_flag(coder, !is_plain)) {
		code_edges(coder, part, index);
		slot->value = code_value(coder, &place);
		if (slot_is_ambiguous(slot))
			memory->marks = (uint8_t)code_bits(coder, marks_of(part, index), 2);
	} else {
		slot->held = !!last->held;
		slot->down = steady_down(slot);
		slot->value = changed ? code_value(coder, &place) : expected;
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
				   "it is wide; use tact_packet_decode_wide()") ||
		    !coder_require(coder, !packet->slots[from + distance].is_live,
				   "it has a slot twice"))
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
	memset(packet->error_lengths, 1, sizeof(packet->error_lengths));
	packet->angles[0].length = packet->angles[1].length = 2;
	memset(packet->position_lengths, FIRST_LENGTH, sizeof(packet->position_lengths));
	for (size_t i = 0; i < TACT_WIDE_SLOTS; i++)
		packet->slots[i].length = FIRST_LENGTH;
	count = 1 + (size_t)code_bits(&packet->coder, count - 1, 6);
	for (size_t i = 0; i < count && !packet->coder.fault; i++) {
		struct tact_command next[TACT_WIDE_PARTS];

		command_copy(next, part_count, given ? &given[i * part_count] : NULL,
			     given ? part_count : 0);
		code_header(packet, next);
		code_pointer(packet, &next->pointer);
		code_view(packet, next);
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
