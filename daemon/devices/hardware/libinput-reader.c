/* Hands nodes to libinput's path backend, and sets them up for games. */
#include <errno.h>
#include <stdarg.h>

#include "daemon/base/log.h"
#include "daemon/devices/hardware/node.h"

/* The worker opened the node and will close it; libinput only borrows it. */
static int lend(const char *path, UNUSED int flags, void *data)
{
	const struct hardware *hardware = data;

	for (const struct node *node = hardware->nodes; node; node = node->next)
		if ((node->device || node->starting) &&
		    strcmp(basename(node->path), basename(path)) == 0)
			return node->fd;
	return -ENODEV;
}

static void take_back(UNUSED int fd, UNUSED void *data)
{
}

PRINTF(3, 0)
static void on_log(UNUSED struct libinput *libinput, UNUSED enum libinput_log_priority priority,
		   const char *format, va_list arguments)
{
	char line[300];

	vsnprintf(line, sizeof(line), format, arguments);
	line[strcspn(line, "\n")] = '\0';
	if (!strstr(line, "client bug"))
		log_info("libinput: %s", line);
}

int libinput_reader_init(struct hardware *hardware)
{
	static const struct libinput_interface interface = { lend, take_back };

	hardware->libinput = libinput_path_create_context(&interface, hardware);
	if (!hardware->libinput)
		return -ENOMEM;
	libinput_log_set_handler(hardware->libinput, on_log);
	libinput_marks_watch(hardware);
	return 0;
}

/* libinput works out the size of a surface in plain ints. */
static bool has_sane_ranges(const struct libevdev *evdev)
{
	for (uint32_t code = 0; code <= ABS_MAX; code++)
		if (libevdev_get_abs_minimum(evdev, code) < INT32_MIN / 4 ||
		    libevdev_get_abs_maximum(evdev, code) > INT32_MAX / 4)
			return false;
	return true;
}

/* libinput goes by udev's tags, and may take a node for only a part of what it is. */
static bool reads_all_of_it(const struct node *node, struct libinput_device *device)
{
	bool pointer = libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_POINTER);

	if (libevdev_has_event_code(node->evdev, EV_KEY, KEY_A) &&
	    !libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_KEYBOARD))
		return false;
	switch (node->plan.kind) {
	case TACT_DEVICE_KEYBOARD:
		return pointer || !libevdev_has_event_code(node->evdev, EV_REL, REL_X);
	case TACT_DEVICE_TOUCHSCREEN:
		return libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_TOUCH);
	case TACT_DEVICE_TABLET:
		return pointer ||
		       libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_TABLET_TOOL);
	default:
		return pointer;
	}
}

bool libinput_reader_add(struct node *node)
{
	if (!has_sane_ranges(node->evdev))
		return false;
	node->starting = true;
	node->libinput = quirks_add_device(node->hardware, node->path);
	node->starting = false;
	if (!node->libinput)
		return false;
	libinput_device_ref(node->libinput);
	if (!reads_all_of_it(node, node->libinput)) {
		libinput_reader_remove(node);
		return false;
	}
	libinput_device_set_user_data(node->libinput, node);
	return true;
}

/* The releases that libinput now makes up go unheard, so that the engine cancels those keys. */
void libinput_reader_remove(struct node *node)
{
	if (!node->libinput)
		return;
	libinput_device_set_user_data(node->libinput, NULL);
	libinput_path_remove_device(node->libinput);
	libinput_device_unref(node->libinput);
	node->libinput = NULL;
	libinput_reader_read(node->hardware);
}

/* A device that lacks one of these options just refuses it. */
void libinput_reader_configure(const struct node *node)
{
	struct libinput_device *device = node->libinput;
	struct device_settings settings = roster_settings(node->hardware->devices, node->device);
	bool taps = settings.tap_to_click || libinput_device_config_tap_get_default_enabled(device);

	libinput_device_config_dwt_set_enabled(device, LIBINPUT_CONFIG_DWT_DISABLED);
	libinput_device_config_dwtp_set_enabled(device, LIBINPUT_CONFIG_DWTP_DISABLED);
	libinput_device_config_middle_emulation_set_enabled(
		device, LIBINPUT_CONFIG_MIDDLE_EMULATION_DISABLED);
	if (libinput_device_config_scroll_get_method(device) ==
	    LIBINPUT_CONFIG_SCROLL_ON_BUTTON_DOWN)
		libinput_device_config_scroll_set_method(device, LIBINPUT_CONFIG_SCROLL_NO_SCROLL);
	libinput_device_config_tap_set_enabled(device, taps ? LIBINPUT_CONFIG_TAP_ENABLED :
							      LIBINPUT_CONFIG_TAP_DISABLED);
	libinput_device_config_accel_set_speed(device, settings.pointer_speed);
}
