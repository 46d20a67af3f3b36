#include "daemon/evdev/hardware.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/base/log.h"

/* ---- Following udev ---- */

#define RETRY_US US_PER_S

static void discovery_rescan_soon(struct discovery *discovery)
{
	loop_timer_set(&discovery->rescan_timer, clock_now_us() + RETRY_US);
}

static struct managed_node *find_by_syspath(const struct discovery *discovery, const char *syspath)
{
	LIST_FOR_EACH(struct managed_node, managed, &discovery->nodes->list, link)
		if (strcmp(managed->node.syspath, syspath) == 0)
			return managed;
	return NULL;
}

static bool is_event_node(struct udev_device *device)
{
	const char *name = udev_device_get_sysname(device);

	return name && strncmp(name, "event", strlen("event")) == 0;
}

static void consider(struct discovery *discovery, struct udev_device *device)
{
	struct managed_node *managed = find_by_syspath(discovery, udev_device_get_syspath(device));

	if (managed && !managed->error && !identity_is_outdated(&managed->node.identity, device))
		return;
	if (managed)
		nodes_remove(managed);
	nodes_add(discovery->nodes, device);
}

static void consider_path(struct discovery *discovery, const char *syspath)
{
	struct udev_device *device = udev_device_new_from_syspath(discovery->udev, syspath);

	/* One that udev is still busy with is announced when it is done, if udev runs at all. */
	if (device &&
	    (udev_device_get_is_initialized(device) > 0 || access("/run/udev/control", F_OK) < 0))
		consider(discovery, device);
	udev_device_unref(device);
}

static void forget_node(struct managed_node *managed)
{
	problems_clear(managed->nodes->registry->problems, managed->node.identity.path);
	nodes_remove(managed);
}

/* A light or a battery has come or changed. Its folder is in that of its hardware, or beside it. */
static void refresh_outputs(struct discovery *discovery, struct udev_device *device, bool is_light)
{
	struct udev_device *owner = udev_device_get_parent(device);
	const char *path = owner ? udev_device_get_syspath(owner) : NULL;

	LIST_FOR_EACH(struct managed_node, managed, &discovery->nodes->list, link) {
		if (!path || strncmp(managed->node.identity.parent, path, strlen(path)) != 0)
			continue;
		if (is_light)
			lights_refresh(managed->lights);
		else
			battery_refresh(managed->battery);
	}
}

/* "udevadm trigger" announces devices that were there before, and the kernel marks such events. */
static void follow_announcement(struct discovery *discovery, struct udev_device *device,
				const char *action)
{
	consider(discovery, device);

	struct managed_node *managed = find_by_syspath(discovery, udev_device_get_syspath(device));

	if (managed && action && strcmp(action, "add") == 0 &&
	    !udev_device_get_property_value(device, "SYNTH_UUID"))
		nodes_note_plugged_in(managed);
	nodes_settle(discovery->nodes);
}

static void on_uevent(struct loop_watch *watch)
{
	struct discovery *discovery = CONTAINER_OF(watch, struct discovery, watch);

	errno = 0;

	struct udev_device *device = udev_monitor_receive_device(discovery->hotplug);

	if (!device) {
		/* The socket overflowed, so some arrival or departure went unheard. */
		if (errno == ENOBUFS)
			discovery_rescan_soon(discovery);
		return;
	}

	const char *action = udev_device_get_action(device);
	const char *subsystem = udev_device_get_subsystem(device);
	struct managed_node *managed = find_by_syspath(discovery, udev_device_get_syspath(device));

	if (action && strcmp(action, "remove") == 0) {
		if (managed)
			forget_node(managed);
	} else if (is_event_node(device)) {
		follow_announcement(discovery, device, action);
	} else if (subsystem && strcmp(subsystem, "input") != 0) {
		refresh_outputs(discovery, device, strcmp(subsystem, "leds") == 0);
	}
	udev_device_unref(device);
}

/* Sorts "input9/event7" before "input10/event3": the order in which the kernel made them. */
static int by_age(const void *a, const void *b)
{
	const char *paths[] = { *(const char *const *)a, *(const char *const *)b };

	for (size_t i = 0; i < LENGTH(paths); i++) {
		const char *folder =
			memrchr(paths[i], '/', (size_t)(strrchr(paths[i], '/') - paths[i]));

		paths[i] = folder ? folder : paths[i];
	}
	return strverscmp(paths[0], paths[1]);
}

static int consider_all(struct discovery *discovery, struct udev_enumerate *scan)
{
	const char *paths[4 * TACT_MAX_DEVICES];
	struct udev_list_entry *entry = NULL;
	size_t count = 0;

	if (!scan || udev_enumerate_add_match_subsystem(scan, "input") < 0 ||
	    udev_enumerate_add_match_sysname(scan, "event*") < 0 ||
	    udev_enumerate_scan_devices(scan) < 0)
		return -EIO;
	for (entry = udev_enumerate_get_list_entry(scan); entry && count < LENGTH(paths);
	     entry = udev_list_entry_get_next(entry))
		paths[count++] = udev_list_entry_get_name(entry);
	qsort(paths, count, sizeof(*paths), by_age);
	for (size_t i = 0; i < count; i++)
		consider_path(discovery, paths[i]);
	return 0;
}

/* Adds and removes nodes to match udev, and opens again those that failed or are outdated. */
static void discovery_rescan(struct discovery *discovery)
{
	struct udev_enumerate *scan = udev_enumerate_new(discovery->udev);

	LIST_FOR_EACH_SAFE(struct managed_node, managed, &discovery->nodes->list, link)
		if (access(managed->node.syspath, F_OK) < 0)
			forget_node(managed);
	if (consider_all(discovery, scan) < 0)
		discovery_rescan_soon(discovery);
	nodes_settle_all(discovery->nodes);
	udev_enumerate_unref(scan);
}

static void on_rescan_due(struct loop_timer *timer)
{
	discovery_rescan(CONTAINER_OF(timer, struct discovery, rescan_timer));
}

/* Zero or a negative errno. Finish it after a failure too. */
static int discovery_init(struct discovery *discovery, struct nodes *nodes)
{
	discovery->nodes = nodes;
	discovery->udev = udev_new();
	if (discovery->udev)
		discovery->hotplug = udev_monitor_new_from_netlink(discovery->udev, "udev");
	if (!discovery->hotplug)
		return -errno;

	static const char *const subsystems[] = { "input", "leds", "power_supply" };
	int status = 0;

	for (size_t i = 0; status >= 0 && i < LENGTH(subsystems); i++)
		status = udev_monitor_filter_add_match_subsystem_devtype(discovery->hotplug,
									 subsystems[i], NULL);
	if (status >= 0)
		status = udev_monitor_enable_receiving(discovery->hotplug);
	if (status >= 0)
		status = loop_watch_init(&discovery->watch, nodes->loop,
					 udev_monitor_get_fd(discovery->hotplug), LOOP_READABLE,
					 on_uevent);
	if (status >= 0)
		status = loop_timer_init(&discovery->rescan_timer, nodes->loop, on_rescan_due);
	return status;
}

static void discovery_finish(struct discovery *discovery)
{
	loop_timer_finish(&discovery->rescan_timer);
	loop_watch_finish(&discovery->watch);
	udev_monitor_unref(discovery->hotplug);
	udev_unref(discovery->udev);
}

/* ---- What the layers above ask for ---- */

static void rescan_soon(struct nodes *nodes)
{
	discovery_rescan_soon(&CONTAINER_OF(nodes, struct hardware, nodes)->discovery);
}

int hardware_create(struct hardware **result, struct loop *loop, struct device_registry *registry,
		    struct keeper *keeper, struct worker_pool *pool)
{
	struct hardware *hardware = calloc(1, sizeof(*hardware));

	if (!hardware) {
		log_error("out of memory");
		return -ENOMEM;
	}

	int status = nodes_init(&hardware->nodes, loop, registry, keeper, pool, rescan_soon);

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

static bool any_has_failed(const struct nodes *nodes)
{
	LIST_FOR_EACH(const struct managed_node, managed, &nodes->list, link)
		if (managed->error)
			return true;
	return false;
}

void hardware_configure(struct hardware *hardware, const struct configuration *configuration)
{
	nodes_configure(&hardware->nodes, configuration);
	update_desktop(hardware);
	if (list_is_empty(&hardware->nodes.list) || any_has_failed(&hardware->nodes))
		discovery_rescan(&hardware->discovery);
	else
		nodes_settle_all(&hardware->nodes);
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
	if (any_has_failed(&hardware->nodes))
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
	LIST_FOR_EACH(struct managed_node, managed, &hardware->nodes.list, link)
		if (managed->device && managed->device->info.public.id == device &&
		    !managed->node.config.needs_no_grab &&
		    (!managed->host || libevdev_has_event_type(managed->node.evdev, EV_LED)))
			grab_set_leds(&managed->grab, leds);
}

void hardware_rumble(struct hardware *hardware, uint32_t device, float strong, float weak,
		     uint32_t ms)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed && managed->feedback)
		feedback_play_rumble(managed->feedback, strong, weak, ms);
}

void hardware_play_force(struct hardware *hardware, uint32_t device, uint32_t slot,
			 const struct tact_force *force)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed && managed->feedback)
		feedback_play_force(managed->feedback, slot, force);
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
	LIST_FOR_EACH(struct managed_node, managed, &hardware->nodes.list, link)
		feedback_stop(managed->feedback);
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
