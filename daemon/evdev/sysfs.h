/* The attributes of a folder in sysfs. A driver may ask its device, so these belong on a worker. */
#pragma once

#include <stdbool.h>

#define SYSFS_TEXT_SIZE 64

/* Gives the first line. False, with "" in text, if it cannot be read. */
bool sysfs_read(const char *folder, const char *name, char text[SYSFS_TEXT_SIZE]);

/* Zero or a negative errno. */
int sysfs_write(const char *folder, const char *name, const char *text);
