/* Reads the settings again on a worker, since compiling their layouts can take a second. */
#pragma once

#include "daemon/config/configuration.h"
#include "daemon/devices/registry.h"

#define MAX_RELOAD_WAITERS 64

struct reload {
	const struct settings_source *source;
	const struct device_registry *registry;
	void (*adopt)(struct reload *reload, struct configuration *configuration);
	struct worker worker;
	struct messages faults; /* for which the last reload was refused */

	/* The sockets that wait for an answer. The first "served" asked before this load began. */
	int waiters[MAX_RELOAD_WAITERS];
	size_t waiter_count, served;
	bool again;

	struct job trim_job;

	/* Only the job touches these while it is pending. */
	struct job job;
	struct subject *devices;
	size_t device_count;
	struct configuration *loaded;
	char error[200];
};

/* "adopt" takes over each configuration that has no fault. */
void reload_init(struct reload *reload, const struct settings_source *source,
		 const struct device_registry *registry, struct worker_pool *pool,
		 void (*adopt)(struct reload *reload, struct configuration *configuration));

/* The pool must have been drained. Accepts all zeros. */
void reload_finish(struct reload *reload);

/* The outcome is sent to "socket" unless that is -1. The caller may close it at once. */
void reload_request(struct reload *reload, int socket);
