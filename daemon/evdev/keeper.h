/*
 * Nodes that stay open across a restart. A grab and the kernel's buffer belong to the open file, so
 * tactd gives each node's descriptor, with its notes, to a keeper: systemd's store of descriptors, or
 * tactd-keeper. The next daemon inherits them, and a thread gathers their events until it can read.
 */
#pragma once

#include <pthread.h>

#include "common/list.h"
#include "daemon/base/notify.h"
#include "daemon/evdev/node.h"

struct keeper {
	const char *state_path; /* where tactd says that it is up; NULL if there is no keeper */
	struct list inherited; /* until keeper_end_gathering() */
	bool is_gathering;
	pthread_t gatherer;
	int stop_fd;
	bool is_leaving; /* the daemon exits, and its nodes stay as they are */
};

/* Takes the nodes out of the inherited descriptors, and starts to gather their events. */
void keeper_init(struct keeper *keeper, struct inherited_fds *inherited);

static inline bool keeper_has_nodes(const struct keeper *keeper)
{
	return !list_is_empty(&keeper->inherited);
}

/* When the oldest event of any backlog happened, or NEVER. */
uint64_t keeper_oldest_event_us(const struct keeper *keeper);

/* Before node_open(): gives the node its descriptor and notes, if it was inherited. */
void keeper_lend(struct keeper *keeper, struct node *node);

/* After node_open(): hands the keeper a node that was not inherited. */
void keeper_add(const struct keeper *keeper, struct node *node);

/* Before node_close(). An inherited node can be lent again until the gathering ends. */
void keeper_remove(struct keeper *keeper, const struct node *node);

/* Leaves the reading to the main thread, and drops the inherited nodes that were not wanted. */
void keeper_end_gathering(struct keeper *keeper);

/*
 * Says that this daemon works. A keeper lets go of the nodes when none has for a while, unless the
 * last one said that the machine is always locked.
 */
void keeper_say_up(const struct keeper *keeper, bool is_always_locked);
