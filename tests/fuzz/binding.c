/* Binding strings: what parses has a canonical form that parses to the same. */
#include "libclient/map/label.h"
#include "tests/fuzz/fuzz.h"

const char *__real_control_nearest_name(const char *name);
const char *__wrap_control_nearest_name(const char *name);

/* A spelling suggestion costs as much as a hundred runs, so only some names get one. */
const char *__wrap_control_nearest_name(const char *name)
{
	unsigned sum = 0;

	for (const char *letter = name; *letter; letter++)
		sum += (unsigned char)*letter;
	return sum % 64 ? "KEY_A" : __real_control_nearest_name(name);
}

static void check(const char *text, size_t size)
{
	struct tact_map *map = tact_map_create();
	char canonical[TACT_BINDING_SIZE], message[256];
	struct binding binding, again;

	if (tact_map_define(map, "Any", text) == 0)
		tact_map_conflict(map, text, NULL);
	tact_map_define(map, text, "KEY_A");
	tact_map_destroy(map);
	if (binding_parse(&binding, text, message, sizeof(message)) < 0)
		return;
	require(chord_is_valid(&binding.chord));
	binding_format(&binding, canonical);
	require(binding_parse(&again, canonical, message, sizeof(message)) == 0);
	require(chord_equal(&binding.chord, &again.chord) && binding.scale == again.scale);
	binding_label(&binding, (uint32_t[256]){ [KEY_A] = 0x20ac }, STYLE_POSITIONS, message,
		      size % sizeof(message));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	check(text, size);
	free(text);
	return 0;
}
