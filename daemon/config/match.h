/* Which sections apply to a device, and what they add up to. */
#pragma once

#include "daemon/config/settings.h"

bool section_matches(const struct device_settings *section, const struct device_info *info);

/* Whether two sections say in the same words which devices they are for. */
bool sections_match_alike(const struct device_settings *a, const struct device_settings *b);

/* What sort of controller a device is, where its kind does not say. */
enum device_form {
	FORM_UNKNOWN,
	FORM_PLAIN, /* just its kind */
	FORM_WHEEL,
	FORM_PEDALS, /* or other levers */
	FORM_GUN,
};

/* The form that "treat-as" gives. */
enum device_form settings_form(const struct device_settings *device);

/* Adds the flags and options of a form. */
void form_apply(enum device_form form, struct device_info *info);

/* The kind that "treat-as" gives, or TACT_DEVICE_NONE. */
uint32_t settings_treat_as(const struct device_settings *device);

/* The defaults, with each matching section laid over them in the order of the file. */
struct device_settings settings_for_device(const struct settings *settings,
					   const struct device_info *info);

/* Calibration, then rotation, then region, as one matrix. */
void settings_matrix(const struct device_settings *device, float matrix[6]);
