#include "daemon/devices/players-file.h"

#include <errno.h>
#include <stdio.h>

#include "common/json-put.h"
#include "common/util.h"

#define PLAYERS_VERSION 2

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

static char *encode(const void *state)
{
	const struct players *players = state;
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

/* Version 1 gave players only to pads, and each player once. So someone chose every other entry. */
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

static int decode(void *state, json_object *root, uint32_t version, char *cause, size_t size)
{
	struct players *players = state;
	struct members members = { root };
	json_object *list = member(&members, "devices", json_type_array);

	if (list) {
		players->count = MIN(json_object_array_length(list), PLAYERS_MAX_ENTRIES);
		players->capacity = players->count + 1;
		players->entries = calloc(players->capacity, sizeof(*players->entries));
	}
	if (list && !players->entries) {
		snprintf(cause, size, "out of memory");
		players_finish(players);
		return -ENOMEM;
	}
	for (size_t i = 0; !members.bad && i < players->count; i++)
		members.bad = decode_entry(&players->entries[i], json_object_array_get_idx(list, i),
					   version);
	if (members.bad) {
		snprintf(cause, size, "\"%s\" is missing or wrong", members.bad);
		players_finish(players);
		return -EINVAL;
	}
	if (version < 2)
		infer_assignments(players);
	return 0;
}

const struct store_format players_format = {
	.version = PLAYERS_VERSION,
	.decode = decode,
	.encode = encode,
	.name = "players",
	.if_set_aside = "players are given out afresh",
	.if_left_alone = "players last only until tactd stops",
};
