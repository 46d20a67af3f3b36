#include "engine/pointer.h"

#include <math.h>

#include "engine/device.h"
#include "engine/poll.h"
#include "engine/press.h"
#include "engine/record.h"
#include "engine/route.h"

#define MAX_STEP 1e6F /* counts or 120ths in one event; more is a broken device */

bool pointer_is_blocked_at(const struct client *client, double x, double y)
{
	for (size_t i = 0; i < client->blocker_count; i++) {
		const struct tact_rect *rect = &client->blockers[i];

		if (x >= rect->x && x < (double)rect->x + rect->width && y >= rect->y &&
		    y < (double)rect->y + rect->height)
			return true;
	}
	return false;
}

bool pointer_is_blocked(const struct client *client)
{
	return pointer_is_blocked_at(client, client->x, client->y);
}

static double confine(double position, uint32_t size)
{
	return position > 0 ? MIN(position, size - 1) : 0;
}

static void publish(struct client *client, struct pointer_change change)
{
	struct poll *poll = poll_touch(client);

	change.last_us = client->engine->now_us;
	change.x = (float)client->x;
	change.y = (float)client->y;
	fold_pointer(&poll->pointer, &change);
	poll->pointer_changed = true;
}

static void place(struct client *client, double x, double y)
{
	client->x = confine(x, client->state.width);
	client->y = confine(y, client->state.height);
}

void pointer_warp(struct client *client, double x, double y)
{
	place(client, x, y);
	publish(client, (struct pointer_change){ 0 });
}

/* Touchpads move by fractions. What is left over waits for the next event. */
static int32_t whole_part(double *remainder, float amount)
{
	double total = *remainder + CLAMP(amount, -MAX_STEP, MAX_STEP);
	int32_t whole = (int32_t)total;

	*remainder = total - whole;
	return whole;
}

static void add_record(struct engine *engine, const struct device *device,
		       enum tact_record_type type, float dx, float dy)
{
	if (!(engine->holder->state.capture & TACT_CAPTURE_EVENTS))
		return;

	struct tact_record record = record_stamp(engine, device, type, CLASS_POINTER);

	record.dx = dx;
	record.dy = dy;
	if (type == TACT_RECORD_SCROLL && pointer_is_blocked(engine->holder))
		record.flags |= TACT_RECORD_BLOCKED;
	record_add(engine, record);
}

void pointer_motion(struct engine *engine, struct device *device, const struct event *event)
{
	struct client *client = engine->holder;

	device_used(engine, device);
	if (!client)
		return;
	place(client, client->x + event->x, client->y + event->y);
	publish(client, (struct pointer_change){
				.dx = whole_part(&client->remainder[0], event->dx),
				.dy = whole_part(&client->remainder[1], event->dy),
			});
	add_record(engine, device, TACT_RECORD_POINTER, event->dx, event->dy);
	route_delta(engine, device, TACT_REL + REL_X, event->dx);
	route_delta(engine, device, TACT_REL + REL_Y, event->dy);
}

struct tact_vector pointer_locate(const struct client *client, const struct device *device,
				  const struct event *event)
{
	const float *matrix = device->info.matrix;
	double x = (double)matrix[0] * event->x + (double)matrix[1] * event->y + matrix[2];
	double y = (double)matrix[3] * event->x + (double)matrix[4] * event->y + matrix[5];

	return (struct tact_vector){
		(float)confine(x * client->state.width, client->state.width),
		(float)confine(y * client->state.height, client->state.height),
	};
}

void pointer_position(struct engine *engine, struct device *device, const struct event *event)
{
	device_used(engine, device);
	if (!engine->holder || engine->waking)
		return;

	struct tact_vector at = pointer_locate(engine->holder, device, event);

	pointer_warp(engine->holder, at.x, at.y);
	add_record(engine, device, TACT_RECORD_POINTER, 0, 0);
}

/* Each whole notch is a tap. Turning the other way starts afresh. */
static void tap_notches(struct engine *engine, struct device *device, float *gathered_v120,
			float v120, uint16_t positive, uint16_t negative)
{
	struct event tap = { .control = v120 > 0 ? positive : negative };

	*gathered_v120 = *gathered_v120 * v120 < 0 ? v120 : *gathered_v120 + v120;
	while (fabsf(*gathered_v120) >= NOTCH_V120) {
		*gathered_v120 -= copysignf(NOTCH_V120, v120);
		tap.value = 1;
		press_apply(engine, device, &tap);
		tap.value = 0;
		press_apply(engine, device, &tap);
	}
}

void pointer_scroll(struct engine *engine, struct device *device, const struct event *event)
{
	struct client *client = engine->holder;
	float dx = CLAMP(event->dx, -MAX_STEP, MAX_STEP),
	      dy = CLAMP(event->dy, -MAX_STEP, MAX_STEP);

	device_used(engine, device);
	if (!client)
		return;
	add_record(engine, device, TACT_RECORD_SCROLL, dx / NOTCH_V120, dy / NOTCH_V120);
	if (pointer_is_blocked(client) && !route_host_holds(client, CLASS_POINTER) &&
	    !client->listener.active)
		return;

	if (!client->listener.active) {
		publish(client, (struct pointer_change){
					.wheel_v120 = whole_part(&client->remainder[2], dy),
					.hwheel_v120 = whole_part(&client->remainder[3], dx),
				});
		route_delta(engine, device, TACT_REL + REL_WHEEL, (double)dy / NOTCH_V120);
		route_delta(engine, device, TACT_REL + REL_HWHEEL, (double)dx / NOTCH_V120);
		route_delta(engine, device, TACT_REL + REL_WHEEL_HI_RES, dy);
		route_delta(engine, device, TACT_REL + REL_HWHEEL_HI_RES, dx);
	}
	tap_notches(engine, device, &device->notch_v120[0], dy, TACT_WHEEL_UP, TACT_WHEEL_DOWN);
	tap_notches(engine, device, &device->notch_v120[1], dx, TACT_WHEEL_RIGHT, TACT_WHEEL_LEFT);
}

void pointer_relative(struct engine *engine, struct device *device, const struct event *event)
{
	device_used(engine, device);
	if (!engine->holder)
		return;

	struct tact_record record =
		record_stamp(engine, device, TACT_RECORD_AXIS, control_class(event->control));

	record.control = event->control;
	record.value = event->value;
	record_add(engine, record);
	route_delta(engine, device, event->control, event->value);
}
