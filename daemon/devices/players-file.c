#include "daemon/devices/players-file.h"

#include <errno.h>
#include <stdio.h>

#include "common/file.h"
#include "common/json-put.h"
#include "common/util.h"
#include "daemon/base/files.h"

/* ---- The format ---- */

static json_object *encode_entry(const struct player_entry *entry)
{
	json_object *object = json_object_new_object();

	json_put_whole(object, "player", entry->player);
	json_put_text(object, "name", entry->name);
	json_put_whole(object, "vendor", entry->vendor);
	json_put_whole(object, "product", entry->product);
	json_put_text(object, "serial", entry->serial);
	json_put_text(object, "port", entry->port);
	json_put_whole(object, "order", entry->order);
	json_put_switch(object, "pad", entry->pad);
	json_put_switch(object, "assigned", entry->assigned);
	return object;
}

char *players_encode(const struct players *players)
{
	json_object *root = json_object_new_object();

	json_put_whole(root, "version", PLAYERS_VERSION);

	json_object *list = json_put_value(root, "devices", json_object_new_array());

	for (size_t i = 0; i < players->count; i++)
		if (!players->entries[i].transient)
			json_append(list, encode_entry(&players->entries[i]));

	const char *text = json_object_to_json_string_ext(
		root,
		JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
	char *copy = NULL;

	if (!list || !text || asprintf(&copy, "%s\n", text) < 0)
		copy = NULL;
	json_object_put(root);
	return copy;
}

/* Reads the members of one object, and keeps the name of the last that was missing or wrong. */
struct members {
	json_object *object;
	const char *bad;
};

static json_object *member(struct members *members, const char *key, json_type type)
{
	json_object *value = json_object_object_get(members->object, key);

	if (json_object_is_type(value, type))
		return value;
	members->bad = key;
	return NULL;
}

static uint32_t whole(struct members *members, const char *key, uint32_t most)
{
	int64_t number = json_object_get_int64(member(members, key, json_type_int));

	if (number < 0 || number > most)
		members->bad = key;
	return (uint32_t)number;
}

static void text(struct members *members, const char *key, char *buffer, size_t size)
{
	const char *value = json_object_get_string(member(members, key, json_type_string));

	if (value && (size_t)snprintf(buffer, size, "%s", value) >= size)
		members->bad = key;
}

static const char *decode_entry(struct player_entry *entry, json_object *object, uint32_t version)
{
	struct members members = { object };

	entry->player = whole(&members, "player", TACT_MAX_PLAYERS);
	entry->vendor = (uint16_t)whole(&members, "vendor", UINT16_MAX);
	entry->product = (uint16_t)whole(&members, "product", UINT16_MAX);
	entry->order = whole(&members, "order", UINT16_MAX);
	entry->pad = json_object_get_boolean(member(&members, "pad", json_type_boolean));
	if (version >= 2)
		entry->assigned =
			json_object_get_boolean(member(&members, "assigned", json_type_boolean));
	text(&members, "name", entry->name, sizeof(entry->name));
	text(&members, "serial", entry->serial, sizeof(entry->serial));
	text(&members, "port", entry->port, sizeof(entry->port));
	return members.bad;
}

/* Version 1 gave out only to pads, and each player once, so all else was someone's choice. */
static void infer_assignments(struct players *players)
{
	size_t pads[TACT_MAX_PLAYERS + 1] = { 0 };

	for (size_t i = 0; i < players->count; i++)
		pads[players->entries[i].player] += players->entries[i].pad;
	for (size_t i = 0; i < players->count; i++) {
		struct player_entry *entry = &players->entries[i];

		entry->assigned = !entry->pad || !entry->player || pads[entry->player] > 1;
	}
}

static bool decode_players(struct players *players, json_object *root, char *error, size_t size)
{
	struct members members = { root };
	json_object *list = member(&members, "devices", json_type_array);
	uint32_t version = whole(&members, "version", INT32_MAX);

	if (version > PLAYERS_VERSION) {
		snprintf(error, size, "version %u is newer than this tactd", version);
		return false;
	}
	if (!members.bad) {
		players->count = MIN(json_object_array_length(list), PLAYERS_MAX_ENTRIES);
		players->capacity = players->count + 1;
		players->entries = calloc(players->capacity, sizeof(*players->entries));
		members.bad = players->entries ? NULL : "devices";
	}
	for (size_t i = 0; !members.bad && i < players->count; i++)
		members.bad = decode_entry(&players->entries[i], json_object_array_get_idx(list, i),
					   version);
	if (!members.bad && version < 2)
		infer_assignments(players);
	if (members.bad)
		snprintf(error, size, "\"%s\" is missing or wrong", members.bad);
	return !members.bad;
}

bool players_decode(struct players *players, const char *text, char *error, size_t size)
{
	enum json_tokener_error cause = json_tokener_success;
	json_object *root = json_tokener_parse_verbose(text, &cause);
	bool decoded = cause == json_tokener_success && decode_players(players, root, error, size);

	if (cause != json_tokener_success)
		snprintf(error, size, "not JSON: %s", json_tokener_error_desc(cause));
	if (!decoded)
		players_finish(players);
	json_object_put(root);
	return decoded;
}

/* ---- Loading and saving ---- */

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
