/* What the daemon keeps for its next start, on a disk that does not always work. */
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#define PLAYERS "state/tact/players.json"

static struct tact *client;

static void start_with_a_pad(void)
{
	tact_disconnect(client);
	daemon_start(NULL);
	client = tact_connect("test", TACT_CONTROL);
	tact_virtual_add(client, TACT_DEVICE_PAD, &(struct tact_virtual_options){ .port = "left" });
	assert_int_equal(tact_sync(client, TEST_TIMEOUT_MS), 0);
}

static int stop(UNUSED void **state)
{
	tact_disconnect(client);
	client = NULL;
	int status = daemon_stop();

	remove(scratch_path("seat0.resume"));
	return status ||
	       (remove(scratch_path(PLAYERS)) < 0 && access(scratch_path(PLAYERS), F_OK) == 0);
}

static size_t count_files(const char *pattern)
{
	glob_t found = { 0 };
	size_t count = glob(scratch_path(pattern), 0, NULL, &found) == 0 ? found.gl_pathc : 0;

	globfree(&found);
	return count;
}

#define STORED_TEST(name) TEST_WITH(name, NULL, stop)

/* Root can read any file, but not through a link to itself. */
STORED_TEST(players_file_that_cannot_be_read_is_left_alone)
{
	char target[32] = "";

	assert_int_equal(file_write_atomic(scratch_path("state/tact/other"), "", 0, 0600), 0);
	assert_int_equal(symlink("players.json", scratch_path(PLAYERS)), 0);
	start_with_a_pad();
	assert_contains(run_tactctl(1, "assign", "1", "3"), "not saved");
	assert_contains(daemon_log(), "symbolic links; it is left as it is");
	assert_int_equal(daemon_stop(), 0);
	assert_true(readlink(scratch_path(PLAYERS), target, sizeof(target) - 1) > 0);
	assert_int_equal(count_files(PLAYERS ".*"), 0);
}

/* A folder in the file's place makes the write fail at its last step. */
static void block_the_file(void)
{
	run_tactctl(0, "assign", "1", "2");
	assert_true(unlink(scratch_path(PLAYERS)) == 0 && mkdir(scratch_path(PLAYERS), 0700) == 0);
	assert_contains(run_tactctl(1, "assign", "1", "5"), "cannot save the players");
	assert_contains(run_tactctl(1, "assign", "1", "5"), "cannot save the players");
	assert_int_equal(rmdir(scratch_path(PLAYERS)), 0);
}

STORED_TEST(assign_fails_while_the_players_cannot_be_saved_and_works_once_they_can)
{
	start_with_a_pad();
	block_the_file();
	run_tactctl(0, "assign", "1", "5");
	start_with_a_pad();
	assert_contains(run_tactctl(0, "devices", "--json"), "\"player\":5,");
}

STORED_TEST(failed_save_is_tried_again_unasked)
{
	start_with_a_pad();
	block_the_file();
	update_until(client, access(scratch_path(PLAYERS), F_OK) == 0);
	assert_contains(read_text(scratch_path(PLAYERS)), "\"player\": 5");
}

STORED_TEST(files_of_saves_that_were_cut_short_do_not_pile_up)
{
	assert_int_equal(file_write_atomic(scratch_path(PLAYERS ".new-a1B2c3"), "{", 1, 0600), 0);
	scratch_write(PLAYERS ".new-d4E5f6", "");
	scratch_write(PLAYERS ".new-notes.txt", "someone's own");
	start_with_a_pad();
	run_tactctl(0, "assign", "1", "2");
	assert_int_equal(count_files(PLAYERS ".new-??????"), 0);
	assert_int_equal(count_files(PLAYERS ".new-notes.txt"), 1);
}

static const char *typed_after_resuming(const char *text)
{
	scratch_write("seat0.resume", text);
	rig_start_daemon(&(void *){ NULL });
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	tap(KEY_A);
	update();

	const char *typed = text_of(rig.player);

	assert_int_equal(rig_stop(&(void *){ NULL }), 0);
	return typed;
}

/* As the stored files have it, with no dashes. */
static const char *boot_id(void)
{
	static char digits[33];
	char line[40] = "", *digit = digits;
	FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");

	assert_true(file && fgets(line, sizeof(line), file) && fclose(file) == 0);
	for (const char *letter = line; *letter && *letter != '\n'; letter++)
		if (*letter != '-')
			*digit++ = *letter;
	return digits;
}

STORED_TEST(resume_file_of_version_1_counts_only_in_its_own_boot)
{
	char sample[256];

	snprintf(sample, sizeof(sample), "%s",
		 read_text(SOURCE_DIR "/tests/samples/resume-1.json"));
	assert_string_equal(typed_after_resuming(sample), "a");
	assert_string_equal(typed_after_resuming("[{"), "a");
	memcpy(strstr(sample, "0000"), boot_id(), strlen(boot_id()));
	assert_string_equal(typed_after_resuming(sample), "A");
}

static void pin_the_seat(void)
{
	tact_pin_seat(client, true);
	assert_int_equal(tact_sync(client, TEST_TIMEOUT_MS), 0);
	assert_contains(run_tactctl(0, "status", "--json"), "\"pins\":true");
}

STORED_TEST(files_of_a_newer_version_are_left_alone)
{
	const char *newer = "{\"version\": 99}";

	assert_int_equal(file_write_atomic(scratch_path(PLAYERS), newer, strlen(newer), 0600), 0);
	scratch_write("seat0.resume", newer);
	start_with_a_pad();
	assert_contains(daemon_log(), "version 99 is newer than this tactd; it is left as it is");
	assert_contains(run_tactctl(1, "assign", "1", "3"), "not saved");
	pin_the_seat();
	assert_int_equal(daemon_stop(), 0);
	assert_string_equal(read_text(scratch_path(PLAYERS)), newer);
	assert_string_equal(read_text(scratch_path("seat0.resume")), newer);
	assert_int_equal(count_files(PLAYERS ".damaged-*"), 0);
}

static void assert_pin_is_kept_for(const char *name)
{
	char wanted[100];

	snprintf(wanted, sizeof(wanted), "\"kept_pins\":[{\"name\":\"%s\",\"pid\":%d}]", name,
		 getpid());
	assert_contains(run_tactctl(0, "status", "--json"), wanted);
}

STORED_TEST(pin_outlives_restarts_until_its_launcher_returns_and_lets_go)
{
	start_with_a_pad();
	pin_the_seat();
	for (int restarts = 0; restarts < 2; restarts++) {
		daemon_start(NULL);
		assert_pin_is_kept_for("test");
	}
	tact_pin_seat(client, false);
	update_until(client, strstr(read_text(scratch_path("seat0.resume")), "\"pins\":[]"));
}

/*
 * When this process started, which is the twentieth field after its name. It is read from the main
 * thread's file, since qemu-user makes up its own /proc/self/stat.
 */
static uint64_t start_ticks(void)
{
	char line[512] = "";
	FILE *file = fopen("/proc/thread-self/stat", "re");

	assert_true(file && fgets(line, sizeof(line), file) && fclose(file) == 0);

	const char *field = strrchr(line, ')');

	for (int i = 0; i < 20; i++)
		field = strchr(field + 1, ' ');
	return strtoull(field, NULL, 10);
}

/* It names a living process and this boot, so it cannot be a sample. */
STORED_TEST(pins_file_of_an_earlier_release_is_taken_over)
{
	struct {
		uint32_t version, count;
		char boot[40];
		struct {
			uint64_t start_ticks, handover_since_us;
			int32_t pid, handover_pid;
			uint32_t vt, unused;
			char name[TACT_MAX_NAME + 1];
		} pins[16];
	} file = { 1, 1, .pins = { { start_ticks(), .pid = getpid(), .name = "menu" } } };

	snprintf(file.boot, sizeof(file.boot), "%s", boot_id());
	assert_int_equal(file_write_atomic(scratch_path("seat0.pins"), &file, sizeof(file), 0600),
			 0);
	for (int starts = 0; starts < 2; starts++) {
		daemon_start(NULL);
		assert_pin_is_kept_for("menu");
		assert_int_equal(count_files("seat0.pins"), 0);
	}
}
