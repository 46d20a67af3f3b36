#include "tactctl/run/joystick.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/ioctl.h>

#include "common/file.h"
#include "tactctl/base/cli.h"
#include "tactctl/run/forces.h"

static int open_node(const struct real_device *device, char path[32])
{
	snprintf(path, 32, "/dev/input/event%u", device->node - 1);
	return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

struct joystick *joystick_create(const struct real_device *device)
{
	struct joystick *joystick = malloc(sizeof(*joystick));
	char path[32];

	if (!joystick)
		return NULL;
	*joystick =
		(struct joystick){ *device, .real = libevdev_new(), .fd = open_node(device, path) };

	int result = joystick->fd < 0 || !joystick->real ?
			     -errno :
			     libevdev_set_fd(joystick->real, joystick->fd);

	if (result == 0)
		return joystick;
	cli_fail("cannot copy player %u's joystick: %s: %s; add this user to the group \"input\"",
		 playing_as(device->player), path, strerror(-result));
	joystick_destroy(joystick);
	return NULL;
}

void joystick_destroy(struct joystick *joystick)
{
	if (!joystick)
		return;
	libevdev_free(joystick->real);
	close_file(&joystick->fd);
	free(joystick);
}

bool joystick_has(const struct joystick *joystick, uint32_t control)
{
	if (control_is_key(control))
		return control_class(control) == CLASS_PAD &&
		       libevdev_has_event_code(joystick->real, EV_KEY, control);
	return control >= TACT_ABS && control < TACT_ABS + ABS_MT_SLOT &&
	       libevdev_has_event_code(joystick->real, EV_ABS, control - TACT_ABS);
}

bool joystick_is_hat(const struct joystick *joystick, uint32_t control)
{
	const struct input_absinfo *range =
		libevdev_get_abs_info(joystick->real, control - TACT_ABS);
	bool may_be_switches =
		control - TACT_ABS <= ABS_Y && !(joystick->device.flags & TACT_DEVICE_IS_WHEEL);

	return may_be_switches ? (int64_t)range->maximum - range->minimum <= UINT8_MAX :
				 range->minimum == -1 && range->maximum == 1;
}

float joystick_unscale(const struct joystick *joystick, uint32_t control, float value)
{
	const struct input_absinfo *range =
		libevdev_get_abs_info(joystick->real, control - TACT_ABS);

	return (float)range->minimum + (value + 1) / 2 * (float)(range->maximum - range->minimum);
}

void joystick_describe(const struct joystick *joystick, struct libevdev *evdev)
{
	const struct libevdev *real = joystick->real;

	libevdev_set_name(evdev, libevdev_get_name(real));
	libevdev_set_id_bustype(evdev, libevdev_get_id_bustype(real));
	libevdev_set_id_vendor(evdev, libevdev_get_id_vendor(real));
	libevdev_set_id_product(evdev, libevdev_get_id_product(real));
	libevdev_set_id_version(evdev, libevdev_get_id_version(real));
	for (uint32_t control = 0; control < FIRST_PART; control++) {
		if (!joystick_has(joystick, control))
			continue;
		if (control_is_key(control)) {
			libevdev_enable_event_code(evdev, EV_KEY, control, NULL);
			continue;
		}

		/* The kernel has already taken the noise out once. */
		struct input_absinfo range = *libevdev_get_abs_info(real, control - TACT_ABS);

		range.fuzz = 0;
		libevdev_enable_event_code(evdev, EV_ABS, control - TACT_ABS, &range);
	}
	forces_describe(evdev, &joystick->device);
}

bool joystick_follow(struct joystick *joystick, const struct machine *machine)
{
	struct real_device now = joystick->device;
	char path[32];

	now.id = 0;
	for (const struct real_device *device = machine->devices;
	     device < machine->devices + machine->count; device++) {
		if (playing_as(device->player) != playing_as(now.player) || !device->is_joystick)
			continue;
		if (device->key == now.key)
			now = *device;
		else
			joystick->has_twin |= device->kind == TACT_DEVICE_JOYSTICK &&
					      strcmp(device->model, now.model) == 0;
	}

	bool has_changed = now.id != joystick->device.id || now.node != joystick->device.node;

	joystick->device = now;
	if (has_changed) {
		close_file(&joystick->fd);
		joystick->fd = now.id ? open_node(&now, path) : -1;
	}
	return has_changed;
}

/*
 * A pedal or a throttle rests at the end at which it was first seen. Before a device's first report
 * every axis reads 0, which says nothing of its steering or its stick.
 */
static int32_t rest_of(const struct joystick *joystick, uint32_t code)
{
	const struct input_absinfo *first = libevdev_get_abs_info(joystick->real, code);
	int64_t span = (int64_t)first->maximum - first->minimum;
	bool is_stick = code == ABS_X ||
			(code == ABS_Y && !(joystick->device.flags & TACT_DEVICE_IS_WHEEL));

	if (!is_stick && span > 2 && first->value <= first->minimum + span / 8)
		return first->minimum;
	if (!is_stick && span > 2 && first->value >= first->maximum - span / 8)
		return first->maximum;
	return (int32_t)(first->minimum + (span + 1) / 2);
}

/* tactd's value has been scaled and rounded, so the kernel is asked for the device's own. */
int32_t joystick_position(const struct joystick *joystick, uint32_t control, bool at_rest)
{
	struct input_absinfo now;

	if (at_rest || ioctl(joystick->fd, EVIOCGABS(control - TACT_ABS), &now) < 0)
		return rest_of(joystick, control - TACT_ABS);
	return now.value;
}

void joystick_add_rest(const struct joystick *joystick, struct writer *writer)
{
	for (uint16_t code = 0; code < ABS_MT_SLOT; code++)
		if (joystick_has(joystick, TACT_ABS + (uint32_t)code))
			writer_add(writer, EV_ABS, code, rest_of(joystick, code));
}

static void encode_joystick(struct writer *writer, const struct change *change)
{
	if (change->type == CHANGE_BUTTON)
		writer_add(writer, EV_KEY, change->control, change->value != 0);
	else
		writer_add(writer, EV_ABS, change->control - TACT_ABS,
			   (int32_t)lrintf(change->value));
}

const struct shape joystick_shape = {
	.label = "joystick",
	.buffer_size = BUFFER_WITH_AXES,
	.encode = encode_joystick,
};
