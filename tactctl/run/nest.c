#include "tactctl/run/nest.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdalign.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/clock.h"
#include "protocol/address.h"
#include "tactctl/run/exec.h"
#include "tactctl/run/requirements.h"
#include "tactctl/run/sandbox.h"

/* ---- Asking for a run, and starting it ---- */

/* A request is the caller's folder, with these descriptors. The standard streams come first. */
enum { PASSED_ARGUMENTS = STDERR_FILENO + 1, PASSED_ENVIRONMENT, PASSED_COUNT };

struct request_buffers {
	char folder[PATH_MAX];
	struct iovec text;
	alignas(struct cmsghdr) char rights[CMSG_SPACE(PASSED_COUNT * sizeof(int))];
};

static struct msghdr message_in(struct request_buffers *buffers)
{
	buffers->text = (struct iovec){ buffers->folder, sizeof(buffers->folder) - 1 };
	return (struct msghdr){ .msg_iov = &buffers->text,
				.msg_iovlen = 1,
				.msg_control = buffers->rights,
				.msg_controllen = sizeof(buffers->rights) };
}

bool nest_is_inside(void)
{
	return access(NEST_SOCKET, F_OK) == 0;
}

static bool send_request(int outer, char *const *arguments)
{
	struct sockaddr_un address = { AF_UNIX, NEST_SOCKET };
	int fds[PASSED_COUNT] = { 0, 1, 2, string_list_create(), string_list_create() };
	struct request_buffers buffers = { 0 };
	struct msghdr message = message_in(&buffers);
	struct cmsghdr *header = CMSG_FIRSTHDR(&message);

	*header = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(fds)),
				    .cmsg_level = SOL_SOCKET,
				    .cmsg_type = SCM_RIGHTS };
	memcpy(CMSG_DATA(header), fds, sizeof(fds));
	return getcwd(buffers.folder, buffers.text.iov_len) &&
	       string_list_add(fds[PASSED_ARGUMENTS], (const char *const *)arguments) &&
	       string_list_add(fds[PASSED_ENVIRONMENT], (const char *const *)environ) &&
	       connect(outer, (struct sockaddr *)&address, sizeof(address)) == 0 &&
	       sendmsg(outer, &message, MSG_NOSIGNAL) > 0;
}

static void send_byte(int socket, int value)
{
	send(socket, &(uint8_t){ (uint8_t)value }, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/*
 * ECONNRESET only means that the other side closed with a byte unread. What it sent can still be
 * read.
 */
static int read_byte(int socket, int otherwise)
{
	uint8_t value;
	ssize_t size = read(socket, &value, 1);

	if (size < 0 && errno == ECONNRESET)
		size = read(socket, &value, 1);
	return size == 1 ? value : otherwise;
}

int nest_ask(char *const *arguments)
{
	int outer = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	sigset_t passed = signals_block(SIGNALS(SIGINT, SIGTERM, SIGHUP));
	struct pollfd sources[] = { { outer, POLLIN },
				    { signalfd(-1, &passed, SFD_CLOEXEC), POLLIN } };

	if (!send_request(outer, arguments)) {
		cli_fail("cannot ask the run that this is under to start the program: %m");
		return STATUS_FAILED;
	}
	while (poll(sources, LENGTH(sources), -1) < 0 || !sources[0].revents) {
		struct signalfd_siginfo signal;

		if (sources[1].revents && read(sources[1].fd, &signal, sizeof(signal)) > 0)
			send_byte(outer, (int)signal.ssi_signo);
	}
	return read_byte(outer, STATUS_FAILED);
}

/* The caller's environment is for the program alone, since the nested run is outside the sandbox. */
static void become_nested_run(int caller, const struct console *console)
{
	struct request_buffers buffers = { 0 };
	struct msghdr message = message_in(&buffers);
	int fds[PASSED_COUNT], list = string_list_create();
	char vt[16];

	snprintf(vt, sizeof(vt), "%u", console->vt);
	if (recvmsg(caller, &message, MSG_CMSG_CLOEXEC) <= 0 || !CMSG_FIRSTHDR(&message) ||
	    CMSG_FIRSTHDR(&message)->cmsg_len != CMSG_LEN(sizeof(fds)))
		return;
	memcpy(fds, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof(fds));
	for (int stream = 0; stream <= STDERR_FILENO; stream++)
		dup2(fds[stream], stream);

	char **arguments = string_list_read(fds[PASSED_ARGUMENTS]);
	bool fine = arguments && chdir(buffers.folder) == 0 &&
		    string_list_add(list,
				    STRINGS("tactctl", NESTED_COMMAND, descriptor_pass(caller).text,
					    descriptor_pass(fds[PASSED_ENVIRONMENT]).text,
					    descriptor_pass(console->fd).text, vt)) &&
		    string_list_add(list, (const char *const *)arguments);
	char **command = fine ? string_list_read(list) : NULL;

	if (command)
		execv("/proc/self/exe", command);
	cli_fail("cannot start a run in %s: %m", buffers.folder);
}

/*
 * The outer side. It starts NESTED_COMMAND on its own console. Returns that pid, or -1, and
 * in "caller" the socket that waits for its exit status.
 */
static pid_t nest_accept(int listener, const struct console *console, int *caller)
{
	*caller = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

	pid_t pid = *caller < 0 ? -1 : fork();

	if (pid == 0) {
		/*
		 * Until its exec the child has the virtual devices open, so it must not outlive a
		 * killed run.
		 */
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		become_nested_run(*caller, console);
		_exit(STATUS_FAILED);
	}
	if (pid < 0 && *caller >= 0)
		close(*caller);
	return pid;
}

static void nest_send_status(int caller, int status)
{
	send_byte(caller, status);
}

/* The caller's process group, or 0 if that is this process's own. */
static pid_t nest_callers_group(int caller)
{
	struct ucred peer = { 0 };

	getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) });

	pid_t group = getpgid(peer.pid);

	return group < 0 || group == getpgrp() ? 0 : group;
}

bool nest_join_callers_group(int caller)
{
	pid_t group = nest_callers_group(caller);

	if (!group)
		return true;
	if (setpgid(0, group) < 0) {
		setpgid(0, 0);
		return false;
	}

	/* A paused group could not notice the caller's death, so have the kernel resume it then. */
	fcntl(caller, F_SETOWN, -group);
	fcntl(caller, F_SETSIG, SIGCONT);
	fcntl(caller, F_SETFL, O_ASYNC);
	return true;
}

int nest_read_signal(int caller)
{
	return read_byte(caller, SIGKILL);
}

/* ---- A front end's games ---- */

void games_start(struct games *games, int listener, const struct console *console)
{
	struct game game = { .start_us = clock_now_us() };

	if (!games->count) {
		games->console = *console;
		console_save_modes(&games->console);
	}
	game.pid = nest_accept(listener, console, &game.caller);
	if (game.pid < 0)
		return;
	game.group = nest_callers_group(game.caller);
	games->running[games->count++] = game;
}

/* The group may be stopped: by a front end that pauses its game, or for using the terminal. */
static void resume(const struct game *game)
{
	if (game->group)
		killpg(game->group, SIGCONT);
}

void games_note_exit(struct games *games, pid_t pid, int status)
{
	for (size_t i = 0; i < games->count; i++) {
		struct game *game = &games->running[i];

		if (game->pid != pid)
			continue;
		game->end_us = clock_now_us();
		games->ended[games->ended_count++ % MAX_GAMES] = *game;
		if (games->count == 1)
			console_restore_modes(&games->console);
		nest_send_status(game->caller, status);
		close(game->caller);
		resume(game);
		array_remove(games->running, &games->count, i, sizeof(*game));
		return;
	}
}

void games_signal(const struct games *games, int signal)
{
	for (size_t i = 0; i < games->count; i++) {
		kill(games->running[i].pid, signal);
		resume(&games->running[i]);
	}
}

/*
 * A game's own run may have reserved the same chord, and have ended before the front end's run
 * hears it. So the time of the press decides whose it was.
 */
bool games_take_chord(const struct games *games, uint64_t pressed_us)
{
	for (const struct game *game = games->ended; game < games->ended + MAX_GAMES; game++)
		if (game->start_us <= pressed_us && pressed_us < game->end_us)
			return true;
	for (size_t i = games->count; i-- > 0;) {
		const struct game *game = &games->running[i];

		if (game->start_us > pressed_us)
			continue;
		sigqueue(game->pid, CHORD_SIGNAL,
			 (union sigval){ .sival_int = (int)(uint32_t)pressed_us });
		resume(game);
		return true;
	}
	return false;
}

/* A signal has room for the time's low 32 bits, which place it within 35 minutes of now. */
uint64_t games_chord_time(int value)
{
	uint64_t now_us = clock_now_us();

	return now_us + (uint64_t)(int32_t)((uint32_t)value - (uint32_t)now_us);
}
