/* Mapping lines by the ids of their pads: the user's, from files or the environment, and SDL's. */
#pragma once

#include <tact.h>

#include "daemon/gamepad/mapping.h"

/* Places in a GUID, in hex digits. */
#define GUID_CRC 4
#define GUID_VENDOR 8
#define GUID_VERSION 24
#define GUID_DRIVER 28
#define GUID_DIGITS 32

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

/* Whether a line that was found is for the device's very version. */
bool mapping_is_for_version(const struct mapping *mapping, const struct tact_device *device);

/* ---- The pads that SDL knew when tactd was built ---- */

size_t known_pads_count(void);

/* As pad_database_find(). */
bool known_pads_find(const struct tact_device *device, struct mapping *mapping);
