/* Follows input from a device to a game, and says where it stops and what to do about it. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <linux/input.h>
#include <stdarg.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/devices/json-put.h"
#include "protocol/address.h"
#include "protocol/utf8.h"
#include "tools/tactctl/subcommands.h"

enum verdict { FINE, NOTE, FAULT };

static const char *const verdicts[] = { "ok", "note", "fault" };

PRINTF(5, 6)
static void find(json_object *findings, enum verdict verdict, const char *check, const char *cure,
		 const char *format, ...)
{
	json_object *finding = json_object_new_object();
	char raw[600], text[sizeof(raw)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(raw, sizeof(raw), format, arguments);
	va_end(arguments);
	utf8_sanitize(text, sizeof(text), raw);
	json_put_text(finding, "check", check);
	json_put_text(finding, "verdict", verdicts[verdict]);
	json_put_text(finding, "finding", text);
	json_put_text(finding, "cure", cure);
	json_object_array_add(findings, finding);
}

static int knock(const struct sockaddr_un *address)
{
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	int error = connect(fd, (const struct sockaddr *)address, sizeof(*address)) < 0 ? errno : 0;

	close(fd);
	return error;
}

static void find_closed_door(json_object *findings, const char *check, const char *path)
{
	struct stat file;
	const struct group *group =
		stat(path, &file) == 0 && file.st_mode & S_IWGRP ? getgrgid(file.st_gid) : NULL;
	char cure[200] = "run as the user that owns it";

	if (group)
		snprintf(cure, sizeof(cure), "add this user to the group \"%s\", then log in again",
			 group->gr_name);
	find(findings, FAULT, check, cure, "%s: permission denied", path);
}

/* With no daemon to ask, this is what one started by this user would meet. */
static void check_group(json_object *findings)
{
	glob_t nodes = { 0 };
	size_t closed = 0;

	glob("/dev/input/event*", 0, NULL, &nodes);
	for (size_t i = 0; i < nodes.gl_pathc; i++)
		closed += access(nodes.gl_pathv[i], R_OK) < 0;
	if (nodes.gl_pathc == 0)
		find(findings, NOTE, "group",
		     "in a container, pass /dev/input and /run/udev through",
		     "there are no devices in /dev/input");
	else if (closed > 0)
		find(findings, NOTE, "group",
		     "for a user unit, add this user to the group \"input\", then log in again",
		     "this user may not read %zu of the %zu devices", closed, nodes.gl_pathc);
	globfree(&nodes);
}

static bool check_socket(json_object *findings)
{
	struct sockaddr_un addresses[MAX_ADDRESSES];
	int count = socket_addresses(addresses, false), error = count < 0 ? -count : ENOENT;
	const char *path = addresses[0].sun_path;

	/* As for a game, the first that answers counts, or else the first that is there. */
	for (int i = 0; i < count && error; i++) {
		int result = knock(&addresses[i]);

		if (result == 0 || (error == ENOENT && result != ENOENT)) {
			error = result;
			path = addresses[i].sun_path;
		}
	}
	if (error == 0) {
		find(findings, FINE, "socket", NULL, "games can connect to %s", path);
	} else if (error == EACCES) {
		find_closed_door(findings, "socket", path);
	} else {
		find(findings, FAULT, "unit",
		     getenv("TACT_SOCKET") ?
			     "start tactd with the same TACT_SOCKET, or unset it" :
			     "run \"systemctl --user enable --now tactd.socket\", or for a kiosk "
			     "\"systemctl enable --now tactd\" as root",
		     "nothing listens on %s: %s", path, strerror(error));
		check_group(findings);
	}
	return error == 0;
}

/* A grab for an instant is the only way to learn of another. */
static bool is_grabbed_elsewhere(const char *node)
{
	int fd = open(node, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return false;

	bool busy = ioctl(fd, EVIOCGRAB, 1) < 0 && errno == EBUSY;

	ioctl(fd, EVIOCGRAB, 0);
	close(fd);
	return busy;
}

static void check_devices(json_object *findings, json_object *status)
{
	json_object *devices = json_object_object_get(status, "devices");
	json_object *console = json_object_object_get(status, "console");
	size_t read = 0;

	for (size_t i = 0; i < json_length(devices); i++) {
		json_object *device = json_object_array_get_idx(devices, i);
		const char *node = json_text(device, "node");

		if (!*json_text(device, "reader"))
			continue;
		read++;
		if (*node && json_number(status, "seat") == 0 && is_grabbed_elsewhere(node))
			find(findings, FAULT, "grabber",
			     "\"fuser -v\" on that node names the program",
			     "%s (%s): another program has grabbed it", node,
			     json_text(device, "name"));
		if (*node && strcmp(json_text(device, "kind"), "joystick") == 0)
			find(findings, NOTE, "mapping",
			     "put gamecontrollerdb.txt in /etc/tact, or give it a mapping in the settings",
			     "\"%s\" has no mapping, so PAD_* bindings do not hear it",
			     json_text(device, "name"));
	}
	if (json_number(console, "hardware") == 0)
		find(findings, NOTE, "devices", "start it without --no-devices",
		     "the daemon reads virtual devices only");
	else if (strcmp(json_text(console, "reading"), "pads only") == 0)
		find(findings, FAULT, "desktop",
		     "play on a text console, or set \"under-desktop = yes\" in the settings",
		     "a desktop session is in front, so only pads are read");
	else if (read == 0)
		find(findings, FAULT, "devices", "\"tactctl devices\" says why each is ignored",
		     "the daemon reads none of %zu devices", json_length(devices));
	else
		find(findings, FINE, "devices", NULL, "the daemon reads %zu of %zu devices", read,
		     json_length(devices));
}

/* The daemon's own warnings end with their cure. */
static void check_problems(json_object *findings, json_object *status)
{
	json_object *problems = json_object_object_get(status, "problems");
	json_object *layout = json_object_object_get(status, "layout");

	if (!json_object_is_type(problems, json_type_object))
		return;
	json_object_object_foreach(problems, subject, text)
		find(findings, FAULT, subject[0] == '/' ? "device" : subject, NULL, "%s",
		     json_object_get_string(text));
	if (!*json_text(problems, "layout"))
		find(findings, FINE, "layout", NULL, "keyboards type in \"%s\"",
		     json_text(layout, "layout"));
	if (json_number(layout, "compose") > 0)
		find(findings, FINE, "compose", NULL, "dead keys and Compose work");
}

static void check_seat(json_object *findings, json_object *status)
{
	static const struct {
		const char *status, *reason, *cure;
		enum verdict verdict;
	} reasons[] = {
		{ "focused", "has the seat", NULL, FINE },
		{ "seat-taken", "waits behind a newer request for the seat",
		  "end the client that has it", NOTE },
		{ "seat-pinned", "waits, since a launcher has pinned the seat",
		  "use \"tactctl hand\"", NOTE },
		{ "lapsed", "lost the seat by leaving its input unread",
		  "make it update, or restart it", FAULT },
		{ "emergency", "lost the seat to Ctrl+Alt+Backspace",
		  "restart it, or make it ask for the seat again", FAULT },
	};
	json_object *clients = json_object_object_get(status, "clients");

	for (size_t i = 0; i < json_length(clients); i++) {
		json_object *client = json_object_array_get_idx(clients, i);
		const char *name = json_text(client, "name"), *state = json_text(client, "status");

		for (size_t j = 0; j < LENGTH(reasons); j++)
			if (strcmp(state, reasons[j].status) == 0)
				find(findings, reasons[j].verdict, "seat", reasons[j].cure,
				     "\"%s\" (pid %s) %s", name, json_text(client, "pid"),
				     reasons[j].reason);
		if (strcmp(state, "other-vt") == 0)
			find(findings, NOTE, "vt",
			     "switch to its terminal with Ctrl+Alt+Fn or chvt",
			     "\"%s\" belongs to VT %s, and VT %s is in front", name,
			     json_text(client, "vt"),
			     json_text(json_object_object_get(status, "console"), "vt"));
		if (json_number(client, "stalled") > 0)
			find(findings, FAULT, "seat", "see whether it is stopped or hung",
			     "\"%s\" has stopped reading its input", name);
	}
	if (json_number(status, "seat") == 0)
		find(findings, NOTE, "seat", NULL, "no client has the seat");
}

static void check_daemon(json_object *findings)
{
	AUTO_FREE char *text = NULL;

	if (tact_daemon_status(&text) < 0) {
		find(findings, FAULT, "daemon",
		     "under the system unit, run this as root or in the group \"tact-control\"; "
		     "\"journalctl -t tactd\" has the daemon's log",
		     "%s", tact_error());
		return;
	}

	CLEANUP(cli_put_json) json_object *status = json_tokener_parse(text);

	find(findings, FINE, "daemon", NULL, "tactd %s runs as pid %s, with %s",
	     json_text(status, "version"), json_text(status, "pid"),
	     *json_text(status, "settings") ? json_text(status, "settings") : "no settings file");
	check_devices(findings, status);
	check_problems(findings, status);
	check_seat(findings, status);
}

static int run(int argc, char **argv)
{
	bool json = false, healthy = true;
	const struct cli_option options[] = { { "json", .flag = &json }, { 0 } };

	cli_parse(argc, argv, options, 0, 0);

	CLEANUP(cli_put_json) json_object *report = json_object_new_object();
	json_object *findings = json_object_new_array();

	if (check_socket(findings))
		check_daemon(findings);
	for (size_t i = 0; i < json_length(findings); i++) {
		json_object *finding = json_object_array_get_idx(findings, i);

		healthy &= strcmp(json_text(finding, "verdict"), verdicts[FAULT]) != 0;
		if (json)
			continue;
		printf("%-6s%-9s %s\n", json_text(finding, "verdict"), json_text(finding, "check"),
		       json_text(finding, "finding"));
		if (*json_text(finding, "cure"))
			printf("%16sCure: %s\n", "", json_text(finding, "cure"));
	}
	json_put_switch(report, "healthy", healthy);
	json_object_object_add(report, "checks", findings);
	if (json)
		cli_print_json(report);
	return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct subcommand doctor_subcommand = {
	.name = "doctor",
	.operands = "[--json]",
	.summary = "Say why a game hears nothing, and the cure",
	.help = "Run it as the game's user, while the game runs. It exits 1 if it finds a fault.\n\n"
		"  --json  print the findings as one object\n",
	.run = run,
};
