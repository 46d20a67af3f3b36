#include "libclient/state/session.h"

#include "common/utf8.h"

void session_init(struct session *session)
{
	list_init(&session->saved_rings);
	session_end(session);
}

void session_finish(struct session *session)
{
	saved_rings_clear(&session->saved_rings);
}

void session_begin(struct session *session)
{
	session->status = TACT_STATUS_CONNECTING;
}

void session_accept(struct session *session, const struct ring *ring, struct ring_cursor *cursor,
		    uint32_t client_id)
{
	session->reader = (struct ring_reader){ .ring = ring, .cursor = cursor };
	session->client_id = client_id;
}

void session_end(struct session *session)
{
	session->status = TACT_STATUS_NO_DAEMON;
	session->client_id = 0;
	session->reader = (struct ring_reader){ 0 };
	session->last_poll = (struct entry_poll){ 0 };
}

int session_make_room(struct session *session)
{
	struct ring_reader *reader = &session->reader;

	if (!reader->ring || ring_head(reader) - reader->tail < RING_SIZE / 4)
		return 0;

	int error = saved_rings_add(&session->saved_rings, reader);

	return error ? error : 1;
}

void session_set_failure(struct session *session, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format(session->failure, sizeof(session->failure), format, arguments);
	va_end(arguments);
}

const char *session_status_text(const struct session *session)
{
	static const char *const texts[] = {
		[TACT_STATUS_FOCUSED] = "this client has the seat",
		[TACT_STATUS_CONNECTING] = "waiting for tactd to answer",
		[TACT_STATUS_NOT_REQUESTED] = "this client has not asked for the seat",
		[TACT_STATUS_SEAT_TAKEN] = "another client has the seat",
		[TACT_STATUS_SEAT_PINNED] = "a launcher has pinned the seat",
		[TACT_STATUS_OTHER_VT] = "another virtual terminal is in front",
		[TACT_STATUS_LAPSED] = "the seat lapsed because input lay unread; ask for it again",
		[TACT_STATUS_EMERGENCY] =
			"Ctrl+Alt+Backspace gave input back to the console; ask for the seat again",
		[TACT_STATUS_RESTORING] = "tactd has restarted, and waits for the last seat holder",
	};

	if (session->status == TACT_STATUS_NO_DAEMON)
		return session->failure;
	if ((size_t)session->status >= LENGTH(texts))
		return "this client does not have the seat";
	return texts[session->status];
}
