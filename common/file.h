/* Whole small files. Each call returns zero or a negative errno. */
#pragma once

#include <stddef.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>

/* For CLEANUP(). */
static inline void close_file(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

/* What follows the last slash. The C libraries disagree on what basename() does. */
static inline const char *file_name_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/*
 * Gives the contents, terminated, to free(). -EFBIG is a file past the limit, and -ENODEV a pipe,
 * socket or device, which might block or never end.
 */
int file_read(const char *path, size_t limit, char **contents, size_t *size);

/*
 * Replaces a file so that a crash or a full disk leaves the old one whole. It makes the directories,
 * and removes the PATH.new-XXXXXX files of earlier writes that were cut short.
 */
int file_write_atomic(const char *path, const void *contents, size_t size, mode_t mode);

/* Renames a damaged file to PATH.damaged-XXXXXX, and gives that name, to free(). */
int file_set_aside(const char *path, char **new_path);
