#include "engine/route/activity.h"

#include "engine/action/context.h"
#include "engine/outbox/outbox.h"

/* ---- The device last used -------------------------------------------------------------------- */

/* "deliberate" is false for what may be noise, which still counts for tact_last_used(). */
static void last_used_note(struct client *client, const struct device *device, bool deliberate)
{
	struct activity_watch *last = client->activity;
	const struct tact_device *used = &device->info.public;

	if (last->kind != used->kind)
		outbox_open_for_input(client);
	last->kind = (uint8_t)used->kind;
	if (!deliberate || device_is_text_only(device) ||
	    (last->device == used->id && last->player == used->player))
		return;

	struct used_device *newest = &last->players.used[last->player];

	last->players.used[used->player] = (struct used_device){
		.device = used->id,
		.kind = used->kind,
		.order = newest->order + 1,
	};
	outbox_open_for_input(client);
	last->device = used->id;
	last->player = used->player;
	last->players_changed = true;
}

void activity_publish_players(struct client *client)
{
	struct activity_watch *last = client->activity;
	uint32_t blocked = 0;

	for (uint32_t player = 0; client->pointers.blocker_count && player < POINTER_COUNT;
	     player++)
		blocked |= (uint32_t)pointers_blocked(&client->pointers, player) << player;
	if (!last->players_changed && blocked == last->players.blocked)
		return;

	struct entry_players *entry =
		outbox_write_entry(client->outbox, ENTRY_PLAYERS, sizeof(*entry));

	last->players.header = entry->header;
	last->players.blocked = blocked;
	last->players_changed = false;
	*entry = last->players;
}

/* ---- Idleness -------------------------------------------------------------------------------- */

static void on_timer(void *engine)
{
	idle_review(engine);
}

void activity_init(struct activity *activity, struct engine *engine)
{
	*activity = (struct activity){ .active_us = engine->clock.now_us };
	timer_init(&activity->timer, &engine->clock, PRIORITY_IDLE, on_timer, engine);
}

static bool is_watching(const struct client *client)
{
	return client->state.idle_ms &&
	       (client->options.control || client == client->engine->focus.holder);
}

static void set_idle(struct client *client, bool idle)
{
	if (client->activity->idle != idle)
		outbox_open(client);
	client->activity->idle = idle;
	client->engine->activity->anyone_idle |= idle;
}

void idle_review(struct engine *engine)
{
	struct activity *activity = engine->activity;
	uint64_t next_us = NEVER;

	activity->anyone_idle = false;
	FOR_EACH_CLIENT(engine, client) {
		uint64_t due_us = MAX(activity->active_us, client->activity->since_us) +
				  client->state.idle_ms * US_PER_MS;

		set_idle(client, is_watching(client) && due_us <= engine->clock.now_us);
		if (is_watching(client) && !client->activity->idle)
			next_us = MIN(next_us, due_us);
	}
	timer_set(&activity->timer, next_us);
}

/* While nobody is idle this is cheap. The timer is left as it is, and is set anew when it runs. */
void idle_end(struct engine *engine, const struct device *device)
{
	struct activity *activity = engine->activity;
	uint32_t kind = device->info.public.kind;

	activity->active_us = engine->clock.now_us;
	if (activity->active_us < activity->waking_until_us &&
	    (kind == TACT_DEVICE_TOUCHSCREEN || kind == TACT_DEVICE_TABLET))
		engine->report.swallowed = true;
	if (!activity->anyone_idle)
		return;
	FOR_EACH_CLIENT(engine, client) {
		if (!client->activity->idle || !(client->state.idle_flags & TACT_IDLE_SWALLOW))
			continue;
		/* A scanner's first character is not a wake-up: without it the code would be wrong. */
		engine->report.swallowed |= !device_is_text_only(device);
		activity->waking_until_us =
			MAX(activity->waking_until_us,
			    activity->active_us + client->state.wake_ms * US_PER_MS);
	}
	idle_review(engine);
}

void activity_note_motion(struct engine *engine, const struct device *device, bool far)
{
	idle_end(engine, device);
	if (engine->focus.holder)
		last_used_note(engine->focus.holder, device, far);
}

void activity_note_use(struct engine *engine, const struct device *device)
{
	activity_note_motion(engine, device, true);
}

void idle_restart(struct client *client)
{
	client->activity->since_us = client->engine->clock.now_us;
	idle_review(client->engine);
}
