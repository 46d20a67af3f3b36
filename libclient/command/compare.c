/* Floats are compared by their bits, because a simulation can tell 0 from -0. */
#include "libclient/command/compare.h"

#include "libclient/command/encoding.h"

static bool same_float(float a, float b)
{
	return float_bits(a) == float_bits(b);
}

static bool same_slot(const struct tact_slot *a, const struct tact_slot *b)
{
	return same_float(a->value, b->value) && a->presses == b->presses &&
	       a->releases == b->releases && a->cancels == b->cancels && a->down == b->down &&
	       !a->held == !b->held && (!a->presses || a->press_time == b->press_time);
}

static bool same_pointer(const struct tact_pointer *a, const struct tact_pointer *b)
{
	return same_float(a->x, b->x) && same_float(a->y, b->y) && a->dx == b->dx &&
	       a->dy == b->dy && same_float(a->wheel, b->wheel) && same_float(a->hwheel, b->hwheel);
}

bool command_equal(const struct tact_command *a, const struct tact_command *b, size_t part_count)
{
	for (size_t i = 0; i < LENGTH(a->view); i++)
		if (!same_float(a->view[i], b->view[i]))
			return false;
	for (size_t part = 0; part < part_count; part++)
		for (size_t i = 0; i < TACT_SLOTS; i++)
			if (!same_slot(&a[part].slots[i], &b[part].slots[i]))
				return false;
	return a->fingerprint == b->fingerprint && same_pointer(&a->pointer, &b->pointer);
}

bool tact_command_equal(const struct tact_command *a, const struct tact_command *b)
{
	return command_equal(a, b, 1);
}

bool tact_wide_equal(const struct tact_wide_command *a, const struct tact_wide_command *b)
{
	return command_equal(a->parts, b->parts, TACT_WIDE_PARTS);
}
