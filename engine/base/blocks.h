/*
 * Private blocks of memory, each found by the address of its owner. They let a kind of input keep
 * state on the engine, a device or a client, without those structs having a field for it.
 */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

#define MAX_BLOCKS 16

struct block {
	const void *owner;
	void *memory;
};

/* All zeros has no blocks. */
struct blocks {
	size_t count;
	struct block items[MAX_BLOCKS];
};

/* Adds a zeroed block, unless the size is 0. False if memory runs out. */
bool blocks_add(struct blocks *blocks, const void *owner, size_t size);
void blocks_finish(struct blocks *blocks);

/* The owner must have a block here. */
static inline void *blocks_find(const struct blocks *blocks, const void *owner)
{
	const struct block *block = blocks->items;

	while (block->owner != owner)
		block++;
	assert(block < blocks->items + blocks->count);
	return block->memory;
}
