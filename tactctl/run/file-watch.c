#include "tactctl/run/file-watch.h"

#include <limits.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "common/file.h"
#include "tactctl/cli.h"

int file_watch_open(const char *path)
{
	int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%.*s.", (int)(file_name_of(path) - path), path);
	if (inotify_add_watch(watch, folder, IN_CLOSE_WRITE | IN_MOVED_TO) >= 0)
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
	bool saved = false;

	for (ssize_t at = 0; at < size;) {
		const struct inotify_event *event = (const struct inotify_event *)(events + at);

		saved |= event->len && strcmp(event->name, file_name_of(path)) == 0;
		at += (ssize_t)(sizeof(*event) + event->len);
	}
	return saved;
}
