#include "engine/action/context.h"

#include "protocol/context-options.h"

void context_destroy(struct context *context)
{
	if (!context)
		return;
	free(context->actions);
	free(context->modifier_state);
	free(context->bindings);
	free(context->triggers);
	free(context->active.items);
	free(context->stale.items);
	free(context->changed.items);
	free(context);
}

static void read_actions(struct context *context, const struct request_context *request,
			 size_t size)
{
	const struct wire_option *option = NULL;
	size_t state_size = modifiers_state_size();

	for (size_t i = 0; i < context->action_count; i++) {
		const struct wire_action *action = &request->actions[i];

		context->actions[i].role = action->flags & (ACTION_UI | ACTION_HEARS_BLOCKED);
		context->actions[i].modifiers.options = wire_action_to_options(action);
	}
	while ((option = context_next_option(request, size, option))) {
		enum option_id id = option_find(option->key);

		for (size_t i = 0; i < option->count; i++)
			option_set(&context->actions[option->values[i].action].modifiers.options,
				   id, option->values[i].value);
	}
	for (size_t i = 0; i < context->action_count; i++)
		modifiers_init(&context->actions[i].modifiers,
			       context->modifier_state + i * state_size);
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

		for (size_t j = chord_first_completer(chord); j < chord->length; j++) {
			uint16_t control = chord->controls[j];

			context->triggers[--first[control]] = (uint16_t)i;
			if (context->actions[binding->action].role & ACTION_UI)
				control_set_add(&context->ui_controls, control);
			control_set_add(&context->bound, control);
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
		.modifier_state = calloc(request->action_count, modifiers_state_size()),
		.bindings = calloc(request->binding_count + 1, sizeof(struct wire_binding)),
		.stale.items = calloc(request->action_count, sizeof(uint16_t)),
		.changed.items = calloc(request->action_count, sizeof(uint16_t)),
	};
	if (context->actions && context->modifier_state && context->bindings &&
	    context->stale.items && context->changed.items) {
		read_actions(context, request, size);
		memcpy(context->bindings, request_bindings(request),
		       context->binding_count * sizeof(struct wire_binding));
		if (index_triggers(context))
			return context;
	}
	context_destroy(context);
	return NULL;
}
