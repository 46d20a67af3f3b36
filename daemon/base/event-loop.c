#include "daemon/base/event-loop.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <uv.h>

#include "common/clock.h"
#include "common/list.h"

/* Its epoll, io_uring and eventfd, and two pipes for signals. */
#define LIBUV_DESCRIPTORS 7

/*
 * libuv runs every callback that is due in one go, which would let many busy clients keep input
 * waiting. So its callbacks only queue their sources, and loop_dispatch() takes one at a time.
 */
struct loop {
	uv_loop_t uv;
	struct list ready; /* of struct loop_source */
	bool has_freed; /* a source, since memory was last given back */
	uint64_t ran_us; /* no earlier than libuv last read its clock */
};

/* libuv uses a handle until the run after its closing, so it cannot be part of its owner. */
struct loop_source {
	union {
		uv_handle_t handle;
		uv_poll_t poll;
		uv_fs_event_t file;
		uv_timer_t timer;
	} uv;
	struct loop *loop;
	struct list link; /* in the loop's ready sources */
	void *owner; /* a watch or a timer */
	int events; /* that a poll waits for */
};

/* libuv aborts if it runs out of descriptors as it starts, or if one of its own is below 3. */
static int make_room_for_libuv(void)
{
	int taken[LIBUV_DESCRIPTORS], status = 0;
	size_t count = 0;

	while (status == 0 && count < LENGTH(taken)) {
		int fd = open("/dev/null", O_RDWR);

		if (fd < 0)
			status = -errno;
		else if (fd > STDERR_FILENO)
			taken[count++] = fd;
	}
	while (count > 0)
		close(taken[--count]);
	return status;
}

int loop_create(struct loop **result)
{
	struct loop *loop = calloc(1, sizeof(*loop));
	int status = loop ? make_room_for_libuv() : -ENOMEM;

	if (status == 0)
		status = uv_loop_init(&loop->uv);
	if (status != 0) {
		free(loop);
		return status;
	}
	list_init(&loop->ready);
	loop->ran_us = clock_now_us();
	*result = loop;
	return 0;
}

void loop_destroy(struct loop *loop)
{
	if (!loop)
		return;
	uv_run(&loop->uv, UV_RUN_NOWAIT);

	UNUSED int status = uv_loop_close(&loop->uv);

	assert(status == 0);
	free(loop);
}

int loop_fd(const struct loop *loop)
{
	return uv_backend_fd(&loop->uv);
}

/* libuv's clock may be a coarse one that lags. Counting from that would wake too soon, and spin. */
uint64_t loop_deadline_us(const struct loop *loop)
{
	int timeout_ms = list_is_empty(&loop->ready) ? uv_backend_timeout(&loop->uv) : 0;

	return timeout_ms < 0 ? NEVER : loop->ran_us + (uint64_t)timeout_ms * US_PER_MS;
}

bool loop_dispatch(struct loop *loop)
{
	if (list_is_empty(&loop->ready)) {
		uv_run(&loop->uv, UV_RUN_NOWAIT);
		loop->ran_us = clock_now_us();
	}
	/* A kiosk runs for months, so a crowd of clients must not leave its mark. */
	if (loop->has_freed)
		memory_trim();
	loop->has_freed = false;
	if (list_is_empty(&loop->ready))
		return false;

	struct loop_source *source = CONTAINER_OF(loop->ready.next, struct loop_source, link);

	list_remove(&source->link);
	if (source->uv.handle.type == UV_TIMER) {
		struct loop_timer *timer = source->owner;

		timer->time_us = NEVER;
		timer->expired(timer);
	} else {
		struct loop_watch *watch = source->owner;

		watch->ready(watch);
	}
	return true;
}

static struct loop_source *create_source(struct loop *loop, void *owner)
{
	struct loop_source *source = malloc(sizeof(*source));

	if (source)
		*source = (struct loop_source){ .loop = loop, .owner = owner };
	return source;
}

static void enqueue(struct loop_source *source)
{
	if (!list_is_linked(&source->link))
		list_append(&source->loop->ready, &source->link);
}

static void on_closed(uv_handle_t *handle)
{
	CONTAINER_OF(handle->loop, struct loop, uv)->has_freed = true;
	free(CONTAINER_OF(handle, struct loop_source, uv));
}

static void close_source(struct loop_source **source)
{
	if (!*source)
		return;
	list_remove(&(*source)->link);
	uv_close(&(*source)->uv.handle, on_closed);
	*source = NULL;
}

/* ---- Watches ---- */

static void on_polled(uv_poll_t *poll, int status, int events)
{
	struct loop_source *source = CONTAINER_OF(poll, struct loop_source, uv);
	struct loop_watch *watch = source->owner;

	/* libuv stops at an error, but a socket goes on after a reset or an overflow. */
	if (status < 0)
		uv_poll_start(poll, source->events, on_polled);
	watch->hung_up = status < 0 || events & UV_DISCONNECT;
	enqueue(source);
}

int loop_watch_init(struct loop_watch *watch, struct loop *loop, int fd,
		    enum loop_interest interest, void (*ready)(struct loop_watch *watch))
{
	struct loop_source *source = create_source(loop, watch);
	int status = source ? uv_poll_init(&loop->uv, &source->uv.poll, fd) : -ENOMEM;

	if (status != 0) {
		free(source);
		return status;
	}
	*watch = (struct loop_watch){ .source = source, .ready = ready, .fd = fd };
	loop_watch_set_interest(watch, interest);
	return 0;
}

void loop_watch_set_interest(struct loop_watch *watch, enum loop_interest interest)
{
	static const int events[] = {
		[LOOP_HANG_UP] = UV_DISCONNECT,
		[LOOP_READABLE] = UV_DISCONNECT | UV_READABLE,
		[LOOP_URGENT] = UV_DISCONNECT | UV_PRIORITIZED,
	};
	struct loop_source *source = watch->source;

	list_remove(&source->link);
	source->events = events[interest];
	uv_poll_start(&source->uv.poll, source->events, on_polled);
}

static void on_file_event(uv_fs_event_t *file, UNUSED const char *name, int events,
			  UNUSED int status)
{
	if (events & UV_CHANGE)
		enqueue(CONTAINER_OF(file, struct loop_source, uv));
}

int loop_watch_file(struct loop_watch *watch, struct loop *loop, const char *path,
		    void (*ready)(struct loop_watch *watch))
{
	*watch = (struct loop_watch){ .source = create_source(loop, watch), .ready = ready };
	if (!watch->source)
		return -ENOMEM;
	uv_fs_event_init(&loop->uv, &watch->source->uv.file);

	int status = uv_fs_event_start(&watch->source->uv.file, on_file_event, path, 0);

	if (status < 0)
		loop_watch_finish(watch);
	return status;
}

/* libuv's own way is a handler, which would interrupt the calls of whichever thread it ran on. */
int loop_watch_signals(struct loop_watch *watch, struct loop *loop, const sigset_t *signals,
		       void (*ready)(struct loop_watch *watch))
{
	int fd = signalfd(-1, signals, SFD_CLOEXEC);

	if (fd < 0)
		return -errno;

	int status = loop_watch_init(watch, loop, fd, LOOP_READABLE, ready);

	if (status < 0) {
		close(fd);
		return status;
	}
	watch->owns_fd = true;
	return -pthread_sigmask(SIG_BLOCK, signals, NULL);
}

int loop_watch_take_signal(const struct loop_watch *watch)
{
	struct signalfd_siginfo info;

	return read(watch->fd, &info, sizeof(info)) == sizeof(info) ? (int)info.ssi_signo : 0;
}

void loop_watch_finish(struct loop_watch *watch)
{
	close_source(&watch->source);
	if (watch->owns_fd)
		close(watch->fd);
	watch->owns_fd = false;
}

/* ---- Timers ---- */

int loop_timer_init(struct loop_timer *timer, struct loop *loop,
		    void (*expired)(struct loop_timer *timer))
{
	*timer = (struct loop_timer){ create_source(loop, timer), expired, NEVER };
	return timer->source ? uv_timer_init(&loop->uv, &timer->source->uv.timer) : -ENOMEM;
}

void loop_timer_finish(struct loop_timer *timer)
{
	close_source(&timer->source);
}

static void on_expiry(uv_timer_t *timer)
{
	enqueue(CONTAINER_OF(timer, struct loop_source, uv));
}

void loop_timer_set(struct loop_timer *timer, uint64_t time_us)
{
	struct loop_source *source = timer->source;

	assert(source);
	if (time_us == timer->time_us)
		return;
	timer->time_us = time_us;
	list_remove(&source->link);
	if (time_us == NEVER) {
		uv_timer_stop(&source->uv.timer);
		return;
	}

	/* libuv counts from its last run, on the same monotonic clock. */
	uint64_t time_ms = time_us / US_PER_MS + (time_us % US_PER_MS != 0);
	uint64_t ran_ms = uv_now(&source->loop->uv);

	uv_timer_start(&source->uv.timer, on_expiry, time_ms - MIN(time_ms, ran_ms), 0);
}
