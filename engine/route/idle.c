#include "engine/route/idle.h"

#include "engine/outbox/outbox.h"
#include "engine/route/last-used.h"

static void on_timer(void *engine)
{
	idle_review(engine);
}

void idle_init(struct idle *idle, struct engine *engine)
{
	*idle = (struct idle){ .active_us = engine->clock.now_us };
	timer_init(&idle->timer, &engine->clock, PRIORITY_IDLE, on_timer, engine);
}

static bool is_watching(const struct client *client)
{
	return client->state.idle_ms &&
	       (client->options.control || client == client->engine->focus.holder);
}

static void set_idle(struct client *client, bool idle)
{
	if (client->idle_watch->idle != idle)
		outbox_open(client);
	client->idle_watch->idle = idle;
	client->engine->idle->anyone_idle |= idle;
}

void idle_review(struct engine *engine)
{
	struct idle *idle = engine->idle;
	uint64_t next_us = NEVER;

	idle->anyone_idle = false;
	FOR_EACH_CLIENT(engine, client) {
		uint64_t due_us = MAX(idle->active_us, client->idle_watch->since_us) +
				  client->state.idle_ms * US_PER_MS;

		set_idle(client, is_watching(client) && due_us <= engine->clock.now_us);
		if (is_watching(client) && !client->idle_watch->idle)
			next_us = MIN(next_us, due_us);
	}
	timer_set(&idle->timer, next_us);
}

/* While nobody is idle this is one store. The timer is left as it is, and is set anew when it runs. */
void idle_end(struct engine *engine, const struct device *device)
{
	engine->idle->active_us = engine->clock.now_us;
	if (!engine->idle->anyone_idle)
		return;

	/* A scanner's first character is not a wake-up: without it the code would be wrong. */
	FOR_EACH_CLIENT(engine, client)
		if (client->idle_watch->idle && client->state.idle_flags & TACT_IDLE_SWALLOW &&
		    !device_is_text_only(device))
			engine->report.swallowed = true;
	idle_review(engine);
}

void idle_note_motion(struct engine *engine, const struct device *device, bool far)
{
	idle_end(engine, device);
	if (engine->focus.holder)
		last_used_note(engine->focus.holder, device, far);
}

void idle_note_use(struct engine *engine, const struct device *device)
{
	idle_note_motion(engine, device, true);
}

void idle_restart(struct client *client)
{
	client->idle_watch->since_us = client->engine->clock.now_us;
	idle_review(client->engine);
}
