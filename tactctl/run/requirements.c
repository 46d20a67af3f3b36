#include "tactctl/run/requirements.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tactctl/run/output.h"

#define RULES "99z-tact-run.rules"
#define RULES_CURE                                                                            \
	"install tact's " RULES ", then run \"udevadm control --reload && udevadm trigger\" " \
	"as root"

static int check_file(const char *path)
{
	struct stat file;

	if (stat(path, &file) < 0)
		return errno;
	if (S_ISDIR(file.st_mode))
		return EISDIR;
	return access(path, X_OK) < 0 ? errno : 0;
}

int program_find(const char *name)
{
	const char *folders = getenv("PATH");
	int error = ENOENT;

	if (!*name || strchr(name, '/'))
		return check_file(name);
	for (folders = folders ? folders : "/bin:/usr/bin";; folders++) {
		int length = (int)strcspn(folders, ":");
		char path[PATH_MAX];

		snprintf(path, sizeof(path), "%.*s%s%s", length, folders, length ? "/" : "", name);
		if (check_file(path) == 0)
			return 0;
		if (access(path, F_OK) == 0)
			error = EACCES;
		folders += length;
		if (!*folders)
			return error;
	}
}

int program_explain_failure(const char *name, int error)
{
	if (error != ENOENT) {
		cli_fail("cannot run %s: %s; it must be a file that this user may execute", name,
			 strerror(error));
		return STATUS_CANNOT_EXECUTE;
	}
	if (access(name, F_OK) == 0 && strchr(name, '/'))
		cli_fail("cannot run %s: its interpreter is not found; check its #! line", name);
	else
		cli_fail("cannot run %s: %s; install it, or give its full path", name,
			 strchr(name, '/') ? "no such file" : "it is not found in PATH");
	return STATUS_NOT_FOUND;
}

static struct lack check_rules(void)
{
	static const char *const paths[] = {
		"/etc/udev/rules.d/" RULES,	      "/run/udev/rules.d/" RULES,
		"/usr/local/lib/udev/rules.d/" RULES, "/usr/lib/udev/rules.d/" RULES,
		"/lib/udev/rules.d/" RULES,
	};

	for (size_t i = 0; i < LENGTH(paths); i++)
		if (access(paths[i], R_OK) == 0)
			return (struct lack){ 0 };
	return (struct lack){ "the udev rules for run are not installed", RULES_CURE };
}

static struct lack check_uinput(void)
{
	int fd = open(UINPUT_PATH, O_RDWR | O_CLOEXEC), error = errno;
	struct stat file;

	if (fd >= 0) {
		close(fd);
		return (struct lack){ 0 };
	}
	if (error == EPERM)
		return (struct lack){ UINPUT_PATH ": this unit or container may not open it",
				      "allow it with DeviceAllow=" UINPUT_PATH };
	if (error != EACCES)
		return (struct lack){ UINPUT_PATH ": there is no such device",
				      "run \"modprobe uinput\" as root" };
	return (struct lack){ UINPUT_PATH ": permission denied",
			      stat(UINPUT_PATH, &file) == 0 && file.st_mode & S_IWGRP ?
				      "add this user to the group \"input\", then log in again" :
				      RULES_CURE };
}

static struct lack check_bubblewrap(void)
{
	if (program_find(BUBBLEWRAP) == 0)
		return (struct lack){ 0 };
	return (struct lack){ "bubblewrap, which hides the real devices, is missing: " BUBBLEWRAP
			      " is not in PATH",
			      "install the package bubblewrap" };
}

static struct lack try_bubblewrap(void)
{
	static char words[][16] = { BUBBLEWRAP,	     "--dev-bind", "/",	    "/",
				    "--unshare-pid", "--proc",	   "/proc", "/bin/true" };
	char *command[LENGTH(words) + 1] = { 0 };
	struct lack lack = check_bubblewrap();
	int status = -1;
	pid_t pid;

	for (size_t i = 0; i < LENGTH(words); i++)
		command[i] = words[i];
	if (!lack.what && posix_spawnp(&pid, BUBBLEWRAP, NULL, NULL, command, environ) == 0)
		waitpid(pid, &status, 0);
	if (!lack.what && status != 0)
		return (struct lack){ "bubblewrap cannot make a sandbox here", SANDBOX_CURE };
	return lack;
}

bool requirements_are_met(void)
{
	const struct lack lacks[] = { check_bubblewrap(), check_uinput() };
	bool met = true;

	for (size_t i = 0; i < LENGTH(lacks); i++) {
		if (lacks[i].what)
			cli_fail("%s; %s", lacks[i].what, lacks[i].cure);
		met &= !lacks[i].what;
	}
	return met;
}

void requirements_check(struct requirement all[REQUIREMENT_COUNT])
{
	all[0] = (struct requirement){ "udev", "the udev rules for run are installed",
				       check_rules() };
	all[1] = (struct requirement){ "uinput", "this user may make virtual devices",
				       check_uinput() };
	all[2] = (struct requirement){ "sandbox",
				       "bubblewrap can hide the real devices from a program",
				       try_bubblewrap() };
}
