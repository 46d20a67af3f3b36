#include "daemon/evdev/node-device.h"

#include "daemon/base/log.h"
#include "daemon/devices/encoders.h"

static void set_output(struct managed_node *managed, uint64_t *latest_us)
{
	managed->stream.info = &managed->device->info;
	kernel_release_set_output(&managed->stream.kernel_release,
				  (struct report){ .queue = managed->nodes->registry->queue,
						   .latest_us = latest_us,
						   .device = managed->device->info.public.id });
}

/* Without the memory for one of these, the device goes without it. */
static void add_outputs(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	const struct node *node = &managed->node;
	const struct node_identity *identity = &node->identity;

	if (node->abilities.forces || node->abilities.flags & TACT_DEVICE_AUTOCENTRES)
		managed->forces = forces_create(node, &managed->worker, nodes->registry->problems);
	if (identity->parent[0] && device_kind_is_pad(node->config.kind))
		managed->lights = lights_create(identity, nodes->registry, managed->device,
						nodes->loop, nodes->opener.pool);
	if (identity->is_hid)
		managed->battery = battery_create(identity, nodes->registry, managed->device,
						  nodes->loop, nodes->opener.pool);
	battery_set_watched(managed->battery, nodes->watching_batteries);
}

int node_device_register(struct managed_node *managed)
{
	const struct node *node = &managed->node;
	struct device_info info = node->identity.info;

	info.public.kind = node->config.kind;
	info.public.flags = node->abilities.flags;
	info.public.forces = node->abilities.forces;
	info.options = node->abilities.options;

	int status = registry_add(managed->nodes->registry, &info, node->instance_index,
				  node->config.matched_kind, node->config.is_accessory,
				  &managed->device);

	if (status < 0)
		return status;
	set_output(managed, &managed->device->latest_us);
	add_outputs(managed);
	encoders_add(managed->nodes->registry->encoders, managed->device, node->evdev);
	log_info("%s: %s \"%s\"", node->identity.path, device_kind_name(info.public.kind),
		 info.public.name);
	log_debug("%s: read through %s", node->identity.path,
		  managed->evdev_reader ? "libevdev" : "libinput");
	return 0;
}

/* Tells a device what one of its parts gives it, or that this has gone. */
static void describe_part(const struct managed_node *part, bool is_present)
{
	const uint32_t shared =
		TACT_DEVICE_HAS_GYRO | TACT_DEVICE_HAS_ACCELEROMETER | TACT_DEVICE_HAS_PEN;
	struct device_registry *registry = part->nodes->registry;
	uint32_t flags = part->node.abilities.flags & shared;

	if (part->node.config.role == ROLE_TOUCHPAD)
		registry_set_touchpad(registry, part->device, is_present,
				      part->node.config.touchpad_is_still);
	else
		registry_set_flags(registry, part->device, flags, is_present ? flags : 0);
}

/* A part keeps its own time, so that a sensor that was read first cannot delay a button's press. */
void node_device_join(struct managed_node *part)
{
	part->device = part->host->device;
	describe_part(part, true);
	part->latest_us = part->device->latest_us;
	set_output(part, &part->latest_us);
	log_info("%s: \"%s\" is a part of %s", part->node.identity.path,
		 part->node.identity.info.public.name, part->host->node.identity.path);
}

void node_device_reset(const struct managed_node *managed)
{
	registry_reset(managed->nodes->registry, managed->device);
	while (managed->host)
		managed = managed->host;
	stream_inherit_switches(&managed->stream);
}

/* The engine cancels only whole devices, so that is done only if this part may hold something. */
void node_device_withdraw(const struct managed_node *part)
{
	const struct libevdev *evdev = part->node.evdev;

	if (part->node.config.role == ROLE_CONTROLS || part->stream.kernel_release.holding ||
	    part->stream.keys.count || libevdev_get_event_value(evdev, EV_KEY, BTN_TOUCH))
		node_device_reset(part);
	describe_part(part, false);
}
