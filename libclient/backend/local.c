#include "libclient/backend/local.h"

#include <stdio.h>
#include <tact-local.h>

#include "common/clock.h"
#include "engine/layout.h"
#include "libclient/api/connection.h"
#include "libclient/backend/local-devices.h"

/* The locale's own table would make a test depend on the machine that runs it. */
#define COMPOSE_LOCALE "en_US.UTF-8"

#define STILL_UPDATES 1000
#define STILL_WAITS 2

struct local {
	struct tact tact;
	struct engine *engine;
	struct client *client;
	bool owns_engine, on_grid;
	bool is_polled, keeps_real_time, warned_of_clock;
	uint64_t fed_us; /* when input was last fed */
	bool has_warp;
	struct tact_vector warp; /* for the host to take */
	unsigned updates, waits; /* while the clock has never moved */
	struct local_devices devices;
	struct ring_cursor cursor;
	struct ring ring;
};

static struct local *local_of(const struct tact *tact)
{
	return (struct local *)tact;
}

struct engine *local_engine(struct tact *tact)
{
	return local_of(tact)->engine;
}

struct client *local_client(struct tact *tact)
{
	return local_of(tact)->client;
}

/* Hold the lock. */
static void follow_real_time(struct local *local)
{
	if (local->keeps_real_time)
		engine_advance(local->engine, clock_now_us());
}

static uint64_t now_us(const struct tact *tact)
{
	/* Another thread may be moving the clock. */
	LOCKED(&local_of(tact)->tact.lock);

	follow_real_time(local_of(tact));
	return engine_now_us(local_of(tact)->engine);
}

/* A device's id is its handle. */
static void plug(struct local *local, const struct request_virtual_add *request)
{
	struct device_info info = request->info;
	struct event event = { .type = EVENT_DEVICE, .device = request->handle, .info = &info };

	if (local_devices_add(&local->devices, request->handle, &info))
		engine_feed(local->engine, &event);
}

static void unplug(struct local *local, uint32_t handle)
{
	local_devices_remove(&local->devices, handle);
	engine_feed(local->engine, &(struct event){ .type = EVENT_UNPLUG, .device = handle });
}

static void feed(struct local *local, const struct event *event)
{
	engine_feed(local->engine, event);
	local->fed_us = engine_now_us(local->engine);
}

static void keep_warp(struct local *local, const struct request_warp *warp)
{
	const struct request_state *state = &local->tact.desired.state;

	if (warp->player)
		return;
	local->has_warp = true;
	local->warp = (struct tact_vector){ CLAMP(warp->x / (float)state->width, 0, 1),
					    CLAMP(warp->y / (float)state->height, 0, 1) };
}

static int send_request(struct tact *tact, const struct request *request, size_t size)
{
	struct local *local = local_of(tact);
	const struct request_virtual_input *input = (const void *)request;

	follow_real_time(local);
	switch (request->type) {
	case REQUEST_VIRTUAL_ADD:
		plug(local, (const void *)request);
		return 0;
	case REQUEST_VIRTUAL_REMOVE:
		unplug(local, ((const struct request_virtual_remove *)request)->handle);
		return 0;
	case REQUEST_VIRTUAL_INPUT:
		for (size_t i = 0; i < request_items(size, sizeof(struct event)); i++)
			feed(local, &input->events[i]);
		return 0;
	default:
		if (request->type == REQUEST_WARP)
			keep_warp(local, (const void *)request);
		/* End the open poll first, so that the request does not affect input fed before it. */
		if (!local->on_grid)
			engine_flush(local->engine);
		return engine_request(local->client, request, size) < 0 ? -EAGAIN : 0;
	}
}

static void await_room(UNUSED struct tact *tact)
{
}

static void run_engine(struct local *local, bool flush)
{
	struct effect effect;
	LOCKED(&local->tact.lock);

	desired_flush(&local->tact.desired);
	if (flush)
		engine_flush(local->engine);
	while (local->owns_engine && engine_next_effect(local->engine, &effect))
		local_devices_apply(&local->devices, &effect);
}

/* A loop that was written for the daemon would spin for ever, with no sign of why. */
static void warn_of_still_clock(struct local *local, unsigned *count, unsigned limit)
{
	if (now_us(&local->tact) > 0 || local->warned_of_clock || local->tact.is_playing ||
	    ++*count < limit)
		return;

	LOCKED(&local->tact.lock);
	warnings_add(
		&local->tact.warnings,
		"this connection is local and its clock has never moved, so there are no ticks "
		"and tact_wait() does not sleep; call tact_local_advance() before each update");
	local->warned_of_clock = true;
}

static void note_polled_input(struct local *local)
{
	LOCKED(&local->tact.lock);

	local->tact.polled_us = local->fed_us;
}

static void service(struct tact *tact, UNUSED uint64_t time_us)
{
	if (local_of(tact)->is_polled)
		note_polled_input(local_of(tact));
	if (tick_clock_is_running(&tact->clock))
		warn_of_still_clock(local_of(tact), &local_of(tact)->updates, STILL_UPDATES);
	run_engine(local_of(tact), !local_of(tact)->on_grid);
	connection_read_ring(tact);
}

static bool prepare_wait(struct tact *tact, UNUSED uint64_t by_us)
{
	run_engine(local_of(tact), !local_of(tact)->on_grid);
	return true;
}

/* Only the caller can bring input, so there is nothing to wait for. */
static int never_sleep(struct tact *tact, int timeout_ms)
{
	if (timeout_ms)
		warn_of_still_clock(local_of(tact), &local_of(tact)->waits,
				    timeout_ms < 0 ? 1 : STILL_WAITS);
	return 0;
}

static int sync_with_engine(struct tact *tact, UNUSED int timeout_ms)
{
	int moved;

	/* Each round publishes what was waiting for room, and applies the requests behind it. */
	do
		run_engine(local_of(tact), true);
	while ((moved = session_make_room(&tact->session)) > 0);
	return moved;
}

static void destroy(struct tact *tact)
{
	struct local *local = local_of(tact);

	if (local->client)
		engine_remove_client(local->client);
	if (local->owns_engine)
		engine_destroy(local->engine);
	players_finish(&local->devices.players);
	connection_finish(tact);
	free(local);
}

static const struct backend backend = {
	.now_us = now_us,
	.send = send_request,
	.await_room = await_room,
	.service = service,
	.prepare_wait = prepare_wait,
	.sleep = never_sleep,
	.sync = sync_with_engine,
	.destroy = destroy,
};

static struct tact *join(struct engine *engine, bool owns_engine, bool on_grid, int32_t pid,
			 bool control)
{
	struct local *local = engine ? malloc(sizeof(*local)) : NULL;

	if (!local) {
		engine_destroy(owns_engine ? engine : NULL);
		fail(-ENOMEM, "out of memory");
		return NULL;
	}
	memset(local, 0, offsetof(struct local, ring.bytes));
	local->engine = engine;
	local->owns_engine = owns_engine;
	local->on_grid = on_grid;
	local->client =
		engine_add_client(engine, &(struct client_options){ .id = (uint32_t)pid,
								    .pid = pid,
								    .control = control,
								    .ring = &local->ring,
								    .cursor = &local->cursor });
	if (!connection_init(&local->tact, &backend, control) || !local->client) {
		destroy(&local->tact);
		fail(-ENOMEM, "out of memory");
		return NULL;
	}
	local->tact.is_local = true;
	session_begin(&local->tact.session);
	session_accept(&local->tact.session, &local->ring, &local->cursor, (uint32_t)pid);
	return &local->tact;
}

struct tact *local_create(const struct engine_options *options, uint64_t start_us, bool on_grid)
{
	return join(engine_create(options, start_us), true, on_grid, 1, true);
}

struct tact *local_join(struct tact *first, int32_t pid, bool control)
{
	return join(local_of(first)->engine, false, local_of(first)->on_grid, pid, control);
}

static int load_layout(struct tact *tact, const struct tact_local_options *options)
{
	struct layout layout = { .names.locale = COMPOSE_LOCALE };
	char cause[MESSAGE_SIZE];

	if (options && options->layout)
		snprintf(layout.names.layout, sizeof(layout.names.layout), "%s", options->layout);
	if (options && options->variant)
		snprintf(layout.names.variant, sizeof(layout.names.variant), "%s",
			 options->variant);
	if (layout_load_keymap(&layout, NULL, cause, sizeof(cause)) < 0)
		return fail(-ENOENT, "%s", cause);
	if (layout_load_compose(&layout, cause, sizeof(cause)) < 0)
		warnings_add(&tact->warnings, "%s", cause);
	engine_feed(local_engine(tact), &(struct event){ .type = EVENT_LAYOUT, .layout = &layout });
	layout_finish(&layout);
	return 0;
}

struct tact *tact_local_create(const struct tact_local_options *options)
{
	/* Locked, which turns Ctrl+Alt+Backspace off: there are no grabs for it to release. */
	struct engine_options engine_options = { .rate_hz = DEFAULT_RATE_HZ, .locked = true };
	uint32_t flags = options ? options->flags : 0;

	if (flags & ~((uint32_t)TACT_LOCAL_POLLED | TACT_LOCAL_REAL_TIME)) {
		fail(-EINVAL, "unknown flags %#x for a local connection", flags);
		return NULL;
	}

	struct tact *tact = local_create(&engine_options, 0, false);

	if (!tact || load_layout(tact, options) < 0) {
		tact_disconnect(tact);
		return NULL;
	}
	local_of(tact)->is_polled = flags & TACT_LOCAL_POLLED;
	local_of(tact)->keeps_real_time = flags & TACT_LOCAL_REAL_TIME;
	tact_request_seat(tact, NULL);
	tact_update(tact);
	return tact;
}

static int need_local(const struct tact *tact)
{
	return tact->backend == &backend ? 0 :
					   fail(-EINVAL, "this connection's clock is the daemon's");
}

int tact_local_advance_to(struct tact *tact, uint64_t time_us)
{
	if (need_local(tact) < 0)
		return -EINVAL;
	if (time_us > MAX_TIME_US)
		return fail(-ERANGE, "the clock is limited to 2^62 microseconds");

	LOCKED(&tact->lock);
	engine_advance(local_engine(tact), time_us);
	return 0;
}

int tact_local_advance(struct tact *tact, uint64_t elapsed_us)
{
	return tact_local_advance_to(tact, tact->backend->now_us(tact) +
						   MIN(elapsed_us, 2 * MAX_TIME_US));
}

/* Applies the game's waiting requests, so that what it has asked of devices can be taken. */
static bool catch_up(struct tact *tact)
{
	if (need_local(tact) < 0)
		return false;
	run_engine(local_of(tact), false);
	return true;
}

bool tact_local_next_warp(struct tact *tact, struct tact_vector *place)
{
	if (need_local(tact) < 0)
		return false;

	LOCKED(&tact->lock);
	struct local *local = local_of(tact);
	bool has_warp = local->has_warp;

	*place = local->warp;
	local->has_warp = false;
	return has_warp;
}

bool tact_local_next_rumble(struct tact *tact, struct tact_rumble *rumble)
{
	if (!catch_up(tact))
		return false;

	LOCKED(&tact->lock);

	return local_devices_take_rumble(&local_of(tact)->devices, rumble);
}

bool tact_local_next_light(struct tact *tact, struct tact_light *light)
{
	if (!catch_up(tact))
		return false;

	LOCKED(&tact->lock);

	return local_devices_take_light(&local_of(tact)->devices, light);
}

bool tact_local_next_force(struct tact *tact, struct tact_force_change *change)
{
	if (!catch_up(tact))
		return false;

	LOCKED(&tact->lock);

	return local_devices_take_force(&local_of(tact)->devices, change);
}

bool tact_local_wants_sensors(struct tact *tact)
{
	if (!catch_up(tact))
		return false;

	LOCKED(&tact->lock);

	return engine_wants_sensors(local_engine(tact));
}

uint32_t tact_local_captures(struct tact *tact)
{
	LOCKED(&tact->lock);

	return tact->desired.state.capture;
}

int tact_local_move_pointer(struct tact *tact, int device, float x, float y, float dx, float dy)
{
	struct event event = { .type = EVENT_MOTION,
			       .device = (uint32_t)device,
			       .flags = EVENT_PLACED };

	if (need_local(tact) < 0)
		return -EINVAL;
	if (!number_is_bounded(x) || !number_is_bounded(y) || !number_is_bounded(dx) ||
	    !number_is_bounded(dy))
		return fail(-EINVAL, "a pointer's position and counts are limited to a million");
	event.x = x;
	event.y = y;
	event.dx = dx;
	event.dy = dy;

	LOCKED(&tact->lock);

	if (virtual_devices_find(&tact->desired.virtual_devices, event.device) < 0)
		return -ENODEV;
	follow_real_time(local_of(tact));
	feed(local_of(tact), &event);
	return 0;
}
