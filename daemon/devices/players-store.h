/* Keeps the players on disk. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/worker.h"
#include "daemon/devices/players.h"

struct players_store {
	struct players *players;
	struct problems *problems;
	char *path; /* NULL: there is nowhere to keep them */
	struct worker worker;

	struct job save_job;
	char *text; /* that the job writes */
	int save_status;
};

/* Reads the file into "players", which must be empty. */
void players_store_init(struct players_store *store, struct players *players,
			struct problems *problems, struct worker_pool *pool);
void players_store_finish(struct players_store *store);

/* Starts to write the file, if the players have changed. */
void players_store_save(struct players_store *store);
