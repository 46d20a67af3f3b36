/* What the engine wants done to hardware. It does no I/O, so its owner takes these and acts. */
#pragma once

#include "engine/engine.h"

/* All zeros is empty. */
struct effect_queue {
	struct effect *items;
	size_t count, capacity, taken;
};

/* The effect is dropped if memory runs out. */
void effects_add(struct effect_queue *queue, struct effect effect);
bool effects_take(struct effect_queue *queue, struct effect *effect);
void effects_finish(struct effect_queue *queue);
