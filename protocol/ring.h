/*
 * One writer and one reader, in memory that two processes share. The writer never overwrites and
 * never waits, and trusts nothing that the reader can write. Positions count bytes, and wrap.
 *
 * A weakly ordered CPU, such as an ARM, may reorder plain loads and stores. Three pairs forbid the
 * orders that would do harm:
 *
 * 1. The writer stores "head" with release, after the entries, and the reader loads it with
 *    acquire, before them. So an entry before the head is never seen half written. "serial" is
 *    stored after "head", so whoever sees a poll's serial also sees its entries.
 * 2. The reader stores "tail" with release, after its last look at the entries, and the writer loads
 *    it with acquire, before it reuses their room. So no entry is overwritten while it is read.
 * 3. The writer stores "head" and then looks at "wake". The reader sets "wake" and then looks at
 *    "head". With plain stores, each could miss the other's, and the reader would sleep on input.
 *    So both exchange "wake", and one of the exchanges comes first. If it is the reader's, the
 *    writer gets a 1 and wakes it. If it is the writer's, the reader's acquires all that the writer
 *    did before, and finds the new head.
 */
#pragma once

#include <stdatomic.h>

#include "common/util.h"
#include "protocol/entry.h"

#define RING_SIZE (UINT32_C(1) << 20)
#define KNOWN_STREAKS 8

/* An atomic that needs a lock would keep it in one process, where the other cannot see it. */
_Static_assert(ATOMIC_INT_LOCK_FREE == 2, "the ring needs lock-free atomics of 32 bits");

/* The daemon's to write. */
struct ring {
	_Atomic uint32_t head;
	_Atomic uint32_t serial; /* of the last poll, for a client that waits without reading */
	/* Where the last ENTRY_MOTION of each recent streak is, at its number modulo the length. */
	_Atomic uint32_t streak_ends[KNOWN_STREAKS];
	uint32_t reserved[6];
	alignas(8) unsigned char bytes[RING_SIZE];
};

/* The client's to write. */
struct ring_cursor {
	_Atomic uint32_t tail;
	_Atomic uint32_t wake; /* nonzero: the client sleeps, and wants a byte on its socket */
};

struct ring_writer {
	struct ring *ring;
	struct ring_cursor *cursor;
	uint32_t tail; /* the last believable value of the cursor */
	uint32_t head; /* visible to the reader */
	uint32_t end; /* written so far */
};

struct ring_reader {
	const struct ring *ring;
	struct ring_cursor *cursor;
	uint32_t tail;
};

/* Bytes that the reader has yet to read, as far as can be believed. */
uint32_t ring_unread(struct ring_writer *writer);

/* Whether entries of this total size will fit, none of them larger than "largest". */
bool ring_has_room(struct ring_writer *writer, size_t total, size_t largest);

/* Adds a zeroed entry for the caller to fill in, or gives NULL if there is no room. */
void *ring_append(struct ring_writer *writer, enum entry_type type, size_t size);

/*
 * Pads out the lap after a quarter of the ring, if the reader keeps up, so that the rest of the
 * ring is never touched and takes no memory. Until its next read, the reader has only that room.
 */
void ring_shorten_lap(struct ring_writer *writer);

/* Says that the entry just added, of this size, is now the last of its streak. */
static inline void ring_mark_streak(struct ring_writer *writer, uint16_t streak, uint32_t size)
{
	atomic_store_explicit(&writer->ring->streak_ends[streak % KNOWN_STREAKS],
			      writer->end - size, memory_order_relaxed);
}

/* Makes the entries visible together, and returns whether the reader must be woken. */
bool ring_commit(struct ring_writer *writer, uint32_t serial);

static inline uint32_t ring_head(const struct ring_reader *reader)
{
	return atomic_load_explicit(&reader->ring->head, memory_order_acquire);
}

/* The next entry before "head", or NULL. A damaged ring is skipped up to there. */
static inline const struct entry *ring_next(struct ring_reader *reader, uint32_t head)
{
	uint32_t waiting = head - reader->tail, offset = reader->tail % RING_SIZE;

	if (LIKELY(waiting >= sizeof(struct entry) && waiting <= RING_SIZE && offset % 8 == 0)) {
		const struct entry *entry = (const struct entry *)&reader->ring->bytes[offset];
		uint32_t size = entry->size;

		if (LIKELY(size >= sizeof(*entry) && size % 8 == 0 &&
			   size <= MIN(waiting, RING_SIZE - offset))) {
			reader->tail += size;
			return entry;
		}
	}
	reader->tail = head;
	return NULL;
}

/*
 * Moves on to the last ENTRY_MOTION of the streak that the reader is in. The mark is only a hint,
 * which may belong to a later streak or lie past "head". Then the reader takes each entry in turn.
 */
static inline void ring_skip_streak(struct ring_reader *reader, uint32_t head, uint16_t streak)
{
	uint32_t place = atomic_load_explicit(&reader->ring->streak_ends[streak % KNOWN_STREAKS],
					      memory_order_relaxed);
	struct ring_reader ahead = { .ring = reader->ring, .tail = place };

	if (UNLIKELY(place - reader->tail >= head - reader->tail))
		return;

	const struct entry *entry = ring_next(&ahead, head);

	if (LIKELY(entry && entry->type == ENTRY_MOTION &&
		   entry->size >= sizeof(struct entry_motion) &&
		   ((const struct entry_motion *)entry)->streak == streak))
		reader->tail = place;
}

/* Gives the writer back the room of the entries read. */
void ring_release(struct ring_reader *reader);

/* Asks to be woken by the next commit. Look at the ring once more before sleeping. */
void ring_request_wake(struct ring_reader *reader);
