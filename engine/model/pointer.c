#include "engine/model/pointer.h"

#include "common/util.h"
#include "protocol/request.h"

void pointers_init(struct pointers *pointers)
{
	*pointers = (struct pointers){
		.position = { DEFAULT_WIDTH / 2.0, DEFAULT_HEIGHT / 2.0 },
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

void pointers_move_to(struct pointers *pointers, double x, double y)
{
	pointers->position = pointers_confine(pointers, x, y);
}

void pointers_resize(struct pointers *pointers, uint32_t width, uint32_t height)
{
	double x = pointers->position.x * width / pointers->width;
	double y = pointers->position.y * height / pointers->height;

	pointers->width = width;
	pointers->height = height;
	pointers_move_to(pointers, x, y);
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
	for (size_t i = 0; i < pointers->blocker_count; i++) {
		const struct tact_rect *rect = &pointers->blockers[i];

		if (position.x >= rect->x && position.x < (double)rect->x + rect->width &&
		    position.y >= rect->y && position.y < (double)rect->y + rect->height)
			return true;
	}
	return false;
}
