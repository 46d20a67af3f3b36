#include "daemon/evdev/hardware.h"

#include <errno.h>

#include "daemon/base/log.h"

static void rescan_soon(struct nodes *nodes)
{
	discovery_rescan_soon(&CONTAINER_OF(nodes, struct hardware, nodes)->discovery);
}

int hardware_create(struct hardware **result, sd_event *loop, struct device_registry *registry,
		    struct worker_pool *pool)
{
	struct hardware *hardware = calloc(1, sizeof(*hardware));

	if (!hardware) {
		log_error("out of memory");
		return -ENOMEM;
	}

	int status = nodes_init(&hardware->nodes, loop, registry, pool, rescan_soon);

	if (status >= 0)
		status = discovery_init(&hardware->discovery, &hardware->nodes);
	if (status < 0) {
		log_error("cannot watch for devices: %s; --no-devices runs without them",
			  strerror(-status));
		hardware_destroy(hardware);
		return status;
	}
	*result = hardware;
	return 0;
}

void hardware_destroy(struct hardware *hardware)
{
	if (!hardware)
		return;
	nodes_finish(&hardware->nodes);
	discovery_finish(&hardware->discovery);
	free(hardware);
}

static void update_grabs(struct hardware *hardware)
{
	bool desktop_active = hardware->nodes.circumstances.desktop_active;

	grabs_set(&hardware->nodes.grabs, hardware->wants_grabs && !desktop_active, desktop_active);
}

/* Returns whether that changes which nodes are read. */
static bool update_desktop(struct hardware *hardware)
{
	struct nodes *nodes = &hardware->nodes;
	bool active = hardware->desktop_in_front && !nodes->registry->settings->under_desktop;
	bool changed = active != nodes->circumstances.desktop_active;

	nodes_set_desktop_active(nodes, active);
	update_grabs(hardware);
	return changed;
}

static bool any_needs_reopening(const struct nodes *nodes)
{
	LIST_FOR_EACH(const struct managed_node, managed, &nodes->list, link)
		if (managed->error || nodes_is_outdated(managed))
			return true;
	return false;
}

void hardware_configure(struct hardware *hardware, const struct configuration *configuration)
{
	nodes_configure(&hardware->nodes, configuration);
	update_desktop(hardware);
	if (list_is_empty(&hardware->nodes.list) || any_needs_reopening(&hardware->nodes))
		discovery_rescan(&hardware->discovery);
}

void hardware_set_desktop(struct hardware *hardware, bool in_front)
{
	if (hardware->desktop_in_front == in_front)
		return;
	hardware->desktop_in_front = in_front;
	if (!update_desktop(hardware))
		return;
	log_info(in_front ? "a desktop is in front: reading pads only, and grabbing nothing" :
			    "no desktop is in front any more: reading every device");
	/* At the start there are no nodes yet, and hardware_configure() follows. */
	if (!list_is_empty(&hardware->nodes.list))
		discovery_rescan(&hardware->discovery);
}

void hardware_retry(struct hardware *hardware)
{
	if (any_needs_reopening(&hardware->nodes))
		discovery_rescan(&hardware->discovery);
}

void hardware_set_grabbed(struct hardware *hardware, bool grabbed)
{
	hardware->wants_grabs = grabbed;
	update_grabs(hardware);
}

void hardware_watch(const struct hardware *hardware, struct pollfd fds[HARDWARE_FD_COUNT])
{
	fds[HARDWARE_FD_LIBINPUT].fd = libinput_get_fd(hardware->nodes.libinput.libinput);
	fds[HARDWARE_FD_LIBEVDEV].fd = hardware->nodes.epoll_fd;
	fds[HARDWARE_FD_LIBINPUT].events = fds[HARDWARE_FD_LIBEVDEV].events = POLLIN;
}

void hardware_read(struct hardware *hardware, const struct pollfd fds[HARDWARE_FD_COUNT])
{
	nodes_read(&hardware->nodes, fds[HARDWARE_FD_LIBINPUT].revents,
		   fds[HARDWARE_FD_LIBEVDEV].revents);
}

void hardware_set_leds(struct hardware *hardware, uint32_t device, uint32_t leds)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed && !managed->node.config.needs_no_grab)
		grab_set_leds(&managed->grab, leds);
}

void hardware_rumble(struct hardware *hardware, uint32_t device, float strong, float weak,
		     uint32_t ms)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed && managed->device->info.public.flags & TACT_DEVICE_RUMBLES)
		rumble_play(&managed->rumble, strong, weak, ms);
}

void hardware_play_force(struct hardware *hardware, uint32_t device, uint32_t slot,
			 const struct tact_force *force)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed && managed->forces)
		forces_play(managed->forces, slot, force);
}

void hardware_set_lights(struct hardware *hardware, uint32_t device, uint32_t player,
			 uint32_t colour)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed)
		lights_set(managed->lights, player, colour);
}

void hardware_stop_feedback(struct hardware *hardware)
{
	LIST_FOR_EACH(struct managed_node, managed, &hardware->nodes.list, link) {
		rumble_play(&managed->rumble, 0, 0, 0);
		forces_stop(managed->forces);
	}
}

void hardware_set_demand(struct hardware *hardware, bool sensors, bool batteries)
{
	if (sensors != hardware->nodes.sensing)
		nodes_set_sensing(&hardware->nodes, sensors);
	if (batteries != hardware->nodes.watching_batteries)
		nodes_watch_batteries(&hardware->nodes, batteries);
}

void hardware_read_batteries(struct hardware *hardware)
{
	LIST_FOR_EACH(struct managed_node, managed, &hardware->nodes.list, link)
		battery_refresh_if_stale(managed->battery);
}

bool hardware_is_reading_batteries(const struct hardware *hardware)
{
	LIST_FOR_EACH(const struct managed_node, managed, &hardware->nodes.list, link)
		if (battery_is_being_read(managed->battery))
			return true;
	return false;
}
