#include "daemon/evdev/hotplug.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "common/clock.h"

#define RETRY_US US_PER_S

static struct managed_node *find(const struct hotplug *hotplug, const char *syspath)
{
	LIST_FOR_EACH(struct managed_node, managed, &hotplug->nodes->list, link)
		if (strcmp(managed->node.syspath, syspath) == 0)
			return managed;
	return NULL;
}

static bool is_event_node(struct udev_device *device)
{
	const char *name = udev_device_get_sysname(device);

	return name && strncmp(name, "event", strlen("event")) == 0;
}

static void consider(struct hotplug *hotplug, struct udev_device *device)
{
	struct managed_node *managed = find(hotplug, udev_device_get_syspath(device));

	if (managed && !managed->error && !nodes_is_outdated(managed))
		return;
	if (managed)
		nodes_remove(managed);
	nodes_add(hotplug->nodes, device);
}

static void forget(struct managed_node *managed)
{
	problems_clear(managed->nodes->registry->problems, managed->node.identity.path);
	nodes_remove(managed);
}

static int on_uevent(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		     void *data)
{
	struct hotplug *hotplug = data;

	errno = 0;

	struct udev_device *device = udev_monitor_receive_device(hotplug->monitor);

	if (!device) {
		/* The socket overflowed, so some arrival or departure went unheard. */
		if (errno == ENOBUFS)
			hotplug_rescan_soon(hotplug);
		return 0;
	}

	const char *action = udev_device_get_action(device);
	struct managed_node *managed = find(hotplug, udev_device_get_syspath(device));

	if (action && strcmp(action, "remove") == 0) {
		if (managed)
			forget(managed);
	} else if (is_event_node(device)) {
		consider(hotplug, device);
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

static void consider_path(struct hotplug *hotplug, const char *syspath)
{
	struct udev_device *device = udev_device_new_from_syspath(hotplug->udev, syspath);

	/* One that udev is still busy with is announced when it is done, if udev runs at all. */
	if (device &&
	    (udev_device_get_is_initialized(device) > 0 || access("/run/udev/control", F_OK) < 0))
		consider(hotplug, device);
	udev_device_unref(device);
}

static int consider_all(struct hotplug *hotplug, struct udev_enumerate *scan)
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
		consider_path(hotplug, paths[i]);
	return 0;
}

void hotplug_rescan(struct hotplug *hotplug)
{
	struct udev_enumerate *scan = udev_enumerate_new(hotplug->udev);

	/* An outdated node goes even if udev cannot be asked: it may now be a desktop's keyboard. */
	LIST_FOR_EACH_SAFE(struct managed_node, managed, &hotplug->nodes->list, link) {
		if (access(managed->node.syspath, F_OK) < 0)
			forget(managed);
		else if (managed->device && nodes_is_outdated(managed))
			nodes_remove(managed);
	}
	if (consider_all(hotplug, scan) < 0)
		hotplug_rescan_soon(hotplug);
	udev_enumerate_unref(scan);
}

static void on_rescan_due(struct loop_timer *timer)
{
	hotplug_rescan(CONTAINER_OF(timer, struct hotplug, rescan_timer));
}

void hotplug_rescan_soon(struct hotplug *hotplug)
{
	loop_timer_set(&hotplug->rescan_timer, clock_now_us() + RETRY_US);
}

int hotplug_init(struct hotplug *hotplug, struct nodes *nodes)
{
	hotplug->nodes = nodes;
	hotplug->udev = udev_new();
	if (hotplug->udev)
		hotplug->monitor = udev_monitor_new_from_netlink(hotplug->udev, "udev");
	if (!hotplug->monitor)
		return -errno;

	int status =
		udev_monitor_filter_add_match_subsystem_devtype(hotplug->monitor, "input", NULL);

	if (status >= 0)
		status = udev_monitor_enable_receiving(hotplug->monitor);
	if (status >= 0)
		status = sd_event_add_io(nodes->loop, &hotplug->source,
					 udev_monitor_get_fd(hotplug->monitor), EPOLLIN, on_uevent,
					 hotplug);
	if (status >= 0)
		status = loop_timer_init(&hotplug->rescan_timer, nodes->loop, on_rescan_due);
	return status;
}

void hotplug_finish(struct hotplug *hotplug)
{
	loop_timer_finish(&hotplug->rescan_timer);
	sd_event_source_disable_unref(hotplug->source);
	udev_monitor_unref(hotplug->monitor);
	udev_unref(hotplug->udev);
}
