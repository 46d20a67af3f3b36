#include "engine/model/pointer.h"

#include "common/util.h"
#include "protocol/request.h"

void pointers_init(struct pointers *pointers)
{
	*pointers = (struct pointers){
		.positions[0] = { DEFAULT_WIDTH / 2.0, DEFAULT_HEIGHT / 2.0 },
		.width = DEFAULT_WIDTH,
		.height = DEFAULT_HEIGHT,
	};
}

void pointers_finish(struct pointers *pointers)
{
	free(pointers->blockers);
}

static double confine(double position, uint32_t size)
{
	return position > 0 ? MIN(position, size - 1) : 0;
}

struct position pointers_confine(const struct pointers *pointers, double x, double y)
{
	return (struct position){ confine(x, pointers->width), confine(y, pointers->height) };
}

void pointers_move_to(struct pointers *pointers, uint32_t player, double x, double y)
{
	pointers->positions[player] = pointers_confine(pointers, x, y);
}

void pointers_split(struct pointers *pointers)
{
	for (size_t player = 1; player < POINTER_COUNT; player++)
		pointers->positions[player] = pointers->positions[0];
	pointers->split = true;
}

void pointers_resize(struct pointers *pointers, uint32_t width, uint32_t height)
{
	uint32_t old_width = pointers->width, old_height = pointers->height;

	pointers->width = width;
	pointers->height = height;
	for (uint32_t player = 0; player < POINTER_COUNT; player++)
		pointers_move_to(pointers, player,
				 pointers->positions[player].x * width / old_width,
				 pointers->positions[player].y * height / old_height);
}

bool pointers_set_blockers(struct pointers *pointers, const struct tact_rect *rects, size_t count)
{
	struct tact_rect *blockers = reallocarray(pointers->blockers, count + 1, sizeof(*rects));

	if (!blockers)
		return false;
	pointers->blockers = memcpy(blockers, rects, count * sizeof(*rects));
	pointers->blocker_count = count;
	return true;
}

bool pointers_blocked_at(const struct pointers *pointers, struct position position)
{
	for (size_t i = 0; !pointers->captured && i < pointers->blocker_count; i++) {
		const struct tact_rect *rect = &pointers->blockers[i];

		if (position.x >= rect->x && position.x < (double)rect->x + rect->width &&
		    position.y >= rect->y && position.y < (double)rect->y + rect->height)
			return true;
	}
	return false;
}
