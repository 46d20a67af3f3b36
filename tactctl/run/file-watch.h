/* Notices when a file is saved. Editors often replace a file, so it is its folder that is watched. */
#pragma once

#include <stdbool.h>

/* Returns a descriptor to poll, or -1 after a warning. */
int file_watch_open(const char *path);

/* Reads what is waiting, and returns whether the file was among it. */
bool file_watch_read(int watch, const char *path);
