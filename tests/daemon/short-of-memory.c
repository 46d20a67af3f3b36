/* The daemon, again and again, with each of its own allocations failing in turn. */
#include <signal.h>
#include <stdio.h>

#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/usage.h"

static struct program tactd;

/* A client that is dropped for want of memory comes back by itself, and nothing stays held. */
static void play(void)
{
	struct tact *game = tact_connect("game", TACT_CONTROL);
	tact_context context = attach_one(game, "Jump", "PAD_SOUTH", PLAIN_CONTEXT);
	int pad = tact_virtual_add(game, TACT_DEVICE_PAD,
				   &(struct tact_virtual_options){ .port = "usb-1" });

	tact_capture(game, TACT_CAPTURE_EVENTS);
	update_until(game, has_exited(tactd.pid) || tact_status(game) == TACT_STATUS_FOCUSED);
	tact_virtual_control(game, pad, TACT_PAD_SOUTH, 1);
	tact_virtual_control(game, pad, TACT_PAD_SOUTH, 0);
	tact_sync(game, TEST_TIMEOUT_MS);
	assert_false(tact_held(tact_update(game), context, "Jump"));
	tact_disconnect(game);
}

TEST(failed_allocation_never_crashes_or_hangs_the_daemon)
{
	unsigned number = 0;

	daemon_set_environment();
	do {
		char text[16];

		snprintf(text, sizeof(text), "%u", ++number);
		setenv("FAILING_ALLOCATION", text, true);
		program_start(&tactd, (BUILD_DIR "/tests/daemon/failing-tactd"), "--no-devices",
			      "--config",
			      scratch_write("tactd.ini", "[device]\nport = usb-1\ndebounce = 0\n"));
		play();
		if (program_finish(&tactd, SIGTERM) != 0)
			assert_contains(tactd.text, "memory");
		assert_null(strstr(tactd.text, "Sanitizer"));
	} while (!strstr(tactd.text, "no allocation failed"));
	assert_true(number > 20);
}
