/* Which sections apply to a device, and what they add up to. */
#pragma once

#include "daemon/config/settings.h"

/* The defaults, with each matching section laid over them in the order of the file. */
struct device_settings settings_for_device(const struct settings *settings,
					   const struct device_info *info);

/* Calibration, then rotation, then region, as one matrix. */
void settings_matrix(const struct device_settings *device, float matrix[6]);
