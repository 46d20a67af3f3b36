/* The pads that SDL knew when tactd was built. */
#pragma once

#include "daemon/gamepad/database.h"

size_t known_pads_count(void);

/* As pad_database_find(). With "exact", only a line for the device's very version counts. */
bool known_pads_find(const struct tact_device *device, bool exact, struct mapping *mapping);
