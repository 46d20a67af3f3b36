#include "libclient/state/session.h"

#include <errno.h>

#include "common/utf8.h"
#include "libclient/base/error.h"

#define MAX_SAVED_RINGS 64

static size_t count_saved(const struct list *saved)
{
	size_t count = 0;

	for (const struct list *link = saved->next; link != saved; link = link->next)
		count++;
	return count;
}

/* Moves all that is unread to the end of the list. Returns 0 or a negative errno. */
static int saved_rings_add(struct list *saved, struct ring_reader *reader)
{
	if (count_saved(saved) == MAX_SAVED_RINGS)
		return fail(-ENOBUFS, "too much input is waiting; call tact_update() to read it");

	struct saved_ring *copy = malloc(sizeof(*copy));
	uint32_t head = ring_head(reader), size = 0;

	if (!copy)
		return fail(-ENOMEM, "out of memory");
	for (const struct entry *entry; (entry = ring_next(reader, head));) {
		uint32_t entry_size = entry->size;

		if (entry->type != ENTRY_PADDING && entry_size <= RING_SIZE - size) {
			memcpy(copy->ring.bytes + size, entry, entry_size);
			size += entry_size;
		}
	}
	ring_release(reader);
	memset(&copy->ring, 0, offsetof(struct ring, bytes));
	atomic_init(&copy->ring.head, size);
	copy->reader = (struct ring_reader){ .ring = &copy->ring };
	list_append(saved, &copy->link);
	return 0;
}

void saved_rings_clear(struct list *saved)
{
	LIST_FOR_EACH_SAFE(struct saved_ring, copy, saved, link)
		free(copy);
	list_init(saved);
}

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
	session->has_poll = false;
	session->end_us = session->poll_count = 0;
	session->counted = (struct counted_motion){ 0 };
	session->last_status = (struct client_status){ 0 };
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
