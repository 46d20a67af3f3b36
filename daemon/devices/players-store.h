/* Keeps the players on disk. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/saved-file.h"
#include "daemon/devices/players.h"

struct players_store {
	struct players *players;
	struct problems *problems;
	struct saved_file file;
};

/* Reads the file into "players", which must be empty. Zero or a negative errno. */
int players_store_init(struct players_store *store, struct players *players,
		       struct problems *problems, sd_event *loop, struct worker_pool *pool);
void players_store_finish(struct players_store *store);

/* Starts to write the file, if the players have changed or the last write failed. */
void players_store_save(struct players_store *store);

/* "saved", "saving" or "unsaved". */
const char *players_store_state(const struct players_store *store);
