/* Puts the engine and its clients together, takes events in, and tells its owner about itself. */
#include "engine/action/attach.h"
#include "engine/action/context.h"
#include "engine/devices.h"
#include "engine/input/input.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/motion.h"
#include "engine/outbox/outbox.h"
#include "engine/publish.h"
#include "engine/requests.h"
#include "engine/route/activity.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/seat.h"

/* One allocation holds the engine and all that it points to. */
struct whole_engine {
	struct engine engine;
	struct poll_grid poll_grid;
	struct activity activity;
	struct inputs inputs;
	struct seat seat;
};

struct engine *engine_create(const struct engine_options *options, uint64_t now_us)
{
	struct whole_engine *whole = calloc(1, sizeof(*whole));

	if (!whole)
		return NULL;

	struct engine *engine = &whole->engine;

	engine->poll_grid = &whole->poll_grid;
	engine->activity = &whole->activity;
	engine->inputs = &whole->inputs;
	engine->seat = &whole->seat;

	clock_init(&engine->clock, now_us);
	list_init(&engine->clients);
	list_init(&engine->monitors);
	list_init(&engine->tracers);
	list_init(&engine->reservers);
	list_init(&engine->request_queues);
	poll_grid_init(engine->poll_grid, &engine->clock, publish_due, publish_end_of_tick, engine);
	activity_init(engine->activity, engine);
	seat_init(engine->seat, engine);
	inputs_init(engine);
	engine_configure(engine, options);
	return engine;
}

void engine_destroy(struct engine *engine)
{
	if (!engine)
		return;
	LIST_FOR_EACH_SAFE(struct client, client, &engine->clients, link)
		engine_remove_client(client);
	while (engine->devices.count)
		devices_remove(engine, engine->devices.items[0]);
	inputs_finish(engine);
	keymaps_finish(&engine->keymaps);
	free(engine->effects.items);
	free(CONTAINER_OF(engine, struct whole_engine, engine));
}

void engine_configure(struct engine *engine, const struct engine_options *options)
{
	assert(options->rate_hz >= MIN_RATE_HZ && options->rate_hz <= MAX_RATE_HZ);
	engine_flush(engine);
	poll_grid_set_rate(engine->poll_grid, options->rate_hz);
	engine->options = *options;
	/* A lock that is lifted stays so, since the operator may be at a shell. */
	engine->focus.unlocked &= options->locked;
}

bool engine_next_effect(struct engine *engine, struct effect *effect)
{
	struct effects *effects = &engine->effects;

	if (effects->taken == effects->count) {
		effects->taken = effects->count = 0;
		return false;
	}
	*effect = effects->items[effects->taken++];
	return true;
}

void engine_feed(struct engine *engine, const struct event *event)
{
	struct device *device = device_find(&engine->devices, event->device);

	if (event->time_us > engine->clock.now_us)
		engine_advance(engine, event->time_us);
	monitors_copy_event(engine, event);
	if (event->type == EVENT_DEVICE)
		devices_update(engine, event->device, event->info);
	else if (event->type == EVENT_LAYOUT)
		keyboard_set_layout(engine, event->number, event->layout);
	else if (event->type == EVENT_CONSOLE)
		seat_set_front_vt(engine, event->number);
	else if (device && event->type == EVENT_UNPLUG)
		devices_remove(engine, device);
	else if (device)
		inputs_handle(engine, device, event);
	report_end_event(engine, event->flags & EVENT_MORE);
}

/* ---- Clients --------------------------------------------------------------------------------- */

/* One allocation holds a client and all that it points to. */
struct whole_client {
	struct client client;
	struct outbox outbox;
	struct motion motion;
	struct monitor monitor;
	struct context_set contexts;
	struct activity_watch activity;
	struct listeners listeners;
	struct reservations reservations;
	struct bid bid;
	struct request_queue requests;
};

struct client *engine_add_client(struct engine *engine, const struct client_options *options)
{
	struct whole_client *whole = calloc(1, sizeof(*whole));

	if (!whole)
		return NULL;

	struct client *client = &whole->client;

	*client = (struct client){
		.engine = engine,
		.options = *options,
		.state = { .width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT },
		.outbox = &whole->outbox,
		.motion = &whole->motion,
		.monitor = &whole->monitor,
		.contexts = &whole->contexts,
		.activity = &whole->activity,
		.listeners = &whole->listeners,
		.reservations = &whole->reservations,
		.bid = &whole->bid,
		.requests = &whole->requests,
	};
	pointers_init(&client->pointers);
	outbox_init(client->outbox, client);
	contexts_init(client->contexts, client);
	listeners_init(client->listeners, client);
	reservations_init(client->reservations, client);
	request_queue_init(client->requests, client);
	list_insert_after(&engine->clients, &client->link);
	outbox_open(client);
	seat_add_client(client);
	return client;
}

void engine_remove_client(struct client *client)
{
	seat_remove_client(client);
	list_remove(&client->link);
	request_queue_finish(client->requests);
	listeners_finish(client->listeners);
	reservations_finish(client->reservations);
	contexts_finish(client->contexts);
	monitor_stop(client);
	list_remove(&client->trace_link);
	outbox_finish(client->outbox);
	pointers_finish(&client->pointers);
	free(client->claims);
	free(CONTAINER_OF(client, struct whole_client, client));
}

void engine_warn(struct client *client, const char *text)
{
	outbox_warn(client, text);
}

/* ---- Summaries ------------------------------------------------------------------------------- */

bool engine_lost_device(const struct engine *engine)
{
	return engine->devices.lost_one;
}

bool engine_seat_is_held(const struct engine *engine)
{
	return engine->focus.holder;
}

size_t engine_count_reservers(const struct engine *engine)
{
	size_t count = 0;

	for (const struct list *link = engine->reservers.next; link != &engine->reservers;
	     link = link->next)
		count++;
	return count;
}

bool engine_wants_sensors(const struct engine *engine)
{
	const struct client *holder = engine->focus.holder;

	if (!list_is_empty(&engine->monitors))
		return true;
	for (uint32_t control = TACT_PAD_GYRO_PITCH; holder && control_is_gyro(control); control++)
		if (control_set_has(&holder->contexts->index.bound, control))
			return true;
	return holder && holder->state.capture & TACT_CAPTURE_SENSORS;
}

struct engine_summary engine_summarize(const struct engine *engine)
{
	const struct client *holder = engine->focus.holder;

	return (struct engine_summary){
		.options = engine->options,
		.unlocked = engine->focus.unlocked,
		.seat_revision = engine->seat->reviews,
		.holder = holder ? holder->options.id : 0,
		.emergency = engine->seat->emergency,
		.waiting_records = holder ? holder->outbox->contents.captured.count : 0,
		.dropping_records = holder && holder->outbox->contents.dropped,
	};
}

struct client_summary engine_summarize_client(struct client *client)
{
	return (struct client_summary){
		.state = client->state,
		.status = client->bid->status,
		.vt = client->vt,
		.handover_pid = client->bid->known_handover.pid,
		.handover_since_us = client->bid->known_handover.rank.since_us,
		.reservation_count = client->reservations->count,
		.ring_used = ring_unread(&client->outbox->ring),
		.monitors = monitor_is_on(client),
		.stalled = client->outbox->stalled,
	};
}

bool engine_summarize_context(const struct client *client, size_t index,
			      struct context_summary *summary)
{
	if (index >= client->contexts->count)
		return false;

	const struct context *context = client->contexts->items[index];

	*summary = (struct context_summary){
		.id = context->id,
		.flags = context->audience.flags,
		.player = context->audience.player,
		.priority = context->audience.priority,
		.action_count = context->action_count,
	};
	return true;
}

const struct device_info *engine_device(const struct engine *engine, size_t index)
{
	return index < engine->devices.count ? &engine->devices.items[index]->info : NULL;
}

bool engine_held_control(const struct engine *engine, size_t device, size_t index,
			 struct held_control *held)
{
	FOR_EACH_PRESS_OF(engine->devices.items[device], press) {
		if (index-- == 0) {
			*held = (struct held_control){ press->control, press->value };
			return true;
		}
	}
	return false;
}
