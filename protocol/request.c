#include "protocol/request.h"

#include <math.h>

#include "common/utf8.h"
#include "common/util.h"

#define WRONG_SIZE "a request has the wrong size for its type"

static bool is_list(size_t size, size_t item_size, size_t most)
{
	return (size - sizeof(struct request)) % item_size == 0 &&
	       request_items(size, item_size) <= most;
}

static bool is_fraction(float value)
{
	return value >= 0 && value <= 1;
}

static const char *hello_fault(const struct request_hello *hello)
{
	if (hello->magic != PROTOCOL_MAGIC)
		return "this is not tact's protocol";
	return utf8_is_printable(hello->name, sizeof(hello->name)) ?
		       NULL :
		       "the client's name is not text";
}

static const char *state_fault(const struct request_state *state, bool control)
{
	const struct grid *ticks = &state->ticks;

	if (ticks->numerator && (!grid_is_tick_rate(ticks->numerator, ticks->denominator) ||
				 ticks->origin_us > MAX_TIME_US))
		return "the tick rate is out of range";
	if (state->width < 1 || state->width > MAX_VIEWPORT || state->height < 1 ||
	    state->height > MAX_VIEWPORT)
		return "the viewport is out of range";
	return state->pinned && !control ? "pinning needs the control socket" : NULL;
}

static const char *context_fault(const struct request_context *context, size_t size)
{
	if (size < sizeof(*context))
		return WRONG_SIZE;
	if (context->action_count > MAX_CONTEXT_ACTIONS ||
	    context->binding_count > 2 * TACT_MAX_BINDINGS)
		return "a context is past the limit on actions or bindings";
	if (size != sizeof(*context) + context->action_count * sizeof(struct wire_action) +
			    context->binding_count * sizeof(struct wire_binding))
		return WRONG_SIZE;
	if (!context->id || !context->action_count || context->player > TACT_MAX_PLAYERS)
		return "a context has no id, no actions or no such player";

	for (size_t i = 0; i < context->action_count; i++) {
		const struct wire_action *action = &context->actions[i];

		if (action->taps > TACT_MAX_TAPS || !is_fraction(action->dead_zone) ||
		    action->dead_zone == 1)
			return "an action's options are out of range";
	}
	for (size_t i = 0; i < context->binding_count; i++) {
		const struct wire_binding *binding = &request_bindings(context)[i];

		if (binding->action >= context->action_count || !chord_is_valid(&binding->chord) ||
		    !isfinite(binding->scale))
			return "a binding is not valid";
	}
	return NULL;
}

static const char *reserve_fault(const struct request_reserve *reserve, size_t size)
{
	if (!is_list(size, sizeof(struct wire_reservation), TACT_MAX_RESERVED))
		return WRONG_SIZE;
	for (size_t i = 0; i < request_items(size, sizeof(struct wire_reservation)); i++)
		if (!chord_is_valid(&reserve->reservations[i].chord))
			return "a reserved chord is not valid";
	return NULL;
}

static const char *input_fault(const struct request_virtual_input *input, size_t size)
{
	if (!is_list(size, sizeof(struct event), MAX_VIRTUAL_EVENTS))
		return WRONG_SIZE;
	for (size_t i = 0; i < request_items(size, sizeof(struct event)); i++)
		if (!event_is_valid_input(&input->events[i]))
			return "a virtual device's event is not valid";
	return NULL;
}

/* 0 for the types whose size varies, and for unknown ones. */
static size_t fixed_size(uint32_t type)
{
	static const uint16_t sizes[] = {
		[REQUEST_HELLO] = sizeof(struct request_hello),
		[REQUEST_QUERY] = sizeof(struct request_query),
		[REQUEST_SYNC] = sizeof(struct request),
		[REQUEST_SEAT] = sizeof(struct request_seat),
		[REQUEST_STATE] = sizeof(struct request_state),
		[REQUEST_WARP] = sizeof(struct request_warp),
		[REQUEST_DETACH] = sizeof(struct request_detach),
		[REQUEST_ASSIGN] = sizeof(struct request_assign),
		[REQUEST_RUMBLE] = sizeof(struct request_rumble),
		[REQUEST_HAND] = sizeof(struct request_hand),
		[REQUEST_TAP] = sizeof(struct request),
		[REQUEST_VIRTUAL_ADD] = sizeof(struct request_virtual_add),
		[REQUEST_VIRTUAL_REMOVE] = sizeof(struct request_virtual_remove),
	};

	return type < LENGTH(sizes) ? sizes[type] : 0;
}

static const char *values_fault(const struct request *request)
{
	const struct request_warp *warp = (const void *)request;
	const struct request_rumble *rumble = (const void *)request;
	const struct request_virtual_add *add = (const void *)request;
	bool valid = true;

	switch (request->type) {
	case REQUEST_QUERY:
		valid = ((const struct request_query *)request)->magic == PROTOCOL_MAGIC;
		break;
	case REQUEST_SEAT:
		valid = ((const struct request_seat *)request)->vt <= MAX_VT;
		break;
	case REQUEST_WARP:
		valid = isfinite(warp->x) && isfinite(warp->y);
		break;
	case REQUEST_ASSIGN:
		valid = ((const struct request_assign *)request)->player <= TACT_MAX_PLAYERS;
		break;
	case REQUEST_RUMBLE:
		valid = is_fraction(rumble->strong) && is_fraction(rumble->weak) &&
			rumble->ms <= UINT16_MAX;
		break;
	case REQUEST_VIRTUAL_ADD:
		valid = device_info_is_valid(&add->info) && layout_names_are_valid(&add->layout);
		break;
	default:
		break;
	}
	return valid ? NULL : "a request has a value that is out of range";
}

const char *request_fault(const struct request *request, size_t size, bool control)
{
	if (size < sizeof(*request))
		return "a message is shorter than its header";
	if (size > (size_t)MAX_REQUEST_SIZE)
		return "a message is past the limit of 192 KiB";

	size_t expected = fixed_size(request->type);
	bool privileged = request->type == REQUEST_QUERY ||
			  (request->type >= REQUEST_HAND && request->type <= REQUEST_VIRTUAL_INPUT);

	if (privileged && !control)
		return "this request needs the control socket";
	if (expected && size != expected)
		return WRONG_SIZE;

	switch (request->type) {
	case REQUEST_HELLO:
		return hello_fault((const void *)request);
	case REQUEST_STATE:
		return state_fault((const void *)request, control);
	case REQUEST_BLOCKERS:
		return is_list(size, sizeof(struct tact_rect), TACT_MAX_BLOCKERS) ? NULL :
										    WRONG_SIZE;
	case REQUEST_CONTEXT:
		return context_fault((const void *)request, size);
	case REQUEST_RESERVE:
		return reserve_fault((const void *)request, size);
	case REQUEST_VIRTUAL_INPUT:
		return input_fault((const void *)request, size);
	default:
		return expected ? values_fault(request) : "a request has an unknown type";
	}
}
