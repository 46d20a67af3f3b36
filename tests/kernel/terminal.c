#include "tests/kernel/terminal.h"

#include <fcntl.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <termios.h>
#include <unistd.h>

struct terminal terminals[8];

const char *typed_on(int vt)
{
	struct terminal *terminal = &terminals[vt];
	size_t used = strlen(terminal->text);
	ssize_t got = read(terminal->fd, terminal->text + used, sizeof(terminal->text) - used - 1);

	terminal->text[used + (size_t)MAX(got, 0)] = '\0';
	return terminal->text;
}

void open_terminal(int vt)
{
	struct termios raw;
	char path[16];

	snprintf(path, sizeof(path), "/dev/tty%d", vt);
	terminals[vt] = (struct terminal){ open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) };
	assert_int_equal(tcgetattr(terminals[vt].fd, &raw), 0);
	cfmakeraw(&raw);
	tcsetattr(terminals[vt].fd, TCSAFLUSH, &raw);
	ioctl(terminals[vt].fd, KDSKBLED, 0); /* an earlier case may have left Caps Lock on */
}

int front(void)
{
	struct vt_stat state;

	assert_int_equal(ioctl(terminals[5].fd, VT_GETSTATE, &state), 0);
	return state.v_active;
}

void bring_to_front(int vt)
{
	assert_int_equal(ioctl(terminals[5].fd, VT_ACTIVATE, vt), 0);
	await(front() == vt);
}

int terminals_set_up(void **state)
{
	open_terminal(3);
	open_terminal(5);
	bring_to_front(5);
	return rig_set_up(state);
}

int terminals_tear_down(void **state)
{
	ioctl(terminals[5].fd, KDSETMODE, KD_TEXT);
	close(terminals[3].fd);
	close(terminals[5].fd);
	return rig_tear_down(state);
}

void assert_terminal_read(struct gadget *keys, int vt, const char *expected)
{
	tap(keys, KEY_DOT);
	await(strchr(typed_on(vt), '.'));
	assert_string_equal(typed_on(vt), expected);
	terminals[vt].text[0] = '\0';
}

int keyboard_mode(void)
{
	int mode = -1;

	assert_int_equal(ioctl(terminals[5].fd, KDGKBMODE, &mode), 0);
	return mode;
}
