#include "daemon/core/idle.h"

#include "daemon/core/poll.h"

static bool is_watching(const struct client *client)
{
	return client->state.idle_ms && (client->options.control || client == client->core->holder);
}

static void set_idle(struct client *client, bool idle)
{
	if (client->idle != idle)
		poll_open(client);
	client->idle = idle;
	client->core->anyone_idle |= idle;
}

void idle_review(struct core *core)
{
	core->anyone_idle = false;
	core->timers_us[TIMER_IDLE] = NEVER;
	FOR_EACH_CLIENT(core, LIST_ALL, client) {
		uint64_t due_us = MAX(core->active_us, client->watching_us) +
				  client->state.idle_ms * US_PER_MS;

		set_idle(client, is_watching(client) && due_us <= core->now_us);
		if (is_watching(client) && !client->idle)
			core_wake_by(core, TIMER_IDLE, due_us);
	}
}

/* While nobody is idle this is one store: the timer finds out later that it was early. */
void idle_end(struct core *core)
{
	core->active_us = core->now_us;
	if (!core->anyone_idle)
		return;
	FOR_EACH_CLIENT(core, LIST_ALL, client)
		if (client->idle && client->state.idle_flags & TACT_IDLE_SWALLOW)
			core->waking = true;
	idle_review(core);
}

void idle_restart(struct client *client)
{
	client->watching_us = client->core->now_us;
	idle_review(client->core);
}
