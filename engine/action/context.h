/* A context: one map's actions and bindings, indexed by the controls that complete them. */
#pragma once

#include "engine/action/modifiers.h"
#include "engine/model/root.h"

/* Written by action.c. */
struct action_state {
	struct action_change change; /* since it was last published */
	bool input_down; /* before the modifiers have their say */
	bool inherited; /* that input was already down, so no press is reported */
	bool waiting; /* a modifier wants to be run again at a set time */
	uint32_t device; /* of the latest press that reached it */
};

struct action {
	uint32_t role; /* ACTION_UI and ACTION_HEARS_BLOCKED */
	bool stale; /* a control of it has changed since it was evaluated */
	struct action_state state;
	struct modifiers modifiers;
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

struct context {
	struct client *client;
	uint32_t id;
	struct audience audience;

	size_t action_count, binding_count;
	struct action *actions;
	unsigned char *modifier_state;
	struct wire_binding *bindings;

	/* Control c can complete the bindings triggers[first_trigger[c]..first_trigger[c + 1]]. */
	uint16_t first_trigger[CONTROL_COUNT + 1];
	uint16_t *triggers;
	struct control_set bound, ui_controls;

	struct active_bindings active;
	struct action_list stale, changed;
};

/* What a client's contexts bind, so that most presses need not look into any of them. */
struct context_index {
	struct control_set bound; /* what they may act on */
	struct control_set chord_parts; /* of the chords that have several */
	struct control_set axis_modifiers; /* the modifiers of chords that follow theirs... */
	struct control_set chord_axes; /* ...and the axes in which those end */
};

/* A client's contexts. attach.c changes the list. */
struct context_set {
	struct context *items[TACT_MAX_CONTEXTS]; /* highest priority first */
	size_t count;
	struct context_index index;
	uint32_t players; /* a bit for each player that has a context, and bit 0 for "everyone" */
	bool stale; /* some action is */
	struct timer timer; /* for the first action that is waiting */
};

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_CONTEXT(client, each)                                                         \
	for (struct context **next_ = (client)->contexts->items, *each;                        \
	     next_ < (client)->contexts->items + (client)->contexts->count && (each = *next_); \
	     next_++)
// NOLINTEND(bugprone-macro-parentheses)

/* Takes a request that context_is_understood() has passed. NULL if memory runs out. */
struct context *context_create(struct client *client, const struct request_context *request,
			       size_t size);
void context_destroy(struct context *context);
