/*
 * Scroll wheels. One turn is a delta of REL_WHEEL, a delta of REL_WHEEL_HI_RES, and a tap of
 * WHEEL_UP or WHEEL_DOWN for each whole notch. Whoever takes it under one name takes it under all.
 */
#include <math.h>

#include "engine/input/kind.h"
#include "engine/input/pointer-change.h"
#include "engine/input/press.h"
#include "engine/outbox/record.h"
#include "engine/route/idle.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/route.h"

/* A fine wheel sends a notch in parts. Those that come within this time of the first are one. */
#define NOTCH_TIME_US (500 * US_PER_MS)

extern const struct input_kind wheel_input;

struct wheel {
	float gathered_v120; /* toward the next notch */
	float swallowed_v120; /* of the notch that ended idleness, and when that began */
	uint64_t swallowed_us;
};

struct wheels {
	struct wheel vertical, horizontal;
};

/* Whether this turn is part of the notch that ended idleness. */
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

static void turn(struct engine *engine, struct device *device, struct wheels *wheels, float dx,
		 float dy)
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
		tap_notches(engine, device, &wheels->vertical, dy, vertical);
	if (heard || horizontal_reserved)
		tap_notches(engine, device, &wheels->horizontal, dx, horizontal);
}

static void handle_scroll(struct engine *engine, struct device *device, const struct event *event)
{
	struct wheels *wheels = blocks_find(&device->input_state, &wheel_input);
	float dx = CLAMP(event->dx, -MAX_MAGNITUDE, MAX_MAGNITUDE);
	float dy = CLAMP(event->dy, -MAX_MAGNITUDE, MAX_MAGNITUDE);

	idle_note_use(engine, device);

	bool vertical_swallowed = is_swallowed(engine, &wheels->vertical, dy);
	bool horizontal_swallowed = is_swallowed(engine, &wheels->horizontal, dx);

	if (!vertical_swallowed && !horizontal_swallowed)
		turn(engine, device, wheels, dx, dy);
}

const struct input_kind wheel_input = {
	.handle = { [EVENT_SCROLL] = handle_scroll },
	.device_state_size = sizeof(struct wheels),
};
