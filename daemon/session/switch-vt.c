#include "daemon/session/switch-vt.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/vt.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/base/systemd.h"

#define SWITCH_TIMEOUT_US (2 * US_PER_S)

#if HAVE_SYSTEMD
#define SWITCH_CURE "use the system unit, or install polkitd and log in on a console"
#else
#define SWITCH_CURE "run tactd as root, or with the group \"tty\" and CAP_SYS_TTY_CONFIG"
#endif

struct switch_job {
	struct job job;
	struct vt_switch *vt_switch;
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

static void ask(struct job *job)
{
	struct switch_job *request = CONTAINER_OF(job, struct switch_job, job);

	request->console_error = -ask_console(request->vt);
	if (request->console_error)
		request->logind_error = -logind_switch_to(request->vt);
}

static uint16_t function_key(uint32_t vt)
{
	return (uint16_t)(vt <= 10 ? KEY_F1 + vt - 1 : KEY_F11 + vt - 11);
}

/* The terminal that was asked for, or 0 once there has been a switch. */
static uint32_t pending_vt(const struct vt_switch *vt_switch)
{
	return vt_switch->console->switch_count == vt_switch->asked_at_switch ? vt_switch->vt : 0;
}

static void on_timeout(struct loop_timer *timer)
{
	struct vt_switch *vt_switch = CONTAINER_OF(timer, struct vt_switch, timeout);
	uint32_t vt = pending_vt(vt_switch);

	if (vt && vt_switch->logind_error)
		log_warning(
			"cannot switch to VT %u: tactd may not (/dev/tty0: %s; logind: %s), and the "
			"keys alone reach only a terminal that is open, if the program in front lets "
			"them; " SWITCH_CURE,
			vt, strerror(vt_switch->console_error), strerror(vt_switch->logind_error));
	else if (vt)
		log_warning("cannot switch to VT %u: the program on VT %u does not let go of it",
			    vt, vt_switch->console->vt);
	vt_switch->vt = 0;
}

static struct managed_node *node_of(const struct vt_switch *vt_switch, uint32_t device)
{
	return nodes_find_device(&vt_switch->console->hardware->nodes, device);
}

static void on_asked(struct job *job)
{
	AUTO_FREE struct switch_job *request = CONTAINER_OF(job, struct switch_job, job);
	struct vt_switch *vt_switch = request->vt_switch;
	struct managed_node *keyboard = node_of(vt_switch, request->device);

	/* The switch has happened already, or another has been asked for since. */
	if (request->vt != pending_vt(vt_switch))
		return;
	vt_switch->console_error = request->console_error;
	vt_switch->logind_error = request->logind_error;
	if (request->logind_error && keyboard && grab_is_on(&keyboard->grab))
		grab_type_hotkey(&keyboard->grab, function_key(request->vt));
	loop_timer_set(&vt_switch->timeout, clock_now_us() + SWITCH_TIMEOUT_US);
}

int vt_switch_init(struct vt_switch *vt_switch, struct loop *loop, struct console *console,
		   struct worker_pool *pool)
{
	*vt_switch = (struct vt_switch){ .console = console };
	worker_init(&vt_switch->worker, pool);
	return loop_timer_init(&vt_switch->timeout, loop, on_timeout);
}

void vt_switch_finish(struct vt_switch *vt_switch)
{
	loop_timer_finish(&vt_switch->timeout);
}

void vt_switch_request(struct vt_switch *vt_switch, uint32_t device, uint32_t vt)
{
	const struct console *console = vt_switch->console;
	struct managed_node *keyboard = node_of(vt_switch, device);

	if (vt < 1 || vt > 12 || !console->vt || vt == console->vt || vt == pending_vt(vt_switch) ||
	    (keyboard && !grab_is_on(&keyboard->grab)))
		return;

	struct switch_job *request = malloc(sizeof(*request));

	if (!request)
		return;
	/* Otherwise the kernel would repeat the key into the terminal that comes to the front. */
	if (keyboard)
		grab_release_key(&keyboard->grab, function_key(vt));
	*request = (struct switch_job){ .vt_switch = vt_switch, .device = device, .vt = vt };
	vt_switch->vt = vt;
	vt_switch->asked_at_switch = console->switch_count;
	loop_timer_set(&vt_switch->timeout, NEVER);
	worker_add(&vt_switch->worker, &request->job, ask, on_asked);
}
