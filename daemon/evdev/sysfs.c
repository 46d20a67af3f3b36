#include "daemon/evdev/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int open_attribute(const char *folder, const char *name, int mode)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return open(path, mode | O_CLOEXEC);
}

bool sysfs_read(const char *folder, const char *name, char text[SYSFS_TEXT_SIZE])
{
	int fd = open_attribute(folder, name, O_RDONLY);
	ssize_t size = fd < 0 ? -1 : read(fd, text, SYSFS_TEXT_SIZE - 1);

	text[size < 0 ? 0 : size] = '\0';
	text[strcspn(text, "\n")] = '\0';
	if (fd >= 0)
		close(fd);
	return size > 0;
}

int sysfs_write(const char *folder, const char *name, const char *text)
{
	int fd = open_attribute(folder, name, O_WRONLY);
	int status = fd < 0 || write(fd, text, strlen(text)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return status;
}
