/* Long runs of a cabinet under "tactctl run": a pad with all its parts, an encoder and a scanner. */
#include <signal.h>

#include "tests/kernel/hid-pad.h"
#include "tests/kernel/run-rig.h"
#include "tests/support/usage.h"

#define SETTINGS                                         \
	"repeat-rate = 0\n"                              \
	"[device]\nport = encoder\npad2 = south:KEY_A\n" \
	"[device]\nport = scanner\nscanner = yes\nscan-pause = 10000\n"

#define REPORTS_AT_ONCE 20

static pid_t run;
static struct listener *first, *second, *typed;
static struct hid_pad *dualsense;
static struct gadget *encoder, *scanner;

struct usage {
	long descriptors, kib;
};

static struct usage usage_of(pid_t pid)
{
	return (struct usage){ count_descriptors(pid), status_number(pid, "RssAnon:") };
}

static void assert_no_growth(const char *name, pid_t pid, struct usage before)
{
	await(count_descriptors(pid) <= before.descriptors);
	fprintf(stderr, "# %s: RssAnon went from %ld to %ld kB\n", name, before.kib,
		usage_of(pid).kib);
	assert_memory_near(pid, before.kib);
}

static void start(void)
{
	users_daemon_start(SETTINGS);
	run = run_start("--players 2", "");
	first = listen_to("game/pad1");
	second = listen_to("game/pad2");
	typed = listen_to("game/keyboard");
}

static void await_devices(void)
{
	await(node_is(&dualsense->buttons, "grabbed", "true") &&
	      node_is(&dualsense->sensors, "part_of", dualsense->buttons.node) &&
	      node_is(&dualsense->touchpad, "part_of", dualsense->buttons.node));
	await_grabs();
}

static void plug_all(void)
{
	encoder = gadget_create(in_port(keyboard, "encoder"));
	scanner = gadget_create(in_port(keyboard, "scanner"));
	dualsense = hid_pad_create(DUALSENSE, 1, BUS_USB);
	await_devices();
}

static void set_buttons(bool down)
{
	dualsense->state.south = down;
	hid_pad_send(dualsense, 4000);
	set(encoder, KEY_A, down);
}

/* Leaves both players' buttons down. */
static void play(void)
{
	set_buttons(true);
	tap(scanner, KEY_7);
	tap(scanner, KEY_ENTER);
	assert_sent(first, "BTN_SOUTH=1 ");
	assert_sent(second, "BTN_SOUTH=1 ");
	assert_sent(typed, "KEY_7=1 KEY_7=0 KEY_ENTER=1 KEY_ENTER=0 ");
}

static void assert_buttons_come_up(void)
{
	assert_sent(first, "BTN_SOUTH=0 ");
	assert_sent(second, "BTN_SOUTH=0 ");
}

static void plug_play_and_unplug(void)
{
	plug_all();
	play();
	hid_pad_destroy(dualsense);
	unplug(encoder);
	unplug(scanner);
	await(node_is(&dualsense->buttons, "node", "unlisted"));
	assert_buttons_come_up();
}

RUN_TEST(hotplugs_of_whole_devices_leave_nothing_held_or_leaked)
{
	start();
	plug_play_and_unplug();

	struct usage of_daemon = usage_of(daemon_pid), of_run = usage_of(run);

	for (unsigned round = 0; round < rounds(1, 50); round++)
		plug_play_and_unplug();
	assert_no_growth("tactd", daemon_pid, of_daemon);
	assert_no_growth("run", run, of_run);
	finish(run, SIGTERM);
}

RUN_TEST(run_outlives_killed_daemons_with_nothing_held_or_leaked)
{
	start();
	plug_all();

	struct usage before = usage_of(run);

	for (unsigned round = 0; round < rounds(2, 30); round++) {
		play();
		daemon_stop(SIGKILL);
		assert_buttons_come_up();
		set_buttons(false);
		users_daemon_start(SETTINGS);
		await_devices();
	}
	assert_no_growth("run", run, before);
	finish(run, SIGTERM);
}

RUN_TEST(soak_through_run_has_exact_totals_and_flat_memory)
{
	start();

	struct gadget *pointer = plug(mouse);
	struct listener *moved = listen_to("game/mouse");

	await_grabs();

	struct usage of_daemon = usage_of(daemon_pid), of_run = usage_of(run);

	for (unsigned round = 0; round < rounds(50, 2500); round++) {
		for (int i = 0; i < REPORTS_AT_ONCE; i++)
			set(pointer, REL(REL_X), 1);
		await(total_of(moved, EV_REL, REL_X) == REPORTS_AT_ONCE);
		moved->count = 0;
	}
	assert_no_growth("tactd", daemon_pid, of_daemon);
	assert_no_growth("run", run, of_run);
	finish(run, SIGTERM);
}
