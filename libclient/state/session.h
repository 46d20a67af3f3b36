/* The connection to one run of the daemon. Only the thread that updates uses it. */
#pragma once

#include "libclient/base/error.h"
#include "libclient/state/saved-rings.h"

struct session {
	enum tact_status status;
	uint32_t client_id;
	struct ring_reader reader; /* its ring is NULL until the daemon has accepted this client */
	struct list saved_rings; /* entries that come before those in the ring */
	struct entry_poll last_poll; /* its number is 0 before the first poll */
	char failure[MESSAGE_SIZE]; /* why there is no daemon */
};

void session_init(struct session *session);
void session_finish(struct session *session);

/* The socket is connected, and the daemon has not answered yet. */
void session_begin(struct session *session);

/* The daemon has accepted this client. The caller still owns the ring and the cursor. */
void session_accept(struct session *session, const struct ring *ring, struct ring_cursor *cursor,
		    uint32_t client_id);

/* There is no daemon now. Keeps the text of the failure. */
void session_end(struct session *session);

/* Empties the ring if the daemon may be short of room. Returns 1 if so, 0, or a negative errno. */
int session_make_room(struct session *session);

PRINTF(2, 3) void session_set_failure(struct session *session, const char *format, ...);

/* As tact_status_text(). */
const char *session_status_text(const struct session *session);

static inline void session_set_poll(struct session *session, const struct entry_poll *poll)
{
	session->last_poll = *poll;
	session->status = poll->status;
}

static inline bool session_has_unread(const struct session *session)
{
	return !list_is_empty(&session->saved_rings) ||
	       (session->reader.ring && ring_head(&session->reader) != session->reader.tail);
}
