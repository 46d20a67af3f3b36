/* The subcommands that change the daemon's players and settings. */
#include "libclient/backend/query.h"
#include "tactctl/connection.h"
#include "tactctl/subcommands.h"

static int run_assign(int argc, char **argv)
{
	char **operands = cli_parse(argc, argv, NULL, 2, 2);
	uint32_t device = cli_number("DEVICE", operands[0], 1, UINT32_MAX);
	uint32_t player = cli_number("PLAYER", operands[1], 0, TACT_MAX_PLAYERS);
	CLEANUP(cli_put_json) json_object *status = connection_status();

	if (!status)
		return EXIT_FAILURE;
	if (!json_find(status, "devices", device))
		return cli_fail("there is no device %u; \"tactctl devices\" lists them", device);

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl assign");

	if (!tact)
		return EXIT_FAILURE;
	if (tact_assign_device(tact, device, player) < 0)
		return cli_fail("%s", tact_error());
	return connection_confirm(tact);
}

static int ask(int argc, char **argv, enum query query)
{
	cli_parse(argc, argv, NULL, 0, 0);
	return query_daemon(query, NULL) < 0 ? cli_fail("%s", tact_error()) : EXIT_SUCCESS;
}

static int run_forget_players(int argc, char **argv)
{
	return ask(argc, argv, QUERY_FORGET_PLAYERS);
}

static int run_reload(int argc, char **argv)
{
	return ask(argc, argv, QUERY_RELOAD);
}

const struct subcommand assign_subcommand = {
	.name = "assign",
	.operands = "DEVICE PLAYER",
	.summary = "Give a device to a player",
	.help = "It lasts across replugs and reboots. \"tactctl devices\" shows each DEVICE's id.\n"
		"Player 0 is nobody.\n",
	.run = run_assign,
};

const struct subcommand forget_players_subcommand = {
	.name = "forget-players",
	.operands = "",
	.summary = "Free the players of devices that are not plugged in",
	.help = "Use it after replacing a pad, so that the next one can take its place.\n",
	.run = run_forget_players,
};

const struct subcommand reload_subcommand = {
	.name = "reload",
	.operands = "",
	.summary = "Make the daemon read its settings again",
	.help = "If the file is bad, it prints the cause and the daemon keeps the old settings.\n",
	.run = run_reload,
};
