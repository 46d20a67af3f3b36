#include "engine/action/change.h"

#include <math.h>

#include "engine/outbox/outbox.h"

/* Brings the down-time up to this time, ahead of a change. */
static struct action_change *open_at(struct context *context, size_t index, uint64_t time_us)
{
	struct action_change *change = &context->actions[index].state.change;

	if (!(change->flags & CHANGE_TOUCHED)) {
		assert(context->changed.count < context->action_count);
		context->changed.items[context->changed.count++] = (uint16_t)index;
		context->client->contexts->changed |= context->bit;
		change->flags |= CHANGE_TOUCHED;
		change->first_us = change->last_us = time_us;
	}
	time_us = MAX(time_us, change->last_us);
	if (change->flags & CHANGE_HELD)
		change->down_us += time_us - change->last_us;
	if (change->presses)
		fold_age_press(change, time_us - change->last_us);
	change->last_us = time_us;
	outbox_open_for_input(context->client);
	return change;
}

static uint64_t now_of(const struct context *context)
{
	return context->client->engine->clock.now_us;
}

void change_add_delta(struct context *context, size_t index, double delta)
{
	open_at(context, index, now_of(context))->delta += delta;
}

/* The delta is dated just before now, so that at the end of a tick it belongs to that tick. */
static void accrue(struct context *context, size_t index)
{
	struct action_state *state = &context->actions[index].state;
	uint64_t now_us = now_of(context);

	if (state->rate != 0 && now_us > state->rate_since_us)
		open_at(context, index, now_us - 1)->delta +=
			(double)state->rate * (double)(now_us - state->rate_since_us) / US_PER_S;
	state->rate_since_us = now_us;
}

void change_set_rate(struct context *context, size_t index, float rate)
{
	accrue(context, index);
	context->actions[index].state.rate = rate;
	if (rate != 0) {
		context->client->contexts->has_rates = true;
		outbox_open(context->client);
	}
}

void changes_accrue(struct client *client)
{
	if (!client->contexts->has_rates)
		return;
	client->contexts->has_rates = false;
	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->active.count; i++) {
			size_t index = context->active.items[i].action;

			accrue(context, index);
			client->contexts->has_rates |= context->actions[index].state.rate != 0;
		}
	}
}

static void add_edge(struct context *context, size_t index, const struct signal *signal,
		     enum tact_phase phase)
{
	struct client *client = context->client;
	const struct action_state *state = &context->actions[index].state;

	client->engine->report.has_edge = true;
	if (!(client->state.capture & TACT_CAPTURE_EDGES) ||
	    !(client->options.features & FEATURE_RICH_ACTIONS))
		return;
	contents_add_record(
		outbox_open_for_input(client),
		(struct tact_record){
			.time_us = phase == TACT_PHASE_PRESS ? signal->input_us : signal->now_us,
			.device = phase == TACT_PHASE_PRESS ? state->source.device :
							      state->last_device,
			.type = RECORD_EDGE,
			.phase = (uint16_t)phase,
			.control = (uint32_t)index,
			.contact = context->id,
			.value = signal->value,
		});
}

static void count_edge(struct context *context, size_t index, const struct signal *signal)
{
	struct action_state *state = &context->actions[index].state;
	struct action_change *change = &state->change;
	bool by_player = signal->cause == CAUSE_PLAYER;

	if (signal->down && !signal->inherited && signal->cause != CAUSE_ROUTING) {
		assert(!(change->flags & CHANGE_REPORTED)); /* edges alternate */
		if (change->presses++ == 0)
			fold_age_press(change, signal->now_us - signal->input_us);
		change->device = state->source.device;
		change->flags |= CHANGE_REPORTED;
		add_edge(context, index, signal, TACT_PHASE_PRESS);
	} else if (!signal->down && change->flags & CHANGE_REPORTED) {
		change->releases++;
		change->cancels += !by_player;
		change->flags &= ~(uint32_t)CHANGE_REPORTED;
		add_edge(context, index, signal,
			 by_player ? TACT_PHASE_RELEASE : TACT_PHASE_CANCEL);
	}
	change->flags ^= CHANGE_HELD;
	context->client->engine->report.has_edge = true;
}

static void note_hold(struct context *context, size_t index, struct window hold)
{
	struct client *client = context->client;
	struct window *known = &context->actions[index].state.hold;

	if (known->end_us == hold.end_us)
		return;
	*known = hold;
	if (!(client->options.features & FEATURE_HOLD_PROGRESS))
		return;
	client->contexts->holds_changed = true;
	outbox_open_for_input(client);
}

void change_apply(struct context *context, size_t index, const struct signal *signal)
{
	const struct action_change *before = &context->actions[index].state.change;
	bool was_down = before->flags & CHANGE_HELD;

	note_hold(context, index, signal->hold);
	if (signal->down == was_down && signal->value == before->value && !signal->repeats)
		return;

	struct action_change *change = open_at(context, index, signal->now_us);

	change->value = signal->value;
	if (signal->value != 0 && fabsf(signal->value) >= fabsf(change->peak))
		change->peak = signal->value;
	if (signal->down != was_down)
		count_edge(context, index, signal);
	if (signal->repeats) {
		change->flags =
			fold_with_repeats(change->flags, fold_repeats(change) + signal->repeats);
		add_edge(context, index, signal, TACT_PHASE_REPEAT);
	}
}

size_t changes_publish_size(const struct client *client)
{
	size_t count = 0;

	FOR_EACH_CONTEXT_IN(client, client->contexts->changed, context)
		count += context->changed.count;
	return count * sizeof(struct entry_action);
}

void changes_publish(struct client *client)
{
	FOR_EACH_CONTEXT_IN(client, client->contexts->changed, context) {
		for (size_t i = 0; i < context->changed.count; i++) {
			uint16_t index = context->changed.items[i];
			struct action_change *change = &context->actions[index].state.change;
			struct entry_action *entry =
				outbox_write_entry(client->outbox, ENTRY_ACTION, sizeof(*entry));

			entry->context = context->id;
			entry->action = index;
			entry->change = *change;
			fold_restart(change, false);
		}
		context->changed.count = 0;
	}
	client->contexts->changed = 0;
}

void changes_publish_holds(struct client *client)
{
	if (!client->contexts->holds_changed)
		return;

	struct running_hold holds[MAX_RUNNING_HOLDS];
	size_t count = 0;

	FOR_EACH_CONTEXT(client, context)
		for (uint32_t i = 0; i < context->action_count && count < LENGTH(holds); i++)
			if (context->actions[i].state.hold.end_us)
				holds[count++] = (struct running_hold){
					context->actions[i].state.hold.start_us,
					context->actions[i].state.hold.end_us, context->id, i
				};
	memcpy(outbox_write_list(client->outbox, ENTRY_HOLDS, count, sizeof(*holds)), holds,
	       count * sizeof(*holds));
	client->contexts->holds_changed = false;
}
