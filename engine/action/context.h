/* A context: one map's actions and bindings, indexed by the controls that complete them. */
#pragma once

#include "engine/action/options.h"
#include "engine/model/state.h"
#include "protocol/request.h"

/* A control on one device. */
struct source {
	uint32_t device;
	uint16_t control;
};

/* Written by action.c. */
struct action_state {
	struct action_change change; /* since it was last published */
	struct source source; /* the latest press that reached it... */
	uint64_t delay_us; /* ...and for how long a chord window held that back */
	struct source latched_by;
	uint32_t last_device; /* the latest to press it or to let go of it */
	bool has_input, latched, interrupted;
	float rate; /* at which a relative action gathers deltas... */
	uint64_t rate_since_us; /* ...that have been counted up to this time */
	struct window hold; /* that is running, or zeros */
};

struct action {
	uint16_t first_binding, bindings_end; /* its own lie between these */
	bool has_rate; /* its bindings that can be held are in units a second */
	bool stale; /* a control of it has changed since it was evaluated */
	uint16_t wait_place; /* in the context's heap, from 1; 0 while it waits for no time */
	uint64_t wake_us;
	struct action_state state;
	struct action_rules rules;
};

/* Numbers of actions, each at most once. */
struct action_list {
	uint16_t *items;
	size_t count;
};

/* Written by chord.c, and kept in the order of the bindings. */
struct active_bindings {
	struct active_binding *items;
	size_t count, capacity;
};

/* Written by chord.c: when a sequence last got as far as one of its steps. */
struct step_progress {
	uint64_t time_us;
	uint64_t order; /* of the press that made the step, or 0 */
};

/* Written by chord.c: what an action's modes said as a press began. It stands until that ends. */
struct verdict {
	const struct press *press;
	uint16_t action;
	bool allows;
};

#define MAX_WAITING_PRESSES 32

/* Written by chord.c: a press that may belong to a chord with chord_ms. */
struct waiting_press {
	struct press *press;
	uint64_t since_us, until_us;
	size_t length; /* of the ordinary chord that it completed as it went down, or 0 */
	bool absorbed; /* that chord has fired, so it does nothing else until it comes up */
};

/* What the bindings of one context, or of all of a client's, need beyond their last controls. */
struct binding_needs {
	struct control_set chord_controls; /* of the chords that have several */
	struct control_set axis_modifiers; /* of chords that end in an axis; they must stay held */
	struct control_set chord_axes; /* the axes in which those chords end */
	bool has_parts; /* of axes */
	float lowest_threshold; /* of any action, and at most DOWN_FROM */
};

struct context {
	struct client *client;
	uint32_t id;
	uint64_t bit; /* in a mask of contexts: 1 shifted by its place in its client's list */
	struct audience audience;

	size_t action_count, binding_count;
	struct action *actions;
	struct wire_binding *bindings;
	uint32_t (*models)[TACT_MAX_CHORD]; /* for each binding; NULL if none names a model */
	struct step_progress *steps; /* for each binding; NULL if none is a sequence */
	bool has_modes;

	/* Control c can complete the bindings triggers[first_trigger[c]..first_trigger[c + 1]]. */
	uint16_t first_trigger[CONTROL_COUNT + 1];
	uint16_t *triggers;
	struct control_set bound, ui_controls, window_controls;
	struct control_set
		contested; /* by a chord, a model or a mode, so a press has to be matched */
	struct binding_needs needs; /* written by attach.c */

	struct active_bindings active;
	struct {
		struct verdict *items;
		size_t count, capacity;
	} verdicts;
	struct action_list stale, changed;
	struct action_list
		timed; /* those that wait for a time: a heap from item 1, soonest first */
	struct {
		size_t count;
		struct waiting_press items[MAX_WAITING_PRESSES]; /* oldest first */
	} waiting;
};

#define BINDER_BUCKETS 256

/* What a client's contexts bind, so that most presses need not look into any of them. */
struct context_index {
	struct control_set bound; /* what they may act on */
	struct binding_needs needs;
	/* The contexts that bind a control, or another of its bucket. */
	uint64_t binders[BINDER_BUCKETS];
	uint64_t with_axes, with_windows; /* those that bind any axis, or have chord_ms */
	uint64_t with_modes; /* those that have "when" or "unless" */
	uint64_t modal; /* those that are modal and switched on */
};

/* A client's contexts. attach.c changes the list. */
struct context_set {
	struct context *items[TACT_MAX_CONTEXTS]; /* highest priority first */
	size_t count;
	struct context_index index;
	uint32_t players; /* a bit for each player that has a context, and bit 0 for "everyone" */
	uint64_t stale, changed; /* the contexts whose lists of those names are not empty */
	bool has_latched, has_rates; /* some action may be latched, or have a rate other than 0 */
	bool holds_changed;
	struct timer timer; /* for the first action or press that is waiting */
};

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_CONTEXT(client, each)                                                         \
	for (struct context **next_ = (client)->contexts->items, *each;                        \
	     next_ < (client)->contexts->items + (client)->contexts->count && (each = *next_); \
	     next_++)

/* The same for the contexts in a mask, which is read once. */
#define FOR_EACH_CONTEXT_IN(client, mask, each)                                                \
	for (uint64_t left_ = (mask); left_; left_ &= left_ - 1)                               \
		for (struct context *each = (client)->contexts->items[__builtin_ctzll(left_)]; \
		     each; each = NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* A mask with every context that binds any name of a press, and seldom any other. */
static inline uint64_t contexts_binding(const struct context_set *set, const struct press *press)
{
	const uint64_t *binders = set->index.binders;
	uint64_t mask = binders[press->control % BINDER_BUCKETS];

	for (size_t i = 0; i < press->synonym_count; i++)
		mask |= binders[press->synonyms[i] % BINDER_BUCKETS];
	return press->alias ? mask | binders[press->alias % BINDER_BUCKETS] : mask;
}

#define REFUSAL_SIZE 160

/*
 * Whether this daemon knows all that a request asks for; a newer library may ask for more. That is
 * never ignored, and "refusal" names it. The request must have passed request_fault().
 */
bool context_is_supported(const struct request_context *request, char refusal[REFUSAL_SIZE]);

/* Takes a request that is supported. NULL if memory runs out. */
struct context *context_create(struct client *client, const struct request_context *request);
void context_destroy(struct context *context);

/* Whether a control of a binding, by its place in the chord, may come from this device. */
static inline bool context_accepts_device(const struct context *context, size_t binding,
					  size_t place, const struct device *device)
{
	return !context->models || !context->models[binding][place] ||
	       context->models[binding][place] == device_model(device);
}

/* Whether a binding is a chord with chord_ms. */
static inline bool context_has_window(const struct context *context, size_t binding)
{
	const struct action *action = &context->actions[context->bindings[binding].action];

	return context->bindings[binding].chord.length > 1 &&
	       !(context->bindings[binding].flags & BINDING_STEP) &&
	       option_is_set(&action->rules.options, OPTION_CHORD_MS);
}
