/* The effects that a program plays on one virtual pad, mixed into that player's two motors. */
#pragma once

#include <linux/input.h>
#include <tact.h>

struct played_effect {
	struct ff_effect effect;
	uint64_t start_us, end_us; /* both 0 while it is stopped */
};

struct motors {
	struct played_effect effects[16];
	float gain;
	float strong, weak; /* as last sent */
	uint64_t wake_us; /* when motors_update() must next be called, or NEVER */
};

void motors_init(struct motors *motors);

/* Answers what waits on a pad's uinput descriptor. The program is blocked until then. */
void motors_serve(struct motors *motors, int uinput, uint64_t now_us);

/* Sends the player's pads what is playing now. */
void motors_update(struct motors *motors, struct tact *tact, uint32_t player, uint64_t now_us);
