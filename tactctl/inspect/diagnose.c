#include "tactctl/inspect/diagnose.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/input.h>
#include <stdarg.h>
#include <unistd.h>

#include "common/init-system.h"
#include "common/json-put.h"
#include "common/utf8.h"

#define MAX_UNREAD_S 2
#define LOW_BATTERY_PERCENT 20

void add_finding(json_object *findings, enum verdict verdict, const char *check, const char *cure,
		 const char *format, ...)
{
	static const char *const verdicts[] = { "ok", "note", "fault" };
	json_object *finding = json_object_new_object();
	char text[1024];
	va_list arguments;

	va_start(arguments, format);
	utf8_format(text, sizeof(text), format, arguments);
	va_end(arguments);
	json_put_text(finding, "check", check);
	json_put_text(finding, "verdict", verdicts[verdict]);
	json_put_text(finding, "finding", text);
	json_put_text(finding, "cure", cure);
	json_append(findings, finding);
}

/* The only way to detect another program's grab is to try one, and release it at once. */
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

static void check_battery(json_object *findings, json_object *device)
{
	if (*json_text(device, "battery") && !json_is_set(device, "charging") &&
	    json_number(device, "battery") <= LOW_BATTERY_PERCENT)
		add_finding(findings, NOTE, "battery", "charge it",
			    "\"%s\" has %s%% of its battery left", json_text(device, "name"),
			    json_text(device, "battery"));
}

static void check_devices(json_object *findings, json_object *status)
{
	json_object *devices = json_object_object_get(status, "devices");
	json_object *console = json_object_object_get(status, "console");
	size_t in_use = 0;

	for (size_t i = 0; i < json_length(devices); i++) {
		json_object *device = json_object_array_get_idx(devices, i);
		const char *node = json_text(device, "node");

		if (!*json_text(device, "reader"))
			continue;
		in_use++;
		check_battery(findings, device);
		if (*node && !json_is_set(status, "seat") && !json_is_set(device, "grabbed") &&
		    is_grabbed_elsewhere(node))
			add_finding(findings, FAULT, "grabber",
				    "\"fuser -v\" on that node names the program",
				    "%s (%s): another program has grabbed it", node,
				    json_text(device, "name"));
		/* Pedals, and an encoder that is split into pads, have no player. */
		if (*node && strcmp(json_text(device, "kind"), "joystick") == 0 &&
		    json_is_set(device, "player") && !json_is_set(device, "wheel"))
			add_finding(
				findings, NOTE, "mapping",
				"name its controls with \"tactctl map\", or put gamecontrollerdb.txt in /etc/tact",
				"\"%s\" has no mapping, so PAD_* bindings do not hear it",
				json_text(device, "name"));
	}
	if (!json_is_set(console, "hardware"))
		add_finding(findings, NOTE, "devices", "start it without --no-devices",
			    "the daemon reads virtual devices only");
	else if (strcmp(json_text(console, "reading"), "pads only") == 0)
		add_finding(
			findings, FAULT, "desktop",
			"play on a text console, start a kiosk's compositor with \"tactctl run -- cage ...\", "
			"or set \"under-desktop = yes\" in the settings",
			"a desktop session is in front, so only pads are read");
	else if (in_use == 0)
		add_finding(findings, FAULT, "devices",
			    "\"tactctl devices\" says why each is ignored",
			    "the daemon reads none of %zu devices", json_length(devices));
	else
		add_finding(findings, FINE, "devices", NULL, "the daemon reads %zu of %zu devices",
			    in_use, json_length(devices));
}

/* These are only notes, since a player may be holding a button down. */
static void check_switch(json_object *findings, json_object *tally, json_object *item)
{
	const char *control = json_text(item, "control"), *name = json_text(tally, "name");

	if (json_is_set(item, "stuck"))
		add_finding(findings, NOTE, "switch", "free it or replace it",
			    "%s of \"%s\" is stuck", control, name);
	else if (json_is_set(item, "chatter"))
		add_finding(
			findings, NOTE, "switch",
			"replace it, or set \"debounce\" in the device's section",
			"%s of \"%s\" chatters: %s of its %s presses came too fast for a finger",
			control, name, json_text(item, "chatter"), json_text(item, "presses"));
}

static void check_switches(json_object *findings, json_object *status)
{
	json_object *tallies = json_object_object_get(status, "tallies");

	for (size_t i = 0; i < json_length(tallies); i++) {
		json_object *tally = json_object_array_get_idx(tallies, i);
		json_object *switches = json_object_object_get(tally, "switches");

		for (size_t j = 0; json_is_set(tally, "id") && j < json_length(switches); j++)
			check_switch(findings, tally, json_object_array_get_idx(switches, j));
	}
}

/* These findings need no cure of their own: the daemon's messages already include one. */
static void add_daemon_findings(json_object *findings, enum verdict verdict, json_object *messages)
{
	struct json_object_iter message;

	if (!json_object_is_type(messages, json_type_object))
		return;
	json_object_object_foreachC(messages, message) {
		char check[48];

		/* A subject is a node, or a word that may have a colon and a number after it. */
		snprintf(check, sizeof(check), "%.*s", (int)strcspn(message.key, ":"), message.key);
		add_finding(findings, verdict, check[0] == '/' ? "device" : check, NULL, "%s",
			    json_object_get_string(message.val));
	}
}

static void check_problems(json_object *findings, json_object *status)
{
	json_object *problems = json_object_object_get(status, "problems");
	json_object *layout = json_object_object_get(status, "layout");

	if (!json_object_is_type(problems, json_type_object))
		return;
	add_daemon_findings(findings, FAULT, problems);
	add_daemon_findings(findings, NOTE, json_object_object_get(status, "notes"));
	if (!*json_text(problems, "layout"))
		add_finding(findings, FINE, "layout", NULL, "keyboards type in \"%s\"",
			    json_text(layout, "layout"));
	if (json_is_set(layout, "compose") && !*json_text(problems, "compose"))
		add_finding(findings, FINE, "compose", NULL, "dead keys and Compose work");
}

/* Whether a signal or a debugger has stopped the process. Its state follows its name in brackets. */
static bool is_stopped(const char *pid)
{
	char path[64], line[512] = "";

	snprintf(path, sizeof(path), "/proc/%s/stat", pid);

	FILE *file = fopen(path, "re");

	if (!file)
		return false;

	const char *name_end = fgets(line, sizeof(line), file) ? strrchr(line, ')') : NULL;

	fclose(file);
	return name_end && name_end[1] && (name_end[2] == 'T' || name_end[2] == 't');
}

/* Returns whether it found a fault. A client without the seat may leave its input unread. */
static bool check_reading(json_object *findings, json_object *client)
{
	const char *name = json_text(client, "name"), *pid = json_text(client, "pid");
	bool focused = strcmp(json_text(client, "status"), "focused") == 0;
	double unread_s = json_number(client, "unread_us") / US_PER_S;

	if (focused && is_stopped(pid))
		add_finding(findings, FAULT, "seat", "continue it with \"kill -CONT\", or end it",
			    "\"%s\" (pid %s) has the seat but is stopped", name, pid);
	else if (focused && unread_s >= MAX_UNREAD_S)
		add_finding(findings, FAULT, "seat", "see whether it is hung, and end it if so",
			    "\"%s\" (pid %s) has the seat but has left input unread for %.0f s",
			    name, pid, unread_s);
	else if (json_is_set(client, "stalled"))
		add_finding(findings, FAULT, "seat", "see whether it is stopped or hung",
			    "\"%s\" has stopped reading its input", name);
	else
		return false;
	return true;
}

static void check_priority(json_object *findings, json_object *status)
{
	const char *state = json_text(status, "realtime");
	bool is_locked = json_is_set(status, "memory_locked");

	if (strcmp(state, "refused") == 0)
		add_finding(
			findings, NOTE, "priority",
			init_is_systemd() ?
				"use the system unit; or install rtkit, log in and reload tactd; or raise this user's rtprio limit, as tactd(1) shows" :
				"start tactd as root, or raise this user's rtprio limit, as tactd(1) shows",
			"tactd has %s, so a game that keeps every core busy can delay or lose input",
			is_locked ? "no real-time priority" :
				    "neither real-time priority nor locked memory");
	else if (strcmp(state, "paused") == 0)
		add_finding(findings, NOTE, "priority", "see in \"tactctl top\" what keeps it busy",
			    "tactd has given up its real-time priority until it has less to do");
	else if (strcmp(state, "yes") == 0)
		add_finding(findings, FINE, "priority", NULL, "tactd has real-time priority, %s",
			    is_locked ? "and its memory is locked" :
					"but its memory is not locked");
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
		bool reads = !check_reading(findings, client);

		for (size_t j = 0; j < LENGTH(reasons); j++)
			if (strcmp(state, reasons[j].status) == 0 &&
			    (reads || reasons[j].verdict != FINE))
				add_finding(findings, reasons[j].verdict, "seat", reasons[j].cure,
					    "\"%s\" (pid %s) %s", name, json_text(client, "pid"),
					    reasons[j].reason);
		if (strcmp(state, "other-vt") == 0)
			add_finding(findings, NOTE, "vt",
				    "switch to its terminal with Ctrl+Alt+Fn or chvt",
				    "\"%s\" belongs to VT %s, and VT %s is in front", name,
				    json_text(client, "vt"),
				    json_text(json_object_object_get(status, "console"), "vt"));
	}
	if (!json_is_set(status, "seat"))
		add_finding(findings, NOTE, "seat", NULL, "no client has the seat");
}

void diagnose_status(json_object *findings, json_object *status)
{
	add_finding(findings, FINE, "daemon", NULL, "tactd %s runs as pid %s, with %s",
		    json_text(status, "version"), json_text(status, "pid"),
		    *json_text(status, "settings") ? json_text(status, "settings") :
						     "no settings file");
	check_devices(findings, status);
	check_switches(findings, status);
	check_problems(findings, status);
	check_priority(findings, status);
	check_seat(findings, status);
}
