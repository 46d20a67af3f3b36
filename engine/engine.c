/* Puts the engine together from its parts, and takes it apart. */
#include "engine/hotplug.h"
#include "engine/input/kinds.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/poll-grid.h"
#include "engine/requests.h"
#include "engine/route/idle.h"
#include "engine/route/reserve.h"
#include "engine/scheduler.h"
#include "engine/seat/seat.h"

/* One allocation holds them all. */
struct engine_parts {
	struct engine engine;
	struct poll_grid poll_grid;
	struct monitors monitors;
	struct idle idle;
	struct reservers reservers;
	struct seat seat;
	struct request_queues request_queues;
};

static void free_parts(struct engine *engine)
{
	blocks_finish(&engine->input_state);
	free(CONTAINER_OF(engine, struct engine_parts, engine));
}

struct engine *engine_create(const struct engine_options *options, uint64_t now_us)
{
	struct engine_parts *parts = calloc(1, sizeof(*parts));

	if (!parts)
		return NULL;

	struct engine *engine = &parts->engine;

	engine->poll_grid = &parts->poll_grid;
	engine->monitors = &parts->monitors;
	engine->idle = &parts->idle;
	engine->reservers = &parts->reservers;
	engine->seat = &parts->seat;
	engine->request_queues = &parts->request_queues;

	clock_init(&engine->clock, now_us);
	list_init(&engine->clients);
	list_init(&engine->monitors->list);
	list_init(&engine->reservers->list);
	list_init(&engine->request_queues->list);
	poll_grid_init(engine->poll_grid, &engine->clock, scheduler_publish_due, scheduler_end_tick,
		       engine);
	idle_init(engine->idle, engine);
	seat_init(engine->seat, engine);
	if (!inputs_init(engine)) {
		free_parts(engine);
		return NULL;
	}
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
		hotplug_remove(engine, engine->devices.items[0]);
	inputs_finish(engine);
	keymaps_finish(&engine->keymaps);
	effects_finish(&engine->effects);
	free_parts(engine);
}

void engine_configure(struct engine *engine, const struct engine_options *options)
{
	assert(options->rate_hz >= MIN_RATE_HZ && options->rate_hz <= MAX_RATE_HZ);
	engine_flush(engine);
	poll_grid_set_rate(engine->poll_grid, options->rate_hz);
	engine->options = *options;
}

bool engine_next_effect(struct engine *engine, struct effect *effect)
{
	return effects_take(&engine->effects, effect);
}
