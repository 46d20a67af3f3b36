#include "libclient/names.h"

#include <errno.h>

#include "protocol/util.h"

static size_t hash(const char *name)
{
	uint32_t sum = 0;

	while (*name)
		sum = sum * 33 + (unsigned char)*name++;
	return sum * 0x9e3779b1U >> 16;
}

/* The bucket that has the name, or the empty one where it would go. */
static uint16_t *find_bucket(const struct names *names, const char *name)
{
	for (size_t i = hash(name);; i++) {
		uint16_t *bucket = &names->buckets[i & (names->bucket_count - 1)];

		if (!*bucket || strcmp(names->list[*bucket - 1], name) == 0)
			return bucket;
	}
}

int names_find(const struct names *names, const char *name)
{
	uint16_t found = name && names->count ? *find_bucket(names, name) : 0;

	return found ? found - 1 : -ENOENT;
}

static int grow(struct names *names)
{
	size_t bucket_count = MAX(2 * names->bucket_count, 32);
	char **list = reallocarray(names->list, bucket_count / 2, sizeof(*list));

	if (!list)
		return -ENOMEM;
	names->list = list;

	uint16_t *buckets = calloc(bucket_count, sizeof(*buckets));

	if (!buckets)
		return -ENOMEM;
	free(names->buckets);
	names->buckets = buckets;
	names->bucket_count = bucket_count;
	for (size_t i = 0; i < names->count; i++)
		*find_bucket(names, list[i]) = (uint16_t)(i + 1);
	return 0;
}

int names_add(struct names *names, const char *name)
{
	if (2 * names->count >= names->bucket_count && grow(names) < 0)
		return -ENOMEM;

	char *copy = strdup(name);

	if (!copy)
		return -ENOMEM;
	names->list[names->count++] = copy;
	*find_bucket(names, name) = (uint16_t)names->count;
	return (int)names->count - 1;
}

void names_finish(struct names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->list[i]);
	free(names->list);
	free(names->buckets);
	*names = (struct names){ 0 };
}

void names_truncate(struct names *names, size_t count)
{
	/* Newest first, since no older name's search passes over a newer one's bucket. */
	while (names->count > count) {
		char *name = names->list[--names->count];

		*find_bucket(names, name) = 0;
		free(name);
	}
}
