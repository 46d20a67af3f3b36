#include "daemon/evdev/libinput-hook.h"

#include <dlfcn.h>

static libinput_hook *hook;
static void *hook_data;

void libinput_hook_set(libinput_hook *new_hook, void *data)
{
	hook = new_hook;
	hook_data = data;
}

int unhooked_next_event(struct libevdev *evdev, unsigned flags, struct input_event *event)
{
	static __typeof__(libevdev_next_event) *real;

	if (!real)
		*(void **)&real = dlsym(RTLD_NEXT, "libevdev_next_event");
	return real(evdev, flags, event);
}

int libevdev_next_event(struct libevdev *dev, unsigned flags, struct input_event *ev)
{
	/* A forced sync reads no event. */
	if (!hook || flags & LIBEVDEV_READ_FLAG_FORCE_SYNC)
		return unhooked_next_event(dev, flags, ev);
	return hook(hook_data, dev, flags, ev);
}

static _Thread_local void (*view_hook)(void *data, struct libevdev *evdev);
static _Thread_local void *view_hook_data;

void libinput_hook_next_view(void (*made)(void *data, struct libevdev *evdev), void *data)
{
	view_hook = made;
	view_hook_data = data;
}

int libevdev_new_from_fd(int fd, struct libevdev **dev)
{
	__typeof__(libevdev_new_from_fd) *real;

	*(void **)&real = dlsym(RTLD_NEXT, "libevdev_new_from_fd");

	int status = real(fd, dev);

	if (status >= 0 && view_hook)
		view_hook(view_hook_data, *dev);
	return status;
}

bool libinput_hook_is_exported(void)
{
	return dlsym(RTLD_DEFAULT, "libevdev_next_event") !=
	       dlsym(RTLD_NEXT, "libevdev_next_event");
}
