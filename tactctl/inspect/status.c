#include "tactctl/inspect/status.h"

#include <locale.h>
#include <stdarg.h>
#include <wchar.h>

#include "common/file.h"
#include "common/json-put.h"
#include "common/utf8.h"
#include "tactctl/base/cli.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/subcommands.h"

/* ---- Lists of JSON objects as aligned text ---- */

/* A list of these ends with all zeros. */
struct column {
	const char *heading;
	const char *key;
	int max_width; /* longer text is cut; 0 is no limit */
};

#define MAX_COLUMNS 16

/* Row 0 is the heading. */
static const char *cell_text(const struct column *column, json_object *rows, size_t row)
{
	if (row == 0)
		return column->heading;

	const char *text = json_text(json_object_array_get_idx(rows, row - 1), column->key);

	return *text ? text : "-";
}

/* How many bytes of the text fit the column, and in *width how many cells they fill. */
static int fit_in_column(const struct column *column, const char *text, int *width)
{
	const char *end = text;

	*width = 0;
	for (const char *next = text; *next; end = next) {
		int cells = abs(wcwidth((wchar_t)utf8_next(&next)));

		if (column->max_width && *width + cells > column->max_width)
			break;
		*width += cells;
	}
	return (int)(end - text);
}

/* Prints "before" and the table, or nothing for no rows. An empty cell shows as "-". */
static void table_print(FILE *out, const char *before, const struct column *columns,
			json_object *rows)
{
	int widths[MAX_COLUMNS] = { 0 }, width;

	if (!json_length(rows))
		return;
	fputs(before, out);
	for (size_t row = 0; row <= json_length(rows); row++) {
		for (size_t i = 0; columns[i].key; i++) {
			fit_in_column(&columns[i], cell_text(&columns[i], rows, row), &width);
			widths[i] = MAX(widths[i], width);
		}
	}
	for (size_t row = 0; row <= json_length(rows); row++) {
		for (size_t i = 0; columns[i].key; i++) {
			const char *text = cell_text(&columns[i], rows, row);
			int bytes = fit_in_column(&columns[i], text, &width);

			fprintf(out, "%.*s%*s", bytes, text,
				columns[i + 1].key ? widths[i] - width + 2 : 0, "");
		}
		fputc('\n', out);
	}
}

/* ---- The status as text ---- */

/* Adds text to a row, after a comma if the key is already there. */
PRINTF(3, 4) static void add_cell(json_object *row, const char *key, const char *format, ...)
{
	char text[256];
	const char *before = json_text(row, key);
	int length = snprintf(text, sizeof(text), "%.100s%s", before, *before ? ", " : "");
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text + length, sizeof(text) - (size_t)length, format, arguments);
	va_end(arguments);
	json_put_text(row, key, text);
}

static double per_second(json_object *status, json_object *earlier, double increase)
{
	double elapsed_us = json_number(status, "uptime_us") - json_number(earlier, "uptime_us");

	return elapsed_us > 0 && increase > 0 ? increase * US_PER_S / elapsed_us : 0;
}

static const char *lock_text(json_object *status)
{
	if (!json_is_set(status, "locked"))
		return "";
	return strcmp(json_text(status, "lock"), "always") == 0 ? ", locked always" : ", locked";
}

static void print_kept_pins(FILE *out, json_object *pins)
{
	for (size_t i = 0; i < json_length(pins); i++) {
		json_object *pin = json_object_array_get_idx(pins, i);

		fprintf(out, "pinned:   for %s (pid %s), not connected since the restart\n",
			json_text(pin, "name"), json_text(pin, "pid"));
	}
}

static void print_meters(FILE *out, json_object *meters)
{
	for (size_t i = 0; i < json_length(meters); i++) {
		json_object *meter = json_object_array_get_idx(meters, i);
		bool may_be_short =
			json_object_get_int64(json_object_object_get(meter, "overflows")) > 0;

		fprintf(out, "%s%s %s%s%s", i ? ", " : "meters:   ", json_text(meter, "name"),
			json_text(meter, "total"),
			may_be_short ? " (the kernel may have dropped some)" : "",
			i + 1 == json_length(meters) ? "\n" : "");
	}
}

static void print_summary(FILE *out, json_object *status, json_object *earlier)
{
	json_object *layout = json_object_object_get(status, "layout");
	json_object *console = json_object_object_get(status, "console");
	json_object *holder = json_find(status, "clients", json_number(status, "seat"));
	unsigned int seconds = (unsigned int)(json_number(status, "uptime_us") / US_PER_S);
	double events = json_number(status, "events") - json_number(earlier, "events");

	fprintf(out, "tactd %s (pid %s), up %u:%02u:%02u, %s Hz%s%s, ",
		json_text(status, "version"), json_text(status, "pid"), seconds / 3600,
		seconds / 60 % 60, seconds % 60, json_text(status, "rate"),
		json_is_set(status, "eager") ? ", eager" : "", lock_text(status));
	fprintf(out, "%.0f events%s\n", earlier ? per_second(status, earlier, events) : events,
		earlier ? "/s" : "");
	if (!earlier)
		fprintf(out, "socket:   %s\nsettings: %s\n", json_text(status, "socket"),
			*json_text(status, "settings") ? json_text(status, "settings") :
							 "defaults");
	fprintf(out, "reading:  %s, layout %s%s%s", json_text(console, "reading"),
		json_text(layout, "layout"), *json_text(layout, "variant") ? " " : "",
		json_text(layout, "variant"));
	if (json_is_set(console, "vt"))
		fprintf(out, ", VT %s in front%s", json_text(console, "vt"),
			json_is_set(console, "desktop") ? " with a desktop" : "");
	if (holder)
		fprintf(out, "\nseat:     %s (pid %s)\n", json_text(holder, "name"),
			json_text(holder, "pid"));
	else
		fprintf(out, "\nseat:     nobody%s\n",
			json_is_set(status, "emergency") ? ", since the emergency chord" : "");
	print_kept_pins(out, json_object_object_get(status, "kept_pins"));
	if (*json_text(holder, "keyboard_lease"))
		fprintf(out, "keyboard: target %s, %s\n", json_text(holder, "keyboard_target"),
			json_text(holder, "keyboard_lease"));
	else
		fprintf(out, "keyboard: %s\n",
			json_is_set(holder, "holds_keyboard") ? "held by the host" : "no lease");
}

static void add_notes(json_object *row, const char *const (*notes)[2])
{
	for (; **notes; notes++)
		if (json_is_set(row, (*notes)[0]))
			add_cell(row, "notes", "%s", (*notes)[1]);
}

static void print_clients(FILE *out, json_object *status, json_object *earlier)
{
	static const char *const notes[][2] = {
		{ "stalled", "stalled" },
		{ "recording", "recording" },
		{ "pins", "pins" },
		{ "reserved_chords", "reserves" },
		{ "captures_text", "text" },
		{ "captures_events", "events" },
		{ "holds_pointer", "holds pointer" },
		{ "control", "control" },
		{ NULL },
	};
	const struct column columns[] = {
		{ "ID", "id" },
		{ "CLIENT", "name", earlier ? 15 : 0 },
		{ "SEAT", "seat" },
		{ "TICKS/S", "ticks" },
		{ earlier ? "POLLS/S" : "PID", earlier ? "poll_rate" : "pid" },
		{ "RING", "ring" },
		{ "LATENCY", "latency" },
		{ "NOTES", "notes" },
		{ 0 },
	};
	json_object *clients = json_object_object_get(status, "clients");

	for (size_t i = 0; i < json_length(clients); i++) {
		json_object *row = json_object_array_get_idx(clients, i);
		json_object *old = json_find(earlier, "clients", json_number(row, "id"));
		double polls = json_number(row, "polls") - json_number(old, "polls");

		if (strcmp(json_text(row, "status"), "not-requested") != 0)
			add_cell(row, "seat", "%s", json_text(row, "status"));
		add_cell(row, "poll_rate", "%.0f", per_second(status, earlier, polls));
		add_cell(row, "ring", "%.0f%%",
			 100 * json_number(row, "ring_used") / json_number(row, "ring_size"));
		if (json_is_set(row, "tick_rate"))
			add_cell(row, "ticks", "%.4g", json_number(row, "tick_rate"));
		if (json_is_set(row, "latency_us"))
			add_cell(row, "latency", "%.2f ms", json_number(row, "latency_us") / 1000);
		add_notes(row, notes);
	}
	table_print(out, "\n", columns, clients);
}

static void print_contexts(FILE *out, json_object *status)
{
	static const char *const notes[][2] = { { "consumes", "consumes" },
						{ "host", "host" },
						{ NULL } };
	static const struct column columns[] = {
		{ "CONTEXT", "id" },
		{ "CLIENT", "client" },
		{ "PLAYER", "whose" },
		{ "PRIORITY", "priority" },
		{ "ACTIONS", "actions" },
		{ "NOTES", "notes" },
		{ 0 },
	};
	CLEANUP(cli_put_json) json_object *rows = json_object_new_array();
	json_object *clients = json_object_object_get(status, "clients");

	for (size_t i = 0; i < json_length(clients); i++) {
		json_object *client = json_object_array_get_idx(clients, i);
		json_object *contexts = json_object_object_get(client, "contexts");

		for (size_t j = 0; j < json_length(contexts); j++) {
			json_object *row = json_object_array_get_idx(contexts, j);

			add_cell(row, "client", "%s", json_text(client, "id"));
			add_cell(row, "whose", "%s",
				 json_is_set(row, "player") ? json_text(row, "player") : "any");
			add_notes(row, notes);
			json_append(rows, json_object_get(row));
		}
	}
	table_print(out, "\n", columns, rows);
}

void status_print_daemon(FILE *out, json_object *status, json_object *earlier)
{
	/* The tables add their cells to the objects, so they get a copy. */
	CLEANUP(cli_put_json) json_object *copy = NULL;
	json_object *problems = json_object_object_get(status, "problems");
	struct json_object_iter problem;

	if (json_object_deep_copy(status, &copy, NULL) < 0)
		return;
	print_summary(out, status, earlier);
	print_meters(out, json_object_object_get(status, "meters"));
	if (problems)
		json_object_object_foreachC(problems, problem)
			fprintf(out, "warning:  %s\n", json_object_get_string(problem.val));
	print_clients(out, copy, earlier);
	print_contexts(out, copy);
}

/* Says what decided a node's kind and names, unless it is just what it looks like. */
static void print_account(FILE *out, json_object *row)
{
	json_object *entries = json_object_object_get(row, "entries");

	if (!json_length(entries) && !*json_text(row, "mapping_from") && !*json_text(row, "note"))
		return;
	fprintf(out, "\n%s (%s)\n  kind:  %s, since %s\n", json_text(row, "file"),
		json_text(row, "name"), json_text(row, "kind"), json_text(row, "kind_because"));
	if (*json_text(row, "mapping_from"))
		fprintf(out, "  names: from %s\n", json_text(row, "mapping_from"));
	for (size_t i = 0; i < json_length(entries); i++)
		fprintf(out, "  entry: %s\n",
			json_object_get_string(json_object_array_get_idx(entries, i)));
	if (*json_text(row, "note"))
		fprintf(out, "  note:  %s\n", json_text(row, "note"));
}

void status_print_devices(FILE *out, json_object *status, bool narrow)
{
	static const char *const notes[][2] = { { "grabbed", "grabbed" },
						{ "text_only", "text only" },
						{ "rumbles", "rumbles" },
						{ "wheel", "wheel" },
						{ "gun", "gun" },
						{ "pen", "pen" },
						{ "gyro", "gyro" },
						{ "touchpad", "touchpad" },
						{ "light", "light" },
						{ "scanner", "scanner" },
						{ NULL } };
	const struct column columns[] = {
		{ "ID", "id" },	       { "DEVICE", "name", narrow ? 26 : 0 },
		{ "KIND", "kind" },    { "READER", "reader" },
		{ "PLAYER", "whose" }, { "NODE", "file" },
		{ "NOTES", "notes" },  { 0 },
	};
	CLEANUP(cli_put_json) json_object *rows = NULL;

	json_object_deep_copy(json_object_object_get(status, "devices"), &rows, NULL);
	for (size_t i = 0; i < json_length(rows); i++) {
		json_object *row = json_object_array_get_idx(rows, i);

		add_cell(row, "file", "%s", file_name_of(json_text(row, "node")));
		if (json_is_set(row, "player"))
			add_cell(row, "whose", "%s", json_text(row, "player"));
		add_notes(row, notes);
		if (json_length(json_object_object_get(row, "forces")))
			add_cell(row, "notes", "forces");
		if (*json_text(row, "battery"))
			add_cell(row, "notes", "battery %s%%%s", json_text(row, "battery"),
				 json_is_set(row, "charging") ? " and charging" : "");
		if (*json_text(row, "part_of"))
			add_cell(row, "notes", "part of %s",
				 file_name_of(json_text(row, "part_of")));
		if (*json_text(row, "mapping"))
			add_cell(row, "notes", "mapped as %s", json_text(row, "mapping"));
		if (*json_text(row, "problem"))
			add_cell(row, "notes", "%s", json_text(row, "problem"));
		else if (*json_text(row, "ignored"))
			add_cell(row, "notes", "ignored: %s", json_text(row, "ignored"));
	}
	table_print(out, narrow ? "\n" : "", columns, rows);
	for (size_t i = 0; !narrow && i < json_length(rows); i++)
		print_account(out, json_object_array_get_idx(rows, i));
}

/* ---- The subcommands ---- */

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
		status_print_daemon(stdout, status, NULL);
	else if (json_length(devices))
		status_print_devices(stdout, status, false);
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
