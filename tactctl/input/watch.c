#include "tactctl/input/watch.h"

#include <unistd.h>

#include "common/clock.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"

#define LAST_SYNC_MS 200
#define EVENT_CHANNELS \
	(TACT_CAPTURE_EVENTS | TACT_CAPTURE_TOUCHPADS | TACT_CAPTURE_BATTERIES | TACT_CAPTURE_PENS)

/* Reads "A", or "A" and "B" around a separator, into numbers. */
static void parse_pair(const char *what, const char *text, const char *separators,
		       uint32_t numbers[2])
{
	char copy[64], *second = copy;

	snprintf(copy, sizeof(copy), "%s", text);
	numbers[0] = cli_number(what, strsep(&second, separators), 1, 1000000);
	if (second)
		numbers[1] = cli_number(what, second, 1, 1000000);
}

static int load_map(struct tact_map *map, const char *path)
{
	static const char *const typical[][2] = {
		{ "Move/Right", "KEY_D, -KEY_A, KEY_RIGHT, -KEY_LEFT, PAD_LEFT_X" },
		{ "Move/Down", "KEY_S, -KEY_W, KEY_DOWN, -KEY_UP, PAD_LEFT_Y" },
		{ "Jump", "KEY_SPACE, PAD_SOUTH" },
		{ "Fire", "BTN_LEFT, PAD_RIGHT_TRIGGER" },
		{ "Menu", "KEY_ESC, PAD_START" },
	};

	if (path)
		return tact_map_load(map, path);
	for (size_t i = 0; i < LENGTH(typical); i++)
		if (tact_map_define(map, typical[i][0], typical[i][1]) < 0)
			return -1;
	return 0;
}

static int set_viewport(struct watch *watch, const char *text)
{
	uint32_t size[2] = { 0 };

	parse_pair("each side of --viewport", text, "xX", size);
	if (!size[1])
		cli_usage_error("--viewport needs a size such as 800x480, not \"%s\"", text);
	watch->last_frame.pointer.x = watch->last_command.pointer.x = (float)size[0] / 2;
	watch->last_frame.pointer.y = watch->last_command.pointer.y = (float)size[1] / 2;
	return tact_set_viewport(watch->tact, size[0], size[1]);
}

static int set_tick_rate(struct tact *tact, const char *text)
{
	uint32_t rate[2] = { 0, 1 };

	if (strchr(text, '.'))
		cli_usage_error(
			"--tick-rate is a whole number or a fraction, such as 60000/1001 for 59.94");
	parse_pair("--tick-rate", text, "/", rate);
	return tact_set_tick_rate(tact, rate[0], rate[1]);
}

static bool lease_keyboard(struct tact *tact, const char *mode)
{
	bool pass = strcmp(mode, "pass") == 0;

	if (!pass && strcmp(mode, "exclusive") != 0)
		cli_usage_error("--keyboard-focus is exclusive or pass, not \"%s\"", mode);
	return tact_lease_keyboard(tact, 1, pass ? TACT_LEASE_PASS : TACT_LEASE_EXCLUSIVE).id;
}

/* The seat comes last, so that whoever sees it granted knows that the rest is in force. */
static bool make_requests(struct watch *watch, const struct watch_options *options)
{
	struct tact *tact = watch->tact;
	bool bare = !options->json && !options->bindings && !options->text && !options->events &&
		    !options->edges && !options->sensors;
	uint32_t channels = bare || options->events ? EVENT_CHANNELS : 0;

	if (options->sensors)
		channels |= TACT_CAPTURE_SENSORS;
	if (options->edges)
		channels |= TACT_CAPTURE_EDGES;
	if (bare || options->text || options->keyboard_focus)
		channels |= TACT_CAPTURE_TEXT | TACT_CAPTURE_SCANS;
	watch->context = tact_attach(tact, watch->map, NULL);
	return watch->context.id &&
	       set_viewport(watch, options->viewport ? options->viewport : "1920x1080") >= 0 &&
	       (options->tick_rate ? set_tick_rate(tact, options->tick_rate) :
				     tact_set_tick_rate(tact, 0, 1)) >= 0 &&
	       (!channels || tact_capture(tact, channels).id) &&
	       (!options->keyboard_focus || lease_keyboard(tact, options->keyboard_focus)) &&
	       tact_request_seat(tact, NULL) >= 0;
}

struct watch *watch_create(struct tact *tact, const struct watch_options *options)
{
	struct watch *watch = calloc(1, sizeof(*watch));

	if (!watch) {
		cli_fail("out of memory");
		return NULL;
	}
	watch->tact = tact;
	watch->json = options->json;
	watch->events = options->events || options->sensors;
	watch->players = options->players;
	watch->edges = options->edges;
	watch->map = tact_map_create();
	if (!watch->map || load_map(watch->map, options->bindings) < 0) {
		cli_fail("%s", watch->map ? tact_map_error(watch->map) : "out of memory");
	} else if (!make_requests(watch, options)) {
		cli_fail("%s", tact_error());
	} else {
		return watch;
	}
	watch_destroy(watch);
	return NULL;
}

void watch_destroy(struct watch *watch)
{
	if (watch)
		tact_map_destroy(watch->map);
	free(watch);
}

static void wait_for_frame(uint64_t *due_us, uint32_t fps)
{
	uint64_t now_us = clock_now_us();

	*due_us = MAX(*due_us + US_PER_S / fps, now_us);
	stop_sleep(-1, *due_us - now_us);
}

static int run(int argc, char **argv)
{
	struct watch_options settings = { 0 };
	const struct cli_option options[] = { WATCH_OPTIONS(settings), { 0 } };

	cli_parse(argc, argv, options, 0, 0);
	stop_catch_signals();
	stop_with_reader();

	CLEANUP(connection_close) struct tact *tact = tact_connect("tactctl watch", TACT_NO_SEAT);

	if (!tact)
		return cli_fail("cannot connect: %m");

	struct watch *watch = watch_create(tact, &settings);

	if (!watch)
		return EXIT_FAILURE;
	if (isatty(STDERR_FILENO))
		cli_note("Ctrl+C stops; on a console, first free the keys with Ctrl+Alt+Backspace");
	for (uint64_t due_us = clock_now_us(); !stop_requested() && !ferror(stdout);) {
		watch_step(watch);
		fflush(stdout);
		if (settings.fps)
			wait_for_frame(&due_us, settings.fps);
		else
			connection_wait(tact);
	}
	if (watch->focused)
		tact_sync(tact, LAST_SYNC_MS);
	watch_step(watch);
	watch_destroy(watch);
	return EXIT_SUCCESS;
}

const struct subcommand watch_subcommand = {
	.name = "watch",
	.operands = "[OPTION...]",
	.summary = "Take the seat and print what a game would receive",
	.help = "It runs until SIGINT or SIGTERM. On a console it has the keyboard, so press\n"
		"Ctrl+Alt+Backspace to free it, and then Ctrl+C.\n\n" WATCH_HELP,
	.run = run,
};
