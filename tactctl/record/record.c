#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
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

static bool is_standard_output(const struct stat *file)
{
	struct stat output;

	return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
	       output.st_ino == file->st_ino;
}

/* Under sudo, the pipe or the terminal that the user chose is not root's. */
static bool is_ours(const struct stat *file)
{
	return file->st_uid == geteuid() || (S_ISCHR(file->st_mode) && file->st_uid == 0) ||
	       (!S_ISREG(file->st_mode) && is_standard_output(file));
}

/* Whoever could read an old file may still have it open, so a new one takes its place. */
static int open_afresh(const char *path, const struct stat *old)
{
	AUTO_FREE char *target = old && S_ISREG(old->st_mode) ? realpath(path, NULL) : NULL;

	if (target && unlink(target) < 0 && old->st_mode & 077)
		return -1;
	return open(target ? target : path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
}

/* Prints the cause of a failure. */
static FILE *open_private(const char *path)
{
	struct stat file;
	bool exists = stat(path, &file) == 0, is_refused = exists && !is_ours(&file);
	int fd = is_refused ? -1 : open_afresh(path, exists ? &file : NULL);

	if (fd >= 0 && fstat(fd, &file) == 0) {
		if (is_ours(&file) && S_ISFIFO(file.st_mode))
			fchmod(fd, 0600);
		is_refused = !is_ours(&file) || (S_ISREG(file.st_mode) && file.st_mode & 077);
		if (!is_refused && (!S_ISREG(file.st_mode) || ftruncate(fd, 0) == 0))
			return fdopen(fd, "w");
	}
	if (is_refused)
		cli_fail("%s belongs to another user, or others could read it, and a recording "
			 "holds what is typed; give a new file in a folder of your own",
			 path);
	else
		cli_fail("%s: %m", path);
	close_file(&fd);
	return NULL;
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
		return EXIT_FAILURE;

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
