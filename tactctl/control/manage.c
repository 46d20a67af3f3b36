/* The subcommands that change the daemon's players and settings. */
#include <poll.h>

#include "common/clock.h"
#include "libclient/backend/socket.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/subcommands.h"

#define SAVE_TIMEOUT_MS 30000

/* Waits until the daemon has written its players file, and fails if it could not. */
static int confirm_saved(void)
{
	for (uint64_t deadline_us = clock_deadline_us(SAVE_TIMEOUT_MS);
	     clock_remaining_ms(deadline_us); poll(NULL, 0, 10)) {
		CLEANUP(cli_put_json) json_object *status = connection_status();
		json_object *problems = json_object_object_get(status, "problems");
		const char *state = json_text(status, "players_file");
		const char *cause = json_text(problems, "saving players");

		if (!*cause)
			cause = json_text(problems, "players file");
		if (strcmp(state, "unsaved") == 0)
			return cli_fail("the change is in force, but not saved: %s",
					*cause ? cause :
						 "tactd has neither STATE_DIRECTORY nor HOME");
		if (strcmp(state, "saving") != 0)
			return status ? EXIT_SUCCESS : EXIT_FAILURE;
	}
	return cli_fail("the change is in force, but the daemon has not finished saving it");
}

static int run_assign(int argc, char **argv)
{
	char **operands = cli_parse(argc, argv, NULL, 2, 2);
	uint32_t device = cli_number("DEVICE", operands[0], 1, UINT32_MAX);
	uint32_t player = cli_number("PLAYER", operands[1], 0, TACT_MAX_PLAYERS);
	CLEANUP(cli_put_json) json_object *status = connection_status();

	if (!status)
		return EXIT_FAILURE;

	json_object *entry = json_find(status, "devices", device);

	if (!entry)
		return cli_fail("there is no device %u; \"tactctl devices\" lists them", device);
	if (*json_text(entry, "player_from"))
		return cli_fail(
			"the section at %s gives \"%s\" its player, and would undo this at the next start; "
			"change its \"player\" and run \"tactctl reload\"",
			json_text(entry, "player_from"), json_text(entry, "name"));

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl assign");

	if (!tact)
		return EXIT_FAILURE;
	if (tact_assign_device(tact, device, player) < 0)
		return cli_fail("%s", tact_error());
	return connection_confirm(tact) == EXIT_SUCCESS ? confirm_saved() : EXIT_FAILURE;
}

static int ask(int argc, char **argv, enum query query)
{
	cli_parse(argc, argv, NULL, 0, 0);
	return query_daemon(query, NULL) < 0 ? cli_fail("%s", tact_error()) : EXIT_SUCCESS;
}

static int run_forget_players(int argc, char **argv)
{
	return ask(argc, argv, QUERY_FORGET_PLAYERS) == EXIT_SUCCESS ? confirm_saved() :
								       EXIT_FAILURE;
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
