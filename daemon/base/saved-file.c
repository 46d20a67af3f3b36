#include "daemon/base/saved-file.h"

#include <errno.h>

#include "common/clock.h"
#include "common/file.h"

#define RETRY_US (2 * US_PER_S)

static void write_file(struct job *job)
{
	struct saved_file *file = CONTAINER_OF(job, struct saved_file, job);

	file->status = -ENOMEM;
	if (file->text)
		file->status = file_write_atomic(file->path, file->text, strlen(file->text), 0600);
}

static void on_written(struct job *job)
{
	struct saved_file *file = CONTAINER_OF(job, struct saved_file, job);

	free(file->text);
	file->written(file, file->status);
	if (file->outdated) {
		saved_file_retry(file);
	} else if (file->status < 0) {
		file->outdated = true;
		loop_timer_set(&file->retry_timer, clock_now_us() + RETRY_US);
	}
}

/* One write at a time, so that a state that changes in a loop cannot pile them up. */
void saved_file_retry(struct saved_file *file)
{
	if (!file->outdated || !file->path || file->frozen || job_is_pending(&file->job))
		return;
	file->outdated = false;
	file->text = file->encode(file);
	worker_add(&file->worker, &file->job, write_file, on_written);
}

void saved_file_freeze(struct saved_file *file)
{
	file->frozen = true;
}

void saved_file_update(struct saved_file *file)
{
	file->outdated = true;
	saved_file_retry(file);
}

static void on_retry_due(struct loop_timer *timer)
{
	saved_file_retry(CONTAINER_OF(timer, struct saved_file, retry_timer));
}

int saved_file_init(struct saved_file *file, sd_event *loop, struct worker_pool *pool)
{
	worker_init(&file->worker, pool);
	return loop_timer_init(&file->retry_timer, loop, on_retry_due);
}

void saved_file_finish(struct saved_file *file)
{
	if (file->retry_timer.source) {
		saved_file_retry(file);
		worker_pool_drain(file->worker.pool);
	}
	loop_timer_finish(&file->retry_timer);
	free(file->path);
}
