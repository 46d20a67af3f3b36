/* The life of a node: opened on the worker, given to one reader, and closed on the worker. */
#include "daemon/devices/hardware/node.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "daemon/base/log.h"

static const char *cure_for(int error)
{
	switch (error) {
	case EACCES:
		return "; add this user to the group \"input\", then log in again";
	case EPERM:
		return "; the unit or container that tactd runs in must allow input devices";
	case EMFILE:
	case ENFILE:
		return "; raise the limit on open files (LimitNOFILE= in the unit)";
	case ENOSPC:
		return "; tact is limited to " TEXT_OF(TACT_MAX_DEVICES) " devices";
	default:
		return "";
	}
}

static void fail(struct node *node, int error)
{
	node->error = error;
	if (error == ENODEV || access(node->syspath, F_OK) < 0)
		return;
	problems_set(&node->hardware->devices->problems, node->path, "%s (%s): %s%s", node->path,
		     node->info.public.name,
		     error == EACCES ? "permission denied" : strerror(error), cure_for(error));
	/* udev tells of a change of permissions, but nothing tells of a shortage ending. */
	if (error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOSPC)
		hotplug_rescan_soon(node->hardware);
}

static void open_node(struct job *job)
{
	struct node *node = NODE_OF(job, open_job);

	node->order = node_count_elders(node);
	node->fd = open(node->path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	/* Without the right to write there are no LEDs and no rumble, but there is input. */
	if (node->fd < 0 && (errno == EACCES || errno == EPERM))
		node->fd = open(node->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	/* Setting the clock later would drop whatever had arrived by then. */
	if (node->fd < 0 || ioctl(node->fd, EVIOCSCLOCKID, &(int){ CLOCK_MONOTONIC }) < 0)
		node->open_error = errno;
	else
		node->open_error = -libevdev_new_from_fd(node->fd, &node->evdev);
}

static bool has_keys_down(const struct node *node)
{
	for (uint32_t key = 1; key <= KEY_MAX; key++)
		if (control_class(key) == CLASS_KEYBOARD &&
		    libevdev_get_event_value(node->evdev, EV_KEY, key))
			return true;
	return false;
}

/* libinput never reports the release of a key whose press it did not see. */
static int start_reading(struct node *node)
{
	bool wanted = node->plan.reader == READER_LIBINPUT && node->tagged;
	bool inherits = has_keys_down(node);

	if (wanted && !inherits && libinput_reader_add(node))
		return 0;
	/* A change of readers can lose an event, which only pointer acceleration is worth. */
	node->on_loan = wanted && inherits && libevdev_has_event_code(node->evdev, EV_REL, REL_X);
	return evdev_reader_add(node);
}

static void stop_reading(struct node *node)
{
	libinput_reader_remove(node);
	evdev_reader_remove(node);
}

static int announce(struct node *node)
{
	struct device_info info = node->info;

	info.public.kind = node->plan.kind;
	if (libevdev_has_event_code(node->evdev, EV_FF, FF_RUMBLE))
		info.public.flags |= TACT_DEVICE_RUMBLES;
	node->device =
		roster_add(node->hardware->devices, &info, node->order, node->plan.matched_kind);
	if (!node->device)
		return node->hardware->devices->count == TACT_MAX_DEVICES ? -ENOSPC : -ENOMEM;
	node->device->node = node;
	log_info("%s: %s \"%s\"", node->path, tact_device_kind_name(info.public.kind),
		 info.public.name);
	return 0;
}

static void on_opened(struct job *job)
{
	struct node *node = NODE_OF(job, open_job);

	if (node->gone)
		return;

	int status = node->open_error ? -node->open_error : start_reading(node);

	if (status >= 0)
		status = announce(node);
	if (status < 0) {
		stop_reading(node);
		fail(node, -status);
		return;
	}
	problems_clear(&node->hardware->devices->problems, node->path);
	if (node->reader)
		evdev_reader_inherit(node);
	else
		libinput_reader_configure(node);
	grabs_update(node->hardware);
}

void node_add(struct hardware *hardware, struct udev_device *device)
{
	struct node *node = calloc(1, sizeof(*node)), **link = &hardware->nodes;
	char *syspath = strdup(udev_device_get_syspath(device));

	if (!node || !syspath) {
		free(node);
		free(syspath);
		hotplug_rescan_soon(hardware);
		return;
	}
	node->hardware = hardware;
	node->syspath = syspath;
	node->fd = -1;
	node->effect = -1;
	node->open_job = (struct job){ .run = open_node, .done = on_opened };
	snprintf(node->path, sizeof(node->path), "/dev/input/%s", udev_device_get_sysname(device));

	bool identified = node_identify(node, device);

	while (*link && (*link)->number <= node->number)
		link = &(*link)->next;
	node->next = *link;
	*link = node;
	/* Anyone may read sysfs, so short of an unplug only a lack of descriptors prevents it. */
	if (!identified) {
		fail(node, EMFILE);
		return;
	}
	node_plan(node, &node->plan);
	if (node->plan.ignored)
		problems_clear(&hardware->devices->problems, node->path);
	else
		worker_add(hardware->devices->worker, &node->open_job);
}

static void close_node(struct job *job)
{
	struct node *node = NODE_OF(job, close_job);

	libevdev_free(node->evdev);
	if (node->fd >= 0)
		close(node->fd);
}

static void on_closed(struct job *job)
{
	struct node *node = NODE_OF(job, close_job);

	free(node->syspath);
	free(node);
}

void node_remove(struct node *node)
{
	struct hardware *hardware = node->hardware;
	struct node **link = &hardware->nodes;

	if (node->device) {
		grab_release(node);
		problems_clear(&hardware->devices->problems, node->path);
		stop_reading(node);
		roster_remove(hardware->devices, node->device);
		node->device = NULL;
	}
	while (*link != node)
		link = &(*link)->next;
	*link = node->next;
	node->gone = true;
	node->close_job = (struct job){ .run = close_node, .done = on_closed };
	worker_add(hardware->devices->worker, &node->close_job);
}

void node_end_loan(struct node *node)
{
	node->on_loan = false;
	if (!libinput_reader_add(node))
		return;
	evdev_reader_remove(node);
	libinput_reader_configure(node);
}

void node_write(const struct node *node, uint16_t type, uint16_t code, int32_t value)
{
	struct input_event events[] = {
		{ .type = type, .code = code, .value = value },
		{ .type = EV_SYN, .code = SYN_REPORT },
	};

	/* It fails for a node that is read-only or unplugged, and neither calls for anything. */
	UNUSED ssize_t written = write(node->fd, events, sizeof(events));
}
