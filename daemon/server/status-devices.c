#include "daemon/server/status-devices.h"

#include "common/json-put.h"

static json_object *describe_matrix(const float matrix[6])
{
	json_object *list = json_object_new_array();

	for (size_t i = 0; i < 6; i++) {
		char digits[32];

		snprintf(digits, sizeof(digits), "%g", matrix[i] + 0.0);
		json_append(list, json_object_new_double_s(matrix[i], digits));
	}
	return list;
}

static json_object *describe_device(const struct server *server, const struct device_info *info)
{
	const struct tact_device *device = &info->public;
	json_object *object = json_object_new_object();
	char ids[16];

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
	json_put_switch(object, "text_only", info->options & DEVICE_TEXT_ONLY);
	json_put_switch(object, "rumbles", device->flags & TACT_DEVICE_RUMBLES);
	json_put_text(object, "mapping", NULL);
	json_put_value(object, "matrix", describe_matrix(info->matrix));
	json_put_switch(object, "grabbed", false);
	json_put_text(object, "ignored", NULL);
	json_put_text(object, "problem", NULL);
	return object;
}

static json_object *describe_node(const struct server *server, const struct managed_node *managed)
{
	const struct node *node = &managed->node;
	struct device_info info = managed->device ? managed->device->info : node->identity.info;
	const struct mapping *mapping = &node->config.mapping;
	const char *reader = managed->libinput.device ? "libinput" :
			     managed->evdev_reader    ? "libevdev" :
							NULL;
	const char *ignored = managed->error ? strerror(managed->error) : node->config.ignored;

	info.public.kind = node->config.kind;

	json_object *object = describe_device(server, &info);

	json_put_text(object, "node", node->identity.path);
	json_put_text(object, "reader", reader);
	json_put_text(object, "mapping", mapping->count ? mapping->name : NULL);
	json_put_switch(object, "grabbed", grab_is_on(&managed->grab));
	json_put_text(object, "ignored", reader || ignored ? ignored : "it is being opened");
	json_put_text(object, "problem", problems_find(&server->problems, node->identity.path));
	return object;
}

static void describe_hardware(const struct server *server, json_object *list, json_object *console)
{
	const struct nodes *nodes = &server->hardware->nodes;

	LIST_FOR_EACH(const struct managed_node, managed, &nodes->list, link)
		json_append(list, describe_node(server, managed));
	json_put_whole(console, "vt", server->console.vt);
	json_put_switch(console, "desktop", server->hardware->desktop_in_front);
	json_put_text(console, "reading", nodes->desktop_active ? "pads only" : "everything");
	json_put_whole(console, "pad_mappings", (int64_t)nodes->database.count);
}

static json_object *describe_layout(const struct layout *layout)
{
	json_object *object = json_object_new_object();

	json_put_text(object, "model", layout->names.model);
	json_put_text(object, "layout", layout->names.layout);
	json_put_text(object, "variant", layout->names.variant);
	json_put_text(object, "options", layout->names.options);
	json_put_text(object, "locale", layout->names.locale);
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

void status_add_devices(json_object *status, const struct server *server)
{
	json_object *list = json_put_value(status, "devices", json_object_new_array());
	json_object *console = json_put_value(status, "console", json_object_new_object());

	json_put_switch(console, "hardware", server->hardware);
	json_put_whole(console, "vt", 0);
	json_put_switch(console, "desktop", false);
	json_put_text(console, "reading", "virtual devices only");
	if (server->hardware)
		describe_hardware(server, list, console);
	LIST_FOR_EACH(const struct device_entry, device, &server->registry.devices, link)
		if (device->info.public.flags & TACT_DEVICE_VIRTUAL)
			json_append(list, describe_device(server, &device->info));
	json_put_value(status, "layout", describe_layout(&server->registry.layouts.list[0]));
	json_put_value(status, "problems", describe_problems(&server->problems));
}
