#include "tactctl/run/machine.h"

#include "libclient/api/connection.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/key-finder.h"

static struct real_device describe(const struct wire_device *wire)
{
	struct real_device device = {
		.id = wire->public.id,
		.player = wire->public.player,
		.kind = wire->public.kind,
		.key = wire->public.key,
		.flags = wire->public.flags,
		.forces = wire->public.forces,
		.node = wire->node,
		.is_joystick = wire->node && (wire->public.kind == TACT_DEVICE_JOYSTICK ||
					      wire->public.flags & TACT_DEVICE_IS_WHEEL),
		.is_text_only = wire->options & DEVICE_TEXT_ONLY,
		.is_retyped = wire->layout || wire->options & DEVICE_TEXT_ONLY,
		.has_dead_zone = wire->options & DEVICE_DEAD_ZONE_GIVEN,
	};

	if (wire->public.vendor || wire->public.product)
		snprintf(device.model, sizeof(device.model), "%04x:%04x", wire->public.vendor,
			 wire->public.product);
	return device;
}

void machine_follow(struct machine *machine, const struct tact *tact)
{
	machine->count = tact->devices.count;
	for (size_t i = 0; i < machine->count; i++)
		machine->devices[i] = describe(&tact->devices.items[i]);
}

bool machine_read(struct machine *machine, struct tact *tact)
{
	CLEANUP(cli_put_json) json_object *status = connection_status_at_once();
	json_object *console = json_object_object_get(status, "console");

	if (!status)
		return false;
	machine->layout = layout_names_in(status);
	machine->has_console = json_is_set(console, "vt") && !json_is_set(console, "desktop");
	if (connection_list_devices(tact) < 0 || tact_sync(tact, DAEMON_TIMEOUT_MS) < 0) {
		cli_fail("%s", tact_error());
		return false;
	}
	tact_update(tact);
	machine_follow(machine, tact);
	return true;
}

uint32_t machine_terminal_of(const struct tact *tact)
{
	return tact->session.last_status.vt;
}

struct real_device machine_device(const struct machine *machine, uint32_t id)
{
	for (size_t i = 0; i < machine->count; i++)
		if (machine->devices[i].id == id)
			return machine->devices[i];
	return (struct real_device){ 0 };
}
