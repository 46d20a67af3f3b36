#include "engine/input/press.h"

#include <math.h>

#include "engine/action/action.h"
#include "engine/action/chord-window.h"
#include "engine/input/keyboard.h"
#include "engine/outbox/record.h"
#include "engine/route/idle.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/route.h"

/* A worn stick never returns to zero, so it counts as at rest within this. */
#define REST_BELOW 0.12F

/* An axis that has moved this far is being used. Less is drift or noise. */
#define USED_FROM 0.25F

static enum travel travel_of(const struct press *press, float value)
{
	bool stays = press->travel == TRAVEL_DOWN && value * press->value > 0;

	if (fabsf(value) >= (stays ? ANALOGUE_UP_BELOW : DOWN_FROM))
		return TRAVEL_DOWN;
	return fabsf(value) >= REST_BELOW ? TRAVEL_MOVED : TRAVEL_REST;
}

static enum press_role role_of(const struct device *device, uint16_t control)
{
	uint32_t flags = device->info.public.flags,
		 axis = control_whole(control) - (uint32_t)TACT_ABS;
	bool is_pen_state = control == BTN_TOOL_PEN || control == BTN_TOOL_RUBBER ||
			    axis == ABS_PRESSURE || axis == ABS_TILT_X || axis == ABS_TILT_Y;

	if (flags & TACT_DEVICE_HAS_PEN && is_pen_state)
		return PRESS_PEN_STATE;
	return flags & TACT_DEVICE_IS_GUN && axis <= ABS_Y ? PRESS_GUN_AIM : PRESS_ORDINARY;
}

static bool counts_as_use(const struct press *press)
{
	return press->role == PRESS_ORDINARY && control_counts_as_activity(press->control);
}

static void note_use(struct engine *engine, struct press *press)
{
	if (fabsf(press->value - press->used_value) < USED_FROM || !counts_as_use(press))
		return;
	press->used_value = press->value;
	idle_note_use(engine, press->device);
}

/* Without memory the press is not heard, and then neither is its release. */
static void begin(struct engine *engine, struct device *device, const struct event *event)
{
	struct press *press = malloc(sizeof(*press));

	if (!press)
		return;
	*press = (struct press){
		.device = device,
		.control = event->control,
		.alias = event->alias,
		.value = event->value,
		.alias_sign = event->flags & EVENT_ALIAS_NEGATIVE ? -1 : 1,
		.role = role_of(device, event->control),
	};
	if (press->control == TACT_PAD_TOUCHPAD && !press->alias &&
	    device_has_pointing_touchpad(device))
		press->alias = BTN_LEFT;
	press->travel = travel_of(press, event->value);
	list_insert_after(&device->presses, &press->link);

	if (event->flags & EVENT_INHERITED) {
		press->used_value = press->value;
		route_inherited(engine, press);
	} else {
		note_use(engine, press);
		route_press(engine, press);
		route_follow_part(engine, press);
		actions_mark_axis(engine->focus.holder, press);
		record_press(engine, press);
	}
	keyboard_press(engine, press);
}

/* A swallowed axis stays so for as long as it could still put some action down. */
static bool is_freed(const struct client *client, const struct press *press)
{
	float threshold = client ? client->contexts->index.needs.lowest_threshold : DOWN_FROM;

	return press->route.owner == OWNER_NOBODY && press->travel != TRAVEL_DOWN &&
	       fabsf(press->value) < threshold;
}

/* An axis is routed anew at each stage of its travel, so that chords and listeners see it. */
static void move(struct engine *engine, struct press *press, float value)
{
	enum travel before = press->travel;
	bool crossed = value * press->value < 0;

	press->travel = travel_of(press, value);
	press->value = value;
	note_use(engine, press);
	if (before == TRAVEL_DOWN && (press->travel != TRAVEL_DOWN || crossed)) {
		reserve_release(engine, press);
		listen_release(engine, press, false);
	}
	if (press->travel > before || crossed || is_freed(engine->focus.holder, press)) {
		windows_let_go(engine->focus.holder, press);
		route_press(engine, press);
	}
	if ((before == TRAVEL_DOWN) != (press->travel == TRAVEL_DOWN))
		route_follow_part(engine, press);
	actions_mark_axis(engine->focus.holder, press);
	record_axis(engine, press);
}

/* A tap that was too short for a reservation's hold goes to the game after all. */
static void give_back(struct engine *engine, struct press *press)
{
	route_give_back(engine, press);
	record_press(engine, press);
	keyboard_type(engine, press);
	actions_evaluate(engine, CAUSE_PLAYER);
}

void press_end(struct engine *engine, struct press *press, enum tact_phase phase)
{
	assert(phase == TACT_PHASE_RELEASE || phase == TACT_PHASE_CANCEL);
	if (press->route.lent && phase == TACT_PHASE_RELEASE &&
	    engine->clock.now_us < press->route.lent_until_us)
		give_back(engine, press);
	if (control_is_axis(press->control)) {
		press->value = 0;
		record_axis(engine, press);
	}
	actions_mark_axis(engine->focus.holder, press);
	if (phase == TACT_PHASE_RELEASE && press->travel == TRAVEL_DOWN && counts_as_use(press))
		idle_end(engine, press->device);
	record_release(engine, press, phase);
	keyboard_release(engine, press);
	reserve_release(engine, press);
	listen_release(engine, press, phase == TACT_PHASE_CANCEL);
	windows_let_go(engine->focus.holder, press);
	list_remove(&press->link);
	route_follow_part(engine, press);
	free(press);
}

void press_apply(struct engine *engine, struct device *device, const struct event *event)
{
	struct report *report = &engine->report;
	struct press *press = device_find_press(device, event->control);

	assert(control_is_valid(event->control));
	if (event->value == (press ? press->value : 0))
		return;

	/* A control that changes twice in one report must count both times. */
	if (!report->continues || control_set_has(&report->controls, event->control)) {
		actions_evaluate(engine, CAUSE_PLAYER);
		report->controls = (struct control_set){ 0 };
	}
	control_set_add(&report->controls, event->control);

	if (!press)
		begin(engine, device, event);
	else if (event->value != 0)
		move(engine, press, event->value);
	else
		press_end(engine, press, TACT_PHASE_RELEASE);
}
