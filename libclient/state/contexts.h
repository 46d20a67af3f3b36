/* The contexts that the game has asked for, and how far the daemon has got with each. */
#pragma once

#include "common/list.h"
#include "libclient/base/error.h"
#include "libclient/frame/action-table.h"
#include "libclient/map/binding.h"
#include "libclient/state/session.h"

/* Zeroed arrays for the state of a table's actions, made in advance so that updates need not. */
struct action_storage {
	struct action_change *for_frames, *for_ticks;
};

struct desired_context {
	struct list link;
	uint32_t id;
	struct tact_context_options options;
	enum tact_context_state state;
	char refusal[160];
	struct action_table *table; /* of the newest map; NULL if the library refused the first */
	struct action_storage storage; /* for that table, until an update takes it */
	struct tact_command *later_parts; /* of the current tick's wide command, or NULL */
	struct map_link *origin; /* of the newest map, or NULL */
	bool warned_of_origin;
	struct request_context *request;
	size_t request_size;
	bool sent; /* the daemon has the newest request, or needs none */
	bool attached; /* some map of it has been sent to this daemon */
	uint32_t serial; /* of the last request sent for it */
};

struct desired_contexts {
	struct list list;
	uint32_t last_id;
	atomic_bool unsettled; /* some context is pending or detached; read without the lock */
};

/* Gives a context its id and lists it. It counts as refused until it has a map. */
void desired_contexts_add(struct desired_contexts *contexts, struct desired_context *context,
			  const struct tact_context_options *options);

/* Also takes the context off the list. */
void desired_context_finish(struct desired_context *context);

/* Returns NULL for an unknown or a detached context. */
struct desired_context *desired_contexts_find(const struct desired_contexts *contexts, uint32_t id);

/* Checks the limits and prepares the request. On failure the context keeps its old map. */
int desired_contexts_set_map(struct desired_contexts *contexts, struct desired_context *context,
			     const struct tact_map *map, struct warnings *warnings);

/* For a context whose request has changed. */
void desired_contexts_resend(struct desired_contexts *contexts, struct desired_context *context);

void desired_contexts_detach(struct desired_contexts *contexts, struct desired_context *context);
void desired_context_refuse(struct desired_context *context, const char *cause,
			    struct warnings *warnings);

/* Warns of what has been done wrong with the maps that the contexts were made from. */
void desired_contexts_check_maps(struct desired_contexts *contexts, struct warnings *warnings);

/*
 * Walks the bindings of the context's newest map. Returns the number of the next one's action, or -1
 * after the last. Start "at" at 0.
 */
int desired_context_next_binding(const struct desired_context *context, size_t *at,
				 struct binding *binding);

/* Hands the storage to the caller. Its arrays are NULL unless the map has been replaced. */
struct action_storage desired_context_take_storage(struct desired_context *context);

/*
 * Makes a pending context live once the daemon has applied its request. Returns true for a
 * detached context that the daemon no longer knows.
 */
bool desired_context_settle(struct desired_context *context, const struct session *session);

/* Whether the context is detached, and nothing more has to be sent for it. */
static inline bool desired_context_is_withdrawn(const struct desired_context *context)
{
	return context->state == TACT_CONTEXT_GONE && context->sent;
}

/* Clears "unsettled" unless some context is still pending or detached. */
void desired_contexts_update_unsettled(struct desired_contexts *contexts);

void desired_contexts_handle_disconnect(struct desired_contexts *contexts);
