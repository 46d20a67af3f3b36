/* Turns libinput's events into tact's. */
#pragma once

#include <libinput.h>

#include "daemon/evdev/stream.h"

/* The user data of a libinput device. The events of a device without any are dropped. */
struct libinput_target {
	struct stream *stream;
	struct tact_vector fingers[TACT_MAX_CONTACTS]; /* the last position in each slot */
};

/* Reads all that waits, on every device. Returns whether there was any input. */
bool libinput_events_read(struct libinput *libinput);
