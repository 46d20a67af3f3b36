#include "libclient/base/names.h"

#include "common/util.h"

uint16_t *names_bucket(const struct names *names, const char *name)
{
	return names_probe(names, name_key_of(name), name);
}

static int grow(struct names *names)
{
	size_t bucket_count = MAX(2 * names->bucket_count, 32);
	char **list = reallocarray(names->list, bucket_count / 2, sizeof(*list));

	if (!list)
		return -ENOMEM;
	names->list = list;

	struct name_key *keys = reallocarray(names->keys, bucket_count / 2, sizeof(*keys));

	if (!keys)
		return -ENOMEM;
	names->keys = keys;

	uint16_t *buckets = calloc(bucket_count, sizeof(*buckets));

	if (!buckets)
		return -ENOMEM;
	free(names->buckets);
	names->buckets = buckets;
	names->bucket_count = bucket_count;
	for (size_t i = 0; i < names->count; i++)
		*names_bucket(names, list[i]) = (uint16_t)(i + 1);
	return 0;
}

int names_add(struct names *names, const char *name)
{
	if (2 * names->count >= names->bucket_count && grow(names) < 0)
		return -ENOMEM;

	char *copy = strdup(name);

	if (!copy)
		return -ENOMEM;
	names->keys[names->count] = name_key_of(name);
	names->list[names->count++] = copy;
	*names_bucket(names, name) = (uint16_t)names->count;
	return (int)names->count - 1;
}

void names_finish(struct names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->list[i]);
	free(names->list);
	free(names->keys);
	free(names->buckets);
	*names = (struct names){ 0 };
}

void names_truncate(struct names *names, size_t count)
{
	/* Remove the newest first: emptying its bucket cannot break the probe of an older name. */
	while (names->count > count) {
		char *name = names->list[--names->count];

		*names_bucket(names, name) = 0;
		free(name);
	}
}
