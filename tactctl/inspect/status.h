/* The daemon's status as text, for status, devices and top. */
#pragma once

#include "tactctl/base/cli.h"

/* With an earlier status it also has rates, and cuts names to suit a screen of 80 columns. */
void status_print_daemon(FILE *out, json_object *status, json_object *earlier);
void status_print_devices(FILE *out, json_object *status, bool narrow);
