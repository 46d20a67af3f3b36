#include "daemon/gamepad/known-pads.h"

#include "common/util.h"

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

bool known_pads_find(const struct tact_device *device, bool exact, struct mapping *mapping)
{
	struct pad_database candidates = { 0 };
	size_t end = exact ? GUID_DIGITS : GUID_VERSION;
	char guid[GUID_DIGITS + 1];

	pad_guid_of(device, guid);
	for (const struct known_line *line = lines; line->text; line++)
		if (strncmp(line->guid + GUID_VENDOR, guid + GUID_VENDOR, end - GUID_VENDOR) == 0)
			pad_database_add_text(&candidates, line->text, "SDL");

	bool found = pad_database_find(&candidates, device, mapping);

	pad_database_finish(&candidates);
	return found;
}
