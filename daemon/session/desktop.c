#include "daemon/session/desktop.h"

#include <stdbool.h>
#include <systemd/sd-login.h>

#include "common/util.h"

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
