#include "engine/press.h"

#include <math.h>

#include "engine/action.h"
#include "engine/chord.h"
#include "engine/device.h"
#include "engine/idle.h"
#include "engine/keyboard.h"
#include "engine/listen.h"
#include "engine/record.h"
#include "engine/reserve.h"
#include "engine/route.h"

/* A worn stick never returns to zero, so it counts as at rest within this. */
#define REST_BELOW 0.12F

/* An axis that has moved this far is being used. Less is drift or noise. */
#define USED_FROM 0.25F

struct press *press_find(const struct device *device, uint32_t control)
{
	struct press *press = device->presses;

	while (press && press->control != control)
		press = press->next;
	return press;
}

float press_value(const struct press *press, uint32_t control)
{
	return control == press->control ? press->value : press->value * press->alias_sign;
}

static enum travel travel_of(const struct press *press, float value)
{
	bool stays = press->travel == TRAVEL_DOWN && value * press->value > 0;

	if (fabsf(value) >= (stays ? ANALOGUE_UP_BELOW : DOWN_FROM))
		return TRAVEL_DOWN;
	return fabsf(value) >= REST_BELOW ? TRAVEL_MOVED : TRAVEL_REST;
}

static void note_use(struct engine *engine, struct press *press)
{
	if (fabsf(press->value - press->used_value) < USED_FROM)
		return;
	press->used_value = press->value;
	device_used(engine, press->device);
}

/* Without memory the press is not heard, and then neither is its release. */
static void begin(struct engine *engine, struct device *device, const struct event *event)
{
	struct press *press = malloc(sizeof(*press));

	if (!press)
		return;
	*press = (struct press){
		.next = device->presses,
		.device = device,
		.control = event->control,
		.alias = event->alias,
		.value = event->value,
		.alias_sign = event->flags & EVENT_ALIAS_NEGATIVE ? -1 : 1,
	};
	press->travel = travel_of(press, event->value);
	device->presses = press;

	if (event->flags & EVENT_INHERITED) {
		press->used_value = press->value;
		route_inherited(engine, press);
	} else {
		note_use(engine, press);
		route_press(engine, press);
		actions_mark_axis(engine->holder, press);
		record_press(engine, press);
	}
	keyboard_press(engine, press);
}

/* Each stage of an axis's travel is a new start, so that chords and listeners see it. */
static void move(struct engine *engine, struct press *press, float value)
{
	enum travel before = press->travel;
	bool crossed = value * press->value < 0;

	press->travel = travel_of(press, value);
	press->value = value;
	note_use(engine, press);
	if (before == TRAVEL_DOWN && (press->travel != TRAVEL_DOWN || crossed)) {
		reserve_release(engine, press);
		listen_release(engine, press);
	}

	bool freed = press->owner == OWNER_NOBODY && press->travel != TRAVEL_DOWN;

	if (press->travel > before || crossed || freed) {
		chords_let_go(engine->holder, press);
		route_press(engine, press);
	}
	actions_mark_axis(engine->holder, press);
	record_axis(engine, press);
}

void press_end(struct engine *engine, struct press *press, enum tact_phase phase)
{
	struct press **link = &press->device->presses;

	if (control_is_axis(press->control)) {
		press->value = 0;
		record_axis(engine, press);
	}
	actions_mark_axis(engine->holder, press);
	if (phase == TACT_PHASE_RELEASE && press->travel == TRAVEL_DOWN)
		idle_end(engine);
	record_release(engine, press, phase);
	keyboard_release(engine, press);
	reserve_release(engine, press);
	listen_release(engine, press);
	chords_let_go(engine->holder, press);

	while (*link != press)
		link = &(*link)->next;
	*link = press->next;
	free(press);
}

void press_apply(struct engine *engine, struct device *device, const struct event *event)
{
	struct press *press = press_find(device, event->control);

	if (event->value == (press ? press->value : 0))
		return;

	/* A control that changes twice in one report must count both times. */
	if (!engine->in_report || control_set_has(&engine->reported, event->control)) {
		actions_settle(engine, CAUSE_PLAYER);
		engine->reported = (struct control_set){ 0 };
	}
	control_set_add(&engine->reported, event->control);

	if (!press)
		begin(engine, device, event);
	else if (event->value != 0)
		move(engine, press, event->value);
	else
		press_end(engine, press, TACT_PHASE_RELEASE);
}
