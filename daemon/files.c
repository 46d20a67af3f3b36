#include "daemon/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/util.h"

bool file_in_home(char path[PATH_MAX], const char *variable, const char *fallback, const char *name)
{
	const char *base = getenv(variable), *home = getenv("HOME");

	if (base && base[0] == '/')
		return snprintf(path, PATH_MAX, "%s/tact/%s", base, name) < PATH_MAX;
	return home && home[0] == '/' &&
	       snprintf(path, PATH_MAX, "%s/%s/tact/%s", home, fallback, name) < PATH_MAX;
}

static ssize_t read_all(const char *path, char *buffer, size_t size)
{
	/* Opening a FIFO that nobody writes to would never return. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	size_t length = 0;
	ssize_t got = 0;

	if (fd < 0)
		return -errno;
	fcntl(fd, F_SETFL, 0);
	while (length < size && (got = read(fd, buffer + length, size - length)) > 0)
		length += (size_t)got;
	got = got < 0 ? -errno : (ssize_t)length;
	close(fd);
	return got;
}

int file_read(const char *path, size_t max_bytes, char **text, char *error, size_t size)
{
	/* Only the pages that the file fills are ever touched. */
	AUTO_FREE char *buffer = malloc(max_bytes + 1);
	ssize_t length = buffer ? read_all(path, buffer, max_bytes + 1) : -ENOMEM;

	if (length < 0) {
		snprintf(error, size, "%s: %s", path, strerror((int)-length));
		return (int)length;
	}
	if ((size_t)length > max_bytes) {
		snprintf(error, size, "%s: larger than the limit of %zu KiB", path,
			 max_bytes / 1024);
		return -EFBIG;
	}
	if (memchr(buffer, '\0', (size_t)length)) {
		snprintf(error, size, "%s: not UTF-8 text; if it is UTF-16, save it again as UTF-8",
			 path);
		return -EILSEQ;
	}
	buffer[length] = '\0';
	*text = buffer;
	buffer = NULL;
	return 0;
}

/* A failure here shows when the file is made. */
static void make_folders(char *path)
{
	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
}

static void sync_folder(char *path)
{
	int fd = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return;
	fsync(fd);
	close(fd);
}

int file_replace(const char *path, const char *text)
{
	char temporary[PATH_MAX];

	if (snprintf(temporary, sizeof(temporary), "%s.XXXXXX", path) >= PATH_MAX)
		return -ENAMETOOLONG;
	make_folders(temporary);

	int fd = mkostemp(temporary, O_CLOEXEC), status = 0;

	if (fd < 0)
		return -errno;
	if (dprintf(fd, "%s\n", text) < 0 || fsync(fd) < 0 || rename(temporary, path) < 0) {
		status = -errno;
		unlink(temporary);
	}
	close(fd);
	sync_folder(temporary);
	return status;
}
