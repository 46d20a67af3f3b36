#include <locale.h>

#include "tactctl/connection.h"
#include "tactctl/report.h"
#include "tactctl/subcommands.h"

static int show(int argc, char **argv, bool devices_only)
{
	bool json = false;
	const struct cli_option options[] = { { "json", .flag = &json }, { 0 } };

	cli_parse(argc, argv, options, 0, 0);
	setlocale(LC_CTYPE, ""); /* for the widths of names */

	CLEANUP(cli_put_json) json_object *status = connection_status();
	json_object *devices = json_object_object_get(status, "devices");

	if (!status)
		return EXIT_FAILURE;
	if (json)
		cli_print_json(devices_only ? devices : status);
	else if (!devices_only)
		report_daemon(stdout, status, NULL);
	else if (json_length(devices))
		report_devices(stdout, status, false);
	else
		printf("No devices; the daemon is reading %s.\n",
		       json_text(json_object_object_get(status, "console"), "reading"));
	return EXIT_SUCCESS;
}

static int run_status(int argc, char **argv)
{
	return show(argc, argv, false);
}

static int run_devices(int argc, char **argv)
{
	return show(argc, argv, true);
}

const struct subcommand status_subcommand = {
	.name = "status",
	.operands = "[--json]",
	.summary = "Show the daemon, its clients and who has the seat",
	.help = "\n  --json  print all of the status as one object\n",
	.run = run_status,
};

const struct subcommand devices_subcommand = {
	.name = "devices",
	.operands = "[--json]",
	.summary = "List the devices, and why any is ignored",
	.help = "\n  --json  print them as a list of objects, with ids, ports and serials\n",
	.run = run_devices,
};
