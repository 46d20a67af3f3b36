/*
 * libinput hides some of what the kernel says of a node: that events were dropped, that a report is
 * the kernel's own letting go of keys, that the device has gone, and the dials of a mouse. It reads
 * through libevdev_next_event(), so the daemon defines that function, passes each call on
 * unchanged, and notes what goes by.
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

static bool is_dial(const struct input_event *event)
{
	return event->type == EV_REL && event->code > REL_Y && event->code <= REL_MISC &&
	       event->code != REL_WHEEL && event->code != REL_HWHEEL;
}

/* libinput's events from before this one are still to come, so the device's clock must not move. */
static void report_dial(struct node *node, const struct input_event *event)
{
	struct report report = node_report(node, input_event_time_us(event));
	uint64_t latest_us = *report.latest_us;

	report.latest_us = &latest_us;
	report_add(&report, (struct event){ .type = EVENT_RELATIVE,
					    .control = TACT_REL + event->code,
					    .value = report_bounded(event->value) });
	report_end(&report);
}

/* The kernel also makes up each repeat, and some versions give the next release the same time. */
static bool ends_parting(const struct input_event *event)
{
	static bool repeats;
	bool ends = event->type == EV_SYN && is_kernels_own(event) && !repeats;

	repeats =
		event->type != EV_SYN && (repeats || (event->type == EV_KEY && event->value == 2));
	return ends;
}

static void note(const struct libevdev *evdev, const struct input_event *event)
{
	bool parting = ends_parting(event);
	bool dropped = event->type == EV_SYN && event->code == SYN_DROPPED;
	struct node *node = parting || dropped || is_dial(event) ? node_of(evdev) : NULL;

	if (!node)
		return;
	if (parting)
		node->parting_us = input_event_time_us(event);
	else if (dropped)
		node_report_overflow(node);
	else
		report_dial(node, event);
}

int libevdev_next_event(struct libevdev *dev, unsigned flags, struct input_event *ev)
{
	static __typeof__(libevdev_next_event) *next;

	if (!next)
		*(void **)&next = dlsym(RTLD_NEXT, "libevdev_next_event");

	int status = next(dev, flags, ev);
	struct node *gone = status == -ENODEV ? node_of(dev) : NULL;

	if (gone)
		gone->unplugged = watcher->any_unplugged = true;
	else if (status >= 0 && !(flags & LIBEVDEV_READ_FLAG_FORCE_SYNC))
		note(dev, ev);
	return status;
}
