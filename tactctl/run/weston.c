#include "tactctl/run/weston.h"

#include <limits.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <stdalign.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "common/file.h"
#include "tactctl/run/exec.h"

/* The kernel's numbers, which need no libdrm. */
#define DRM_SET_MASTER _IO('d', 0x1e)
#define DRM_DROP_MASTER _IO('d', 0x1f)

enum { FROM_WESTON_OPEN = 0, FROM_WESTON_HAS_LEFT = 2 };
enum { TO_WESTON_RETURN = 0, TO_WESTON_LEAVE = 1, TO_WESTON_OPENED = 3 };

void weston_begin_offer(struct weston *weston, const struct console *console)
{
	int ends[2];

	if (console->fd < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return;
	*weston = (struct weston){ ends[0], -1, console->fd, { ends[1], dup(console->fd) } };
	setenv("WESTON_LAUNCHER_SOCK", descriptor_pass(weston->offered[0]).text, 1);
	setenv("WESTON_TTY_FD", descriptor_pass(weston->offered[1]).text, 1);
}

void weston_end_offer(const struct weston *weston)
{
	close_file(&weston->offered[0]);
	close_file(&weston->offered[1]);
}

static void take_screen(struct weston *weston, int screen)
{
	weston->screen = fcntl(screen, F_DUPFD_CLOEXEC, 0);
	ioctl(weston->terminal, KDSETMODE, KD_GRAPHICS);
	ioctl(weston->terminal, VT_SETMODE,
	      &(struct vt_mode){ VT_PROCESS, .relsig = WESTON_LEAVE_SIGNAL,
				 .acqsig = WESTON_RETURN_SIGNAL });
}

/* It is opened in the sandbox, so weston gets nothing that it could not open itself. */
static void open_device(struct weston *weston, const char *path, int flags)
{
	CLEANUP(close_file) int fd = open(path, (flags & (O_ACCMODE | O_NONBLOCK)) | O_CLOEXEC);
	int reply[] = { TO_WESTON_OPENED, fd < 0 ? -1 : 0 };
	alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof(fd))] = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ reply, sizeof(reply) },
				  .msg_iovlen = 1,
				  .msg_control = rights,
				  .msg_controllen = fd < 0 ? 0 : sizeof(rights) };
	struct cmsghdr *header = CMSG_FIRSTHDR(&message);

	if (header) {
		*header = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(fd)),
					    .cmsg_level = SOL_SOCKET,
					    .cmsg_type = SCM_RIGHTS };
		memcpy(CMSG_DATA(header), &fd, sizeof(fd));
	}
	if (weston->screen < 0 && ioctl(fd, DRM_SET_MASTER) == 0)
		take_screen(weston, fd);
	sendmsg(weston->socket, &message, MSG_NOSIGNAL);
}

void weston_serve(struct weston *weston)
{
	struct {
		int type, flags;
		char path[PATH_MAX];
	} request = { .type = -1 };

	if (recv(weston->socket, &request, sizeof(request) - 1, MSG_DONTWAIT) <= 0) {
		if (weston->screen >= 0)
			ioctl(weston->terminal, VT_SETMODE, &(struct vt_mode){ VT_AUTO });
		close_file(&weston->screen);
		close_file(&weston->socket);
		*weston = NO_WESTON;
	} else if (request.type == FROM_WESTON_OPEN) {
		open_device(weston, request.path, request.flags);
	} else if (request.type == FROM_WESTON_HAS_LEFT) {
		ioctl(weston->screen, DRM_DROP_MASTER);
		ioctl(weston->terminal, VT_RELDISP, 1);
	}
}

void weston_follow_signal(const struct weston *weston, int signal)
{
	int message = signal == WESTON_LEAVE_SIGNAL ? TO_WESTON_LEAVE : TO_WESTON_RETURN;

	if (weston->screen < 0 || (signal != WESTON_LEAVE_SIGNAL && signal != WESTON_RETURN_SIGNAL))
		return;
	if (message == TO_WESTON_RETURN) {
		ioctl(weston->terminal, VT_RELDISP, VT_ACKACQ);
		ioctl(weston->screen, DRM_SET_MASTER);
	}
	send(weston->socket, &message, sizeof(message), MSG_NOSIGNAL | MSG_DONTWAIT);
}
