#include "daemon/evdev/libinput-hook.h"

#include <dlfcn.h>

static libinput_hook *hook;
static void *hook_data;

void libinput_hook_set(libinput_hook *new_hook, void *data)
{
	hook = new_hook;
	hook_data = data;
}

int libevdev_next_event(struct libevdev *dev, unsigned flags, struct input_event *ev)
{
	static __typeof__(libevdev_next_event) *real;

	if (!real)
		*(void **)&real = dlsym(RTLD_NEXT, "libevdev_next_event");

	int status = real(dev, flags, ev);

	/* A forced sync leaves the event undefined. */
	if (!hook || flags & LIBEVDEV_READ_FLAG_FORCE_SYNC)
		return status;
	return hook(hook_data, dev, status, ev);
}
