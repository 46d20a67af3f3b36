/*
 * Describes a physical device so that somebody else can make it again. Each node is in evemu's format,
 * and all else is in comments. It holds no serial, and nothing that is typed.
 */
#include <fcntl.h>
#include <libevdev/libevdev.h>
#include <limits.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "libclient/api/connection.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"

#define REPORT_VERSION 1

/* A line has eight bytes of a bitmap. "type" is -1 for the properties. */
static void print_bitmap(const struct libevdev *evdev, int type, int highest)
{
	for (int byte = 0; byte < (highest / 64 + 1) * 8; byte++) {
		unsigned bits = 0;

		for (unsigned code = (unsigned)byte * 8; code < (unsigned)byte * 8 + 8; code++)
			bits |= (unsigned)(type < 0	  ? libevdev_has_property(evdev, code) :
					   type == EV_SYN ? libevdev_has_event_type(evdev, code) :
							    libevdev_has_event_code(
								    evdev, (unsigned)type, code))
				<< code % 8;
		if (byte % 8 == 0 && type < 0)
			fputs("P:", stdout);
		else if (byte % 8 == 0)
			printf("B: %02x", type);
		printf(" %02x%s", bits, byte % 8 == 7 ? "\n" : "");
	}
}

static void print_shape(const struct libevdev *evdev, const char *name)
{
	printf("N: %s\nI: %04x %04x %04x %04x\n", name, libevdev_get_id_bustype(evdev),
	       libevdev_get_id_vendor(evdev), libevdev_get_id_product(evdev),
	       libevdev_get_id_version(evdev));
	print_bitmap(evdev, -1, INPUT_PROP_MAX);
	for (int type = EV_SYN; type <= EV_FF; type++)
		if (libevdev_event_type_get_max((unsigned)type) >= 0)
			print_bitmap(evdev, type, libevdev_event_type_get_max((unsigned)type));
	for (unsigned code = 0; code <= ABS_MAX; code++) {
		const struct input_absinfo *axis = libevdev_get_abs_info(evdev, code);

		if (axis)
			printf("A: %02x %d %d %d %d %d\n", code, axis->minimum, axis->maximum,
			       axis->fuzz, axis->flat, axis->resolution);
	}
}

/* With this and its ids, uhid makes the device on the kernel's own driver. */
static void print_descriptor(const char *node)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/class/input/%s/device/device/report_descriptor",
		 file_name_of(node));

	FILE *file = fopen(path, "re");

	if (!file)
		return;
	fputs("# descriptor:", stdout);
	for (int byte; (byte = fgetc(file)) != EOF;)
		printf(" %02x", byte);
	putchar('\n');
	fclose(file);
}

/* Where a panel was last touched may be a key of an on-screen keyboard. */
static void print_axes_at_rest(const struct libevdev *evdev, json_object *node)
{
	if (strcmp(json_text(node, "kind"), "pad") != 0 &&
	    strcmp(json_text(node, "kind"), "joystick") != 0)
		return;
	fputs("# axes now:", stdout);
	for (unsigned code = 0; code <= ABS_HAT3Y; code++)
		if (libevdev_has_event_code(evdev, EV_ABS, code))
			printf(" %02x=%d", code, libevdev_get_event_value(evdev, EV_ABS, code));
	putchar('\n');
}

static int print_node(json_object *node)
{
	static const char *const facts[] = { "node",	     "driver",	     "part_of",
					     "kind",	     "kind_because", "mapping",
					     "mapping_from", "ignored",	     "note" };
	const char *path = json_text(node, "node");
	json_object *entries = json_object_object_get(node, "entries");
	CLEANUP(close_file) int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct libevdev *evdev = fd < 0 ? NULL : libevdev_new();

	if (!evdev || libevdev_set_fd(evdev, fd) < 0) {
		cli_fail("%s: %m; run this as root, or as a user in the group \"input\"", path);
		libevdev_free(evdev);
		return EXIT_FAILURE;
	}

	struct utsname system = { 0 };

	uname(&system);
	printf("# EVEMU 1.3\n# tact report %d, by tactctl " TACT_VERSION " on Linux %s\n",
	       REPORT_VERSION, system.release);
	for (size_t i = 0; i < LENGTH(facts); i++)
		if (*json_text(node, facts[i]))
			printf("# %s: %s\n", facts[i], json_text(node, facts[i]));
	for (size_t i = 0; i < json_length(entries); i++)
		printf("# entry: %s\n",
		       json_object_get_string(json_object_array_get_idx(entries, i)));
	print_descriptor(path);
	print_axes_at_rest(evdev, node);
	print_shape(evdev, json_text(node, "name"));
	libevdev_free(evdev);
	return EXIT_SUCCESS;
}

static json_object *find_node(json_object *nodes, const char *wanted)
{
	for (size_t i = 0; i < json_length(nodes); i++) {
		json_object *node = json_object_array_get_idx(nodes, i);
		const char *path = json_text(node, "node");

		if (*path &&
		    (strcmp(file_name_of(path), file_name_of(wanted)) == 0 ||
		     (json_is_set(node, "id") && strcmp(json_text(node, "id"), wanted) == 0)))
			return node;
	}
	return NULL;
}

/* Any node of the same hardware counts, since the fault may be that tactd has not joined them. */
static bool are_one_device(json_object *a, json_object *b)
{
	if (!*json_text(b, "node"))
		return false;
	return (json_is_set(a, "id") && json_number(a, "id") == json_number(b, "id")) ||
	       strcmp(json_text(a, "hardware"), json_text(b, "hardware")) == 0;
}

struct listener {
	json_object *nodes, *device;
};

/* Of all keys, only those that pads send for their menus are surely no part of a text or a PIN. */
static bool is_typed(uint32_t control)
{
	return control_is_key(control) && control_class(control) == CLASS_KEYBOARD &&
	       control != KEY_BACK && control != KEY_HOMEPAGE && control != KEY_MENU &&
	       control != KEY_RECORD;
}

static void print_press(void *data, const struct entry_trace *trace)
{
	const struct listener *listener = data;
	char control[CONTROL_NAME_SIZE], alias[CONTROL_NAME_SIZE];
	bool is_its = false;

	for (size_t i = 0; trace->device && i < json_length(listener->nodes); i++) {
		json_object *node = json_object_array_get_idx(listener->nodes, i);

		is_its |= json_number(node, "id") == trace->device &&
			  are_one_device(listener->device, node);
	}
	if (is_its && !is_typed(trace->control) && !is_typed(trace->alias))
		printf("# pressed: %s%s%s%s\n",
		       trace->alias ? control_spelling(trace->alias, alias) : "",
		       trace->alias ? " as " : "", trace->is_negative ? "-" : "",
		       control_spelling(trace->control, control));
}

static int listen_for_presses(struct listener *listener, uint32_t seconds)
{
	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl report");
	uint64_t end_us = clock_now_us() + seconds * US_PER_S;

	if (!tact)
		return EXIT_FAILURE;
	if (connection_start_trace(tact, (struct trace_sink){ print_press, listener }) < 0)
		return cli_fail("%s", tact_error());
	if (connection_confirm(tact) != EXIT_SUCCESS)
		return EXIT_FAILURE;
	cli_note("press each control in turn, and say in which order when you send the report");
	for (uint64_t now_us; !stop_requested() && (now_us = clock_now_us()) < end_us;
	     fflush(stdout)) {
		if (tact_prepare_wait(tact))
			stop_sleep(tact_fd(tact), end_us - now_us);
		tact_update(tact);
	}
	return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	uint32_t seconds = 0;
	const struct cli_option options[] = {
		{ "listen", .number = &seconds, .min = 1, .max = 3600 }, { 0 }
	};
	const char *wanted = cli_parse(argc, argv, options, 1, 1)[0];

	stop_catch_signals();

	CLEANUP(cli_put_json) json_object *status = connection_status_at_once();
	json_object *nodes = json_object_object_get(status, "devices"),
		    *device = find_node(nodes, wanted);

	if (!status)
		return EXIT_FAILURE;
	if (!device)
		return cli_fail(
			"no real device is \"%s\"; give an ID or a NODE that \"tactctl devices\" shows",
			wanted);
	for (size_t i = 0; i < json_length(nodes); i++)
		if (are_one_device(device, json_object_array_get_idx(nodes, i)) &&
		    print_node(json_object_array_get_idx(nodes, i)) != EXIT_SUCCESS)
			return EXIT_FAILURE;
	return seconds ? listen_for_presses(&(struct listener){ nodes, device }, seconds) :
			 EXIT_SUCCESS;
}

const struct subcommand report_subcommand = {
	.name = "report",
	.operands = "[--listen SECONDS] DEVICE",
	.summary = "Describe a device, so that a maintainer can make it again",
	.help = "DEVICE is an id or a node, as \"tactctl devices\" shows them. The report has every node\n"
		"of that hardware, and neither its serial nor anything that is typed.\n\n"
		"  --listen SECONDS  also list the buttons and axes that are used in that time\n",
	.run = run,
};
