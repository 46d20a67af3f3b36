/* Keeps the list of nodes in step with udev. */
#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "daemon/devices/hardware/node.h"

#define RETRY_US US_PER_S

static struct node *find(const struct hardware *hardware, const char *syspath)
{
	struct node *node = hardware->nodes;

	while (node && strcmp(node->syspath, syspath) != 0)
		node = node->next;
	return node;
}

static bool is_event_node(struct udev_device *device)
{
	const char *name = udev_device_get_sysname(device);

	return name && strncmp(name, "event", strlen("event")) == 0;
}

static bool plan_has_changed(const struct node *node)
{
	const struct plan *old = &node->plan;
	struct plan new;

	node_plan(node, &new);
	return new.ignored != old->ignored || new.kind != old->kind || new.reader != old->reader ||
	       !mapping_equal(&new.mapping, &old->mapping);
}

static void consider(struct hardware *hardware, struct udev_device *device)
{
	struct node *node = find(hardware, udev_device_get_syspath(device));

	if (node && !node->error && !plan_has_changed(node))
		return;
	if (node)
		node_remove(node);
	node_add(hardware, device);
}

static void forget(struct node *node)
{
	problems_clear(&node->hardware->devices->problems, node->path);
	node_remove(node);
}

static int on_uevent(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		     void *data)
{
	struct hardware *hardware = data;

	errno = 0;

	struct udev_device *device = udev_monitor_receive_device(hardware->monitor);

	if (!device) {
		/* The socket overflowed, so some arrival or departure went unheard. */
		if (errno == ENOBUFS)
			hotplug_rescan_soon(hardware);
		return 0;
	}

	const char *action = udev_device_get_action(device);
	struct node *node = find(hardware, udev_device_get_syspath(device));

	if (action && strcmp(action, "remove") == 0) {
		if (node)
			forget(node);
	} else if (is_event_node(device)) {
		consider(hardware, device);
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

static void consider_path(struct hardware *hardware, const char *syspath)
{
	struct udev_device *device = udev_device_new_from_syspath(hardware->udev, syspath);

	/* One that udev is still busy with is announced when it is done, if udev runs at all. */
	if (device &&
	    (udev_device_get_is_initialized(device) > 0 || access("/run/udev/control", F_OK) < 0))
		consider(hardware, device);
	udev_device_unref(device);
}

static int consider_all(struct hardware *hardware, struct udev_enumerate *scan)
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
		consider_path(hardware, paths[i]);
	return 0;
}

void hotplug_rescan(struct hardware *hardware)
{
	struct udev_enumerate *scan = udev_enumerate_new(hardware->udev);

	for (struct node *node = hardware->nodes, *next = NULL; node; node = next) {
		next = node->next;
		if (access(node->syspath, F_OK) < 0)
			forget(node);
		else if (node->device && plan_has_changed(node))
			node_remove(node); /* even if udev cannot be asked: it may be a desktop's */
	}
	if (consider_all(hardware, scan) < 0)
		hotplug_rescan_soon(hardware);
	udev_enumerate_unref(scan);
}

static int on_timer(UNUSED sd_event_source *source, UNUSED uint64_t time_us, void *data)
{
	hotplug_rescan(data);
	return 0;
}

void hotplug_rescan_soon(struct hardware *hardware)
{
	hardware_set_timer(hardware, &hardware->rescan_timer, clock_now_us() + RETRY_US, on_timer);
}

int hotplug_init(struct hardware *hardware)
{
	hardware->udev = udev_new();
	if (hardware->udev)
		hardware->monitor = udev_monitor_new_from_netlink(hardware->udev, "udev");
	if (!hardware->monitor)
		return -errno;

	int status =
		udev_monitor_filter_add_match_subsystem_devtype(hardware->monitor, "input", NULL);

	if (status >= 0)
		status = udev_monitor_enable_receiving(hardware->monitor);
	if (status >= 0)
		status = sd_event_add_io(hardware->loop, &hardware->monitor_source,
					 udev_monitor_get_fd(hardware->monitor), EPOLLIN, on_uevent,
					 hardware);
	/* The loop's timers need a descriptor, and a retry is wanted just when there are none. */
	if (status >= 0)
		hardware_set_timer(hardware, &hardware->rescan_timer, NEVER, on_timer);
	return status;
}

void hotplug_finish(struct hardware *hardware)
{
	sd_event_source_disable_unref(hardware->rescan_timer);
	sd_event_source_disable_unref(hardware->monitor_source);
	udev_monitor_unref(hardware->monitor);
	udev_unref(hardware->udev);
}
