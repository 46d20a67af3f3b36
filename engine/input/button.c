/*
 * Keys, buttons and axes, on their way to becoming presses.
 *
 * A device can ask for debouncing, which adds no delay: the first change counts at once, and then
 * the control is deaf for the debounce time. If it has ended up the other way, that counts then.
 *
 *   contact   _|-|_|---------|_|-|____|-|______
 *   reported  _|-------------|________|----|___
 */
#include "engine/input/kind.h"
#include "engine/input/press.h"

extern const struct input_kind button_input;

/* A control that has just changed, and what it has done since. */
struct bounce {
	struct event latest;
	uint64_t until_us;
};

struct bounces {
	struct bounce *items;
	size_t count, capacity;
	struct timer timer;
};

static struct bounces *bounces_of(const struct engine *engine)
{
	return blocks_find(&engine->input_state, &button_input);
}

static bool changes_state(const struct device *device, const struct event *event)
{
	return (event->value != 0) != (device_find_press(device, event->control) != NULL);
}

static bool is_bouncing(struct engine *engine, const struct device *device,
			const struct event *event)
{
	struct bounces *bounces = bounces_of(engine);

	for (size_t i = 0; i < bounces->count; i++) {
		struct event *latest = &bounces->items[i].latest;

		if (latest->device == event->device && latest->control == event->control) {
			*latest = *event;
			return true;
		}
	}
	/* A scanner keeps the pause that ends a scan in that field. */
	if (!device->info.debounce_us || device->info.public.flags & TACT_DEVICE_IS_SCANNER ||
	    !changes_state(device, event))
		return false;

	struct bounce bounce = { *event, engine->clock.now_us + device->info.debounce_us };
	struct bounce *items =
		array_grow(bounces->items, bounces->count, &bounces->capacity, sizeof(bounce));

	if (items) {
		bounces->items = items;
		items[bounces->count++] = bounce;
		timer_set_by(&bounces->timer, bounce.until_us);
	}
	return false;
}

static void handle_control(struct engine *engine, struct device *device, const struct event *event)
{
	if (control_is_axis(event->control) || !is_bouncing(engine, device, event))
		press_apply(engine, device, event);
}

static void on_timer(void *data)
{
	struct engine *engine = data;
	struct bounces *bounces = bounces_of(engine);

	for (size_t i = 0; i < bounces->count;) {
		struct bounce bounce = bounces->items[i];
		struct device *device = device_find(&engine->devices, bounce.latest.device);

		assert(device);
		if (bounce.until_us > engine->clock.now_us) {
			timer_set_by(&bounces->timer, bounce.until_us);
			i++;
			continue;
		}
		array_remove(bounces->items, &bounces->count, i, sizeof(bounce));
		handle_control(engine, device, &bounce.latest);
	}
}

static void cancel_device(struct engine *engine, struct device *device)
{
	struct bounces *bounces = bounces_of(engine);

	for (size_t i = bounces->count; i-- > 0;)
		if (bounces->items[i].latest.device == device->info.public.id)
			array_remove(bounces->items, &bounces->count, i, sizeof(struct bounce));
	LIST_FOR_EACH_SAFE(struct press, press, &device->presses, link)
		press_end(engine, press, TACT_PHASE_CANCEL);
}

static void init(struct engine *engine)
{
	timer_init(&bounces_of(engine)->timer, &engine->clock, PRIORITY_DEBOUNCE, on_timer, engine);
}

static void finish(struct engine *engine)
{
	free(bounces_of(engine)->items);
}

const struct input_kind button_input = {
	.handle = { [EVENT_CONTROL] = handle_control },
	.engine_state_size = sizeof(struct bounces),
	.init = init,
	.finish = finish,
	.cancel_device = cancel_device,
};
