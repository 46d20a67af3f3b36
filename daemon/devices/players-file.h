/* Keeps the players in the file that docs/formats/players.md describes. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/saved-file.h"
#include "daemon/devices/players.h"

#define PLAYERS_VERSION 2

/* The stored form, to free(), or NULL if memory runs out. */
char *players_encode(const struct players *players);

/* Fills an empty struct, or leaves it empty and puts the cause in error. */
bool players_decode(struct players *players, const char *text, char *error, size_t size);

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
