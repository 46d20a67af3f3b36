#include "engine/context.h"

#include "engine/chord.h"

void context_destroy(struct context *context)
{
	if (!context)
		return;
	free(context->actions);
	free(context->bindings);
	free(context->triggers);
	free(context->grips);
	free(context->stale);
	free(context->changed);
	free(context);
}

/* A counting sort of the bindings by the controls that complete them. */
static bool index_triggers(struct context *context)
{
	uint16_t *first = context->first_trigger;

	for (size_t i = 0; i < context->binding_count; i++) {
		const struct chord *chord = &context->bindings[i].chord;

		for (size_t j = chord_first_completer(chord); j < chord->length; j++)
			first[chord->controls[j]]++;
	}
	for (size_t control = 1; control <= CONTROL_COUNT; control++)
		first[control] += first[control - 1];

	context->triggers = calloc(first[CONTROL_COUNT] + 1U, sizeof(*context->triggers));
	for (size_t i = context->binding_count; context->triggers && i-- > 0;) {
		const struct wire_binding *binding = &context->bindings[i];

		for (size_t j = chord_first_completer(&binding->chord); j < binding->chord.length;
		     j++) {
			uint16_t control = binding->chord.controls[j];

			context->triggers[--first[control]] = (uint16_t)i;
			if (context->actions[binding->action].spec.flags & ACTION_UI)
				control_set_add(&context->ui_controls, control);
			control_set_add(&context->bound, control);
		}
	}
	return context->triggers;
}

static struct context *create(struct client *client, const struct request_context *request)
{
	struct context *context = malloc(sizeof(*context));

	if (!context)
		return NULL;
	*context = (struct context){
		.client = client,
		.id = request->id,
		.flags = request->flags,
		.player = request->player,
		.priority = request->priority,
		.action_count = request->action_count,
		.binding_count = request->binding_count,
		.actions = calloc(request->action_count, sizeof(struct action)),
		.bindings = calloc(request->binding_count + 1, sizeof(struct wire_binding)),
		.stale = calloc(request->action_count, sizeof(uint16_t)),
		.changed = calloc(request->action_count, sizeof(uint16_t)),
	};
	if (context->actions && context->bindings && context->stale && context->changed) {
		for (size_t i = 0; i < context->action_count; i++)
			context->actions[i].spec = request->actions[i];
		memcpy(context->bindings, request_bindings(request),
		       context->binding_count * sizeof(struct wire_binding));
		if (index_triggers(context))
			return context;
	}
	context_destroy(context);
	return NULL;
}

static void carry_over(struct context *next, const struct context *previous)
{
	for (size_t i = 0; i < previous->action_count; i++) {
		struct wire_action spec = next->actions[i].spec;

		next->actions[i] = previous->actions[i];
		next->actions[i].spec = spec;
		next->actions[i].stale = false;
		next->actions[i].tap_count = 0;
	}
	next->changed_count = previous->changed_count;
	memcpy(next->changed, previous->changed, next->changed_count * sizeof(*next->changed));
	chords_carry_over(next, previous);
}

static size_t position_of(const struct client *client, uint32_t id)
{
	size_t i = 0;

	while (i < client->context_count && client->contexts[i]->id != id)
		i++;
	return i;
}

static void collect_bound(struct client *client)
{
	client->bound = (struct control_set){ 0 };
	for (size_t i = 0; i < client->context_count; i++)
		for (size_t word = 0; word < LENGTH(client->bound.words); word++)
			client->bound.words[word] |= client->contexts[i]->bound.words[word];
}

void context_detach(struct client *client, uint32_t id)
{
	size_t i = position_of(client, id);

	if (i == client->context_count)
		return;
	context_destroy(client->contexts[i]);
	array_remove(client->contexts, &client->context_count, i, sizeof(struct context *));
	collect_bound(client);
}

static void insert(struct client *client, struct context *context)
{
	size_t i = client->context_count++;

	for (; i > 0 && client->contexts[i - 1]->priority < context->priority; i--)
		client->contexts[i] = client->contexts[i - 1];
	client->contexts[i] = context;
	collect_bound(client);
}

const char *context_apply(struct client *client, const struct request_context *request)
{
	size_t position = position_of(client, request->id), actions = request->action_count;
	struct context *previous =
		position < client->context_count ? client->contexts[position] : NULL;

	for (size_t i = 0; i < client->context_count; i++)
		actions += i == position ? 0 : client->contexts[i]->action_count;
	if (!previous && client->context_count == TACT_MAX_CONTEXTS)
		return "a client is limited to " TEXT_OF(TACT_MAX_CONTEXTS) " contexts";
	if (actions > MAX_CLIENT_ACTIONS)
		return "a client is limited to " TEXT_OF(MAX_CLIENT_ACTIONS) " actions in all";
	if (previous && request->action_count < previous->action_count)
		return "a new map must keep the numbers of the old one's actions";

	struct context *context = create(client, request);

	if (!context)
		return "the daemon is out of memory";
	if (previous)
		carry_over(context, previous);
	context_detach(client, request->id);
	insert(client, context);
	return NULL;
}
