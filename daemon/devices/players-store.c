#include "daemon/devices/players-store.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "common/file.h"
#include "daemon/base/files.h"
#include "daemon/devices/players-format.h"

#define MAX_FILE_MIB 1

static char *find_path(void)
{
	const char *folder = getenv("STATE_DIRECTORY");
	char path[PATH_MAX];

	if (folder && folder[0] == '/')
		snprintf(path, sizeof(path), "%.*s/players.json", (int)strcspn(folder, ":"),
			 folder);
	else if (!file_in_home(path, "XDG_STATE_HOME", ".local/state", "players.json"))
		return NULL;
	return strdup(path);
}

/* Someone may want to mend the file, so it is never written over. */
static void set_aside(struct players_store *store, const char *cause)
{
	AUTO_FREE char *aside = NULL;
	int status = file_set_aside(store->path, &aside);

	if (status == 0) {
		problems_set(store->problems, "players file",
			     "%s; it is now %s, and players are given out afresh", cause, aside);
		return;
	}
	problems_set(store->problems, "players file",
		     "%s; it cannot be set aside (%s), so players last only until tactd stops",
		     cause, strerror(-status));
	free(store->path);
	store->path = NULL;
}

void players_store_init(struct players_store *store, struct players *players,
			struct problems *problems, struct worker_pool *pool)
{
	char cause[300], fault[100];

	*store = (struct players_store){ .players = players,
					 .problems = problems,
					 .path = find_path() };
	worker_init(&store->worker, pool);
	if (!store->path || access(store->path, F_OK) < 0)
		return;

	AUTO_FREE char *text = file_read_text(store->path, MAX_FILE_MIB, cause, sizeof(cause));

	if (!text) {
		set_aside(store, cause);
	} else if (!players_decode(players, text, fault, sizeof(fault))) {
		snprintf(cause, sizeof(cause), "%s: %s", store->path, fault);
		set_aside(store, cause);
	}
}

void players_store_finish(struct players_store *store)
{
	free(store->path);
}

static void write_file(struct job *job)
{
	struct players_store *store = CONTAINER_OF(job, struct players_store, save_job);

	store->save_status = -ENOMEM;
	if (store->text)
		store->save_status =
			file_write_atomic(store->path, store->text, strlen(store->text), 0600);
}

static void on_written(struct job *job)
{
	struct players_store *store = CONTAINER_OF(job, struct players_store, save_job);

	if (store->save_status < 0)
		problems_set(store->problems, "saving players",
			     "%s: cannot save the players: %s; they last only until tactd stops",
			     store->path, strerror(-store->save_status));
	else
		problems_clear(store->problems, "saving players");
	free(store->text);
	players_store_save(store);
}

/* One write at a time, so that a game that assigns in a loop cannot pile them up. */
void players_store_save(struct players_store *store)
{
	if (!store->path || job_is_pending(&store->save_job) ||
	    !players_take_change(store->players))
		return;
	store->text = players_encode(store->players);
	worker_add(&store->worker, &store->save_job, write_file, on_written);
}
