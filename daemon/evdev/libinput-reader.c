#include "daemon/evdev/libinput-reader.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>

#include "common/file.h"
#include "daemon/base/log.h"
#include "daemon/evdev/libinput-hook.h"

/* ---- Turning libinput's events into tact's ---- */

/* libinput measures a finger's scroll in the units of motion, and a notch is 15 of them. */
#define V120_PER_UNIT (NOTCH_V120 / 15.0)

/*
 * libinput does not say where a report ends. Events of one device and time are taken for one
 * report, until something in it comes again.
 */
struct gathering {
	struct libinput_target *target;
	struct report report;
	uint32_t subjects[16];
	size_t count;
};

static void gather(struct gathering *gathering, struct libinput_target *target, uint64_t time_us,
		   struct event event)
{
	uint32_t subject = (uint32_t)event.type << 16 |
			   (event.type == EVENT_TOUCH ? event.number & UINT16_MAX : event.control);
	bool continues = target == gathering->target && time_us == gathering->report.time_us &&
			 gathering->count < LENGTH(gathering->subjects);

	for (size_t i = 0; continues && i < gathering->count; i++)
		continues = gathering->subjects[i] != subject;
	if (!continues) {
		report_end(&gathering->report);
		gathering->target = target;
		gathering->report = stream_begin_report(target->stream, time_us);
		gathering->count = 0;
	}
	gathering->subjects[gathering->count++] = subject;
	report_add(&gathering->report, event);
}

static struct event key_event(uint32_t key, bool down)
{
	return (struct event){ .type = EVENT_CONTROL, .control = (uint16_t)key, .value = down };
}

static void gather_key(struct gathering *gathering, struct libinput_target *target,
		       uint64_t time_us, uint32_t key, bool down)
{
	if (control_is_key(key) && held_keys_update(&target->stream->keys, key, down, time_us))
		gather(gathering, target, time_us, key_event(key, down));
}

static struct event position_event(double x, double y)
{
	return (struct event){ .type = EVENT_POSITION,
			       .x = report_bounded(x),
			       .y = report_bounded(y) };
}

static float scroll_along(struct libinput_event_pointer *pointer, enum libinput_pointer_axis axis,
			  bool is_wheel)
{
	if (!libinput_event_pointer_has_axis(pointer, axis))
		return 0;
	if (is_wheel)
		return report_bounded(libinput_event_pointer_get_scroll_value_v120(pointer, axis));
	return report_bounded(libinput_event_pointer_get_scroll_value(pointer, axis) *
			      V120_PER_UNIT);
}

static void take_pointer(struct gathering *gathering, struct libinput_target *target,
			 enum libinput_event_type type, struct libinput_event_pointer *pointer)
{
	uint64_t time_us = libinput_event_pointer_get_time_usec(pointer);
	struct event event = { 0 };

	if (type == LIBINPUT_EVENT_POINTER_BUTTON) {
		gather_key(gathering, target, time_us, libinput_event_pointer_get_button(pointer),
			   libinput_event_pointer_get_button_state(pointer));
		return;
	}
	if (type == LIBINPUT_EVENT_POINTER_MOTION) {
		event.type = EVENT_MOTION;
		event.x = report_bounded(libinput_event_pointer_get_dx(pointer));
		event.y = report_bounded(libinput_event_pointer_get_dy(pointer));
		event.dx = report_bounded(libinput_event_pointer_get_dx_unaccelerated(pointer));
		event.dy = report_bounded(libinput_event_pointer_get_dy_unaccelerated(pointer));
	} else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE) {
		event = position_event(
			libinput_event_pointer_get_absolute_x_transformed(pointer, 1),
			libinput_event_pointer_get_absolute_y_transformed(pointer, 1));
	} else {
		bool is_wheel = type == LIBINPUT_EVENT_POINTER_SCROLL_WHEEL;

		event.type = EVENT_SCROLL;
		event.dx = scroll_along(pointer, LIBINPUT_POINTER_AXIS_SCROLL_HORIZONTAL, is_wheel);
		event.dy =
			0 - scroll_along(pointer, LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL, is_wheel);
		if (event.dx == 0 && event.dy == 0)
			return;
	}
	gather(gathering, target, time_us, event);
}

/* libinput gives no position with a lift, so each finger's last one is kept. */
static void take_touch(struct gathering *gathering, struct libinput_target *target,
		       enum tact_phase phase, struct libinput_event_touch *touch)
{
	uint32_t slot = (uint32_t)MAX(libinput_event_touch_get_slot(touch), 0);

	if (slot >= LENGTH(target->fingers))
		return;

	struct tact_vector *finger = &target->fingers[slot];

	if (phase == TACT_PHASE_PRESS || phase == TACT_PHASE_MOVE) {
		finger->x = report_bounded(libinput_event_touch_get_x_transformed(touch, 1));
		finger->y = report_bounded(libinput_event_touch_get_y_transformed(touch, 1));
	}
	gather(gathering, target, libinput_event_touch_get_time_usec(touch),
	       (struct event){ .type = EVENT_TOUCH,
			       .control = (uint16_t)phase,
			       .number = slot,
			       .x = finger->x,
			       .y = finger->y });
}

static struct event axis_event(uint32_t code, double value)
{
	return (struct event){ .type = EVENT_CONTROL,
			       .control = (uint16_t)(TACT_ABS + code),
			       .value = CLAMP(report_bounded(value), -1, 1) };
}

static void take_pen_state(struct gathering *gathering, struct libinput_target *target,
			   bool crosses, struct libinput_event_tablet_tool *pen)
{
	uint64_t time_us = libinput_event_tablet_tool_get_time_usec(pen);
	bool is_near = libinput_event_tablet_tool_get_proximity_state(pen);
	bool erases = libinput_tablet_tool_get_type(libinput_event_tablet_tool_get_tool(pen)) ==
		      LIBINPUT_TABLET_TOOL_TYPE_ERASER;
	double pressure = is_near ? libinput_event_tablet_tool_get_pressure(pen) : 0;
	double tilt_x = is_near ? libinput_event_tablet_tool_get_tilt_x(pen) / 90 : 0;
	double tilt_y = is_near ? libinput_event_tablet_tool_get_tilt_y(pen) / 90 : 0;

	if (crosses)
		gather(gathering, target, time_us,
		       key_event(erases ? BTN_TOOL_RUBBER : BTN_TOOL_PEN, is_near));
	if (crosses || libinput_event_tablet_tool_pressure_has_changed(pen))
		gather(gathering, target, time_us, axis_event(ABS_PRESSURE, pressure));
	if (crosses || libinput_event_tablet_tool_tilt_x_has_changed(pen))
		gather(gathering, target, time_us, axis_event(ABS_TILT_X, tilt_x));
	if (crosses || libinput_event_tablet_tool_tilt_y_has_changed(pen))
		gather(gathering, target, time_us, axis_event(ABS_TILT_Y, tilt_y));
}

static void take_pen(struct gathering *gathering, struct libinput_target *target,
		     enum libinput_event_type type, struct libinput_event_tablet_tool *pen)
{
	uint64_t time_us = libinput_event_tablet_tool_get_time_usec(pen);

	if (type == LIBINPUT_EVENT_TABLET_TOOL_BUTTON) {
		gather_key(gathering, target, time_us, libinput_event_tablet_tool_get_button(pen),
			   libinput_event_tablet_tool_get_button_state(pen));
		return;
	}
	gather(gathering, target, time_us,
	       position_event(libinput_event_tablet_tool_get_x_transformed(pen, 1),
			      libinput_event_tablet_tool_get_y_transformed(pen, 1)));
	if (target->stream->node->abilities.flags & TACT_DEVICE_HAS_PEN)
		take_pen_state(gathering, target, type == LIBINPUT_EVENT_TABLET_TOOL_PROXIMITY,
			       pen);
	if (type == LIBINPUT_EVENT_TABLET_TOOL_TIP)
		gather_key(gathering, target, time_us, BTN_LEFT,
			   libinput_event_tablet_tool_get_tip_state(pen));
}

static void take_key(struct gathering *gathering, struct libinput_target *target,
		     struct libinput_event_keyboard *key)
{
	gather_key(gathering, target, libinput_event_keyboard_get_time_usec(key),
		   libinput_event_keyboard_get_key(key),
		   libinput_event_keyboard_get_key_state(key));
}

static void take_event(struct gathering *gathering, struct libinput_target *target,
		       struct libinput_event *event)
{
	enum libinput_event_type type = libinput_event_get_type(event);

	switch (type) {
	case LIBINPUT_EVENT_KEYBOARD_KEY:
		take_key(gathering, target, libinput_event_get_keyboard_event(event));
		break;
	case LIBINPUT_EVENT_POINTER_MOTION:
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
	case LIBINPUT_EVENT_POINTER_BUTTON:
	case LIBINPUT_EVENT_POINTER_SCROLL_WHEEL:
	case LIBINPUT_EVENT_POINTER_SCROLL_FINGER:
	case LIBINPUT_EVENT_POINTER_SCROLL_CONTINUOUS:
		take_pointer(gathering, target, type, libinput_event_get_pointer_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_DOWN:
		take_touch(gathering, target, TACT_PHASE_PRESS,
			   libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_MOTION:
		take_touch(gathering, target, TACT_PHASE_MOVE,
			   libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_UP:
		take_touch(gathering, target, TACT_PHASE_RELEASE,
			   libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_CANCEL:
		take_touch(gathering, target, TACT_PHASE_CANCEL,
			   libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TABLET_TOOL_AXIS:
	case LIBINPUT_EVENT_TABLET_TOOL_PROXIMITY:
	case LIBINPUT_EVENT_TABLET_TOOL_TIP:
	case LIBINPUT_EVENT_TABLET_TOOL_BUTTON:
		take_pen(gathering, target, type, libinput_event_get_tablet_tool_event(event));
		break;
	default: /* gestures, switches, and each scroll once more in its old form */
		break;
	}
}

/* Reads all that waits, on every device. Returns whether there was any input. */
static bool libinput_events_read(struct libinput *libinput)
{
	struct gathering gathering = { 0 };
	struct libinput_event *event = NULL;

	libinput_dispatch(libinput);
	while ((event = libinput_get_event(libinput))) {
		struct libinput_target *target =
			libinput_device_get_user_data(libinput_event_get_device(event));

		if (target)
			take_event(&gathering, target, event);
		libinput_event_destroy(event);
	}
	report_end(&gathering.report);
	return gathering.target;
}

/* ---- Lending nodes to libinput ---- */

/* A worker opened the node and will close it; libinput only borrows it. */
static int lend(const char *path, UNUSED int flags, void *data)
{
	const struct libinput_reader *reader = data;

	LIST_FOR_EACH(const struct libinput_node, entry, &reader->nodes, link) {
		const struct node *node = entry->target.stream->node;

		if (strcmp(file_name_of(node->identity.path), file_name_of(path)) == 0)
			return entry->stand_in_fd >= 0 ? entry->stand_in_fd : node->fd;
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

static void pass_on_dropped_event(const struct stream *stream, const struct input_event *event)
{
	if (event->type == EV_REL)
		stream_report_aside(stream, event,
				    (struct event){ .type = EVENT_RELATIVE,
						    .control = TACT_REL + event->code,
						    .value = report_bounded(event->value) });
	else if (event->code <= LAST_SWITCH - TACT_SW)
		stream_report_aside(stream, event, key_event(TACT_SW + event->code, event->value));
}

static struct libinput_node *find_by_fd(const struct libinput_reader *reader, int fd)
{
	LIST_FOR_EACH(struct libinput_node, node, &reader->nodes, link)
		if (node->device && node->target.stream->node->fd == fd)
			return node;
	return NULL;
}

struct request_to_read {
	struct stream *stream;
	struct libevdev *evdev;
	unsigned flags;
};

static int read_from_stream(void *data, struct input_event *event)
{
	const struct request_to_read *request = data;

	return stream_next_event(request->stream, request->evdev, request->flags, event);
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
	struct request_to_read request = { stream, evdev, flags };
	int status = flags & LIBEVDEV_READ_FLAG_SYNC ?
			     read_from_stream(&request, event) :
			     motion_merger_next(&node->merger, read_from_stream, &request, event);

	/* Told that the device has gone, libinput would release its keys, which must be cancelled. */
	if (status == -ENODEV) {
		node->unplugged = reader->found_unplugged = true;
		return -EAGAIN;
	}
	if (status >= 0 && event->type == EV_SYN && event->code == SYN_DROPPED)
		stream_report_overflow(stream);
	else if (status >= 0 && (is_dial(event) || event->type == EV_SW))
		pass_on_dropped_event(stream, event);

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

/* libinput goes by udev's tags, and may read only some of a node's controls. */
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

/*
 * libinput empties the buffer of the descriptor that it is lent, and so does its libevdev. So for an
 * inherited node it gets a stand-in, which becomes the real one once both have done that.
 */
static void swap_in_real_node(void *data, struct libevdev *evdev)
{
	const struct libinput_node *entry = data;
	const struct node *node = entry->target.stream->node;

	notes_rewind(node->notes, evdev, node->fd);
	dup3(node->fd, entry->stand_in_fd, O_CLOEXEC);
}

bool libinput_reader_add(struct libinput_reader *reader, struct libinput_node *node,
			 struct stream *stream)
{
	assert(!node->device);
	if (!has_sane_ranges(stream->node->evdev))
		return false;
	*node = (struct libinput_node){ .target.stream = stream, .stand_in_fd = -1 };
	if (stream->node->is_paused) {
		node->stand_in_fd = fcntl(stream->node->own_fd, F_DUPFD_CLOEXEC, 0);
		if (node->stand_in_fd < 0)
			return false;
		libinput_hook_next_view(swap_in_real_node, node);
	}
	list_append(&reader->nodes, &node->link);
	node->device =
		quirks_add_device(&reader->quirks, reader->libinput, stream->node->identity.path);
	libinput_hook_next_view(NULL, NULL);
	if (node->device)
		libinput_device_ref(node->device);
	if (!node->device || !reads_all_of_it(stream->node, node->device)) {
		libinput_reader_remove(reader, node);
		return false;
	}
	libinput_device_set_user_data(node->device, &node->target);
	return true;
}

void libinput_reader_remove(struct libinput_reader *reader, struct libinput_node *node)
{
	struct libinput_device *device = node->device;

	if (!list_is_linked(&node->link))
		return;
	list_remove(&node->link);
	if (device) {
		libinput_device_set_user_data(device, NULL);
		libinput_path_remove_device(device);
		libinput_device_unref(device);
	}
	close_file(&node->stand_in_fd);
	*node = (struct libinput_node){ 0 };
	if (device)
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
