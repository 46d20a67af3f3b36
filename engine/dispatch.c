/* The way in for events. Those that are input go to the input kinds; the rest are handled here. */
#include "engine/hotplug.h"
#include "engine/input/keyboard.h"
#include "engine/input/kinds.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/outbox.h"
#include "engine/scheduler.h"
#include "engine/seat/seat.h"

/* In these handlers, the device is NULL if the event names none that is known. */
static void handle_overflow(struct engine *engine, struct device *device, const struct event *event)
{
	if (device)
		inputs_handle(engine, device, event);
	if (device && engine->focus.holder)
		outbox_open_for_input(engine->focus.holder)->flags |= POLL_OVERFLOWED;
}

static void handle_device(struct engine *engine, UNUSED struct device *device,
			  const struct event *event)
{
	hotplug_update(engine, event->device, event->info);
}

static void handle_unplug(struct engine *engine, struct device *device,
			  UNUSED const struct event *event)
{
	if (device)
		hotplug_remove(engine, device);
}

static void handle_layout(struct engine *engine, UNUSED struct device *device,
			  const struct event *event)
{
	keyboard_set_layout(engine, event->number, event->layout);
}

static void handle_console(struct engine *engine, UNUSED struct device *device,
			   const struct event *event)
{
	seat_set_front_vt(engine, event->number);
}

static input_handler *const handlers[EVENT_TYPE_END] = {
	[EVENT_OVERFLOW] = handle_overflow, [EVENT_DEVICE] = handle_device,
	[EVENT_UNPLUG] = handle_unplug,	    [EVENT_LAYOUT] = handle_layout,
	[EVENT_CONSOLE] = handle_console,
};

void engine_feed(struct engine *engine, const struct event *event)
{
	struct device *device = device_find(&engine->devices, event->device);

	if (event->time_us > engine->clock.now_us)
		engine_advance(engine, event->time_us);
	monitors_copy_event(engine, event);

	if (event->type < EVENT_TYPE_END) {
		if (handlers[event->type])
			handlers[event->type](engine, device, event);
		else if (device)
			inputs_handle(engine, device, event);
	}
	scheduler_end_event(engine, event->flags & EVENT_MORE);
}
