/*
 * The one helper thread. Opening a USB device, closing it and syncing a file can each block for
 * longer than a fast mouse takes to overflow its buffer, so they happen here, in order.
 */
#pragma once

#include <systemd/sd-event.h>

struct worker;

/* Part of a struct of your own. "run" is on the thread and "done" back in the loop. */
struct job {
	void (*run)(struct job *job);
	void (*done)(struct job *job); /* may free the job, or add it again */
	struct job *next;
};

int worker_create(struct worker **worker, sd_event *loop);

/* Sees every job through first. */
void worker_destroy(struct worker *worker);

void worker_add(struct worker *worker, struct job *job);

/* Blocks until every job, and each that those add, is done. */
void worker_drain(struct worker *worker);
