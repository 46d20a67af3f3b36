#include "daemon/evdev/node.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "common/file.h"

/* ---- What an open node can do, and what sort of controller it is ---- */

uint16_t force_code(uint32_t type)
{
	static const uint16_t codes[] = {
		[TACT_FORCE_CONSTANT] = FF_CONSTANT, [TACT_FORCE_SPRING] = FF_SPRING,
		[TACT_FORCE_DAMPER] = FF_DAMPER,     [TACT_FORCE_SINE] = FF_SINE,
		[TACT_FORCE_SQUARE] = FF_SQUARE,     [TACT_FORCE_TRIANGLE] = FF_TRIANGLE,
		[TACT_FORCE_SAW_UP] = FF_SAW_UP,     [TACT_FORCE_SAW_DOWN] = FF_SAW_DOWN,
	};

	return codes[type];
}

/* ff-memless claims waves for a pad that only rumbles, and plays each as a steady rumble. */
static uint32_t find_forces(const struct libevdev *evdev)
{
	bool has_periodic = libevdev_has_event_code(evdev, EV_FF, FF_PERIODIC);
	uint32_t forces = 0;

	for (uint32_t type = TACT_FORCE_CONSTANT; type <= TACT_FORCE_SAW_DOWN; type++)
		if (libevdev_has_event_code(evdev, EV_FF, force_code(type)) &&
		    (type < TACT_FORCE_SINE || (has_periodic && forces)))
			forces |= 1U << type;
	return forces;
}

/* Without a resolution, a sensor's numbers have no unit. */
static bool has_sensor(const struct libevdev *evdev, uint32_t first_code)
{
	for (uint32_t code = first_code; code < first_code + 3; code++)
		if (libevdev_get_abs_resolution(evdev, code) <= 0)
			return false;
	return true;
}

static bool has_axis(const struct libevdev *evdev, uint32_t code)
{
	return libevdev_has_event_code(evdev, EV_ABS, code);
}

static double span(const struct libevdev *evdev, uint32_t code)
{
	return (double)libevdev_get_abs_maximum(evdev, code) -
	       libevdev_get_abs_minimum(evdev, code);
}

/*
 * Whether two ranges are within a factor of two. A calibrated stick's axes differ a little, but
 * steering and a pedal differ by far more.
 */
static bool are_alike(const struct libevdev *evdev, uint32_t a, uint32_t b)
{
	return 2 * span(evdev, a) > span(evdev, b) + 1 && 2 * span(evdev, b) > span(evdev, a) + 1;
}

static bool is_named(const struct libevdev *evdev, const char *const *words)
{
	while (*words && !strcasestr(libevdev_get_name(evdev), *words))
		words++;
	return *words;
}

static bool has_wheels_shape(const struct libevdev *evdev)
{
	bool has_gears = libevdev_has_event_code(evdev, EV_KEY, BTN_GEAR_DOWN);

	if (!has_axis(evdev, ABS_X))
		return has_axis(evdev, ABS_WHEEL);
	if (!has_axis(evdev, ABS_Y))
		return has_gears || has_axis(evdev, ABS_GAS) ||
		       libevdev_has_event_code(evdev, EV_FF, FF_CONSTANT);
	return span(evdev, ABS_X) > span(evdev, ABS_Y) && !are_alike(evdev, ABS_X, ABS_Y);
}

static enum device_form find_form(const struct libevdev *evdev, const struct node_config *config)
{
	static const char *const wheel_words[] = { "wheel", "steering", NULL };
	static const char *const lever_words[] = { "pedal",	"rudder",  "throttle", "quadrant",
						   "handbrake", "shifter", NULL };
	static const char *const stick_words[] = { "stick", "hotas", NULL };

	if (config->form || !device_kind_is_pad(config->kind))
		return config->form;
	if (config->is_accessory && config->kind == TACT_DEVICE_JOYSTICK)
		return FORM_PEDALS;
	if (is_named(evdev, wheel_words))
		return FORM_WHEEL;

	/*
	 * A flight stick's name often includes "throttle" too, and it must not be taken for pedals.
	 */
	if (is_named(evdev, lever_words) && !is_named(evdev, stick_words))
		return FORM_PEDALS;
	return has_wheels_shape(evdev) ? FORM_WHEEL : FORM_PLAIN;
}

/* On a flight stick RX and RY are knobs or levers, which are coarser than the stick. */
static uint32_t find_lone_axes(const struct libevdev *evdev)
{
	uint32_t options = 0;

	if (has_axis(evdev, ABS_X) && has_axis(evdev, ABS_Y) && !are_alike(evdev, ABS_X, ABS_Y))
		options |= DEVICE_LONE_X_Y;
	if (!are_alike(evdev, ABS_RX, ABS_RY) ||
	    (has_axis(evdev, ABS_X) && !are_alike(evdev, ABS_X, ABS_RX)))
		options |= DEVICE_LONE_RX_RY;
	return options;
}

static bool has_pen(const struct libevdev *evdev, uint32_t kind)
{
	return (kind == TACT_DEVICE_TABLET || kind == TACT_DEVICE_TOUCHSCREEN) &&
	       (libevdev_has_event_code(evdev, EV_KEY, BTN_TOOL_PEN) ||
		libevdev_has_event_code(evdev, EV_KEY, BTN_STYLUS));
}

static struct abilities abilities_find(const struct libevdev *evdev,
				       const struct node_config *config)
{
	struct device_info info = { 0 };
	uint32_t *flags = &info.public.flags;

	if (config->role == ROLE_TOUCHPAD)
		return (struct abilities){ TACT_DEVICE_HAS_TOUCHPAD };
	if (config->role == ROLE_SENSORS)
		return (struct abilities){
			(has_sensor(evdev, ABS_RX) ? TACT_DEVICE_HAS_GYRO : 0U) |
			(has_sensor(evdev, ABS_X) ? TACT_DEVICE_HAS_ACCELEROMETER : 0U)
		};

	form_apply(find_form(evdev, config), &info);
	if (config->kind == TACT_DEVICE_JOYSTICK)
		info.options |= find_lone_axes(evdev);
	if (has_pen(evdev, config->kind))
		*flags |= TACT_DEVICE_HAS_PEN;
	if (libevdev_has_event_code(evdev, EV_FF, FF_RUMBLE))
		*flags |= TACT_DEVICE_RUMBLES;
	if (libevdev_has_event_code(evdev, EV_FF, FF_AUTOCENTER))
		*flags |= TACT_DEVICE_AUTOCENTRES;
	return (struct abilities){ *flags, find_forces(evdev), info.options };
}

void node_find_abilities(struct node *node)
{
	node->abilities = abilities_find(node->evdev, &node->config);
}

/* The pads and encoders that only number their buttons give eight bits for a stick. */
bool node_is_instrument(const struct node *node)
{
	return find_form(node->evdev, &node->config) > FORM_PLAIN ||
	       span(node->evdev, ABS_X) > 2 * UINT8_MAX ||
	       libevdev_has_event_code(node->evdev, EV_FF, FF_SPRING);
}

/* ---- Its descriptor ---- */

static int open_path(const char *path)
{
	int fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);

	/* Without the right to write there are no LEDs and no rumble, but there is input. */
	if (fd < 0 && (errno == EACCES || errno == EPERM))
		fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	return fd;
}

static bool has_forces(const struct node *node)
{
	return libevdev_has_event_type(node->evdev, EV_FF);
}

int node_open(struct node *node, bool will_be_kept)
{
	int *fd = node->is_inherited ? &node->own_fd : &node->fd;

	node->instance_index = identity_instance_index(&node->identity);
	*fd = open_path(node->identity.path);
	/* Setting the clock later would drop whatever had arrived by then. */
	if (*fd < 0 || ioctl(node->fd, EVIOCSCLOCKID, &(int){ CLOCK_MONOTONIC }) < 0)
		return -errno;

	int status = libevdev_new_from_fd(*fd, &node->evdev);

	if (status < 0)
		return status;
	if (node->is_inherited)
		notes_rewind(node->notes, node->evdev, node->fd);
	else if (will_be_kept && has_forces(node) &&
		 (node->own_fd = open_path(node->identity.path)) < 0)
		return -errno;
	return 0;
}

void node_close_spare(struct node *node)
{
	if (has_forces(node))
		return;
	close_file(&node->own_fd);
	node->own_fd = -1;
}

void node_close(struct node *node)
{
	libevdev_free(node->evdev);
	close_file(&node->fd);
	close_file(&node->own_fd);
	if (node->notes)
		munmap(node->notes, sizeof(*node->notes));
}

void node_write(const struct node *node, uint16_t type, uint16_t code, int32_t value)
{
	struct input_event events[] = {
		{ .type = type, .code = code, .value = value },
		{ .type = EV_SYN, .code = SYN_REPORT },
	};

	/*
	 * The write fails if the node is read-only or unplugged, and nothing can be done about
	 * either.
	 */
	UNUSED ssize_t written = write(node->fd, events, sizeof(events));
}
