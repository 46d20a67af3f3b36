#include "engine/input/pointer.h"

#include <math.h>

#include "engine/input/kind.h"
#include "engine/input/press.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/idle.h"
#include "engine/route/listen.h"
#include "engine/route/route.h"

#define MAX_STEP 1e6F /* counts or 120ths in one event; more is a broken device */

extern const struct input_kind pointer_input;

/* How far the wheels have turned toward their next notch, in 120ths. */
struct pointer_device {
	float wheel_v120, hwheel_v120;
};

struct pointer_client {
	struct pointer_change change; /* since it was last published */
	bool changed;
	struct {
		double dx, dy, wheel_v120, hwheel_v120;
	} remainder;
};

static struct pointer_client *client_state(const struct client *client)
{
	return blocks_find(&client->input_state, &pointer_input);
}

static void add_change(struct client *client, struct pointer_change change)
{
	struct pointer_client *state = client_state(client);

	outbox_open_for_input(client);
	change.last_us = client->engine->clock.now_us;
	change.x = (float)client->pointers.position.x;
	change.y = (float)client->pointers.position.y;
	fold_pointer(&state->change, &change);
	state->changed = true;
}

static void publish_changes(struct client *client)
{
	struct pointer_client *state = client_state(client);

	if (!state->changed)
		return;

	struct entry_pointer *entry =
		outbox_write_entry(client->outbox, ENTRY_POINTER, sizeof(*entry));

	entry->change = state->change;
	entry->host_only = focus_host_holds(client, CLASS_POINTER);
	fold_restart_pointer(&state->change);
	state->changed = false;
}

void pointer_announce(struct client *client)
{
	add_change(client, (struct pointer_change){ 0 });
}

void pointer_warp(struct client *client, struct tact_vector position)
{
	pointers_move_to(&client->pointers, position.x, position.y);
	pointer_announce(client);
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
	const struct client *client = engine->focus.holder;

	if (!(client->state.capture & TACT_CAPTURE_EVENTS))
		return;

	struct tact_record record = record_stamp(engine, device, type, CLASS_POINTER);

	record.dx = dx;
	record.dy = dy;
	if (type == TACT_RECORD_SCROLL && pointers_blocked(&client->pointers))
		record.flags |= TACT_RECORD_BLOCKED;
	record_add(engine, record);
}

static void handle_motion(struct engine *engine, struct device *device, const struct event *event)
{
	struct client *client = engine->focus.holder;

	idle_note_use(engine, device);
	if (!client)
		return;

	struct pointer_client *state = client_state(client);
	struct position from = client->pointers.position;

	pointers_move_to(&client->pointers, from.x + event->x, from.y + event->y);
	add_change(client, (struct pointer_change){
				   .dx = whole_part(&state->remainder.dx, event->dx),
				   .dy = whole_part(&state->remainder.dy, event->dy),
			   });
	add_record(engine, device, TACT_RECORD_POINTER, event->dx, event->dy);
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

static void handle_position(struct engine *engine, struct device *device, const struct event *event)
{
	struct client *client = engine->focus.holder;

	idle_note_use(engine, device);
	if (!client || engine->report.swallowed)
		return;
	pointer_warp(client, pointer_locate(client, device, event));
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

static void add_scroll(struct engine *engine, struct device *device, float dx, float dy)
{
	struct client *client = engine->focus.holder;
	struct pointer_client *state = client_state(client);

	add_change(client, (struct pointer_change){
				   .wheel_v120 = whole_part(&state->remainder.wheel_v120, dy),
				   .hwheel_v120 = whole_part(&state->remainder.hwheel_v120, dx),
			   });
	route_delta(engine, device, TACT_REL + REL_WHEEL, (double)dy / NOTCH_V120);
	route_delta(engine, device, TACT_REL + REL_HWHEEL, (double)dx / NOTCH_V120);
	route_delta(engine, device, TACT_REL + REL_WHEEL_HI_RES, dy);
	route_delta(engine, device, TACT_REL + REL_HWHEEL_HI_RES, dx);
}

static void handle_scroll(struct engine *engine, struct device *device, const struct event *event)
{
	struct client *client = engine->focus.holder;
	struct pointer_device *wheels = blocks_find(&device->input_state, &pointer_input);
	float dx = CLAMP(event->dx, -MAX_STEP, MAX_STEP);
	float dy = CLAMP(event->dy, -MAX_STEP, MAX_STEP);

	idle_note_use(engine, device);
	if (!client)
		return;
	add_record(engine, device, TACT_RECORD_SCROLL, dx / NOTCH_V120, dy / NOTCH_V120);
	if (!client->listener->active) {
		if (pointers_blocked(&client->pointers) && !focus_host_holds(client, CLASS_POINTER))
			return;
		add_scroll(engine, device, dx, dy);
	}
	tap_notches(engine, device, &wheels->wheel_v120, dy, TACT_WHEEL_UP, TACT_WHEEL_DOWN);
	tap_notches(engine, device, &wheels->hwheel_v120, dx, TACT_WHEEL_RIGHT, TACT_WHEEL_LEFT);
}

static void handle_relative(struct engine *engine, struct device *device, const struct event *event)
{
	if (control_counts_as_activity(event->control))
		idle_note_use(engine, device);
	if (!engine->focus.holder)
		return;

	struct tact_record record =
		record_stamp(engine, device, TACT_RECORD_AXIS, control_class(event->control));

	record.control = event->control;
	record.value = event->value;
	record_add(engine, record);
	route_delta(engine, device, event->control, event->value);
}

const struct input_kind pointer_input = {
	.handle = {
		[EVENT_MOTION] = handle_motion,
		[EVENT_POSITION] = handle_position,
		[EVENT_SCROLL] = handle_scroll,
		[EVENT_RELATIVE] = handle_relative,
	},
	.device_state_size = sizeof(struct pointer_device),
	.client_state_size = sizeof(struct pointer_client),
	.publish_changes = publish_changes,
	.publish_size = sizeof(struct entry_pointer),
};
