/* The core's clock, and the way in for events. */
#include "daemon/core/action.h"
#include "daemon/core/debounce.h"
#include "daemon/core/device.h"
#include "daemon/core/idle.h"
#include "daemon/core/keyboard.h"
#include "daemon/core/pointer.h"
#include "daemon/core/poll.h"
#include "daemon/core/press.h"
#include "daemon/core/reserve.h"
#include "daemon/core/seat.h"
#include "daemon/core/tap.h"
#include "daemon/core/touch.h"

struct core *core_create(const struct core_options *options, uint64_t now_us)
{
	struct core *core = calloc(1, sizeof(*core));

	if (!core)
		return NULL;
	core->now_us = core->active_us = now_us;
	for (size_t i = 0; i < TIMER_COUNT; i++)
		core->timers_us[i] = NEVER;
	core_configure(core, options);
	seat_init(core);
	return core;
}

void core_destroy(struct core *core)
{
	if (!core)
		return;
	while (core->lists[LIST_ALL])
		core_remove_client(core->lists[LIST_ALL]);
	while (core->device_count)
		device_unplug(core, core->devices[0]);
	keyboard_finish(core);
	free(core->bounces);
	free(core->effects);
	free(core);
}

void core_configure(struct core *core, const struct core_options *options)
{
	/* Poll numbers must rise, so slots at a new rate count on from those at the old one. */
	core_flush(core);
	if (options->rate_hz != core->options.rate_hz) {
		if (core->options.rate_hz) {
			core->first_slot = poll_slot(core) + 2;
			core->slots.origin_us = core->now_us;
		}
		core->slots.numerator = options->rate_hz;
		core->slots.denominator = 1;
	}
	core->options = *options;
}

static void end_report(struct core *core)
{
	actions_settle(core, CAUSE_PLAYER);
	if (core->edged && core->options.eager && core->holder)
		poll_hasten(core->holder);
	core->edged = core->in_report = core->waking = false;
}

static enum timer first_timer(const struct core *core)
{
	enum timer first = 0;

	for (enum timer timer = 1; timer < TIMER_COUNT; timer++)
		if (core->timers_us[timer] < core->timers_us[first])
			first = timer;
	return first;
}

void core_advance(struct core *core, uint64_t now_us)
{
	static void (*const run[TIMER_COUNT])(struct core *) = {
		[TIMER_TICK] = poll_end_tick,	    [TIMER_POLL] = poll_publish_due,
		[TIMER_DEBOUNCE] = debounce_expire, [TIMER_HOLD] = actions_expire_holds,
		[TIMER_REPEAT] = keyboard_repeat,   [TIMER_RESERVED] = reserve_expire,
		[TIMER_IDLE] = idle_review,	    [TIMER_SEAT] = seat_expire,
	};

	if (core->in_report)
		end_report(core);
	core->target_us = MAX(now_us, core->now_us);
	for (enum timer timer;
	     timer = first_timer(core), core->timers_us[timer] <= core->target_us;) {
		core->now_us = MAX(core->now_us, core->timers_us[timer]);
		core->timers_us[timer] = NEVER;
		run[timer](core);
		end_report(core);
	}
	core->now_us = core->target_us;
}

uint64_t core_now_us(const struct core *core)
{
	return core->now_us;
}

uint64_t core_deadline_us(const struct core *core)
{
	uint64_t first_us = core->timers_us[first_timer(core)];
	uint64_t poll_us = core->timers_us[TIMER_POLL];

	/* Other timers run at their own time however late they are noticed, so one wake will do. */
	if (first_us == poll_us || core->options.eager)
		return first_us;
	return MIN(poll_us, grid_end_us(&core->slots, first_us));
}

uint64_t core_patience_us(const struct core *core)
{
	return core->options.eager ? core->now_us : grid_end_us(&core->slots, core->now_us);
}

static void apply_input(struct core *core, struct device *device, const struct event *event)
{
	switch (event->type) {
	case EVENT_CONTROL:
		if (!debounce_holds_back(core, device, event))
			press_apply(core, device, event);
		break;
	case EVENT_RELATIVE:
		pointer_relative(core, device, event);
		break;
	case EVENT_MOTION:
		pointer_motion(core, device, event);
		break;
	case EVENT_POSITION:
		pointer_position(core, device, event);
		break;
	case EVENT_SCROLL:
		pointer_scroll(core, device, event);
		break;
	case EVENT_TOUCH:
		touch_apply(core, device, event);
		break;
	case EVENT_TEXT:
		keyboard_commit(core, device, event->number);
		break;
	case EVENT_OVERFLOW:
		if (core->holder)
			poll_touch(core->holder)->flags |= POLL_OVERFLOWED;
		break;
	case EVENT_UNPLUG:
		device_unplug(core, device);
		break;
	default:
		break;
	}
}

void core_feed(struct core *core, const struct event *event)
{
	struct device *device = device_find(core, event->device);

	if (event->time_us > core->now_us)
		core_advance(core, event->time_us);
	tap_event(core, event);

	if (event->type == EVENT_DEVICE)
		device_update(core, event->device, event->info);
	else if (event->type == EVENT_LAYOUT)
		keyboard_set_layout(core, event->number, event->layout);
	else if (event->type == EVENT_CONSOLE)
		seat_set_front_vt(core, event->number);
	else if (device)
		apply_input(core, device, event);

	core->in_report = event->flags & EVENT_MORE;
	if (!core->in_report) {
		end_report(core);
		if (core->timers_us[TIMER_POLL] <= core->now_us)
			core_advance(core, core->now_us);
	}
}

bool core_lost_device(const struct core *core)
{
	return core->lost_device;
}

void core_flush(struct core *core)
{
	/* Twice, because the first round latches requests, and they open the next poll. */
	poll_publish_all(core);
	poll_publish_all(core);
}

void core_emit(struct core *core, struct effect effect)
{
	struct effect *effects = array_grow(core->effects, core->effect_count,
					    &core->effect_capacity, sizeof(effect));

	if (!effects)
		return;
	core->effects = effects;
	effects[core->effect_count++] = effect;
}

bool core_next_effect(struct core *core, struct effect *effect)
{
	if (core->effects_taken == core->effect_count) {
		core->effects_taken = core->effect_count = 0;
		return false;
	}
	*effect = core->effects[core->effects_taken++];
	return true;
}

bool core_seat_is_held(const struct core *core)
{
	return core->holder;
}
