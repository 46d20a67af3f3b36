/* The mouse and touchscreens. */
#pragma once

#include <tact-local.h>

#include "sdl/api.h"

struct mouse {
	struct tact *tact;
	SDL_Window *window;
	int width, height; /* of the area in which SDL reports positions */
	int device;
	int touchscreen; /* 0 until the first finger */
};

void mouse_init(struct mouse *mouse, struct tact *tact, SDL_Window *window);

/* Measures the window again, and returns whether its size has changed. */
bool mouse_measure(struct mouse *mouse);

void mouse_take_motion(struct mouse *mouse, const SDL_Event *event);
void mouse_take_button(struct mouse *mouse, const SDL_Event *event);
void mouse_take_wheel(struct mouse *mouse, const SDL_Event *event);
void mouse_take_finger(struct mouse *mouse, const SDL_Event *event, enum tact_phase phase);
