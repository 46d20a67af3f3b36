#include "daemon/server/status-devices.h"

#include "common/json-put.h"
#include "daemon/config/keys.h"
#include "daemon/gamepad/database.h"

static json_object *describe_number(float number)
{
	char digits[32];

	snprintf(digits, sizeof(digits), "%g", number + 0.0);
	return json_object_new_double_s(number, digits);
}

static json_object *describe_matrix(const float matrix[6])
{
	json_object *list = json_object_new_array();

	for (size_t i = 0; i < 6; i++)
		json_append(list, describe_number(matrix[i]));
	return list;
}

/* The file and line of the section that fixes a device's player, or NULL. */
static const char *player_source(const struct server *server, uint32_t id, char text[PATH_MAX + 16])
{
	const struct device_entry *device = registry_find(&server->registry, id);

	if (!device || !device->player_line)
		return NULL;
	snprintf(text, PATH_MAX + 16, "%s:%u", server->settings->path, device->player_line);
	return text;
}

/* The one that the settings give a device, or NULL. */
static json_object *describe_dead_zone(const struct server *server, uint32_t id)
{
	const struct device_entry *device = registry_find(&server->registry, id);

	if (!device)
		return NULL;

	struct device_settings settings = registry_settings(&server->registry, device);

	return key_is_given(&settings, "dead-zone") ? describe_number(device->info.dead_zone) :
						      NULL;
}

static void add_abilities(json_object *object, const struct tact_device *device)
{
	static const struct {
		const char *key;
		uint32_t flag;
	} flags[] = {
		{ "rumbles", TACT_DEVICE_RUMBLES },
		{ "gyro", TACT_DEVICE_HAS_GYRO },
		{ "accelerometer", TACT_DEVICE_HAS_ACCELEROMETER },
		{ "touchpad", TACT_DEVICE_HAS_TOUCHPAD },
		{ "light", TACT_DEVICE_HAS_LIGHT },
		{ "player_lights", TACT_DEVICE_HAS_PLAYER_LIGHTS },
		{ "pen", TACT_DEVICE_HAS_PEN },
		{ "wheel", TACT_DEVICE_IS_WHEEL },
		{ "gun", TACT_DEVICE_IS_GUN },
		{ "scanner", TACT_DEVICE_IS_SCANNER },
		{ "autocentres", TACT_DEVICE_AUTOCENTRES },
	};
	static const char *const force_names[] = { NULL,       "constant", "spring",
						   "damper",   "sine",	   "square",
						   "triangle", "saw-up",   "saw-down" };

	for (size_t i = 0; i < LENGTH(flags); i++)
		json_put_switch(object, flags[i].key, device->flags & flags[i].flag);

	json_object *forces = json_put_value(object, "forces", json_object_new_array());

	for (size_t type = TACT_FORCE_CONSTANT; type < LENGTH(force_names); type++)
		if (device->forces >> type & 1)
			json_append(forces, json_object_new_string(force_names[type]));
	if (device->flags & TACT_DEVICE_HAS_BATTERY) {
		json_put_whole(object, "battery", device->battery);
		json_put_switch(object, "charging", device->flags & TACT_DEVICE_CHARGING);
	}
}

static json_object *describe_device(const struct server *server, const struct device_info *info)
{
	const struct tact_device *device = &info->public;
	json_object *object = json_object_new_object();
	char ids[16], source[PATH_MAX + 16];

	snprintf(ids, sizeof(ids), "%04x:%04x", device->vendor, device->product);
	json_put_whole(object, "id", device->id);
	json_put_text(object, "node", NULL);
	json_put_text(object, "name", device->name);
	json_put_text(object, "kind", device_kind_name(device->kind));
	json_put_text(object, "reader", "virtual");
	json_put_text(object, "ids", ids);
	json_put_text(object, "port", info->port);
	json_put_text(object, "serial", info->serial);
	json_put_whole(object, "player", device->player);
	json_put_text(object, "layout", server->registry.layouts.list[info->layout].names.layout);
	json_put_switch(object, "own_layout", info->layout != 0);
	json_put_value(object, "dead_zone", describe_dead_zone(server, device->id));
	json_put_switch(object, "text_only", info->options & DEVICE_TEXT_ONLY);
	add_abilities(object, device);
	json_put_text(object, "part_of", NULL);
	json_put_text(object, "mapping", NULL);
	json_put_value(object, "matrix", describe_matrix(info->matrix));
	json_put_switch(object, "grabbed", false);
	json_put_text(object, "ignored", NULL);
	json_put_text(object, "problem", NULL);
	json_put_text(object, "note", NULL);
	json_put_text(object, "player_from", player_source(server, device->id, source));
	return object;
}

/* For a device that has no node. */
static json_object *describe_entry(const struct server *server, const struct device_entry *device)
{
	json_object *object = describe_device(server, &device->info);

	if (device->encoder) {
		json_put_text(object, "reader", "encoder");
		json_put_text(object, "mapping", "settings");
		json_put_whole(object, "encoder", device->encoder->info.public.id);
	}
	return object;
}

static void add_decisions(const struct node_config *config, const struct messages *entries,
			  json_object *entry)
{
	json_object *list = json_put_value(entry, "entries", json_object_new_array());

	json_put_text(entry, "kind_because", config->reason);
	json_put_text(entry, "mapping_from",
		      config->naming.mapping.count ? config->naming.source : NULL);
	for (size_t i = 0; i < entries->count; i++)
		json_append(list, json_object_new_string(entries->list[i]));
}

/* Gives a node's notes to its own entry, and with its name to the status's "notes". */
static void add_notes(const struct managed_node *managed, json_object *entry, json_object *all)
{
	const struct node_identity *identity = &managed->node.identity;
	const struct device_entry *device = managed->device;
	struct node_family family = plan_family(&managed->nodes->plans, &managed->plan);
	struct node_account account = { 0 };
	struct node_config unused;
	char text[1024], named[1280];
	size_t length = 0;

	/* The oldest of its nodes stands for the physical device. */
	const struct node_identity *oldest =
		family.sibling_count && family.siblings[0]->number < identity->number ?
			family.siblings[0] :
			identity;

	json_put_text(entry, "hardware", oldest->path);
	node_config_init(&unused, &family, &managed->nodes->circumstances, &account);
	add_decisions(&managed->node.config, &account.decisions, entry);
	messages_finish(&account.decisions);

	struct messages notes = account.notes;

	/* What it might have been no longer matters once it is known to be a part. */
	if (managed->host && !managed->node.config.standing.join[0])
		notes.count = 0;
	if (device && !managed->host && device->is_accessory && !device->info.public.player)
		messages_add(
			&notes,
			"it has no player, since %s; to make it part of a player's controller, use \"tactctl assign\"",
			managed->node.config.reason);
	for (size_t i = 0; i < notes.count && length < sizeof(text); i++)
		length += (size_t)snprintf(text + length, sizeof(text) - length, "%s%s",
					   i ? "; also, " : "", notes.list[i]);
	messages_finish(&notes);
	if (!length)
		return;
	snprintf(named, sizeof(named), "%s (%s): %s", identity->path, identity->info.public.name,
		 text);
	json_put_text(entry, "note", text);
	json_put_text(all, identity->path, named);
}

/* A companion node shows its own name, and its device's id and player. */
static struct device_info info_of(const struct managed_node *managed)
{
	struct device_info info = managed->node.identity.info;

	if (managed->device && !managed->host)
		return managed->device->info;
	if (managed->device) {
		info.public.id = managed->device->info.public.id;
		info.public.player = managed->device->info.public.player;
	}
	return info;
}

static json_object *describe_node(const struct server *server, const struct managed_node *managed)
{
	const struct node *node = &managed->node;
	struct device_info info = info_of(managed);
	const struct mapping *mapping = &node->config.naming.mapping;
	const char *reader = managed->libinput.device ? "libinput" :
			     managed->device	      ? "libevdev" :
							NULL;
	const char *ignored = managed->error ? strerror(managed->error) : node->config.ignored;

	info.public.kind = node->config.kind;

	json_object *object = describe_device(server, &info);

	json_put_text(object, "node", node->identity.path);
	json_put_text(object, "part_of", managed->host ? managed->host->node.identity.path : NULL);
	json_put_text(object, "driver", node->identity.driver);
	json_put_text(object, "reader", reader);
	json_put_text(object, "mapping", mapping->count ? mapping->name : NULL);
	json_put_switch(object, "grabbed", grab_is_on(&managed->grab));
	json_put_text(object, "ignored", reader || ignored ? ignored : "it is being opened");
	json_put_text(object, "problem", problems_find(&server->problems, node->identity.path));
	return object;
}

static void describe_hardware(const struct server *server, json_object *list, json_object *console,
			      json_object *notes)
{
	const struct nodes *nodes = &server->hardware->nodes;

	LIST_FOR_EACH(const struct managed_node, managed, &nodes->list, link)
		add_notes(managed, json_append(list, describe_node(server, managed)), notes);
	json_put_whole(console, "vt", server->console.vt);
	json_put_switch(console, "desktop", server->hardware->desktop_in_front);
	json_put_text(console, "reading",
		      nodes->circumstances.desktop_active ? "pads only" : "everything");
	json_put_switch(console, "sensing", nodes->sensing);
	json_put_switch(console, "reading_batteries",
			hardware_is_reading_batteries(server->hardware));
	json_put_whole(console, "known_pads", (int64_t)known_pads_count());
	json_put_whole(console, "pad_mappings", (int64_t)server->configuration->database.count);
}

static json_object *describe_layout(const struct layouts *layouts)
{
	const struct layout *layout = &layouts->list[0];
	json_object *object = json_object_new_object();

	json_put_text(object, "model", layout->names.model);
	json_put_text(object, "layout", layout->names.layout);
	json_put_text(object, "variant", layout->names.variant);
	json_put_text(object, "options", layout->names.options);
	json_put_text(object, "locale", layout->names.locale);
	json_put_switch(object, "caps_lock", layouts_locks(layouts, 0) & TACT_MOD_CAPS_LOCK);
	json_put_switch(object, "compose", layout->compose);
	return object;
}

static json_object *describe_problems(const struct problems *problems)
{
	json_object *object = json_object_new_object();

	for (size_t i = 0; i < problems->count; i++)
		json_put_text(object, problems->list[i].subject, problems->list[i].text);
	return object;
}

static const char *describe_saving(const struct store *store)
{
	if (store_is_saving(store))
		return "saving";
	return store_is_saved(store) ? "saved" : "unsaved";
}

void status_add_devices(json_object *status, const struct server *server)
{
	json_object *list = json_put_value(status, "devices", json_object_new_array());
	json_object *console = json_put_value(status, "console", json_object_new_object());
	json_object *notes = json_object_new_object();

	json_put_switch(console, "hardware", server->hardware);
	json_put_whole(console, "vt", 0);
	json_put_switch(console, "desktop", false);
	json_put_text(console, "reading", "virtual devices only");
	if (server->hardware)
		describe_hardware(server, list, console, notes);
	LIST_FOR_EACH(const struct device_entry, device, &server->registry.devices, link)
		if (device->info.public.flags & TACT_DEVICE_VIRTUAL || device->encoder)
			json_append(list, describe_entry(server, device));
	json_put_value(status, "layout", describe_layout(&server->registry.layouts));
	json_put_value(status, "problems", describe_problems(&server->problems));
	json_put_value(status, "notes", notes);
	json_put_text(status, "lock", lock_mode_name(server->settings->locked));
	json_put_text(status, "players_file", describe_saving(&server->registry.players_store));
}
