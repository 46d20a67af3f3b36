#include "tactctl/setup/section.h"

void section_begin(const char *label)
{
	printf("\n[device %s]\n", label);
}

void section_print_match(json_object *device, const char *key)
{
	const char *value = json_text(device, key);
	char quote = strchr(value, '"') ? '\'' : '"';

	if (!*value)
		return;
	/* It is read as a pattern. A quote that would end it cannot be escaped, so "?" stands in. */
	printf("%s = %c", key, quote);
	for (; *value; value++)
		printf("%s%c", strchr("*?[\\", *value) ? "\\" : "", *value == quote ? '?' : *value);
	printf("%c\n", quote);
}

void section_end(void)
{
	cli_note("add this section to the end of the settings file, then run \"tactctl reload\"");
}
