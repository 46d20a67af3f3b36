#include "tactctl/run/requirements.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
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

int program_find(const char *name, char path[PATH_MAX])
{
	const char *folders = getenv("PATH");
	int error = ENOENT;

	snprintf(path, PATH_MAX, "%s", name);
	if (!*name || strchr(name, '/'))
		return check_file(name);
	for (folders = folders ? folders : "/bin:/usr/bin";; folders++) {
		int length = (int)strcspn(folders, ":");
		snprintf(path, PATH_MAX, "%.*s%s%s", length, folders, length ? "/" : "", name);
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
	char path[PATH_MAX];

	if (program_find(BUBBLEWRAP, path) == 0)
		return (struct lack){ 0 };
	return (struct lack){ "bubblewrap, which hides the real devices, is missing: " BUBBLEWRAP
			      " is not in PATH",
			      "install the package bubblewrap" };
}

/* From systemd 254, a unit with PAMName= has an ambient one. */
void bubblewrap_prepare(void)
{
	prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0);
}

static bool setting_is(const char *path, char value)
{
	CLEANUP(close_file) int fd = open(path, O_RDONLY | O_CLOEXEC);
	char first;

	return read(fd, &first, 1) == 1 && first == value;
}

const char *bubblewrap_cure(void)
{
	if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", '1'))
		return "AppArmor keeps it from user namespaces: give " BUBBLEWRAP
		       " a profile with the "
		       "rule \"userns,\", or set kernel.apparmor_restrict_unprivileged_userns=0";
	if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", '0'))
		return "it needs user namespaces: set kernel.unprivileged_userns_clone=1 with sysctl";
	return "it needs user namespaces: see \"sysctl user.max_user_namespaces\", and remove any "
	       "RestrictNamespaces= or ProtectKernel...= from the unit";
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
	bubblewrap_prepare();
	if (!lack.what && posix_spawnp(&pid, BUBBLEWRAP, NULL, NULL, command, environ) == 0)
		waitpid(pid, &status, 0);
	if (!lack.what && status != 0)
		return (struct lack){ "bubblewrap cannot make a sandbox here", bubblewrap_cure() };
	return lack;
}

struct lack requirements_check_screen(void)
{
	struct lack lack = {
		"a compositor has no screen here: there is no /dev/dri/card*",
		"load the display's driver, and remove \"nomodeset\" from the kernel's options"
	};
	glob_t found = { 0 };

	glob("/dev/dri/card*", 0, NULL, &found);
	for (size_t i = 0; lack.what && i < found.gl_pathc; i++)
		lack = access(found.gl_pathv[i], R_OK | W_OK) == 0 ?
			       (struct lack){ 0 } :
			       (struct lack){
				       "a compositor could not open the screen: /dev/dri: permission denied",
				       "add this user to the groups \"video\" and \"render\""
			       };
	globfree(&found);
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
	all[3] = (struct requirement){ "screen", "a compositor under run may open the screen",
				       requirements_check_screen() };
}
