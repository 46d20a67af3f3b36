#include "tactctl/run/console.h"

#include <fcntl.h>
#include <linux/kd.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/file.h"
#include "common/util.h"

static void close_console(struct console *console)
{
	if (console->fd >= 0)
		close(console->fd);
	*console = (struct console){ .fd = -1 };
}

bool console_save_modes(struct console *console)
{
	return ioctl(console->fd, KDGETMODE, &console->display_mode) == 0 &&
	       ioctl(console->fd, KDGKBMODE, &console->keyboard_mode) == 0;
}

static bool try_open(struct console *console, const char *path)
{
	unsigned device = 0;

	console->fd = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
	/* Setting the mode that it has shows whether this process may set one. */
	if (ioctl(console->fd, TIOCGDEV, &device) == 0 && major(device) == TTY_MAJOR &&
	    console_save_modes(console) &&
	    ioctl(console->fd, KDSKBMODE, console->keyboard_mode) == 0) {
		console->vt = minor(device);
		return true;
	}
	close_console(console);
	return false;
}

void console_open(struct console *console)
{
	if (!try_open(console, "/dev/tty"))
		try_open(console, "/dev/tty0");
}

bool console_is_in_front(const struct console *console)
{
	struct vt_stat state;

	return ioctl(console->fd, VT_GETSTATE, &state) == 0 && state.v_active == console->vt;
}

/* sysfs signals the next switch only after the file has been read. */
void console_wait_for_front(const struct console *console)
{
	CLEANUP(close_file) int active = open("/sys/class/tty/tty0/active", O_RDONLY | O_CLOEXEC);
	char name[16];

	while (console->fd >= 0 && pread(active, name, sizeof(name), 0) > 0 &&
	       !console_is_in_front(console))
		poll(&(struct pollfd){ active, POLLPRI }, 1, -1);
}

bool console_write_unheard(const struct console *console, int keyboard, struct input_event *events,
			   size_t count)
{
	bool is_away = console->fd >= 0 && !console_is_in_front(console);
	int mode = K_OFF;

	/*
	 * Another terminal is in front, and run has not yet heard that it lost the seat. Presses
	 * would be typed there, so they become releases.
	 */
	for (size_t i = 0; is_away && i < count; i++)
		events[i].value = 0;

	/* A program that has chosen a raw mode reads its keys from the terminal. */
	bool mutes = console->fd >= 0 && ioctl(console->fd, KDGKBMODE, &mode) == 0 &&
		     (mode == K_XLATE || mode == K_UNICODE);

	if (mutes)
		ioctl(console->fd, KDSKBMODE, K_OFF);
	(void)!write(keyboard, events, count * sizeof(*events));

	/* The program may have chosen a mode of its own during the write, and that one stands. */
	int mode_now = K_OFF;

	if (mutes && ioctl(console->fd, KDGKBMODE, &mode_now) == 0 && mode_now == K_OFF)
		ioctl(console->fd, KDSKBMODE, mode);
	return !is_away;
}

bool console_restore_modes(const struct console *console)
{
	return ioctl(console->fd, KDSETMODE, console->display_mode) == 0 &&
	       ioctl(console->fd, KDSKBMODE, console->keyboard_mode) == 0;
}

void console_finish(struct console *console)
{
	char path[32];

	/* A killed run that led its session has hung the terminal up, so it must be taken anew. */
	if (console->fd >= 0 && !console_restore_modes(console)) {
		snprintf(path, sizeof(path), "/dev/tty%u", console->vt);
		setsid();
		close(console->fd);
		console->fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
		console_restore_modes(console);
	}
	close_console(console);
}
