#include "engine/action/understand.h"

#include "common/utf8.h"
#include "protocol/context-options.h"

#define CONTEXT_FLAGS (TACT_CONTEXT_CONSUME | TACT_CONTEXT_HOST | TACT_CONTEXT_SHARED)
#define ACTION_FLAGS (TACT_ACTION_AXIAL | TACT_ACTION_DEAD_ZONE | ACTION_UI | ACTION_HEARS_BLOCKED)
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
	for (size_t i = 0; i < request->action_count; i++)
		unknown |= request->actions[i].flags & ~(uint32_t)ACTION_FLAGS;
	return !unknown || refuse(refusal, UNKNOWN("the action flags 0x%x"), unknown);
}

static bool knows_controls(const struct request_context *request, char refusal[REFUSAL_SIZE])
{
	for (size_t i = 0; i < request->binding_count; i++) {
		const struct chord *chord = &request_bindings(request)[i].chord;

		for (size_t j = 0; j < chord->length; j++)
			if (!control_is_valid(chord->controls[j]))
				return refuse(refusal, UNKNOWN("the control 0x%x"),
					      chord->controls[j]);
	}
	return true;
}

static bool names_bindings(const struct wire_option *option, size_t count,
			   char refusal[REFUSAL_SIZE])
{
	for (size_t i = 0; i < option->count; i++)
		if (option->values[i].action >= count)
			return refuse(refusal, "\"%s\" is set on a binding that the map lacks",
				      option->key);
	return true;
}

static bool knows_option(const struct request_context *request, const struct wire_option *option,
			 char refusal[REFUSAL_SIZE])
{
	enum option_id id = option_find(option->key);

	if (strcmp(option->key, KEY_RATE) == 0)
		return names_bindings(option, request->binding_count, refusal);
	if (strcmp(option->key, KEY_MODEL) == 0)
		return names_bindings(option, request->binding_count * MODEL_PLACES, refusal);
	if (strcmp(option->key, KEY_PARTS) == 0)
		return names_bindings(option, 0, refusal);
	if (id == OPTION_COUNT)
		return refuse(refusal, UNKNOWN_OPTION, option->key);
	for (size_t i = 0; i < option->count; i++) {
		if (option->values[i].action >= request->action_count)
			return refuse(refusal, "\"%s\" is set on an action that the map lacks",
				      option->key);
		if (!option_accepts(id, option->values[i].value))
			return refuse(refusal, "the daemon takes \"%s\" only from %g to %g",
				      option->key, option_table[id].min, option_table[id].max);
	}
	return true;
}

bool context_is_understood(const struct request_context *request, size_t size,
			   char refusal[REFUSAL_SIZE])
{
	const struct wire_option *option = NULL;

	while ((option = context_next_option(request, size, option)))
		if (!knows_option(request, option, refusal))
			return false;
	return knows_flags(request, refusal) && knows_controls(request, refusal);
}
