/*
 * tactd's parent on a machine without systemd. It starts tactd again whenever that ends, and holds
 * its devices in between, as systemd's store of descriptors does and by the same messages.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "common/clock.h"
#include "common/file.h"
#include "protocol/address.h"

#define MAX_STORED 512
#define NAME_SIZE 28

/* When no daemon has been up for this long, the console gets its keyboard back. */
#define GIVE_UP_US (5 * US_PER_S)

/* A daemon that is not yet up may be waiting for its game. */
#define START_LIMIT_US (30 * US_PER_S)
#define END_LIMIT_US (10 * US_PER_S)

/* A daemon that comes up and then crashes within this time has failed too. */
#define SHORT_LIFE_US (3 * US_PER_S)

/* How long a daemon that is up may leave its loop standing, unless WATCHDOG_USEC says. */
#define WATCHDOG_USEC "10000000"

#define RETRY_US (100 * US_PER_MS)
#define SLOW_RETRY_US US_PER_S

static const char help[] =
	"usage: tactd-keeper COMMAND [ARGUMENT...]\n\n"
	"Runs tactd, starts it again when it ends, and keeps its devices grabbed in between.\n"
	"COMMAND is tactd, or a script that ends by executing it.\n\n"
	"SIGUSR1 restarts tactd, SIGHUP reloads its settings, and SIGTERM stops both.\n";

struct parent {
	char **command;
	char state_path[PATH_MAX];
	int messages, signals;
	sigset_t first_mask;
	struct stored {
		int fd;
		char name[NAME_SIZE];
	} stored[MAX_STORED];
	size_t count;
	pid_t daemon; /* the present one, or the last */
	bool is_running, is_ending; /* the daemon; it is ending once it has been told to */
	bool is_stopping; /* the keeper */
	uint64_t started_us;
	uint64_t watchdog_us; /* 0 for no limit */
	uint64_t hung_us; /* when the daemon counts as hung unless it is heard from, or NEVER */
	uint64_t down_since_us; /* when the last good daemon ended, or else the first; or NEVER */
	uint64_t due_us; /* of the next start, or the next look at the daemon that runs */
};

/* ---- The store ---- */

static void drop(struct parent *parent, const char *name)
{
	for (size_t i = parent->count; i-- > 0;) {
		if (name && strcmp(parent->stored[i].name, name) != 0)
			continue;
		close(parent->stored[i].fd);
		array_remove(parent->stored, &parent->count, i, sizeof(*parent->stored));
	}
}

/* Anyone can send to the socket, so only the daemon's messages count. False if there is none. */
static bool take_message(struct parent *parent)
{
	alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred)) + CMSG_SPACE(64)];
	char text[256] = "", name[NAME_SIZE] = "";
	struct msghdr message = {
		.msg_iov = &(struct iovec){ text, sizeof(text) - 1 },
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control),
	};
	struct ucred sender = { 0 };

	if (recvmsg(parent->messages, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0)
		return false;

	bool stores = sscanf(text, "FDSTORE=1 FDNAME=%27[^:\n]", name) == 1;

	/* The kernel puts the credentials first. */
	for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part;
	     part = CMSG_NXTHDR(&message, part)) {
		size_t size = part->cmsg_len - CMSG_LEN(0);

		if (part->cmsg_type == SCM_CREDENTIALS)
			memcpy(&sender, CMSG_DATA(part), sizeof(sender));
		for (size_t i = 0; part->cmsg_type == SCM_RIGHTS && i < size; i += sizeof(int)) {
			struct stored item;

			memcpy(&item.fd, CMSG_DATA(part) + i, sizeof(int));
			memcpy(item.name, name, sizeof(name));
			if (stores && sender.pid == parent->daemon && parent->count < MAX_STORED)
				parent->stored[parent->count++] = item;
			else
				close(item.fd);
		}
	}
	if (sender.pid == parent->daemon && sscanf(text, "FDSTOREREMOVE=1 FDNAME=%27s", name) == 1)
		drop(parent, name);
	if (sender.pid == parent->daemon && parent->watchdog_us && strcmp(text, "WATCHDOG=1") == 0)
		parent->hung_us = clock_now_us() + parent->watchdog_us;
	return true;
}

/* In the child: lays the descriptors out from 3 on, as sd_listen_fds(3) describes. */
static void pass_stored(struct parent *parent)
{
	char names[MAX_STORED * NAME_SIZE] = "", number[24];
	int first = STDERR_FILENO + 1, end = first + (int)parent->count;
	size_t length = 0;

	for (struct stored *item = parent->stored; item < parent->stored + parent->count; item++)
		if (item->fd < end)
			item->fd = fcntl(item->fd, F_DUPFD_CLOEXEC, end);
	for (size_t i = 0; i < parent->count; i++) {
		dup2(parent->stored[i].fd, first + (int)i);
		length += (size_t)snprintf(names + length, sizeof(names) - length, "%s%s",
					   i ? ":" : "", parent->stored[i].name);
	}
	setenv("LISTEN_FDNAMES", names, true);
	snprintf(number, sizeof(number), "%zu", parent->count);
	setenv("LISTEN_FDS", number, true);
	snprintf(number, sizeof(number), "%d", getpid());
	setenv("LISTEN_PID", number, true);
}

/* ---- The daemon ---- */

static void start_daemon(struct parent *parent)
{
	pid_t pid = fork();

	if (pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		sigprocmask(SIG_SETMASK, &parent->first_mask, NULL);
		pass_stored(parent);
		execvp(parent->command[0], parent->command);
		fprintf(stderr, "tactd-keeper: cannot run %s: %s\n", parent->command[0],
			strerror(errno));
		_exit(EXIT_FAILURE);
	}
	parent->is_running = pid > 0;
	parent->daemon = pid > 0 ? pid : parent->daemon;
	parent->is_ending = false;
	parent->hung_us = NEVER;
	parent->started_us = clock_now_us();
	parent->due_us = parent->started_us + SLOW_RETRY_US;
}

struct state {
	bool is_this_daemons, is_always_locked;
};

/* The file has "up" or "always", and the pid, of the last daemon that came up. */
static struct state read_state(const struct parent *parent)
{
	AUTO_FREE char *text = NULL;
	char word[8];
	size_t size;
	int length = 0;

	if (file_read(parent->state_path, 64, &text, &size) < 0 ||
	    sscanf(text, "%7s%n", word, &length) != 1)
		return (struct state){ 0 };
	return (struct state){ strtol(text + length, NULL, 10) == parent->daemon,
			       strcmp(word, "always") == 0 };
}

/* A daemon that hangs as it starts or ends would keep its devices grabbed and unread. */
static void check_daemon(struct parent *parent)
{
	uint64_t now_us = clock_now_us();

	parent->due_us = NEVER;
	if (!parent->is_ending && read_state(parent).is_this_daemons)
		return;
	if (parent->is_ending || (parent->count && now_us > parent->started_us + START_LIMIT_US))
		kill(parent->daemon, SIGKILL);
	else
		parent->due_us = now_us + SLOW_RETRY_US;
}

/* The keeper may have been held up too, so it first reads what waits. */
static void kill_if_hung(struct parent *parent)
{
	while (clock_now_us() >= parent->hung_us && take_message(parent))
		continue;
	if (clock_now_us() < parent->hung_us)
		return;
	parent->hung_us = NEVER;
	if (!parent->is_running || parent->is_ending)
		return;
	fputs("tactd-keeper: tactd has hung, so it is killed and started again\n", stderr);
	kill(parent->daemon, SIGKILL);
}

static void plan_next_start(struct parent *parent, int status)
{
	struct state state = read_state(parent);
	uint64_t now_us = clock_now_us();
	bool was_ended = parent->is_ending || status == 0 ||
			 (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

	if (state.is_this_daemons && (was_ended || now_us >= parent->started_us + SHORT_LIFE_US)) {
		parent->down_since_us = parent->due_us = now_us;
		return;
	}
	parent->down_since_us = MIN(parent->down_since_us, now_us);

	/* One that was told to end while it waited for its game has not failed. */
	bool gives_up = !parent->is_ending && now_us >= parent->down_since_us + GIVE_UP_US;

	parent->due_us = parent->started_us + (gives_up ? SLOW_RETRY_US : RETRY_US);
	if (gives_up && parent->count && !state.is_always_locked) {
		drop(parent, NULL);
		fputs("tactd-keeper: tactd does not come back, so its devices are let go\n",
		      stderr);
	}
}

static void end_daemon(struct parent *parent)
{
	kill(parent->daemon, SIGTERM);
	if (!parent->is_ending)
		parent->due_us = clock_now_us() + END_LIMIT_US;
	parent->is_ending = true;
}

static void take_signal(struct parent *parent)
{
	struct signalfd_siginfo signal;
	int status;

	if (read(parent->signals, &signal, sizeof(signal)) < 0)
		return;
	parent->is_stopping |= signal.ssi_signo == SIGTERM || signal.ssi_signo == SIGINT;
	if (!parent->is_running || signal.ssi_signo == SIGPIPE)
		return;
	if (signal.ssi_signo == SIGHUP) {
		kill(parent->daemon, SIGHUP);
	} else if (signal.ssi_signo != SIGCHLD) {
		end_daemon(parent);
	} else if (waitpid(parent->daemon, &status, WNOHANG) > 0) {
		parent->is_running = false;
		while (take_message(parent))
			continue;
		plan_next_start(parent, status);
	}
}

static void keep(struct parent *parent)
{
	struct pollfd watched[] = { { parent->messages, POLLIN, 0 },
				    { parent->signals, POLLIN, 0 } };

	while (parent->is_running || !parent->is_stopping) {
		if (clock_now_us() >= parent->due_us && parent->is_running)
			check_daemon(parent);
		else if (clock_now_us() >= parent->due_us)
			start_daemon(parent);
		poll(watched, LENGTH(watched),
		     clock_remaining_ms(MIN(parent->due_us, parent->hung_us)));
		take_message(parent);
		take_signal(parent);
		kill_if_hung(parent);
	}
}

/* ---- Setting up ---- */

static bool open_messages(struct parent *parent)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t size = sizeof(address) - 1;

	/* With no name given, the kernel picks an abstract one. */
	parent->messages = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (parent->messages < 0 ||
	    setsockopt(parent->messages, SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int)) < 0 ||
	    bind(parent->messages, (struct sockaddr *)&address, sizeof(sa_family_t)) < 0 ||
	    getsockname(parent->messages, (struct sockaddr *)&address, &size) < 0)
		return false;
	address.sun_path[0] = '@';
	if (setenv("WATCHDOG_USEC", WATCHDOG_USEC, false) < 0)
		return false;

	const char *limit = getenv("WATCHDOG_USEC");

	parent->watchdog_us = limit ? strtoull(limit, NULL, 10) : 0;
	return unsetenv("WATCHDOG_PID") == 0 &&
	       setenv("NOTIFY_SOCKET", address.sun_path, true) == 0;
}

static bool open_signals(struct parent *parent)
{
	/* SIGPIPE is here so that the keeper outlives the reader of its log. */
	static const int numbers[] = { SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGPIPE };
	sigset_t signals;

	sigemptyset(&signals);
	for (size_t i = 0; i < LENGTH(numbers); i++)
		sigaddset(&signals, numbers[i]);
	sigprocmask(SIG_BLOCK, &signals, &parent->first_mask);
	parent->signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
	return parent->signals >= 0;
}

static bool name_state_file(struct parent *parent)
{
	struct sockaddr_un addresses[MAX_ADDRESSES];

	errno = ENAMETOOLONG;
	if (socket_addresses(addresses, false) < 0)
		return false;
	snprintf(parent->state_path, sizeof(parent->state_path), "%s.keeper",
		 addresses[0].sun_path);
	return setenv(KEEPER_VARIABLE, parent->state_path, true) == 0;
}

int main(UNUSED int argc, char **argv)
{
	struct parent parent = { .hung_us = NEVER, .down_since_us = NEVER };

	parent.command = argv + 1;
	if (!parent.command[0] || argv[1][0] == '-') {
		bool is_asked_for = argv[1] && strcmp(argv[1], "--help") == 0;

		fputs(help, is_asked_for ? stdout : stderr);
		return is_asked_for ? EXIT_SUCCESS : 2;
	}
	if (!open_messages(&parent) || !open_signals(&parent) || !name_state_file(&parent)) {
		fprintf(stderr, "tactd-keeper: cannot start: %s\n", strerror(errno));
		return EXIT_FAILURE;
	}
	keep(&parent);
	return EXIT_SUCCESS;
}
