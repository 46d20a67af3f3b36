/*
 * libinput hides some of what the kernel says of a node: that events were dropped, that a report is
 * the kernel's own release of keys, that the device has gone, and the dials of a mouse. A second
 * descriptor would not help, since a grab gives the events to only one. But libinput reads through
 * libevdev_next_event(), so the daemon defines that function and gets each call.
 */
#pragma once

#include <libevdev/libevdev.h>
#include <stdbool.h>

typedef int libinput_hook(void *data, struct libevdev *evdev, unsigned flags,
			  struct input_event *event);

/* There is one hook for the process. NULL removes it. */
void libinput_hook_set(libinput_hook *hook, void *data);

/* Calls this with each libevdev that the present thread makes from now on. NULL ends that. */
void libinput_hook_next_view(void (*made)(void *data, struct libevdev *evdev), void *data);

/* Whether libraries get the daemon's definition. The way tactd is linked can prevent that. */
bool libinput_hook_is_exported(void);

/* libevdev's own libevdev_next_event(). */
int unhooked_next_event(struct libevdev *evdev, unsigned flags, struct input_event *event);
