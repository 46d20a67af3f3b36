/*
 * The daemon's status in Prometheus's text format. No metric changes when someone types, so they
 * cannot leak typing.
 */
#include "common/file.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/subcommands.h"

struct metric {
	const char *name, *type, *help;
	const char *key; /* in the object that it is printed from */
};

static void print_heading(FILE *out, const struct metric *metric)
{
	fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", metric->name, metric->help, metric->name,
		metric->type);
}

/* "before" is "{" for a sample's first label, and "," for the others. */
static void print_label(FILE *out, const char *before, const char *name, const char *text)
{
	fprintf(out, "%s%s=\"", before, name);
	for (; *text; text++)
		if (*text == '\n')
			fputs("\\n", out);
		else
			fprintf(out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
	fputc('"', out);
}

static void print_lone(FILE *out, struct metric metric, double value)
{
	print_heading(out, &metric);
	fprintf(out, "%s %.15g\n", metric.name, value);
}

static json_object *item_of(json_object *object, const char *list, size_t index)
{
	json_object *items = json_object_object_get(object, list);

	return index < json_length(items) ? json_object_array_get_idx(items, index) : NULL;
}

static void print_health(FILE *out, json_object *status)
{
	json_object *problems = json_object_object_get(status, "problems"), *client;
	struct metric info = { "tact_build_info", "gauge", "The version of tactd." };
	double clients = 0, unresponsive = 0;

	for (size_t i = 0; (client = item_of(status, "clients", i)); i++) {
		clients++;
		/* Export only a count: the age of unread input would show when someone types. */
		unresponsive += json_number(client, "unread_us") > 5e6;
	}
	print_heading(out, &info);
	fputs(info.name, out);
	print_label(out, "{", "version", json_text(status, "version"));
	fputs("} 1\n", out);
	print_lone(out, (struct metric){ "tact_uptime_seconds", "gauge", "Since tactd started." },
		   json_number(status, "uptime_us") / 1e6);
	print_lone(out,
		   (struct metric){ "tact_problems", "gauge",
				    "Faults that tactctl doctor would name." },
		   problems ? json_object_object_length(problems) : 0);
	print_lone(out, (struct metric){ "tact_clients", "gauge", "Connected programs." }, clients);
	print_lone(out,
		   (struct metric){ "tact_clients_unresponsive", "gauge",
				    "Programs that have left input unread for five seconds." },
		   unresponsive);
	print_lone(out,
		   (struct metric){ "tact_seat_held", "gauge", "Whether a program has the input." },
		   json_is_set(status, "seat"));
	print_lone(out, (struct metric){ "tact_locked", "gauge", "Whether the kiosk is locked." },
		   json_is_set(status, "locked"));
	print_lone(out,
		   (struct metric){ "tact_meters_saved", "gauge",
				    "Whether every count of the meters is on the disk." },
		   json_is_set(status, "meters_saved"));
}

static void print_required(FILE *out, json_object *status)
{
	struct metric metric = { "tact_required_device_missing", "gauge",
				 "Whether a device that the settings expect is not there." };
	json_object *section;

	print_heading(out, &metric);
	for (size_t i = 0; (section = item_of(status, "required", i)); i++) {
		fputs(metric.name, out);
		print_label(out, "{", "match", json_text(section, "match"));
		print_label(out, ",", "line", json_text(section, "line"));
		fprintf(out, "} %d\n", !json_is_set(section, "present"));
	}
}

static void print_meters(FILE *out, json_object *status)
{
	static const struct metric metrics[] = {
		{ "tact_meter_total", "counter", "Presses of a meter's switches, ever.", "total" },
		{ "tact_meter_virtual_total", "counter",
		  "The same on virtual devices, which are no money.", "virtual" },
		{ "tact_meter_overflows_total", "counter",
		  "Times that the kernel dropped events which may have been its presses.",
		  "overflows" },
	};
	json_object *meter;

	for (const struct metric *metric = metrics; metric < metrics + LENGTH(metrics); metric++) {
		print_heading(out, metric);
		for (size_t i = 0; (meter = item_of(status, "meters", i)); i++) {
			fputs(metric->name, out);
			print_label(out, "{", "meter", json_text(meter, "name"));
			fprintf(out, "} %s\n", json_text(meter, metric->key));
		}
	}
}

static void print_device(FILE *out, const struct metric *metric, json_object *tally)
{
	fputs(metric->name, out);
	print_label(out, "{", "device", json_text(tally, "name"));
	print_label(out, ",", "key", json_text(tally, "key"));
}

static void print_devices(FILE *out, json_object *status)
{
	struct metric present = { "tact_device_present", "gauge",
				  "Whether a device that has been seen is plugged in." };
	struct metric unplugs = { "tact_device_unplugs_total", "counter",
				  "Times that it has gone." };
	json_object *tally;

	print_heading(out, &present);
	for (size_t i = 0; (tally = item_of(status, "tallies", i)); i++) {
		print_device(out, &present, tally);
		fprintf(out, "} %d\n", json_is_set(tally, "id"));
	}
	print_heading(out, &unplugs);
	for (size_t i = 0; (tally = item_of(status, "tallies", i)); i++) {
		print_device(out, &unplugs, tally);
		fprintf(out, "} %s\n", json_text(tally, "unplugs"));
	}
}

static void print_switches(FILE *out, json_object *status)
{
	static const struct metric metrics[] = {
		{ "tact_switch_presses_total", "counter", "Presses, before any debouncing.",
		  "presses" },
		{ "tact_switch_chatter_total", "counter", "Presses within 15 ms of a release.",
		  "chatter" },
		{ "tact_switch_stuck", "gauge", "Whether it has been down for too long.", "stuck" },
	};
	json_object *tally, *item;

	for (const struct metric *metric = metrics; metric < metrics + LENGTH(metrics); metric++) {
		print_heading(out, metric);
		for (size_t i = 0; (tally = item_of(status, "tallies", i)); i++) {
			for (size_t j = 0; (item = item_of(tally, "switches", j)); j++) {
				if (!*json_text(item, metric->key))
					continue; /* a stuck key that is not counted */
				print_device(out, metric, tally);
				print_label(out, ",", "control", json_text(item, "control"));
				fprintf(out, "} %.0f\n", json_number(item, metric->key));
			}
		}
	}
}

static void print_all(FILE *out, json_object *status)
{
	print_lone(out, (struct metric){ "tact_up", "gauge", "Whether tactd answered." },
		   status != NULL);
	if (!status)
		return;
	print_health(out, status);
	print_required(out, status);
	print_meters(out, status);
	print_devices(out, status);
	print_switches(out, status);
}

static int save(const char *path, json_object *status)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return cli_fail("out of memory");
	print_all(out, status);
	if (fclose(out) != 0)
		return cli_fail("out of memory");

	int result = file_write_atomic(path, text, size, 0644);

	return result < 0 ? cli_fail("cannot write %s: %s", path, strerror(-result)) : EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	const char *path = NULL;
	const struct cli_option options[] = { { "output", .text = &path }, { 0 } };

	cli_parse(argc, argv, options, 0, 0);

	CLEANUP(cli_put_json) json_object *status = connection_status();

	if (!path)
		print_all(stdout, status);
	else if (save(path, status) != EXIT_SUCCESS)
		return EXIT_FAILURE;
	return status ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct subcommand metrics_subcommand = {
	.name = "metrics",
	.operands = "[--output FILE]",
	.summary = "Print health, switches and meters for Prometheus",
	.help = "Without a daemon it prints \"tact_up 0\", and exits with 1.\n\n"
		"  --output FILE  replace this file atomically, for node_exporter's textfile collector\n",
	.run = run,
};
