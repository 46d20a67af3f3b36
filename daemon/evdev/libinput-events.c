#include "daemon/evdev/libinput-events.h"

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

static struct event position(double x, double y)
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
		event = position(libinput_event_pointer_get_absolute_x_transformed(pointer, 1),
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
	       position(libinput_event_tablet_tool_get_x_transformed(pen, 1),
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

static void take(struct gathering *gathering, struct libinput_target *target,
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

bool libinput_events_read(struct libinput *libinput)
{
	struct gathering gathering = { 0 };
	struct libinput_event *event = NULL;

	libinput_dispatch(libinput);
	while ((event = libinput_get_event(libinput))) {
		struct libinput_target *target =
			libinput_device_get_user_data(libinput_event_get_device(event));

		if (target)
			take(&gathering, target, event);
		libinput_event_destroy(event);
	}
	report_end(&gathering.report);
	return gathering.target;
}
