/* Reads the nodes that have input, through whichever reader has each. */
#include <sys/epoll.h>

#include "daemon/devices/hardware/node.h"

static void read_evdev_nodes(struct hardware *hardware)
{
	struct epoll_event ready[32];
	int count = epoll_wait(hardware->epoll_fd, ready, LENGTH(ready), 0);

	for (int i = 0; i < count; i++) {
		struct node *node = ready[i].data.ptr;

		if (!evdev_reader_read(node))
			node_remove(node);
		else if (node->on_loan && node->held_count == 0)
			node_end_loan(node);
	}
}

static void remove_unplugged(struct hardware *hardware)
{
	hardware->any_unplugged = false;
	for (struct node *node = hardware->nodes, *next; node; node = next) {
		next = node->next;
		if (node->unplugged)
			node_remove(node);
	}
}

static void read_nodes(struct hardware *hardware, bool libinput, bool libevdev)
{
	if (libinput)
		libinput_reader_read(hardware);
	if (libevdev && hardware->evdev_count)
		read_evdev_nodes(hardware);
	if (hardware->any_unplugged)
		remove_unplugged(hardware);
	if (hardware->grabs_waiting)
		grabs_update(hardware);
}

void hardware_read(struct hardware *hardware)
{
	read_nodes(hardware, true, true);
}

void devices_watch(const struct devices *devices, struct pollfd fds[DEVICES_FD_COUNT])
{
	const struct hardware *hardware = devices->hardware;

	fds[DEVICES_FD_LIBINPUT].fd = hardware ? libinput_get_fd(hardware->libinput) : -1;
	fds[DEVICES_FD_LIBEVDEV].fd = hardware ? hardware->epoll_fd : -1;
	fds[DEVICES_FD_LIBINPUT].events = fds[DEVICES_FD_LIBEVDEV].events = POLLIN;
}

bool devices_read(struct devices *devices, const struct pollfd fds[DEVICES_FD_COUNT])
{
	struct hardware *hardware = devices->hardware;

	if (!hardware)
		return false;
	hardware->timer_set = false;
	read_nodes(hardware, fds[DEVICES_FD_LIBINPUT].revents, fds[DEVICES_FD_LIBEVDEV].revents);
	return hardware->timer_set;
}
