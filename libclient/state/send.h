/* Brings the daemon up to date with the desired state. Call these with the connection's lock held. */
#pragma once

#include "libclient/frame/pointers.h"
#include "libclient/state/desired.h"

/* Marks these parts (enum desired_part) as changed, and sends as much as the socket will take. */
void desired_send(struct desired_state *desired, uint32_t changed);

static inline void desired_flush(struct desired_state *desired)
{
	desired_send(desired, 0);
}

/*
 * Sends a request that is an event and not a state, such as a rumble, after all unsent state. It is
 * not kept: on failure this returns a negative errno and sets tact_error().
 */
int desired_send_once(struct desired_state *desired, struct request *request, size_t size);

/* Keeps what the lost daemon last said about the seat, so that the next one can restore it. */
void desired_handle_disconnect(struct desired_state *desired, const struct entry_poll *last_poll);

/* Sends everything to a new daemon, with the places where the pointers were. */
void desired_send_all(struct desired_state *desired, const struct pointer_set *pointers);

/* Warns if the captures or the keyboard lease need a newer daemon. */
void desired_check_state(const struct desired_state *desired);

/* The daemon has said which features it has, so what depends on them can be sent. */
void desired_handle_welcome(struct desired_state *desired, uint32_t features);
