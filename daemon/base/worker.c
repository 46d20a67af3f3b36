#include "daemon/base/worker.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/clock.h"

#define STACK_SIZE (1 << 20)
/* How long a thread waits for another job. It spans the frames of even a slow game. */
#define LINGER_US (200 * US_PER_MS)

enum thread_state { THREAD_BUSY, THREAD_WAITING, THREAD_GONE };

/*
 * There is no mutex, since the loop may have real-time priority and must not wait for a thread that
 * has not. Whoever takes the state out of THREAD_WAITING decides: the loop gives the thread a job, or
 * the thread ends. The loop frees this either way.
 */
struct job_thread {
	struct list link; /* in the pool's spare threads */
	pthread_t id;
	_Atomic enum thread_state state;
	sem_t has_job;
	struct job *job; /* NULL tells it to end */
};

static bool leave_waiting(struct job_thread *thread, enum thread_state state)
{
	enum thread_state expected = THREAD_WAITING;

	return atomic_compare_exchange_strong(&thread->state, &expected, state);
}

static void hand_back(struct job *job)
{
	void *pointer = job;
	UNUSED ssize_t written = write(job->worker->pool->finished[1], &pointer, sizeof(pointer));
}

/* NULL if the thread is to end, and then it must not touch its struct again. */
static struct job *wait_for_job(struct job_thread *thread)
{
	for (;;) {
		struct timespec deadline =
			timespec_from_us(clock_read_us(CLOCK_REALTIME) + LINGER_US);

		if (sem_timedwait(&thread->has_job, &deadline) == 0)
			return thread->job;
		if (leave_waiting(thread, THREAD_GONE)) {
			pthread_detach(pthread_self());
			return NULL;
		}
	}
}

static void *run_jobs(void *data)
{
	struct job_thread *thread = data;

	for (struct job *job; (job = wait_for_job(thread));) {
		job->run(job);
		thread->state = THREAD_WAITING;
		hand_back(job);
	}
	return NULL;
}

static void free_thread(struct job_thread *thread)
{
	sem_destroy(&thread->has_job);
	free(thread);
}

static struct job_thread *create_thread(void)
{
	struct job_thread *thread = calloc(1, sizeof(*thread));
	pthread_attr_t attributes;

	if (!thread)
		return NULL;
	sem_init(&thread->has_job, 0, 0);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);

	int error = pthread_create(&thread->id, &attributes, run_jobs, thread);

	pthread_attr_destroy(&attributes);
	if (!error)
		return thread;
	free_thread(thread);
	return NULL;
}

/* The one that was last used, so that the others run out of time. NULL if none is left. */
static struct job_thread *take_spare_thread(struct worker_pool *pool)
{
	LIST_FOR_EACH_SAFE(struct job_thread, thread, &pool->spare_threads, link) {
		list_remove(&thread->link);
		if (leave_waiting(thread, THREAD_BUSY))
			return thread;
		free_thread(thread);
	}
	return NULL;
}

static void give_job(struct job_thread *thread, struct job *job)
{
	thread->job = job;
	sem_post(&thread->has_job);
}

static void start_first_job(struct worker *worker)
{
	struct job *job = CONTAINER_OF(worker->jobs.next, struct job, link);

	job->thread = take_spare_thread(worker->pool);
	if (!job->thread)
		job->thread = create_thread();
	if (job->thread) {
		give_job(job->thread, job);
		return;
	}
	/* When the system has no thread to give, a pause is better than a job that never runs. */
	job->run(job);
	hand_back(job);
}

/* Does nothing if no job has run yet. */
static void collect_job(struct worker_pool *pool)
{
	void *pointer = NULL;

	if (read(pool->finished[0], &pointer, sizeof(pointer)) != sizeof(pointer))
		return;

	struct job *job = pointer;
	struct worker *worker = job->worker;

	assert(pool->unfinished > 0 && worker->jobs.next == &job->link);
	if (job->thread)
		list_insert_after(&pool->spare_threads, &job->thread->link);
	list_remove(&job->link);
	pool->unfinished--;

	bool has_more = !list_is_empty(&worker->jobs);

	job->done(job);
	if (has_more)
		start_first_job(worker);
}

static void on_finished(struct loop_watch *watch)
{
	collect_job(CONTAINER_OF(watch, struct worker_pool, watch));
}

int worker_pool_init(struct worker_pool *pool, struct loop *loop)
{
	*pool = (struct worker_pool){ 0 };
	list_init(&pool->spare_threads);
	if (pipe2(pool->finished, O_CLOEXEC) < 0)
		return -errno;

	int status =
		loop_watch_init(&pool->watch, loop, pool->finished[0], LOOP_READABLE, on_finished);

	if (status < 0) {
		close(pool->finished[0]);
		close(pool->finished[1]);
	}
	return status;
}

void worker_pool_end_spare_threads(struct worker_pool *pool)
{
	for (struct job_thread *thread; (thread = take_spare_thread(pool));) {
		give_job(thread, NULL);
		pthread_join(thread->id, NULL);
		free_thread(thread);
	}
}

void worker_pool_drain(struct worker_pool *pool)
{
	while (pool->unfinished > 0) {
		poll(&(struct pollfd){ .fd = pool->finished[0], .events = POLLIN }, 1, -1);
		collect_job(pool);
	}
	if (pool->watch.source)
		worker_pool_end_spare_threads(pool);
}

void worker_pool_finish(struct worker_pool *pool)
{
	assert(pool->unfinished == 0);
	if (!pool->watch.source)
		return;
	worker_pool_end_spare_threads(pool);
	loop_watch_finish(&pool->watch);
	close(pool->finished[0]);
	close(pool->finished[1]);
}

void worker_init(struct worker *worker, struct worker_pool *pool)
{
	worker->pool = pool;
	list_init(&worker->jobs);
}

void worker_add(struct worker *worker, struct job *job, void (*run)(struct job *job),
		void (*done)(struct job *job))
{
	bool is_idle = list_is_empty(&worker->jobs);

	assert(!job_is_pending(job));
	*job = (struct job){ .run = run, .done = done, .worker = worker };
	list_append(&worker->jobs, &job->link);
	worker->pool->unfinished++;
	if (is_idle)
		start_first_job(worker);
}
