/* A connection, and the interface of its back end: tactd's socket, or the engine in-process. */
#pragma once

#include <errno.h>

#include "libclient/base/lock.h"
#include "libclient/frame/held.h"
#include "libclient/state/devices.h"
#include "libclient/state/send.h"
#include "libclient/tick/clock.h"

struct backend {
	uint64_t (*now_us)(const struct tact *tact);

	/* As in struct sender. The lock is held. */
	int (*send)(struct tact *tact, const struct request *request, size_t size);

	/* Sleeps until send() may work again, or for a few milliseconds. */
	void (*await_room)(struct tact *tact);

	/* Keeps the connection alive. An update calls it at service_us, or if state is unsent. */
	void (*service)(struct tact *tact, uint64_t now_us);

	/*
	 * Makes tact_fd() readable at the deadline or when the ring gets an entry. Returns false if
	 * the caller should update now and not sleep.
	 */
	bool (*prepare_wait)(struct tact *tact, uint64_t deadline_us);

	/* Sleeps until tact_fd() would be readable, and returns as poll() does. */
	int (*sleep)(struct tact *tact, int timeout_ms);

	int (*sync)(struct tact *tact, int timeout_ms);
	void (*destroy)(struct tact *tact);
};

/* Receives a copy of the daemon's event stream, for recording. */
struct monitor {
	void (*on_event)(void *data, const struct entry_event *entry);
	void *data;
};

struct tact {
	const struct backend *backend;
	bool control;
	int fd; /* for tact_fd(), or -1 */

	/* Any thread may use these while it holds the lock. */
	pthread_mutex_t lock;
	struct desired_state desired;
	struct warnings warnings;

	/* Only the thread that updates uses these. */
	uint64_t service_us;
	uint64_t gap_since_us; /* when a daemon that has gone was last known to be there, or 0 */
	struct session session;
	struct tact_frame frame;
	struct tick_clock clock;
	struct accumulator accumulator;
	struct held_records held;
	struct device_list devices;
	struct monitor monitor;
	bool monitor_overflowed; /* the daemon ended the monitor, because this client fell behind */
};

/* For memory that is all zeros. After a failure, only connection_finish() may be called. */
bool connection_init(struct tact *tact, const struct backend *backend, bool control);
void connection_finish(struct tact *tact);

/* Sends a request that is not part of the desired state. See desired_send_once(). */
int connection_send(struct tact *tact, struct request *request, size_t size);

/* The same for a request that must not be lost: it waits up to ten seconds for room. */
int connection_send_blocking(struct tact *tact, struct request *request, size_t size);

/* Asks for the event stream. Updates then pass each event to the monitor. */
int connection_start_monitor(struct tact *tact, struct monitor monitor);

/* Sets the pointer's position in frames and commands, for use before the first poll. */
void connection_place_pointer(struct tact *tact, float x, float y);

/*
 * When the next tick ends, for a client that has to keep time itself. NEVER for the seat's holder,
 * which the daemon wakes at each tick.
 */
static inline uint64_t connection_tick_deadline_us(const struct tact *tact)
{
	return tact->session.status == TACT_STATUS_FOCUSED ? NEVER :
							     tick_clock_deadline_us(&tact->clock);
}

static inline int need_control(const struct tact *tact, const char *what)
{
	return tact->control ? 0 :
			       fail(-EPERM, "%s needs a connection made with TACT_CONTROL", what);
}

/* Returns 0, or -EOPNOTSUPP for a daemon that is known to be too old for "what". */
int connection_need_feature(struct tact *tact, uint32_t feature, const char *what);

static inline int check_player(uint32_t player)
{
	if (player > TACT_MAX_PLAYERS)
		return fail(-EINVAL, "there is no player %u; the limit is %d", player,
			    TACT_MAX_PLAYERS);
	return 0;
}
