/* One /dev/input/event node, from one open to one close: its identity and its descriptor. */
#pragma once

#include <libevdev/libevdev.h>

#include "common/util.h"
#include "daemon/evdev/node-config.h"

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

	/* Set by node_open(). */
	int fd;
	struct libevdev *evdev;
	uint32_t instance_index;
	struct abilities abilities;
};

/* Both block, so they belong on a worker. The first returns zero or a negative errno. */
int node_open(struct node *node);
void node_close(struct node *node);

/* Sends an event to the device, as a report of its own. */
void node_write(const struct node *node, uint16_t type, uint16_t code, int32_t value);

static inline uint64_t input_event_time_us(const struct input_event *event)
{
	return (uint64_t)event->input_event_sec * US_PER_S + (uint64_t)event->input_event_usec;
}
