#include "daemon/session/process.h"

#include <errno.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "protocol/address.h"

/* Fields of /proc/PID/stat, counted from the name. */
enum { STAT_TERMINAL = 5, STAT_START_TIME = 20 };

size_t process_read(pid_t pid, const char *file, char *buffer, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, file);

	FILE *stream = fopen(path, "re");
	size_t length = stream ? fread(buffer, 1, size - 1, stream) : 0;

	if (stream)
		fclose(stream);
	buffer[length] = '\0';
	return length;
}

static uint64_t read_stat(pid_t pid, int number)
{
	char stat[512];

	process_read(pid, "stat", stat, sizeof(stat));

	/* The name may itself hold spaces and brackets. */
	const char *field = strrchr(stat, ')');

	for (int i = 0; field && i < number; i++)
		field = strchr(field + 1, ' ');
	return field ? strtoull(field, NULL, 10) : 0;
}

uint32_t process_vt(pid_t pid)
{
	dev_t terminal = read_stat(pid, STAT_TERMINAL);

	return major(terminal) == TTY_MAJOR && minor(terminal) <= MAX_NR_CONSOLES ?
		       minor(terminal) :
		       0;
}

bool process_is_under_run(pid_t pid)
{
	char path[64], line[512];
	bool found = false;

	snprintf(path, sizeof(path), "/proc/%d/mountinfo", pid);

	FILE *mounts = fopen(path, "re");

	if (!mounts)
		return false;
	while (!found && fgets(line, sizeof(line), mounts))
		found = strstr(line, " " RUN_FOLDER " ");
	fclose(mounts);
	return found;
}

uint64_t process_start_ticks(pid_t pid)
{
	return read_stat(pid, STAT_START_TIME);
}

int process_watch_exit(struct loop_watch *watch, struct loop *loop, pid_t pid,
		       void (*exited)(struct loop_watch *watch))
{
	int fd = (int)syscall(SYS_pidfd_open, pid, 0);

	if (fd < 0)
		return -errno;

	int result = loop_watch_init(watch, loop, fd, LOOP_READABLE, exited);

	if (result < 0) {
		close(fd);
		return result;
	}
	watch->owns_fd = true;
	return 0;
}
