#include "daemon/server/unread.h"

/* The client writes its cursor, so reading that for every poll would cost a cache miss. */
#define CHECK_INTERVAL_US (100 * US_PER_MS)

static bool is_unread(struct input_mark mark, const struct shared *shared)
{
	uint32_t head = shared->ring->head;

	return mark.time_us && head - shared->cursor->tail > head - mark.head;
}

void unread_note_input(struct unread *unread, const struct shared *shared, uint64_t now_us)
{
	unread->newest = (struct input_mark){ shared->ring->head, now_us };
	if (now_us - unread->older.time_us >= CHECK_INTERVAL_US &&
	    !is_unread(unread->older, shared))
		unread->older = unread->newest;
}

uint64_t unread_age_us(const struct unread *unread, const struct shared *shared, uint64_t now_us)
{
	if (is_unread(unread->older, shared))
		return now_us - unread->older.time_us;
	return is_unread(unread->newest, shared) ? now_us - unread->newest.time_us : 0;
}
