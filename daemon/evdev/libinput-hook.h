/*
 * libinput hides some of what the kernel says of a node: that events were dropped, that a report is
 * the kernel's own release of keys, that the device has gone, and the dials of a mouse. It reads
 * through libevdev_next_event(), so the daemon defines that function and sees each call.
 */
#pragma once

#include <libevdev/libevdev.h>

/* Gets the result of each read of any node, and returns the status that the caller is to see. */
typedef int libinput_hook(void *data, const struct libevdev *evdev, int status,
			  const struct input_event *event);

/* There is one hook for the process. NULL removes it. */
void libinput_hook_set(libinput_hook *hook, void *data);
