/* doctor's findings: a JSON list of objects, each with a check, verdict, finding and cure. */
#pragma once

#include "tactctl/base/cli.h"

enum verdict { FINE, NOTE, FAULT };

/* The cure may be NULL. */
PRINTF(5, 6)
void add_finding(json_object *findings, enum verdict verdict, const char *check, const char *cure,
		 const char *format, ...);

/* Adds what the daemon's status says of devices, layouts and the seat. */
void diagnose_status(json_object *findings, json_object *status);
