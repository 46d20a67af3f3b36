#include "common/suggest.h"
#include "tactctl/base/subcommands.h"

/* In the order of --help. */
static const struct subcommand *const subcommands[] = {
	&run_subcommand,
	&run_init_subcommand,
	&run_nested_subcommand,
	&watch_subcommand,
	&inject_subcommand,
	&record_subcommand,
	&replay_subcommand,
	&check_subcommand,
	&status_subcommand,
	&devices_subcommand,
	&top_subcommand,
	&test_subcommand,
	&metrics_subcommand,
	&pin_subcommand,
	&hand_subcommand,
	&reserve_subcommand,
	&idle_subcommand,
	&assign_subcommand,
	&forget_players_subcommand,
	&reload_subcommand,
	&doctor_subcommand,
	&trace_subcommand,
	&report_subcommand,
	&calibrate_subcommand,
	&map_subcommand,
};

static int print_help(FILE *out, int status)
{
	fputs("usage: tactctl SUBCOMMAND [ARGUMENT...]\n\n"
	      "Inspects and drives tactd, the input service.\n\n",
	      out);
	for (size_t i = 0; i < LENGTH(subcommands); i++)
		if (subcommands[i]->summary)
			fprintf(out, "  %-16s%s\n", subcommands[i]->name, subcommands[i]->summary);
	fputs("\nEach takes --help and --version. TACT_SOCKET names the daemon's socket.\n", out);
	return status;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		return print_help(stderr, EXIT_USAGE);

	const char *name = argv[1];
	struct suggestion suggestion = { .word = name };

	if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
		return print_help(stdout, EXIT_SUCCESS);
	if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0)
		return puts("tactctl " TACT_VERSION) < 0;
	if (*name == '-')
		cli_usage_error("unknown option %s; a subcommand comes first", name);
	for (size_t i = 0; i < LENGTH(subcommands); i++) {
		if (strcmp(name, subcommands[i]->name) == 0)
			return cli_run(subcommands[i], argc - 1, argv + 1);
		if (subcommands[i]->summary)
			suggestion_offer(&suggestion, subcommands[i]->name);
	}
	cli_usage_error("unknown subcommand \"%s\"; did you mean %s?", name, suggestion.best);
}
