#include "tactctl/run/sandbox.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tactctl/run/descriptors.h"
#include "tactctl/run/needs.h"
#include "tactctl/run/retroarch.h"
#include "tactctl/run/view.h"
#include "tactctl/run/words.h"

/* The first process is this same program, by a descriptor, since its path may be out of reach. */
static char **make_command(int arguments, int lifeline, int listener,
			   const struct sandbox_plan *plan)
{
	int list = words_create(), self = open("/proc/self/exe", O_PATH);
	char self_path[32];

	snprintf(self_path, sizeof(self_path), "/proc/self/fd/%d", self);

	bool fine = words_add(list,
			      WORDS(BUBBLEWRAP, "--args", descriptor_pass(arguments).text,
				    self_path, INIT_COMMAND, descriptor_pass(self).text,
				    descriptor_pass(lifeline).text, descriptor_pass(listener).text,
				    plan->is_nested ? "nested" : PLACE_OUTERMOST)) &&
		    words_add(list, (const char *const *)plan->command);

	return fine ? words_read(list) : NULL;
}

bool sandbox_start(struct sandbox *sandbox, const struct sandbox_plan *plan,
		   const struct outputs *outputs, const struct layout_names *layout)
{
	int ends[2];
	char ready;

	sandbox->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (sandbox->listener < 0 ||
	    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0 ||
	    (sandbox->pid = fork()) < 0) {
		cli_fail("cannot start the sandbox: %m");
		return false;
	}
	if (sandbox->pid == 0) {
		int arguments = words_create();
		bool fine =
			view_add_devices(arguments, outputs) &&
			retroarch_add_pad_file(arguments, plan->environment) &&
			view_add_environment(arguments, plan->environment, layout) &&
			(!plan->has_own_session || words_add(arguments, WORDS("--new-session"))) &&
			words_add(arguments,
				  WORDS("--unshare-pid", "--as-pid-1", "--proc", "/proc"));
		char **words =
			fine ? make_command(arguments, ends[1], sandbox->listener, plan) : NULL;

		if (words)
			execvp(BUBBLEWRAP, words);
		cli_fail("cannot start " BUBBLEWRAP ": %m");
		_exit(STATUS_FAILED);
	}
	close(ends[1]);
	sandbox->lifeline = ends[0];
	if (read(sandbox->lifeline, &ready, 1) == 1)
		return true;
	waitpid(sandbox->pid, NULL, 0);
	cli_fail("bubblewrap could not make the sandbox; " SANDBOX_CURE);
	return false;
}

void sandbox_terminate(const struct sandbox *sandbox)
{
	send(sandbox->lifeline, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void sandbox_kill(const struct sandbox *sandbox)
{
	shutdown(sandbox->lifeline, SHUT_RDWR);
}
