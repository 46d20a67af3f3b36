/* Mice, absolute pointers, dials and scroll wheels. */
#include <math.h>

#include "engine/input/input.h"
#include "engine/outbox/motion.h"
#include "engine/outbox/record.h"
#include "engine/route/activity.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/route.h"

/* A hand moves a pointer this far within the window. Jitter and a nudged desk do not. */
#define FAR_COUNTS 20
#define FAR_FRACTION 0.02F
#define FAR_WINDOW_US (500 * US_PER_MS)

static struct travel_window *travel_of(const struct engine *engine, struct device *device,
				       float start_x, float start_y)
{
	struct travel_window *window = &device->travel;

	if (engine->clock.now_us >= window->until_us)
		*window = (struct travel_window){ engine->clock.now_us + FAR_WINDOW_US, start_x,
						  start_y };
	return window;
}

void pointer_take_motion(struct engine *engine, struct device *device, const struct event *event)
{
	struct travel_window *moved = travel_of(engine, device, 0, 0);

	moved->x += event->dx;
	moved->y += event->dy;
	activity_note_motion(engine, device, fabsf(moved->x) + fabsf(moved->y) >= FAR_COUNTS);
	if (!engine->focus.holder)
		return;
	pointer_move_by(engine->focus.holder, device_player(device), event);
	if (event->flags & EVENT_PLACED)
		pointer_move_to(engine->focus.holder, device_player(device),
				pointer_locate(engine->focus.holder, device, event));
	record_pointer(engine, device, TACT_RECORD_POINTER, event->dx, event->dy);
	route_delta(engine, device, TACT_REL + REL_X, event->dx);
	route_delta(engine, device, TACT_REL + REL_Y, event->dy);
}

struct tact_vector pointer_locate(const struct client *client, const struct device *device,
				  const struct event *event)
{
	const struct pointers *pointers = &client->pointers;
	const float *matrix = device->info.matrix;
	double x = (double)matrix[0] * event->x + (double)matrix[1] * event->y + matrix[2];
	double y = (double)matrix[3] * event->x + (double)matrix[4] * event->y + matrix[5];
	struct position at = pointers_confine(pointers, x * pointers->width, y * pointers->height);

	return (struct tact_vector){ (float)at.x, (float)at.y };
}

void pointer_take_position(struct engine *engine, struct device *device, const struct event *event)
{
	struct client *client = engine->focus.holder;
	const struct travel_window *from = travel_of(engine, device, event->x, event->y);

	activity_note_motion(engine, device,
			     fabsf(event->x - from->x) + fabsf(event->y - from->y) >= FAR_FRACTION);
	if (!client || engine->report.swallowed)
		return;
	pointer_move_to(client, device_player(device), pointer_locate(client, device, event));
	record_pointer(engine, device, TACT_RECORD_POINTER, 0, 0);
}

void pointer_take_relative(struct engine *engine, struct device *device, const struct event *event)
{
	if (control_counts_as_activity(event->control))
		activity_note_use(engine, device);
	if (!engine->focus.holder || engine->report.swallowed)
		return;

	struct tact_record record =
		record_stamp(engine, device, TACT_RECORD_AXIS, control_class(event->control));

	record.control = event->control;
	record.value = event->value;
	record_add(engine, record);
	route_delta(engine, device, event->control, event->value);
}

/* ---- Scroll wheels --------------------------------------------------------------------------- */

/*
 * One turn is a delta of REL_WHEEL, a delta of REL_WHEEL_HI_RES, and a tap of
 * WHEEL_UP or WHEEL_DOWN for each whole notch. Whoever takes it under one name takes it under all.
 */

/* A fine wheel sends a notch in steps. Those that come within this time of the first are one. */
#define NOTCH_TIME_US (500 * US_PER_MS)

/* Whether this turn belongs to the notch that ended idleness. */
static bool is_swallowed(const struct engine *engine, struct wheel *wheel, float v120)
{
	if (engine->report.swallowed)
		*wheel = (struct wheel){ .swallowed_us = engine->clock.now_us };
	else if (wheel->swallowed_v120 * v120 <= 0 || fabsf(wheel->swallowed_v120) >= NOTCH_V120 ||
		 engine->clock.now_us - wheel->swallowed_us > NOTCH_TIME_US)
		return false;
	wheel->swallowed_v120 += v120;
	return true;
}

/* Each whole notch is a tap. Turning the other way starts afresh. */
static void tap_notches(struct engine *engine, struct device *device, struct wheel *wheel,
			float v120, uint16_t notch)
{
	float gathered = wheel->gathered_v120 * v120 < 0 ? v120 : wheel->gathered_v120 + v120;

	while (fabsf(gathered) >= NOTCH_V120) {
		gathered -= copysignf(NOTCH_V120, v120);
		press_apply(engine, device, &(struct event){ .control = notch, .value = 1 });
		press_apply(engine, device, &(struct event){ .control = notch, .value = 0 });
	}
	wheel->gathered_v120 = gathered;
}

/* The wheel reads zero over a blocker, unless a listener or the host has it. */
static bool is_blocked(const struct client *client, const struct device *device)
{
	return pointers_blocked(&client->pointers, device_player(device)) &&
	       !focus_host_holds(client, CLASS_POINTER) && !listen_is_on(client, device);
}

static void add_deltas(struct engine *engine, struct device *device, float dx, float dy)
{
	pointer_turn_wheels(engine->focus.holder, device_player(device), dx, dy);
	route_delta(engine, device, TACT_REL + REL_WHEEL, (double)dy / NOTCH_V120);
	route_delta(engine, device, TACT_REL + REL_HWHEEL, (double)dx / NOTCH_V120);
	route_delta(engine, device, TACT_REL + REL_WHEEL_HI_RES, dy);
	route_delta(engine, device, TACT_REL + REL_HWHEEL_HI_RES, dx);
}

static void turn(struct engine *engine, struct device *device, float dx, float dy)
{
	const struct client *client = engine->focus.holder;
	uint16_t vertical = dy > 0 ? TACT_WHEEL_UP : TACT_WHEEL_DOWN;
	uint16_t horizontal = dx > 0 ? TACT_WHEEL_RIGHT : TACT_WHEEL_LEFT;
	bool vertical_reserved = dy != 0 && reserve_would_take(engine, device, vertical);
	bool horizontal_reserved = dx != 0 && reserve_would_take(engine, device, horizontal);
	float free_dx = horizontal_reserved ? 0 : dx, free_dy = vertical_reserved ? 0 : dy;
	bool heard = client && !is_blocked(client, device);

	if (client &&
	    (free_dx != 0 || free_dy != 0 || !(vertical_reserved || horizontal_reserved))) {
		record_pointer(engine, device, TACT_RECORD_SCROLL, free_dx / NOTCH_V120,
			       free_dy / NOTCH_V120);
		if (heard && !listen_is_on(client, device))
			add_deltas(engine, device, free_dx, free_dy);
	}
	if (heard || vertical_reserved)
		tap_notches(engine, device, &device->wheel, dy, vertical);
	if (heard || horizontal_reserved)
		tap_notches(engine, device, &device->hwheel, dx, horizontal);
}

void pointer_take_scroll(struct engine *engine, struct device *device, const struct event *event)
{
	float dx = CLAMP(event->dx, -MAX_MAGNITUDE, MAX_MAGNITUDE);
	float dy = CLAMP(event->dy, -MAX_MAGNITUDE, MAX_MAGNITUDE);

	activity_note_use(engine, device);

	bool vertical_swallowed = is_swallowed(engine, &device->wheel, dy);
	bool horizontal_swallowed = is_swallowed(engine, &device->hwheel, dx);

	if (!vertical_swallowed && !horizontal_swallowed)
		turn(engine, device, dx, dy);
}
