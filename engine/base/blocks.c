#include "engine/base/blocks.h"

#include <stdlib.h>

bool blocks_add(struct blocks *blocks, const void *owner, size_t size)
{
	if (!size)
		return true;

	void *memory = calloc(1, size);

	if (!memory)
		return false;
	assert(blocks->count < MAX_BLOCKS);
	blocks->items[blocks->count].owner = owner;
	blocks->items[blocks->count++].memory = memory;
	return true;
}

void blocks_finish(struct blocks *blocks)
{
	while (blocks->count)
		free(blocks->items[--blocks->count].memory);
}
