/* Input goes on while the daemon's log or its reload is stuck. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

static struct program tactd;
static struct tact *game;
static int keyboard;

/* Its log is a pipe that is read only when the test asks. */
static int start(UNUSED void **state)
{
	daemon_set_environment();
	setenv("XKB_CONFIG_EXTRA_PATH", scratch_path(""), true);
	/* xkbcommon 1.5 leaks the name of each file that it looks for there in vain. */
	setenv("ASAN_OPTIONS", "detect_leaks=0", true);
	program_start(&tactd, TACTD, "--no-devices", "--verbose", "--config",
		      scratch_write("slow.ini", ""));
	program_expect(&tactd, "listening");
	game = tact_connect("game", TACT_CONTROL);
	keyboard = tact_virtual_add(game, TACT_DEVICE_KEYBOARD, NULL);
	tact_capture(game, TACT_CAPTURE_TEXT);
	return tact_sync(game, TEST_TIMEOUT_MS);
}

static int stop(UNUSED void **state)
{
	tact_disconnect(game);
	return program_finish(&tactd, SIGTERM);
}

static void assert_key_arrives(void)
{
	tact_virtual_control(game, keyboard, KEY_A, 1);
	tact_virtual_control(game, keyboard, KEY_A, 0);
	update_until(game, tact_typed(frame, WHOLE_GAME, KEY_A));
}

#define SLOW_TEST(name) TEST_WITH(name, start, stop)

SLOW_TEST(log_that_nobody_reads_blocks_no_input)
{
	int pipe_size = fcntl(tactd.output, F_SETPIPE_SZ, 4096);

	assert_true(pipe_size > 0);
	/* Each round logs about 100 bytes, so this is well past what the pipe and the daemon hold. */
	for (int round = 0; round < 1500; round++) {
		tact_virtual_remove(game, tact_virtual_add(game, TACT_DEVICE_MOUSE, NULL));
		if (round % 50 == 0)
			assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);
		tact_update(game);
	}
	assert_key_arrives();
	program_expect(&tactd, "device 500 has gone");
	run_tactctl(0, "reload");
	program_expect(&tactd, "lines were dropped while the log was blocked");
}

/* Opening a pipe waits for its other end, so compiling this layout takes as long as the test likes. */
SLOW_TEST(reload_that_is_stuck_on_a_layout_blocks_no_input)
{
	static struct program reload;
	const char *layouts[] = { scratch_path("symbols/first"), scratch_path("symbols/second") };
	int writer = -1;

	mkdir(scratch_path("symbols"), 0700);
	assert_true(mkfifo(layouts[0], 0600) == 0 && mkfifo(layouts[1], 0600) == 0);
	scratch_write("slow.ini",
		      "[device]\nname = a\nlayout = first\n[device]\nname = b\nlayout = second\n");
	program_start(&reload, TACTCTL, "reload");
	update_until(game, (writer = open(layouts[0], O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
	unlink(layouts[0]);
	close(writer);
	assert_key_arrives();
	update_until(game, (writer = open(layouts[1], O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
	unlink(layouts[1]);
	close(writer);
	program_expect(&reload, "slow.ini:3");
	assert_int_equal(program_finish(&reload, 0), 1);
}
