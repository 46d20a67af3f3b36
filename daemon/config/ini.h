/* Reads the text of a settings file, as people really save it. */
#pragma once

#include "daemon/config/settings.h"

/*
 * Fills in what the text gives, and lists its faults in the settings. A bad line is
 * skipped, and so is the whole of a [device] section that has one: it might match too much.
 */
void settings_parse(struct settings *settings, const char *text);

/* Splits "key = value" or "key: value" in place, without the spaces. False if it is neither. */
bool settings_split_line(char *line, char **name, char **value);

/* A value without its quotes or the comment after it; false for a quote that never ends. */
bool settings_unquote(char *buffer, size_t size, const char *value);
