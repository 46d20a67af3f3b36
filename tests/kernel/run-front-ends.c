/* A front end under "tactctl run" that starts its games under "tactctl run". */
#include <signal.h>

#include "tests/kernel/run-rig.h"

#define RUN_GAME USERS_TACTCTL " run " EXIT " -- " LISTER " inner"
#define NESTED_RUN "exe" /* the name of its process */
#define HOLD_MS 2000

TEST(front_end_starts_a_game_and_gets_the_input_back)
{
	users_daemon_start("");
	write_profile("'PAD_EAST': 'PAD_SOUTH'");

	struct gadget *stick = plug(pad);
	pid_t run =
		run_start(EXIT, "TITLE=inner " USERS_TACTCTL " run " EXIT
				" --profile profile.json -- sh -c \"exec " LISTER " \\$TITLE\"; "
				"echo first ended $?; " USERS_TACTCTL " run -- " LISTER
				" last; echo last ended");
	struct listener *menu = listen_to("game/pad1");

	await(strstr(run_output(), "inner is ready"));
	assert_int_equal(count_of(run_output(), "inner/"), 3);

	struct listener *game = listen_to("inner/pad1");

	tap(stick, BTN_SOUTH);
	assert_sent(game, "BTN_EAST=1 BTN_EAST=0 ");
	press_exit_chord(stick);
	await(strstr(run_output(), "last is ready"));
	assert_contains(run_output(), "first ended 123\n");

	/* This game has no chord of its own, so the front end's ends it. */
	press_exit_chord(stick);
	await(strstr(run_output(), "last ended"));
	assert_null(strstr(sent(menu), "BTN_SOUTH"));
	tap(stick, BTN_EAST);
	await(strstr(sent(menu), "BTN_EAST=1 BTN_EAST=0 "));
	press_exit_chord(stick);
	assert_int_equal(run_status(run), 123);
	assert_nothing_is_left();
}

/* Were it told sooner, it would show its menu while the exit chord still went to the game. */
TEST(front_end_hears_of_its_games_end_only_once_the_chord_is_its_own_again)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT, RUN_GAME "; echo game ended $?");

	await(strstr(run_output(), "inner is ready"));
	kill(run, SIGSTOP);
	press_exit_chord(stick);
	await(!process_exists(NESTED_RUN));
	assert_true(process_exists("tact-run-init"));
	assert_null(strstr(run_output(), "game ended"));
	kill(run, SIGCONT);
	await(strstr(run_output(), "game ended 123\n"));
	press_exit_chord(stick);
	assert_int_equal(run_status(run), 123);
}

TEST(chord_that_is_held_on_after_its_game_has_ended_leaves_the_front_end_running)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT " --exit-hold " TEXT_OF(HOLD_MS), RUN_GAME "; echo game ended");
	struct listener *menu = listen_to("game/pad1");

	await(strstr(run_output(), "inner is ready"));
	set(stick, BTN_SELECT, 1);
	set(stick, BTN_START, 1);
	await(strstr(run_output(), "game ended"));

	uint64_t held_us = clock_deadline_us(HOLD_MS);

	await(clock_now_us() > held_us);
	tap(stick, BTN_EAST);
	await(strstr(sent(menu), "BTN_EAST=1 BTN_EAST=0 "));
	kill(run, SIGTERM);
	assert_int_equal(run_status(run), 128 + SIGTERM);
}

/* The middle one hears the chord twice: from the daemon, and late from the run above it. */
TEST(one_chord_ends_only_the_innermost_of_three)
{
	users_daemon_start("");
	shell("echo '" RUN_GAME "; echo inner ended $?' >" RIG_FOLDER "/middle");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT, "trap \"\" TERM; " USERS_TACTCTL " run " EXIT " -- " LISTER
				    " middle \". ./middle\"; echo middle ended $?; exit");

	await(strstr(run_output(), "inner is ready"));
	kill(run, SIGSTOP);
	press_exit_chord(stick);
	await(strstr(run_output(), "inner ended 123\n"));
	finish(run, SIGTERM);
	assert_contains(run_output(), "middle ended 143\n");
}

TEST(front_end_that_is_stopped_lets_its_game_end_step_by_step)
{
	users_daemon_start("");
	write_profile("'Quit': 'KEY_Q'");
	shell("echo 'trap \"sleep 0.5; echo saved; exit\" TERM; echo trapped; sleep 1000 & wait' "
	      ">" RIG_FOLDER "/saver");

	pid_t run = run_start("", USERS_TACTCTL " run --profile profile.json -- " LISTER
						" inner \". ./saver\"");

	await(strstr(run_output(), "trapped"));

	struct listener *keys = listen_to("inner/keyboard");

	kill(run, SIGTERM);
	assert_sent(keys, "KEY_Q=1 KEY_Q=0 ");
	run_status(run);
	assert_contains(run_output(), "saved");
	assert_nothing_is_left();
}

TEST(killed_front_end_takes_its_game_with_it)
{
	users_daemon_start("");

	pid_t run = run_start("", USERS_TACTCTL " run -- " LISTER " inner");

	await(strstr(run_output(), "inner is ready"));
	finish(run, SIGKILL);
	assert_nothing_is_left();
	assert_false(process_exists(NESTED_RUN) || process_exists("tactctl"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		test_of_run(front_end_starts_a_game_and_gets_the_input_back),
		test_of_run(front_end_hears_of_its_games_end_only_once_the_chord_is_its_own_again),
		test_of_run(
			chord_that_is_held_on_after_its_game_has_ended_leaves_the_front_end_running),
		test_of_run(one_chord_ends_only_the_innermost_of_three),
		test_of_run(front_end_that_is_stopped_lets_its_game_end_step_by_step),
		test_of_run(killed_front_end_takes_its_game_with_it),
	};

	return run_kernel_tests(tests);
}
