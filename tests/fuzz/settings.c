/* The daemon's settings: a file with no fault has a canonical form that reads as itself. */
#include "daemon/config/settings.h"
#include "tests/fuzz/file.h"

/* To free(), or NULL if the file has a fault. */
static char *canonical(const void *data, size_t size)
{
	struct settings_source source = { .path = file_with(data, size) };
	struct settings *settings = NULL;
	char error[512], *text = NULL;

	require(settings_load(&settings, &source, error, sizeof(error)) == 0);
	if (!settings->faults.count) {
		FILE *out = open_memstream(&text, &size);

		settings_print(settings, out);
		fclose(out);
	}
	settings_destroy(settings);
	return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *first = canonical(data, size);
	char *second = first ? canonical(first, strlen(first)) : NULL;

	require(!first || (second && strcmp(first, second) == 0));
	free(first);
	free(second);
	return 0;
}
