#include "daemon/base/systemd.h"

#include <systemd/sd-bus.h>
#include <systemd/sd-login.h>

/* The first request starts polkit, which is slow on a small machine. */
#define LOGIND_TIMEOUT_US (5 * US_PER_S)
#define RTKIT_TIMEOUT_US (2 * US_PER_S)

static void on_sessions(struct loop_watch *ready)
{
	struct logind_watch *watch = CONTAINER_OF(ready, struct logind_watch, watch);

	sd_login_monitor_flush(watch->monitor);
	watch->changed(watch);
}

void logind_watch_init(struct logind_watch *watch, struct loop *loop,
		       void (*changed)(struct logind_watch *watch))
{
	*watch = (struct logind_watch){ .changed = changed };
	if (sd_login_monitor_new("session", &watch->monitor) >= 0)
		loop_watch_init(&watch->watch, loop, sd_login_monitor_get_fd(watch->monitor),
				LOOP_READABLE, on_sessions);
}

void logind_watch_finish(struct logind_watch *watch)
{
	loop_watch_finish(&watch->watch);
	watch->monitor = sd_login_monitor_unref(watch->monitor);
}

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

int logind_desktop_is_in_front(uint32_t front_vt)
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

static int open_bus(sd_bus **bus, uint64_t timeout_us)
{
	int status = sd_bus_open_system(bus);

	return status < 0 ? status : sd_bus_set_method_call_timeout(*bus, timeout_us);
}

int logind_switch_to(uint32_t vt)
{
	CLEANUP(sd_bus_flush_close_unrefp) sd_bus *bus = NULL;
	int status = open_bus(&bus, LOGIND_TIMEOUT_US);

	if (status >= 0)
		status = sd_bus_call_method(
			bus, "org.freedesktop.login1", "/org/freedesktop/login1/seat/seat0",
			"org.freedesktop.login1.Seat", "SwitchTo", NULL, NULL, "u", vt);
	return MIN(status, 0);
}

int rtkit_make_realtime(pid_t thread, uint32_t priority, void (*prepare)(void))
{
	CLEANUP(sd_bus_flush_close_unrefp) sd_bus *bus = NULL;
	int status = open_bus(&bus, RTKIT_TIMEOUT_US);

	if (status < 0)
		return status;
	prepare();
	status = sd_bus_call_method(bus, "org.freedesktop.RealtimeKit1",
				    "/org/freedesktop/RealtimeKit1", "org.freedesktop.RealtimeKit1",
				    "MakeThreadRealtime", NULL, NULL, "tu", (uint64_t)thread,
				    priority);
	return MIN(status, 0);
}
