/*
 * Work that may block. Opening a USB device, closing it and syncing a file can each take longer than
 * a fast mouse needs to overflow its buffer, so they run on other threads. One worker runs its jobs
 * in order, and different workers do not wait for each other.
 *
 * A thread outlives its job by a moment, and takes the next that comes. So a wheel that is sent a
 * force in every frame keeps one thread, and an idle daemon has none.
 */
#pragma once

#include "common/list.h"
#include "daemon/base/event-loop.h"

/* Brings the finished jobs of all workers back to the event loop. */
struct worker_pool {
	int finished[2]; /* a pipe of pointers to jobs */
	struct loop_watch watch;
	size_t unfinished;
	struct list spare_threads; /* the one that was last used is first */
};

struct worker {
	struct worker_pool *pool;
	struct list jobs; /* the first is running */
};

/* Embed it in a struct that holds the job's input and result. */
struct job {
	void (*run)(struct job *job); /* on another thread */
	/* Back in the loop. It may add or free the job, and free a worker that has no other. */
	void (*done)(struct job *job);
	struct worker *worker;
	struct list link;
	struct job_thread *thread; /* while it runs, unless the system had none to give */
};

/* Zero or a negative errno. */
int worker_pool_init(struct worker_pool *pool, struct loop *loop);

/* Ends the threads that have no job, and waits for that. */
void worker_pool_end_spare_threads(struct worker_pool *pool);

/* Blocks until every job, and each that those add, is done, and ends the spare threads. */
void worker_pool_drain(struct worker_pool *pool);

/* Accepts a pool that is all zeros. No job may be left. */
void worker_pool_finish(struct worker_pool *pool);

void worker_init(struct worker *worker, struct worker_pool *pool);
void worker_add(struct worker *worker, struct job *job, void (*run)(struct job *job),
		void (*done)(struct job *job));

/* Whether the job has been added and its "done" is yet to be called. */
static inline bool job_is_pending(const struct job *job)
{
	return list_is_linked(&job->link);
}
