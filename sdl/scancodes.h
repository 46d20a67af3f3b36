#pragma once

#include "sdl/api.h"

/* Returns the KEY_* code at this position, or 0 for a key that Linux does not have. */
uint32_t scancode_control(SDL_Scancode scancode);
