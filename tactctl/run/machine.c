#include "tactctl/run/machine.h"

#include "tactctl/base/connection.h"
#include "tactctl/base/key-finder.h"

static enum tact_device_kind kind_named(const char *name)
{
	for (enum tact_device_kind kind = TACT_DEVICE_KEYBOARD; kind < TACT_DEVICE_OTHER; kind++)
		if (strcmp(name, device_kind_name(kind)) == 0)
			return kind;
	return TACT_DEVICE_OTHER;
}

static struct real_device read_device(json_object *entry)
{
	struct real_device device = {
		.id = (uint32_t)json_number(entry, "id"),
		.player = (uint32_t)json_number(entry, "player"),
		.kind = kind_named(json_text(entry, "kind")),
		.is_text_only = json_is_set(entry, "text_only"),
		.is_retyped = json_is_set(entry, "own_layout") || json_is_set(entry, "text_only"),
		.has_dead_zone = json_is_set(entry, "dead_zone"),
	};

	snprintf(device.model, sizeof(device.model), "%s", json_text(entry, "ids"));
	return device;
}

bool machine_read(struct machine *machine)
{
	CLEANUP(cli_put_json) json_object *status = connection_status_at_once();
	json_object *entries = json_object_object_get(status, "devices");
	json_object *console = json_object_object_get(status, "console");
	struct real_device *devices =
		status ? calloc(json_length(entries) + 1, sizeof(*devices)) : NULL;

	if (!devices)
		return false;
	machine_finish(machine);
	*machine = (struct machine){
		.devices = devices,
		.layout = layout_names_in(status),
		.has_console = json_is_set(console, "vt") && !json_is_set(console, "desktop"),
	};
	for (size_t i = 0; i < json_length(entries); i++) {
		json_object *entry = json_object_array_get_idx(entries, i);

		if (!*json_text(entry, "ignored") && !*json_text(entry, "part_of"))
			devices[machine->count++] = read_device(entry);
	}
	return true;
}

void machine_finish(struct machine *machine)
{
	free(machine->devices);
}

uint32_t machine_terminal_of(uint32_t client)
{
	CLEANUP(cli_put_json) json_object *status = connection_status_at_once();

	return (uint32_t)json_number(json_find(status, "clients", client), "vt");
}

struct real_device machine_device(const struct machine *machine, uint32_t id)
{
	for (size_t i = 0; i < machine->count; i++)
		if (machine->devices[i].id == id)
			return machine->devices[i];
	return (struct real_device){ 0 };
}
