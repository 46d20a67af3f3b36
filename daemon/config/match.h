/* Which sections apply to a device, and what they add up to. */
#pragma once

#include "daemon/config/settings.h"

bool section_matches(const struct device_settings *section, const struct device_info *info);

/* Whether two sections say in the same words which devices they are for. */
bool sections_match_alike(const struct device_settings *a, const struct device_settings *b);

/* The kind that "treat-as" gives, or TACT_DEVICE_NONE. */
uint32_t settings_treat_as(const struct device_settings *device);

/* The defaults, with each matching section laid over them in the order of the file. */
struct device_settings settings_for_device(const struct settings *settings,
					   const struct device_info *info);

/* Calibration, then rotation, then region, as one matrix. */
void settings_matrix(const struct device_settings *device, float matrix[6]);
