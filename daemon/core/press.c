#include "daemon/core/press.h"

#include <math.h>

#include "daemon/core/action.h"
#include "daemon/core/chord.h"
#include "daemon/core/device.h"
#include "daemon/core/idle.h"
#include "daemon/core/keyboard.h"
#include "daemon/core/listen.h"
#include "daemon/core/record.h"
#include "daemon/core/reserve.h"
#include "daemon/core/route.h"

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

static void note_use(struct core *core, struct press *press)
{
	if (fabsf(press->value - press->used_value) < USED_FROM)
		return;
	press->used_value = press->value;
	device_used(core, press->device);
}

/* Without memory the press is not heard, and then neither is its release. */
static void begin(struct core *core, struct device *device, const struct event *event)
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
		route_inherited(core, press);
	} else {
		note_use(core, press);
		route_press(core, press);
		actions_mark_axis(core->holder, press);
		record_press(core, press);
	}
	keyboard_press(core, press);
}

/* Each stage of an axis's travel is a new start, so that chords and listeners see it. */
static void move(struct core *core, struct press *press, float value)
{
	enum travel before = press->travel;
	bool crossed = value * press->value < 0;

	press->travel = travel_of(press, value);
	press->value = value;
	note_use(core, press);
	if (before == TRAVEL_DOWN && (press->travel != TRAVEL_DOWN || crossed)) {
		reserve_release(core, press);
		listen_release(core, press);
	}

	bool freed = press->owner == OWNER_NOBODY && press->travel != TRAVEL_DOWN;

	if (press->travel > before || crossed || freed) {
		chords_let_go(core->holder, press);
		route_press(core, press);
	}
	actions_mark_axis(core->holder, press);
	record_axis(core, press);
}

void press_end(struct core *core, struct press *press, enum tact_phase phase)
{
	struct press **link = &press->device->presses;

	if (control_is_axis(press->control)) {
		press->value = 0;
		record_axis(core, press);
	}
	actions_mark_axis(core->holder, press);
	if (phase == TACT_PHASE_RELEASE && press->travel == TRAVEL_DOWN)
		idle_end(core);
	record_release(core, press, phase);
	keyboard_release(core, press);
	reserve_release(core, press);
	listen_release(core, press);
	chords_let_go(core->holder, press);

	while (*link != press)
		link = &(*link)->next;
	*link = press->next;
	free(press);
}

void press_apply(struct core *core, struct device *device, const struct event *event)
{
	struct press *press = press_find(device, event->control);

	if (event->value == (press ? press->value : 0))
		return;

	/* A control that changes twice in one report must count both times. */
	if (!core->in_report || control_set_has(&core->reported, event->control)) {
		actions_settle(core, CAUSE_PLAYER);
		core->reported = (struct control_set){ 0 };
	}
	control_set_add(&core->reported, event->control);

	if (!press)
		begin(core, device, event);
	else if (event->value != 0)
		move(core, press, event->value);
	else
		press_end(core, press, TACT_PHASE_RELEASE);
}
