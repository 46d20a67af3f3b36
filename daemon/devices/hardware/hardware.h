/* Real devices and the console, as the rest of daemon/devices sees them. */
#pragma once

#include "daemon/devices/state.h"

/* Sets devices->hardware, queues the console and the devices already there, and logs a failure. */
int hardware_create(struct devices *devices, sd_event *loop);
void hardware_destroy(struct hardware *hardware);

/* Follows a change of devices->settings. */
void hardware_reconfigure(struct hardware *hardware);
