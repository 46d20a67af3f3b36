/* The mapping of a pad that no line describes, from the kernel's names for its controls. */
#pragma once

#include "daemon/gamepad/mapping.h"
#include "protocol/control.h"

/* False for a device that does not call itself a gamepad. "driver" may be NULL. */
bool pad_convention(struct mapping *mapping, const struct control_set *controls,
		    const struct tact_device *device, const char *driver);

/* The same for a node that has only some of a pad's controls. False if it has none. */
bool pad_convention_partial(struct mapping *mapping, const struct control_set *controls,
			    const struct tact_device *device, const char *driver);

/*
 * Z and RZ are the triggers of some pads and the right stick of others, and only where they rest
 * tells which. This gives the mapping that pad_convention() did not choose, or false if there is no
 * doubt.
 */
bool pad_convention_alternative(struct mapping *mapping, const struct control_set *controls,
				const struct tact_device *device, const char *driver);
