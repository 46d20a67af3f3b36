#include "tactctl/run/output.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/uinput.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/clock.h"
#include "protocol/address.h"
#include "tactctl/base/cli.h"

/* ---- One device ---- */

#define UDEV_TIMEOUT_MS 30000
#define UDEV_POLL_MS 2

/* Fingers cannot queue this many steps, but an arcade stick's own autofire can. */
#define PILED_UP_STEPS 64

static int create_device(struct output *output)
{
	const struct shape *shape = output->shape;
	struct libevdev *evdev = libevdev_new();
	char phys[64];
	int result = -ENOMEM;

	snprintf(phys, sizeof(phys), RUN_PHYS_PREFIX "%d/%s", getpid(), output->label);
	output->fd = open(UINPUT_PATH, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (output->fd < 0 || ioctl(output->fd, UI_SET_PHYS, phys) < 0) {
		result = -errno;
	} else if (evdev) {
		libevdev_set_name(evdev, shape->name);
		libevdev_set_id_bustype(evdev, shape->id.bustype);
		libevdev_set_id_vendor(evdev, shape->id.vendor);
		libevdev_set_id_product(evdev, shape->id.product);
		libevdev_set_id_version(evdev, shape->id.version);
		shape->describe(evdev);
		result = libevdev_uinput_create_from_device(evdev, output->fd, &output->uinput);
	}
	libevdev_free(evdev);
	return result == 0 && !libevdev_uinput_get_devnode(output->uinput) ? -ENODEV : result;
}

static void output_destroy(struct output *output)
{
	if (!output)
		return;
	libevdev_uinput_destroy(output->uinput);
	if (output->fd >= 0)
		close(output->fd);
	stretcher_finish(&output->stretcher);
	free(output);
}

/* Prints the cause of a failure, and returns NULL. */
static struct output *output_create(const struct shape *shape, uint32_t player, uint32_t tap_ms)
{
	struct output *output = calloc(1, sizeof(*output));

	if (!output) {
		cli_fail("out of memory");
		return NULL;
	}
	output->shape = shape;
	output->player = player;
	output->stretcher.least_us = tap_ms * US_PER_MS;
	snprintf(output->label, sizeof(output->label), shape->is_numbered ? "%s%u" : "%s",
		 shape->label, player);

	int result = create_device(output);

	if (result == 0)
		return output;
	cli_fail("cannot make the virtual %s: %s", shape->label, strerror(-result));
	output_destroy(output);
	return NULL;
}

/* udev writes a node's entry in its database once it has set the node's owner. */
static bool is_announced(const char *node)
{
	struct stat file;
	char entry[64];

	if (stat(node, &file) < 0)
		return false;
	snprintf(entry, sizeof(entry), "/run/udev/data/c%u:%u", major(file.st_rdev),
		 minor(file.st_rdev));

	struct timespec changed = file.st_mtim;

	/* An entry that is older than the node is that of an earlier device with its number. */
	return stat(entry, &file) == 0 &&
	       (file.st_mtim.tv_sec != changed.tv_sec ? file.st_mtim.tv_sec > changed.tv_sec :
							file.st_mtim.tv_nsec >= changed.tv_nsec);
}

/* Waits until udev has announced it and this user may open it. Prints the cause of a failure. */
static bool output_wait_until_usable(const struct output *output)
{
	const char *node = libevdev_uinput_get_devnode(output->uinput);
	uint64_t deadline_us = clock_deadline_us(UDEV_TIMEOUT_MS);

	while (access("/run/udev/control", F_OK) == 0 && !is_announced(node)) {
		if (clock_now_us() > deadline_us) {
			cli_fail(
				"udev has not announced %s; \"udevadm settle\" shows if it is stuck",
				node);
			return false;
		}
		poll(NULL, 0, UDEV_POLL_MS);
	}
	if (access(node, R_OK | W_OK) == 0)
		return true;
	cli_fail("%s, the virtual %s: %m; add this user to the group \"input\", then log in again",
		 node, output->shape->label);
	return false;
}

void output_add_step(struct output *output, struct step step)
{
	if (!stretcher_add(&output->stretcher, step))
		cli_note("warning: out of memory, so some input is lost");
	if (output->stretcher.count > PILED_UP_STEPS && output->shape == &pad_shape &&
	    !output->has_warned) {
		cli_note(
			"warning: player %u's presses come faster than --tap lets them through, so "
			"they are late; give a smaller one",
			output->player);
		output->has_warned = true;
	}
}

static float value_at(uint16_t control, int32_t level)
{
	if (control_is_axis(control))
		return (float)CLAMP(level, -FULL_LEVEL, FULL_LEVEL) / FULL_LEVEL;
	return level > 0 ? 1 : 0;
}

void output_add_level(struct output *output, uint16_t control, int32_t level)
{
	float before = value_at(control, output->levels[control]);

	output->levels[control] += level;

	struct step step = { control_is_axis(control) ? STEP_AXIS : STEP_BUTTON, control,
			     value_at(control, output->levels[control]) };

	if (step.value == before)
		return;
	output->caps_lock ^= control == KEY_CAPSLOCK && step.value > 0;
	output_add_step(output, step);
}

static void end_report(struct writer *writer)
{
	if (writer->count && writer->events[writer->count - 1].type != EV_SYN)
		writer_add(writer, EV_SYN, SYN_REPORT, 0);
}

static void write_events(struct output *output)
{
	struct writer *writer = &output->writer;

	end_report(writer);
	if (writer->count && output->console)
		console_write_unheard(output->console, output->fd, writer->events, writer->count);
	else if (writer->count)
		(void)!write(output->fd, writer->events, writer->count * sizeof(*writer->events));
	writer->count = 0;
}

/* Each button has a report to itself, since readers differ on the order within one. */
static void encode(struct output *output, const struct step *step)
{
	struct writer *writer = &output->writer;

	if (writer->count + MAX_STEP_EVENTS > LENGTH(writer->events))
		write_events(output);
	if (step->type == STEP_BUTTON || step->type == STEP_AXIS)
		writer->values[step->control] = step->value;
	output->shape->encode(writer, step);
	if (step->type == STEP_BUTTON || step->type == STEP_REPEAT)
		end_report(writer);
}

/* Writes what is due, and lowers wake_us to when more will be. */
static void output_flush(struct output *output, uint64_t now_us, uint64_t *wake_us)
{
	for (struct step step; stretcher_take(&output->stretcher, now_us, &step, wake_us);) {
		encode(output, &step);
		if (!step.is_edge)
			continue;
		write_events(output);
		now_us = clock_now_us();
		stretcher_note_sent(&output->stretcher, &step, now_us);
	}
	write_events(output);
}

/* Lets go of everything at once, and drops what was waiting. */
static void output_reset(struct output *output, uint64_t now_us)
{
	stretcher_clear(&output->stretcher, now_us);
	for (uint16_t control = 0; control < FIRST_PART; control++) {
		uint16_t type = control_is_axis(control) ? STEP_AXIS : STEP_BUTTON;

		if (output->levels[control])
			output->levels[control] = 0;
		if (writer_is_down(&output->writer, control))
			encode(output, &(struct step){ type, control, .is_cancel = true });
	}
	write_events(output);
}

/* ---- All of them ---- */

/*
 * Programs sort pads by name, which puts event10 before event9. So pads whose numbers cross a power
 * of ten are made again. That can happen once for the nodes and once for their folders in sysfs.
 */
#define MAX_ATTEMPTS 3

static struct output *add_output(struct outputs *outputs, const struct shape *shape,
				 uint32_t player, uint32_t tap_ms)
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
			made = add_output(&attempts[last], &pad_shape, player, plan.tap_ms);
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
		if (pointers >> player & 1 &&
		    !add_output(outputs, &pointer_shape, player, plan.tap_ms))
			return false;
	if (plan.touchscreen)
		outputs->touchscreen = add_output(outputs, &touchscreen_shape, 0, plan.tap_ms);
	return !plan.touchscreen || outputs->touchscreen;
}

bool outputs_create(struct outputs *outputs, struct outputs_plan plan,
		    const struct machine *machine, const struct console *console)
{
	if (!add_pads(outputs, plan) ||
	    !(outputs->keyboard = add_output(outputs, &keyboard_shape, 0, plan.tap_ms)) ||
	    !(outputs->mouse = add_output(outputs, &mouse_shape, 0, plan.tap_ms)) ||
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
