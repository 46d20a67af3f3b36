/* The full-screen subcommands in a build without ncurses. They say what to use instead. */
#include "tactctl/base/subcommands.h"

#define LACK "needs ncurses, which this tactctl was built without; "
#define TOP_LACK "top " LACK "\"tactctl status\" prints the same once"
#define TEST_LACK "test " LACK "\"tactctl metrics\" prints the same counts once"

static int run_top(int argc, char **argv)
{
	bool pads = false;
	const struct cli_option options[] = { { "pads", .flag = &pads }, { 0 } };

	cli_parse(argc, argv, options, 0, 0);
	return cli_fail(TOP_LACK);
}

static int run_test(int argc, char **argv)
{
	const char *ignored = NULL;
	const struct cli_option options[] = {
		{ "hold", .text = &ignored },
		{ "idle", .text = &ignored },
		{ 0 },
	};

	cli_parse(argc, argv, options, 0, 0);
	return cli_fail(TEST_LACK);
}

const struct subcommand top_subcommand = {
	.name = "top",
	.operands = "[--pads]",
	.summary = "Inspect clients, devices and pads, live (not in this build)",
	.help = TOP_LACK ".\n",
	.run = run_top,
};

const struct subcommand test_subcommand = {
	.name = "test",
	.operands = "[--hold MS] [--idle MS]",
	.summary = "Test a cabinet's switches (not in this build)",
	.help = TEST_LACK ".\n",
	.run = run_test,
};
