/*
 * The effects that a program plays on one virtual device. On a pad they are mixed into its player's
 * two motors. On a joystick each is a force of the real device, which tactd paces and stops.
 */
#pragma once

#include <libevdev/libevdev.h>

#include "tactctl/run/machine.h"

struct played_effect {
	struct ff_effect effect;
	uint64_t start_us, end_us; /* both 0 while it is stopped */
};

struct force_slot {
	const struct played_effect *owner; /* or NULL */
	struct tact_force sent;
};

struct forces {
	struct played_effect effects[16];
	float gain, autocentre;
	/* As last sent. */
	bool rumbles;
	float sent_autocentre;
	struct force_slot slots[TACT_MAX_FORCES];
	uint64_t wake_us; /* when forces_update() must next be called, or NEVER */
};

/* Gives a virtual device the effects that the real one can play, or for NULL those of a pad. */
void forces_describe(struct libevdev *evdev, const struct real_device *joystick);

void forces_init(struct forces *forces);

/* Takes an event from the uinput descriptor, and answers it. The program is blocked until then. */
void forces_take_event(struct forces *forces, int uinput, const struct input_event *event,
		       uint64_t now_us);

/* tactd has stopped everything, as it does when the seat or the device goes, so it is sent again. */
void forces_restart(struct forces *forces);

/* Sends what is playing now: to a joystick, or for NULL to the player's pads. */
void forces_update(struct forces *forces, struct tact *tact, uint32_t player,
		   const struct real_device *joystick, uint64_t now_us);
