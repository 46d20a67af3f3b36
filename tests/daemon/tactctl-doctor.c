/* What doctor finds. Permissions, grabs and desktops need a kernel, and are tested there. */
#include <stdio.h>
#include <sys/wait.h>

#include "tests/daemon/tactctl.h"
#include "tests/support/internals.h"

static int clean_up(UNUSED void **state)
{
	unsetenv("XLOCALEDIR");
	unsetenv("XCOMPOSEFILE");
	return daemon_stop();
}

#define DOCTOR_TEST(name) TEST_WITH(name, NULL, clean_up)

DOCTOR_TEST(healthy_daemon_has_its_layout_compose_and_seat_holder_named)
{
	daemon_start("--layout", "de", NULL);

	struct tact *game = tact_connect("pong", 0);

	assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);

	const char *output = run_tactctl(0, "doctor");

	assert_contains(output, "ok    layout    keyboards type in \"de\"\n");
	assert_contains(output, "ok    compose   dead keys and Compose work\n");
	assert_contains(output, "ok    seat      \"pong\" (pid ");
	assert_contains(run_tactctl(0, "doctor", "--json"), "{\"healthy\":true,\"checks\":[{");
	tact_disconnect(game);
}

DOCTOR_TEST(missing_daemon_is_a_fault_with_its_cure)
{
	daemon_set_environment();

	const char *output = run_tactctl(1, "doctor");

	assert_contains(output, "fault unit      nothing listens on ");
	assert_contains(output, "Cure: start tactd with the same TACT_SOCKET");
}

DOCTOR_TEST(unknown_layout_is_a_fault_that_names_its_stand_in)
{
	daemon_start("--config", scratch_write("tactd.ini", "layout = klingon\n"), NULL);

	const char *output = run_tactctl(1, "doctor");

	assert_contains(output, "fault layout    cannot load the keyboard layout \"klingon\"");
	assert_contains(output, "typing in \"us\" instead\n");
	assert_null(strstr(output, "ok    layout"));
}

static void assert_compose_fault(const char *variable, const char *cause)
{
	setenv(variable, scratch_path("nowhere"), true);
	daemon_start(NULL);

	const char *output = run_tactctl(1, "doctor");

	assert_contains(strstr(output, "fault compose"), cause);
	assert_null(strstr(output, "ok    compose"));
}

DOCTOR_TEST(missing_compose_table_is_a_fault_that_names_its_package)
{
	assert_compose_fault("XLOCALEDIR", "libx11-data");
}

DOCTOR_TEST(missing_compose_file_is_a_fault_and_not_also_fine)
{
	assert_compose_fault("XCOMPOSEFILE", "nowhere: No such file");
}

static void replace(json_object *status, const char *pointer, json_object *value)
{
	assert_int_equal(json_pointer_get(status, pointer, NULL), 0);
	assert_int_equal(json_pointer_set(&status, pointer, value), 0);
}

/* A daemon with no devices sees no terminals, so a switch is written into its status. */
DOCTOR_TEST(game_on_another_terminal_is_told_which_is_in_front)
{
	AUTO_FREE char *text = NULL;

	daemon_start(NULL);

	struct tact *game = tact_connect("pong", TACT_NO_SEAT);

	tact_request_seat(game, &(struct tact_seat_options){ .vt = 5 });
	assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);
	assert_int_equal(tact_daemon_status(&text), 0);
	tact_disconnect(game);

	json_object *status = json_tokener_parse(text);

	replace(status, "/console/vt", json_object_new_int(2));
	replace(status, "/clients/0/status", json_object_new_string("other-vt"));

	AUTO_FREE char *findings = internal_diagnose(status);

	json_object_put(status);
	assert_contains(findings,
			"{\"check\":\"vt\",\"verdict\":\"note\","
			"\"finding\":\"\\\"pong\\\" belongs to VT 5, and VT 2 is in front\","
			"\"cure\":\"switch to its terminal");
}

DOCTOR_TEST(stopped_seat_holder_is_named)
{
	struct program game;

	daemon_start(NULL);
	program_start(&game, TACTCTL, "watch", "--json");
	program_expect(&game, FOCUSED);
	kill(game.pid, SIGSTOP);
	assert_int_equal(waitpid(game.pid, NULL, WUNTRACED), game.pid);

	const char *output = run_tactctl(1, "doctor");

	assert_contains(output, "fault seat      \"tactctl watch\" (pid ");
	assert_contains(output, "has the seat but is stopped");
	assert_null(strstr(output, "ok    seat"));
	kill(game.pid, SIGCONT);
	run_tactctl(0, "doctor");
	assert_int_equal(program_finish(&game, SIGTERM), 0);
}

static bool doctor_is_content(struct program *doctor)
{
	program_start(doctor, TACTCTL, "doctor");
	return program_finish(doctor, 0) == 0;
}

DOCTOR_TEST(hung_seat_holder_is_named_once_its_input_has_waited)
{
	struct program doctor;

	daemon_start(NULL);

	struct tact *game = tact_connect("pong", 0);
	uint64_t deadline_us = clock_deadline_us(TEST_TIMEOUT_MS);

	assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);
	do
		run_tactctl(0, "inject", "move 1 1; wait 100");
	while (doctor_is_content(&doctor) && clock_remaining_ms(deadline_us));
	assert_contains(doctor.text, "has the seat but has left input unread for ");
	tact_update(game);
	assert_true(doctor_is_content(&doctor));
	tact_disconnect(game);
}
