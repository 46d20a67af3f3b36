/* The pads and joysticks that are open: their input, and what the game asks of them. */
#pragma once

#include <tact-local.h>

#include "sdl/api.h"

#define MAX_PADS 32

enum { PAD_GYRO, PAD_ACCELEROMETER, PAD_SENSOR_COUNT };

struct pad {
	SDL_JoystickID id;
	SDL_Joystick *joystick;
	SDL_Gamepad *gamepad; /* NULL for a joystick whose controls SDL cannot name */
	int device;
	uint32_t player; /* for its lights */
	uint64_t sensor_times_us[PAD_SENSOR_COUNT]; /* of the last samples, by the pad's clock */
};

struct pads {
	struct tact *tact;
	bool started; /* SDL's subsystem */
	bool sensors_on;
	size_t count;
	struct pad items[MAX_PADS];
};

/* Opens those that are plugged in. Returns false, with SDL's error set, if there can be no pads. */
bool pads_init(struct pads *pads, struct tact *tact);
void pads_finish(struct pads *pads);

void pads_take_added(struct pads *pads, const SDL_Event *event);
void pads_take_removed(struct pads *pads, const SDL_Event *event);
void pads_take_battery(struct pads *pads, const SDL_Event *event);

/* Plays rumble, shows lights, and turns the sensors on while the game wants them. */
void pads_apply_requests(struct pads *pads);

void pad_take_button(struct pads *pads, const SDL_Event *event);
void pad_take_axis(struct pads *pads, const SDL_Event *event);
void pad_take_sensor(struct pads *pads, const SDL_Event *event);
void pad_take_finger(struct pads *pads, const SDL_Event *event);

/* A pad has these events too, but only a joystick that is no pad is read by them. */
bool joystick_is_raw(struct pads *pads, SDL_JoystickID id);
void joystick_take_button(struct pads *pads, const SDL_Event *event);
void joystick_take_axis(struct pads *pads, const SDL_Event *event);
void joystick_take_hat(struct pads *pads, const SDL_Event *event);
