#include "tactctl/run/sandbox.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "common/util.h"
#include "protocol/address.h"
#include "tactctl/run/display.h"
#include "tactctl/run/exec.h"
#include "tactctl/run/requirements.h"
#include "tactctl/run/view.h"

#define SDL_MAPPINGS "SDL_GAMECONTROLLERCONFIG"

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

/* A link such as /dev/lamps is already there, and leads to the node once that is. */
static bool add_passed_nodes(int arguments, const char *list)
{
	char name[PATH_MAX], node[PATH_MAX];
	struct stat file;

	while (cli_next_item(&list, name, sizeof(name))) {
		if (!realpath(name, node) || stat(node, &file) < 0 || access(node, R_OK) < 0) {
			cli_fail("--pass: %s: %m", name);
			_exit(STATUS_FAILED);
		}
		if (!S_ISCHR(file.st_mode)) {
			cli_fail("--pass: %s is not a device's node", name);
			_exit(STATUS_FAILED);
		}

		bool link_is_hidden = strcmp(name, node) != 0 &&
				      strncmp(name, "/dev/input/", strlen("/dev/input/")) == 0;

		if (!string_list_add(arguments, STRINGS("--dev-bind", node, node)) ||
		    (link_is_hidden &&
		     !string_list_add(arguments, STRINGS("--symlink", node, name))))
			return false;
	}
	return true;
}

/* This and add_environment() append bubblewrap's arguments to a list of strings. */
static bool add_devices(int arguments, const struct outputs *outputs, const char *passed_nodes)
{
	bool fine =
		string_list_add(arguments, STRINGS("--dev-bind", "/", "/")) && add_dev(arguments);

	for (size_t i = 0; fine && i < outputs->count; i++)
		fine = view_add_arguments(arguments, outputs->all[i],
					  outputs_find(outputs, outputs->all[i]->shape, 1));
	return fine && add_passed_nodes(arguments, passed_nodes) && hide_control_socket(arguments);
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

/* SDL's own line for the pad takes the d-pad from the hat. A later line of the user's still wins. */
static bool add_pad_mapping(int arguments, char *const *environment)
{
	const char *users = string_list_value(environment, SDL_MAPPINGS);
	char *lines = NULL;
	size_t size;
	FILE *stream = open_memstream(&lines, &size);

	if (!stream)
		return false;
	pad_write_mapping(stream);
	fprintf(stream, "\n%s", users ? users : "");

	bool fine = fclose(stream) == 0 &&
		    string_list_add(arguments, STRINGS("--setenv", SDL_MAPPINGS, lines));

	free(lines);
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

	for (size_t i = 0; fine && environment[i]; i++)
		fine = add_variable(arguments, environment[i]);
	for (size_t i = 0; fine && i < LENGTH(overrides); i++)
		fine = string_list_add(
			arguments, *overrides[i][1] ?
					   STRINGS("--setenv", overrides[i][0], overrides[i][1]) :
					   STRINGS("--unsetenv", overrides[i][0]));
	return fine && add_pad_mapping(arguments, environment);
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

static _Noreturn void become_bubblewrap(const struct sandbox *sandbox, int lifeline,
					const struct sandbox_plan *plan,
					const struct outputs *outputs)
{
	int arguments = string_list_create();
	bool fine =
		add_devices(arguments, outputs, plan->passed_nodes) &&
		add_environment(arguments, plan->environment, outputs->keyboard->typist.layout) &&
		display_add_arguments(arguments, outputs->keyboard, plan->environment) &&
		(!plan->has_own_session || string_list_add(arguments, STRINGS("--new-session"))) &&
		string_list_add(arguments,
				STRINGS("--unshare-pid", "--as-pid-1", "--proc", "/proc"));
	char **words = fine ? make_command(arguments, lifeline, sandbox->listener, plan) : NULL;

	bubblewrap_prepare();
	if (words)
		execvp(BUBBLEWRAP, words);
	cli_fail("cannot start " BUBBLEWRAP ": %m");
	_exit(STATUS_FAILED);
}

/* Returns the pid of the sandbox's first process once that is ready, or 0 if it never is. */
static pid_t await_first_process(int lifeline)
{
	alignas(struct cmsghdr) char details[CMSG_SPACE(sizeof(struct ucred))];
	struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 },
				  .msg_iovlen = 1,
				  .msg_control = details,
				  .msg_controllen = sizeof(details) };
	struct ucred sender = { 0 };

	if (recvmsg(lifeline, &message, 0) == 1 && CMSG_FIRSTHDR(&message))
		memcpy(&sender, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof(sender));
	return sender.pid;
}

bool sandbox_start(struct sandbox *sandbox, const struct sandbox_plan *plan,
		   struct outputs *outputs)
{
	int ends[2], status = 0;

	sandbox->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (sandbox->listener < 0 ||
	    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0 ||
	    setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int)) < 0 ||
	    (sandbox->pid = fork()) < 0) {
		cli_fail("cannot start the sandbox: %m");
		return false;
	}
	if (sandbox->pid == 0)
		become_bubblewrap(sandbox, ends[1], plan, outputs);
	close(ends[1]);
	sandbox->lifeline = ends[0];
	outputs->sandbox = await_first_process(sandbox->lifeline);
	if (outputs->sandbox)
		return true;
	waitpid(sandbox->pid, &status, 0);
	if (shell_status_of(status) != STATUS_FAILED)
		cli_fail("bubblewrap could not make the sandbox; %s", bubblewrap_cure());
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
