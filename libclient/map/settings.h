/* What a map says of all its actions at once. Each setting is a key at the top of its file. */
#pragma once

#include <stdio.h>
#include <tact.h>

/* In the order in which files have them. */
enum map_setting {
	MAP_STRETCH,
	MAP_PRESS_TIMES,
	MAP_AXIS_STEPS,
	MAP_OMIT_POINTER,
	MAP_WIDE,
	MAP_SETTING_COUNT
};

struct map_setting_spec {
	const char *key;
	uint32_t max; /* 1 for a switch */
	int file_version; /* the first that has it */
};

extern const struct map_setting_spec map_setting_table[MAP_SETTING_COUNT];

/* All zeros is the default. */
struct map_settings {
	uint32_t values[MAP_SETTING_COUNT];
};

/* Prints a line for each setting that differs from "base". */
void map_settings_print(FILE *out, const struct map_settings *settings,
			const struct map_settings *base);

/* The oldest version of the file format that can hold them. */
int map_settings_file_version(const struct map_settings *settings);
