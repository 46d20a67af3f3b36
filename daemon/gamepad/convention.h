/* The mapping of a pad that no line describes, from the kernel's names for its controls. */
#pragma once

#include "daemon/gamepad/mapping.h"
#include "protocol/control.h"

/* False for a device that does not call itself a gamepad. "driver" may be NULL. */
bool pad_convention(struct mapping *mapping, const struct control_set *controls,
		    const struct tact_device *device, const char *driver);
