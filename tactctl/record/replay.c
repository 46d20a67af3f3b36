#include "tactctl/record/replay.h"

#include "tactctl/base/subcommands.h"

static int run(int argc, char **argv)
{
	struct watch_options watch = { 0 };
	bool live = false;
	const struct cli_option options[] = { WATCH_OPTIONS(watch),
					      { "live", .flag = &live },
					      { 0 } };
	const char *path = cli_parse(argc, argv, options, 1, 1)[0];

	if (live && (watch.json || watch.text || watch.events || watch.edges || watch.sensors ||
		     watch.players || watch.fps || watch.bindings || watch.tick_rate ||
		     watch.viewport || watch.keyboard_focus))
		cli_usage_error("--live prints nothing, so it takes none of watch's options");

	CLEANUP(recording_close) struct recording_reader reader = { .file = fopen(path, "re") };

	if (!reader.file)
		return cli_fail("%s: %m", path);

	enum recording_result result = recording_open(&reader);

	if (result == RECORDING_OK)
		result = live ? replay_live(&reader) : replay_offline(&reader, &watch);
	if (fflush(stdout) != 0)
		return cli_fail("cannot write the output: %m");
	if (result == RECORDING_CUT)
		cli_note("%s is cut off at line %zu; it was replayed up to there, %.3f s in", path,
			 reader.line_number, (double)(reader.last_us - reader.start_us) / US_PER_S);
	if (result == RECORDING_BAD && reader.error[0])
		cli_fail("%s:%zu: %s", path, reader.line_number, reader.error);
	return result == RECORDING_BAD ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand replay_subcommand = {
	.name = "replay",
	.operands = "FILE [OPTION...]",
	.summary = "Print what watch would have for a recording, or play it to a game",
	.help = "It needs no daemon, and runs on the recording's own clock.\n\n" WATCH_HELP
		"  --live                 play it into the running daemon instead, in real time\n",
	.run = run,
};
