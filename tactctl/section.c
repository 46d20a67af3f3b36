#include "tactctl/section.h"

void section_begin(const char *label)
{
	printf("\n[device %s]\n", label);
}

void section_print_match(json_object *device, const char *key)
{
	const char *value = json_text(device, key);

	if (*value)
		printf(strchr(value, '"') ? "%s = '%s'\n" : "%s = \"%s\"\n", key, value);
}

void section_end(void)
{
	cli_note("add this section to the end of the settings file, then run \"tactctl reload\"");
}
