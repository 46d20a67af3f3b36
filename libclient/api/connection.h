/* A connection, and the interface of its back end: tactd's socket, or the engine in-process. */
#pragma once

#include <errno.h>
#include <pthread.h>

#include "common/util.h"
#include "libclient/frame/held.h"
#include "libclient/state/desired.h"
#include "libclient/tick/accumulator.h"
#include "libclient/tick/clock.h"
#include "protocol/request.h"

/* How often a connection that hears nothing checks that the daemon is alive. */
#define LIVENESS_US (50 * US_PER_MS)

struct backend {
	uint64_t (*now_us)(const struct tact *tact);

	/* The lock is held. */
	send_function *send;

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
struct trace_sink {
	void (*on_trace)(void *data, const struct entry_trace *trace);
	void *data;
};

struct event_sink {
	void (*on_event)(void *data, const struct entry_event *entry);
	void *data;
};

/* The devices and key labels that the daemon last sent. */
struct device_list {
	size_t count;
	struct wire_device items[TACT_MAX_DEVICES];
	uint32_t key_labels[256]; /* by key code, the character on the key, or 0 */
};

/* The memory of the last relative action. It is only prefetched, so it may have been freed. */
struct prefetch_hints {
	const void *context, *in_frame, *in_tick;
};

struct tact {
	const struct backend *backend;
	bool control, is_local;
	bool is_traced; /* see trace.c */
	bool is_playing; /* the recording */
	struct recording *recording; /* being made or played, or NULL; changed under the lock */
	int fd; /* for tact_fd(), or -1 */

	/* Only the thread that updates uses these. */
	uint64_t service_us; /* when the back end next has something to do; 0 for every update */
	uint64_t gap_since_us; /* when a daemon that has gone was last known to be there, or 0 */
	uint64_t polled_us; /* with TACT_LOCAL_POLLED, when the last update's input was fed, or 0 */
	struct prefetch_hints last_moved;
	struct session session;
	struct accumulator accumulator;
	struct tact_frame frame;
	struct tick_clock clock;
	struct held_records held;
	struct held_records unseen; /* live presses whose releases a playback has made void */
	struct device_list devices;
	const struct tact_frame *shown_frame; /* these two, or the recorded ones during playback */
	const struct device_list *shown_devices;
	pid_t recording_pid;
	struct event_sink monitor;
	struct trace_sink tracer;
	bool monitor_overflowed; /* the daemon ended the monitor, because this client fell behind */

	/* Any thread may use these while it holds the lock. */
	pthread_mutex_t lock;
	struct desired_state desired;
	struct warnings warnings;
};

/* For memory that is all zeros. After a failure, only connection_finish() may be called. */
bool connection_init(struct tact *tact, const struct backend *backend, bool control);
void connection_finish(struct tact *tact);

/* Ends a recording or a playback at once. */
void recording_finish(struct tact *tact);

/* Sends a request that is not part of the desired state. See desired_send_once(). */
int connection_send(struct tact *tact, struct request *request, size_t size);

/* The same for a request that must not be lost: it waits up to ten seconds for room. */
int connection_send_blocking(struct tact *tact, struct request *request, size_t size);

/* Asks for the event stream. Updates then pass each event to the monitor. */
int connection_start_monitor(struct tact *tact, struct event_sink monitor);

/* Asks where each press goes. Updates then pass each answer to the tracer. */
int connection_start_trace(struct tact *tact, struct trace_sink tracer);

/* Says what has become of a control, or of 0, if an operator is tracing. The text follows a name. */
PRINTF(3, 4) void connection_tell(struct tact *tact, uint32_t control, const char *format, ...);

/* Tells of each action that has gone down in the frame. */
void connection_tell_presses(struct tact *tact);

/* Has a control client's next poll list the devices, whoever has the seat. */
int connection_list_devices(struct tact *tact);

/* Has touches swallowed for this long after whatever ends idleness. Call it before tact_watch_idle(). */
void connection_set_wake_time(struct tact *tact, uint32_t ms);

/* Takes some of the keyboards' lights from their locks, for as long as this client has the seat. */
void connection_set_leds(struct tact *tact, uint16_t own, uint16_t lit);

/* Reads the ring into the frame. It checks every size and index, so damage cannot crash the game. */
void connection_read_ring(struct tact *tact);

/* The daemon has gone: cancels everything that is held, and empties the list of devices. */
void connection_cancel_all(struct tact *tact);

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

static inline int check_player(uint32_t player)
{
	if (player > TACT_MAX_PLAYERS)
		return fail(-EINVAL, "there is no player %u; the limit is %d", player,
			    TACT_MAX_PLAYERS);
	return 0;
}

static inline pthread_mutex_t *lock_acquire(pthread_mutex_t *mutex)
{
	pthread_mutex_lock(mutex);
	return mutex;
}

static inline void lock_release(pthread_mutex_t *const *mutex)
{
	pthread_mutex_unlock(*mutex);
}

/* Holds a mutex to the end of the block. */
#define LOCKED(mutex)                \
	UNUSED CLEANUP(lock_release) \
	pthread_mutex_t *const locked_ = lock_acquire(mutex)

/* ---- Contexts -------------------------------------------------------------------------------- */

/*
 * A context is in the desired state, in the frame and in the accumulator. Any thread may attach one,
 * and allocates all that it needs. The next update adds it to the frame and the accumulator.
 */
struct attached_context {
	struct frame_context frame;
	struct tick_context tick;
	struct desired_context desired;
	bool ended; /* the current frame is its last */
	bool is_off; /* as of the ring's entries so far; a modal one is off until the daemon has it */
};

/* Returns NULL for an unknown or a detached context. Hold the connection's lock. */
static inline struct attached_context *context_find(const struct desired_contexts *contexts,
						    uint32_t id)
{
	struct desired_context *desired = desired_contexts_find(contexts, id);

	return desired ? CONTAINER_OF(desired, struct attached_context, desired) : NULL;
}

/* Takes the context off all three lists and frees it. */
void context_unlink_and_free(struct attached_context *context);

/* ---- Virtual devices ------------------------------------------------------------------------- */

/* The calls behind tact_virtual_*(), with which tactctl recreates the devices of a recording. */

/* Fills in the request's handle, and returns it. */
int virtual_add(struct tact *tact, struct request_virtual_add *request);

/* Up to MAX_VIRTUAL_EVENTS, each with a handle as its device. */
int virtual_send(struct tact *tact, const struct event *events, size_t count);

/* Returns the device's index, or -ENODEV. Hold the connection's lock. */
int virtual_devices_find(const struct virtual_devices *devices, uint32_t handle);
