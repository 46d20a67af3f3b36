/* A list of names, numbered in the order in which they were added, with a hash index. */
#pragma once

#include <errno.h>

#include "common/util.h"

#define NAME_WORD sizeof(uint64_t)
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/*
 * A name's first and last eight bytes, which may overlap. With the length they identify any name of
 * up to 16 bytes, so most lookups compare three integers and no strings.
 */
struct name_key {
	uint64_t head, tail;
	size_t length;
};

/* All zeros is empty. */
struct names {
	char **list;
	struct name_key *keys; /* one for each name */
	size_t count;
	uint16_t *buckets; /* a name's number plus one, or 0 */
	size_t bucket_count; /* a power of two, and twice the room in list */
};

/* Copies a name that is not yet there and returns its number, or -ENOMEM. */
int names_add(struct names *names, const char *name);

void names_finish(struct names *names);

/* Keeps the first "count" names and removes the rest. */
void names_truncate(struct names *names, size_t count);

static inline uint64_t name_load(const char *bytes, size_t size)
{
	uint64_t word = 0;

	memcpy(&word, bytes, size);
	return word;
}

static inline struct name_key name_key_of(const char *name)
{
	size_t length = strlen(name);

	if (length >= NAME_WORD)
		return (struct name_key){ name_load(name, NAME_WORD),
					  name_load(name + length - NAME_WORD, NAME_WORD), length };
	if (length >= 4)
		return (struct name_key){ name_load(name, 4), name_load(name + length - 4, 4),
					  length };
	return (struct name_key){ length ? name_load(name, 2) : 0,
				  name_load(name + length - !!length, 1), length };
}

/*
 * The bucket that has the name, or the empty one where it would go. "whole" is the name, or NULL if
 * the key alone identifies it. The first bucket comes from the top bits of the hash, because only
 * those depend on every byte.
 */
static inline uint16_t *names_probe(const struct names *names, struct name_key key,
				    const char *whole)
{
	uint64_t sum = key.head;

	for (size_t i = NAME_WORD; whole && i + NAME_WORD < key.length; i += NAME_WORD)
		sum = (sum ^ sum >> 32) * GOLDEN_RATIO + name_load(whole + i, NAME_WORD);
	sum = (sum + 2 * key.tail) * GOLDEN_RATIO; /* doubled, since it may equal the head */
	for (size_t i = (size_t)((sum >> 32) * names->bucket_count >> 32);;
	     i = (i + 1) & (names->bucket_count - 1)) {
		uint16_t *bucket = &names->buckets[i];

		if (!*bucket)
			return bucket;

		const struct name_key *known = &names->keys[*bucket - 1];

		if (known->head == key.head && known->tail == key.tail &&
		    known->length == key.length &&
		    (!whole || strcmp(names->list[*bucket - 1], whole) == 0))
			return bucket;
	}
}

/* The same for a name of any length. */
uint16_t *names_bucket(const struct names *names, const char *name);

/* The name's number, or -ENOENT. NULL is never found. Inline, since every query does this. */
static ALWAYS_INLINE int names_find(const struct names *names, const char *name)
{
	if (!name || !names->count)
		return -ENOENT;

	struct name_key key = name_key_of(name);
	uint16_t found = *(key.length <= 2 * NAME_WORD ? names_probe(names, key, NULL) :
							 names_bucket(names, name));

	return found ? found - 1 : -ENOENT;
}
