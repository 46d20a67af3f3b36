/* The daemon's status as text, for status, devices and top. */
#pragma once

#include "tactctl/cli.h"

/* With an earlier status it also has rates, and cuts names to suit a screen of 80 columns. */
void report_daemon(FILE *out, json_object *status, json_object *earlier);
void report_devices(FILE *out, json_object *status, bool narrow);
