/* The connection to one run of the daemon. Only the thread that updates uses it. */
#pragma once

#include "common/list.h"
#include "libclient/base/error.h"
#include "protocol/request.h"
#include "protocol/ring.h"

/*
 * A copy of unread entries. tact_sync() needs room in the ring but must not change the frame, so it
 * moves the entries here, and the next update reads them first.
 */
struct saved_ring {
	struct list link;
	struct ring_reader reader;
	struct ring ring;
};

void saved_rings_clear(struct list *saved);

/* The totals of the present streak that are already in frames. */
struct counted_motion {
	uint16_t streak;
	uint8_t action_count;
	uint32_t pointers;
	struct pointer_change pointer_totals[PLAYER_COUNT];
	double action_totals[MAX_STREAK_ACTIONS];
};

struct session {
	enum tact_status status;
	uint32_t client_id;
	struct ring_reader reader; /* its ring is NULL until the daemon has accepted this client */
	struct list saved_rings; /* entries that come before those in the ring */
	uint32_t poll_count; /* as in the last poll */
	uint64_t end_us; /* of the last poll; 0 before the first */
	bool has_poll;
	struct counted_motion counted;
	struct client_status last_status;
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

/* Whether the daemon has applied the request with this serial. */
static inline bool session_has_applied(const struct session *session, uint32_t serial)
{
	return session->has_poll && serial_reached(session->last_status.serial, serial);
}

/* As tact_status_text(). */
const char *session_status_text(const struct session *session);

static inline bool session_has_unread(const struct session *session)
{
	return !list_is_empty(&session->saved_rings) ||
	       (session->reader.ring && ring_head(&session->reader) != session->reader.tail);
}
