#include "daemon/gamepad/database.h"

#include <byteswap.h>
#include <stdio.h>

#include "common/utf8.h"
#include "common/util.h"
#include "daemon/base/files.h"

#define MAX_FILE_MIB 16

/* Places in a GUID, in hex digits. */
#define GUID_CRC 4
#define GUID_VERSION 24
#define GUID_DIGITS 32

/* A mapping in no more memory than it needs. */
struct known_pad {
	char guid[GUID_DIGITS + 1];
	char name[47];
	size_t count;
	struct mapping_entry entries[];
};

static void skip(struct pad_database *database, const char *origin, size_t line, const char *cause)
{
	if (database->skipped++ == 0)
		snprintf(database->problem, sizeof(database->problem), "%s:%zu: %s", origin, line,
			 cause);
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
	memset(pad->guid + GUID_CRC, '0', 4);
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
	else if (!mapping.other_platform && !keep(database, &mapping))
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

/* SDL puts the start of the name where a device has no ids. */
static void guid_of(const struct tact_device *device, char guid[GUID_DIGITS + 1])
{
	snprintf(guid, GUID_DIGITS + 1, "%04x0000%04x0000%04x0000%04x0000", bswap_16(device->bus),
		 bswap_16(device->vendor), bswap_16(device->product), bswap_16(device->version));
	if (device->vendor && device->product)
		return;
	for (size_t i = 0, length = strnlen(device->name, 11); i < 12; i++)
		snprintf(guid + 8 + 2 * i, 3, "%02x", i < length ? (uint8_t)device->name[i] : 0);
}

static const struct known_pad *newest(const struct pad_database *database, const char *guid,
				      size_t digits)
{
	for (size_t i = database->count; i-- > 0;)
		if (strncmp(database->pads[i]->guid, guid, digits) == 0)
			return database->pads[i];
	return NULL;
}

bool pad_database_find(const struct pad_database *database, const struct tact_device *device,
		       struct mapping *mapping)
{
	char guid[GUID_DIGITS + 1];

	guid_of(device, guid);

	const struct known_pad *pad = newest(database, guid, GUID_DIGITS);

	if (!pad)
		pad = newest(database, guid, GUID_VERSION);
	if (!pad)
		return false;
	*mapping = (struct mapping){ .count = pad->count };
	memcpy(mapping->guid, pad->guid, sizeof(pad->guid));
	memcpy(mapping->name, pad->name, sizeof(pad->name));
	memcpy(mapping->entries, pad->entries, pad->count * sizeof(*pad->entries));
	return true;
}

void pad_database_finish(struct pad_database *database)
{
	for (size_t i = 0; i < database->count; i++)
		free(database->pads[i]);
	free(database->pads);
	*database = (struct pad_database){ 0 };
}
