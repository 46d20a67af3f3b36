#include "tactctl/run/display.h"

#include <glob.h>
#include <limits.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "common/file.h"
#include "tactctl/run/exec.h"
#include "tactctl/run/requirements.h"

#define X_SOCKETS "/tmp/.X11-unix"

static bool names_server(const char *text)
{
	static const char *const names[] = { "cage",	  "weston", "sway",  "labwc",
					     "gamescope", "Xorg",   "xinit", "startx" };
	const char *between = " \t\r\n/;&|()\"'";

	for (size_t length; *(text += strspn(text, between)); text += length) {
		length = strcspn(text, *text == '#' ? "\n" : between);
		for (size_t i = 0; i < LENGTH(names); i++)
			if (length == strlen(names[i]) && text[length] != '/' &&
			    strncmp(text, names[i], length) == 0)
				return true;
	}
	return false;
}

bool display_is_server(char *const *command)
{
	AUTO_FREE char *script = NULL;
	char path[PATH_MAX];
	size_t size;

	for (size_t i = 1; command[i]; i++)
		if (names_server(command[i]))
			return true;
	return names_server(command[0]) || strcmp(file_name_of(command[0]), "X") == 0 ||
	       (program_find(command[0], path) == 0 &&
		file_read(path, 1 << 16, &script, &size) == 0 && strncmp(script, "#!", 2) == 0 &&
		names_server(script));
}

/*
 * The cage of wlroots 0.15 never ends a touch's report, for which Chromium and Qt wait. Through
 * Xwayland they need none, and they choose by the session's type, which cage itself sets.
 */
char **display_mend_command(char **command)
{
	const char library[] = "libwlroots.so.10";
	AUTO_FREE char *cage = NULL;
	char path[PATH_MAX];
	size_t size, word = 0;

	if (strcmp(file_name_of(command[0]), "cage") != 0 || program_find("Xwayland", path) != 0 ||
	    program_find(command[0], path) != 0 || file_read(path, 1 << 20, &cage, &size) < 0 ||
	    !memmem(cage, size, library, sizeof(library)))
		return command;

	CLEANUP(close_file) int list = string_list_create();

	/* Only -m has a value. */
	do
		string_list_add(list, STRINGS(command[word++]));
	while (command[word] && (command[word][0] == '-' || strcmp(command[word - 1], "-m") == 0));
	if (!command[word])
		return command;
	string_list_add(list, STRINGS("env", "XDG_SESSION_TYPE=x11"));
	string_list_add(list, (const char *const *)command + word);

	char **mended = string_list_read(list);

	return mended ? mended : command;
}

bool display_loses_cancelled_fingers(pid_t sandbox)
{
	static const char *const libraries[] = { "/libwlroots", "/libweston", "/libQt5Gui",
						 "/libQt6Gui" };
	glob_t found = { 0 };
	char line[512];
	bool does = false;

	snprintf(line, sizeof(line), "/proc/%d/root/proc/[0-9]*/maps", sandbox);
	glob(line, 0, NULL, &found);
	for (size_t i = 0; !does && i < found.gl_pathc; i++) {
		FILE *maps = fopen(found.gl_pathv[i], "re");

		while (maps && !does && fgets(line, sizeof(line), maps))
			for (size_t j = 0; j < LENGTH(libraries); j++)
				does |= strstr(line, libraries[j]) != NULL;
		if (maps)
			fclose(maps);
	}
	globfree(&found);
	return does;
}

/*
 * libseat's own server gives the screen up when another terminal comes to the front. It asks /dev/tty0
 * which that is, and the program's own terminal answers as well as root's node does.
 */
static bool add_seat(int arguments, const struct console *console)
{
	char terminal[32];

	snprintf(terminal, sizeof(terminal), "/dev/tty%u", console->vt);
	return console->fd < 0 ||
	       string_list_add(arguments, STRINGS("--dev-bind", terminal, "/dev/tty0", "--setenv",
						  "LIBSEAT_BACKEND", "builtin"));
}

/* A unit has no such folder. It is outside the sandbox, where a nested run's program finds it too. */
static bool add_runtime_folder(int arguments, char *const *environment)
{
	struct stat folder;
	char path[32];

	if (string_list_value(environment, "XDG_RUNTIME_DIR"))
		return true;
	snprintf(path, sizeof(path), "/tmp/tact-run-%u", getuid());
	mkdir(path, 0700);

	bool is_own = lstat(path, &folder) == 0 && folder.st_uid == getuid() &&
		      folder.st_mode == (S_IFDIR | 0700);

	return string_list_add(arguments, is_own ? STRINGS("--setenv", "XDG_RUNTIME_DIR", path) :
						   STRINGS("--perms", "0700", "--dir",
							   "/dev/tact-runtime", "--setenv",
							   "XDG_RUNTIME_DIR", "/dev/tact-runtime"));
}

static bool is_listening(const char *number, bool is_abstract)
{
	CLEANUP(close_file) int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { AF_UNIX };
	int length = snprintf(address.sun_path + is_abstract, sizeof(address.sun_path) - 1,
			      X_SOCKETS "/X%.*s", (int)strcspn(number, "-"), number);

	/* Binding, unlike connecting, does not make a server with no other client reset itself. */
	if (is_abstract)
		return bind(fd, (struct sockaddr *)&address,
			    (socklen_t)offsetof(struct sockaddr_un, sun_path) + 1 +
				    (socklen_t)length) < 0;
	return connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0;
}

/* A killed server's lock names its pid in the sandbox, which is alive again in the next one. */
static void remove_stale_x_locks(void)
{
	glob_t found = { 0 };
	struct stat file;

	glob("/tmp/.X[0-9]*-lock", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i], *number = path + strlen("/tmp/.X");

		if (lstat(path, &file) == 0 && file.st_uid == getuid() &&
		    !is_listening(number, true) && !is_listening(number, false))
			unlink(path);
	}
	globfree(&found);
}

/* In a user namespace root's folder belongs to nobody, and a server refuses to use it. */
static bool add_x_sockets(int arguments, char *const *environment)
{
	if (string_list_value(environment, "DISPLAY"))
		return true;
	remove_stale_x_locks();
	return access(X_SOCKETS, F_OK) < 0 ||
	       string_list_add(arguments, STRINGS("--perms", "1777", "--tmpfs", X_SOCKETS));
}

/* An X server takes a keyboard's layout from udev, so it gets its own copy of that entry. */
static bool add_x_layout(int arguments, const struct output *keyboard)
{
	const struct layout_names *layout = keyboard->typist.layout;
	AUTO_FREE char *entry = NULL;
	char path[64];
	size_t size;

	if (!output_find_udev_entry(keyboard, path) || file_read(path, 1 << 16, &entry, &size) < 0)
		return true;

	int copy = string_list_create();

	dprintf(copy, "%sE:XKBLAYOUT=%s\nE:XKBVARIANT=%s\nE:XKBOPTIONS=%s\n", entry,
		*layout->layout ? layout->layout : "us", layout->variant, layout->options);
	lseek(copy, 0, SEEK_SET);
	return string_list_add(arguments,
			       STRINGS("--ro-bind-data", descriptor_pass(copy).text, path));
}

bool display_add_arguments(int arguments, const struct output *keyboard, char *const *environment)
{
	return add_seat(arguments, keyboard->console) &&
	       add_runtime_folder(arguments, environment) &&
	       add_x_sockets(arguments, environment) && add_x_layout(arguments, keyboard);
}
