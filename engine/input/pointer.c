#include "engine/input/pointer.h"

#include <math.h>

#include "engine/input/kind.h"
#include "engine/input/pointer-change.h"
#include "engine/outbox/record.h"
#include "engine/route/idle.h"
#include "engine/route/route.h"

/* A hand moves a pointer this far within the window. Jitter and a nudged desk do not. */
#define FAR_COUNTS 20
#define FAR_FRACTION 0.02F
#define FAR_WINDOW_US (500 * US_PER_MS)

extern const struct input_kind pointer_input;

/* Within the present window: how far a mouse has moved, or where an absolute pointer began. */
struct travel_window {
	uint64_t until_us;
	float x, y;
};

static struct travel_window *travel_of(const struct engine *engine, const struct device *device,
				       float start_x, float start_y)
{
	struct travel_window *window = blocks_find(&device->input_state, &pointer_input);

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
	idle_note_motion(engine, device, fabsf(moved->x) + fabsf(moved->y) >= FAR_COUNTS);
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

static void handle_position(struct engine *engine, struct device *device, const struct event *event)
{
	struct client *client = engine->focus.holder;
	const struct travel_window *from = travel_of(engine, device, event->x, event->y);

	idle_note_motion(engine, device,
			 fabsf(event->x - from->x) + fabsf(event->y - from->y) >= FAR_FRACTION);
	if (!client || engine->report.swallowed)
		return;
	pointer_move_to(client, device_player(device), pointer_locate(client, device, event));
	record_pointer(engine, device, TACT_RECORD_POINTER, 0, 0);
}

static void handle_relative(struct engine *engine, struct device *device, const struct event *event)
{
	if (control_counts_as_activity(event->control))
		idle_note_use(engine, device);
	if (!engine->focus.holder || engine->report.swallowed)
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
		[EVENT_MOTION] = pointer_take_motion,
		[EVENT_POSITION] = handle_position,
		[EVENT_RELATIVE] = handle_relative,
	},
	.device_state_size = sizeof(struct travel_window),
};
