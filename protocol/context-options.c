#include "protocol/context-options.h"

#include "common/utf8.h"

size_t context_fixed_size(const struct request_context *request)
{
	return sizeof(*request) + request->action_count * sizeof(struct wire_action) +
	       request->binding_count * sizeof(struct wire_binding);
}

const struct wire_option *context_next_option(const struct request_context *request, size_t size,
					      const struct wire_option *after)
{
	const char *start = (const char *)request;
	const char *next = after ? (const char *)(after->values + after->count) :
				   start + context_fixed_size(request);

	return next < start + size ? (const struct wire_option *)next : NULL;
}

bool context_options_are_well_formed(const struct request_context *request, size_t size)
{
	const struct wire_option *option = NULL;

	while ((option = context_next_option(request, size, option))) {
		size_t left = size - (size_t)((const char *)option - (const char *)request);

		if (left < sizeof(*option) ||
		    option->count > (left - sizeof(*option)) / sizeof(option->values[0]) ||
		    !utf8_is_printable(option->key, sizeof(option->key)))
			return false;
	}
	return true;
}

const struct wire_option *context_first_new_option(const struct request_context *request,
						   size_t size)
{
	const struct wire_option *option = NULL;

	while ((option = context_next_option(request, size, option)))
		if (option_find(option->key) > LAST_FIXED_OPTION)
			return option;
	return NULL;
}

struct wire_action wire_action_from_options(const struct action_options *options)
{
	bool has_dead_zone = option_is_set(options, OPTION_DEAD_ZONE);

	return (struct wire_action){
		.flags = (has_dead_zone ? TACT_ACTION_DEAD_ZONE : 0) |
			 (option_is_set(options, OPTION_AXIAL) ? TACT_ACTION_AXIAL : 0),
		.hold_ms = (uint16_t)options->values[OPTION_HOLD_MS],
		.tap_window_ms = (uint16_t)option_value(options, OPTION_TAP_WINDOW_MS),
		.taps = (uint32_t)options->values[OPTION_TAPS],
		.dead_zone = has_dead_zone ? options->values[OPTION_DEAD_ZONE] : 0,
	};
}

struct action_options wire_action_to_options(const struct wire_action *action)
{
	struct action_options options = { 0 };

	option_set(&options, OPTION_HOLD_MS, action->hold_ms);
	option_set(&options, OPTION_TAPS, (float)action->taps);
	option_set(&options, OPTION_TAP_WINDOW_MS, action->tap_window_ms);
	option_set(&options, OPTION_AXIAL, action->flags & TACT_ACTION_AXIAL ? 1.0F : 0.0F);
	if (action->flags & TACT_ACTION_DEAD_ZONE)
		option_set(&options, OPTION_DEAD_ZONE, action->dead_zone);
	return options;
}
