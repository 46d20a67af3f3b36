/*
 * Contexts. Any thread may ask for one, and allocates all that it needs; the next update takes it
 * into the frame.
 */
#pragma once

#include "libclient/connection.h"

struct context {
	/* The thread that updates. The view comes first, so that the frame's list leads here. */
	struct view view;
	struct action_change *latched; /* for the next command; it shares view.actions' block */
	bool latched_changed;
	bool ended; /* this frame is its last */
	struct tact_command command;

	/* Any thread, under the lock. */
	struct context *next;
	enum tact_context_state state;
	char refusal[160];
	struct table *table; /* the newest asked for; NULL if it was refused at once */
	struct action_change *spare; /* room for that table's state, until an update takes it */
	struct request_context *request;
	size_t request_size;
	bool sent;
	uint32_t serial; /* of what was last sent for it */
	int32_t priority;
	float orientation[4];
};

static inline struct context *context_of(struct view *view)
{
	return (struct context *)view;
}

/* With the lock held. */
struct context *context_find(const struct tact *tact, uint32_t id);
int contexts_send(struct tact *tact);
void contexts_resend(struct tact *tact);
void contexts_lose_daemon(struct tact *tact);

/* The steps of an update, in order. */
void contexts_drop_ended(struct tact *tact);
void contexts_adopt(struct tact *tact);
void context_refused(struct tact *tact, const struct entry_text *refusal);
void contexts_settle(struct tact *tact);

void contexts_finish(struct tact *tact);
