#include "engine/debounce.h"

#include "engine/device.h"
#include "engine/press.h"

static bool changes_state(const struct device *device, const struct event *event)
{
	return (event->value != 0) != (press_find(device, event->control) != NULL);
}

bool debounce_holds_back(struct engine *engine, const struct device *device,
			 const struct event *event)
{
	if (control_is_axis(event->control))
		return false;
	for (size_t i = 0; i < engine->bounce_count; i++) {
		struct event *latest = &engine->bounces[i].latest;

		if (latest->device == event->device && latest->control == event->control) {
			*latest = *event;
			return true;
		}
	}
	if (!device->info.debounce_us || !changes_state(device, event))
		return false;

	struct bounce bounce = { *event, engine->now_us + device->info.debounce_us };
	struct bounce *bounces = array_grow(engine->bounces, engine->bounce_count,
					    &engine->bounce_capacity, sizeof(bounce));

	if (bounces) {
		engine->bounces = bounces;
		bounces[engine->bounce_count++] = bounce;
		engine_wake_by(engine, TIMER_DEBOUNCE, bounce.until_us);
	}
	return false;
}

void debounce_expire(struct engine *engine)
{
	for (size_t i = 0; i < engine->bounce_count;) {
		struct bounce bounce = engine->bounces[i];
		struct device *device = device_find(engine, bounce.latest.device);

		if (bounce.until_us > engine->now_us) {
			engine_wake_by(engine, TIMER_DEBOUNCE, bounce.until_us);
			i++;
			continue;
		}
		array_remove(engine->bounces, &engine->bounce_count, i, sizeof(bounce));
		if (!debounce_holds_back(engine, device, &bounce.latest))
			press_apply(engine, device, &bounce.latest);
	}
}

void debounce_forget(struct engine *engine, const struct device *device)
{
	for (size_t i = engine->bounce_count; i-- > 0;)
		if (engine->bounces[i].latest.device == device->info.public.id)
			array_remove(engine->bounces, &engine->bounce_count, i,
				     sizeof(struct bounce));
}
