#include "daemon/gamepad/database.h"

#include <byteswap.h>
#include <stdio.h>

#include "common/utf8.h"
#include "common/util.h"
#include "daemon/base/files.h"

#define MAX_FILE_MIB 16

/* A mapping in no more memory than it needs. */
struct known_pad {
	char guid[GUID_DIGITS + 1];
	char name[47];
	bool has_crc;
	uint16_t crc;
	size_t count;
	struct mapping_entry entries[];
};

static void skip(struct pad_database *database, const char *origin, size_t line, const char *cause)
{
	if (database->skipped++ == 0)
		snprintf(database->problem, sizeof(database->problem), "%s:%zu: %s", origin, line,
			 cause);
}

/* The CRC may be a field of the line, or stand in its GUID. */
static void take_crc(struct known_pad *pad, const struct mapping *mapping)
{
	char digits[5] = "";

	memcpy(digits, pad->guid + GUID_CRC, 4);
	memset(pad->guid + GUID_CRC, '0', 4);
	pad->crc = mapping->has_crc ? mapping->crc : bswap_16((uint16_t)strtoul(digits, NULL, 16));
	pad->has_crc = pad->crc != 0;
}

static bool keep(struct pad_database *database, const struct mapping *mapping)
{
	size_t bytes = mapping->count * sizeof(*mapping->entries);
	struct known_pad **pads = array_grow(database->pads, database->count, &database->capacity,
					     sizeof(struct known_pad *));

	if (!pads)
		return false;
	database->pads = pads;

	struct known_pad *pad = malloc(sizeof(*pad) + bytes);

	if (!pad)
		return false;
	memcpy(pad->guid, mapping->guid, sizeof(pad->guid));
	take_crc(pad, mapping);
	utf8_sanitize(pad->name, sizeof(pad->name), mapping->name);
	pad->count = mapping->count;
	memcpy(pad->entries, mapping->entries, bytes);
	pads[database->count++] = pad;
	return true;
}

static void add_line(struct pad_database *database, const char *line, const char *origin,
		     size_t number)
{
	struct mapping mapping;
	char cause[200];

	line += strspn(line, " \t");
	if (strchr("#\r\n", *line))
		return;

	/* Two lines in three are for other systems, and need not be read any further. */
	const char *platform = memmem(line, strcspn(line, "\n"), "platform:", strlen("platform:"));

	if (platform && !strchr("Ll \t", platform[strlen("platform:")]))
		return;
	if (!mapping_parse(&mapping, line, cause, sizeof(cause)))
		skip(database, origin, number, cause);
	else if (!mapping.guid[0])
		skip(database, origin, number, "a line here must start with a GUID and a name");
	else if (!mapping.not_for_us && !keep(database, &mapping))
		skip(database, origin, number, "out of memory");
}

void pad_database_add_text(struct pad_database *database, const char *text, const char *origin)
{
	for (size_t number = 1; *text; number++) {
		add_line(database, text, origin, number);
		text += strcspn(text, "\n");
		text += *text == '\n';
	}
}

void pad_database_add_file(struct pad_database *database, const char *path)
{
	char cause[sizeof(database->problem)];
	AUTO_FREE char *text = file_read_text(path, MAX_FILE_MIB, cause, sizeof(cause));

	if (text)
		pad_database_add_text(database, text, path);
	else if (database->skipped++ == 0)
		memcpy(database->problem, cause, sizeof(cause));
}

/* As SDL would have it, with no CRC. SDL puts the start of the name where a device has no ids. */
static void pad_guid_of(const struct tact_device *device, char guid[GUID_DIGITS + 1])
{
	snprintf(guid, GUID_DIGITS + 1, "%04x0000%04x0000%04x0000%04x0000", bswap_16(device->bus),
		 bswap_16(device->vendor), bswap_16(device->product), bswap_16(device->version));
	if (device->vendor && device->product)
		return;
	for (size_t i = 0, length = strnlen(device->name, 11); i < 12; i++)
		snprintf(guid + GUID_VENDOR + 2 * i, 3, "%02x",
			 i < length ? (uint8_t)device->name[i] : 0);
}

/* CRC-16/ARC, which SDL takes of a device's name. */
static uint16_t crc_of(const char *name)
{
	uint32_t crc = 0;

	for (; *name; name++) {
		crc ^= (uint8_t)*name;
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xa001 : 0);
	}
	return (uint16_t)crc;
}

/* The end of a GUID names one of SDL's own drivers, whose buttons are numbered another way. */
static bool is_for_model(const struct known_pad *pad, const char *guid, bool any_version)
{
	return strncmp(pad->guid, guid, any_version ? GUID_VERSION : GUID_DIGITS) == 0 &&
	       strcmp(pad->guid + GUID_DRIVER, guid + GUID_DRIVER) == 0;
}

/*
 * A line with the CRC of the device's name beats one with none. A later line replaces one with the
 * same GUID; between versions, the first listed wins.
 */
static const struct known_pad *best_match(const struct pad_database *database, const char *guid,
					  uint16_t crc, bool any_version)
{
	const struct known_pad *best = NULL;

	for (size_t i = 0; i < database->count; i++) {
		const struct known_pad *pad = database->pads[i];

		if (!is_for_model(pad, guid, any_version) || (pad->has_crc && pad->crc != crc))
			continue;

		bool replaces =
			best && pad->has_crc == best->has_crc && strcmp(pad->guid, best->guid) == 0;

		if (!best || replaces || pad->has_crc > best->has_crc)
			best = pad;
	}
	return best;
}

bool pad_database_find(const struct pad_database *database, const struct tact_device *device,
		       struct mapping *mapping)
{
	char guid[GUID_DIGITS + 1];

	pad_guid_of(device, guid);

	const struct known_pad *pad = best_match(database, guid, crc_of(device->name), false);

	if (!pad && device->vendor && device->product)
		pad = best_match(database, guid, crc_of(device->name), true);
	if (!pad)
		return false;
	*mapping = (struct mapping){ .count = pad->count };
	memcpy(mapping->guid, pad->guid, sizeof(pad->guid));
	memcpy(mapping->name, pad->name, sizeof(pad->name));
	memcpy(mapping->entries, pad->entries, pad->count * sizeof(*pad->entries));
	return true;
}

bool mapping_is_for_version(const struct mapping *mapping, const struct tact_device *device)
{
	char guid[GUID_DIGITS + 1];

	pad_guid_of(device, guid);
	return strcmp(mapping->guid, guid) == 0;
}

void pad_database_finish(struct pad_database *database)
{
	for (size_t i = 0; i < database->count; i++)
		free(database->pads[i]);
	free(database->pads);
	*database = (struct pad_database){ 0 };
}

/* ---- The pads that were known when tactd was built ---- */

/* Only the lines for a pad that is plugged in are ever read, so the rest take no memory. */
static const struct known_line {
	char guid[GUID_DIGITS + 1];
	const char *text;
} lines[] = {
#ifdef HAVE_KNOWN_PADS
#include <known-pads.inc> /* made by the build */
#endif
	{ "" },
};

size_t known_pads_count(void)
{
	return LENGTH(lines) - 1;
}

bool known_pads_find(const struct tact_device *device, struct mapping *mapping)
{
	struct pad_database candidates = { 0 };
	char guid[GUID_DIGITS + 1];

	pad_guid_of(device, guid);
	for (const struct known_line *line = lines; line->text; line++)
		if (memcmp(line->guid + GUID_VENDOR, guid + GUID_VENDOR,
			   GUID_VERSION - GUID_VENDOR) == 0)
			pad_database_add_text(&candidates, line->text, "SDL");

	bool found = pad_database_find(&candidates, device, mapping);

	pad_database_finish(&candidates);
	return found;
}
