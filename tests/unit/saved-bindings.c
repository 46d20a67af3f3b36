#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>

#include "tests/support/map.h"
#include "tests/support/scratch.h"

#define SAMPLES SOURCE_DIR "/tests/samples/"

/* Makes the map the game's defaults. */
static struct tact_map *game(struct tact_map *map)
{
	tact_map_reset(map);
	assert_int_equal(tact_map_load(map, SAMPLES "bindings-1.json"), 0);
	return map;
}

static int save(struct tact_map *map, const char *where)
{
	struct tact_map *defaults = game(tact_map_create());
	int result = tact_map_save_changes(map, defaults, where);

	tact_map_destroy(defaults);
	return result;
}

MAP_TEST(version_1_sample_opens_and_saves_to_the_same_bytes)
{
	struct tact_map *map = game(*state);
	uint32_t fingerprint = tact_map_fingerprint(map);
	char *sample = strdup(read_text(SAMPLES "saved-bindings-1.json"));

	assert_int_equal(tact_map_load_changes(map, SAMPLES "saved-bindings-1.json"), 0);
	assert_int_equal(tact_map_fingerprint(map), fingerprint);
	assert_false(tact_map_stretch(map));
	assert_string_equal(tact_map_binding(map, "Jump", 0), "KEY_J");
	assert_string_equal(tact_map_binding(map, "Move/Right", 0), "KEY_D");
	assert_int_equal(tact_map_options(map, "Move/Right").flags, 0);
	assert_int_equal(tact_map_options(map, "Reload").hold_ms, 100);
	assert_int_equal(save(map, scratch_path("again.json")), 0);
	assert_string_equal(read_text(scratch_path("again.json")), sample);
	free(sample);
}

MAP_TEST(only_changes_are_saved_under_the_config_home)
{
	struct tact_map *map = game(*state);

	setenv("XDG_CONFIG_HOME", scratch_path("config"), 1);
	assert_int_equal(tact_map_load_changes(map, "pong"), 0);
	tact_map_clear_bindings(map, "Reload");
	assert_int_equal(save(map, "pong"), 0);
	assert_string_equal(read_text(scratch_path("config/tact/pong/bindings.json")),
			    "{\n  \"version\": 1,\n  \"changes\": {\n    \"Reload\": []\n  }\n}\n");
	assert_int_equal(tact_map_load_changes(game(map), "pong"), 0);
	assert_null(tact_map_binding(map, "Reload", 0));
	assert_int_equal(tact_map_options(map, "Reload").hold_ms, 400);
	assert_int_equal(save(game(map), "pong"), 0);
	assert_int_equal(tact_map_load_changes(map, "pong"), 0);
	assert_string_equal(tact_map_binding(map, "Reload", 0), "KEY_R");
}

MAP_TEST(action_that_the_game_lost_warns_and_survives_a_save)
{
	struct tact_map *map = game(*state);
	const char *path = scratch_write("old.json", "{\"changes\": {\"Fly\": [\"KEY_F\"]}}");

	assert_int_equal(tact_map_load_changes(map, path), 0);
	assert_contains(tact_map_warning(map, 0), "no action \"Fly\"");
	assert_null(tact_map_warning(map, 1));
	assert_int_equal(tact_map_slot(map, "Fly"), -ENOENT);
	assert_int_equal(save(map, path), 0);
	tact_map_define(map, "Fly", "KEY_G");
	assert_int_equal(tact_map_load_changes(map, path), 0);
	assert_string_equal(tact_map_binding(map, "Fly", 0), "KEY_F");
}

MAP_TEST(damaged_file_loads_nothing_and_is_set_aside_by_a_save)
{
	const char *damaged = "{\"changes\": {\"Jump\": \"KEY_J\", \"Dash\": \"KEY_NOPE\"}}";
	const char *path = scratch_write("damaged.json", damaged);
	struct tact_map *map = game(*state);
	glob_t found;

	assert_int_equal(tact_map_load_changes(map, path), -EINVAL);
	assert_string_equal(tact_map_binding(map, "Jump", 0), "KEY_SPACE");
	assert_int_equal(save(map, path), 0);
	assert_int_equal(glob(scratch_path("damaged.json.*"), 0, NULL, &found), 0);
	assert_contains(tact_map_warning(map, 0), found.gl_pathv[0]);
	assert_string_equal(read_text(found.gl_pathv[0]), damaged);
	globfree(&found);
	assert_int_equal(tact_map_load_changes(map, path), 0);
}

MAP_TEST(newer_file_is_never_replaced)
{
	const char *path = scratch_write("newer.json", "{\"version\": 3}");

	assert_int_equal(save(game(*state), path), -EPROTONOSUPPORT);
	assert_contains(tact_map_error(*state), "version 3 is newer");
	assert_string_equal(read_text(path), "{\"version\": 3}");
}

MAP_TEST(write_that_fails_midway_leaves_the_old_file_whole)
{
	const char *path = scratch_write("full.json", "{\"changes\": {}}");
	struct rlimit limit;
	glob_t found;

	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &limit);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 10, limit.rlim_max });

	int result = save(game(*state), path);

	setrlimit(RLIMIT_FSIZE, &limit);
	assert_int_equal(result, -EFBIG);
	assert_contains(tact_map_error(*state), path);
	assert_string_equal(read_text(path), "{\"changes\": {}}");
	assert_int_equal(glob(scratch_path("full.json.*"), 0, NULL, &found), GLOB_NOMATCH);
}

MAP_TEST(players_option_wins_over_a_new_default_that_clashes_with_it)
{
	struct tact_map *map = game(*state);
	const char *path = scratch_write(
		"tap.json", "{\"changes\": {\"Reload\": {\"tap_ms\": 100}, \"Jump\": \"KEY_Z\"}}");
	glob_t found;

	assert_int_equal(tact_map_load_changes(map, path), 0);
	assert_true(tact_map_option(map, "Reload", "tap_ms") == 100);
	assert_int_equal(tact_map_options(map, "Reload").hold_ms, 0);
	assert_string_equal(tact_map_binding(map, "Jump", 0), "KEY_Z");
	assert_contains(tact_map_warning(map, 0), "hold_ms is left out");
	assert_int_equal(save(game(map), path), 0);
	assert_int_equal(glob(scratch_path("tap.json.*"), 0, NULL, &found), GLOB_NOMATCH);
}

MAP_TEST(option_that_needs_presses_gives_way_to_relative_bindings)
{
	struct tact_map *map = *state;
	const char *path = scratch_write(
		"look.json", "{\"changes\": {\"Look\": {\"toggle\": true}, \"Zoom\": \"REL_Y\"}}");

	tact_map_define(map, "Look", "REL_X");
	tact_map_define(map, "Zoom", "KEY_Z");
	tact_map_set_option(map, "Zoom", "turbo_hz", 5);
	assert_int_equal(tact_map_load_changes(map, path), 0);
	assert_contains(tact_map_warning(map, 0), "toggle is left out");
	assert_contains(tact_map_warning(map, 1), "turbo_hz is left out");
	assert_string_equal(tact_map_binding(map, "Zoom", 0), "REL_Y");
}
