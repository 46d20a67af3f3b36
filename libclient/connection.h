/* A connection, and the two back ends behind it: a daemon's socket, or the engine in-process. */
#pragma once

#include <errno.h>
#include <pthread.h>

#include "libclient/error.h"
#include "libclient/frame.h"
#include "libclient/ticks.h"
#include "libclient/warnings.h"
#include "libclient/wishes.h"

struct backend {
	uint64_t (*now_us)(const struct tact *tact);

	/* With the lock held. -EAGAIN: try later. -ENOTCONN: there is no daemon. */
	int (*send)(struct tact *tact, const struct request *request, size_t size);

	/* Sleeps a little, or until send() may work again. */
	void (*await_room)(struct tact *tact);

	/* Runs in an update, once service_us has come. */
	void (*service)(struct tact *tact, uint64_t now_us);

	/* Has tact_fd() wake by this time, or for news in the ring. False: update now instead. */
	bool (*arm)(struct tact *tact, uint64_t by_us);

	/* Sleeps until tact_fd() would wake, and returns as poll() does. */
	int (*sleep)(struct tact *tact, int timeout_ms);

	int (*sync)(struct tact *tact, int timeout_ms);
	void (*destroy)(struct tact *tact);
};

struct tact {
	const struct backend *backend;
	bool control;
	int fd; /* for tact_fd(), or -1 */

	/* Any thread, under the lock. */
	pthread_mutex_t lock;
	struct wishes wishes;
	struct warnings warnings;
	atomic_bool contexts_unsettled; /* an update has contexts to take in or to look after */

	/* The thread that updates. */
	uint64_t service_us;
	struct ring_reader ring; /* its ring is NULL while there is no daemon */
	struct entry_poll last_poll;
	enum tact_status status;
	char absence[MESSAGE_SIZE]; /* why there is no daemon */
	uint32_t client_id;
	struct tact_frame frame;
	struct ticks ticks;
	size_t held_count, device_count;
	struct tact_record held[MAX_HELD_RECORDS]; /* presses to cancel if the daemon dies */
	struct tact_device devices[TACT_MAX_DEVICES];
	uint32_t printed[256];

	/* For a recorder, after REQUEST_TAP. */
	void (*tap)(void *data, const struct entry_event *entry);
	void *tap_data;
	bool tap_lost;
};

/* Sets up the part that the back ends share. On failure, only connection_finish() is safe. */
bool connection_init(struct tact *tact, const struct backend *backend, bool control);
void connection_finish(struct tact *tact);

static inline struct tact *connection_lock(struct tact *tact)
{
	pthread_mutex_lock(&tact->lock);
	return tact;
}

static inline void connection_unlock(struct tact *const *tact)
{
	pthread_mutex_unlock(&(*tact)->lock);
}

/* Holds the connection's lock to the end of the block. */
#define LOCKED(connection)                \
	UNUSED CLEANUP(connection_unlock) \
	struct tact *const locked_ = connection_lock(connection)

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
