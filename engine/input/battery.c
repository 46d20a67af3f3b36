/* A device's battery. A change reaches the seat holder as a new list of devices, and a record. */
#include "engine/input/kind.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"

static void handle_battery(struct engine *engine, struct device *device, const struct event *event)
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

const struct input_kind battery_input = { .handle = { [EVENT_BATTERY] = handle_battery } };
