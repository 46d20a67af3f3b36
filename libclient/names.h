/* Names numbered in the order of their arrival, with a hash index for the queries of each frame. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* All zeros is empty. */
struct names {
	char **list;
	size_t count;
	uint16_t *buckets; /* a name's number plus one, or 0 */
	size_t bucket_count; /* a power of two, and twice the room in list */
};

/* The name's number, or -ENOENT. NULL is never found. */
int names_find(const struct names *names, const char *name);

/* Copies a name that is not yet there and returns its number, or -ENOMEM. */
int names_add(struct names *names, const char *name);

void names_finish(struct names *names);

/* Forgets all but the first names. */
void names_truncate(struct names *names, size_t count);
