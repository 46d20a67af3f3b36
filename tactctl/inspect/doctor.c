/* Follows input from a device to a game, and says where it stops and what to do about it. */
#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/init-system.h"
#include "common/json-put.h"
#include "protocol/address.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/inspect/diagnose.h"
#include "tactctl/run/nest.h"
#include "tactctl/run/requirements.h"

static const char *log_cure(void)
{
	return init_is_systemd() ? "\"journalctl -t tactd\" has the daemon's log" :
				   "see the daemon's log, which is its standard error";
}

static const char *start_cure(void)
{
	if (socket_is_chosen())
		return "start tactd with the same TACT_SOCKET, or unset it";
	if (!init_is_systemd())
		return "start \"tactd\", or for a kiosk have init start it";
	return "run \"systemctl --user enable --now tactd.socket\", or for a kiosk "
	       "\"systemctl enable --now tactd\" as root";
}

static int try_connect(const struct sockaddr_un *address)
{
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	int error = connect(fd, (const struct sockaddr *)address, sizeof(*address)) < 0 ? errno : 0;

	close(fd);
	return error;
}

static void explain_refusal(json_object *findings, const char *check, const char *path)
{
	struct stat file;
	const struct group *group =
		stat(path, &file) == 0 && file.st_mode & S_IWGRP ? getgrgid(file.st_gid) : NULL;
	char cure[200] = "run as the user that owns it";

	if (group)
		snprintf(cure, sizeof(cure), "add this user to the group \"%s\", then log in again",
			 group->gr_name);
	add_finding(findings, FAULT, check, cure, "%s: permission denied", path);
}

/* No daemon is running, so check whether one started by this user could open the devices. */
static void check_group(json_object *findings)
{
	glob_t nodes = { 0 };
	size_t closed = 0;

	glob("/dev/input/event*", 0, NULL, &nodes);
	for (size_t i = 0; i < nodes.gl_pathc; i++)
		closed += access(nodes.gl_pathv[i], R_OK) < 0;
	if (nodes.gl_pathc == 0)
		add_finding(findings, NOTE, "group",
			    "in a container, pass /dev/input and /run/udev through",
			    "there are no devices in /dev/input");
	else if (closed > 0)
		add_finding(
			findings, NOTE, "group",
			"to run tactd as this user, add it to the group \"input\", then log in again",
			"this user may not read %zu of the %zu devices", closed, nodes.gl_pathc);
	globfree(&nodes);
}

static bool check_socket(json_object *findings)
{
	struct sockaddr_un addresses[MAX_ADDRESSES];
	int count = socket_addresses(addresses, false), error = count < 0 ? -count : ENOENT;
	const char *path = addresses[0].sun_path;

	/*
	 * As the library does, name the first socket that answers, or else the first that exists.
	 */
	for (int i = 0; i < count && error; i++) {
		int result = try_connect(&addresses[i]);

		if (result == 0 || (error == ENOENT && result != ENOENT)) {
			error = result;
			path = addresses[i].sun_path;
		}
	}
	if (error == 0) {
		add_finding(findings, FINE, "socket", NULL, "games can connect to %s", path);
	} else if (error == EACCES) {
		explain_refusal(findings, "socket", path);
	} else {
		add_finding(findings, FAULT, "unit", start_cure(), "nothing listens on %s: %s",
			    path, strerror(error));
		check_group(findings);
	}
	return error == 0;
}

/* A game's user should not have the control socket. Check what a game can, as a game would. */
static void check_as_game(json_object *findings)
{
	struct tact *tact = tact_connect("tactctl doctor", TACT_NO_SEAT);

	if (!tact || tact_sync(tact, DAEMON_TIMEOUT_MS) < 0) {
		add_finding(findings, FAULT, "daemon", log_cure(), "%s", tact_error());
	} else {
		add_finding(findings, FINE, "daemon", NULL, "tactd answers this user's games");
		tact_update(tact);
		for (const char *warning; (warning = tact_next_warning(tact));)
			add_finding(findings, FAULT, "daemon", NULL, "%s", warning);
	}
	tact_disconnect(tact);
}

static void check_daemon(json_object *findings)
{
	AUTO_FREE char *text = NULL;
	int error = tact_daemon_status(&text);

	if (error == -EACCES) {
		check_as_game(findings);
		add_finding(
			findings, NOTE, "control",
			"run doctor as root to check devices and the seat too",
			"this user may not use the control socket, which is right for a game's user");
		return;
	}
	if (error) {
		add_finding(findings, FAULT, "daemon", log_cure(), "%s", tact_error());
		return;
	}

	CLEANUP(cli_put_json) json_object *status = json_tokener_parse(text);

	diagnose_status(findings, status);
}

/* These are notes at worst, since a machine may have no use for run. */
static void check_run(json_object *findings)
{
	struct requirement all[REQUIREMENT_COUNT];

	requirements_check(all);
	for (const struct requirement *each = all; each < all + LENGTH(all); each++) {
		if (each->lack.what)
			add_finding(findings, NOTE, each->name, each->lack.cure,
				    "%s (only \"tactctl run\" needs this)", each->lack.what);
		else
			add_finding(findings, FINE, each->name, NULL, "%s", each->when_met);
	}
}

static void check_everything(json_object *findings)
{
	if (!nest_is_inside()) {
		if (check_socket(findings))
			check_daemon(findings);
		check_run(findings);
		return;
	}
	if (check_socket(findings))
		check_as_game(findings);
	add_finding(
		findings, NOTE, "control", "run doctor from another terminal to check them too",
		"this is under \"tactctl run\", which hides the devices and the control socket");
}

static int run(int argc, char **argv)
{
	bool json = false, healthy = true;
	const struct cli_option options[] = { { "json", .flag = &json }, { 0 } };

	cli_parse(argc, argv, options, 0, 0);

	CLEANUP(cli_put_json) json_object *result = json_object_new_object();
	json_object *findings = json_object_new_array();

	check_everything(findings);
	for (size_t i = 0; i < json_length(findings); i++) {
		json_object *finding = json_object_array_get_idx(findings, i);

		healthy &= strcmp(json_text(finding, "verdict"), "fault") != 0;
		if (json)
			continue;
		printf("%-6s%-9s %s\n", json_text(finding, "verdict"), json_text(finding, "check"),
		       json_text(finding, "finding"));
		if (*json_text(finding, "cure"))
			printf("%16sCure: %s\n", "", json_text(finding, "cure"));
	}
	json_put_switch(result, "healthy", healthy);
	json_put_value(result, "checks", findings);
	if (json)
		cli_print_json(result);
	return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct subcommand doctor_subcommand = {
	.name = "doctor",
	.operands = "[--json]",
	.summary = "Say why a game hears nothing, and the cure",
	.help = "Run it as the game's user, while the game runs. On a kiosk, run it as root too,\n"
		"since that user may not see the devices or the seat. It exits 1 on a fault.\n\n"
		"  --json  print the findings as one object\n",
	.run = run,
};
