/* Keeps the players on disk. */
#include <errno.h>
#include <unistd.h>

#include "common/file.h"
#include "daemon/base/files.h"
#include "daemon/devices/state.h"

#define MAX_FILE_MIB 1

struct save_job {
	struct job job;
	struct devices *devices;
	char *text;
	int status;
};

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
static void set_aside(struct devices *devices, const char *cause)
{
	AUTO_FREE char *aside = NULL;
	int status = file_set_aside(devices->players_path, &aside);

	if (status == 0) {
		problems_set(&devices->problems, "players file",
			     "%s; it is now %s, and players are given out afresh", cause, aside);
		return;
	}
	problems_set(&devices->problems, "players file",
		     "%s; it cannot be set aside (%s), so players last only until tactd stops",
		     cause, strerror(-status));
	free(devices->players_path);
	devices->players_path = NULL;
}

void players_restore(struct devices *devices)
{
	char cause[300], fault[100];

	devices->players_path = find_path();
	if (!devices->players_path || access(devices->players_path, F_OK) < 0)
		return;

	AUTO_FREE char *text =
		file_read_text(devices->players_path, MAX_FILE_MIB, cause, sizeof(cause));

	if (!text) {
		set_aside(devices, cause);
	} else if (!players_decode(&devices->players, text, fault, sizeof(fault))) {
		snprintf(cause, sizeof(cause), "%s: %s", devices->players_path, fault);
		set_aside(devices, cause);
	}
}

static void run_save(struct job *job)
{
	struct save_job *save = (struct save_job *)job;

	save->status = -ENOMEM;
	if (save->text)
		save->status = file_write_atomic(save->devices->players_path, save->text,
						 strlen(save->text), 0600);
}

static void finish_save(struct job *job)
{
	AUTO_FREE struct save_job *save = (struct save_job *)job;
	struct devices *devices = save->devices;

	if (save->status < 0)
		problems_set(&devices->problems, "saving players",
			     "%s: cannot save the players: %s; they last only until tactd stops",
			     devices->players_path, strerror(-save->status));
	else
		problems_clear(&devices->problems, "saving players");
	free(save->text);
	devices->saving_players = false;
	players_store(devices);
}

/* One write at a time, so that a game that assigns in a loop cannot pile them up. */
void players_store(struct devices *devices)
{
	if (!devices->players.changed || !devices->players_path || devices->saving_players)
		return;

	struct save_job *save = malloc(sizeof(*save));

	if (!save)
		return;
	*save = (struct save_job){
		.job = { .run = run_save, .done = finish_save },
		.devices = devices,
		.text = players_encode(&devices->players),
	};
	devices->players.changed = false;
	devices->saving_players = true;
	worker_add(devices->worker, &save->job);
}
