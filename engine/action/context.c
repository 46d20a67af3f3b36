#include "engine/action/context.h"

void context_destroy(struct context *context)
{
	if (!context)
		return;
	free(context->actions);
	free(context->modifier_state);
	free(context->bindings);
	free(context->models);
	free(context->triggers);
	free(context->active.items);
	free(context->stale.items);
	free(context->changed.items);
	free(context);
}

static bool read_option(struct context *context, const struct wire_option *option)
{
	enum option_id id = option_find(option->key);
	bool is_model = strcmp(option->key, KEY_MODEL) == 0;

	if (is_model && !context->models)
		context->models = calloc(context->binding_count + 1, sizeof(*context->models));
	if (is_model && !context->models)
		return false;
	for (size_t i = 0; i < option->count; i++) {
		uint32_t index = option->values[i].action;

		if (id != OPTION_COUNT)
			option_set(&context->actions[index].modifiers.options, id,
				   option->values[i].value);
		else if (is_model)
			memcpy(&context->models[index / MODEL_PLACES][index % MODEL_PLACES],
			       &option->values[i].value, sizeof(uint32_t));
		else
			context->actions[context->bindings[index].action].has_rate = true;
	}
	return true;
}

static bool read_actions(struct context *context, const struct request_context *request,
			 size_t size)
{
	const struct wire_option *option = NULL;
	size_t state_size = 0;

	for (size_t i = 0; i < context->action_count; i++) {
		const struct wire_action *action = &request->actions[i];

		context->actions[i].role = action->flags & (ACTION_UI | ACTION_HEARS_BLOCKED);
		context->actions[i].modifiers.options = wire_action_to_options(action);
	}
	while ((option = context_next_option(request, size, option)))
		if (!read_option(context, option))
			return false;
	for (size_t i = 0; i < context->action_count; i++)
		state_size += modifiers_state_size(&context->actions[i].modifiers.options);
	context->modifier_state = calloc(state_size + 1, 1);
	for (size_t i = 0, offset = 0; context->modifier_state && i < context->action_count; i++) {
		modifiers_init(&context->actions[i].modifiers, context->modifier_state + offset);
		offset += modifiers_state_size(&context->actions[i].modifiers.options);
	}
	return context->modifier_state;
}

/* Any part of such a chord can complete it, so the context may act on each. */
static void index_window(struct context *context, const struct chord *chord)
{
	for (size_t i = 0; i < chord->length; i++) {
		control_set_add(&context->window_parts, chord->controls[i]);
		control_set_add(&context->bound, chord->controls[i]);
	}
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
		const struct chord *chord = &binding->chord;
		struct action *action = &context->actions[binding->action];

		action->first_binding = (uint16_t)i;
		action->bindings_end = MAX(action->bindings_end, (uint16_t)(i + 1));
		if (context_has_window(context, i))
			index_window(context, chord);
		for (size_t j = chord_first_completer(chord); j < chord->length; j++) {
			uint16_t control = chord->controls[j];

			context->triggers[--first[control]] = (uint16_t)i;
			if (action->role & ACTION_UI)
				control_set_add(&context->ui_controls, control);
			control_set_add(&context->bound, control);
			if (chord->length > 1 || context->models)
				control_set_add(&context->contested, control);
		}
	}
	return context->triggers;
}

struct context *context_create(struct client *client, const struct request_context *request,
			       size_t size)
{
	struct context *context = malloc(sizeof(*context));

	if (!context)
		return NULL;
	*context = (struct context){
		.client = client,
		.id = request->id,
		.audience = { request->flags, request->player, request->priority },
		.action_count = request->action_count,
		.binding_count = request->binding_count,
		.actions = calloc(request->action_count, sizeof(struct action)),
		.bindings = calloc(request->binding_count + 1, sizeof(struct wire_binding)),
		.stale.items = calloc(request->action_count, sizeof(uint16_t)),
		.changed.items = calloc(request->action_count, sizeof(uint16_t)),
	};
	if (context->actions && context->bindings && context->stale.items &&
	    context->changed.items) {
		memcpy(context->bindings, request_bindings(request),
		       context->binding_count * sizeof(struct wire_binding));
		if (read_actions(context, request, size) && index_triggers(context))
			return context;
	}
	context_destroy(context);
	return NULL;
}
