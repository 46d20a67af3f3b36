#include "engine/action/modifiers.h"

extern const struct modifier dead_zone_modifier, multi_tap_modifier, hold_modifier;

/* The order is part of the contract: a hold after a multi-tap is "tap, then tap and hold". */
static const struct modifier *const table[] = {
	&dead_zone_modifier,
	&multi_tap_modifier,
	&hold_modifier,
};

static size_t padded_size(size_t row)
{
	return (table[row]->state_size + 7) & ~(size_t)7;
}

static bool uses(const struct modifiers *modifiers, size_t row)
{
	return modifiers->used >> row & 1;
}

size_t modifiers_state_size(void)
{
	size_t size = 0;

	for (size_t row = 0; row < LENGTH(table); row++)
		size += padded_size(row);
	return size;
}

void modifiers_init(struct modifiers *modifiers, unsigned char *state)
{
	modifiers->state = state;
	for (size_t row = 0; row < LENGTH(table); row++)
		if (!table[row]->is_used || table[row]->is_used(&modifiers->options))
			modifiers->used |= 1U << row;
}

void modifiers_carry_over(struct modifiers *next, const struct modifiers *previous, bool down)
{
	if (down)
		next->used |= previous->used;
	for (size_t row = 0, offset = 0; row < LENGTH(table); offset += padded_size(row++)) {
		if (!uses(next, row) || !uses(previous, row))
			continue;
		memcpy(next->state + offset, previous->state + offset, table[row]->state_size);
		if (table[row]->reset)
			table[row]->reset(next->state + offset);
	}
}

float modifiers_shape(const struct modifiers *modifiers, struct active_binding active, float value)
{
	for (size_t row = 0; row < LENGTH(table); row++)
		if (uses(modifiers, row) && table[row]->shape)
			value = table[row]->shape(&modifiers->options, active, value);
	return value;
}

void modifiers_apply(struct modifiers *modifiers, struct signal *signal)
{
	for (size_t row = 0, offset = 0; row < LENGTH(table); offset += padded_size(row++))
		if (uses(modifiers, row) && table[row]->apply)
			table[row]->apply(&modifiers->options, modifiers->state + offset, signal);
}
