/* Feeds SDL2's keys, text, mouse, fingers and pads to libtact-local, and plays its rumbles. */
#pragma once

#include <SDL.h>
#include <tact-local.h>

#define MAX_PADS 8

struct sdl_input {
	struct tact *input;
	float width, height; /* of the window */
	int keyboard, pointer, screen;
	struct pad {
		SDL_GameController *controller;
		int device;
	} pads[MAX_PADS];
};

/* SDL_Quit() and tact_disconnect() undo it. */
void sdl_input_init(struct sdl_input *sdl, struct tact *input, float width, float height);

/* Takes SDL's events, and moves tact's clock to SDL's. False when the window is closed. */
bool sdl_input_pump(struct sdl_input *sdl);
