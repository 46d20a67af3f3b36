/*
 * What a daemon leaves for the next one of the same boot, because the kernel cannot tell it: which
 * locks were on, which sticks had reported, who had the seat or had pinned it, and the newest coins.
 * The manual has the format.
 */
#pragma once

#include <json.h>

#include "daemon/base/store.h"

struct resume {
	struct store store;
	char boot[33]; /* the kernel's id of this boot, as 32 hex digits */
	json_object *root;
};

/* Reads the file. One that is missing, damaged or of another boot counts as empty. */
int resume_init(struct resume *resume, const char *path, struct loop *loop,
		struct worker_pool *pool);

/* Ignores all later changes. */
void resume_freeze(struct resume *resume);
void resume_finish(struct resume *resume);

/* The TACT_MOD_* locks of the keyboards that share a layout, or "initial" if they never changed. */
uint32_t resume_locks(const struct resume *resume, const char *layout, uint32_t initial);
void resume_set_locks(struct resume *resume, const char *layout, uint32_t initial, uint32_t locks);

/* Whether the kernel's input device of this number has reported its axes. */
bool resume_has_reported(const struct resume *resume, uint64_t input_number);
void resume_set_reported(struct resume *resume, uint64_t input_number);

/* The list of pins, or NULL. */
json_object *resume_pins(const struct resume *resume);

/* Takes the list over. A change is written at once; false if that fails. */
bool resume_set_pins(struct resume *resume, json_object *pins);

/* Whom the next daemon waits for, before it reads what arrived in between. */
struct last_clients {
	int32_t holder_pid; /* or 0 */
	uint64_t holder_start_ticks;
	size_t reserver_count; /* of the launchers that have reserved chords */
};

struct last_clients resume_last_clients(const struct resume *resume);
void resume_set_last_clients(struct resume *resume, struct last_clients last);

/* The text of a meters file that has yet to reach the disk, or NULL. A change is written at once. */
const char *resume_unsaved_meters(const struct resume *resume);
void resume_set_unsaved_meters(struct resume *resume, const char *text);
