#include "engine/action/context.h"

#include "common/utf8.h"
#include "protocol/request.h"

/* ---- What a request may ask for -------------------------------------------------------------- */

#define CONTEXT_FLAGS                                                                          \
	(TACT_CONTEXT_CONSUME | TACT_CONTEXT_HOST | TACT_CONTEXT_SHARED | TACT_CONTEXT_MODAL | \
	 TACT_CONTEXT_OFF)
#define BINDING_FLAGS (BINDING_RATE | BINDING_STEP | BINDING_FOLLOWS | BINDING_LEADS)
#define UNKNOWN(what) "the daemon does not know " what "; update tactd"

PRINTF(2, 3) static bool refuse(char refusal[REFUSAL_SIZE], const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format(refusal, REFUSAL_SIZE, format, arguments);
	va_end(arguments);
	return false;
}

static bool knows_flags(const struct request_context *request, char refusal[REFUSAL_SIZE])
{
	uint32_t unknown = request->flags & ~(uint32_t)CONTEXT_FLAGS;

	if (unknown)
		return refuse(refusal, UNKNOWN("the context flags 0x%x"), unknown);
	for (size_t i = 0; i < request->binding_count; i++)
		unknown |= request->bindings[i].flags & ~(uint32_t)BINDING_FLAGS;
	return !unknown || refuse(refusal, UNKNOWN("the binding flags 0x%x"), unknown);
}

static bool knows_controls(const struct request_context *request, char refusal[REFUSAL_SIZE])
{
	for (size_t i = 0; i < request->binding_count; i++) {
		const struct chord *chord = &request->bindings[i].chord;

		for (size_t j = 0; j < chord->length; j++)
			if (!control_is_valid(chord->controls[j]))
				return refuse(refusal, UNKNOWN("the control 0x%x"),
					      chord->controls[j]);
	}
	return true;
}

static const char *key_of(const struct request_context *request, const struct wire_option *option)
{
	return request_keys(request)[option->key].text;
}

static bool knows_options(const struct request_context *request, char refusal[REFUSAL_SIZE])
{
	for (size_t i = 0; i < request->option_count; i++) {
		const struct wire_option *option = &request_options(request)[i];
		const char *key = key_of(request, option);
		enum option_id id = option_find(key);

		if (id == OPTION_COUNT)
			return refuse(refusal, UNKNOWN("the action option \"%s\""), key);
		if (option_table[id].type == OPTION_ACTION &&
		    option->value >= (float)request->action_count)
			return refuse(refusal, "\"%s\" names an action that the map lacks", key);
		if (!option_accepts(id, option->value))
			return refuse(refusal, "the daemon takes \"%s\" only from %g to %g", key,
				      option_table[id].min, option_table[id].max);
	}
	return true;
}

bool context_is_supported(const struct request_context *request, char refusal[REFUSAL_SIZE])
{
	return knows_options(request, refusal) && knows_flags(request, refusal) &&
	       knows_controls(request, refusal);
}

/* ---- Making a context ------------------------------------------------------------------------ */

void context_destroy(struct context *context)
{
	if (!context)
		return;
	for (size_t i = 0; context->actions && i < context->action_count; i++)
		options_finish(&context->actions[i].rules);
	free(context->actions);
	free(context->bindings);
	free(context->models);
	free(context->steps);
	free(context->triggers);
	free(context->active.items);
	free(context->verdicts.items);
	free(context->stale.items);
	free(context->changed.items);
	free(context->timed.items);
	free(context);
}

static bool read_bindings(struct context *context, const struct request_context *request)
{
	const struct wire_model *models = request_models(request);

	for (size_t i = 0; i < context->binding_count; i++) {
		const struct wire_binding *binding = &request->bindings[i];

		context->bindings[i] = *binding;
		context->actions[binding->action].has_rate |= binding->flags & BINDING_RATE;
		if (binding->flags & BINDING_STEP && !context->steps &&
		    !(context->steps = calloc(context->binding_count, sizeof(*context->steps))))
			return false;
	}
	if (!request->model_count)
		return true;
	context->models = calloc(context->binding_count + 1, sizeof(*context->models));
	for (size_t i = 0; context->models && i < request->model_count; i++)
		context->models[models[i].binding][models[i].place] = models[i].model;
	return context->models;
}

static bool read_options(struct context *context, const struct request_context *request)
{
	for (size_t i = 0; i < request->option_count; i++) {
		const struct wire_option *option = &request_options(request)[i];

		option_set(&context->actions[option->action].rules.options,
			   option_find(key_of(request, option)), option->value);
		context->has_modes |=
			options_have_mode(&context->actions[option->action].rules.options);
	}
	for (size_t i = 0; i < context->action_count; i++)
		if (!options_prepare(&context->actions[i].rules))
			return false;
	return true;
}

/* Any control of such a chord can complete it, so the context may act on each. */
static void index_window(struct context *context, const struct chord *chord)
{
	for (size_t i = 0; i < chord->length; i++) {
		control_set_add(&context->window_controls, chord->controls[i]);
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
		action->bindings_end = (uint16_t)MAX(action->bindings_end, i + 1);
		if (context_has_window(context, i))
			index_window(context, chord);
		for (size_t j = chord_first_completer(chord); j < chord->length; j++) {
			uint16_t control = chord->controls[j];

			context->triggers[--first[control]] = (uint16_t)i;
			if (binding->action <= COMMAND_CLICK)
				control_set_add(&context->ui_controls, control);
			control_set_add(&context->bound, control);
			if (chord->length > 1 || context->models || binding->flags & BINDING_STEP ||
			    options_have_mode(&action->rules.options))
				control_set_add(&context->contested, control);
		}
	}
	return context->triggers;
}

struct context *context_create(struct client *client, const struct request_context *request)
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
		.timed.items = calloc(request->action_count + 1, sizeof(uint16_t)),
	};
	if (context->actions && context->bindings && context->stale.items && context->timed.items &&
	    context->changed.items && read_bindings(context, request) &&
	    read_options(context, request) && index_triggers(context))
		return context;
	context_destroy(context);
	return NULL;
}
