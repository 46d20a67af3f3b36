/*
 * Ctrl+Alt+Fn under a grab, which hides it from the kernel. No one way of switching is open to
 * every daemon, so three are tried in turn: the console's ioctl, logind, and typing the chord again
 * with the grab lifted.
 */
#include <fcntl.h>
#include <linux/vt.h>
#include <systemd/sd-bus.h>
#include <unistd.h>

#include "daemon/devices/hardware/node.h"
#include "daemon/log.h"

#define PATIENCE_US (2 * US_PER_S)

struct switch_job {
	struct job job;
	struct hardware *hardware;
	uint32_t device, vt;
	bool asked;
};

static bool ask_console(uint32_t vt)
{
	int fd = open("/dev/tty0", O_WRONLY | O_NOCTTY | O_CLOEXEC);

	if (fd < 0)
		return false;

	bool asked = ioctl(fd, VT_ACTIVATE, vt) == 0;

	close(fd);
	return asked;
}

static bool ask_logind(uint32_t vt)
{
	CLEANUP(sd_bus_flush_close_unrefp) sd_bus *bus = NULL;

	return sd_bus_open_system(&bus) >= 0 &&
	       sd_bus_set_method_call_timeout(bus, US_PER_S) >= 0 &&
	       sd_bus_call_method(
		       bus, "org.freedesktop.login1", "/org/freedesktop/login1/seat/seat0",
		       "org.freedesktop.login1.Seat", "SwitchTo", NULL, NULL, "u", vt) >= 0;
}

static void ask(struct job *job)
{
	struct switch_job *request = (struct switch_job *)job;

	request->asked = ask_console(request->vt) || ask_logind(request->vt);
}

static uint16_t function_key(uint32_t vt)
{
	return (uint16_t)(vt <= 10 ? KEY_F1 + vt - 1 : KEY_F11 + vt - 11);
}

static void write_chord(const struct node *node, uint32_t vt, bool down)
{
	node_write(node, EV_KEY, KEY_LEFTCTRL, down);
	node_write(node, EV_KEY, KEY_LEFTALT, down);
	node_write(node, EV_KEY, function_key(vt), down);
}

static void type_chord(struct node *node, uint32_t vt)
{
	node->echo_from_us = clock_now_us();
	write_chord(node, vt, false);
	ioctl(node->fd, EVIOCGRAB, 0);
	write_chord(node, vt, true);
	write_chord(node, vt, false);
	if (ioctl(node->fd, EVIOCGRAB, 1) < 0)
		node->grab = GRAB_OFF;
	node->echo_until_us = clock_now_us();
}

static int on_out_of_patience(UNUSED sd_event_source *source, UNUSED uint64_t time_us, void *data)
{
	struct console *console = &((struct hardware *)data)->console;

	if (console->switching_to)
		log_warning(
			"cannot switch to VT %u: either the program in front does not allow it, "
			"or nothing has opened that terminal and tactd may not; "
			"the system unit may, and so may a user with a session on seat0",
			console->switching_to);
	console->switching_to = 0;
	return 0;
}

static void on_asked(struct job *job)
{
	AUTO_FREE struct switch_job *request = (struct switch_job *)job;
	struct hardware *hardware = request->hardware;
	struct node *node = hardware_find(hardware->devices, request->device);

	if (!request->asked && node && node->grab == GRAB_ON)
		type_chord(node, request->vt);
	hardware_set_timer(hardware, &hardware->console.switch_timer, clock_now_us() + PATIENCE_US,
			   on_out_of_patience);
}

void devices_switch_vt(struct devices *devices, uint32_t device, uint32_t vt)
{
	struct hardware *hardware = devices->hardware;
	const struct node *node = hardware_find(devices, device);

	if (!hardware || vt < 1 || vt > 12 || !hardware->console.vt || vt == hardware->console.vt ||
	    vt == hardware->console.switching_to || (node && node->grab != GRAB_ON))
		return;

	struct switch_job *request = malloc(sizeof(*request));

	if (!request)
		return;
	/* Or the kernel would repeat the function key into the terminal that comes to the front. */
	if (node)
		node_write(node, EV_KEY, function_key(vt), 0);
	*request = (struct switch_job){ { .run = ask, .done = on_asked }, hardware, device, vt };
	hardware->console.switching_to = vt;
	worker_add(devices->worker, &request->job);
}
