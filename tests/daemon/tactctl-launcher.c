/* The subcommands that inspect the daemon or stand in for a launcher, and how they stop. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/daemon/tactctl.h"
#include "tests/support/usage.h"

static struct program game, launcher, devices;

static void start_game(void)
{
	program_start(&game, TACTCTL, "watch", "--json", "--text");
	program_expect(&game, FOCUSED);
}

GERMAN_TEST(pinned_seat_goes_only_to_whom_it_is_handed)
{
	char pid[16];

	program_start(&launcher, TACTCTL, "pin");
	program_expect(&launcher, "ready\n");
	program_start(&game, TACTCTL, "watch", "--json");
	program_expect(&game, "pinned");
	snprintf(pid, sizeof(pid), "%d", game.pid);
	run_tactctl(0, "hand", "--pid", pid);
	program_expect(&game, FOCUSED);
	assert_contains(run_tactctl(1, "hand", "--client", "99999"), "no client");
	assert_int_equal(program_finish(&launcher, SIGINT), 0);
	assert_int_equal(program_finish(&game, SIGTERM), 0);
}

GERMAN_TEST(reserved_chord_is_printed_and_kept_from_the_game)
{
	start_game();
	program_start(&launcher, TACTCTL, "reserve", "--json", "KEY_5", "PAD_BACK+PAD_START");
	program_expect(&launcher, "{\"type\":\"ready\"}\n");
	run_tactctl(0, "inject", "type", "556", "tap", "PAD_START+PAD_BACK");
	program_expect(&launcher, "{\"type\":\"reserved\",\"chord\":\"KEY_5\"}\n"
				  "{\"type\":\"reserved\",\"chord\":\"KEY_5\"}\n"
				  "{\"type\":\"reserved\",\"chord\":\"PAD_BACK+PAD_START\"}\n");
	program_expect(&game, "\"text\":\"6\"");
	assert_int_equal(program_finish(&launcher, SIGTERM), 0);
	assert_int_equal(program_finish(&game, SIGTERM), 0);
}

GERMAN_TEST(idle_reports_each_change)
{
	assert_string_equal(run_tactctl(0, "idle", "10", "--once"), "ready\nidle\n");
	program_start(&launcher, TACTCTL, "idle", "--json", "1000");
	program_expect(&launcher, "{\"type\":\"idle\",\"idle\":true}\n");
	run_tactctl(0, "inject", "tap", "KEY_A");
	program_expect(&launcher, "{\"type\":\"idle\",\"idle\":false}\n");
	assert_int_equal(program_finish(&launcher, SIGTERM), 0);
}

GERMAN_TEST(idle_runs_its_stages_in_order_and_always_leaves_the_screen_awake)
{
	start_game();
	program_start(&launcher, TACTCTL, "idle", "--wake", "echo awake", "300", "echo dim; exit 3",
		      "900", "echo blank; sleep 1000");
	program_expect(&launcher, "ready\n");
	program_expect(&launcher, "idle\ndim\n");
	program_expect(&launcher, "blank\n");
	assert_contains(launcher.text, "\"echo dim; exit 3\" failed with status 3");
	run_tactctl(0, "inject", "tap", "KEY_A", "tap", "KEY_B");
	program_expect(&launcher, "active\nawake\n");
	program_expect(&game, "\"text\":\"b\"");
	program_expect(&launcher, "blank\n");
	kill(launcher.pid, SIGTERM);
	program_expect(&launcher, "awake\n");
	assert_int_equal(program_finish(&launcher, 0), 0);
	assert_int_equal(program_finish(&game, SIGTERM), 0);
	assert_contains(run_tactctl(2, "idle", "500", "dim", "400", "blank"), "must be later");
	assert_contains(run_tactctl(2, "idle", "500", "dim", "600"), "has no command");
}

static void start_devices(void)
{
	start_game();
	program_start(&devices, TACTCTL, "inject", "--name", "Test rig");
	dprintf(devices.input, "axis PAD_LEFT_X -0.5; press KEY_Q; text secret\n");
	program_expect(&game, "t\",\"dropped\""); /* the word may be split between frames */
}

static void stop_devices(void)
{
	assert_int_equal(program_finish(&devices, 0), 0);
	assert_int_equal(program_finish(&game, SIGTERM), 0);
}

GERMAN_TEST(status_and_devices_show_clients_and_players)
{
	start_devices();
	assert_contains(run_tactctl(0, "status"), "tactctl watch (pid ");
	assert_contains(run_tactctl(0, "status", "--json"), "\"name\":\"tactctl watch\"");
	assert_contains(run_tactctl(0, "devices"), "Test rig");

	const char *json = run_tactctl(0, "devices", "--json");
	char id[16];

	assert_int_equal(sscanf(json, "[{\"id\":%15[0-9]", id), 1);
	run_tactctl(0, "assign", id, "7");
	assert_contains(run_tactctl(0, "devices", "--json"), "\"player\":7");
	assert_contains(run_tactctl(1, "assign", "9999", "1"), "no device 9999");
	run_tactctl(0, "forget-players");
	run_tactctl(0, "reload");
	stop_devices();
}

GERMAN_TEST(top_draws_a_pad_and_shows_nothing_typed)
{
	struct program top;

	start_devices();
	setenv("TERM", "linux", 1);
	setenv("TACTCTL", TACTCTL, 1);
	program_start(&top, "/usr/bin/script", "-qec", "\"$TACTCTL\" top", "/dev/null");
	program_expect(&top, "tactctl watch");
	program_expect(&top, "Test rig");
	dprintf(top.input, "p");
	program_expect(&top, "-0.50");
	dprintf(top.input, "q");
	assert_int_equal(program_finish(&top, 0), 0);
	assert_null(strstr(top.text, "secret"));
	assert_null(strstr(top.text, "KEY_Q"));
	stop_devices();
	assert_null(strstr(game.text, UNFOCUSED));
}

GERMAN_TEST(swallowing_with_no_seat_holder_gets_a_warning)
{
	struct program alone, beside_a_game;

	program_start(&alone, TACTCTL, "idle", "--swallow", "60000");
	program_expect(&alone, "warning: nothing can be swallowed: no client has the seat");
	program_expect(&alone, "ready\n");
	assert_int_equal(program_finish(&alone, SIGTERM), 0);

	struct tact *holder = tact_connect("game", 0);

	assert_int_equal(tact_sync(holder, TEST_TIMEOUT_MS), 0);
	program_start(&beside_a_game, TACTCTL, "idle", "--swallow", "20");
	program_expect(&beside_a_game, "ready\nidle\n");
	assert_null(strstr(beside_a_game.text, "warning"));
	tact_disconnect(holder);
	run_tactctl(0, "inject", "tap KEY_A");
	program_expect(&beside_a_game, "warning: nothing can be swallowed");
	assert_int_equal(program_finish(&beside_a_game, SIGTERM), 0);
}

static struct program program;

/* Returns its wait status. Nothing is read meanwhile. */
static int await_end(void)
{
	uint64_t deadline_us = clock_deadline_us(TEST_TIMEOUT_MS);
	int status;

	for (; !has_exited(program.pid); poll(NULL, 0, 1))
		assert_true(clock_remaining_ms(deadline_us));
	assert_int_equal(waitpid(program.pid, &status, 0), program.pid);
	close(program.input);
	return status;
}

static void assert_ends_with_its_reader(const char *first_line)
{
	program_expect(&program, first_line);
	close(program.output);
	await_end();
}

GERMAN_TEST(subcommands_end_when_their_reader_has_gone)
{
	program_start(&program, TACTCTL, "watch", "--json");
	assert_ends_with_its_reader(FOCUSED);
	program_start(&program, TACTCTL, "watch", "--json", "--fps", "30");
	assert_ends_with_its_reader(FOCUSED);
	program_start(&program, TACTCTL, "reserve", "KEY_5");
	assert_ends_with_its_reader("ready\n");
	program_start(&program, TACTCTL, "idle", "3600000");
	assert_ends_with_its_reader("ready\n");
}

GERMAN_TEST(pin_outlasts_its_reader)
{
	program_start(&program, TACTCTL, "pin");
	program_expect(&program, "ready\n");
	close(program.output);
	run_tactctl(0, "inject", "tap KEY_A");
	assert_contains(run_tactctl(0, "status", "--json"), "\"pins\":true");
	kill(program.pid, SIGTERM);
	assert_int_equal(await_end(), 0);
}

static void assert_signal_ends_it_with_a_full_pipe(const char *first_line)
{
	char path[64];

	program_expect(&program, first_line);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", program.output);

	int writer = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);

	while (write(writer, "x", 1) == 1)
		continue;
	close(writer);
	run_tactctl(0, "inject", "tap KEY_5");
	kill(program.pid, SIGTERM);

	/* It may or may not have begun to write, but it must exit, and not be killed. */
	assert_true(WIFEXITED(await_end()));
	close(program.output);
}

GERMAN_TEST(signal_ends_a_subcommand_that_is_stuck_on_a_full_pipe)
{
	program_start(&program, TACTCTL, "watch", "--json", "--events");
	assert_signal_ends_it_with_a_full_pipe(FOCUSED);
	program_start(&program, TACTCTL, "reserve", "KEY_5");
	assert_signal_ends_it_with_a_full_pipe("ready\n");
	program_start(&program, TACTCTL, "record", "/dev/stdout");
	assert_signal_ends_it_with_a_full_pipe("recording all input");
}
