/* Bindings files, saved changes and profiles: what loads has a canonical form that loads as itself. */
#include "libclient/map/file.h"
#include "tactctl/run/profile.h"
#include "tests/fuzz/file.h"

int __wrap_cli_fail(const char *format, ...);
void __wrap_cli_note(const char *format, ...);

/* A line for each bad profile would bury the fuzzer's own report. */
int __wrap_cli_fail(UNUSED const char *format, ...)
{
	return EXIT_FAILURE;
}

void __wrap_cli_note(UNUSED const char *format, ...)
{
}

/* To free(). */
static char *canonical(const struct tact_map *map)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	map_print(out, map);
	fclose(out);
	return text;
}

static void check_round_trip(const struct tact_map *map)
{
	struct tact_map *again = tact_map_create();
	char *first = canonical(map);

	require(tact_map_load(again, file_with(first, strlen(first))) == 0);

	char *second = canonical(again);

	require(strcmp(first, second) == 0);
	free(first);
	free(second);
	tact_map_destroy(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = file_with(data, size);
	struct tact_map *map = tact_map_create(), *changed = tact_map_create();
	struct profile profile = { 0 };

	tact_map_define(changed, "Jump", "KEY_SPACE");
	tact_map_define(changed, "Look/Turn", "REL_X");
	tact_map_load_changes(changed, path);
	if (tact_map_load(map, path) == 0) {
		if (profile_load(&profile, path, 25))
			tact_map_destroy(profile_map_for(&profile, (uint32_t)size % 3));
		check_round_trip(map);
	} else {
		require(tact_map_error(map)[0]);
	}
	check_round_trip(changed);
	profile_finish(&profile);
	tact_map_destroy(changed);
	tact_map_destroy(map);
	return 0;
}
