/*
 * Keeps a launcher's pin across a restart. A launcher restores its own when it next updates, but
 * one that waits for its game may not update for hours. So pins are noted in a file, and
 * the next daemon stands in for each launcher until it returns or exits.
 */
#pragma once

#include <systemd/sd-event.h>

#include "common/list.h"
#include "engine/engine.h"

#define MAX_SAVED_PINS 16

struct saved_pin {
	uint64_t start_ticks; /* tells the process from a later one with the same pid */
	uint64_t handover_since_us;
	int32_t pid, handover_pid;
	uint32_t vt;
	uint32_t reserved;
	char name[TACT_MAX_NAME + 1];
};

struct pin_file {
	uint32_t version, count;
	char boot_id[40];
	struct saved_pin pins[MAX_SAVED_PINS];
};

struct pins {
	struct list stand_ins;
	char *path;
	struct pin_file saved, draft;
};

void pins_init(struct pins *pins);

/* Pins the seat for each launcher in the file that is still alive. */
void pins_restore(struct pins *pins, const char *path, sd_event *loop, struct engine *engine);

/* This launcher is back and has said what it wants, so its stand-in goes. */
void pins_relieve(struct pins *pins, pid_t pid, const char *name);

/* The pin of a launcher that has not come back yet, or NULL past the last one. */
const struct saved_pin *pins_kept(const struct pins *pins, size_t index);

/* To save: begin, offer every connected client, and end. Only a change is written. */
void pins_begin_saving(struct pins *pins);
void pins_offer(struct pins *pins, struct client *client, pid_t pid, const char *name);
void pins_end_saving(struct pins *pins);

/* Leaves the file as it is, for the next daemon. */
void pins_finish(struct pins *pins);
