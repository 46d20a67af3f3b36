/* Devices that come, go, or misbehave, and the tools that explain them. */
#include <fcntl.h>
#include <glob.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/kernel/rig.h"

static size_t open_descriptors(void)
{
	char pattern[32];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "/proc/%d/fd/*", daemon_pid);
	assert_int_equal(glob(pattern, GLOB_NOSORT, NULL, &found), 0);

	size_t count = found.gl_pathc;

	globfree(&found);
	return count;
}

static long daemon_figure(const char *name)
{
	return strtol(shell("awk '/^%s:/ { print $2 }' /proc/%d/status", name, daemon_pid), NULL,
		      10);
}

static void plug_and_unplug(size_t count)
{
	const struct design designs[] = { keyboard, mouse, pad, multitouch, single_touch };
	struct gadget *gadgets[LENGTH(designs)];

	for (size_t done = 0; done < count; done += LENGTH(designs)) {
		for (size_t i = 0; i < LENGTH(designs); i++)
			gadgets[i] = gadget_create(designs[i]);
		for (size_t i = 0; i < LENGTH(designs); i++)
			await_gadget(gadgets[i]);
		gadgets_destroy();
		for (size_t i = 0; i < LENGTH(designs); i++)
			unplug(gadgets[i]);
	}
}

/* TACT_HOTPLUGS=500 makes it the long form. */
static void hotplugs_leak_neither_descriptors_nor_memory(UNUSED void **state)
{
	const char *wanted = getenv("TACT_HOTPLUGS");
	size_t count = wanted ? strtoul(wanted, NULL, 10) : 20;

	daemon_start("");

	struct game *game = game_start("", 0);
	size_t descriptors = open_descriptors();

	plug_and_unplug(10);

	long resident_kb = daemon_figure("RssAnon");

	plug_and_unplug(count);
	await(open_descriptors() <= descriptors);
	fprintf(stderr, "# %zu hotplugs: RssAnon went from %ld to %ld kB\n", count, resident_kb,
		daemon_figure("RssAnon"));
	assert_in_range(daemon_figure("RssAnon"), 1, resident_kb + 384);
	assert_int_equal(count_records(game, TACT_RECORD_DEVICE_REMOVED, 0, 0), count + 10);
	assert_string_equal(game->warnings, "");
}

static void device_that_goes_at_once_leaves_no_trace(UNUSED void **state)
{
	daemon_start("");

	struct game *game = game_start("KEY_A", 0);
	AUTO_FREE char *before = NULL;

	settle();
	before = strdup(status_of("/devices"));
	for (int i = 0; i < 10; i++)
		gadget_destroy(gadget_create(i % 2 ? keyboard : pad));
	shell("udevadm settle");
	await(strcmp(status_of("/devices"), before) == 0);
	assert_string_equal(status_of("/problems"), "{ }");
	tap(plug(keyboard), KEY_A);
	await(heard(game, "KEY_A").releases == 1);
}

static void shortage_of_descriptors_is_named_and_passes(UNUSED void **state)
{
	struct rlimit normal, tight;

	daemon_start("");

	struct game *game = game_start("KEY_A", 0);

	assert_int_equal(prlimit(daemon_pid, RLIMIT_NOFILE, NULL, &normal), 0);
	tight = (struct rlimit){ 8, normal.rlim_max };
	assert_int_equal(prlimit(daemon_pid, RLIMIT_NOFILE, &tight, NULL), 0);

	struct gadget *keys = gadget_create(keyboard);

	await(strstr(game->warnings, "LimitNOFILE"));
	assert_int_equal(prlimit(daemon_pid, RLIMIT_NOFILE, &normal, NULL), 0);
	tap(await_gadget(keys), KEY_A);
	await(heard(game, "KEY_A").releases == 1);
}

static void absurd_ranges_and_a_hostile_name_break_nothing(UNUSED void **state)
{
	struct design stick = pad, panel = multitouch;

	stick.name = panel.name = "\033[2J\"%s%n\\\xff\nx";
	stick.minimum = panel.minimum = -1000000000;
	stick.maximum = panel.maximum = 1000000000;
	daemon_start("");

	struct game *game = game_start("PAD_LEFT_X", 0);
	struct gadget *gadget = plug(stick);

	set(gadget, ABS(ABS_X), INT32_MAX);
	touch(plug(panel), 0, 500000000, INT32_MAX);
	await(heard(game, "PAD_LEFT_X").value == 1 && game->contact_count == 1);
	assert_near(&game->pointer, 1440, 1079.5F);
	assert_string_equal(node_status(gadget, "name"), "?[2J\"%s%n\\??x");
	assert_null(strchr(daemon_log(), '\033'));
	assert_null(strchr(shell(TACTCTL " devices"), '\033'));
}

static void power_button_is_left_alone_and_settings_ignore_live(UNUSED void **state)
{
	daemon_start("");

	struct game *game = game_start("KEY_A", 0);
	struct gadget *power =
		gadget_create((struct design){ "Power", .controls = CONTROLS(KEY_POWER) });
	struct gadget *keys = plug(keyboard);

	await(strstr(node_status(power, "ignored"), "power button"));
	set(keys, KEY_A, 1);
	await(heard(game, "KEY_A").held);
	daemon_reload("[device]\nname = keyboard\nignore = yes");
	await(!heard(game, "KEY_A").held);
	assert_edges(heard(game, "KEY_A"), 1, 1, 1);
	assert_contains(node_status(keys, "ignored"), "settings");
	daemon_reload("");
	await(heard(game, "KEY_A").held);
}

static void idle_daemon_never_wakes(UNUSED void **state)
{
	daemon_start("");
	game_start("", 0);
	tap(plug(keyboard), KEY_A);
	tap(plug(pad), BTN_SOUTH);
	set(plug(mouse), REL(REL_X), 1);

	long before = -1, after = 0;

	/* One whole quiet second must come; a daemon with any periodic timer never gives one. */
	for (int attempt = 0; attempt < 10 && before != after; attempt++) {
		before = daemon_figure("voluntary_ctxt_switches");
		pause_ms(1100);
		after = daemon_figure("voluntary_ctxt_switches");
	}
	assert_int_equal(before, after);
}

static void another_grabber_is_named_and_outlasted(UNUSED void **state)
{
	daemon_start("");

	struct gadget *keys = plug(keyboard);
	int other = open(keys->node, O_RDONLY | O_CLOEXEC);

	shell(TACTCTL " doctor");
	assert_int_equal(shell_status, 0);
	assert_int_equal(ioctl(other, EVIOCGRAB, 1), 0);
	assert_contains(shell(TACTCTL " doctor"), "another program has grabbed it");

	struct game *game = game_start("", 0);

	await(strstr(game->warnings, "another program has grabbed it"));
	assert_contains(shell(TACTCTL " doctor --json"), "another program has grabbed it");
	assert_int_equal(shell_status, 1);
	close(other);
	tap(keys, KEY_A);
	await(node_is(keys, "grabbed", "true"));
}

static void calibrate_finds_the_matrix_of_a_skewed_panel(UNUSED void **state)
{
	/* This panel has its axes swapped, and uses half of the range of one. */
	static const int32_t touches[][2] = {
		{ 410, 205 }, { 410, 1843 }, { 3686, 1843 }, { 3686, 205 }
	};

	daemon_start("[device]\nname = Panel\nrotation = 90");

	struct gadget *panel = plug(in_port(multitouch, "usb-3"));
	pid_t calibrate = spawn("exec " TACTCTL " calibrate >" RIG_FOLDER "/section 2>/dev/null");

	await(node_is(panel, "grabbed", "true"));
	for (size_t i = 0; i < LENGTH(touches); i++) {
		touch(panel, 0, touches[i][0], touches[i][1]);
		touch(panel, 0, -1, 0);
	}
	assert_int_equal(finish(calibrate, 0), 0);

	AUTO_FREE char *settings = NULL;

	assert_true(asprintf(&settings, "[device]\nname = Panel\nrotation = 90\n%s",
			     read_text(RIG_FOLDER "/section")) > 0);
	daemon_reload(settings);

	struct game *game = game_start("", 0);

	touch(panel, 0, 1024, 1024);
	await(game->contact_count == 1);
	assert_near(&game->pointer, 960, 270);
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

static void calibrate_draws_its_marks_on_the_console(UNUSED void **state)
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		kernel_test(hotplugs_leak_neither_descriptors_nor_memory),
		kernel_test(device_that_goes_at_once_leaves_no_trace),
		kernel_test(shortage_of_descriptors_is_named_and_passes),
		kernel_test(absurd_ranges_and_a_hostile_name_break_nothing),
		kernel_test(power_button_is_left_alone_and_settings_ignore_live),
		kernel_test(idle_daemon_never_wakes),
		kernel_test(another_grabber_is_named_and_outlasted),
		kernel_test(calibrate_draws_its_marks_on_the_console),
		kernel_test(calibrate_finds_the_matrix_of_a_skewed_panel),
	};

	return run_kernel_tests(tests);
}
