#include "protocol/request-table.h"

#include <math.h>

#include "common/utf8.h"
#include "common/util.h"
#include "protocol/context-options.h"
#include "protocol/event-table.h"

#define WRONG_SIZE "a request has the wrong size for its type"

static const char *range_fault(bool valid)
{
	return valid ? NULL : "a request has a value that is out of range";
}

static bool is_fraction(float value)
{
	return value >= 0 && value <= 1;
}

static const char *hello_fault(const void *request, UNUSED size_t size,
			       UNUSED const struct connection_terms *terms)
{
	const struct request_hello *hello = request;

	if (hello->magic != PROTOCOL_MAGIC)
		return "this is not tact's protocol";
	if (!utf8_is_printable(hello->name, sizeof(hello->name)))
		return "the client's name is not text";
	return NULL;
}

static const char *query_fault(const void *request, UNUSED size_t size,
			       UNUSED const struct connection_terms *terms)
{
	const struct request_query *query = request;

	return range_fault(query->magic == PROTOCOL_MAGIC);
}

static const char *seat_fault(const void *request, UNUSED size_t size,
			      UNUSED const struct connection_terms *terms)
{
	const struct request_seat *seat = request;

	return range_fault(seat->vt <= MAX_VT);
}

static const char *state_fault(const void *request, UNUSED size_t size,
			       const struct connection_terms *terms)
{
	const struct request_state *state = request;
	const struct grid *ticks = &state->ticks;

	if (ticks->numerator && (!grid_is_tick_rate(ticks->numerator, ticks->denominator) ||
				 ticks->origin_us > MAX_TIME_US))
		return "the tick rate is out of range";
	if (state->width < 1 || state->width > MAX_VIEWPORT || state->height < 1 ||
	    state->height > MAX_VIEWPORT)
		return "the viewport is out of range";
	return state->pinned && !terms->control ? "pinning needs the control socket" : NULL;
}

static const char *warp_fault(const void *request, UNUSED size_t size,
			      UNUSED const struct connection_terms *terms)
{
	const struct request_warp *warp = request;

	return range_fault(isfinite(warp->x) && isfinite(warp->y));
}

static const char *warp_player_fault(const void *request, UNUSED size_t size,
				     UNUSED const struct connection_terms *terms)
{
	const struct request_warp_player *warp = request;

	return range_fault(isfinite(warp->x) && isfinite(warp->y) && warp->player >= 1 &&
			   warp->player <= TACT_MAX_PLAYERS);
}

/* A newer client may bind a control that is unknown here. The engine then refuses the context. */
static bool has_unknown_control(const struct chord *chord)
{
	for (size_t i = 0; chord->length <= TACT_MAX_CHORD && i < chord->length; i++)
		if (!control_is_valid(chord->controls[i]))
			return true;
	return false;
}

static const char *context_fault(const void *request, size_t size,
				 const struct connection_terms *terms)
{
	const struct request_context *context = request;

	if (context->action_count > MAX_CONTEXT_ACTIONS ||
	    context->binding_count > 2 * TACT_MAX_BINDINGS)
		return "a context is past the limit on actions or bindings";
	if (size < context_fixed_size(context) ||
	    (size > context_fixed_size(context) && !(terms->features & FEATURE_KEYED_OPTIONS)))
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
		bool is_newer = terms->version >= 2 && has_unknown_control(&binding->chord);

		if (binding->action >= context->action_count || !isfinite(binding->scale) ||
		    !(chord_is_valid(&binding->chord) || is_newer))
			return "a binding is not valid";
	}
	return context_options_are_well_formed(context, size) ? NULL : WRONG_SIZE;
}

static const char *assign_fault(const void *request, UNUSED size_t size,
				UNUSED const struct connection_terms *terms)
{
	const struct request_assign *assign = request;

	return range_fault(assign->player <= TACT_MAX_PLAYERS);
}

static const char *rumble_fault(const void *request, UNUSED size_t size,
				UNUSED const struct connection_terms *terms)
{
	const struct request_rumble *rumble = request;

	return range_fault(is_fraction(rumble->strong) && is_fraction(rumble->weak) &&
			   rumble->ms <= UINT16_MAX);
}

static const char *claims_fault(const void *request, size_t size,
				UNUSED const struct connection_terms *terms)
{
	const struct request_claims *claims = request;

	for (size_t i = 0; i < request_items(size, sizeof(struct wire_claim)); i++)
		if (claims->claims[i].player > TACT_MAX_PLAYERS)
			return range_fault(false);
	return NULL;
}

static const char *force_fault(const void *body, UNUSED size_t size,
			       UNUSED const struct connection_terms *terms)
{
	const struct request_force *request = body;
	const struct tact_force *force = &request->force;

	if (request->slot == AUTOCENTRE_SLOT)
		return range_fault(is_fraction(force->strength));
	return range_fault(request->slot < TACT_MAX_FORCES && force->type <= TACT_FORCE_SAW_DOWN &&
			   is_fraction(fabsf(force->strength)) &&
			   is_fraction(fabsf(force->centre)) && is_fraction(force->dead_band) &&
			   force->ms <= MAX_FORCE_MS && force->period_ms <= MAX_FORCE_MS &&
			   (force->period_ms || force->type < TACT_FORCE_SINE));
}

static const char *reserve_fault(const void *request, size_t size,
				 UNUSED const struct connection_terms *terms)
{
	const struct request_reserve *reserve = request;

	for (size_t i = 0; i < request_items(size, sizeof(struct wire_reservation)); i++)
		if (!chord_is_valid(&reserve->reservations[i].chord))
			return "a reserved chord is not valid";
	return NULL;
}

static const char *listen_fault(const void *request, size_t size,
				UNUSED const struct connection_terms *terms)
{
	const struct request_listen *listen = request;

	for (size_t i = 0; i < request_items(size, sizeof(struct wire_listener)); i++)
		if (listen->listeners[i].player > TACT_MAX_PLAYERS)
			return range_fault(false);
	return NULL;
}

static const char *virtual_add_fault(const void *request, UNUSED size_t size,
				     UNUSED const struct connection_terms *terms)
{
	const struct request_virtual_add *add = request;

	return range_fault(device_info_is_valid(&add->info) &&
			   layout_names_are_valid(&add->layout));
}

static const char *virtual_input_fault(const void *request, size_t size,
				       UNUSED const struct connection_terms *terms)
{
	const struct request_virtual_input *input = request;

	for (size_t i = 0; i < request_items(size, sizeof(struct event)); i++)
		if (!event_is_valid_input(&input->events[i]))
			return "a virtual device's event is not valid";
	return NULL;
}

#define ANYONE false
#define CONTROL_ONLY true
#define FIXED(type) sizeof(struct type), 0, 0
#define ITEMS(type, most) sizeof(struct request), sizeof(struct type), most
#define AT_LEAST(type) sizeof(struct type), 1, MAX_REQUEST_SIZE

/* The handlers are in engine/handlers.c, and in the server for what does not wait for a poll. */
static const struct request_spec requests[] = {
	[REQUEST_HELLO] = { "hello", TIMING_OPENING, ANYONE, FIXED(request_hello), hello_fault },
	[REQUEST_QUERY] = { "query", TIMING_OPENING, CONTROL_ONLY, FIXED(request_query),
			    query_fault },
	[REQUEST_SYNC] = { "sync", TIMING_AT_POLL, ANYONE, FIXED(request) },
	[REQUEST_SEAT] = { "seat", TIMING_AT_POLL, ANYONE, FIXED(request_seat), seat_fault },
	[REQUEST_STATE] = { "state", TIMING_AT_POLL, ANYONE, FIXED(request_state), state_fault },
	[REQUEST_WARP] = { "warp", TIMING_AT_POLL, ANYONE, FIXED(request_warp), warp_fault },
	[REQUEST_BLOCKERS] = { "blockers", TIMING_AT_POLL, ANYONE,
			       ITEMS(tact_rect, TACT_MAX_BLOCKERS) },
	[REQUEST_CONTEXT] = { "context", TIMING_AT_POLL, ANYONE, AT_LEAST(request_context),
			      context_fault },
	[REQUEST_DETACH] = { "detach", TIMING_AT_POLL, ANYONE, FIXED(request_detach) },
	[REQUEST_ASSIGN] = { "assign", TIMING_AT_POLL, ANYONE, FIXED(request_assign),
			     assign_fault },
	[REQUEST_RUMBLE] = { "rumble", TIMING_AT_POLL, ANYONE, FIXED(request_rumble),
			     rumble_fault },
	[REQUEST_WARP_PLAYER] = { "warp-player", TIMING_AT_POLL, ANYONE, FIXED(request_warp_player),
				  warp_player_fault },
	[REQUEST_LISTEN] = { "listen", TIMING_AT_POLL, ANYONE,
			     ITEMS(wire_listener, TACT_MAX_PLAYERS + 1), listen_fault },
	[REQUEST_CLAIMS] = { "claims", TIMING_AT_POLL, ANYONE, ITEMS(wire_claim, TACT_MAX_DEVICES),
			     claims_fault },
	[REQUEST_LIGHTS] = { "lights", TIMING_AT_POLL, ANYONE, FIXED(request_lights) },
	[REQUEST_FORCE] = { "force", TIMING_AT_POLL, ANYONE, FIXED(request_force), force_fault },
	[REQUEST_HAND] = { "hand", TIMING_AT_POLL, CONTROL_ONLY, FIXED(request_hand) },
	[REQUEST_RESERVE] = { "reserve", TIMING_AT_POLL, CONTROL_ONLY,
			      ITEMS(wire_reservation, TACT_MAX_RESERVED), reserve_fault },
	[REQUEST_TAP] = { "monitor", TIMING_AT_POLL, CONTROL_ONLY, FIXED(request) },
	[REQUEST_VIRTUAL_ADD] = { "virtual-add", TIMING_ON_ARRIVAL, CONTROL_ONLY,
				  FIXED(request_virtual_add), virtual_add_fault },
	[REQUEST_VIRTUAL_REMOVE] = { "virtual-remove", TIMING_ON_ARRIVAL, CONTROL_ONLY,
				     FIXED(request_virtual_remove) },
	[REQUEST_VIRTUAL_INPUT] = { "virtual-input", TIMING_ON_ARRIVAL, CONTROL_ONLY,
				    ITEMS(event, MAX_VIRTUAL_EVENTS), virtual_input_fault },
};

const struct request_spec *request_spec(uint32_t type)
{
	return type < LENGTH(requests) && requests[type].name ? &requests[type] : NULL;
}

static bool has_possible_size(const struct request_spec *spec, size_t size)
{
	if (!spec->item_size || size < spec->size)
		return size == spec->size;
	return (size - spec->size) % spec->item_size == 0 &&
	       (size - spec->size) / spec->item_size <= spec->max_items;
}

const char *request_fault(const struct request *request, size_t size,
			  const struct connection_terms *terms)
{
	if (size < sizeof(*request))
		return "a message is shorter than its header";
	if (size > (size_t)MAX_REQUEST_SIZE)
		return "a message is past the limit of 192 KiB";

	const struct request_spec *spec = request_spec(request->type);

	if (!spec)
		return terms->version >= 2 ? NULL : "a request has an unknown type";
	if (spec->privileged && !terms->control)
		return "this request needs the control socket";
	if (!has_possible_size(spec, size))
		return WRONG_SIZE;
	return spec->fault ? spec->fault(request, size, terms) : NULL;
}

bool request_negotiate(const struct request_hello *hello, struct connection_terms *terms)
{
	terms->version = MIN(hello->newest_version, PROTOCOL_NEWEST_VERSION);
	terms->features = terms->version >= 2 ? hello->header.serial & ALL_FEATURES : 0;
	return terms->version >= PROTOCOL_VERSION && terms->version >= hello->oldest_version;
}
