/* pin, hand and reserve: what a launcher needs, for one that is a shell script. */
#include "tactctl/control/launcher.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>

#include "common/json-put.h"
#include "libclient/map/binding.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"

/* ---- Warnings that a request cannot work as things stand ---- */

bool reads_only_pads(void)
{
	CLEANUP(cli_put_json) json_object *status = connection_status();

	return strcmp(json_text(json_object_object_get(status, "console"), "reading"),
		      "pads only") == 0;
}

static bool is_all_pad(const char *chord)
{
	struct binding binding;

	if (binding_parse(&binding, chord, NULL, 0) < 0)
		return false;
	for (size_t i = 0; i < binding.chord.length; i++)
		if (control_class(binding.chord.controls[i]) != CLASS_PAD)
			return false;
	return true;
}

static void warn_of_unheard_chords(char *const *chords)
{
	for (bool only_pads = reads_only_pads(); only_pads && *chords; chords++)
		if (!is_all_pad(*chords))
			cli_note("warning: %s cannot be heard: " UNDER_DESKTOP "; " DESKTOP_CURE,
				 *chords);
}

/* ---- The subcommands ---- */

json_object *new_line(const char *type)
{
	json_object *line = json_object_new_object();

	json_put_text(line, "type", type);
	return line;
}

int announce_ready(struct tact *tact, bool json)
{
	if (tact_sync(tact, DAEMON_TIMEOUT_MS) < 0)
		return cli_fail("%s", tact_error());

	CLEANUP(cli_put_json) json_object *line = new_line("ready");

	if (json)
		cli_print_json(line);
	else
		puts("ready");
	return EXIT_SUCCESS;
}

/* NULL once the subcommand should stop. */
static const struct tact_frame *next_frame(struct tact *tact)
{
	fflush(stdout);
	connection_print_warnings(tact);
	connection_wait(tact);
	return stop_requested() ? NULL : tact_update(tact);
}

static int run_pin(int argc, char **argv)
{
	bool json = false;
	const struct cli_option options[] = { { "json", .flag = &json }, { 0 } };

	cli_parse(argc, argv, options, 0, 0);
	/* A pin prints nothing after "ready", so it lasts even if its reader has gone. */
	stop_catch_signals();

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl pin");

	if (!tact)
		return EXIT_FAILURE;
	if (tact_pin_seat(tact, true) < 0)
		return cli_fail("%s", tact_error());

	int status = announce_ready(tact, json);

	while (status == EXIT_SUCCESS && next_frame(tact))
		continue;
	return status;
}

static int run_hand(int argc, char **argv)
{
	uint32_t pid = 0, client = 0;
	const struct cli_option options[] = {
		{ "pid", .number = &pid, .min = 1, .max = INT32_MAX },
		{ "client", .number = &client, .min = 1, .max = UINT32_MAX },
		{ 0 },
	};

	cli_parse(argc, argv, options, 0, 0);
	if (!pid == !client)
		cli_usage_error("give either --pid or --client");
	if (pid && kill((pid_t)pid, 0) < 0 && errno == ESRCH)
		return cli_fail("there is no process %u", pid);

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl hand");

	if (!tact)
		return EXIT_FAILURE;
	if ((pid ? tact_hand_seat_to_pid(tact, (int32_t)pid) :
		   tact_hand_seat_to_client(tact, client)) < 0)
		return cli_fail("%s", tact_error());
	return connection_confirm(tact);
}

struct reserved_chords {
	char **chords;
	tact_lease leases[TACT_MAX_RESERVED];
	bool json, details, once;
};

/* The firing is NULL when its details are not known. */
static void print_chord(const struct reserved_chords *reserved, size_t index,
			const struct tact_firing *firing)
{
	bool details = reserved->details && firing;
	bool is_virtual = details && firing->device_flags & TACT_DEVICE_VIRTUAL;

	if (!reserved->json) {
		fputs(reserved->chords[index], stdout);
		if (details)
			printf(" player %u device %u %s at %" PRIu64, firing->player,
			       firing->device, is_virtual ? "virtual" : "real", firing->time_us);
		putchar('\n');
		return;
	}

	CLEANUP(cli_put_json) json_object *line = new_line("reserved");

	json_put_text(line, "chord", reserved->chords[index]);
	if (details) {
		json_put_whole(line, "time_us", (int64_t)firing->time_us);
		json_put_whole(line, "device", firing->device);
		json_put_whole(line, "player", firing->player);
		json_put_switch(line, "virtual", is_virtual);
	}
	cli_print_json(line);
}

static void print_gap(bool json, uint64_t from_us, uint64_t until_us)
{
	CLEANUP(cli_put_json) json_object *line = new_line("gap");

	json_put_whole(line, "from_us", (int64_t)from_us);
	json_put_whole(line, "until_us", (int64_t)until_us);
	if (json)
		cli_print_json(line);
	else
		printf("gap from %" PRIu64 " until %" PRIu64 "\n", from_us, until_us);
}

/* Returns how many chords it printed. Those whose details are known go first, in order. */
static size_t print_fired(const struct reserved_chords *reserved, const struct tact_frame *frame)
{
	uint32_t printed[TACT_MAX_RESERVED] = { 0 };
	size_t total = 0, most = reserved->once ? 1 : SIZE_MAX;
	const struct tact_firing *firing;
	uint64_t from_us, until_us;

	if (reserved->details && tact_reserved_gap(frame, &from_us, &until_us))
		print_gap(reserved->json, from_us, until_us);
	for (; total < most && (firing = tact_reserved_firing(frame, total)); total++) {
		for (size_t i = 0; reserved->chords[i]; i++) {
			if (reserved->leases[i].id == firing->reservation.id) {
				print_chord(reserved, i, firing);
				printed[i]++;
			}
		}
	}
	for (size_t i = 0; reserved->chords[i]; i++)
		for (; total < most && printed[i]++ < tact_reserved(frame, reserved->leases[i]);
		     total++)
			print_chord(reserved, i, NULL);
	return total;
}

static int run_reserve(int argc, char **argv)
{
	struct reserved_chords reserved = { 0 };
	struct tact_reserve_options wanted = { 0 };
	bool pass_taps = false;
	const struct cli_option options[] = {
		{ "json", .flag = &reserved.json },
		{ "details", .flag = &reserved.details },
		{ "once", .flag = &reserved.once },
		{ "hold", .number = &wanted.hold_ms, .max = 60000 },
		{ "pass-taps", .flag = &pass_taps },
		{ "player", .number = &wanted.player, .min = 1, .max = TACT_MAX_PLAYERS },
		{ 0 },
	};

	reserved.chords = cli_parse(argc, argv, options, 1, TACT_MAX_RESERVED);
	wanted.flags = pass_taps ? TACT_RESERVE_PASS_TAPS : 0;
	stop_catch_signals();
	stop_with_reader();

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl reserve");

	if (!tact)
		return EXIT_FAILURE;
	for (size_t i = 0; reserved.chords[i]; i++)
		if (!(reserved.leases[i] = tact_reserve_with(tact, reserved.chords[i], &wanted)).id)
			cli_usage_error("%s", tact_error());
	warn_of_unheard_chords(reserved.chords);
	if (announce_ready(tact, reserved.json) != EXIT_SUCCESS)
		return EXIT_FAILURE;
	for (const struct tact_frame *frame; (frame = next_frame(tact));)
		if (print_fired(&reserved, frame) && reserved.once)
			return EXIT_SUCCESS;
	return reserved.once ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand pin_subcommand = {
	.name = "pin",
	.operands = "[--json]",
	.summary = "Keep the seat from games that were not handed it",
	.help = "It prints \"ready\", and the pin lasts until SIGINT or SIGTERM.\n\n"
		"  --json  print one JSON object a line\n",
	.run = run_pin,
};

const struct subcommand hand_subcommand = {
	.name = "hand",
	.operands = "--pid PID | --client ID",
	.summary = "Hand the seat to a client",
	.help = "A process need not have connected yet. \"tactctl status\" shows the ids.\n",
	.run = run_hand,
};

const struct subcommand reserve_subcommand = {
	.name = "reserve",
	.operands = "[OPTION...] CHORD...",
	.summary = "Hear chords or coin switches, whoever has the seat",
	.help = "It prints \"ready\", then a chord such as PAD_BACK+PAD_START each time it fires.\n"
		"The press that completes a chord reaches nobody else.\n\n"
		"  --json       print one JSON object a line\n"
		"  --details    add each one's player, device and time, and report gaps\n"
		"  --hold MS    fire only once it has been held this long; a shorter press is the game's\n"
		"  --player N   hear only this player's devices\n"
		"  --once       exit 0 when one fires\n",
	.run = run_reserve,
};
