#include "tests/kernel/run-rig.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"

#define LISTER_SCRIPT                                                                \
	"#!/bin/sh\n"                                                                \
	"find /dev/input -name 'tact-*' -printf \"$1/%f %l\\n\" | sed 's/tact-//'\n" \
	"echo \"$1 is ready\"; eval \"$2\"; exec sleep 1000\n"

static struct listener listeners[12];
static size_t listener_count;
static int cues; /* held open, so that a cue waits for its reader and no reader meets an end */

static void install_once(void)
{
	if (access(USERS_TACTCTL, X_OK) == 0)
		return;
	assert_int_equal(file_write_atomic(LISTER, LISTER_SCRIPT, strlen(LISTER_SCRIPT), 0755), 0);
	shell("mkfifo -m666 " CUE " && install -m755 " TACTCTL " " USERS_TACTCTL
	      " && install -Dm644 -t /run/udev/rules.d " SOURCE_DIR
	      "/udev/*-tact-run.rules && udevadm control --reload && udevadm trigger -w /dev/uinput");
	assert_int_equal(shell_status, 0);
}

int run_set_up(void **state)
{
	terminals_set_up(state);
	install_once();
	shell("chown kiosk /dev/tty5");
	cues = open(CUE, O_RDWR | O_CLOEXEC);
	return file_write_atomic(RUN_OUTPUT, "", 0, 0666);
}

int run_tear_down(void **state)
{
	while (listener_count)
		close(listeners[--listener_count].fd);
	close(cues);
	if (getenv("TACT_KERNEL_VERBOSE"))
		fputs(run_output(), stderr);
	return terminals_tear_down(state);
}

void users_daemon_start(const char *settings)
{
	daemon_start_under(AS_USER, settings);
}

void write_profile(const char *actions)
{
	char text[1024];
	int size = snprintf(text, sizeof(text), "{\"actions\": {%s}}", actions);

	for (char *quote = text; (quote = strchr(quote, '\''));)
		*quote = '"';
	/* Closed before it is renamed, so that run hears of one save and not of two. */
	assert_int_equal(file_write_atomic(PROFILE ".new", text, (size_t)size, 0644), 0);
	assert_int_equal(rename(PROFILE ".new", PROFILE), 0);
}

void write_script(const char *name, const char *text)
{
	shell("echo '%s' >" RIG_FOLDER "/%s", text, name);
}

#define ON_TERMINAL(command) \
	"cd " RIG_FOLDER "; exec setsid -c " AS_USER " " command " </dev/tty5 >>" RUN_OUTPUT " 2>&1"

pid_t run_spawn(const char *arguments)
{
	assert_int_equal(truncate(RUN_OUTPUT, 0), 0);
	return spawn(ON_TERMINAL(USERS_TACTCTL " run %s"), arguments);
}

pid_t login_spawn(const char *script)
{
	return spawn(ON_TERMINAL("sh -c '%s'"), script);
}

pid_t run_spawn_with_no_terminal(bool as_root, const char *arguments)
{
	return spawn("cd /; exec setsid %s " USERS_TACTCTL " run %s >>" RUN_OUTPUT " 2>&1",
		     as_root ? "" : AS_USER, arguments);
}

const char *run_output(void)
{
	return read_text(RUN_OUTPUT);
}

static bool is_ignored_for_good(const struct gadget *gadget)
{
	const char *reason = node_status(gadget, "ignored");

	return strcmp(reason, "null") != 0 && strcmp(reason, "unlisted") != 0 &&
	       strcmp(reason, "it is being opened") != 0;
}

void await_grabs(void)
{
	await(strcmp(status_of("/seat"), "null") != 0);
	for (struct gadget *gadget = NULL; (gadget = gadget_after(gadget));)
		await(node_is(gadget, "grabbed", "true") || is_ignored_for_good(gadget));
}

pid_t run_start(const char *options, const char *script)
{
	char arguments[1024];

	snprintf(arguments, sizeof(arguments), "%s -- " LISTER " game '%s'", options, script);

	pid_t pid = run_spawn(arguments);

	await(strstr(run_output(), "game is ready") || strstr(run_output(), "tactctl: cannot"));
	assert_contains(run_output(), "game is ready");
	await_grabs();
	return pid;
}

int run_status(pid_t pid)
{
	int status = finish(pid, 0);

	assert_true(WIFEXITED(status));
	return WEXITSTATUS(status);
}

struct listener *listen_to(const char *path)
{
	struct listener *listener = &listeners[listener_count++];
	char node[32] = "/dev/input/", start[64];

	snprintf(start, sizeof(start), "%s ", path);
	assert_contains(run_output(), start);

	const char *name = strstr(run_output(), start) + strlen(start);

	strncat(node, name, strcspn(name, "\n"));
	*listener = (struct listener){ open(node, O_RDWR | O_NONBLOCK | O_CLOEXEC) };
	assert_int_equal(ioctl(listener->fd, EVIOCSCLOCKID, &(int){ CLOCK_MONOTONIC }), 0);
	return listener;
}

const char *sent(struct listener *listener)
{
	static char text[16384];
	size_t length = 0;

	for (struct input_event event; read(listener->fd, &event, sizeof(event)) > 0;)
		if (event.type != EV_SYN && listener->count < LENGTH(listener->events))
			listener->events[listener->count++] = event;
	text[0] = '\0';
	for (size_t i = 0; i < listener->count && length < sizeof(text); i++) {
		const struct input_event *event = &listener->events[i];

		length += (size_t)snprintf(text + length, sizeof(text) - length, "%s=%d ",
					   libevdev_event_code_get_name(event->type, event->code),
					   event->value);
	}
	return text;
}

void assert_sent(struct listener *listener, const char *expected)
{
	uint64_t give_up_us = clock_deadline_us(PATIENCE_MS);

	await(count_of(sent(listener), "=") >= count_of(expected, "=") ||
	      clock_now_us() + US_PER_S > give_up_us);
	assert_string_equal(sent(listener), expected);
	listener->count = 0;
}

int32_t total_of(struct listener *listener, uint16_t type, uint16_t code)
{
	int32_t total = 0;

	sent(listener);
	for (size_t i = 0; i < listener->count; i++)
		if (listener->events[i].type == type && listener->events[i].code == code)
			total += listener->events[i].value;
	return total;
}

bool any_virtual_device_exists(void)
{
	return strstr(shell("cat /proc/bus/input/devices"), "Phys=tact/");
}

bool process_exists(const char *name)
{
	shell("grep -qs '^[0-9]* (%s) [^Z]' /proc/[0-9]*/stat", name);
	return shell_status == 0;
}

bool process_is_stopped(const char *name)
{
	return *shell("grep -ls '(%s) T' /proc/[0-9]*/stat", name);
}

void give_cue(void)
{
	assert_int_equal(write(cues, "\n", 1), 1);
}

void press_exit_chord(struct gadget *stick)
{
	tap_with(stick, BTN_SELECT, BTN_START);
}

void assert_nothing_is_left(void)
{
	await(!process_exists("sleep") && !process_exists("bwrap") &&
	      !process_exists("tact-run-init") && !any_virtual_device_exists());
}
