/* The life of a press: a key, a button or an axis leaves zero, is routed, changes, and returns. */
#include <math.h>

#include "engine/action/action.h"
#include "engine/action/chord.h"
#include "engine/action/context.h"
#include "engine/input/input.h"
#include "engine/outbox/record.h"
#include "engine/route/activity.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/route.h"
#include "engine/route/trace.h"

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
	activity_note_use(engine, press->device);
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
	if (!press->alias && press->control <= KEY_RIGHTMETA)
		press->alias = control_either_side(press->control);
	press->travel = travel_of(press, event->value);
	list_insert_after(&device->presses, &press->link);

	if (event->flags & EVENT_INHERITED) {
		press->used_value = press->value;
		route_inherited(engine, press);
	} else {
		note_use(engine, press);
		route_press(engine, press);
		route_follow_chords(engine, press);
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
		(crossed ? chords_let_go : chords_loosen)(engine->focus.holder, press);
		route_press(engine, press);
	}
	if ((before == TRAVEL_DOWN) != (press->travel == TRAVEL_DOWN))
		route_follow_chords(engine, press);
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
	chords_let_go(engine->focus.holder, press);
	list_remove(&press->link);
	route_follow_chords(engine, press);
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

/* ---- Debouncing ------------------------------------------------------------------------------ */

/*
 * A device can ask for debouncing, which adds no delay: the first change counts at once, and then
 * the control is deaf for the debounce time. If it has ended up the other way, that counts then.
 *
 *   contact   _|-|_|---------|_|-|____|-|______
 *   counted   _|-------------|________|----|___
 */

static bool changes_state(const struct device *device, const struct event *event)
{
	return (event->value != 0) != (device_find_press(device, event->control) != NULL);
}

static bool is_bouncing(struct engine *engine, const struct device *device,
			const struct event *event)
{
	struct bounces *bounces = &engine->inputs->bounces;

	for (size_t i = 0; i < bounces->count; i++) {
		struct event *latest = &bounces->items[i].latest;

		if (latest->device == event->device && latest->control == event->control) {
			*latest = *event;
			return true;
		}
	}
	if (!device->info.debounce_us || !changes_state(device, event))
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

static void debounce(struct engine *engine, struct device *device, const struct event *event)
{
	if (control_is_axis(event->control) || !is_bouncing(engine, device, event))
		press_apply(engine, device, event);
	else if (trace_is_on(engine))
		trace_end(engine, device, event, "it came within the device's debounce time");
}

static void end_bounces(void *data)
{
	struct engine *engine = data;
	struct bounces *bounces = &engine->inputs->bounces;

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
		debounce(engine, device, &bounce.latest);
	}
}

void presses_cancel_device(struct engine *engine, struct device *device)
{
	struct bounces *bounces = &engine->inputs->bounces;

	for (size_t i = bounces->count; i-- > 0;)
		if (bounces->items[i].latest.device == device->info.public.id)
			array_remove(bounces->items, &bounces->count, i, sizeof(struct bounce));
	LIST_FOR_EACH_SAFE(struct press, press, &device->presses, link)
		press_end(engine, press, TACT_PHASE_CANCEL);
}

void presses_init(struct engine *engine)
{
	timer_init(&engine->inputs->bounces.timer, &engine->clock, PRIORITY_DEBOUNCE, end_bounces,
		   engine);
}

/* ---- Parts of axes --------------------------------------------------------------------------- */

/*
 * Parts of axes, such as PAD_LEFT_Y.NEG. Each is a press of its own, so it has its own edges and can
 * belong to a chord. Only those that the seat holder binds are made.
 */

static float part_value(const struct axis *axis, enum axis_part part)
{
	float full = control_is_one_sided(axis->control) ? axis->value : (axis->value + 1) / 2;
	const float values[] = {
		[PART_POS] = axis->value,
		[PART_NEG] = -axis->value,
		[PART_FULL] = full,
		[PART_INV] = 1 - full,
	};

	return CLAMP(values[part], 0, 1);
}

static bool is_wanted(const struct engine *engine, uint16_t control)
{
	const struct client *client = engine->focus.holder;

	return client && (control_set_has(&client->contexts->index.bound, control) ||
			  control_set_has(&client->contexts->index.needs.chord_controls, control));
}

/* Releases go first, so that a flick across the centre never has both halves down. */
static void update_parts(struct engine *engine, struct device *device, const struct axis *axis,
			 uint16_t flags)
{
	for (int pressing = 0; pressing < 2; pressing++) {
		for (enum axis_part part = 0; part < PART_COUNT; part++) {
			enum axis_part of_alias =
				axis->alias_is_negative ? part_opposite(part) : part;
			struct event event = {
				.flags = flags,
				.control = control_part(axis->control, part),
				.alias = axis->alias ? control_part(axis->alias, of_alias) : 0,
				.value = part_value(axis, part),
			};

			if ((event.value > 0) == pressing &&
			    (is_wanted(engine, event.control) || is_wanted(engine, event.alias) ||
			     device_find_press(device, event.control)))
				press_apply(engine, device, &event);
		}
	}
}

static void follow_axis(struct engine *engine, struct device *device, const struct event *event)
{
	if (!control_is_axis(event->control) && !control_is_axis(event->alias))
		return;

	const struct client *client = engine->focus.holder;
	const struct axis *axis = axes_note(&device->axes, event, engine->clock.now_us);
	bool continues = engine->report.continues;

	if (!axis)
		return;
	device->axes.has_parts |= client && client->contexts->index.needs.has_parts;
	if (!device->axes.has_parts)
		return;

	/* An axis and its parts change together. */
	engine->report.continues = true;
	update_parts(engine, device, axis, event->flags & EVENT_INHERITED);
	engine->report.continues = continues;
}

void presses_inherit_parts(struct engine *engine)
{
	if (!engine->focus.holder->contexts->index.needs.has_parts)
		return;
	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];

		device->axes.has_parts = true;
		for (size_t j = 0; j < device->axes.count; j++)
			update_parts(engine, device, &device->axes.items[j], EVENT_INHERITED);
	}
}

void press_take_event(struct engine *engine, struct device *device, const struct event *event)
{
	debounce(engine, device, event);
	follow_axis(engine, device, event);
}
