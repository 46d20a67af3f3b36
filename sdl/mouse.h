/*
 * The mouse and touchscreens. Motions that follow each other within a millisecond are fed as one,
 * since the engine would fold them anyway.
 */
#pragma once

#include <tact-local.h>

#include "sdl/api.h"

struct mouse {
	struct tact *tact;
	SDL_Window *window;
	int width, height; /* of the area in which SDL reports positions */
	SDL_FPoint scale; /* from SDL's motion to counts */
	int device;
	struct motion {
		bool waiting;
		uint64_t time_us;
		float x, y, dx, dy;
	} motion;
	int touchscreen; /* 0 until the first finger */
};

void mouse_init(struct mouse *mouse, struct tact *tact, SDL_Window *window);

/* Measures the window again, and returns whether its size has changed. */
bool mouse_measure(struct mouse *mouse);

/* Keeps SDL's relative mode and tact's captured pointer in step, whichever the game sets. */
void mouse_follow_capture(const struct mouse *mouse, struct tact *tact);

/* Moves the desktop's cursor to where the game has warped the pointer. */
void mouse_follow_warp(const struct mouse *mouse);

/* Adds a motion to the one that is waiting, or returns false if it has to be a new one. */
bool mouse_merge_motion(struct mouse *mouse, const SDL_Event *event, uint64_t time_us);

/* Keeps a motion for mouse_flush(). None may be waiting. */
void mouse_take_motion(struct mouse *mouse, const SDL_Event *event, uint64_t time_us);
void mouse_flush(struct mouse *mouse);

void mouse_take_button(struct mouse *mouse, const SDL_Event *event);
void mouse_take_wheel(struct mouse *mouse, const SDL_Event *event);
void mouse_take_finger(struct mouse *mouse, const SDL_Event *event, enum tact_phase phase);
