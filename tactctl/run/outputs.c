#include "tactctl/run/outputs.h"

#include "tactctl/cli.h"

/*
 * Programs sort pads by name, which puts event10 before event9. That can spoil one attempt by the
 * node's number, and another by the number of its folder in sysfs.
 */
#define MAX_ATTEMPTS 3

static struct output *add(struct outputs *outputs, const struct shape *shape, uint32_t player,
			  uint32_t tap_ms)
{
	struct output *output = output_create(shape, player, tap_ms);

	if (output)
		outputs->all[outputs->count++] = output;
	return output;
}

/* Programs sort devices by one path or the other, often as text, where input10 precedes input9. */
static bool are_in_order(const struct outputs *pads)
{
	for (size_t i = 1; i < pads->count; i++) {
		struct libevdev_uinput *first = pads->all[i - 1]->uinput,
				       *second = pads->all[i]->uinput;

		if (strcmp(libevdev_uinput_get_syspath(first),
			   libevdev_uinput_get_syspath(second)) > 0 ||
		    strcmp(libevdev_uinput_get_devnode(first),
			   libevdev_uinput_get_devnode(second)) > 0)
			return false;
	}
	return true;
}

/* Pads that are out of order are kept until the end, or the next attempt would get the same nodes. */
static bool add_pads(struct outputs *outputs, struct outputs_plan plan)
{
	struct outputs attempts[MAX_ATTEMPTS] = { 0 };
	size_t last = 0;
	bool made = true;

	for (;; last++) {
		for (uint32_t player = 1; made && player <= plan.players; player++)
			made = add(&attempts[last], &pad_shape, player, plan.tap_ms);
		if (!made || are_in_order(&attempts[last]) || last + 1 == MAX_ATTEMPTS)
			break;
	}
	*outputs = attempts[last];
	outputs->players = plan.players;
	while (last > 0)
		outputs_destroy(&attempts[--last]);
	return made;
}

static bool add_panels(struct outputs *outputs, struct outputs_plan plan,
		       const struct machine *machine)
{
	uint32_t pointers = 0;

	for (size_t i = 0; i < machine->count; i++) {
		plan.touchscreen |= machine->devices[i].kind == TACT_DEVICE_TOUCHSCREEN;
		if (machine->devices[i].kind == TACT_DEVICE_TABLET)
			pointers |= 1U << playing_as(machine->devices[i].player);
	}
	for (uint32_t player = 1; player <= TACT_MAX_PLAYERS; player++)
		if (pointers >> player & 1 && !add(outputs, &pointer_shape, player, plan.tap_ms))
			return false;
	if (plan.touchscreen)
		outputs->touchscreen = add(outputs, &touchscreen_shape, 0, plan.tap_ms);
	return !plan.touchscreen || outputs->touchscreen;
}

bool outputs_create(struct outputs *outputs, struct outputs_plan plan,
		    const struct machine *machine, const struct console *console)
{
	if (!add_pads(outputs, plan) ||
	    !(outputs->keyboard = add(outputs, &keyboard_shape, 0, plan.tap_ms)) ||
	    !(outputs->mouse = add(outputs, &mouse_shape, 0, plan.tap_ms)) ||
	    !add_panels(outputs, plan, machine))
		return false;
	outputs->keyboard->console = console;
	outputs->keyboard->writer.console_hears = console->fd < 0;
	for (size_t i = 0; i < outputs->count; i++)
		if (!output_wait_until_usable(outputs->all[i]))
			return false;
	return true;
}

void outputs_destroy(struct outputs *outputs)
{
	while (outputs->count)
		output_destroy(outputs->all[--outputs->count]);
}

struct output *outputs_find(const struct outputs *outputs, const struct shape *shape,
			    uint32_t player)
{
	for (size_t i = 0; i < outputs->count; i++)
		if (outputs->all[i]->shape == shape &&
		    (!shape->is_numbered || outputs->all[i]->player == playing_as(player)))
			return outputs->all[i];
	return NULL;
}

const struct shape *outputs_shape_of(uint32_t control)
{
	static const struct shape *const shapes[] = { &pad_shape, &mouse_shape, &keyboard_shape };

	for (size_t i = 0; i < LENGTH(shapes); i++)
		if (shapes[i]->has(control))
			return shapes[i];
	return control_is_notch(control) ? &mouse_shape : NULL;
}

struct output *outputs_for(const struct outputs *outputs, uint32_t control, uint32_t player)
{
	const struct shape *shape = outputs_shape_of(control);

	return shape ? outputs_find(outputs, shape, player) : NULL;
}

uint64_t outputs_flush(struct outputs *outputs, uint64_t now_us)
{
	uint64_t wake_us = NEVER;

	for (size_t i = 0; i < outputs->count; i++)
		if (outputs->all[i]->stretcher.count)
			output_flush(outputs->all[i], now_us, &wake_us);
	return wake_us;
}

void outputs_reset(struct outputs *outputs, uint64_t now_us)
{
	for (size_t i = 0; i < outputs->count; i++)
		output_reset(outputs->all[i], now_us);
}
