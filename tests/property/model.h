/* What a game should hear, worked out the slow and obvious way. It shares no code with tact. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { JUMP, RIGHT, SAVE, BACK, FIRE, ACTION_COUNT };
enum { SPACE, W, A, S, D, CTRL, KEYS, SOUTH = KEYS, CLICK, BUTTON_COUNT };
enum { KEYBOARD, SECOND_KEYBOARD, PAD, MOUSE, DEVICE_COUNT };

#define MAP_COUNT 2
#define BINDING_COUNT 7

struct model_binding {
	int action, button, sign;
	bool with_ctrl;
};

extern const struct model_binding model_maps[MAP_COUNT][BINDING_COUNT];

struct totals {
	unsigned presses[ACTION_COUNT], releases[ACTION_COUNT], cancels[ACTION_COUNT];
	long motion;
};

struct model {
	enum { UP, DOWN, DOWN_AS_CHORD, DOWN_UNHEARD } buttons[DEVICE_COUNT][BUTTON_COUNT];
	int map;
	bool seatless, typing;
	bool held[ACTION_COUNT], reported[ACTION_COUNT];
	struct totals totals;
};

void model_button(struct model *model, int device, int button, bool down);
void model_motion(struct model *model, int counts);
void model_unplug(struct model *model, int device);

/* Call after changing map, seatless or typing. */
void model_refocus(struct model *model);
