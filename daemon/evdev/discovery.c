#include "daemon/evdev/discovery.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "common/clock.h"

#define RETRY_US US_PER_S

static struct managed_node *find(const struct discovery *discovery, const char *syspath)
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
	struct managed_node *managed = find(discovery, udev_device_get_syspath(device));

	if (managed && !managed->error && !nodes_is_outdated(managed) &&
	    !identity_is_outdated(&managed->node.identity, device))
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

static void forget(struct managed_node *managed)
{
	problems_clear(managed->nodes->registry->problems, managed->node.identity.path);
	nodes_remove(managed);
}

/* A node that has just come may be the host of some that came before it. */
static void regroup(struct discovery *discovery)
{
	LIST_FOR_EACH_SAFE(struct managed_node, managed, &discovery->nodes->list, link)
		if (nodes_has_new_host(managed))
			consider_path(discovery, managed->node.syspath);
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

static int on_uevent(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		     void *data)
{
	struct discovery *discovery = data;

	errno = 0;

	struct udev_device *device = udev_monitor_receive_device(discovery->monitor);

	if (!device) {
		/* The socket overflowed, so some arrival or departure went unheard. */
		if (errno == ENOBUFS)
			discovery_rescan_soon(discovery);
		return 0;
	}

	const char *action = udev_device_get_action(device);
	const char *subsystem = udev_device_get_subsystem(device);
	struct managed_node *managed = find(discovery, udev_device_get_syspath(device));

	if (action && strcmp(action, "remove") == 0) {
		if (managed)
			forget(managed);
	} else if (is_event_node(device)) {
		consider(discovery, device);
		regroup(discovery);
	} else if (subsystem && strcmp(subsystem, "input") != 0) {
		refresh_outputs(discovery, device, strcmp(subsystem, "leds") == 0);
	}
	udev_device_unref(device);
	return 0;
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
	regroup(discovery);
	return 0;
}

void discovery_rescan(struct discovery *discovery)
{
	struct udev_enumerate *scan = udev_enumerate_new(discovery->udev);

	/* An outdated node goes even if udev cannot be asked: it may now be a desktop's keyboard. */
	LIST_FOR_EACH_SAFE(struct managed_node, managed, &discovery->nodes->list, link) {
		if (access(managed->node.syspath, F_OK) < 0)
			forget(managed);
		else if (managed->device && nodes_is_outdated(managed))
			nodes_remove(managed);
	}
	if (consider_all(discovery, scan) < 0)
		discovery_rescan_soon(discovery);
	udev_enumerate_unref(scan);
}

static void on_rescan_due(struct loop_timer *timer)
{
	discovery_rescan(CONTAINER_OF(timer, struct discovery, rescan_timer));
}

void discovery_rescan_soon(struct discovery *discovery)
{
	loop_timer_set(&discovery->rescan_timer, clock_now_us() + RETRY_US);
}

int discovery_init(struct discovery *discovery, struct nodes *nodes)
{
	discovery->nodes = nodes;
	discovery->udev = udev_new();
	if (discovery->udev)
		discovery->monitor = udev_monitor_new_from_netlink(discovery->udev, "udev");
	if (!discovery->monitor)
		return -errno;

	static const char *const subsystems[] = { "input", "leds", "power_supply" };
	int status = 0;

	for (size_t i = 0; status >= 0 && i < LENGTH(subsystems); i++)
		status = udev_monitor_filter_add_match_subsystem_devtype(discovery->monitor,
									 subsystems[i], NULL);
	if (status >= 0)
		status = udev_monitor_enable_receiving(discovery->monitor);
	if (status >= 0)
		status = sd_event_add_io(nodes->loop, &discovery->source,
					 udev_monitor_get_fd(discovery->monitor), EPOLLIN,
					 on_uevent, discovery);
	if (status >= 0)
		status = loop_timer_init(&discovery->rescan_timer, nodes->loop, on_rescan_due);
	return status;
}

void discovery_finish(struct discovery *discovery)
{
	loop_timer_finish(&discovery->rescan_timer);
	sd_event_source_disable_unref(discovery->source);
	udev_monitor_unref(discovery->monitor);
	udev_unref(discovery->udev);
}
