/* The small text files that the daemon reads and keeps. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* $VARIABLE/tact/NAME, else $HOME/FALLBACK/tact/NAME; false if neither is set. */
bool file_in_home(char path[PATH_MAX], const char *variable, const char *fallback,
		  const char *name);

/* The whole of a text file, to free(). A failure is a negative errno, with the cause in error. */
int file_read(const char *path, size_t max_bytes, char **text, char *error, size_t size);

/* Makes the folders too. After a power cut the file holds either its old text or the new. */
int file_replace(const char *path, const char *text);
