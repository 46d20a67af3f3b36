/* GLFW has no events for pads, so each poll compares their state with the last. */
#pragma once

#include <GLFW/glfw3.h>
#include <tact-local.h>

#define JOYSTICK_BUTTONS 56
#define JOYSTICK_AXES 16
#define JOYSTICK_HATS 4

struct pad {
	int device; /* 0 while there is none in this place */
	bool is_gamepad;
	char guid[33];
	float values[JOYSTICK_BUTTONS + JOYSTICK_AXES + 2 * JOYSTICK_HATS];
};

/* All zeros has none. */
struct pads {
	struct pad items[GLFW_JOYSTICK_LAST + 1];
	unsigned polls;
};

void pads_poll(struct pads *pads, struct tact *tact);
