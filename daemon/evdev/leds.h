/* A pad's lights in sysfs, as each driver names them. It blocks, so it belongs on a worker. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct leds_task {
	bool sets_player, sets_colour;
	uint32_t player, colour;

	/* The outcome. */
	uint32_t flags; /* TACT_DEVICE_HAS_LIGHT and TACT_DEVICE_HAS_PLAYER_LIGHTS */
	int error; /* the errno of a write that failed, or 0 */
};

/* Finds the lights of the hardware at this path, and sets those that the task asks for. */
void leds_run(const char *parent, struct leds_task *task);
