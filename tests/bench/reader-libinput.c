/* A plain libinput loop with a keymap and a Compose table. It leaves the pad alone. */
#include <fcntl.h>
#include <libinput.h>
#include <linux/input.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon-compose.h>

#include "tests/bench/reader.h"

#define XKB_OFFSET 8

static struct libinput *libinput;
static struct xkb_state *keyboard;
static struct xkb_compose_state *compose;
static struct intake pumped;

/* Grabbed, as tactd has it, so that the console's share of each key is not counted here. */
static int open_node(const char *path, int flags, UNUSED void *data)
{
	int fd = open(path, flags);

	require(fd >= 0 && ioctl(fd, EVIOCGRAB, 1) == 0);
	return fd;
}

static void close_node(int fd, UNUSED void *data)
{
	close(fd);
}

void reader_open(char **nodes)
{
	static const struct libinput_interface interface = { open_node, close_node };
	struct xkb_context *context = xkb_context_new(0);
	struct xkb_keymap *keymap = xkb_keymap_new_from_names(context, NULL, 0);
	struct xkb_compose_table *table =
		xkb_compose_table_new_from_locale(context, getenv("LC_ALL"), 0);

	require(keymap && table);
	keyboard = xkb_state_new(keymap);
	compose = xkb_compose_state_new(table, 0);
	libinput = libinput_path_create_context(&interface, NULL);
	libinput_log_set_handler(libinput, NULL);
	require(libinput_path_add_device(libinput, nodes[NODE_KEYBOARD]));
	require(libinput_path_add_device(libinput, nodes[NODE_MOUSE]));
}

static void take_key(struct libinput_event_keyboard *event)
{
	uint32_t code = libinput_event_keyboard_get_key(event) + XKB_OFFSET;
	bool down = libinput_event_keyboard_get_key_state(event);

	if (down) {
		xkb_compose_state_feed(compose, xkb_state_key_get_one_sym(keyboard, code));
		pumped.jumped |= xkb_state_key_get_utf32(keyboard, code) == ' ';
	}
	xkb_state_update_key(keyboard, code, down ? XKB_KEY_DOWN : XKB_KEY_UP);
}

void reader_pump(void)
{
	pumped = (struct intake){ 0 };
	libinput_dispatch(libinput);
	for (struct libinput_event *event; (event = libinput_get_event(libinput));) {
		enum libinput_event_type type = libinput_event_get_type(event);

		if (type == LIBINPUT_EVENT_KEYBOARD_KEY)
			take_key(libinput_event_get_keyboard_event(event));
		else if (type == LIBINPUT_EVENT_POINTER_MOTION)
			pumped.motion += (long)libinput_event_pointer_get_dx_unaccelerated(
				libinput_event_get_pointer_event(event));
		libinput_event_destroy(event);
	}
}

void reader_look(struct intake *intake)
{
	intake->motion += pumped.motion;
	intake->jumped |= pumped.jumped;
}

void reader_wait(void)
{
	poll(&(struct pollfd){ .fd = libinput_get_fd(libinput), .events = POLLIN }, 1, -1);
}
