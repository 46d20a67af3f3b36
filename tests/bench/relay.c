/* The least that a remapper can be: it grabs one node and copies its reports to a uinput twin. */
#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/row.h"

int main(int argc, char **argv)
{
	int fd = argc == 2 ? open(argv[1], O_RDONLY) : -1;
	struct libevdev *evdev = NULL;
	struct libevdev_uinput *twin = NULL;
	struct input_event events[64];

	require(libevdev_new_from_fd(fd, &evdev) == 0 && libevdev_grab(evdev, LIBEVDEV_GRAB) == 0);
	require(libevdev_uinput_create_from_device(evdev, LIBEVDEV_UINPUT_OPEN_MANAGED, &twin) ==
		0);
	printf("%s\n", libevdev_uinput_get_devnode(twin));
	fflush(stdout);
	for (ssize_t size; (size = read(fd, events, sizeof(events))) > 0;)
		require(write(libevdev_uinput_get_fd(twin), events, (size_t)size) == size);
}
