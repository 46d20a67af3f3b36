/*
 * All that tactd asks of libsystemd: logind and rtkit. With -Dsystemd=disabled, each call
 * answers as a machine without those does.
 */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <sys/types.h>

#include "daemon/base/event-loop.h"

/* Hears of each change to logind's sessions. */
struct logind_watch {
	struct sd_login_monitor *monitor;
	struct loop_watch watch;
	void (*changed)(struct logind_watch *watch);
};

#if HAVE_SYSTEMD

/* Does nothing if there is no logind. Finishing accepts all zeros. */
void logind_watch_init(struct logind_watch *watch, struct loop *loop,
		       void (*changed)(struct logind_watch *watch));
void logind_watch_finish(struct logind_watch *watch);

/*
 * Whether an X11 or Wayland session is in front: 1 or 0, or a negative errno if logind cannot be
 * asked. "front_vt" is 0 where there are no VTs.
 */
int logind_desktop_is_in_front(uint32_t front_vt);

/* These two block, and return zero or a negative errno. */

/* logind asks polkit, which agrees if the daemon's user has a session on the seat. */
int logind_switch_to(uint32_t vt);

/* rtkit wants a hard RLIMIT_RTTIME, which cannot be undone. "prepare" runs once the bus is reached. */
int rtkit_make_realtime(pid_t thread, uint32_t priority, void (*prepare)(void));

#else

static inline void logind_watch_init(UNUSED struct logind_watch *watch, UNUSED struct loop *loop,
				     UNUSED void (*changed)(struct logind_watch *watch))
{
}

static inline void logind_watch_finish(UNUSED struct logind_watch *watch)
{
}

static inline int logind_desktop_is_in_front(UNUSED uint32_t front_vt)
{
	return 0;
}

static inline int logind_switch_to(UNUSED uint32_t vt)
{
	return -ENOTSUP;
}

static inline int rtkit_make_realtime(UNUSED pid_t thread, UNUSED uint32_t priority,
				      UNUSED void (*prepare)(void))
{
	return -ENOTSUP;
}

#endif
