#include "libclient/map/file.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/run/profile.h"

static bool is_good_profile(const char *path)
{
	CLEANUP(profile_finish) struct profile profile = { 0 };

	return profile_load(&profile, path, DEFAULT_TAP_MS);
}

static int run(int argc, char **argv)
{
	const char *changes = NULL;
	bool is_game = false, is_profile = false;
	const struct cli_option options[] = {
		{ "changes", .text = &changes },
		{ "game", .flag = &is_game },
		{ "profile", .flag = &is_profile },
		{ 0 },
	};
	const char *path = *cli_parse(argc, argv, options, 1, 1);
	CLEANUP(cli_destroy_map) struct tact_map *map = tact_map_create();

	if (!map)
		return cli_fail("out of memory");
	if (tact_map_load(map, path) < 0 || (changes && tact_map_load_changes(map, changes) < 0))
		return cli_fail("%s", tact_map_error(map));
	for (size_t i = 0; tact_map_warning(map, i); i++)
		cli_note("warning: %s", tact_map_warning(map, i));
	is_profile |= !is_game && profile_resembles(map);
	if (is_profile && !is_good_profile(path))
		return cli_fail(
			"run would refuse this profile; if it is a game's bindings, give --game");
	if (!is_profile && map->names.count > map_slot_limit(map))
		cli_note(
			"warning: from \"%s\" on, actions are past the %zu slots, so they work in frames but not in commands",
			map->names.list[map_slot_limit(map)], map_slot_limit(map));
	map_print(stdout, map);
	return EXIT_SUCCESS;
}

const struct subcommand check_subcommand = {
	.name = "check",
	.operands = "[OPTION...] FILE",
	.summary = "Check a bindings file and print it in canonical form",
	.help = "It needs no daemon. The output is itself a bindings file.\n\n"
		"  --changes WHERE  lay a player's saved bindings over it: a path with a slash,\n"
		"                   or the name of a game\n"
		"  --profile        check it as run does; the default if its actions are named for controls\n"
		"  --game           never do so\n",
	.run = run,
};
