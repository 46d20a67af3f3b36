/* Which sections apply to a device, and what they add up to. */
#pragma once

#include "daemon/config/keys.h"

/* What a section can ask of a device, beside its name, ids, port and serial. */
struct device_marks {
	uint32_t kind; /* as tact finds it, before the settings change it */
	bool is_guessed; /* a joystick that is taken for a pad, so it is of both kinds */
	char driver[32];
	struct control_set controls;
};

struct subject {
	struct device_info info;
	struct device_marks marks;
	char ids[16];
};

void subject_init(struct subject *subject, const struct device_info *info,
		  const struct device_marks *marks);

/* For one key that says which devices are meant. */
bool key_matches(const struct key *key, const char *value, const struct subject *subject);
bool section_matches(const struct device_settings *section, const struct subject *subject);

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
					   const struct subject *subject);

/* Calibration, then rotation, then region, as one matrix. */
void settings_matrix(const struct device_settings *device, float matrix[6]);
