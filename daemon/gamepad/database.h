/* The mapping lines that the user has supplied, in files or the environment. */
#pragma once

#include <tact.h>

#include "daemon/gamepad/mapping.h"

struct known_pad;

/* All zeros is empty. */
struct pad_database {
	struct known_pad **pads;
	size_t count, capacity;
	size_t skipped; /* bad lines, and files that could not be read */
	char problem[400]; /* the first of those */
};

/* Later lines win. "origin" names the text in a problem. */
void pad_database_add_text(struct pad_database *database, const char *text, const char *origin);
void pad_database_add_file(struct pad_database *database, const char *path);

/* By bus, ids and version, else by bus and ids, and by the name's CRC where a line has one. */
bool pad_database_find(const struct pad_database *database, const struct tact_device *device,
		       struct mapping *mapping);
void pad_database_finish(struct pad_database *database);
