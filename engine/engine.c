/* The engine's clock, and the way in for events. */
#include "engine/action.h"
#include "engine/debounce.h"
#include "engine/device.h"
#include "engine/idle.h"
#include "engine/keyboard.h"
#include "engine/pointer.h"
#include "engine/poll.h"
#include "engine/press.h"
#include "engine/reserve.h"
#include "engine/seat.h"
#include "engine/tap.h"
#include "engine/touch.h"

struct engine *engine_create(const struct engine_options *options, uint64_t now_us)
{
	struct engine *engine = calloc(1, sizeof(*engine));

	if (!engine)
		return NULL;
	engine->now_us = engine->active_us = now_us;
	for (size_t i = 0; i < TIMER_COUNT; i++)
		engine->timers_us[i] = NEVER;
	engine_configure(engine, options);
	seat_init(engine);
	return engine;
}

void engine_destroy(struct engine *engine)
{
	if (!engine)
		return;
	while (engine->lists[LIST_ALL])
		engine_remove_client(engine->lists[LIST_ALL]);
	while (engine->device_count)
		device_unplug(engine, engine->devices[0]);
	keyboard_finish(engine);
	free(engine->bounces);
	free(engine->effects);
	free(engine);
}

void engine_configure(struct engine *engine, const struct engine_options *options)
{
	/* Poll numbers must rise, so slots at a new rate count on from those at the old one. */
	engine_flush(engine);
	if (options->rate_hz != engine->options.rate_hz) {
		if (engine->options.rate_hz) {
			engine->first_slot = poll_slot(engine) + 2;
			engine->slots.origin_us = engine->now_us;
		}
		engine->slots.numerator = options->rate_hz;
		engine->slots.denominator = 1;
	}
	engine->options = *options;
}

static void end_report(struct engine *engine)
{
	actions_settle(engine, CAUSE_PLAYER);
	if (engine->edged && engine->options.eager && engine->holder)
		poll_hasten(engine->holder);
	engine->edged = engine->in_report = engine->waking = false;
}

static enum timer first_timer(const struct engine *engine)
{
	enum timer first = 0;

	for (enum timer timer = 1; timer < TIMER_COUNT; timer++)
		if (engine->timers_us[timer] < engine->timers_us[first])
			first = timer;
	return first;
}

void engine_advance(struct engine *engine, uint64_t now_us)
{
	static void (*const run[TIMER_COUNT])(struct engine *) = {
		[TIMER_TICK] = poll_end_tick,	    [TIMER_POLL] = poll_publish_due,
		[TIMER_DEBOUNCE] = debounce_expire, [TIMER_HOLD] = actions_expire_holds,
		[TIMER_REPEAT] = keyboard_repeat,   [TIMER_RESERVED] = reserve_expire,
		[TIMER_IDLE] = idle_review,	    [TIMER_SEAT] = seat_expire,
	};

	if (engine->in_report)
		end_report(engine);
	engine->target_us = MAX(now_us, engine->now_us);
	for (enum timer timer;
	     timer = first_timer(engine), engine->timers_us[timer] <= engine->target_us;) {
		engine->now_us = MAX(engine->now_us, engine->timers_us[timer]);
		engine->timers_us[timer] = NEVER;
		run[timer](engine);
		end_report(engine);
	}
	engine->now_us = engine->target_us;
}

uint64_t engine_now_us(const struct engine *engine)
{
	return engine->now_us;
}

uint64_t engine_deadline_us(const struct engine *engine)
{
	uint64_t first_us = engine->timers_us[first_timer(engine)];
	uint64_t poll_us = engine->timers_us[TIMER_POLL];

	/* Other timers run at their own time however late they are noticed, so one wake will do. */
	if (first_us == poll_us || engine->options.eager)
		return first_us;
	return MIN(poll_us, grid_end_us(&engine->slots, first_us));
}

uint64_t engine_read_deadline_us(const struct engine *engine)
{
	return engine->options.eager ? engine->now_us : grid_end_us(&engine->slots, engine->now_us);
}

static void apply_input(struct engine *engine, struct device *device, const struct event *event)
{
	switch (event->type) {
	case EVENT_CONTROL:
		if (!debounce_holds_back(engine, device, event))
			press_apply(engine, device, event);
		break;
	case EVENT_RELATIVE:
		pointer_relative(engine, device, event);
		break;
	case EVENT_MOTION:
		pointer_motion(engine, device, event);
		break;
	case EVENT_POSITION:
		pointer_position(engine, device, event);
		break;
	case EVENT_SCROLL:
		pointer_scroll(engine, device, event);
		break;
	case EVENT_TOUCH:
		touch_apply(engine, device, event);
		break;
	case EVENT_TEXT:
		keyboard_commit(engine, device, event->number);
		break;
	case EVENT_OVERFLOW:
		if (engine->holder)
			poll_touch(engine->holder)->flags |= POLL_OVERFLOWED;
		break;
	case EVENT_UNPLUG:
		device_unplug(engine, device);
		break;
	default:
		break;
	}
}

void engine_feed(struct engine *engine, const struct event *event)
{
	struct device *device = device_find(engine, event->device);

	if (event->time_us > engine->now_us)
		engine_advance(engine, event->time_us);
	tap_event(engine, event);

	if (event->type == EVENT_DEVICE)
		device_update(engine, event->device, event->info);
	else if (event->type == EVENT_LAYOUT)
		keyboard_set_layout(engine, event->number, event->layout);
	else if (event->type == EVENT_CONSOLE)
		seat_set_front_vt(engine, event->number);
	else if (device)
		apply_input(engine, device, event);

	engine->in_report = event->flags & EVENT_MORE;
	if (!engine->in_report) {
		end_report(engine);
		if (engine->timers_us[TIMER_POLL] <= engine->now_us)
			engine_advance(engine, engine->now_us);
	}
}

bool engine_lost_device(const struct engine *engine)
{
	return engine->lost_device;
}

void engine_flush(struct engine *engine)
{
	/* Twice, because the first round latches requests, and they open the next poll. */
	poll_publish_all(engine);
	poll_publish_all(engine);
}

void engine_emit(struct engine *engine, struct effect effect)
{
	struct effect *effects = array_grow(engine->effects, engine->effect_count,
					    &engine->effect_capacity, sizeof(effect));

	if (!effects)
		return;
	engine->effects = effects;
	effects[engine->effect_count++] = effect;
}

bool engine_next_effect(struct engine *engine, struct effect *effect)
{
	if (engine->effects_taken == engine->effect_count) {
		engine->effects_taken = engine->effect_count = 0;
		return false;
	}
	*effect = engine->effects[engine->effects_taken++];
	return true;
}

bool engine_seat_is_held(const struct engine *engine)
{
	return engine->holder;
}
