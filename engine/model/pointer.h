/* Where a client's pointer is, and the rectangles of its blocking UI. */
#pragma once

#include <tact.h>

struct position {
	double x, y;
};

struct pointers {
	struct position position;
	uint32_t width, height; /* of the viewport */
	struct tact_rect *blockers;
	size_t blocker_count;
};

void pointers_init(struct pointers *pointers);
void pointers_finish(struct pointers *pointers);

/* The pointer keeps its relative place. */
void pointers_resize(struct pointers *pointers, uint32_t width, uint32_t height);

/* The nearest position that is inside the viewport. */
struct position pointers_confine(const struct pointers *pointers, double x, double y);
void pointers_move_to(struct pointers *pointers, double x, double y);

/* False if memory runs out, and then the old blockers stay. */
bool pointers_set_blockers(struct pointers *pointers, const struct tact_rect *rects, size_t count);
bool pointers_blocked_at(const struct pointers *pointers, struct position position);

static inline bool pointers_blocked(const struct pointers *pointers)
{
	return pointers->blocker_count && pointers_blocked_at(pointers, pointers->position);
}
