#include "common/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util.h"

int file_read(const char *path, size_t limit, char **contents, size_t *size)
{
	CLEANUP(close_file) int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		return -errno;
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode) ? -EISDIR : -ENODEV;
	if ((uint64_t)status.st_size > limit)
		return -EFBIG;

	size_t expected = (size_t)status.st_size;
	AUTO_FREE char *text = calloc(expected + 1, 1);
	ssize_t count = 1;

	if (!text)
		return -ENOMEM;
	for (*size = 0; *size < expected && count > 0; *size += (size_t)count)
		if ((count = read(fd, text + *size, expected - *size)) < 0)
			return -errno;
	*contents = text;
	text = NULL;
	return 0;
}

static int make_directories(char *path)
{
	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';

		int result = mkdir(path, 0700);

		*slash = '/';
		if (result < 0 && errno != EEXIST)
			return -errno;
	}
	return 0;
}

static int fill(int fd, const char *contents, size_t size, mode_t mode)
{
	for (ssize_t count; size; contents += count, size -= (size_t)count)
		if ((count = write(fd, contents, size)) < 0)
			return -errno;
	return fchmod(fd, mode) < 0 || fsync(fd) < 0 ? -errno : 0;
}

/* Removes the temporary files that killed writers left beside a file. */
static void remove_leftovers(const char *folder, const char *temporary)
{
	const char *pattern = file_name_of(temporary);
	size_t length = strlen(pattern);
	DIR *directory = opendir(folder);

	if (!directory)
		return;
	for (const struct dirent *entry; (entry = readdir(directory));)
		if (strlen(entry->d_name) == length &&
		    strncmp(entry->d_name, pattern, length - strlen("XXXXXX")) == 0)
			unlinkat(dirfd(directory), entry->d_name, 0);
	closedir(directory);
}

/* Writers share a lock on the directory, so one that can have it alone knows of no other. */
static int lock_directory(const char *temporary)
{
	char copy[PATH_MAX];

	snprintf(copy, sizeof(copy), "%s", temporary);

	const char *folder = dirname(copy);
	int fd = open(folder, O_RDONLY | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
		remove_leftovers(folder, temporary);
	/* Another program may hold a lock of its own, so this never waits long. */
	for (int tries = 0; fd >= 0 && tries < 100 && flock(fd, LOCK_SH | LOCK_NB) < 0; tries++)
		usleep(1000);
	return fd;
}

int file_write_atomic(const char *path, const void *contents, size_t size, mode_t mode)
{
	/* Replace the target of a symbolic link, and not the link itself. */
	AUTO_FREE char *resolved = realpath(path, NULL);
	const char *target = resolved ? resolved : path;
	char temporary[PATH_MAX];

	if (snprintf(temporary, sizeof(temporary), "%s.new-XXXXXX", target) >= PATH_MAX)
		return -ENAMETOOLONG;

	int result = make_directories(temporary);

	if (result < 0)
		return result;

	CLEANUP(close_file) int directory = lock_directory(temporary);
	CLEANUP(close_file) int fd = mkostemp(temporary, O_CLOEXEC);

	if (fd < 0)
		return -errno;
	result = fill(fd, contents, size, mode);
	if (result == 0 && rename(temporary, target) < 0)
		result = -errno;
	if (result < 0) {
		unlink(temporary);
		return result;
	}

	/* Ignore errors here: this only makes sure that the rename survives a power cut. */
	if (directory >= 0)
		fsync(directory);
	return 0;
}

int file_set_aside(const char *path, char **new_path)
{
	char aside[PATH_MAX];

	if (snprintf(aside, sizeof(aside), "%s.damaged-XXXXXX", path) >= PATH_MAX)
		return -ENAMETOOLONG;

	CLEANUP(close_file) int fd = mkostemp(aside, O_CLOEXEC);

	if (fd < 0)
		return -errno;
	if (rename(path, aside) < 0) {
		int result = -errno;

		unlink(aside);
		return result;
	}
	*new_path = strdup(aside);
	return *new_path ? 0 : -ENOMEM;
}
