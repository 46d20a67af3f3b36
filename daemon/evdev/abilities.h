/* What an open node can do, and what sort of controller it is. No I/O. */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/evdev/node-config.h"

struct abilities {
	uint32_t flags; /* enum tact_device_flags */
	uint32_t forces; /* as in struct tact_device */
	uint32_t options; /* enum device_option */
};

struct abilities abilities_find(const struct libevdev *evdev, const struct node_config *config);

/* The kernel's code for an enum tact_force_type: a type of effect, or a periodic one's waveform. */
uint16_t force_code(uint32_t type);
