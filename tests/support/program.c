#include "tests/support/program.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/test.h"

#define PATIENCE_MS 30000

void program_start_argv(struct program *program, const char *const *argv)
{
	int input[2], output[2];

	assert_int_equal(pipe2(input, O_CLOEXEC), 0);
	assert_int_equal(pipe2(output, O_CLOEXEC), 0);
	*program = (struct program){ .pid = fork(), .input = input[1], .output = output[0] };
	program->patience_ms = PATIENCE_MS;
	assert_true(program->pid >= 0);
	if (program->pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL); /* a failed test leaves nothing running */
		dup2(input[0], STDIN_FILENO);
		dup2(output[1], STDOUT_FILENO);
		dup2(output[1], STDERR_FILENO);
		execv(*argv, (char *const *)argv);
		_exit(127);
	}
	close(input[0]);
	close(output[1]);
}

/* False at the end of the output. */
static bool read_more(struct program *program, const char *awaited)
{
	struct pollfd output = { program->output, POLLIN };
	size_t room = sizeof(program->text) - 1 - program->size;

	if (!room || poll(&output, 1, program->patience_ms) != 1)
		assert_string_equal(program->text + program->seen, awaited);

	ssize_t count = read(program->output, program->text + program->size, room);

	program->size += (size_t)MAX(count, 0);
	return count > 0;
}

const char *program_expect(struct program *program, const char *text)
{
	const char *unseen = program->text + program->seen;

	while (!strstr(unseen, text) && read_more(program, text))
		continue;
	assert_contains(unseen, text);

	const char *found = strstr(unseen, text);

	program->seen = (size_t)(found - program->text) + strlen(text);
	return found;
}

int program_finish(struct program *program, int signal_number)
{
	int status;

	close(program->input);
	if (signal_number)
		kill(program->pid, signal_number);
	while (read_more(program, "(its end)"))
		continue;
	close(program->output);
	assert_int_equal(waitpid(program->pid, &status, 0), program->pid);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *program_run(int status, const char *const *argv)
{
	static struct program program;

	program_start_argv(&program, argv);
	if (program_finish(&program, 0) != status)
		assert_string_equal(program.text, "(the output of another exit status)");
	return program.text;
}
