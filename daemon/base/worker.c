#include "daemon/base/worker.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define STACK_SIZE (1 << 20)

static void *run_job(void *data)
{
	struct job *job = data;

	job->run(job);

	UNUSED ssize_t written = write(job->worker->pool->finished[1], &data, sizeof(data));

	return NULL;
}

static void start_first_job(struct worker *worker)
{
	struct job *job = CONTAINER_OF(worker->jobs.next, struct job, link);
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	job->has_thread = pthread_create(&job->thread, &attributes, run_job, job) == 0;
	pthread_attr_destroy(&attributes);
	/* When the system has no thread to give, a pause is better than a job that never runs. */
	if (!job->has_thread)
		run_job(job);
}

/* Blocks until some job has run. */
static void collect_job(struct worker_pool *pool)
{
	void *pointer = NULL;

	if (read(pool->finished[0], &pointer, sizeof(pointer)) != sizeof(pointer))
		return;

	struct job *job = pointer;
	struct worker *worker = job->worker;

	assert(pool->unfinished > 0 && worker->jobs.next == &job->link);
	if (job->has_thread)
		pthread_join(job->thread, NULL);
	list_remove(&job->link);
	pool->unfinished--;

	bool has_more = !list_is_empty(&worker->jobs);

	job->done(job);
	if (has_more)
		start_first_job(worker);
}

static int on_finished(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		       void *data)
{
	struct worker_pool *pool = data;

	if (pool->unfinished > 0)
		collect_job(pool);
	return 0;
}

int worker_pool_init(struct worker_pool *pool, sd_event *loop)
{
	*pool = (struct worker_pool){ 0 };
	if (pipe2(pool->finished, O_CLOEXEC) < 0)
		return -errno;

	int status =
		sd_event_add_io(loop, &pool->source, pool->finished[0], EPOLLIN, on_finished, pool);

	if (status < 0) {
		close(pool->finished[0]);
		close(pool->finished[1]);
	}
	return status;
}

void worker_pool_drain(struct worker_pool *pool)
{
	while (pool->unfinished > 0)
		collect_job(pool);
}

void worker_pool_finish(struct worker_pool *pool)
{
	assert(pool->unfinished == 0);
	if (!pool->source)
		return;
	pool->source = sd_event_source_disable_unref(pool->source);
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
