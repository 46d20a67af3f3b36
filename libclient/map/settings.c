#include "libclient/map/settings.h"

#include "libclient/map/map.h"

const struct map_setting_spec map_setting_table[MAP_SETTING_COUNT] = {
	[MAP_STRETCH] = { "stretch", 1, 1 },
	[MAP_PRESS_TIMES] = { "press_times", 1, 2 },
	[MAP_AXIS_STEPS] = { "axis_steps", TACT_MAX_AXIS_STEPS, 2 },
	[MAP_OMIT_POINTER] = { "omit_pointer", 1, 2 },
	[MAP_WIDE] = { "wide", 1, 2 },
};

void map_settings_print(FILE *out, const struct map_settings *settings,
			const struct map_settings *base)
{
	for (enum map_setting id = 0; id < MAP_SETTING_COUNT; id++) {
		const struct map_setting_spec *spec = &map_setting_table[id];
		uint32_t value = settings->values[id];

		if (value == base->values[id])
			continue;
		if (spec->max == 1)
			fprintf(out, "  \"%s\": %s,\n", spec->key, value ? "true" : "false");
		else
			fprintf(out, "  \"%s\": %u,\n", spec->key, value);
	}
}

int map_settings_file_version(const struct map_settings *settings)
{
	int version = 1;

	for (enum map_setting id = 0; id < MAP_SETTING_COUNT; id++)
		if (settings->values[id])
			version = MAX(version, map_setting_table[id].file_version);
	return version;
}

int map_set_setting(struct tact_map *map, enum map_setting id, uint32_t value)
{
	const struct map_setting_spec *spec = &map_setting_table[id];

	if (value > spec->max)
		return map_fail(map, -ERANGE, "%s is limited to %u", spec->key, spec->max);
	map->settings.values[id] = value;
	map_update_fingerprint(map);
	return 0;
}

void tact_map_set_stretch(struct tact_map *map, bool stretch)
{
	map_set_setting(map, MAP_STRETCH, stretch);
}

bool tact_map_stretch(const struct tact_map *map)
{
	return map->settings.values[MAP_STRETCH];
}

void tact_map_set_press_times(struct tact_map *map, bool on)
{
	map_set_setting(map, MAP_PRESS_TIMES, on);
}

bool tact_map_press_times(const struct tact_map *map)
{
	return map->settings.values[MAP_PRESS_TIMES];
}

int tact_map_set_axis_steps(struct tact_map *map, uint32_t steps)
{
	return map_set_setting(map, MAP_AXIS_STEPS, steps);
}

uint32_t tact_map_axis_steps(const struct tact_map *map)
{
	return map->settings.values[MAP_AXIS_STEPS];
}

void tact_map_set_omit_pointer(struct tact_map *map, bool omit)
{
	map_set_setting(map, MAP_OMIT_POINTER, omit);
}

bool tact_map_omit_pointer(const struct tact_map *map)
{
	return map->settings.values[MAP_OMIT_POINTER];
}

void tact_map_set_wide(struct tact_map *map, bool wide)
{
	map_set_setting(map, MAP_WIDE, wide);
}

bool tact_map_wide(const struct tact_map *map)
{
	return map->settings.values[MAP_WIDE];
}
