/*
 * Passes each event to its kind of input. Sensors and batteries need no more than a few lines
 * here.
 */
#include "engine/input/input.h"

#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/route.h"
#include "engine/route/trace.h"

static void record_sample(struct engine *engine, const struct device *device,
			  enum tact_record_type type, const float values[3], double seconds)
{
	struct tact_record record = record_stamp(engine, device, type, CLASS_PAD);

	record.x = values[0];
	record.y = values[1];
	record.z = values[2];
	record.value = (float)seconds;
	record_add(engine, record);
}

/* Sensors never end idleness, since a pad on a table trembles too. */
static void take_sensors(struct engine *engine, struct device *device, const struct event *event)
{
	const struct client *holder = engine->focus.holder;
	double seconds = (double)event->number / US_PER_S;

	drift_learn(&device->drift, event);
	if (!holder || event->flags & EVENT_INHERITED)
		return;

	for (uint16_t axis = 0; event->control & SENSOR_GYRO && axis < 3; axis++)
		route_delta(engine, device, TACT_PAD_GYRO_PITCH + axis,
			    (event->gyro[axis] - device->drift.rates[axis]) * seconds);
	if (!(holder->state.capture & TACT_CAPTURE_SENSORS))
		return;
	if (event->control & SENSOR_GYRO)
		record_sample(engine, device, TACT_RECORD_GYRO, event->gyro, seconds);
	if (event->control & SENSOR_ACCELEROMETER)
		record_sample(engine, device, TACT_RECORD_ACCELEROMETER, event->accelerometer,
			      seconds);
}

/* A change reaches the seat holder as a new list of devices, and a record. */
static void take_battery(struct engine *engine, struct device *device, const struct event *event)
{
	if (!device_apply_battery(&device->info.public, event) || !engine->focus.holder)
		return;

	struct tact_record record = record_stamp(engine, device, TACT_RECORD_BATTERY, CLASS_PAD);

	record.value = (float)event->number;
	record.x = event->control;
	record.y = 0;
	record_add(engine, record);
	outbox_open(engine->focus.holder)->devices_changed = true;
}

void inputs_init(struct engine *engine)
{
	presses_init(engine);
	keyboard_init(engine);
	scanner_init(engine);
}

void inputs_finish(struct engine *engine)
{
	free(engine->inputs->bounces.items);
}

void inputs_handle(struct engine *engine, struct device *device, const struct event *event)
{
	if (device_is_scanner(&device->info) && scanner_takes(engine, device, event)) {
		if (trace_is_on(engine) && event->type == EVENT_CONTROL)
			trace_end(engine, device, event,
				  "its device is a scanner, so it is a part of a scan");
		return;
	}
	switch ((enum event_type)event->type) {
	case EVENT_CONTROL:
		press_take_event(engine, device, event);
		break;
	case EVENT_RELATIVE:
		pointer_take_relative(engine, device, event);
		break;
	case EVENT_MOTION:
		pointer_take_motion(engine, device, event);
		break;
	case EVENT_POSITION:
		pointer_take_position(engine, device, event);
		break;
	case EVENT_SCROLL:
		pointer_take_scroll(engine, device, event);
		break;
	case EVENT_TOUCH:
		touch_take_event(engine, SURFACE_PANEL, device, event);
		break;
	case EVENT_FINGER:
		touch_take_event(engine, SURFACE_TOUCHPAD, device, event);
		break;
	case EVENT_TEXT:
		keyboard_take_text(engine, device, event);
		break;
	case EVENT_SENSORS:
		take_sensors(engine, device, event);
		break;
	case EVENT_BATTERY:
		take_battery(engine, device, event);
		break;
	case EVENT_OVERFLOW:
		if (engine->focus.holder)
			outbox_open_for_input(engine->focus.holder)->losses |= LOSS_KERNEL;
		break;
	case EVENT_DEVICE:
	case EVENT_UNPLUG:
	case EVENT_LAYOUT:
	case EVENT_CONSOLE:
	case EVENT_TYPE_END:
		break;
	}
}

void inputs_configure_device(struct engine *engine, struct device *device,
			     const struct device_info *before)
{
	keyboard_configure_device(engine, device, before);
	if (before && device_is_scanner(before) && !device_is_scanner(&device->info))
		scanner_reset(device);
}

/* A panel's finger ends its own click, and keys come up before their modifiers are dropped. */
void inputs_cancel_device(struct engine *engine, struct device *device)
{
	touch_cancel_device(engine, SURFACE_PANEL, device);
	presses_cancel_device(engine, device);
	touch_cancel_device(engine, SURFACE_TOUCHPAD, device);
	scanner_reset(device);
	keyboard_cancel_device(device);
}

void inputs_focus_changed(struct engine *engine, uint32_t changes)
{
	if (changes & FOCUS_SEAT)
		touch_withdraw(engine);
	if (changes & FOCUS_POINTER && focus_host_holds(engine->focus.holder, CLASS_POINTER))
		touch_give_to_host(engine);
	if (changes & FOCUS_CONTEXTS)
		presses_inherit_parts(engine);
	if (changes & (FOCUS_SEAT | FOCUS_KEYBOARD))
		keyboard_interrupt(engine);
}
