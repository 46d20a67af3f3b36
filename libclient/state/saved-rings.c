#include "libclient/state/saved-rings.h"

#include <errno.h>

#include "libclient/base/error.h"

#define MAX_SAVED_RINGS 64

static size_t count_saved(const struct list *saved)
{
	size_t count = 0;

	for (const struct list *link = saved->next; link != saved; link = link->next)
		count++;
	return count;
}

int saved_rings_add(struct list *saved, struct ring_reader *reader)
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
