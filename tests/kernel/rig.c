#include "tests/kernel/rig.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/kernel/hid-device.h"
#include "tests/kernel/hid-pad.h"

#define RULES "/run/udev/rules.d/99-test.rules"
#define SESSIONS "/run/systemd/sessions"

pid_t daemon_pid;
int shell_status;

static pid_t children[16];
static json_object *status;

PRINTF(1, 0) static pid_t spawn_list(const char *format, va_list arguments)
{
	char command[2048];
	size_t place = 0;

	vsnprintf(command, sizeof(command), format, arguments);
	while (children[place])
		assert_true(++place < LENGTH(children));
	children[place] = fork();
	if (children[place] == 0) {
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(EXIT_FAILURE);
	}
	assert_true(children[place] > 0);
	return children[place];
}

pid_t spawn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	pid_t pid = spawn_list(format, arguments);

	va_end(arguments);
	return pid;
}

int finish(pid_t pid, int signal)
{
	int result = 0;

	kill(pid, signal);
	kill(pid, SIGCONT);
	await(waitpid(pid, &result, WNOHANG) == pid);
	for (size_t i = 0; i < LENGTH(children); i++)
		if (children[i] == pid)
			children[i] = 0;
	return result;
}

const char *shell(const char *format, ...)
{
	char command[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(command, sizeof(command), format, arguments);
	va_end(arguments);

	int result = finish(spawn("exec >" RIG_FOLDER "/output 2>&1; %s", command), 0);

	shell_status = WIFEXITED(result) ? WEXITSTATUS(result) : -1;
	return read_text(RIG_FOLDER "/output");
}

static bool fetch_status(void)
{
	AUTO_FREE char *text = NULL;

	json_object_put(status);
	status = tact_daemon_status(&text) < 0 ? NULL : json_tokener_parse(text);
	return status;
}

static const char *text_of(json_object *value)
{
	return value ? json_object_get_string(value) : "null";
}

const char *status_of(const char *pointer)
{
	json_object *value = NULL;

	await(fetch_status());
	assert_int_equal(json_pointer_get(status, pointer, &value), 0);
	return text_of(value);
}

const char *node_status(const struct gadget *gadget, const char *key)
{
	await(fetch_status());

	json_object *list = json_object_object_get(status, "devices");

	for (size_t i = 0; i < json_object_array_length(list); i++) {
		json_object *entry = json_object_array_get_idx(list, i);

		if (strcmp(text_of(json_object_object_get(entry, "node")), gadget->node) == 0)
			return text_of(json_object_object_get(entry, key));
	}
	return "unlisted";
}

bool node_is(const struct gadget *gadget, const char *key, const char *value)
{
	return strcmp(node_status(gadget, key), value) == 0;
}

static void write_settings(const char *settings)
{
	assert_int_equal(
		file_write_atomic(RIG_FOLDER "/tactd.ini", settings, strlen(settings), 0644), 0);
}

void daemon_start_under(const char *before, const char *settings)
{
	write_settings(settings);
	daemon_pid = spawn("exec %s $TACT_TACTD_PREFIX " TACTD " --verbose --config " RIG_FOLDER
			   "/tactd.ini 2>>" RIG_FOLDER "/log",
			   before);
	await(fetch_status());
}

void daemon_start(const char *settings)
{
	daemon_start_under("", settings);
}

void daemon_reload(const char *settings)
{
	write_settings(settings);
	shell(TACTCTL " reload");
	assert_int_equal(shell_status, 0);
}

void daemon_stop(int signal)
{
	pid_t pid = daemon_pid;

	daemon_pid = 0;
	assert_int_equal(finish(pid, signal), signal == SIGTERM ? 0 : signal);
}

void daemon_freeze(void)
{
	kill(daemon_pid, SIGSTOP);
	assert_int_equal(waitpid(daemon_pid, NULL, WUNTRACED), daemon_pid);
}

const char *daemon_log(void)
{
	return read_text(RIG_FOLDER "/log");
}

void pretend_x11_is_in_front(void)
{
	shell("mkdir -p " SESSIONS "; printf 'TYPE=x11\\nSEAT=seat0\\nSTATE=active\\n' >" SESSIONS
	      "/fake");
}

void set_udev_rule(const char *rule)
{
	char text[512];
	int size = snprintf(text, sizeof(text), "KERNEL==\"event*\", %s\n", rule);

	assert_int_equal(file_write_atomic(RULES, text, (size_t)size, 0644), 0);
	shell("udevadm control --reload");
}

struct gadget *await_gadget(struct gadget *gadget)
{
	await(games_have_seat() ? node_is(gadget, "grabbed", "true") :
				  node_is(gadget, "ignored", "null"));
	return gadget;
}

struct gadget *plug(struct design design)
{
	return await_gadget(gadget_create(design));
}

void unplug(struct gadget *gadget)
{
	gadget_destroy(gadget);
	await(node_is(gadget, "node", "unlisted"));
}

/* The daemon reads its devices before it closes a poll, and each sync makes it close one. */
void settle(void)
{
	games_sync();
	games_sync();
}

size_t count_of(const char *text, const char *part)
{
	size_t count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

int rig_set_up(UNUSED void **state)
{
	/* Outside the guest, these tests would type into whatever has the focus. */
	if (access("/etc/vm-job", F_OK) < 0)
		fail_msg("run these through tests/kernel/run");
	umask(0);
	mkdir(RIG_FOLDER, 0777);
	if (access(TACTD, X_OK) < 0)
		shell("install -m755 '%s/daemon/server/tactd' " TACTD, BUILD_DIR);
	setenv("TACT_SOCKET", RIG_FOLDER "/seat0", 1);
	setenv("STATE_DIRECTORY", RIG_FOLDER, 1);
	unlink(RIG_FOLDER "/players.json");
	unlink(RIG_FOLDER "/meters.json");
	unlink(RIG_FOLDER "/watch");
	return file_write_atomic(RIG_FOLDER "/log", "", 0, 0666);
}

int rig_tear_down(UNUSED void **state)
{
	int result = 0;

	games_stop();
	gadgets_destroy();
	hid_pads_destroy();
	hid_devices_destroy();
	if (daemon_pid)
		result = finish(daemon_pid, SIGTERM);
	daemon_pid = 0;
	for (size_t i = 0; i < LENGTH(children); i++)
		if (children[i])
			finish(children[i], SIGKILL);
	if (result || getenv("TACT_KERNEL_VERBOSE"))
		fputs(daemon_log(), stderr);
	if (unlink(RULES) == 0)
		shell("udevadm control --reload");
	/* The next daemon may run as another user, who could not take these over. */
	shell("rm -f " RIG_FOLDER "/seat0* " SESSIONS "/fake; udevadm settle");
	return result;
}
