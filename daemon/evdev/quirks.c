#include "daemon/evdev/quirks.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"

#define VARIABLE "LIBINPUT_QUIRKS_DIR"

static const char our_quirks[] = "[tact: every click counts]\n"
				 "MatchName=*\n"
				 "ModelBouncingKeys=1\n"
				 "\n"
				 "[tact: left and right are not the middle button]\n"
				 "MatchUdevType=mouse\n"
				 "%sBTN_MIDDLE\n";

/* The environment is the process's, and so are these. */
static char stock_folder[PATH_MAX], our_folder[PATH_MAX];

/* libinput 1.23 renamed this key, and added this function. One unknown key loses every quirk. */
static const char *key_to_add_a_code(void)
{
	return dlsym(RTLD_DEFAULT, "libinput_config_accel_create") ? "AttrEventCode=+" :
								     "AttrEventCodeEnable=";
}

/*
 * This only picks a free name. The folder exists just while libinput reads it, so a killed daemon
 * leaves none behind.
 */
void quirks_set_environment(void)
{
	const char *bases[] = { getenv("RUNTIME_DIRECTORY"), getenv("XDG_RUNTIME_DIR"), "/tmp" };
	const char *given = getenv(VARIABLE);

	snprintf(stock_folder, sizeof(stock_folder), "%s", given ? given : LIBINPUT_DATA_DIR);
	for (size_t i = 0; i < LENGTH(bases); i++) {
		if (bases[i] &&
		    snprintf(our_folder, PATH_MAX, "%s/tact-quirks-XXXXXX", bases[i]) > 0 &&
		    mkdtemp(our_folder)) {
			rmdir(our_folder);
			setenv(VARIABLE, our_folder, 1);
			return;
		}
	}
}

static glob_t quirks_in(const char *folder)
{
	char pattern[PATH_MAX];
	glob_t found = { 0 };

	snprintf(pattern, sizeof(pattern), "%s/*.quirks", folder);
	glob(pattern, 0, NULL, &found);
	return found;
}

static bool link_into(const char *folder, const char *prefix, const char *target)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s%s", folder, prefix, file_name_of(target));
	return symlink(target, path) == 0;
}

/* Files are read in the order of their names, and the administrator's own has the last word. */
static bool fill(const char *folder, const char *stock)
{
	const char *overrides = "/etc/libinput/local-overrides.quirks";
	glob_t found = quirks_in(stock);
	char path[PATH_MAX];
	bool complete = access(overrides, R_OK) < 0 || link_into(folder, "zz-", overrides);

	for (size_t i = 0; i < found.gl_pathc; i++)
		complete &= link_into(folder, "", found.gl_pathv[i]);
	globfree(&found);
	snprintf(path, sizeof(path), "%s/z-tact.quirks", folder);

	FILE *file = fopen(path, "we");

	if (!file)
		return false;
	fprintf(file, our_quirks, key_to_add_a_code());
	return fclose(file) == 0 && complete;
}

static void remove_folder(const char *folder)
{
	glob_t found = quirks_in(folder);

	for (size_t i = 0; i < found.gl_pathc; i++)
		unlink(found.gl_pathv[i]);
	globfree(&found);
	rmdir(folder);
}

void quirks_note_log(struct quirks *quirks, const char *line)
{
	if (quirks->loaded)
		return;
	if (strstr(line, "Failed to load the device quirks"))
		problems_set(
			quirks->problems, "quirks",
			"libinput cannot load its quirks (%s), so very quick clicks will merge and some devices "
			"may misbehave; check /etc/libinput/local-overrides.quirks",
			quirks->first_error);
	else if (!quirks->first_error[0])
		snprintf(quirks->first_error, sizeof(quirks->first_error), "%s", line);
}

struct libinput_device *quirks_add_device(struct quirks *quirks, struct libinput *libinput,
					  const char *path)
{
	if (quirks->loaded)
		return libinput_path_add_device(libinput, path);

	bool made = mkdir(our_folder, 0700) == 0;

	if (!made || !fill(our_folder, stock_folder))
		problems_set(
			quirks->problems, "quirks",
			"cannot write libinput's quirks to %s: %s; very quick clicks will merge",
			our_folder, strerror(errno));

	struct libinput_device *device = libinput_path_add_device(libinput, path);

	quirks->loaded = device != NULL;
	if (made)
		remove_folder(our_folder);
	return device;
}
