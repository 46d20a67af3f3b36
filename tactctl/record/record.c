#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "libclient/api/connection.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/record/recording.h"

struct recorder {
	struct recording_writer writer;
	struct engine_options options;
	bool started;
};

static void write_entry(void *data, const struct entry_event *entry)
{
	struct recorder *recorder = data;
	const struct wire_layout *layout = (const void *)entry->detail;
	size_t size = entry->header.size - sizeof(*entry);
	struct whole_event line = { .event = entry->event };

	if (line.event.type == EVENT_DEVICE && size >= sizeof(line.info))
		memcpy(&line.info, entry->detail, sizeof(line.info));
	if (line.event.type == EVENT_LAYOUT && size > sizeof(*layout)) {
		line.layout = layout->names;
		line.locks = layout->locks;
		line.compose = layout->has_compose;
		line.keymap = layout->keymap;
	}
	if (!recorder->started)
		recording_start(&recorder->writer, &recorder->options, line.event.time_us);
	recorder->started = true;
	recording_write(&recorder->writer, &line);
}

/* Change an existing file's mode before emptying it, so that nothing is lost if that fails. */
static FILE *open_private(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	struct stat file;
	bool ready = fd >= 0 && fstat(fd, &file) == 0 &&
		     (!S_ISREG(file.st_mode) || (fchmod(fd, 0600) == 0 && ftruncate(fd, 0) == 0));

	return ready ? fdopen(fd, "w") : NULL;
}

static int start_monitor(struct tact *tact, struct recorder *recorder)
{
	if (connection_start_monitor(tact, (struct event_sink){ write_entry, recorder }) < 0)
		return cli_fail("%s", tact_error());
	return connection_confirm(tact);
}

static int record(struct tact *tact, struct recorder *recorder, const char *path)
{
	FILE *file = recorder->writer.file;

	stop_add_output(fileno(file));
	for (bool last = false; !last;) {
		if (fflush(file) != 0)
			return cli_fail("%s: %m", path);
		connection_wait(tact);
		last = stop_requested();
		if (last)
			tact_sync(tact, DAEMON_TIMEOUT_MS);
		tact_update(tact);
		if (tact->monitor_overflowed)
			return cli_fail("%s is cut off: input came faster than it could be written",
					path);
		if (tact_status(tact) == TACT_STATUS_NO_DAEMON)
			return cli_fail("%s is cut off: %s", path, tact_status_text(tact));
	}
	recording_write(&recorder->writer,
			&(struct whole_event){ .event = { clock_now_us(), .type = LINE_END } });
	return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	const char *path = cli_parse(argc, argv, NULL, 1, 1)[0];

	stop_catch_signals();

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl record");
	CLEANUP(cli_put_json) json_object *status = tact ? connection_status() : NULL;

	if (!status)
		return EXIT_FAILURE;

	struct recorder recorder = {
		.writer.file = open_private(path),
		.options = { .rate_hz = (uint32_t)json_number(status, "rate"),
			     .eager = json_is_set(status, "eager"),
			     .locked = json_is_set(status, "locked") },
	};

	if (!recorder.writer.file)
		return cli_fail("%s: %m", path);

	int result = start_monitor(tact, &recorder);

	if (result == EXIT_SUCCESS) {
		cli_note("recording all input, typing too, to %s until SIGINT or SIGTERM", path);
		result = record(tact, &recorder, path);
	}
	if (fclose(recorder.writer.file) != 0 && result == EXIT_SUCCESS)
		result = cli_fail("%s: %m", path);
	return result;
}

const struct subcommand record_subcommand = {
	.name = "record",
	.operands = "FILE",
	.summary = "Record all input, to replay it later",
	.help = "It runs until SIGINT or SIGTERM, and does not take the seat. The file holds\n"
		"whatever is typed meanwhile, on any terminal, so only its owner can read it.\n",
	.run = run,
};
