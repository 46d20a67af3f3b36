#include "daemon/base/worker.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/util.h"

struct worker {
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t wake;
	struct job *waiting, *finished;
	bool stopping;
	size_t unfinished; /* the loop's alone */
	int fd;
	sd_event_source *source;
};

static void append(struct job **list, struct job *job)
{
	while (*list)
		list = &(*list)->next;
	job->next = NULL;
	*list = job;
}

static void *work(void *data)
{
	struct worker *worker = data;

	pthread_mutex_lock(&worker->lock);
	while (!worker->stopping) {
		struct job *job = worker->waiting;

		if (!job) {
			pthread_cond_wait(&worker->wake, &worker->lock);
			continue;
		}
		worker->waiting = job->next;
		pthread_mutex_unlock(&worker->lock);
		job->run(job);
		pthread_mutex_lock(&worker->lock);
		append(&worker->finished, job);
		eventfd_write(worker->fd, 1);
	}
	pthread_mutex_unlock(&worker->lock);
	return NULL;
}

static int collect(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events, void *data)
{
	struct worker *worker = data;

	pthread_mutex_lock(&worker->lock);
	eventfd_read(fd, &(eventfd_t){ 0 });

	struct job *job = worker->finished;

	worker->finished = NULL;
	pthread_mutex_unlock(&worker->lock);
	for (struct job *next = NULL; job; job = next) {
		next = job->next;
		worker->unfinished--;
		job->done(job);
	}
	return 0;
}

/* Signals are the loop's business, so the thread starts with all of them blocked. */
static int start(struct worker *worker)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	int status = -pthread_create(&worker->thread, NULL, work, worker);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return status;
}

static void release(struct worker *worker)
{
	sd_event_source_disable_unref(worker->source);
	if (worker->fd >= 0)
		close(worker->fd);
	free(worker);
}

int worker_create(struct worker **result, sd_event *loop)
{
	struct worker *worker = malloc(sizeof(*worker));

	if (!worker)
		return -ENOMEM;
	*worker = (struct worker){
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.wake = PTHREAD_COND_INITIALIZER,
		.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
	};

	int status = worker->fd < 0 ? -errno : 0;

	if (status >= 0)
		status = sd_event_add_io(loop, &worker->source, worker->fd, EPOLLIN, collect,
					 worker);
	if (status >= 0)
		status = start(worker);
	if (status < 0)
		release(worker);
	else
		*result = worker;
	return status;
}

void worker_drain(struct worker *worker)
{
	while (worker->unfinished > 0) {
		poll(&(struct pollfd){ .fd = worker->fd, .events = POLLIN }, 1, -1);
		collect(NULL, worker->fd, EPOLLIN, worker);
	}
}

void worker_destroy(struct worker *worker)
{
	if (!worker)
		return;
	worker_drain(worker);
	pthread_mutex_lock(&worker->lock);
	worker->stopping = true;
	pthread_cond_signal(&worker->wake);
	pthread_mutex_unlock(&worker->lock);
	pthread_join(worker->thread, NULL);
	release(worker);
}

void worker_add(struct worker *worker, struct job *job)
{
	worker->unfinished++;
	pthread_mutex_lock(&worker->lock);
	append(&worker->waiting, job);
	pthread_cond_signal(&worker->wake);
	pthread_mutex_unlock(&worker->lock);
}
