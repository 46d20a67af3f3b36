/* Reads the text of a settings file, as people really save it. */
#pragma once

#include "daemon/config/settings.h"

/* Takes the sections of a file of known devices. False if memory runs out. */
struct section_sink {
	bool (*take)(void *data, const struct device_settings *section, const char *label);
	void *data;
};

/*
 * Fills in what the text gives, and lists its faults in the settings. A bad line is skipped, and so
 * is its whole [device] section if that might then match too much. "sink" may be NULL.
 */
void settings_parse(struct settings *settings, const char *text, const struct section_sink *sink);

/* Splits "key = value" or "key: value" in place, without the spaces. False if it is neither. */
bool settings_split_line(char *line, char **name, char **value);

/* A value without its quotes or the comment after it; false for a quote that never ends. */
bool settings_unquote(char *buffer, size_t size, const char *value);
