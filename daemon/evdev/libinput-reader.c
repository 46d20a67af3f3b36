#include "daemon/evdev/libinput-reader.h"

#include <assert.h>
#include <errno.h>
#include <stdarg.h>

#include "common/file.h"
#include "daemon/base/log.h"
#include "daemon/evdev/libinput-hook.h"

/* A worker opened the node and will close it; libinput only borrows it. */
static int lend(const char *path, UNUSED int flags, void *data)
{
	const struct libinput_reader *reader = data;

	LIST_FOR_EACH(const struct libinput_node, entry, &reader->nodes, link) {
		const struct node *node = entry->target.stream->node;

		if (strcmp(file_name_of(node->identity.path), file_name_of(path)) == 0)
			return node->fd;
	}
	return -ENODEV;
}

static void take_back(UNUSED int fd, UNUSED void *data)
{
}

PRINTF(3, 0)
static void on_log(struct libinput *libinput, UNUSED enum libinput_log_priority priority,
		   const char *format, va_list arguments)
{
	struct libinput_reader *reader = libinput_get_user_data(libinput);
	char line[300];

	vsnprintf(line, sizeof(line), format, arguments);
	line[strcspn(line, "\n")] = '\0';
	quirks_note_log(&reader->quirks, line);
	if (!strstr(line, "client bug"))
		log_info("libinput: %s", line);
}

static bool is_dial(const struct input_event *event)
{
	return event->type == EV_REL && event->code > REL_Y && event->code <= REL_MISC &&
	       event->code != REL_WHEEL && event->code != REL_HWHEEL;
}

/* libinput's events from before this one are still to come, so the device's clock must not move. */
static void report_dropped(const struct stream *stream, const struct input_event *event)
{
	struct report report = stream_begin_untimed_report(stream);
	uint64_t latest_us = *report.latest_us;

	report.time_us = input_event_time_us(event);
	report.latest_us = &latest_us;
	if (event->type == EV_SW)
		report_switch(&report, event->code, event->value);
	else
		report_add(&report, (struct event){ .type = EVENT_RELATIVE,
						    .control = TACT_REL + event->code,
						    .value = report_bounded(event->value) });
	report_end(&report);
}

static struct libinput_node *find_by_fd(const struct libinput_reader *reader, int fd)
{
	LIST_FOR_EACH(struct libinput_node, node, &reader->nodes, link)
		if (node->device && node->target.stream->node->fd == fd)
			return node;
	return NULL;
}

static int read_for_libinput(void *data, struct libevdev *evdev, unsigned flags,
			     struct input_event *event)
{
	struct libinput_reader *reader = data;
	struct libinput_node *node = find_by_fd(reader, libevdev_get_fd(evdev));

	reader->hook_was_called = true;
	if (!node)
		return unhooked_next_event(evdev, flags, event);

	struct stream *stream = node->target.stream;
	int status = stream_next_event(stream, evdev, flags, event);

	/* Told that the device has gone, libinput would release its keys, which must be cancelled. */
	if (status == -ENODEV) {
		node->unplugged = reader->found_unplugged = true;
		return -EAGAIN;
	}
	if (status >= 0 && event->type == EV_SYN && event->code == SYN_DROPPED)
		stream_report_overflow(stream);
	else if (status >= 0 && (is_dial(event) || event->type == EV_SW))
		report_dropped(stream, event);

	/* libinput has a libevdev of its own, and a reset takes the switches from the node's. */
	if (status >= 0 && event->type == EV_SW)
		libevdev_set_event_value(stream->node->evdev, EV_SW, event->code, event->value);
	return status;
}

static void distrust_libinput(struct libinput_reader *reader)
{
	reader->unsafe = true;
	problems_set(
		reader->quirks.problems, "libinput",
		"libinput does not call tactd's libevdev_next_event(), so an unplug would look like a release. "
		"Every device is read through libevdev instead, without pointer acceleration, and a touchpad "
		"as an absolute pointer; link tactd so that it exports that function to a shared libinput");
}

int libinput_reader_init(struct libinput_reader *reader, struct problems *problems)
{
	static const struct libinput_interface interface = { lend, take_back };

	*reader = (struct libinput_reader){ .quirks.problems = problems };
	list_init(&reader->nodes);
	reader->libinput = libinput_path_create_context(&interface, reader);
	if (!reader->libinput)
		return -ENOMEM;
	libinput_log_set_handler(reader->libinput, on_log);
	libinput_hook_set(read_for_libinput, reader);
	if (!libinput_hook_is_exported())
		distrust_libinput(reader);
	return 0;
}

void libinput_reader_finish(struct libinput_reader *reader)
{
	libinput_hook_set(NULL, NULL);
	libinput_unref(reader->libinput);
}

bool libinput_reader_read(struct libinput_reader *reader)
{
	bool went_round_hook = libinput_events_read(reader->libinput) && !reader->hook_was_called;
	bool found_unplugged = reader->found_unplugged;

	if (went_round_hook)
		distrust_libinput(reader);
	reader->found_unplugged = false;
	return found_unplugged || went_round_hook;
}

/* libinput works out the size of a surface in plain ints, which a huge range would overflow. */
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
	switch (node->config.kind) {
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

bool libinput_reader_add(struct libinput_reader *reader, struct libinput_node *node,
			 struct stream *stream)
{
	assert(!node->device);
	if (!has_sane_ranges(stream->node->evdev))
		return false;
	*node = (struct libinput_node){ .target.stream = stream };
	list_append(&reader->nodes, &node->link);
	node->device =
		quirks_add_device(&reader->quirks, reader->libinput, stream->node->identity.path);
	if (node->device)
		libinput_device_ref(node->device);
	if (!node->device || !reads_all_of_it(stream->node, node->device)) {
		libinput_reader_remove(reader, node);
		return false;
	}
	libinput_device_set_user_data(node->device, &node->target);
	return true;
}

/* The releases that libinput now makes up are dropped, so that the engine cancels those keys. */
void libinput_reader_remove(struct libinput_reader *reader, struct libinput_node *node)
{
	list_remove(&node->link);
	if (!node->device)
		return;
	libinput_device_set_user_data(node->device, NULL);
	libinput_path_remove_device(node->device);
	libinput_device_unref(node->device);
	*node = (struct libinput_node){ 0 };
	libinput_events_read(reader->libinput);
}

/* A device that lacks one of these options just refuses it. */
void libinput_node_configure(const struct libinput_node *node,
			     const struct device_settings *settings)
{
	struct libinput_device *device = node->device;
	bool taps =
		settings->tap_to_click || libinput_device_config_tap_get_default_enabled(device);

	libinput_device_config_dwt_set_enabled(device, LIBINPUT_CONFIG_DWT_DISABLED);
	libinput_device_config_dwtp_set_enabled(device, LIBINPUT_CONFIG_DWTP_DISABLED);
	libinput_device_config_middle_emulation_set_enabled(
		device, LIBINPUT_CONFIG_MIDDLE_EMULATION_DISABLED);
	if (libinput_device_config_scroll_get_method(device) ==
	    LIBINPUT_CONFIG_SCROLL_ON_BUTTON_DOWN)
		libinput_device_config_scroll_set_method(device, LIBINPUT_CONFIG_SCROLL_NO_SCROLL);
	libinput_device_config_tap_set_enabled(device, taps ? LIBINPUT_CONFIG_TAP_ENABLED :
							      LIBINPUT_CONFIG_TAP_DISABLED);
	libinput_device_config_accel_set_speed(device, settings->pointer_speed);
}
