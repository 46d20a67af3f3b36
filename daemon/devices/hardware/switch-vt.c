/*
 * Ctrl+Alt+Fn under a grab, which hides it from the kernel. No one way of switching is open to
 * every daemon, so three are tried in turn: the console's ioctl, logind, and typing the chord again
 * with the grab lifted.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/vt.h>
#include <systemd/sd-bus.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/devices/hardware/node.h"

/* The first request starts polkit, which is slow on a small machine. */
#define LOGIND_TIMEOUT_US (5 * US_PER_S)
#define PATIENCE_US (2 * US_PER_S)

struct switch_job {
	struct job job;
	struct hardware *hardware;
	uint32_t device, vt;
	int console_error, logind_error;
};

static int ask_console(uint32_t vt)
{
	int fd = open("/dev/tty0", O_WRONLY | O_NOCTTY | O_CLOEXEC);
	int status = fd < 0 || ioctl(fd, VT_ACTIVATE, vt) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return status;
}

/* logind asks polkit, which agrees if the daemon's user has a session on the seat. */
static int ask_logind(uint32_t vt)
{
	CLEANUP(sd_bus_flush_close_unrefp) sd_bus *bus = NULL;
	int status = sd_bus_open_system(&bus);

	if (status >= 0)
		status = sd_bus_set_method_call_timeout(bus, LOGIND_TIMEOUT_US);
	if (status >= 0)
		status = sd_bus_call_method(
			bus, "org.freedesktop.login1", "/org/freedesktop/login1/seat/seat0",
			"org.freedesktop.login1.Seat", "SwitchTo", NULL, NULL, "u", vt);
	return MIN(status, 0);
}

static void ask(struct job *job)
{
	struct switch_job *request = (struct switch_job *)job;

	request->console_error = -ask_console(request->vt);
	if (request->console_error)
		request->logind_error = -ask_logind(request->vt);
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

	if (console->switching_to && console->logind_error)
		log_warning(
			"cannot switch to VT %u: tactd may not (/dev/tty0: %s; logind: %s), and the "
			"keys alone reach only a terminal that is open, if the program in front lets "
			"them; use the system unit, or install polkitd and log in on a console",
			console->switching_to, strerror(console->console_error),
			strerror(console->logind_error));
	else if (console->switching_to)
		log_warning("cannot switch to VT %u: the program on VT %u does not let go of it",
			    console->switching_to, console->vt);
	console->switching_to = 0;
	return 0;
}

static void on_asked(struct job *job)
{
	AUTO_FREE struct switch_job *request = (struct switch_job *)job;
	struct hardware *hardware = request->hardware;
	struct node *node = hardware_find(hardware->devices, request->device);

	/* The switch has happened already, or another has been asked for since. */
	if (request->vt != hardware->console.switching_to)
		return;
	hardware->console.console_error = request->console_error;
	hardware->console.logind_error = request->logind_error;
	if (request->logind_error && node && node->grab == GRAB_ON)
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
	hardware->console.switch_timer =
		sd_event_source_disable_unref(hardware->console.switch_timer);
	worker_add(devices->worker, &request->job);
}
