/* The small text files that the daemon reads and keeps. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* $VARIABLE/tact/NAME, else $HOME/FALLBACK/tact/NAME; false if neither is set. */
bool file_in_home(char path[PATH_MAX], const char *variable, const char *fallback,
		  const char *name);

/*
 * The whole of a text file less its byte-order mark, to free(), or NULL with the file and the cause
 * in error. errno is then EFBIG for one that is too large, and EILSEQ for one that is not text.
 * /dev/null reads as empty.
 */
char *file_read_text(const char *path, size_t limit_mib, char *error, size_t size);

/* Where the daemon keeps a file across reboots, to free(), or NULL if there is no such place. */
char *file_state_path(const char *name);
