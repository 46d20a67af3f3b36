/*
 * Keeps a launcher's pin across a restart. A launcher restores its own when it next updates, but
 * one that waits for its game may not update for hours. So pins are noted in the resume file, and
 * the next daemon stands in for each launcher until it returns or exits.
 */
#pragma once

#include "common/list.h"
#include "daemon/devices/resume.h"
#include "engine/engine.h"

struct saved_pin {
	uint64_t start_ticks; /* tells the process from a later one with the same pid */
	uint64_t handover_since_us;
	int32_t pid, handover_pid;
	uint32_t vt;
	char name[TACT_MAX_NAME + 1];
};

struct pins {
	struct list stand_ins;
	struct resume *resume;
	json_object *draft; /* the list that is being saved */
};

void pins_init(struct pins *pins);

/*
 * Pins the seat for each saved launcher that is still alive. Earlier releases kept pins in a file of
 * their own, at "old_path", which is read too and then removed.
 */
void pins_restore(struct pins *pins, struct resume *resume, const char *old_path, struct loop *loop,
		  struct engine *engine);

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
