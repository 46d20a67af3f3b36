/* Lists of JSON objects as aligned text. */
#pragma once

#include "tactctl/cli.h"

/* A list of these ends with all zeros. */
struct column {
	const char *heading;
	const char *key;
	int max_width; /* longer text is cut; 0 is no limit */
};

/* Prints "before" and the table, or nothing for no rows. An empty cell shows as "-". */
void table_print(FILE *out, const char *before, const struct column *columns, json_object *rows);
