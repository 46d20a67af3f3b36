#include "tactctl/run/view.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "common/util.h"
#include "protocol/address.h"
#include "protocol/run.h"
#include "tactctl/run/words.h"

static bool is_left_out(const char *name)
{
	static const char *const patterns[] = { /* These are ways round tact. */
						"input", "hidraw*", "uinput", "uhid",
						/* bubblewrap makes its own. */
						"console", "core", "fd", "full", "null", "ptmx",
						"pts", "random", "stderr", "stdin", "stdout", "tty",
						"urandom", "zero"
	};

	for (size_t i = 0; i < LENGTH(patterns); i++)
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	return false;
}

/* Each mount takes time, so what this user could not open anyway is left out. */
static bool add_entry(int arguments, const char *path)
{
	char target[PATH_MAX] = "";

	if (is_left_out(file_name_of(path)))
		return true;
	if (readlink(path, target, sizeof(target) - 1) > 0 && strcmp(path, "/dev/shm") != 0)
		return words_add(arguments, WORDS("--symlink", target, path));
	return (access(path, R_OK) < 0 && access(path, W_OK) < 0) ||
	       words_add(arguments, WORDS("--dev-bind-try", path, path));
}

/* The real /dev would show each hidraw node that is made later, so the program gets a copy. */
static bool add_dev(int arguments)
{
	glob_t found = { 0 };
	bool fine = words_add(arguments, WORDS("--dev", "/dev", "--tmpfs", RUN_FOLDER));

	glob("/dev/*", 0, NULL, &found);
	for (size_t i = 0; fine && i < found.gl_pathc; i++)
		fine = add_entry(arguments, found.gl_pathv[i]);
	globfree(&found);
	return fine;
}

/* Programs that use the kernel's older interfaces open them by fixed names. */
static bool add_old_node(int arguments, const struct output *output, const char *kind,
			 const char *name)
{
	char pattern[PATH_MAX], node[PATH_MAX];
	glob_t found = { 0 };
	bool fine = true;

	snprintf(pattern, sizeof(pattern), "%s/%s[0-9]*",
		 libevdev_uinput_get_syspath(output->uinput), kind);
	if (glob(pattern, 0, NULL, &found) == 0) {
		snprintf(node, sizeof(node), "/dev/input/%s", file_name_of(found.gl_pathv[0]));
		fine = words_add(arguments, WORDS("--dev-bind", node, name));
	}
	globfree(&found);
	return fine;
}

static bool add_output(int arguments, const struct output *output)
{
	const char *node = libevdev_uinput_get_devnode(output->uinput);
	char fixed_path[64], old_path[64];

	snprintf(fixed_path, sizeof(fixed_path), "/dev/input/tact-%s", output->label);
	snprintf(old_path, sizeof(old_path), "/dev/input/js%u", output->player - 1);
	return words_add(arguments, WORDS("--dev-bind", node, node, "--symlink", file_name_of(node),
					  fixed_path)) &&
	       (output->shape != &pad_shape || add_old_node(arguments, output, "js", old_path)) &&
	       (output->shape != &mouse_shape ||
		add_old_node(arguments, output, "mouse", "/dev/input/mice"));
}

/* A restarted daemon may make its socket anew, and so it also refuses the program by itself. */
static bool hide_control_socket(int arguments)
{
	struct sockaddr_un addresses[MAX_ADDRESSES];
	int count = socket_addresses(addresses, true);
	char path[PATH_MAX];
	bool fine = true;

	for (int i = 0; fine && i < count; i++)
		if (realpath(addresses[i].sun_path, path))
			fine = words_add(arguments, WORDS("--ro-bind", "/dev/null", path));
	return fine;
}

bool view_add_devices(int arguments, const struct outputs *outputs)
{
	bool fine = words_add(arguments, WORDS("--dev-bind", "/", "/")) && add_dev(arguments);

	for (size_t i = 0; fine && i < outputs->count; i++)
		fine = add_output(arguments, outputs->all[i]);
	return fine && hide_control_socket(arguments);
}

static bool add_variable(int arguments, const char *entry)
{
	size_t length = strcspn(entry, "=");
	char *name = strndup(entry, length);
	bool fine = name && (!length || !entry[length] ||
			     words_add(arguments, WORDS("--setenv", name, entry + length + 1)));

	free(name);
	return fine;
}

bool view_add_environment(int arguments, char *const *environment,
			  const struct layout_names *layout)
{
	const char *const overrides[][2] = {
		{ "SDL_JOYSTICK_HIDAPI", "0" }, /* or SDL would reach real pads through libusb */
		{ "XKB_DEFAULT_MODEL", layout->model },
		{ "XKB_DEFAULT_LAYOUT", layout->layout },
		{ "XKB_DEFAULT_VARIANT", layout->variant },
		{ "XKB_DEFAULT_OPTIONS", layout->options },
	};
	bool fine = words_add(arguments, WORDS("--clearenv"));

	for (; fine && *environment; environment++)
		fine = add_variable(arguments, *environment);
	for (size_t i = 0; fine && i < LENGTH(overrides); i++)
		fine = words_add(arguments,
				 *overrides[i][1] ?
					 WORDS("--setenv", overrides[i][0], overrides[i][1]) :
					 WORDS("--unsetenv", overrides[i][0]));
	return fine;
}
