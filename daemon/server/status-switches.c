#include "daemon/server/status-switches.h"

#include "common/clock.h"
#include "common/json-put.h"
#include "daemon/server/status-findings.h"
#include "protocol/control-name.h"

static json_object *describe_switch(const struct tally *tally, const struct tallied_switch *item,
				    uint64_t now_us)
{
	json_object *object = json_object_new_object();
	const char *half = "";
	char spelling[CONTROL_NAME_SIZE], name[CONTROL_NAME_SIZE + 4];

	if (control_is_part(item->control))
		half = control_which_part(item->control) == PART_POS ? ".POS" : ".NEG";
	snprintf(name, sizeof(name), "%s%s",
		 control_spelling(control_whole(item->control), spelling), half);
	json_put_text(object, "control", name);
	json_put_whole(object, "presses", (int64_t)item->counts.presses);
	json_put_whole(object, "chatter", (int64_t)item->counts.chatter);
	json_put_switch(object, "down", item->counts.down);
	json_put_switch(object, "stuck", tallied_switch_is_stuck(tally, item, now_us));
	return object;
}

static json_object *describe_stuck_key(const struct held_key *key)
{
	json_object *object = json_object_new_object();
	char spelling[CONTROL_NAME_SIZE];

	json_put_text(object, "control", control_spelling(key->control, spelling));
	json_put_switch(object, "down", true);
	json_put_switch(object, "stuck", true);
	return object;
}

static json_object *describe_tally(const struct tally *tally, uint64_t now_us)
{
	json_object *object = json_object_new_object();
	char key[16];

	snprintf(key, sizeof(key), "%08x", tally->key);
	json_put_text(object, "key", key);
	json_put_value(object, "id",
		       tally->present ? json_object_new_int64(tally->device.id) : NULL);
	json_put_text(object, "name", tally->device.name);
	json_put_text(object, "kind", device_kind_name(tally->device.kind));
	json_put_whole(object, "player", tally->device.player);
	json_put_switch(object, "virtual", tally->device.flags & TACT_DEVICE_VIRTUAL);
	json_put_whole(object, "unplugs", (int64_t)tally->unplugs);

	json_object *list = json_put_value(object, "switches", json_object_new_array());

	for (size_t i = 0; i < tally->count; i++)
		json_append(list, describe_switch(tally, &tally->switches[i], now_us));
	for (size_t i = 0; i < tally->held_count; i++)
		if (held_key_is_stuck(tally, &tally->held_keys[i], now_us))
			json_append(list, describe_stuck_key(&tally->held_keys[i]));
	return object;
}

static json_object *describe_meter(const struct meter *meter)
{
	json_object *object = json_object_new_object();

	json_put_text(object, "name", meter->name);
	json_put_whole(object, "total", meter->total);
	json_put_whole(object, "virtual", meter->virtual_total);
	return object;
}

void status_add_switches(json_object *status, const struct server *server)
{
	json_object *tallies = json_put_value(status, "tallies", json_object_new_array());
	json_object *meters = json_put_value(status, "meters", json_object_new_array());
	uint64_t now_us = clock_now_us();

	LIST_FOR_EACH(const struct tally, tally, &server->tallies.list, link)
		json_append(tallies, describe_tally(tally, now_us));
	for (size_t i = 0; i < server->meters.totals.count; i++)
		json_append(meters, describe_meter(&server->meters.totals.list[i]));
	status_list_required(server, json_put_value(status, "required", json_object_new_array()));
	json_put_switch(status, "meters_saved", meters_are_saved(&server->meters));
}
