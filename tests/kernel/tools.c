/* What tactctl does with real devices: recording them, and calibrating a panel. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/rig.h"

#define RECORDING RIG_FOLDER "/play"
#define REPLAY TACTCTL " replay " RECORDING " --json --text --tick-rate 60"

KERNEL_TEST(recording_replays_twice_to_what_the_live_client_saw)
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

	char *first = strdup(shell(REPLAY));

	assert_int_equal(shell_status, 0);
	assert_string_equal(shell(REPLAY), first);
	free(first);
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

/* The middle of the "+" on the console, in a panel's units, once it asks for this touch. */
static bool find_mark(int number, int32_t *x, int32_t *y)
{
	uint8_t size[2]; /* rows and columns */
	char screen[32768] = "", request[32];
	int cells = open("/dev/vcs", O_RDONLY | O_CLOEXEC),
	    header = open("/dev/vcsa", O_RDONLY | O_CLOEXEC);

	assert_true(read(cells, screen, sizeof(screen) - 1) > 0);
	assert_int_equal(read(header, size, sizeof(size)), sizeof(size));
	close(cells);
	close(header);
	snprintf(request, sizeof(request), "Touch the mark (%d of 4)", number);

	const char *mark = strchr(screen, '+');

	if (!mark || !strstr(screen, request))
		return false;
	*x = (int32_t)((mark - screen) % size[1] * 4096 + 2048) / size[1];
	*y = (int32_t)((mark - screen) / size[1] * 4096 + 2048) / size[0];
	return true;
}

KERNEL_TEST(calibrate_draws_its_marks_on_the_console)
{
	static const float mirrored[] = { -1, 0, 1, 0, 1, 0 };

	daemon_start("");

	struct gadget *panel = plug(multitouch);
	pid_t calibrate =
		spawn("exec " TACTCTL " calibrate --json >" RIG_FOLDER "/result 2>/dev/tty0");

	for (int number = 1; number <= 4; number++) {
		int32_t x = 0, y = 0;

		await(find_mark(number, &x, &y));
		touch(panel, 0, 4096 - x, y);
		touch(panel, 0, -1, 0);
	}
	assert_int_equal(finish(calibrate, 0), 0);

	json_object *result = json_tokener_parse(read_text(RIG_FOLDER "/result"));
	json_object *matrix = json_object_object_get(result, "calibration");

	for (size_t i = 0; i < LENGTH(mirrored); i++)
		assert_float_equal(
			(float)json_object_get_double(json_object_array_get_idx(matrix, i)),
			mirrored[i], 0.002F);
	json_object_put(result);
}

KERNEL_TEST(calibrate_finds_the_matrix_of_a_skewed_panel_whatever_its_name)
{
	/* This panel has its axes swapped, and uses half of the range of one. */
	static const int32_t touches[][2] = {
		{ 410, 205 }, { 410, 1843 }, { 3686, 1843 }, { 3686, 205 }
	};

	struct design design = in_port(multitouch, "usb-3");

	design.name = "Bob's 15\" Panel [USB] *\\";
	daemon_start("[device]\nname = *Panel*\nrotation = 90");

	struct gadget *panel = plug(design);
	pid_t calibrate = spawn("exec " TACTCTL " calibrate >" RIG_FOLDER "/section 2>/dev/null");

	await(node_is(panel, "grabbed", "true"));
	for (size_t i = 0; i < LENGTH(touches); i++) {
		touch(panel, 0, touches[i][0], touches[i][1]);
		touch(panel, 0, -1, 0);
	}
	assert_int_equal(finish(calibrate, 0), 0);

	AUTO_FREE char *settings = NULL;

	assert_true(asprintf(&settings, "[device]\nname = *Panel*\nrotation = 90\n%s",
			     read_text(RIG_FOLDER "/section")) > 0);
	daemon_reload(settings);

	struct game *game = game_start("", 0);

	touch(panel, 0, 1024, 1024);
	await(game->contact_count == 1);
	assert_at(&game->pointer, 960, 270);
}

KERNEL_TEST(record_refuses_a_file_or_a_pipe_of_another_user)
{
	daemon_start("");
	shell("cd " RIG_FOLDER "; echo theirs >file; mkfifo pipe; chown nobody file pipe");
	assert_contains(shell(TACTCTL " record " RIG_FOLDER "/file"), "belongs to another user");
	assert_contains(shell(TACTCTL " record " RIG_FOLDER "/pipe"), "belongs to another user");
	assert_string_equal(shell("cd " RIG_FOLDER "; cat file; rm file pipe"), "theirs\n");
}
