#include "protocol/request.h"

#include <math.h>

#include "common/utf8.h"
#include "common/util.h"

#define WRONG_SIZE "a request has the wrong size for its type"
#define MISMATCH(age, cure) \
	"this program's libtact is " age " than the tactd that is running; update " cure

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is the name of a struct
#define SIZE_IS(type) (size == sizeof(struct type))
#define LISTS_AT_MOST(type, most) lists_at_most(size, sizeof(struct type), most)
// NOLINTEND(bugprone-macro-parentheses)

static bool lists_at_most(size_t size, size_t item_size, size_t most)
{
	return (size - sizeof(struct request)) % item_size == 0 &&
	       request_items(size, item_size) <= most;
}

static const char *range_fault(bool valid)
{
	return valid ? NULL : "a request has a value that is out of range";
}

static bool is_fraction(float value)
{
	return value >= 0 && value <= 1;
}

/* The version comes before the size, which another version may have changed. */
static const char *hello_fault(const struct request_hello *hello, size_t size)
{
	if (size < offsetof(struct request_hello, name))
		return WRONG_SIZE;
	if (hello->magic != PROTOCOL_MAGIC)
		return "this is not tact's protocol";
	if (hello->version < PROTOCOL_VERSION)
		return MISMATCH("older",
				"libtact, and link the program again if its copy is static");
	if (hello->version > PROTOCOL_VERSION)
		return MISMATCH("newer", "tactd, or restart it if you have");
	if (!SIZE_IS(request_hello))
		return WRONG_SIZE;
	if (!utf8_is_printable(hello->name, sizeof(hello->name)))
		return "the client's name is not text";
	return NULL;
}

static const char *query_fault(const struct request_query *query)
{
	return range_fault(query->magic == PROTOCOL_MAGIC);
}

static const char *seat_fault(const struct request_seat *seat)
{
	return range_fault(seat->vt <= MAX_VT);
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
	if (state->pinned && !control)
		return "pinning needs the control socket";
	return range_fault(state->keyboard_player <= TACT_MAX_PLAYERS);
}

static const char *warp_fault(const struct request_warp *warp)
{
	return range_fault(isfinite(warp->x) && isfinite(warp->y) &&
			   warp->player <= TACT_MAX_PLAYERS);
}

/* A newer library may bind a control that is unknown here. The engine then refuses the context. */
static bool has_unknown_control(const struct chord *chord)
{
	for (size_t i = 0; chord->length <= TACT_MAX_CHORD && i < chord->length; i++)
		if (!control_is_valid(chord->controls[i]))
			return true;
	return false;
}

static bool bindings_are_valid(const struct request_context *context)
{
	const struct wire_model *models = request_models(context);

	for (size_t i = 0; i < context->binding_count; i++) {
		const struct wire_binding *binding = &context->bindings[i];

		if (binding->action >= context->action_count || !isfinite(binding->scale) ||
		    !(chord_is_valid(&binding->chord) || has_unknown_control(&binding->chord)))
			return false;
	}
	for (size_t i = 0; i < context->model_count; i++)
		if (models[i].binding >= context->binding_count ||
		    models[i].place >= TACT_MAX_CHORD)
			return false;
	return true;
}

static bool options_are_valid(const struct request_context *context)
{
	const struct wire_option *options = request_options(context);

	for (size_t i = 0; i < context->key_count; i++)
		if (!utf8_is_printable(request_keys(context)[i].text, OPTION_KEY_SIZE))
			return false;
	for (size_t i = 0; i < context->option_count; i++)
		if (options[i].action >= context->action_count ||
		    options[i].key >= context->key_count)
			return false;
	return true;
}

static const char *context_fault(const struct request_context *context, size_t size)
{
	if (size < sizeof(*context))
		return WRONG_SIZE;
	if (context->action_count > MAX_CONTEXT_ACTIONS ||
	    context->binding_count > 2 * TACT_MAX_BINDINGS)
		return "a context is past the limit on actions or bindings";
	if (size != request_context_size(context))
		return WRONG_SIZE;
	if (!context->id || !context->action_count || context->player > TACT_MAX_PLAYERS)
		return "a context has no id, no actions or no such player";
	if (!bindings_are_valid(context))
		return "a binding is not valid";
	return options_are_valid(context) ? NULL :
					    "an option names an action or a key that the map lacks";
}

static const char *listen_fault(const struct request_listen *listen, size_t size)
{
	for (size_t i = 0; i < request_items(size, sizeof(struct wire_listener)); i++)
		if (listen->listeners[i].player > TACT_MAX_PLAYERS)
			return range_fault(false);
	return NULL;
}

static const char *assign_fault(const struct request_assign *assign)
{
	return range_fault(assign->player <= TACT_MAX_PLAYERS);
}

static const char *claims_fault(const struct request_claims *claims, size_t size)
{
	for (size_t i = 0; i < request_items(size, sizeof(struct wire_claim)); i++)
		if (claims->claims[i].player > TACT_MAX_PLAYERS)
			return range_fault(false);
	return NULL;
}

static const char *rumble_fault(const struct request_rumble *rumble)
{
	return range_fault(is_fraction(rumble->strong) && is_fraction(rumble->weak) &&
			   rumble->ms <= UINT16_MAX);
}

static const char *force_fault(const struct request_force *request)
{
	const struct tact_force *force = &request->force;

	if (request->slot == AUTOCENTRE_SLOT)
		return range_fault(is_fraction(force->strength));
	return range_fault(request->slot < TACT_MAX_FORCES && force->type <= TACT_FORCE_SAW_DOWN &&
			   is_fraction(fabsf(force->strength)) &&
			   is_fraction(fabsf(force->centre)) && is_fraction(force->dead_band) &&
			   force->ms <= MAX_FORCE_MS && force->period_ms <= MAX_FORCE_MS &&
			   (force->period_ms || force->type < TACT_FORCE_SINE));
}

static const char *reserve_fault(const struct request_reserve *reserve, size_t size)
{
	for (size_t i = 0; i < request_items(size, sizeof(struct wire_reservation)); i++)
		if (!chord_is_valid(&reserve->reservations[i].chord))
			return "a reserved chord is not valid";
	return NULL;
}

static const char *virtual_add_fault(const struct request_virtual_add *add)
{
	return range_fault(device_info_is_valid(&add->info) &&
			   layout_names_are_valid(&add->layout));
}

static const char *virtual_input_fault(const struct request_virtual_input *input, size_t size)
{
	for (size_t i = 0; i < request_items(size, sizeof(struct event)); i++)
		if (!event_is_valid_input(&input->events[i]))
			return "a virtual device's event is not valid";
	return NULL;
}

static const char *tell_fault(const struct request_tell *tell)
{
	return memchr(tell->text, '\0', sizeof(tell->text)) && tell->control < CONTROL_COUNT ?
		       NULL :
		       "what a client tells a tracer must be a string and a control";
}

static const char *body_fault(enum request_type type, const void *body, size_t size, bool control)
{
	switch (type) {
	case REQUEST_HELLO:
		return hello_fault(body, size);
	case REQUEST_QUERY:
		return SIZE_IS(request_query) ? query_fault(body) : WRONG_SIZE;
	case REQUEST_SYNC:
	case REQUEST_MONITOR:
	case REQUEST_TRACE:
	case REQUEST_LIST_DEVICES:
		return SIZE_IS(request) ? NULL : WRONG_SIZE;
	case REQUEST_SEAT:
		return SIZE_IS(request_seat) ? seat_fault(body) : WRONG_SIZE;
	case REQUEST_STATE:
		return SIZE_IS(request_state) ? state_fault(body, control) : WRONG_SIZE;
	case REQUEST_WARP:
		return SIZE_IS(request_warp) ? warp_fault(body) : WRONG_SIZE;
	case REQUEST_BLOCKERS:
		return LISTS_AT_MOST(tact_rect, TACT_MAX_BLOCKERS) ? NULL : WRONG_SIZE;
	case REQUEST_CONTEXT:
		return context_fault(body, size);
	case REQUEST_DETACH:
		return SIZE_IS(request_detach) ? NULL : WRONG_SIZE;
	case REQUEST_LISTEN:
		return LISTS_AT_MOST(wire_listener, PLAYER_COUNT) ? listen_fault(body, size) :
								    WRONG_SIZE;
	case REQUEST_ASSIGN:
		return SIZE_IS(request_assign) ? assign_fault(body) : WRONG_SIZE;
	case REQUEST_CLAIMS:
		return LISTS_AT_MOST(wire_claim, TACT_MAX_DEVICES) ? claims_fault(body, size) :
								     WRONG_SIZE;
	case REQUEST_RUMBLE:
		return SIZE_IS(request_rumble) ? rumble_fault(body) : WRONG_SIZE;
	case REQUEST_FORCE:
		return SIZE_IS(request_force) ? force_fault(body) : WRONG_SIZE;
	case REQUEST_LIGHTS:
		return SIZE_IS(request_lights) ? NULL : WRONG_SIZE;
	case REQUEST_TELL:
		return SIZE_IS(request_tell) ? tell_fault(body) : WRONG_SIZE;
	case REQUEST_HAND:
		return SIZE_IS(request_hand) ? NULL : WRONG_SIZE;
	case REQUEST_RESERVE:
		return LISTS_AT_MOST(wire_reservation, TACT_MAX_RESERVED) ?
			       reserve_fault(body, size) :
			       WRONG_SIZE;
	case REQUEST_VIRTUAL_ADD:
		return SIZE_IS(request_virtual_add) ? virtual_add_fault(body) : WRONG_SIZE;
	case REQUEST_VIRTUAL_REMOVE:
		return SIZE_IS(request_virtual_remove) ? NULL : WRONG_SIZE;
	case REQUEST_VIRTUAL_INPUT:
		return LISTS_AT_MOST(event, MAX_VIRTUAL_EVENTS) ? virtual_input_fault(body, size) :
								  WRONG_SIZE;
	}
	return NULL;
}

static bool needs_control(uint32_t type)
{
	return type == REQUEST_QUERY || (type >= REQUEST_HAND && type <= REQUEST_VIRTUAL_INPUT);
}

const char *request_fault(const struct request *request, size_t size, bool control)
{
	if (size < sizeof(*request))
		return "a message is shorter than its header";
	if (size > (size_t)MAX_REQUEST_SIZE)
		return "a message is past the limit of 192 KiB";
	if (needs_control(request->type) && !control)
		return "this request needs the control socket";
	return body_fault(request->type, request, size, control);
}
