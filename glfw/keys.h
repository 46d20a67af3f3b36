#pragma once

#include <stdint.h>

/* Returns the KEY_* code at the position of one of GLFW's keys, or 0 if there is none. */
uint32_t key_control(int key, int scancode);
