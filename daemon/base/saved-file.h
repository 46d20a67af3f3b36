/* A small file that follows some state of the daemon. It is written atomically, off the loop. */
#pragma once

#include "daemon/base/loop-timer.h"
#include "daemon/base/worker.h"

struct saved_file {
	char *path; /* NULL: there is nowhere to write */
	char *(*encode)(struct saved_file *file); /* to free(), or NULL if memory runs out */
	void (*written)(struct saved_file *file, int status); /* zero or a negative errno */
	bool frozen;
	bool outdated; /* the state has changed since the last write that may yet succeed */
	struct loop_timer retry_timer;
	struct worker worker;

	/* Only the job touches these while it is pending. */
	struct job job;
	char *text;
	int status;
};

/* Set the path, which it then owns, and the two functions first. Zero or a negative errno. */
int saved_file_init(struct saved_file *file, sd_event *loop, struct worker_pool *pool);

/* Makes a last try at a write that has failed, and waits for it. Accepts all zeros. */
void saved_file_finish(struct saved_file *file);

/* Makes no further write. */
void saved_file_freeze(struct saved_file *file);

/* Says that the state has changed. A write that fails is tried again every few seconds. */
void saved_file_update(struct saved_file *file);

/* Tries a write that has failed again now. */
void saved_file_retry(struct saved_file *file);
