#include "protocol/ring.h"

#define SHORT_LAP (RING_SIZE / 4)

uint32_t ring_unread(struct ring_writer *writer)
{
	uint32_t tail = atomic_load_explicit(&writer->cursor->tail, memory_order_acquire);

	if (tail - writer->tail <= writer->head - writer->tail)
		writer->tail = tail;
	return writer->head - writer->tail;
}

static bool fits(struct ring_writer *writer, size_t size)
{
	/* The cursor is on a cache line that the reader writes, so look only when it matters. */
	if (size > RING_SIZE - (writer->end - writer->tail))
		ring_unread(writer);
	return size <= RING_SIZE - (writer->end - writer->tail);
}

bool ring_has_room(struct ring_writer *writer, size_t total, size_t largest)
{
	return fits(writer, total + entry_padded_size(largest));
}

static struct entry *place(struct ring_writer *writer, enum entry_type type, size_t size)
{
	struct entry *entry = (struct entry *)&writer->ring->bytes[writer->end % RING_SIZE];

	*entry = (struct entry){ .type = type, .size = (uint32_t)size };
	writer->end += (uint32_t)size;
	return entry;
}

void *ring_append(struct ring_writer *writer, enum entry_type type, size_t size)
{
	size_t before_wrap = RING_SIZE - writer->end % RING_SIZE;

	/* An entry is never split, so the reader can use it in place. */
	size = entry_padded_size(size);
	if (!fits(writer, size > before_wrap ? size + before_wrap : size))
		return NULL;
	if (size > before_wrap)
		place(writer, ENTRY_PADDING, before_wrap);

	struct entry *entry = place(writer, type, size);

	memset(entry + 1, 0, size - sizeof(*entry));
	return entry;
}

void ring_shorten_lap(struct ring_writer *writer)
{
	uint32_t offset = writer->head % RING_SIZE, written = writer->end - writer->head;

	if (offset >= SHORT_LAP && offset + written < RING_SIZE && ring_unread(writer) == 0)
		place(writer, ENTRY_PADDING, RING_SIZE - offset - written);
}

bool ring_commit(struct ring_writer *writer, uint32_t serial)
{
	writer->head = writer->end;
	atomic_store_explicit(&writer->ring->head, writer->head, memory_order_release);
	atomic_store_explicit(&writer->ring->serial, serial, memory_order_release);
	return atomic_exchange(&writer->cursor->wake, 0);
}

void ring_request_wake(struct ring_reader *reader)
{
	atomic_exchange(&reader->cursor->wake, 1); /* a store would not do: see ring.h */
}

void ring_release(struct ring_reader *reader)
{
	atomic_store_explicit(&reader->cursor->tail, reader->tail, memory_order_release);
}
