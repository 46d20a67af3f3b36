/* Devices that come, go, or misbehave. */
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/kernel/rig.h"
#include "tests/support/usage.h"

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

KERNEL_TEST(hotplugs_leak_neither_descriptors_nor_memory)
{
	size_t count = rounds(20, 500);

	daemon_start("");

	struct game *game = game_start("", 0);
	long descriptors = count_descriptors(daemon_pid);

	plug_and_unplug(10);

	long resident_kb = status_number(daemon_pid, "RssAnon:");

	plug_and_unplug(count);
	await(count_descriptors(daemon_pid) <= descriptors);
	fprintf(stderr, "# %zu hotplugs: RssAnon went from %ld to %ld kB\n", count, resident_kb,
		status_number(daemon_pid, "RssAnon:"));
	assert_in_range(status_number(daemon_pid, "RssAnon:"), 1, resident_kb + 384);
	settle();
	assert_int_equal(count_records(game, TACT_RECORD_DEVICE_REMOVED, 0, 0), count + 10);
	assert_string_equal(game->warnings, "");
}

KERNEL_TEST(each_node_is_opened_once_and_has_one_reader)
{
	const struct {
		struct design design;
		const char *reader;
	} cases[] = {
		{ keyboard, "libinput" }, { mouse, "libinput" },    { multitouch, "libinput" },
		{ pad, "libevdev" },	  { joystick, "libevdev" }, { single_touch, "libevdev" },
	};

	daemon_start("");
	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct gadget *gadget = plug(cases[i].design);

		assert_string_equal(node_status(gadget, "reader"), cases[i].reader);
		assert_string_equal(
			shell("find /proc/%d/fd -lname %s -printf x", daemon_pid, gadget->node),
			"x");
	}
}

KERNEL_TEST(device_that_goes_at_once_leaves_no_trace)
{
	daemon_start("");

	struct game *game = game_start("KEY_A", 0);
	AUTO_FREE char *before = NULL;

	await(!strstr(status_of("/devices"), "\"grabbed\": false, \"ignored\": null"));
	before = strdup(status_of("/devices"));
	for (int i = 0; i < 10; i++)
		gadget_destroy(gadget_create(i % 2 ? keyboard : pad));
	shell("udevadm settle");
	await(strcmp(status_of("/devices"), before) == 0);
	assert_string_equal(status_of("/problems"), "{ }");
	tap(plug(keyboard), KEY_A);
	await(heard(game, "KEY_A").releases == 1);
}

KERNEL_TEST(shortage_of_descriptors_is_named_and_passes)
{
	struct rlimit normal, tight;

	daemon_start("");

	struct game *game = game_start("KEY_A", 0);

	assert_int_equal(prlimit(daemon_pid, RLIMIT_NOFILE, NULL, &normal), 0);
	tight = (struct rlimit){ 8, normal.rlim_max };
	assert_int_equal(prlimit(daemon_pid, RLIMIT_NOFILE, &tight, NULL), 0);

	struct gadget *keys = gadget_create(keyboard);

	await(strstr(game->warnings, "raise the limit on open files"));
	assert_int_equal(prlimit(daemon_pid, RLIMIT_NOFILE, &normal, NULL), 0);
	tap(await_gadget(keys), KEY_A);
	await(heard(game, "KEY_A").releases == 1);
}

KERNEL_TEST(absurd_ranges_and_a_hostile_name_break_nothing)
{
	struct design stick = pad, panel = multitouch;

	stick.name = panel.name = "\033[2J\"%s%n\\\xff\nx";
	stick.minimum = panel.minimum = -1000000000;
	stick.maximum = panel.maximum = 1000000000;
	daemon_start("");

	struct game *game = game_start("PAD_LEFT_X", 0);
	struct gadget *gadget = plug(stick), *declined = plug(panel);

	set(gadget, ABS(ABS_X), INT32_MAX);
	touch(declined, 0, 500000000, INT32_MAX);
	await(heard(game, "PAD_LEFT_X").value == 1 && game->contact_count == 1);
	assert_at(&game->pointer, 1440, 1079.5F);
	assert_string_equal(node_status(declined, "reader"), "libevdev");
	assert_string_equal(node_status(gadget, "name"), "?[2J\"%s%n\\??x");
	assert_null(strchr(daemon_log(), '\033'));
	assert_null(strchr(shell(TACTCTL " devices"), '\033'));
}

KERNEL_TEST(power_button_is_left_alone_and_settings_ignore_live)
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

KERNEL_TEST(idle_daemon_never_wakes)
{
	daemon_start("");
	game_start("", 0);
	tap(plug(keyboard), KEY_A);
	tap(plug(pad), BTN_SOUTH);
	set(plug(mouse), REL(REL_X), 1);

	long before = -1, after = 0;

	/* One whole quiet second must come; a daemon with any periodic timer never gives one. */
	for (int attempt = 0; attempt < 10 && before != after; attempt++) {
		before = status_number(daemon_pid, "voluntary_ctxt_switches:");
		pause_ms(1100);
		after = status_number(daemon_pid, "voluntary_ctxt_switches:");
	}
	assert_int_equal(before, after);
}

KERNEL_TEST(another_grabber_is_named_and_outlasted)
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

KERNEL_TEST(warning_about_a_device_goes_with_it)
{
	daemon_start("");

	struct gadget *keys = plug(keyboard);
	int other = open(keys->node, O_RDONLY | O_CLOEXEC);

	assert_int_equal(ioctl(other, EVIOCGRAB, 1), 0);

	struct game *game = game_start("", 0);

	await(strstr(game->warnings, "another program has grabbed it"));
	unplug(keys);
	close(other);
	assert_string_equal(status_of("/problems"), "{ }");
}

KERNEL_TEST(verbose_log_says_why_a_node_has_its_kind_and_when_it_is_grabbed)
{
	daemon_start("");

	struct game *game = game_start("", 0);

	tap(plug(keyboard), KEY_Q);
	await(strcmp(game->text, "q") == 0);
	await(strstr(daemon_log(), ": grabbed"));
	assert_contains(daemon_log(),
			"(Keyboard): of the kind \"keyboard\", since it has keys to type");
	assert_null(strstr(daemon_log(), "KEY_"));
}
