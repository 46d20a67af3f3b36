/* A seat ends with the process that asked for it, and a pin lasts as long as its launcher. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/rig.h"

static struct program launcher;

/* Forks a worker that keeps every descriptor until the pipe is closed. */
static pid_t fork_worker(const int until[2])
{
	pid_t worker = fork();
	char byte;

	if (worker == 0) {
		close(until[1]);
		_exit(read(until[0], &byte, 1) != 0);
	}
	return worker;
}

DAEMON_TEST(seat_returns_when_a_game_dies_and_its_worker_lives)
{
	int until[2];

	assert_int_equal(pipe(until), 0);

	pid_t game = fork();

	if (game == 0) {
		struct tact *tact = tact_connect("forker", TACT_NO_SEAT);

		fork_worker(until);
		tact_request_seat(tact, NULL);
		for (;;)
			pause();
	}
	update_until(rig.game, tact_status(rig.game) == TACT_STATUS_SEAT_TAKEN);
	kill(game, SIGKILL);
	waitpid(game, NULL, 0);
	update_until(rig.game, tact_status(rig.game) == TACT_STATUS_FOCUSED);
	close(until[0]);
	close(until[1]);
}

DAEMON_TEST(seat_returns_when_a_game_disconnects_and_its_worker_lives)
{
	struct tact *other = tact_connect("forker", 0);
	int until[2];

	assert_int_equal(pipe(until), 0);

	pid_t worker = fork_worker(until);

	update_until(rig.game, tact_status(rig.game) == TACT_STATUS_SEAT_TAKEN);
	tact_disconnect(other);
	update_until(rig.game, tact_status(rig.game) == TACT_STATUS_FOCUSED);
	close(until[0]);
	close(until[1]);
	waitpid(worker, NULL, 0);
}

static struct tact *restart_under_a_stopped_launcher(struct tact *game)
{
	program_start(&launcher, TACTCTL, "pin");
	program_expect(&launcher, "ready\n");
	kill(launcher.pid, SIGSTOP);
	assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);
	tact_hand_seat_to_client(rig.game, tact_client_id(game));
	update_until(game, tact_status(game) == TACT_STATUS_FOCUSED);
	daemon_start(NULL);
	daemon_start(NULL);
	update_until(game, tact_status(game) != TACT_STATUS_FOCUSED);
	update_until(game, tact_status(game) == TACT_STATUS_FOCUSED);

	struct tact *intruder = tact_connect("intruder", 0);

	update_until(intruder, tact_status(intruder) == TACT_STATUS_SEAT_PINNED);
	return intruder;
}

DAEMON_TEST(pin_outlives_restarts_until_its_launcher_dies)
{
	struct tact *game = tact_connect("handed", 0);
	struct tact *intruder = restart_under_a_stopped_launcher(game);

	kill(launcher.pid, SIGKILL);
	waitpid(launcher.pid, NULL, 0);
	update_until(intruder, tact_status(intruder) == TACT_STATUS_FOCUSED);
	tact_disconnect(intruder);
	tact_disconnect(game);
}

DAEMON_TEST(launcher_that_returns_takes_its_pin_over_and_can_lift_it)
{
	struct tact *pinner = tact_connect("launcher", TACT_CONTROL | TACT_NO_SEAT);

	tact_pin_seat(pinner, true);
	assert_int_equal(tact_sync(pinner, TEST_TIMEOUT_MS), 0);
	daemon_start(NULL);

	struct tact *game = tact_connect("ordinary", 0);

	update_until(game, tact_status(game) == TACT_STATUS_SEAT_PINNED);
	update_until(pinner, tact_status(pinner) == TACT_STATUS_NO_DAEMON);
	update_until(pinner, tact_status(pinner) == TACT_STATUS_NOT_REQUESTED);
	tact_pin_seat(pinner, false);
	update_until(game, tact_status(game) == TACT_STATUS_FOCUSED);
	tact_disconnect(game);
	tact_disconnect(pinner);
}

DAEMON_TEST(changes_of_seat_are_logged)
{
	tact_release_seat(rig.game);
	update_until(rig.game, strstr(daemon_log(), "nobody has the seat"));
	assert_contains(daemon_log(), "the seat goes to \"game\" (pid ");
}

DAEMON_TEST(reserve_prints_details_and_gaps_on_request)
{
	program_start(&launcher, TACTCTL, "reserve", "--json", "--details", "--player", "1",
		      "PAD_BACK");
	program_expect(&launcher, "{\"type\":\"ready\"}\n");
	tap(TACT_PAD_BACK);
	program_expect(&launcher, "{\"type\":\"reserved\",\"chord\":\"PAD_BACK\",\"time_us\":");
	program_expect(&launcher, "\"player\":1,\"virtual\":true}\n");
	daemon_start(NULL);
	program_expect(&launcher, "{\"type\":\"gap\",\"from_us\":");
	assert_int_equal(program_finish(&launcher, SIGTERM), 0);
}

DAEMON_TEST(status_and_doctor_name_the_process_whose_pin_is_kept)
{
	struct tact *pinner = tact_connect("launcher", TACT_CONTROL | TACT_NO_SEAT);
	char expected[64];

	tact_pin_seat(pinner, true);
	assert_int_equal(tact_sync(pinner, TEST_TIMEOUT_MS), 0);
	assert_null(strstr(run_tactctl(0, "status"), "pinned:"));
	daemon_start(NULL);
	tact_disconnect(pinner);
	snprintf(expected, sizeof(expected), "pinned:   for launcher (pid %d)", getpid());
	assert_contains(run_tactctl(0, "status"), expected);
	snprintf(expected, sizeof(expected), "pinned for \"launcher\" (pid %d)", getpid());
	assert_contains(run_tactctl(0, "doctor"), expected);
}
