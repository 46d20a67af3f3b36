#include "daemon/evdev/node.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

int node_open(struct node *node)
{
	node->instance_index = identity_instance_index(&node->identity);
	node->fd = open(node->identity.path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	/* Without the right to write there are no LEDs and no rumble, but there is input. */
	if (node->fd < 0 && (errno == EACCES || errno == EPERM))
		node->fd = open(node->identity.path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	/* Setting the clock later would drop whatever had arrived by then. */
	if (node->fd < 0 || ioctl(node->fd, EVIOCSCLOCKID, &(int){ CLOCK_MONOTONIC }) < 0)
		return -errno;

	int status = libevdev_new_from_fd(node->fd, &node->evdev);

	if (status >= 0)
		node->abilities = abilities_find(node->evdev, &node->config);
	return status;
}

void node_close(struct node *node)
{
	libevdev_free(node->evdev);
	if (node->fd >= 0)
		close(node->fd);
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
