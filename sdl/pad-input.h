/* The controls and sensors of the open pads. */
#pragma once

#include "sdl/pads.h"

void pad_take_button(struct pads *pads, const SDL_Event *event);
void pad_take_axis(struct pads *pads, const SDL_Event *event);
void pad_take_sensor(struct pads *pads, const SDL_Event *event);
void pad_take_finger(struct pads *pads, const SDL_Event *event);

/* A pad has these events too, but only a joystick that is no pad is read by them. */
bool joystick_is_raw(struct pads *pads, SDL_JoystickID id);
void joystick_take_button(struct pads *pads, const SDL_Event *event);
void joystick_take_axis(struct pads *pads, const SDL_Event *event);
void joystick_take_hat(struct pads *pads, const SDL_Event *event);
