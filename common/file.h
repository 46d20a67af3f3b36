/* Whole small files. Each call returns zero or a negative errno. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/*
 * Gives the contents, terminated, to free(). -EFBIG is a file past the limit, and -ENODEV a pipe,
 * socket or device, which might block or never end.
 */
int file_read(const char *path, size_t limit, char **contents, size_t *size);

/* Replaces a file so that a crash or a full disk leaves the old one whole. Makes its directories. */
int file_write_atomic(const char *path, const void *contents, size_t size, mode_t mode);

/* Renames a damaged file to PATH.damaged-XXXXXX, and gives that name, to free(). */
int file_set_aside(const char *path, char **new_path);
