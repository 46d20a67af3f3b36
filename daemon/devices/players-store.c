#include "daemon/devices/players-store.h"

#include <errno.h>
#include <stdio.h>

#include "common/file.h"
#include "daemon/base/files.h"
#include "daemon/devices/players-format.h"

#define MAX_FILE_MIB 1

/* Someone may want to mend the file, so it is never written over. */
static void give_up_file(struct players_store *store, const char *cause, const char *why)
{
	problems_set(store->problems, "players file",
		     "%s; %s, so players last only until tactd stops", cause, why);
	free(store->file.path);
	store->file.path = NULL;
}

static void set_aside(struct players_store *store, const char *cause)
{
	AUTO_FREE char *aside = NULL;
	int status = file_set_aside(store->file.path, &aside);
	char why[100];

	snprintf(why, sizeof(why), "it cannot be set aside (%s)", strerror(-status));
	if (status < 0)
		give_up_file(store, cause, why);
	else
		problems_set(store->problems, "players file",
			     "%s; it is now %s, and players are given out afresh", cause, aside);
}

static void read_file(struct players_store *store)
{
	char cause[300], fault[100];
	AUTO_FREE char *text = file_read_text(store->file.path, MAX_FILE_MIB, cause, sizeof(cause));

	if (text) {
		if (players_decode(store->players, text, fault, sizeof(fault)))
			return;
		snprintf(cause, sizeof(cause), "%s: %s", store->file.path, fault);
		set_aside(store, cause);
	} else if (errno == EFBIG || errno == EILSEQ) {
		set_aside(store, cause);
	} else if (errno != ENOENT && errno != ENOTDIR) {
		give_up_file(store, cause, "it is left as it is");
	}
}

static char *encode(struct saved_file *file)
{
	return players_encode(CONTAINER_OF(file, struct players_store, file)->players);
}

static void on_written(struct saved_file *file, int status)
{
	struct problems *problems = CONTAINER_OF(file, struct players_store, file)->problems;

	if (status < 0)
		problems_set(problems, "saving players",
			     "%s: cannot save the players: %s; tactd keeps trying", file->path,
			     strerror(-status));
	else
		problems_clear(problems, "saving players");
}

int players_store_init(struct players_store *store, struct players *players,
		       struct problems *problems, sd_event *loop, struct worker_pool *pool)
{
	*store = (struct players_store){
		.players = players,
		.problems = problems,
		.file = { .path = file_state_path("players.json"),
			  .encode = encode,
			  .written = on_written },
	};
	if (store->file.path)
		read_file(store);
	return saved_file_init(&store->file, loop, pool);
}

void players_store_finish(struct players_store *store)
{
	saved_file_finish(&store->file);
}

void players_store_save(struct players_store *store)
{
	if (players_take_change(store->players))
		saved_file_update(&store->file);
	else
		saved_file_retry(&store->file);
}

const char *players_store_state(const struct players_store *store)
{
	if (job_is_pending(&store->file.job))
		return "saving";
	return store->file.outdated ? "unsaved" : "saved";
}
