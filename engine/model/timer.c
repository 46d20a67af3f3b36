#include "engine/model/timer.h"

#include <assert.h>

void clock_init(struct clock *clock, uint64_t now_us)
{
	clock->now_us = clock->target_us = now_us;
	list_init(&clock->timers);
}

void clock_set_target(struct clock *clock, uint64_t target_us)
{
	clock->target_us = MAX(target_us, clock->now_us);
}

bool clock_run_next_timer(struct clock *clock)
{
	struct timer *timer = LIST_FIRST_ITEM(&clock->timers, struct timer, link);

	assert(clock->now_us <= clock->target_us);
	if (!timer || timer->due_us > clock->target_us) {
		clock->now_us = clock->target_us;
		return false;
	}
	clock->now_us = MAX(clock->now_us, timer->due_us);
	timer_set(timer, NEVER);
	timer->expire(timer->data);
	return true;
}

uint64_t clock_next_due_us(const struct clock *clock, enum timer_priority from)
{
	LIST_FOR_EACH(struct timer, timer, &clock->timers, link)
		if (timer->priority >= from)
			return timer->due_us;
	return NEVER;
}

void timer_init(struct timer *timer, struct clock *clock, enum timer_priority priority,
		void (*expire)(void *data), void *data)
{
	*timer = (struct timer){
		.clock = clock,
		.due_us = NEVER,
		.priority = priority,
		.expire = expire,
		.data = data,
	};
}

static bool runs_before(const struct timer *a, const struct timer *b)
{
	return a->due_us != b->due_us ? a->due_us < b->due_us : a->priority < b->priority;
}

void timer_set(struct timer *timer, uint64_t due_us)
{
	struct list *place = &timer->clock->timers;

	assert(list_is_linked(&timer->link) == (timer->due_us != NEVER));
	list_remove(&timer->link);
	timer->due_us = due_us;
	if (due_us == NEVER)
		return;
	LIST_FOR_EACH(struct timer, other, &timer->clock->timers, link) {
		if (runs_before(timer, other))
			break;
		place = &other->link;
	}
	list_insert_after(place, &timer->link);
}
