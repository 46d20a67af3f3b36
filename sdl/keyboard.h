/*
 * Keys and text. The desktop's layout makes the text, and the engine makes the key repeats.
 *
 * SDL lets go of every key just before it says that the window has lost the focus. Those releases
 * must read as cancels, so a release waits until the next event shows which kind it is.
 */
#pragma once

#include "sdl/clock.h"

struct keyboard {
	struct host_clock *clock;
	int device;
	bool text_started;
	bool in_shortcut; /* as of the last key event */
	size_t release_count;
	struct {
		uint64_t time_us;
		uint32_t control;
	} releases[SDL_SCANCODE_COUNT];
};

void keyboard_init(struct keyboard *keyboard, struct host_clock *clock);

/* Keeps a release for keyboard_flush(). */
void keyboard_take_release(struct keyboard *keyboard, const SDL_Event *event);
void keyboard_flush(struct keyboard *keyboard);

void keyboard_take_press(struct keyboard *keyboard, const SDL_Event *event);
void keyboard_take_text(struct keyboard *keyboard, const SDL_Event *event);

/* Makes text of a press for which SDL made none. */
void keyboard_type_key(struct keyboard *keyboard, const SDL_Event *event);

/* Starts SDL's text input, and with it any on-screen keyboard, or stops it if this started it. */
void keyboard_set_text_input(struct keyboard *keyboard, SDL_Window *window, bool on);
