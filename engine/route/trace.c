#include "engine/route/trace.h"

#include <stdio.h>

#include "common/utf8.h"
#include "engine/action/context.h"
#include "engine/outbox/outbox.h"

/* A mouse would otherwise fill the screen. */
#define MOTION_INTERVAL_US US_PER_S

static bool is_key(uint32_t control)
{
	return control_is_key(control) && control_class(control) == CLASS_KEYBOARD;
}

/* A tracer that has no room misses it. */
static void send(struct engine *engine, struct entry_trace trace, const char *text)
{
	/* An encoder's keys are a pad's buttons, but with no game they type at the console. */
	trace.is_typing = is_key(trace.control) || (is_key(trace.alias) && !engine->focus.holder);
	trace.time_us = engine->clock.now_us;
	utf8_sanitize(trace.text, sizeof(trace.text), text);
	LIST_FOR_EACH(struct client, tracer, &engine->tracers, trace_link) {
		struct entry_trace *entry =
			ring_append(&tracer->outbox->ring, ENTRY_TRACE, sizeof(*entry));

		if (entry) {
			trace.header = entry->header;
			*entry = trace;
		}
		outbox_open(tracer);
	}
}

static void tell_of(struct engine *engine, const struct press *press, uint32_t client,
		    const char *text)
{
	send(engine,
	     (struct entry_trace){ .device = press->device->info.public.id,
				   .client = client,
				   .control = press->control,
				   .alias = control_is_either_side(press->alias) ? 0 : press->alias,
				   .is_negative = press->value < 0 },
	     text);
}

/* Why no action has it, by the context that came nearest to taking it. */
static const char *why_no_action(const struct client *holder, const struct press *press)
{
	static const char *const reasons[] = {
		"has no action that is bound to it",
		"binds it only for other players",
		"binds it only in a context that is switched off",
		"binds it only in a context that a modal one hides",
		"binds it only in a chord, a sequence or a mode, or on another model of device",
	};
	size_t nearest = 0;

	FOR_EACH_CONTEXT(holder, context) {
		size_t reach = 4;

		if (!press_is_in(press, &context->bound) &&
		    !press_is_in(press, &context->needs.chord_controls))
			continue;
		if (!audience_hears(&context->audience, press->device))
			reach = 1;
		else if (context->audience.flags & TACT_CONTEXT_OFF)
			reach = 2;
		else if (!focus_press_reaches(press, &context->audience))
			reach = 3;
		nearest = MAX(nearest, reach);
	}
	return reasons[nearest];
}

/* The text follows the seat holder's name. */
static const char *fate_in_holder(const struct client *holder, const struct press *press,
				  bool is_taken)
{
	static const char *const owners[OWNER_GAME] = {
		[OWNER_NOBODY] = "is listening for a new binding, so it fires no action",
		[OWNER_HOST] =
			"holds such input for its own panels, so the game in it hears nothing",
		[OWNER_LEASE] = "has a text field that takes the keyboard, so it fires no action",
		[OWNER_UI] = "has a panel under the pointer, so it is only UI/Click",
	};

	if (device_is_text_only(press->device))
		return "gets only its text, since the device is text-only";
	if (press->route.owner != OWNER_GAME)
		return owners[press->route.owner];
	return is_taken ? "has an action that takes it" : why_no_action(holder, press);
}

static void tell_fate(struct engine *engine, const struct press *press, bool is_taken)
{
	const struct client *holder = engine->focus.holder;
	char text[TRACE_TEXT_SIZE];

	if (!holder) {
		tell_of(engine, press, 0, "no program has the seat");
		return;
	}

	bool has_record = !is_taken && press->route.owner != OWNER_NOBODY &&
			  holder->state.capture & TACT_CAPTURE_EVENTS;

	snprintf(text, sizeof(text), "%s%s", fate_in_holder(holder, press, is_taken),
		 has_record ? ", but gets it as an event" : "");
	tell_of(engine, press, holder->options.id, text);
}

void trace_press(struct engine *engine, const struct press *press, bool was_intercepted,
		 bool is_taken)
{
	if (press->travel != TRAVEL_DOWN || press->role != PRESS_ORDINARY ||
	    (control_is_part(press->control) && !is_taken))
		return;
	if (!was_intercepted)
		tell_fate(engine, press, is_taken);
	else if (press->route.reserver)
		tell_of(engine, press, press->route.reserver,
			press->route.lent ?
				"has reserved it for a held chord; the game gets it if it comes up sooner" :
				"has reserved it, so the game does not get it");
	else
		tell_of(engine, press, 0,
			engine->report.swallowed ? "it only ends idleness" :
						   "it completes a hotkey of tactd's own");
}

void trace_delta(struct engine *engine, const struct press *press, bool is_taken)
{
	uint64_t *traced_us = &press->device->motion_traced_us;

	if (*traced_us && engine->clock.now_us < *traced_us + MOTION_INTERVAL_US)
		return;
	*traced_us = engine->clock.now_us;
	tell_fate(engine, press, is_taken);
}

void trace_end(struct engine *engine, struct device *device, const struct event *event,
	       const char *reason)
{
	if (event->value != 0)
		tell_of(engine,
			&(struct press){ .device = device,
					 .control = event->control,
					 .alias = event->alias },
			0, reason);
}

void trace_tell(struct client *client, const struct request_tell *tell)
{
	if (client == client->engine->focus.holder)
		send(client->engine,
		     (struct entry_trace){ .client = client->options.id,
					   .control = (uint16_t)tell->control },
		     tell->text);
}
