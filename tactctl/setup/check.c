#include "libclient/map/file.h"
#include "tactctl/base/subcommands.h"

static int run(int argc, char **argv)
{
	const char *changes = NULL;
	const struct cli_option options[] = { { "changes", .text = &changes }, { 0 } };
	const char *path = *cli_parse(argc, argv, options, 1, 1);
	CLEANUP(cli_destroy_map) struct tact_map *map = tact_map_create();

	if (!map)
		return cli_fail("out of memory");
	if (tact_map_load(map, path) < 0 || (changes && tact_map_load_changes(map, changes) < 0))
		return cli_fail("%s", tact_map_error(map));
	for (size_t i = 0; tact_map_warning(map, i); i++)
		cli_note("warning: %s", tact_map_warning(map, i));
	for (size_t slot = map_slot_limit(map); slot < map->names.count; slot++)
		cli_note(
			"warning: \"%s\" is past the %zu slots, so it works in frames but not in commands",
			map->names.list[slot], map_slot_limit(map));
	map_print(stdout, map);
	return EXIT_SUCCESS;
}

const struct subcommand check_subcommand = {
	.name = "check",
	.operands = "[--changes WHERE] FILE",
	.summary = "Check a bindings file and print it in canonical form",
	.help = "It needs no daemon. The output is itself a bindings file.\n\n"
		"  --changes WHERE  lay a player's saved bindings over it: a path with a slash,\n"
		"                   or the name of a game\n",
	.run = run,
};
