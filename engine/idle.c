#include "engine/idle.h"

#include "engine/poll.h"

static bool is_watching(const struct client *client)
{
	return client->state.idle_ms &&
	       (client->options.control || client == client->engine->holder);
}

static void set_idle(struct client *client, bool idle)
{
	if (client->idle != idle)
		poll_open(client);
	client->idle = idle;
	client->engine->anyone_idle |= idle;
}

void idle_review(struct engine *engine)
{
	engine->anyone_idle = false;
	engine->timers_us[TIMER_IDLE] = NEVER;
	FOR_EACH_CLIENT(engine, LIST_ALL, client) {
		uint64_t due_us = MAX(engine->active_us, client->watching_us) +
				  client->state.idle_ms * US_PER_MS;

		set_idle(client, is_watching(client) && due_us <= engine->now_us);
		if (is_watching(client) && !client->idle)
			engine_wake_by(engine, TIMER_IDLE, due_us);
	}
}

/* While nobody is idle this is one store: the timer finds out later that it was early. */
void idle_end(struct engine *engine)
{
	engine->active_us = engine->now_us;
	if (!engine->anyone_idle)
		return;
	FOR_EACH_CLIENT(engine, LIST_ALL, client)
		if (client->idle && client->state.idle_flags & TACT_IDLE_SWALLOW)
			engine->waking = true;
	idle_review(engine);
}

void idle_restart(struct client *client)
{
	client->watching_us = client->engine->now_us;
	idle_review(client->engine);
}
