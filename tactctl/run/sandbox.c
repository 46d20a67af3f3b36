#include "tactctl/run/sandbox.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "common/util.h"
#include "protocol/address.h"
#include "tactctl/run/exec.h"
#include "tactctl/run/output.h"
#include "tactctl/run/requirements.h"
#include "tactctl/run/shapes.h"

/* ---- RetroArch's file for the pad ---- */

/* RetroArch knows a pad only from a file, and Debian ships none. So the sandbox has one. */

/* RetroArch numbers buttons and axes in the order of their codes. Its B is the bottom button. */
static const char *const retroarch_controls[][2] = {
	{ "b_btn", "0" },	    { "a_btn", "1" },		{ "y_btn", "2" },
	{ "x_btn", "3" },	    { "l_btn", "4" },		{ "r_btn", "5" },
	{ "select_btn", "6" },	    { "start_btn", "7" },	{ "menu_toggle_btn", "8" },
	{ "l3_btn", "9" },	    { "r3_btn", "10" },		{ "up_btn", "h0up" },
	{ "down_btn", "h0down" },   { "left_btn", "h0left" },	{ "right_btn", "h0right" },
	{ "l_x_plus_axis", "+0" },  { "l_x_minus_axis", "-0" }, { "l_y_plus_axis", "+1" },
	{ "l_y_minus_axis", "-1" }, { "l2_axis", "+2" },	{ "r_x_plus_axis", "+3" },
	{ "r_x_minus_axis", "-3" }, { "r_y_plus_axis", "+4" },	{ "r_y_minus_axis", "-4" },
	{ "r2_axis", "+5" },
};

static const char *value_in(char *const *environment, const char *prefix)
{
	for (; *environment; environment++)
		if (strncmp(*environment, prefix, strlen(prefix)) == 0 &&
		    (*environment)[strlen(prefix)] == '/')
			return *environment + strlen(prefix);
	return NULL;
}

/* The mount needs its folder, and bubblewrap would give up if it could not make that. */
static bool make_folders(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	mkdir(path, 0700);
	return access(path, X_OK) == 0;
}

static int write_pad_file(void)
{
	int file = string_list_create();

	dprintf(file, "input_driver = \"udev\"\ninput_device = \"%s\"\n", pad_shape.name);
	dprintf(file, "input_vendor_id = \"%u\"\ninput_product_id = \"%u\"\n", pad_shape.id.vendor,
		pad_shape.id.product);
	for (size_t i = 0; i < LENGTH(retroarch_controls); i++)
		dprintf(file, "input_%s = \"%s\"\n", retroarch_controls[i][0],
			retroarch_controls[i][1]);
	lseek(file, 0, SEEK_SET);
	return file;
}

/* Appends bubblewrap's arguments for that file to a list. Call it in the process that execs. */
static bool retroarch_add_pad_file(int arguments, char *const *environment)
{
	const char *config = value_in(environment, "XDG_CONFIG_HOME=");
	const char *home = value_in(environment, "HOME=");
	char own[PATH_MAX], folder[PATH_MAX], path[PATH_MAX];

	if (!config && !home)
		return true;
	snprintf(own, sizeof(own), "%s%s/retroarch", config ? config : home,
		 config ? "" : "/.config");
	snprintf(folder, sizeof(folder), "%s/autoconfig/udev", own);
	snprintf(path, sizeof(path), "%s/%s.cfg", folder, pad_shape.name);

	bool is_installed = access(own, F_OK) == 0 || program_find("retroarch") == 0;

	/* A file that the user has saved for this pad is theirs to keep. */
	if (!is_installed || access(path, F_OK) == 0 || !make_folders(folder))
		return true;
	return string_list_add(arguments, STRINGS("--tmpfs", folder, "--file",
						  descriptor_pass(write_pad_file()).text, path));
}

/* ---- What the program sees ---- */

/* What the program sees: the machine's files, but of its input only the virtual devices. */

static bool is_left_out(const char *name)
{
	static const char *const patterns[] = { /* These would bypass tact. */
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
		return string_list_add(arguments, STRINGS("--symlink", target, path));
	return (access(path, R_OK) < 0 && access(path, W_OK) < 0) ||
	       string_list_add(arguments, STRINGS("--dev-bind-try", path, path));
}

/* The real /dev would show each hidraw node that is made later, so the program gets a copy. */
static bool add_dev(int arguments)
{
	glob_t found = { 0 };
	bool fine = string_list_add(arguments, STRINGS("--dev", "/dev", "--tmpfs", RUN_FOLDER));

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
		fine = string_list_add(arguments, STRINGS("--dev-bind", node, name));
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
	return string_list_add(arguments, STRINGS("--dev-bind", node, node, "--symlink",
						  file_name_of(node), fixed_path)) &&
	       (output->shape != &pad_shape || add_old_node(arguments, output, "js", old_path)) &&
	       (output->shape != &mouse_shape ||
		add_old_node(arguments, output, "mouse", "/dev/input/mice"));
}

/*
 * This mount does not cover a socket that a restarted daemon makes anew, so the daemon also refuses
 * control to programs under run.
 */
static bool hide_control_socket(int arguments)
{
	struct sockaddr_un addresses[MAX_ADDRESSES];
	int count = socket_addresses(addresses, true);
	char path[PATH_MAX];
	bool fine = true;

	for (int i = 0; fine && i < count; i++)
		if (realpath(addresses[i].sun_path, path))
			fine = string_list_add(arguments, STRINGS("--ro-bind", "/dev/null", path));
	return fine;
}

/* This and add_environment() append bubblewrap's arguments to a list of strings. */
static bool add_devices(int arguments, const struct outputs *outputs)
{
	bool fine =
		string_list_add(arguments, STRINGS("--dev-bind", "/", "/")) && add_dev(arguments);

	for (size_t i = 0; fine && i < outputs->count; i++)
		fine = add_output(arguments, outputs->all[i]);
	return fine && hide_control_socket(arguments);
}

static bool add_variable(int arguments, const char *entry)
{
	size_t length = strcspn(entry, "=");
	char *name = strndup(entry, length);
	bool fine =
		name && (!length || !entry[length] ||
			 string_list_add(arguments, STRINGS("--setenv", name, entry + length + 1)));

	free(name);
	return fine;
}

static bool add_environment(int arguments, char *const *environment,
			    const struct layout_names *layout)
{
	const char *const overrides[][2] = {
		{ "SDL_JOYSTICK_HIDAPI", "0" }, /* or SDL would reach real pads through libusb */
		{ "XKB_DEFAULT_MODEL", layout->model },
		{ "XKB_DEFAULT_LAYOUT", layout->layout },
		{ "XKB_DEFAULT_VARIANT", layout->variant },
		{ "XKB_DEFAULT_OPTIONS", layout->options },
	};
	bool fine = string_list_add(arguments, STRINGS("--clearenv"));

	for (; fine && *environment; environment++)
		fine = add_variable(arguments, *environment);
	for (size_t i = 0; fine && i < LENGTH(overrides); i++)
		fine = string_list_add(
			arguments, *overrides[i][1] ?
					   STRINGS("--setenv", overrides[i][0], overrides[i][1]) :
					   STRINGS("--unsetenv", overrides[i][0]));
	return fine;
}

/* ---- Starting and ending it ---- */

/*
 * The sandbox's first process is tactctl itself. It is named by a descriptor, since its path may
 * not be reachable in there.
 */
static char **make_command(int arguments, int lifeline, int listener,
			   const struct sandbox_plan *plan)
{
	int list = string_list_create(), self = open("/proc/self/exe", O_PATH);
	char self_path[32];

	snprintf(self_path, sizeof(self_path), "/proc/self/fd/%d", self);

	bool fine =
		string_list_add(list, STRINGS(BUBBLEWRAP, "--args", descriptor_pass(arguments).text,
					      self_path, INIT_COMMAND, descriptor_pass(self).text,
					      descriptor_pass(lifeline).text,
					      descriptor_pass(listener).text,
					      plan->is_nested ? "nested" : PLACE_OUTERMOST)) &&
		string_list_add(list, (const char *const *)plan->command);

	return fine ? string_list_read(list) : NULL;
}

bool sandbox_start(struct sandbox *sandbox, const struct sandbox_plan *plan,
		   const struct outputs *outputs, const struct layout_names *layout)
{
	int ends[2];
	char ready;

	sandbox->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (sandbox->listener < 0 ||
	    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0 ||
	    (sandbox->pid = fork()) < 0) {
		cli_fail("cannot start the sandbox: %m");
		return false;
	}
	if (sandbox->pid == 0) {
		int arguments = string_list_create();
		bool fine = add_devices(arguments, outputs) &&
			    retroarch_add_pad_file(arguments, plan->environment) &&
			    add_environment(arguments, plan->environment, layout) &&
			    (!plan->has_own_session ||
			     string_list_add(arguments, STRINGS("--new-session"))) &&
			    string_list_add(arguments, STRINGS("--unshare-pid", "--as-pid-1",
							       "--proc", "/proc"));
		char **words =
			fine ? make_command(arguments, ends[1], sandbox->listener, plan) : NULL;

		if (words)
			execvp(BUBBLEWRAP, words);
		cli_fail("cannot start " BUBBLEWRAP ": %m");
		_exit(STATUS_FAILED);
	}
	close(ends[1]);
	sandbox->lifeline = ends[0];
	if (read(sandbox->lifeline, &ready, 1) == 1)
		return true;
	waitpid(sandbox->pid, NULL, 0);
	cli_fail("bubblewrap could not make the sandbox; " SANDBOX_CURE);
	return false;
}

void sandbox_terminate(const struct sandbox *sandbox)
{
	send(sandbox->lifeline, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void sandbox_kill(const struct sandbox *sandbox)
{
	shutdown(sandbox->lifeline, SHUT_RDWR);
}
