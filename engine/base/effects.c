#include "engine/base/effects.h"

void effects_add(struct effect_queue *queue, struct effect effect)
{
	struct effect *items =
		array_grow(queue->items, queue->count, &queue->capacity, sizeof(effect));

	if (!items)
		return;
	queue->items = items;
	items[queue->count++] = effect;
}

bool effects_take(struct effect_queue *queue, struct effect *effect)
{
	if (queue->taken == queue->count) {
		queue->taken = queue->count = 0;
		return false;
	}
	*effect = queue->items[queue->taken++];
	return true;
}

void effects_finish(struct effect_queue *queue)
{
	free(queue->items);
}
