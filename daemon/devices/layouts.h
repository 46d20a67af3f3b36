/* The keyboard layouts in use, each compiled once and numbered for the engine. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/config/configuration.h"
#include "daemon/devices/queue.h"
#include "daemon/devices/resume.h"

struct layouts {
	struct queue *queue;
	struct problems *problems;
	struct resume *resume;
	const struct layout_cache *cache;
	struct layout list[MAX_LAYOUTS]; /* number 0 is the default */
	uint32_t users[MAX_LAYOUTS];
	struct layout_names wanted_default; /* layout 0 is this, unless this failed to load */
	uint32_t initial_locks;
};

/* Loads layout 0. Unless the command line named it, another stands in for one that fails. */
int layouts_configure(struct layouts *layouts, struct configuration *configuration);

/* The number of a layout, loaded if need be; 0 with a warning if it cannot be. */
uint32_t layouts_acquire(struct layouts *layouts, const struct layout_names *names);
void layouts_release(struct layouts *layouts, uint32_t number);

/* Notes the LEDs of the keyboards that share a layout, so that their locks outlast a restart. */
void layouts_note_leds(struct layouts *layouts, uint32_t number, uint32_t leds);
uint32_t layouts_locks(const struct layouts *layouts, uint32_t number);
void layouts_forget_locks(struct layouts *layouts, uint32_t number);
void layouts_finish(struct layouts *layouts);
