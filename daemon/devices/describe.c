/* The devices' part of the daemon's status. */
#include "common/json-put.h"
#include "daemon/devices/hardware/node.h"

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

static json_object *describe_device(const struct devices *devices, const struct device_info *info)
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
	json_put_text(object, "layout", devices->layouts[info->layout].names.layout);
	json_put_switch(object, "text_only", info->options & DEVICE_TEXT_ONLY);
	json_put_switch(object, "rumbles", device->flags & TACT_DEVICE_RUMBLES);
	json_put_text(object, "mapping", NULL);
	json_put_value(object, "matrix", describe_matrix(info->matrix));
	json_put_switch(object, "grabbed", false);
	json_put_text(object, "ignored", NULL);
	json_put_text(object, "problem", NULL);
	return object;
}

static json_object *describe_node(const struct node *node)
{
	struct device_info info = node->device ? node->device->info : node->info;
	const struct mapping *mapping = &node->plan.mapping;
	const char *reader = node->libinput ? "libinput" : node->reader ? "libevdev" : NULL;
	const char *ignored = node->error ? strerror(node->error) : node->plan.ignored;

	info.public.kind = node->plan.kind;

	json_object *object = describe_device(node->hardware->devices, &info);

	json_put_text(object, "node", node->path);
	json_put_text(object, "reader", reader);
	json_put_text(object, "mapping", mapping->count ? mapping->name : NULL);
	json_put_switch(object, "grabbed", node->grab == GRAB_ON);
	json_put_text(object, "ignored", reader || ignored ? ignored : "it is being opened");
	json_put_text(object, "problem",
		      problems_find(&node->hardware->devices->problems, node->path));
	return object;
}

static void describe_hardware(const struct hardware *hardware, json_object *list,
			      json_object *console)
{
	for (const struct node *node = hardware->nodes; node; node = node->next)
		json_append(list, describe_node(node));
	json_put_whole(console, "vt", hardware->console.vt);
	json_put_switch(console, "desktop", hardware->console.desktop);
	json_put_text(console, "reading",
		      hardware_is_guarded(hardware) ? "pads only" : "everything");
	json_put_whole(console, "pad_mappings", (int64_t)hardware->database.count);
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

void devices_describe(const struct devices *devices, json_object *status)
{
	json_object *list = json_put_value(status, "devices", json_object_new_array());
	json_object *console = json_put_value(status, "console", json_object_new_object());

	json_put_switch(console, "hardware", devices->hardware);
	json_put_whole(console, "vt", 0);
	json_put_switch(console, "desktop", false);
	json_put_text(console, "reading", "virtual devices only");
	if (devices->hardware)
		describe_hardware(devices->hardware, list, console);
	for (size_t i = 0; i < devices->count; i++)
		if (!devices->list[i]->node)
			json_append(list, describe_device(devices, &devices->list[i]->info));
	json_put_value(status, "layout", describe_layout(&devices->layouts[0]));
	json_put_value(status, "problems", describe_problems(&devices->problems));
}
