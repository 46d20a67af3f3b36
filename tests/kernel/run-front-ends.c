/* A front end under "tactctl run" that starts its games under "tactctl run". */
#include <linux/kd.h>
#include <signal.h>

#include "tests/kernel/run-rig.h"

#define RUN_GAME USERS_TACTCTL " run " EXIT " -- " LISTER " inner"
#define NESTED_RUN "exe" /* the name of its process */
#define HOLD_MS 2000
#define SAVER "trap \"sleep 0.5; echo saved; exit\" TERM; echo trapped; sleep 1000 & wait"

static pid_t seat_holder(void)
{
	return (pid_t)strtol(shell(TACTCTL " status | sed -n 's/^seat:.*(pid //p'"), NULL, 10);
}

static void hold_exit_chord(struct gadget *stick)
{
	set(stick, BTN_SELECT, 1);
	set(stick, BTN_START, 1);
}

RUN_TEST(front_end_starts_a_game_and_gets_the_input_back)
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
	await(seat_holder() == run);
	assert_null(strstr(sent(menu), "BTN_SOUTH"));
	tap(stick, BTN_EAST);
	await(strstr(sent(menu), "BTN_EAST=1 BTN_EAST=0 "));
	press_exit_chord(stick);
	assert_int_equal(run_status(run), 123);
	assert_nothing_is_left();
}

/* Were it told sooner, it would show its menu while the exit chord still went to the game. */
RUN_TEST(front_end_hears_of_its_games_end_only_once_the_chord_is_its_own_again)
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

RUN_TEST(chord_that_is_held_on_after_its_game_has_ended_leaves_the_front_end_running)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT " --exit-hold " TEXT_OF(HOLD_MS), RUN_GAME "; echo game ended");
	struct listener *menu = listen_to("game/pad1");

	await(strstr(run_output(), "inner is ready"));
	hold_exit_chord(stick);
	await(strstr(run_output(), "game ended"));

	uint64_t held_us = clock_deadline_us(HOLD_MS);

	await(clock_now_us() > held_us && seat_holder() == run);
	tap(stick, BTN_EAST);
	await(strstr(sent(menu), "BTN_EAST=1 BTN_EAST=0 "));
	kill(run, SIGTERM);
	assert_int_equal(run_status(run), 128 + SIGTERM);
}

/*
 * The middle one hears the chord twice: from the daemon, and late from the run above it. That run
 * has passed it on by the time that it has served another caller.
 */
RUN_TEST(one_chord_ends_only_the_innermost_of_three)
{
	users_daemon_start("");
	write_script("middle", RUN_GAME "; echo inner ended $?");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT,
			      USERS_TACTCTL " run " EXIT " -- " LISTER
					    " middle \". ./middle\" & " AWAIT_CUE USERS_TACTCTL
					    " run -- true; kill $!; wait $!; echo middle ended $?");

	await(strstr(run_output(), "inner is ready"));
	kill(run, SIGSTOP);
	press_exit_chord(stick);
	await(strstr(run_output(), "inner ended 123\n"));
	kill(run, SIGCONT);
	give_cue();
	await(strstr(run_output(), "middle ended"));
	assert_contains(run_output(), "middle ended 143\n");
	finish(run, SIGTERM);
}

RUN_TEST(front_end_that_is_stopped_lets_its_game_end_step_by_step)
{
	users_daemon_start("");
	write_profile("'Quit': 'KEY_Q'");
	write_script("saver", SAVER);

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

RUN_TEST(killed_front_end_takes_its_game_with_it)
{
	users_daemon_start("");

	pid_t run = run_start("", USERS_TACTCTL " run -- " LISTER " inner");

	await(strstr(run_output(), "inner is ready"));
	finish(run, SIGKILL);
	assert_nothing_is_left();
	await(!process_exists(NESTED_RUN) && !process_exists("tactctl"));
}

RUN_TEST(chord_that_began_in_the_menu_ends_the_front_end_whatever_games_come_and_go)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT " --exit-hold " TEXT_OF(HOLD_MS),
			      AWAIT_CUE USERS_TACTCTL " run --profile missing -- true; " RUN_GAME);

	hold_exit_chord(stick);
	status_of("/seat"); /* the daemon reads its devices before it answers */
	give_cue();
	assert_int_equal(run_status(run), 123);
}

RUN_TEST(front_end_that_crashes_lets_its_game_end_step_by_step_and_leaves_the_console_as_it_was)
{
	users_daemon_start("");
	write_profile("'Quit': 'KEY_Q'");
	write_script("saver", SAVER);

	int mode = keyboard_mode();
	pid_t run = run_start("", "kbd_mode -f -s; " USERS_TACTCTL
				  " run --profile profile.json -- sh saver & " AWAIT_CUE "exit 9");

	await(strstr(run_output(), "trapped"));
	give_cue();
	assert_int_equal(run_status(run), 9);
	assert_contains(run_output(), "saved");
	open_terminal(5);
	assert_int_equal(keyboard_mode(), mode);
}

/* run does not lead the session here, so no hang-up resets the terminal. */
RUN_TEST(console_returns_to_the_front_ends_mode_and_after_a_kill_to_the_shells)
{
	users_daemon_start("");
	write_script("menu", "kbd_mode -f -s; " USERS_TACTCTL
			     " run -- kbd_mode -f -k; echo back; " AWAIT_CUE RUN_GAME);

	int mode = keyboard_mode();
	pid_t login = login_spawn(
		USERS_TACTCTL " run -- sh menu & echo $! >/tmp/run-pid; exec tail -f /dev/null");

	await(strstr(run_output(), "back\n"));
	assert_int_equal(keyboard_mode(), K_RAW);
	give_cue();
	await(strstr(run_output(), "inner is ready"));
	shell("kill -KILL $(cat /tmp/run-pid)");
	assert_nothing_is_left();
	assert_int_equal(keyboard_mode(), mode);
	finish(login, SIGKILL);
}

RUN_TEST(game_takes_the_terminal_of_its_front_end_and_not_the_one_in_front)
{
	users_daemon_start("");

	struct gadget *keys = plug(keyboard);
	pid_t run = run_spawn_with_no_terminal(true, "-- " LISTER " game '" AWAIT_CUE RUN_GAME "'");

	await(strstr(run_output(), "game is ready"));
	bring_to_front(3);
	await(node_is(keys, "grabbed", "false"));
	give_cue();
	await(strstr(run_output(), "inner is ready"));
	assert_string_equal(status_of("/seat"), "null");

	struct listener *game = listen_to("inner/keyboard");

	bring_to_front(5);
	await_grabs();
	tap(keys, KEY_A);
	await(strstr(sent(game), "KEY_A=0"));
	finish(run, SIGTERM);
}

RUN_TEST(game_that_signals_the_group_that_it_was_given_spares_the_front_end)
{
	users_daemon_start("");
	write_script("wrapper", "kill 0; sleep 1000");
	write_script("menu",
		     "setsid -w " USERS_TACTCTL " run -- sh wrapper; echo session $?; "
		     "timeout 1000 " USERS_TACTCTL " run -- sh wrapper; echo group $?; exit 7");
	assert_int_equal(run_status(run_spawn("-- sh menu")), 7);
	assert_contains(run_output(), "session 143\n");
	assert_contains(run_output(), "group 143\n");
}

RUN_TEST(exit_chord_ends_a_game_that_its_front_end_has_paused)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT, "timeout 1000 " RUN_GAME " & " AWAIT_CUE
				    "kill -STOP -$!; wait $!; echo game ended $?");

	await(strstr(run_output(), "inner is ready"));
	give_cue();
	await(process_is_stopped(NESTED_RUN));
	press_exit_chord(stick);
	await(strstr(run_output(), "game ended 123\n"));
	finish(run, SIGTERM);
}

RUN_TEST(paused_game_ends_with_its_killed_caller)
{
	users_daemon_start("");

	pid_t run = run_start("", IN_BACKGROUND RUN_GAME
			      " & " AWAIT_CUE "kill -STOP -$!; " AWAIT_CUE "kill -KILL $!");

	await(strstr(run_output(), "inner is ready"));
	give_cue();
	await(process_is_stopped(NESTED_RUN));
	give_cue();
	await(!process_exists(NESTED_RUN) && seat_holder() == run);
	finish(run, SIGTERM);
}

RUN_TEST(exit_chord_ends_a_game_that_was_stopped_for_using_the_terminal_from_the_background)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT, "timeout 1000 " USERS_TACTCTL
				    " run -- stty -echo; echo game ended $?");

	await(process_is_stopped("stty"));
	press_exit_chord(stick);
	await(strstr(run_output(), "game ended 123\n"));
	finish(run, SIGTERM);
}

RUN_TEST(killed_game_does_not_stop_a_front_end_that_is_in_the_background)
{
	users_daemon_start("");
	write_script("crash", "kill -KILL $$");
	write_script("menu", USERS_TACTCTL " run -- sh crash; exit 7");
	assert_int_equal(
		run_status(login_spawn(IN_BACKGROUND USERS_TACTCTL " run -- sh menu; exit $?")), 7);
}

RUN_TEST(console_returns_to_the_front_ends_mode_after_games_that_overlap)
{
	users_daemon_start("");
	write_script("menu", USERS_TACTCTL
		     " run -- " LISTER
		     " first \"kbd_mode -f -k; echo raw\" & first=$!; " AWAIT_CUE RUN_GAME
		     " & " AWAIT_CUE
		     "kill $first; wait $first; kill $!; wait; echo back; sleep 1000");

	int mode = keyboard_mode();
	pid_t run = run_spawn("-- sh menu");

	await(strstr(run_output(), "raw\n"));
	give_cue();
	await(strstr(run_output(), "inner is ready"));
	give_cue();
	await(strstr(run_output(), "back\n"));
	assert_int_equal(keyboard_mode(), mode);
	finish(run, SIGTERM);
}

RUN_TEST(exit_chord_ends_a_game_whose_output_nobody_reads)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);

	/* Each player who has no virtual pad gets a warning: one at the start, and one later. */
	plug(in_port(pad, "second"));

	pid_t run = run_start(EXIT, "{ head -c 65536 /dev/zero; " USERS_TACTCTL
				    " run --players 1 -- yes; } 2>&1 | sleep 1000");

	await(process_exists("yes"));
	plug(in_port(pad, "third"));
	press_exit_chord(stick);
	await(!process_exists("yes") && !process_exists(NESTED_RUN));
	finish(run, SIGTERM);
}

RUN_TEST(front_end_that_is_stopped_does_not_wait_for_ever_for_a_stuck_run)
{
	users_daemon_start("");

	pid_t run = run_start("", RUN_GAME);

	await(strstr(run_output(), "inner is ready"));
	shell("mkdir -p /tmp/freezer && mount -t cgroup2 none /tmp/freezer; cd /tmp/freezer && mkdir -p stuck && "
	      "grep -hs '(" NESTED_RUN
	      ")' /proc/[0-9]*/stat | cut -d' ' -f1 >stuck/cgroup.procs && echo 1 >stuck/cgroup.freeze");
	assert_int_equal(shell_status, 0);
	finish(run, SIGTERM);
	assert_nothing_is_left();
}

RUN_TEST(game_ends_with_a_killed_caller_that_had_no_standard_input)
{
	users_daemon_start("");

	pid_t run = run_start("", RUN_GAME " <&- & " AWAIT_CUE "kill -KILL $!");

	await(strstr(run_output(), "inner is ready"));
	give_cue();
	await(!process_exists(NESTED_RUN));
	finish(run, SIGTERM);
}

RUN_TEST(game_keeps_the_input_and_the_chord_through_a_restart_of_the_daemon)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT, RUN_GAME "; echo game ended $?");

	await(strstr(run_output(), "inner is ready"));

	struct listener *menu = listen_to("game/pad1"), *game = listen_to("inner/pad1");
	pid_t games_run = seat_holder();

	daemon_stop(SIGKILL);
	users_daemon_start("");
	await(seat_holder() == games_run);
	await_grabs();
	tap(stick, BTN_EAST);
	assert_sent(game, "BTN_EAST=1 BTN_EAST=0 ");
	press_exit_chord(stick);
	await(strstr(run_output(), "game ended 123\n"));
	await(seat_holder() == run);
	tap(stick, BTN_SOUTH);
	await(strstr(sent(menu), "BTN_SOUTH=0"));
	assert_null(strstr(sent(menu), "BTN_EAST"));
	finish(run, SIGTERM);
}
