/* The daemon's settings: its INI file, with the command line laid over it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* NULL, 0 and false leave the file's value. */
struct settings_source {
	const char *path; /* NULL: the default file, which may be missing */
	const char *layout;
	const char *variant;
	uint32_t rate_hz;
	bool eager;
};

struct settings {
	char *path; /* the file that was read, or NULL */
	uint32_t rate_hz;
	bool eager;
	bool locked; /* against Ctrl+Alt+Fn and the emergency chord */
};

/* On failure, returns a negative errno and puts the file, line and cause in error. */
int settings_load(struct settings **settings, const struct settings_source *source, char *error,
		  size_t size);
void settings_destroy(struct settings *settings);

/* Also compiles the layouts that the settings name, and prints them all in one canonical form. */
int settings_check(const struct settings *settings, FILE *out, char *error, size_t size);
