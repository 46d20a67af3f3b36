#include "tactctl/run/file-watch.h"

#include <limits.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "common/file.h"
#include "tactctl/cli.h"

/* Editors save by renaming, so it is the folder that is watched. */
static bool watch_folder_of(int watch, const char *path)
{
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%.*s.", (int)(file_name_of(path) - path), path);
	return inotify_add_watch(watch, folder, IN_CLOSE_WRITE | IN_MOVED_TO) >= 0;
}

/* Saving through a link changes the file behind it, which may have another folder and name. */
static const char *resolve(const char *path, char buffer[PATH_MAX])
{
	return realpath(path, buffer) ? buffer : path;
}

int file_watch_open(const char *path)
{
	int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	char buffer[PATH_MAX];

	if (watch_folder_of(watch, path) && watch_folder_of(watch, resolve(path, buffer)))
		return watch;
	if (access(path, F_OK) == 0)
		cli_note("warning: %s cannot be watched: %m; SIGHUP reloads it", path);
	if (watch >= 0)
		close(watch);
	return -1;
}

bool file_watch_read(int watch, const char *path)
{
	alignas(struct inotify_event) char events[4096];
	ssize_t size = read(watch, events, sizeof(events));
	char buffer[PATH_MAX];
	const char *real_path = resolve(path, buffer);
	const char *name = file_name_of(path), *real_name = file_name_of(real_path);
	bool saved = false;

	for (ssize_t at = 0; at < size;) {
		const struct inotify_event *event = (const struct inotify_event *)(events + at);

		saved |= event->len &&
			 (strcmp(event->name, name) == 0 || strcmp(event->name, real_name) == 0);
		at += (ssize_t)(sizeof(*event) + event->len);
	}
	/* What was saved may be the link, which now leads to another folder. */
	if (saved)
		watch_folder_of(watch, real_path);
	return saved;
}
