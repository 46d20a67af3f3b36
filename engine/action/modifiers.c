#include "engine/action/modifiers.h"

#include <math.h>

extern const struct modifier dead_zone_modifier, outer_zone_modifier, curve_modifier,
	opposed_modifier, threshold_modifier, each_press_modifier, multi_tap_modifier, tap_modifier,
	hold_modifier, toggle_modifier, turbo_modifier, repeat_modifier;

/* The manual promises this order: a hold and then a toggle is "hold to switch on or off". */
static const struct modifier *const table[] = {
	&dead_zone_modifier, &outer_zone_modifier, &curve_modifier,	&opposed_modifier,
	&threshold_modifier, &each_press_modifier, &multi_tap_modifier, &tap_modifier,
	&hold_modifier,	     &toggle_modifier,	   &turbo_modifier,	&repeat_modifier,
};

static_assert(LENGTH(table) <= 32, "struct modifiers has one bit for each row");

static const struct modifier *first_row(uint32_t rows)
{
	size_t row = (size_t)__builtin_ctz(rows);

	assert(row < LENGTH(table));
	return table[row % LENGTH(table)];
}

static size_t size_of_rows(uint32_t rows)
{
	size_t size = 0;

	for (; rows; rows &= rows - 1)
		size += (first_row(rows)->state_size + 7) & ~(size_t)7;
	return size;
}

static uint32_t rows_used_by(const struct action_options *options)
{
	uint32_t rows = 0;

	for (size_t row = 0; row < LENGTH(table); row++)
		if (table[row]->option == OPTION_COUNT ||
		    option_is_set(options, table[row]->option))
			rows |= 1U << row;
	return rows;
}

size_t modifiers_state_size(const struct action_options *options)
{
	return size_of_rows(rows_used_by(options));
}

void modifiers_init(struct modifiers *modifiers, unsigned char *state)
{
	modifiers->used = rows_used_by(&modifiers->options);
	modifiers->state = state;
}

void modifiers_carry_over(struct modifiers *next, const struct modifiers *previous, bool down)
{
	next->seen_down = previous->seen_down & previous->used;
	if (down)
		next->seen_down |= ~previous->used;
	for (uint32_t rows = next->used & previous->used; rows; rows &= rows - 1) {
		const struct modifier *modifier = first_row(rows);
		uint32_t earlier = (rows & -rows) - 1;
		unsigned char *state = next->state + size_of_rows(next->used & earlier);

		memcpy(state, previous->state + size_of_rows(previous->used & earlier),
		       modifier->state_size);
		if (modifier->reset)
			modifier->reset(state);
	}
}

float modifiers_shape(const struct modifiers *modifiers, struct active_binding active, float value)
{
	struct axis_value axis = { .value = value, .length = fabsf(value) };

	for (uint32_t rows = modifiers->used; rows; rows &= rows - 1)
		if (first_row(rows)->shape)
			first_row(rows)->shape(&modifiers->options, active, &axis);
	return axis.value;
}

void modifiers_apply(struct modifiers *modifiers, struct signal *signal)
{
	unsigned char *state = modifiers->state;

	for (uint32_t rows = modifiers->used; rows; rows &= rows - 1) {
		const struct modifier *modifier = first_row(rows);
		uint32_t bit = rows & -rows;

		if (!modifier->apply)
			continue;
		signal->began = signal->down && !(modifiers->seen_down & bit);
		signal->ended = !signal->down && modifiers->seen_down & bit;
		if (signal->began || signal->ended)
			modifiers->seen_down ^= bit;
		modifier->apply(&modifiers->options, state, signal);
		state += size_of_rows(bit);
	}
}
