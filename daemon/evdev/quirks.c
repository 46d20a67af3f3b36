#include "daemon/evdev/quirks.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define VARIABLE "LIBINPUT_QUIRKS_DIR"

static const char our_quirks[] = "[tact: every click counts]\n"
				 "MatchName=*\n"
				 "ModelBouncingKeys=1\n"
				 "\n"
				 "[tact: left and right are not the middle button]\n"
				 "MatchUdevType=mouse\n" QUIRK_ADD_CODE "BTN_MIDDLE\n";

static bool make_folder(char folder[PATH_MAX])
{
	const char *bases[] = { getenv("RUNTIME_DIRECTORY"), getenv("XDG_RUNTIME_DIR"), "/tmp" };

	for (size_t i = 0; i < LENGTH(bases); i++)
		if (bases[i] && snprintf(folder, PATH_MAX, "%s/tact-quirks-XXXXXX", bases[i]) > 0 &&
		    mkdtemp(folder))
			return true;
	return false;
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

	snprintf(path, sizeof(path), "%s/%s%s", folder, prefix, basename(target));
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
	fputs(our_quirks, file);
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

struct libinput_device *quirks_add_device(struct quirks *quirks, struct libinput *libinput,
					  const char *path)
{
	if (quirks->loaded)
		return libinput_path_add_device(libinput, path);

	const char *given = getenv(VARIABLE);
	char *stock = given ? strdup(given) : NULL;
	char folder[PATH_MAX];
	bool made = make_folder(folder);

	if (made && fill(folder, stock ? stock : LIBINPUT_DATA_DIR))
		setenv(VARIABLE, folder, 1);
	else
		problems_set(
			quirks->problems, "quirks",
			"cannot write libinput's quirks to %s: %s; very quick clicks will merge",
			folder, strerror(errno));

	struct libinput_device *device = libinput_path_add_device(libinput, path);

	quirks->loaded = device != NULL;
	if (stock)
		setenv(VARIABLE, stock, 1);
	else
		unsetenv(VARIABLE);
	if (made)
		remove_folder(folder);
	free(stock);
	return device;
}
