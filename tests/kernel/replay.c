/* A recording of real devices, replayed with no daemon. */
#include <signal.h>

#include "tests/kernel/rig.h"

#define RECORDING RIG_FOLDER "/play"
#define REPLAY TACTCTL " replay " RECORDING " --json --text --tick-rate 60"

static void recording_replays_twice_to_what_the_live_client_saw(UNUSED void **state)
{
	daemon_start("layout = de\nrepeat-rate = 0");

	struct game *game = game_start("KEY_SPACE, PAD_SOUTH", 0);
	struct gadget *keys = plug(keyboard), *controller = plug(pad);
	pid_t recorder = spawn("exec " TACTCTL " record " RECORDING " 2>/dev/null");

	await(strstr(status_of("/clients"), "\"recording\": true"));
	tap(keys, KEY_Y);
	tap(keys, KEY_EQUAL);
	tap(keys, KEY_E);
	tap_with(keys, KEY_RIGHTALT, KEY_E);
	await(strcmp(game->text, "zé€") == 0);
	for (uint32_t i = 1; i <= 3; i++) {
		tap(controller, BTN_SOUTH);
		await(heard(game, "KEY_SPACE, PAD_SOUTH").releases == i);
	}
	assert_int_equal(finish(recorder, SIGINT), 0);
	games_stop();
	daemon_stop(SIGTERM);

	AUTO_FREE char *first = strdup(shell(REPLAY));

	assert_int_equal(shell_status, 0);
	assert_string_equal(shell(REPLAY), first);
	assert_string_equal(
		shell(REPLAY " | grep -o '\"text\":\"[^\"]*' | cut -d'\"' -f4 | tr -d '\\n'"),
		"zé€");
	assert_contains(
		shell(REPLAY
		      " --fps 1 | grep frame | grep -o 'Jump[^}]*presses\":[0-9]*' | "
		      "(sum=0; while IFS=: read -r _ _ _ n; do sum=$((sum + n)); done; echo \"<$sum>\")"),
		"<3>");
	assert_contains(shell("stat -c '<%%a>' " RECORDING), "<600>");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		kernel_test(recording_replays_twice_to_what_the_live_client_saw),
	};

	return run_kernel_tests(tests);
}
