/*
 * What is known of particular models and drivers. It is data, in the settings' syntax: the files in
 * share/tact/devices, of which tactd holds a copy for when it runs without being installed.
 */
#pragma once

#include "daemon/config/match.h"
#include "daemon/gamepad/mapping.h"

/* One key of a section, with its value as struct device_settings has it. */
struct fact {
	const struct key *key;
	void *value;
};

/* A section, in a small part of the memory that a struct device_settings takes. */
struct model {
	char *origin; /* such as: 20-pads.ini:12 "Joy-Con (L)" */
	struct mapping *mapping, *extras; /* parsed once, or NULL */
	size_t match_count, count; /* the facts that say which devices are meant come first */
	struct fact facts[];
};

/* All zeros is empty. */
struct models {
	struct model **list;
	size_t count, capacity;
	struct messages faults; /* what was skipped, each with its file, line and cause */
};

/* Reads the files in the order of their names. TACT_DEVICE_DATA names another folder. */
void models_load(struct models *models);
void models_finish(struct models *models);

bool model_matches(const struct model *model, const struct subject *subject);

/* Lays what is known over a device's settings. */
void model_apply(const struct model *model, struct device_settings *device);
