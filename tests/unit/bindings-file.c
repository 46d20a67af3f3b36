/* A game's bindings file, and the changes that a player saves. */
#include <errno.h>
#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libclient/map/file.h"
#include "tests/support/map.h"
#include "tests/support/scratch.h"

#define SAMPLE SOURCE_DIR "/tests/samples/bindings-1.json"
#define ACTIONS(text) "{\"version\": 1, \"actions\": {" text "}}"

static const char *canonical(const struct tact_map *map)
{
	static char text[2048];
	FILE *out = fmemopen(text, sizeof(text), "w");

	map_print(out, map);
	fclose(out);
	return text;
}

static void assert_path_refused(struct tact_map *map, const char *path, const char *cause)
{
	assert_true(tact_map_load(map, path) < 0);
	assert_contains(tact_map_error(map), path);
	assert_contains(tact_map_error(map), cause);
	assert_null(tact_map_action(map, 1));
}

static void assert_refused(struct tact_map *map, const char *text, const char *cause)
{
	assert_path_refused(map, scratch_write("bad.json", text), cause);
}

MAP_TEST(version_1_sample_opens_with_slots_in_file_order)
{
	struct tact_map *map = *state;

	assert_int_equal(tact_map_load(map, SAMPLE), 0);
	assert_true(tact_map_stretch(map));
	assert_int_equal(tact_map_slot(map, "Jump"), 1);
	assert_int_equal(tact_map_slot(map, "Écran"), 7);
	assert_string_equal(tact_map_binding(map, "Look/Yaw", 0), "REL_X*0.1");
	assert_string_equal(tact_map_binding(map, "Save", 0), "KEY_LEFTCTRL+KEY_S");
	assert_int_equal(tact_map_options(map, "Reload").hold_ms, 400);
	assert_int_equal(tact_map_options(map, "Dash").taps, 2);
	assert_int_equal(tact_map_options(map, "Dash").tap_window_ms, 250);
	assert_true(tact_map_options(map, "Move/Right").dead_zone == 0.25F);
	assert_int_equal(tact_map_options(map, "Move/Right").flags,
			 TACT_ACTION_AXIAL | TACT_ACTION_DEAD_ZONE);
}

MAP_TEST(canonical_form_loads_back_to_itself)
{
	struct tact_map *map = *state;

	assert_int_equal(tact_map_load(map, SAMPLE), 0);
	tact_map_define(map, "Say \"hi\" \\ // there", "KEY_H");

	const char *path = scratch_write("canonical.json", canonical(map));

	tact_map_reset(map);
	assert_int_equal(tact_map_load(map, path), 0);
	assert_string_equal(canonical(map), read_text(path));
}

MAP_TEST(files_as_people_save_them_read_like_clean_ones)
{
	static const char *const files[] = {
		"\ufeff" ACTIONS("\"é\": [\"-KEY_A+KEY_I*0.5\"]"),
		"{\r\n// \"é\": don't\r\n\"actions\": {\"é\": \"-KEY_A+KEY_I*0.5\"}\r\n}\r\n\r\n",
		"/** { **/" ACTIONS("\"é\" /* : */ : [\"-KEY_A+KEY_I*0.5\",],") "// end",
		ACTIONS("\"\\u00e9\": [\" - key_a + Key_i * 0.50 \"]"),
		ACTIONS("\"é\": {\"bindings\": \"KEY_A+KEY_I*-5e-1\", \"hold_ms\": 0.0}"),
	};
	struct tact_map *map = *state;

	for (size_t i = 0; i < LENGTH(files); i++) {
		tact_map_reset(map);
		tact_map_load(map, scratch_write("good.json", files[i]));
		assert_string_equal(tact_map_error(map), "");
		assert_contains(canonical(map), "\"é\": [\"-KEY_A+KEY_I*0.5\"]\n");
	}
}

/* Turkish has both a decimal comma and its own upper case of "i". */
MAP_TEST(locale_changes_neither_numbers_nor_names)
{
	struct tact_map *map = *state;
	const char *command[] = {
		"localedef", "-i", "tr_TR", "-f", "ISO-8859-9", scratch_path("tr"), NULL,
	};
	pid_t pid;
	int status;

	assert_int_equal(posix_spawnp(&pid, *command, NULL, NULL, (char **)command, environ), 0);
	assert_int_equal(waitpid(pid, &status, 0), pid);
	setenv("LOCPATH", scratch_path(""), 1);
	assert_non_null(setlocale(LC_ALL, "tr"));
	unsetenv("LOCPATH");
	assert_string_equal(localeconv()->decimal_point, ",");
	assert_int_equal(tact_map_load(map, SAMPLE), 0);
	assert_int_equal(tact_map_define(map, "Bag", "key_i*0.75"), 0);
	assert_contains(canonical(map), "\"KEY_I*0.75\"");
	assert_contains(canonical(map), "\"dead_zone\": 0.25");
	setlocale(LC_ALL, "C");
}

MAP_TEST(bad_contents_name_the_file_and_the_cause)
{
	static const char *const cases[][2] = {
		{ ACTIONS("\"A\": [], \"B\": [\"KEY_SPAEC\"]"), "did you mean KEY_SPACE" },
		{ "{\"version\": 4, \"layers\": 1}", "version 4 is newer" },
		{ "{\"version\": \"1\"}", "\"version\" must be a whole number" },
		{ ACTIONS("\"A\": [\"REL_X\", \"KEY_A\"]"), "cannot mix" },
		{ ACTIONS("\"A\": \"KEY_A*inf\""), "not a finite number" },
		{ ACTIONS("\"A\": [],\n\"\\u0041\": []"), "line 2: duplicate action \"A\"" },
		{ "{\"actions\": {}, \"actions\": {}}", "duplicate key \"actions\"" },
		{ ACTIONS("\"A\\u0000B\": []"), "\\u0000" },
		{ ACTIONS("\"\xe9\": []"), "must be UTF-8" },
		{ ACTIONS("\"A\": [30]"), "not 30" },
		{ ACTIONS("\"A\": null"), "not null" },
		{ ACTIONS("\"A\": {\"binding\": []}"), "did you mean \"bindings\"" },
		{ ACTIONS("\"A\": {\"taps\": 2}"), "needs a \"bindings\" list" },
		{ ACTIONS("\"A\": {\"bindings\": [], \"taps\": 9}"), "limited to 8" },
		{ ACTIONS("\"A\": {\"bindings\": [], \"hold_ms\": -1}"), "whole number" },
		{ ACTIONS("\"A\": {\"bindings\": [], \"dead_zone\": NaN}"), "0 to 0.95" },
		{ ACTIONS("\"A\": []\n\"B\": []"), "line 2: not valid JSON" },
		{ ACTIONS("“A”: []"), "curly quote" },
		{ ACTIONS("") "}", "text follows" },
		{ "{\"version\": 1}", "needs an object \"actions\"" },
		{ "[]", "expected {" },
		{ "null", "expected {" },
		{ "\n", "empty" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_refused(*state, cases[i][0], cases[i][1]);
}

MAP_TEST(file_cut_short_anywhere_is_refused)
{
	const char *text = strchr(read_text(SAMPLE), '{');

	for (size_t size = 1; size < strlen(text) - 1; size++)
		assert_path_refused(*state, scratch_write_bytes("cut.json", text, size),
				    "cut short");
}

MAP_TEST(what_is_not_a_text_file_is_refused_without_blocking)
{
	assert_int_equal(mkfifo(scratch_path("fifo"), 0600), 0);
	assert_path_refused(*state, scratch_path("fifo"), "not a regular file");
	assert_path_refused(*state, "/dev/zero", "not a regular file");
	assert_path_refused(*state, scratch_path(""), "Is a directory");
	assert_path_refused(*state, scratch_path("absent"), "No such file");
	assert_path_refused(*state, scratch_write_bytes("wide", "\xff\xfe{\0}\0", 6), "UTF-16");
}

MAP_TEST(size_works_up_to_its_limit_which_is_then_named)
{
	static char text[(4 << 20) + 1];

	snprintf(text, sizeof(text), "%*s", 4 << 20, ACTIONS("\"A\": []"));
	assert_int_equal(truncate(scratch_write("huge", text), (4 << 20) + 1), 0);
	assert_path_refused(*state, scratch_path("huge"), "limit is 4 MiB");
	assert_int_equal(tact_map_load(*state, scratch_write("large", text)), 0);
	assert_int_equal(tact_map_slot(*state, "A"), 1);
}

MAP_TEST(dead_zone_works_up_to_its_limit_which_is_then_named)
{
	const char *widest = ACTIONS("\"A\": {\"bindings\": [], \"dead_zone\": 0.95}");

	assert_refused(*state, ACTIONS("\"A\": {\"bindings\": [], \"dead_zone\": 0.951}"),
		       "0 to 0.95");
	assert_int_equal(tact_map_load(*state, scratch_write("widest", widest)), 0);
	assert_true(tact_map_options(*state, "A").dead_zone == 0.95F);
}

/* No valid file is this deep, so at the limit it is parsed and refused for what it holds. */
MAP_TEST(depth_is_read_up_to_its_limit_which_is_then_named)
{
	assert_refused(*state, ACTIONS("\"A\": [[[[[[[[[[[[[[]]]]]]]]]]]]]]"), "is a string");
	assert_refused(*state, ACTIONS("\"A\": [[[[[[[[[[[[[[[]]]]]]]]]]]]]]]"), "depth of 16");
}

MAP_TEST(values_of_any_kind_are_read_up_to_their_limit_which_is_then_named)
{
	/* Four values surround the items. Only the last of these is a valid file. */
	static const struct {
		const char *open, *item, *close, *at_limit;
		bool keyed;
	} cases[] = {
		{ "[", "0", "]", "is a string" },
		{ "[ /* , */", "{ }", "]", "is a string" },
		{ "{", "\"a, [b\"", "}", "unknown key", true },
		{ "[", "\"\"", "]", "" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		for (int past = 1; past >= 0; past--) {
			FILE *out = fopen(scratch_path("many"), "we");

			fprintf(out, "{\"version\": 1, \"actions\": {\"A\": %s", cases[i].open);
			for (int value = 4; value < 50000 + past; value++) {
				if (cases[i].keyed)
					fprintf(out, "\"%d\": ", value);
				fprintf(out, "%s,", cases[i].item);
			}
			fprintf(out, "%s}}", cases[i].close);
			fclose(out);
			if (past || *cases[i].at_limit)
				assert_path_refused(*state, scratch_path("many"),
						    past ? "limited to 50000 values" :
							   cases[i].at_limit);
			else
				assert_int_equal(tact_map_load(*state, scratch_path("many")), 0);
		}
	}
}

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

MAP_TEST(version_1_sample_opens_and_saves_to_the_same_bytes_in_version_3)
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
	*strchr(sample, '1') = '3';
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
			    "{\n  \"version\": 3,\n  \"changes\": {\n    \"Reload\": []\n  }\n}\n");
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
	const char *path = scratch_write("newer.json", "{\"version\": 4}");

	assert_int_equal(save(game(*state), path), -EPROTONOSUPPORT);
	assert_contains(tact_map_error(*state), "version 4 is newer");
	assert_string_equal(read_text(path), "{\"version\": 4}");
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
