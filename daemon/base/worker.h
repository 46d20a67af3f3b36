/*
 * Work that may block. Opening a USB device, closing it and syncing a file can each take longer than
 * a fast mouse needs to overflow its buffer, so they run on other threads. One worker runs its jobs
 * in order, and different workers do not wait for each other. An idle worker has no thread.
 */
#pragma once

#include <pthread.h>
#include <systemd/sd-event.h>

#include "common/list.h"

/* Brings the finished jobs of all workers back to the event loop. */
struct worker_pool {
	int finished[2]; /* a pipe of pointers to jobs */
	sd_event_source *source;
	size_t unfinished;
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
	pthread_t thread;
	bool has_thread;
};

/* Zero or a negative errno. */
int worker_pool_init(struct worker_pool *pool, sd_event *loop);

/* Blocks until every job, and each that those add, is done. */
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
