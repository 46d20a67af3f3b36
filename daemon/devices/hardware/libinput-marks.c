/*
 * libinput hides three things that the kernel says of a node: that events were dropped, that a
 * report is the kernel's own letting go of keys, and that the device has gone. It reads through
 * libevdev_next_event(), so the daemon defines that function, passes each call on unchanged, and
 * notes what goes by.
 */
#include <dlfcn.h>
#include <errno.h>

#include "daemon/devices/hardware/node.h"

static struct hardware *watcher;

void libinput_marks_watch(struct hardware *hardware)
{
	watcher = hardware;
}

static struct node *node_of(const struct libevdev *evdev)
{
	for (struct node *node = watcher ? watcher->nodes : NULL; node; node = node->next)
		if (node->libinput && node->device && node->fd == libevdev_get_fd(evdev))
			return node;
	return NULL;
}

int libevdev_next_event(struct libevdev *dev, unsigned flags, struct input_event *ev)
{
	static __typeof__(libevdev_next_event) *next;

	if (!next)
		*(void **)&next = dlsym(RTLD_NEXT, "libevdev_next_event");

	int status = next(dev, flags, ev);
	bool is_mark = status >= 0 && !(flags & LIBEVDEV_READ_FLAG_FORCE_SYNC) &&
		       ev->type == EV_SYN && (ev->code == SYN_DROPPED || is_kernels_own(ev));
	struct node *node = is_mark || status == -ENODEV ? node_of(dev) : NULL;

	if (!node)
		return status;
	if (status == -ENODEV)
		node->unplugged = watcher->any_unplugged = true;
	else if (ev->code == SYN_DROPPED)
		node_report_overflow(node);
	else
		node->parting_us = input_event_time_us(ev);
	return status;
}
