/* Prints a [device] section, for adding to the end of the settings file. */
#pragma once

#include "tactctl/base/cli.h"

void section_begin(const char *label);

/* Makes the section match one of a device's keys in the status, if the device has it. */
void section_print_match(json_object *device, const char *key);

/* Says on stderr what to do with it. */
void section_end(void);
