/* Nodes that exist only as shapes, and what the daemon makes of them. */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/devices/pad.h"
#include "daemon/evdev/companions.h"
#include "tests/support/test.h"

struct shape {
	const char *name, *ids, *driver;
	const char *controls; /* such as "BTN_SOUTH..BTN_TR2 ABS_X" */
	const char *
		parent; /* nodes with the same one are one device; the default is the same for all */
	const char *serial;
	uint16_t bus, version;
	uint32_t properties;
};

struct made_node {
	struct node_identity identity;
	struct node_plan plan;
};

/* Unplugs everything, and loads these settings unless they are NULL. */
const struct configuration *start_with(const char *settings);
int finish_nodes(void **state);

/* Plans it together with those that are there. */
struct made_node *add_node(struct shape shape);

/* A view of the node, to free. Hats run from -1 to 1, and other axes from 0 to 255. */
struct libevdev *view_of(const struct made_node *node);

/* Sets a key or an axis, and puts the PAD_* controls that this moves into "values". */
void move_source(struct pad *pad, uint32_t source, int32_t raw, float values[CONTROL_COUNT]);

/* What each of these controls moves, such as "SOUTH -LEFT_X none". An axis goes to its maximum. */
const char *names_of(const struct made_node *node, const char *controls);

#define NODE_TEST(name) TEST_WITH(name, NULL, finish_nodes)
