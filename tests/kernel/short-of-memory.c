/* The daemon with real devices, again and again, with one of its own allocations failing. */
#include <signal.h>
#include <sys/wait.h>

#include "tests/kernel/rig.h"
#include "tests/support/usage.h"

#define LOG RIG_FOLDER "/log"

/* One press may be lost for want of memory, but not the device. */
static bool is_heard(struct tact *game, struct gadget *gadget, uint32_t key)
{
	tap(gadget, key);
	tact_sync(game, PATIENCE_MS);

	const struct tact_frame *frame = tact_update(game);

	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));)
		if (record->phase == TACT_PHASE_RELEASE)
			return true;
	return false;
}

static void play(pid_t tactd, struct gadget *gadget, uint32_t key)
{
	struct tact *game = tact_connect("game", 0);

	tact_capture(game, TACT_CAPTURE_EVENTS);
	await(has_exited(tactd) || is_heard(game, gadget, key));
	tact_disconnect(game);
}

KERNEL_TEST(failed_allocation_leaves_every_device_working_or_ends_the_daemon)
{
	struct gadget *keys = gadget_create(keyboard), *buttons = gadget_create(pad);
	unsigned number = 0;

	shell("udevadm settle");
	do {
		number += rounds(7, 1);

		pid_t tactd =
			spawn("FAILING_ALLOCATION=%u exec '%s/tests/daemon/failing-tactd' 2>" LOG,
			      number, BUILD_DIR);

		play(tactd, keys, KEY_LEFTSHIFT);
		play(tactd, buttons, BTN_SOUTH);

		int result = finish(tactd, SIGTERM);

		assert_true(WIFEXITED(result));
		if (WEXITSTATUS(result))
			assert_contains(daemon_log(), "memory");
	} while (!strstr(daemon_log(), "no allocation failed"));
	assert_true(number > 30);
}
