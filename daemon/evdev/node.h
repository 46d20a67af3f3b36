/* One /dev/input/event node, from one open to one close: its identity and its descriptor. */
#pragma once

#include <libevdev/libevdev.h>

#include "common/util.h"
#include "daemon/evdev/node-config.h"
#include "daemon/evdev/notes.h"

struct abilities {
	uint32_t flags; /* enum tact_device_flags */
	uint32_t forces; /* as in struct tact_device */
	uint32_t options; /* enum device_option */
};

/* The kernel's code for an enum tact_force_type: a type of effect, or a periodic one's waveform. */
uint16_t force_code(uint32_t type);

struct node {
	char *syspath;
	struct node_identity identity;
	struct node_config config;

	/* With a keeper. */
	struct node_notes *notes;
	bool is_inherited; /* an earlier daemon opened "fd" */
	bool is_paused; /* its reader must leave it alone, as the daemon starts or ends */

	/* Set by node_open(). */
	int fd;
	int own_fd; /* another, that ends with this process, or -1 */
	struct libevdev *evdev;
	uint32_t instance_index;

	struct abilities abilities;
};

/* These block, so they belong on a worker. The first returns zero or a negative errno. */
int node_open(struct node *node, bool will_be_kept);
void node_close(struct node *node);

/* These need an open node. The second says whether it is a wheel, a flight stick or the like. */
void node_find_abilities(struct node *node);
bool node_is_instrument(const struct node *node);

/* Closes "own_fd" once the readers have started, unless forces need it. */
void node_close_spare(struct node *node);

/* The kernel stops the forces of a descriptor when that is closed, so they never use a kept one. */
static inline int node_force_fd(const struct node *node)
{
	return node->own_fd >= 0 ? node->own_fd : node->fd;
}

/* Sends an event to the device, as a report of its own. */
void node_write(const struct node *node, uint16_t type, uint16_t code, int32_t value);
