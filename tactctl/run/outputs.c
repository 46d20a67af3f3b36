#include "tactctl/run/outputs.h"

#include "common/clock.h"
#include "tactctl/run/display.h"
#include "tactctl/run/joystick.h"
#include "tactctl/run/view.h"

/* ---- Making devices ---- */

/* A program that takes new devices at all does so within this time. */
#define HOTPLUG_MS 3000

/* Making a device can go wrong by chance, in the two ways below. */
#define MAX_ATTEMPTS 4

static void name_output(struct outputs *outputs, struct output *output)
{
	const struct shape *shape = output->shape;
	bool has_number = shape != &keyboard_shape && shape != &touchscreen_shape &&
			  (shape != &mouse_shape || output->player > 1);
	uint32_t nth = 1, js = shape == &pad_shape ? output->player - 1 : outputs->players;

	for (size_t i = 0; i < outputs->count; i++)
		nth += outputs->all[i]->shape == shape && outputs->all[i]->player == output->player;
	snprintf(output->label, sizeof(output->label),
		 nth > 1    ? "%s%u-%u" :
		 has_number ? "%s%u" :
			      "%s",
		 shape->label, output->player, nth);
	while (outputs->js_numbers >> js & 1)
		js++;
	if (shape == &pad_shape || shape == &joystick_shape) {
		snprintf(output->old_label, sizeof(output->old_label), "js%u", js);
		outputs->js_numbers |= UINT64_C(1) << js;
	} else if (shape == &mouse_shape && !has_number) {
		strcpy(output->old_label, "mice");
	}
}

/* "device" is the real one that a joystick copies. */
static bool add_output(struct outputs *outputs, const struct shape *shape, uint32_t player,
		       const struct real_device *device)
{
	struct output *output = calloc(1, sizeof(*output));

	if (!output) {
		cli_fail("out of memory");
		return false;
	}
	output->fd = -1;
	output->shape = shape;
	output->player = player;
	output->readers = &outputs->readers;
	output->tact = outputs->tact;
	output->stretcher.least_us = outputs->plan.tap_ms * US_PER_MS;
	name_output(outputs, output);
	if ((device && !(output->joystick = joystick_create(device))) || !output_create(output)) {
		output_destroy(output);
		return false;
	}
	outputs->all[outputs->count++] = output;
	return true;
}

/*
 * The program opens a new device when udev tells of it, and never tries again. So one that udev has
 * announced before it could be shown in the sandbox is made anew.
 */
static bool add_late_output(struct outputs *outputs, const struct shape *shape, uint32_t player,
			    const struct real_device *device)
{
	for (uint64_t js_numbers = outputs->js_numbers, attempt = 1;; attempt++) {
		if (!add_output(outputs, shape, player, device))
			return false;

		struct output *output = outputs->all[outputs->count - 1];
		char entry[64];

		output->opened_by_us = clock_deadline_us(HOTPLUG_MS);
		if (!view_show_late(outputs->sandbox, output, outputs_find(outputs, shape, 1)) ||
		    !output_find_udev_entry(output, entry) || attempt == MAX_ATTEMPTS)
			return true;
		output_destroy(outputs->all[--outputs->count]);
		outputs->js_numbers = js_numbers;
	}
}

static bool add_if_missing(struct outputs *outputs, const struct shape *shape, uint32_t player,
			   const struct real_device *device)
{
	size_t joysticks = 0;

	for (size_t i = 0; i < outputs->count; i++) {
		const struct output *output = outputs->all[i];

		joysticks += device && output->joystick;
		if (output->shape == shape && output->player == player &&
		    (!device || output->joystick->device.key == device->key))
			return true;
	}
	if (joysticks == MAX_JOYSTICKS) {
		cli_fail("a program is limited to %d wheels and joysticks", MAX_JOYSTICKS);
		return false;
	}
	return (outputs->sandbox ? add_late_output : add_output)(outputs, shape, player, device);
}

/* A bit for each player who has such a device. */
struct needs {
	uint32_t guns, mice, gyros;
	bool touchscreen;
	bool other_pointer; /* a dial or a pad's touchpad, which shares the first mouse */
};

static struct needs needs_of(const struct machine *machine)
{
	struct needs needs = { 0 };

	for (const struct real_device *device = machine->devices;
	     device < machine->devices + machine->count; device++) {
		uint32_t player = 1U << playing_as(device->player);
		bool is_spinner = device->kind == TACT_DEVICE_OTHER && device->player;

		needs.touchscreen |= device->kind == TACT_DEVICE_TOUCHSCREEN;
		needs.other_pointer |= device->kind == TACT_DEVICE_OTHER ||
				       device->flags & TACT_DEVICE_HAS_TOUCHPAD;
		if (device->kind == TACT_DEVICE_TABLET)
			needs.guns |= player;
		if (device->kind == TACT_DEVICE_MOUSE || device->kind == TACT_DEVICE_TOUCHPAD ||
		    is_spinner)
			needs.mice |= player;
		if (device->flags & (TACT_DEVICE_HAS_GYRO | TACT_DEVICE_HAS_ACCELEROMETER))
			needs.gyros |= player;
	}
	return needs;
}

static bool add_for_players(struct outputs *outputs, const struct shape *shape, uint32_t players)
{
	for (uint32_t player = 1; player <= TACT_MAX_PLAYERS; player++)
		if (players >> player & 1 && !add_if_missing(outputs, shape, player, NULL))
			return false;
	return true;
}

static uint32_t players_up_to(uint32_t last)
{
	return (2U << last) - 2;
}

/* RetroArch gives each player the mouse of that number, and counts guns as mice. So guns come first. */
static bool add_missing(struct outputs *outputs, const struct machine *machine, uint32_t players)
{
	struct needs needs = needs_of(machine);
	/* A compositor draws a pointer for any mouse, which a touch kiosk must not show. */
	bool has_mouse = needs.mice || needs.other_pointer || outputs->plan.mouse ||
			 !outputs->plan.is_for_compositor;
	uint32_t mice = __builtin_popcount(needs.mice) > 1 ? highest_player(needs.mice) : has_mouse;

	players = outputs->plan.players ? outputs->plan.players : MAX(players, outputs->players);
	if (!add_for_players(outputs, &pad_shape, players_up_to(players)))
		return false;
	outputs->players = players;

	bool fine = add_for_players(outputs, &pointer_shape, needs.guns) &&
		    add_for_players(outputs, &mouse_shape, players_up_to(mice)) &&
		    add_if_missing(outputs, &keyboard_shape, 1, NULL) &&
		    add_for_players(outputs, &motion_shape, needs.gyros);

	if (fine && (needs.touchscreen || outputs->plan.touchscreen))
		fine = add_if_missing(outputs, &touchscreen_shape, 1, NULL);
	for (const struct real_device *device = machine->devices;
	     fine && device < machine->devices + machine->count; device++)
		if (device->is_joystick) /* one that cannot be copied is named, and the rest go on */
			add_if_missing(outputs, &joystick_shape, playing_as(device->player),
				       device);
	return fine;
}

/* Programs number pads and mice by one path or the other, often as text, where 10 precedes 9. */
static bool are_in_order(const struct outputs *outputs)
{
	for (size_t i = 1; outputs->all[i]->shape != &keyboard_shape; i++) {
		const struct output *first = outputs->all[i - 1], *second = outputs->all[i];

		if ((first->shape == &pad_shape) == (second->shape == &pad_shape) &&
		    (strcmp(libevdev_uinput_get_syspath(first->uinput),
			    libevdev_uinput_get_syspath(second->uinput)) > 0 ||
		     strcmp(first->reading.nodes[0].name, second->reading.nodes[0].name) > 0))
			return false;
	}
	return true;
}

/* Devices that are out of order are kept until the end, or the next attempt would get their nodes. */
static bool add_first(struct outputs *outputs, const struct machine *machine, uint32_t players)
{
	struct output *rejects[MAX_ATTEMPTS * MAX_OUTPUTS];
	size_t reject_count = 0;
	bool fine = readers_init(&outputs->readers) && add_missing(outputs, machine, players);

	for (int attempt = 1; fine && attempt < MAX_ATTEMPTS && !are_in_order(outputs); attempt++) {
		while (outputs->count)
			rejects[reject_count++] = outputs->all[--outputs->count];
		outputs->js_numbers = 0;
		fine = add_missing(outputs, machine, players);
	}
	while (reject_count)
		output_destroy(rejects[--reject_count]);
	for (size_t i = 0; fine && i < outputs->count; i++)
		fine = output_wait_until_usable(outputs->all[i]);
	if (!fine)
		return false;
	outputs->keyboard = outputs_find(outputs, &keyboard_shape, 1);
	outputs->keyboard->console = outputs->console;
	outputs->keyboard->typist.layout = &machine->layout;
	/* The kernel has set the console's lights on it, which are not the program's. */
	output_serve(outputs->keyboard);
	outputs->keyboard->own_lights = 0;
	return true;
}

bool outputs_follow(struct outputs *outputs, const struct machine *machine, uint32_t players)
{
	return (outputs->count ? add_missing : add_first)(outputs, machine, players);
}

void outputs_destroy(struct outputs *outputs)
{
	while (outputs->count)
		output_destroy(outputs->all[--outputs->count]);
	readers_finish(&outputs->readers);
}

/* ---- Finding one ---- */

struct output *outputs_find(const struct outputs *outputs, const struct shape *shape,
			    uint32_t player)
{
	struct output *shared = NULL;

	for (size_t i = 0; i < outputs->count; i++) {
		struct output *output = outputs->all[i];

		if (output->shape == shape && output->player == playing_as(player))
			return output;
		if (output->shape == shape && output->player == 1 && shape->is_shared)
			shared = output;
	}
	return shared;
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

/* ---- Writing to all ---- */

/* After longer, the taps that a front end has not read were meant for a menu that has gone. */
#define STALE_US (10 * US_PER_S)

uint64_t outputs_flush(struct outputs *outputs)
{
	uint64_t wake_us = NEVER;
	bool waits = false, is_followed = false;

	for (size_t i = 0; i < outputs->count; i++) {
		struct output *output = outputs->all[i];

		if (!output->stretcher.count && !output->stretcher.is_typing)
			continue;
		if (!is_followed)
			readers_follow_reads(&outputs->readers, clock_now_us());
		is_followed = true;
		waits |= output_flush(output, outputs->paused_us, &wake_us);
	}
	for (size_t i = 0; i < outputs->count; i++)
		if (outputs->all[i]->traced_us)
			waits |= output_follow_trace(outputs->all[i], &wake_us);
	outputs->readers.is_polled = waits;
	return wake_us;
}

void outputs_pause(struct outputs *outputs, uint64_t now_us)
{
	outputs->paused_us = now_us;
	for (size_t i = 0; i < outputs->count; i++)
		output_lift_all(outputs->all[i]);
}

void outputs_resume(struct outputs *outputs, uint64_t now_us)
{
	if (outputs->paused_us && now_us - outputs->paused_us > STALE_US)
		outputs_clear(outputs);
	outputs->paused_us = 0;
}

void outputs_clear(struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->count; i++) {
		output_lift_all(outputs->all[i]);
		stretcher_clear(&outputs->all[i]->stretcher);
	}
}

void outputs_follow_opens(struct outputs *outputs)
{
	struct output *touchscreen = outputs_find(outputs, &touchscreen_shape, 1);
	uint32_t opens_before = touchscreen ? touchscreen->reading.open_count : 0;

	readers_follow_opens(&outputs->readers);
	if (touchscreen && touchscreen->reading.open_count > opens_before)
		touchscreen->writer.has_no_palm = display_loses_cancelled_fingers(outputs->sandbox);
}
