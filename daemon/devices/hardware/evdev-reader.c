/* Reads the nodes that libinput does not, a report at a time. */
#include <errno.h>
#include <sys/epoll.h>

#include "daemon/devices/hardware/node.h"
#include "daemon/devices/pads/pad.h"
#include "daemon/devices/panel.h"

enum surface { SURFACE_NONE, SURFACE_TOUCH, SURFACE_POINTER };

struct evdev_reader {
	struct pad pad;
	struct panel panel;
	enum surface surface;
	bool moves_pointer;
	bool parting;
	uint64_t time_us;
	size_t count;
	struct input_event events[128]; /* of the report so far */
};

int evdev_reader_add(struct node *node)
{
	struct evdev_reader *reader = calloc(1, sizeof(*reader));
	struct epoll_event watch = { .events = EPOLLIN, .data.ptr = node };
	uint32_t kind = node->plan.kind;

	if (!reader || epoll_ctl(node->hardware->epoll_fd, EPOLL_CTL_ADD, node->fd, &watch) < 0) {
		free(reader);
		return -ENOMEM;
	}
	pad_init(&reader->pad, node->evdev, &node->plan.mapping);
	if (kind == TACT_DEVICE_TOUCHSCREEN)
		reader->surface = SURFACE_TOUCH;
	else if (kind == TACT_DEVICE_TABLET || kind == TACT_DEVICE_TOUCHPAD)
		reader->surface = SURFACE_POINTER;
	reader->moves_pointer = libevdev_has_event_code(node->evdev, EV_REL, REL_X) &&
				libevdev_has_event_code(node->evdev, EV_REL, REL_Y);
	node->reader = reader;
	node->hardware->evdev_count++;
	return 0;
}

void evdev_reader_remove(struct node *node)
{
	if (!node->reader)
		return;
	epoll_ctl(node->hardware->epoll_fd, EPOLL_CTL_DEL, node->fd, NULL);
	free(node->reader);
	node->reader = NULL;
	node->hardware->evdev_count--;
}

static void report_key(struct node *node, struct report *report, uint32_t key, bool down)
{
	struct evdev_reader *reader = node->reader;
	bool is_tool =
		key >= BTN_DIGI && key < BTN_WHEEL && key != BTN_STYLUS && key != BTN_STYLUS2;

	if (!control_is_key(key) || !node_note_key(node, key, down, report->time_us))
		return;
	if (reader->surface == SURFACE_POINTER && key == BTN_TOUCH)
		key = BTN_LEFT;
	else if ((reader->surface && is_tool) ||
		 (reader->surface == SURFACE_TOUCH && key == BTN_LEFT))
		return;
	/* A keyboard that is also a joystick must not give away a desktop's passwords. */
	if (down && control_class(key) == CLASS_KEYBOARD && hardware_is_guarded(node->hardware) &&
	    !pad_maps(&reader->pad, key))
		return;
	pad_change(&reader->pad, report, key, down);
}

/* A wheel with fine steps sends its whole notches as well. */
static void add_relative(const struct node *node, const struct input_event *event,
			 struct event *motion, struct event *scroll, struct report *report)
{
	uint32_t code = event->code;
	float delta = report_bounded(event->value);

	if (node->reader->moves_pointer && (code == REL_X || code == REL_Y)) {
		motion->type = EVENT_MOTION;
		*(code == REL_X ? &motion->dx : &motion->dy) += delta;
	} else if (code == REL_WHEEL_HI_RES || code == REL_HWHEEL_HI_RES) {
		scroll->type = EVENT_SCROLL;
		*(code == REL_HWHEEL_HI_RES ? &scroll->dx : &scroll->dy) += delta;
	} else if (code != REL_WHEEL && code != REL_HWHEEL) {
		report_add(report, (struct event){ .type = EVENT_RELATIVE,
						   .control = (uint16_t)(TACT_REL + code),
						   .value = delta });
	} else if (!libevdev_has_event_code(node->evdev, EV_REL,
					    code == REL_WHEEL ? REL_WHEEL_HI_RES :
								REL_HWHEEL_HI_RES)) {
		scroll->type = EVENT_SCROLL;
		*(code == REL_HWHEEL ? &scroll->dx : &scroll->dy) += delta * NOTCH_V120;
	}
}

static struct event position_of(const struct libevdev *evdev)
{
	return (struct event){
		.type = EVENT_POSITION,
		.x = panel_position(evdev, ABS_X, libevdev_get_event_value(evdev, EV_ABS, ABS_X)),
		.y = panel_position(evdev, ABS_Y, libevdev_get_event_value(evdev, EV_ABS, ABS_Y)),
	};
}

static void report_movement(struct node *node, struct report *report)
{
	struct evdev_reader *reader = node->reader;
	struct event motion = { 0 }, scroll = { 0 };
	bool points = false;

	for (const struct input_event *event = reader->events;
	     event < reader->events + reader->count; event++) {
		if (event->type == EV_REL)
			add_relative(node, event, &motion, &scroll, report);
		else if (event->type == EV_ABS && !reader->surface)
			pad_change(&reader->pad, report, TACT_ABS + event->code, event->value);
		else
			points |= event->type == EV_KEY || event->code <= ABS_Y;
	}
	if (reader->surface == SURFACE_TOUCH)
		panel_report(&reader->panel, node->evdev, report);
	if (reader->surface == SURFACE_POINTER && points)
		report_add(report, position_of(node->evdev));
	motion.x = motion.dx = report_bounded(motion.dx);
	motion.y = motion.dy = report_bounded(motion.dy);
	scroll.dx = report_bounded(scroll.dx);
	scroll.dy = report_bounded(scroll.dy);
	if (motion.type)
		report_add(report, motion);
	if (scroll.type)
		report_add(report, scroll);
}

/* Whatever the order within the report, a press happens where the report leaves the pointer. */
static void end_report(struct node *node)
{
	struct evdev_reader *reader = node->reader;
	struct report report = node_report(node, reader->time_us);

	report_movement(node, &report);
	for (size_t i = 0; i < reader->count; i++)
		if (reader->events[i].type == EV_KEY)
			report_key(node, &report, reader->events[i].code, reader->events[i].value);
	report_end(&report);
	reader->count = 0;
	reader->parting = false;
}

static bool is_parting(const struct evdev_reader *reader, const struct input_event *end)
{
	for (size_t i = 0; i < reader->count; i++)
		if (reader->events[i].type != EV_KEY || reader->events[i].value != 0)
			return false;
	return is_kernels_own(end) && reader->count > 0;
}

void evdev_reader_end_parting(struct node *node)
{
	if (node->reader->parting)
		end_report(node);
}

static void take(struct node *node, const struct input_event *event)
{
	struct evdev_reader *reader = node->reader;
	bool is_repeat = event->type == EV_KEY && event->value == 2;

	if (reader->parting || reader->count == LENGTH(reader->events))
		end_report(node);
	reader->time_us = input_event_time_us(event);
	if (reader->surface == SURFACE_TOUCH)
		panel_take(&reader->panel, node->evdev, event);

	if (event->type == EV_SYN && event->code == SYN_REPORT) {
		reader->parting = is_parting(reader, event);
		if (reader->parting)
			parting_begin(node->hardware);
		else
			end_report(node);
	} else if (event->type == EV_REL || (event->type == EV_KEY && !is_repeat) ||
		   (event->type == EV_ABS && reader->surface != SURFACE_TOUCH)) {
		reader->events[reader->count++] = *event;
	}
}

/* libevdev makes up the events that lead from what was last read to the device's real state. */
static void recover(struct node *node)
{
	struct input_event event;

	end_report(node);
	node_report_overflow(node);
	while (libevdev_next_event(node->evdev, LIBEVDEV_READ_FLAG_SYNC, &event) ==
	       LIBEVDEV_READ_STATUS_SYNC)
		take(node, &event);
}

bool evdev_reader_read(struct node *node)
{
	struct input_event event;
	int status = 0;

	while ((status = libevdev_next_event(node->evdev, LIBEVDEV_READ_FLAG_NORMAL, &event)) >=
	       0) {
		if (status == LIBEVDEV_READ_STATUS_SYNC)
			recover(node);
		else
			take(node, &event);
	}
	return status == -EAGAIN;
}

/* Until its first report a device's axes all read 0, which for many sticks is hard up and left. */
static bool has_reported(const struct libevdev *evdev)
{
	for (uint32_t code = 0; code <= ABS_MAX; code++)
		if (libevdev_get_event_value(evdev, EV_ABS, code))
			return true;
	return false;
}

void evdev_reader_inherit(struct node *node)
{
	struct report report = node_report(node, node->device->latest_us);
	bool has_axes = !node->reader->surface && has_reported(node->evdev);

	report.flags = EVENT_INHERITED;
	for (uint32_t code = 0; has_axes && code <= ABS_MAX; code++)
		if (libevdev_has_event_code(node->evdev, EV_ABS, code))
			pad_change(&node->reader->pad, &report, TACT_ABS + code,
				   libevdev_get_event_value(node->evdev, EV_ABS, code));
	for (uint32_t key = 1; key <= KEY_MAX; key++)
		if (control_class(key) != CLASS_POINTER &&
		    libevdev_get_event_value(node->evdev, EV_KEY, key))
			report_key(node, &report, key, true);
	report_end(&report);
}
