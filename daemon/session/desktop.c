#include "daemon/session/desktop.h"

#include <dirent.h>
#include <linux/vt.h>
#include <stdbool.h>
#include <systemd/sd-login.h>

#include "common/util.h"
#include "daemon/session/process.h"

/* logind learns of a switch after the daemon does, so a session's own terminal is what counts. */
static bool is_desktop_in_front(const char *session, uint32_t front)
{
	AUTO_FREE char *type = NULL, *state = NULL, *seat = NULL;
	unsigned vt = 0;

	if (sd_session_get_type(session, &type) < 0 || sd_session_get_state(session, &state) < 0 ||
	    sd_session_get_seat(session, &seat) < 0 || strcmp(seat, "seat0") != 0 ||
	    strcmp(state, "closing") == 0)
		return false;
	if (strcmp(type, "x11") != 0 && strcmp(type, "wayland") != 0 && strcmp(type, "mir") != 0)
		return false;
	if (front && sd_session_get_vt(session, &vt) >= 0 && vt)
		return vt == front;
	return strcmp(state, "active") == 0;
}

int desktop_is_in_front(uint32_t front_vt)
{
	AUTO_FREE char **sessions = NULL;
	int count = sd_get_sessions(&sessions);
	bool found = false;

	for (int i = 0; i < count; i++) {
		found |= is_desktop_in_front(sessions[i], front_vt);
		free(sessions[i]);
	}
	return count < 0 ? count : found;
}

static bool is_x_server(pid_t pid)
{
	static const char *const names[] = { "Xorg\n", "Xorg.bin\n", "X\n", "Xlibre\n" };
	char name[32];

	process_read(pid, "comm", name, sizeof(name));
	for (size_t i = 0; i < LENGTH(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	return false;
}

/* An argument such as "vt7" beats the terminal that the server was started from. */
static uint32_t vt_of_x_server(pid_t pid)
{
	char arguments[1024];
	size_t size = process_read(pid, "cmdline", arguments, sizeof(arguments));

	for (const char *word = arguments; word < arguments + size; word += strlen(word) + 1) {
		unsigned long vt = strncmp(word, "vt", 2) == 0 ? strtoul(word + 2, NULL, 10) : 0;

		if (vt >= 1 && vt <= MAX_NR_CONSOLES)
			return (uint32_t)vt;
	}
	return process_vt(pid);
}

uint64_t desktop_find_x_servers(void)
{
	DIR *processes = opendir("/proc");
	uint64_t terminals = 0;

	if (!processes)
		return 0;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && is_x_server(pid))
			terminals |= UINT64_C(1) << vt_of_x_server(pid);
	}
	closedir(processes);
	return terminals & ~UINT64_C(1);
}
