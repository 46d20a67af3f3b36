#include "daemon/core/debounce.h"

#include "daemon/core/device.h"
#include "daemon/core/press.h"

static bool changes_state(const struct device *device, const struct event *event)
{
	return (event->value != 0) != (press_find(device, event->control) != NULL);
}

bool debounce_holds_back(struct core *core, const struct device *device, const struct event *event)
{
	if (control_is_axis(event->control))
		return false;
	for (size_t i = 0; i < core->bounce_count; i++) {
		struct event *latest = &core->bounces[i].latest;

		if (latest->device == event->device && latest->control == event->control) {
			*latest = *event;
			return true;
		}
	}
	if (!device->info.debounce_us || !changes_state(device, event))
		return false;

	struct bounce bounce = { *event, core->now_us + device->info.debounce_us };
	struct bounce *bounces = array_grow(core->bounces, core->bounce_count,
					    &core->bounce_capacity, sizeof(bounce));

	if (bounces) {
		core->bounces = bounces;
		bounces[core->bounce_count++] = bounce;
		core_wake_by(core, TIMER_DEBOUNCE, bounce.until_us);
	}
	return false;
}

void debounce_expire(struct core *core)
{
	for (size_t i = 0; i < core->bounce_count;) {
		struct bounce bounce = core->bounces[i];
		struct device *device = device_find(core, bounce.latest.device);

		if (bounce.until_us > core->now_us) {
			core_wake_by(core, TIMER_DEBOUNCE, bounce.until_us);
			i++;
			continue;
		}
		array_remove(core->bounces, &core->bounce_count, i, sizeof(bounce));
		if (!debounce_holds_back(core, device, &bounce.latest))
			press_apply(core, device, &bounce.latest);
	}
}

void debounce_forget(struct core *core, const struct device *device)
{
	for (size_t i = core->bounce_count; i-- > 0;)
		if (core->bounces[i].latest.device == device->info.public.id)
			array_remove(core->bounces, &core->bounce_count, i, sizeof(struct bounce));
}
