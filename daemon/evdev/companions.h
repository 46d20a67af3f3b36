/*
 * Which nodes are one device. A driver makes a node for each of a pad's buttons, sensors, touchpad
 * and menu keys, in any order. The one that says most of what the device is becomes the host of the
 * others, which are its companions. No I/O.
 */
#pragma once

#include "common/list.h"
#include "daemon/evdev/node-config.h"

/* What is planned for one node, whether or not it is open yet. */
struct node_plan {
	struct list link; /* among all plans, the oldest node's first */
	const struct node_identity *identity;
	bool is_stale; /* it is new, or the settings have changed */
	bool has_failed; /* the node cannot be read, so it hosts nothing */
	struct node_config config;
	struct node_plan *host; /* or NULL */
};

/* Plans each stale node afresh, with every node that may be of one device with it. */
void plans_update(struct list *plans, const struct node_circumstances *circumstances);

struct node_family plan_family(const struct list *plans, const struct node_plan *plan);
