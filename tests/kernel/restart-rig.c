#include "tests/kernel/restart-rig.h"

#include <signal.h>
#include <unistd.h>

#include "tests/support/random.h"

#define STEP_MS 25
#define CODE "Qwerty"

struct till {
	struct game *game;
	struct gadget *keys, *door, *scanner;
	size_t coins_sent, reports_lost;
};

pid_t pid_in_keeper_file(const char *path)
{
	const char *space = access(path, F_OK) == 0 ? strchr(read_text(path), ' ') : NULL;

	return space ? (pid_t)strtol(space, NULL, 10) : 0;
}

void await_console(struct gadget *keys)
{
	for (uint64_t give_up_us = clock_deadline_us(PATIENCE_MS); !*typed_on(5); pause_ms(100)) {
		assert_true(clock_now_us() < give_up_us);
		tap(keys, KEY_DOT);
	}
}

/* A round is three letters, two coins and a scan, mixed, one press or release at a time. */
static const struct {
	char device;
	uint16_t key;
	int32_t value;
} steps[] = {
	{ 'k', KEY_A, 1 },     { 's', KEY_LEFTSHIFT, 1 }, { 's', KEY_Q, 1 },	 { 'k', KEY_A, 0 },
	{ 's', KEY_Q, 0 },     { 's', KEY_LEFTSHIFT, 0 }, { 'd', KEY_5, 1 },	 { 's', KEY_W, 1 },
	{ 's', KEY_W, 0 },     { 'd', KEY_5, 0 },	  { 'k', KEY_B, 1 },	 { 's', KEY_E, 1 },
	{ 's', KEY_E, 0 },     { 's', KEY_R, 1 },	  { 'k', KEY_B, 0 },	 { 's', KEY_R, 0 },
	{ 's', KEY_T, 1 },     { 'd', KEY_5, 1 },	  { 's', KEY_T, 0 },	 { 's', KEY_Y, 1 },
	{ 'd', KEY_5, 0 },     { 's', KEY_Y, 0 },	  { 's', KEY_ENTER, 1 }, { 'k', KEY_C, 1 },
	{ 's', KEY_ENTER, 0 }, { 'k', KEY_C, 0 },
};

/* Returns the pid of the command, if there is one. */
static pid_t play_round(struct till *till, uint32_t at_ms, pid_t daemon, const char *restart)
{
	pid_t command = 0;

	for (uint32_t ms = 0; ms < LENGTH(steps) * STEP_MS; ms++) {
		char device = steps[ms / STEP_MS].device;

		if (ms % STEP_MS == 0)
			set(device == 'k' ? till->keys :
			    device == 'd' ? till->door :
					    till->scanner,
			    steps[ms / STEP_MS].key, steps[ms / STEP_MS].value);
		if (ms == at_ms && restart)
			command = spawn("%s", restart);
		else if (ms == at_ms)
			assert_int_equal(kill(daemon, SIGKILL), 0);
		games_update(1);
	}
	till->coins_sent += 2;
	return command;
}

/* The coin door types its key too. Returns how many of the round's reports are missing. */
static size_t check_round(struct till *till)
{
	struct game *game = till->game;
	const char *rest = "a5b5c";
	size_t scans = count_of(game->scans, "\n");

	for (const char *letter = game->text; *letter; letter++, rest++) {
		rest += strcspn(rest, (char[]){ *letter, 0 });
		if (!*rest)
			fail_msg("\"%s\" has a key twice, or out of order", game->text);
	}
	assert_string_equal(game->scans, scans ? CODE "\n" : "");
	assert_int_equal(count_records(game, TACT_RECORD_KEY, 0, TACT_PHASE_PRESS),
			 strlen(game->text));
	assert_false(game->overflowed || heard(game, "KEY_5").held);

	size_t missing = strlen("a5b5c") - strlen(game->text) + 1 - scans;

	game->text[0] = game->scans[0] = '\0';
	game->record_count = 0;
	return missing;
}

void assert_restarts_lose_and_leak_nothing(const char *keeper_file, const char *restart)
{
	uint32_t rounds = getenv("TACT_LONG") ? 50 : 5;
	uint64_t seed = 1;
	struct till till = { game_start("KEY_5", 0), plug(keyboard),
			     plug(in_port(keyboard, "door")), plug(in_port(keyboard, "till")) };
	size_t coins_before = strtoul(status_of("/meters/0/total"), NULL, 10);

	tact_capture(till.game->tact, TACT_CAPTURE_SCANS);
	settle();
	for (uint32_t round = 0; round < 2 * rounds; round++) {
		bool is_kill = round % 2;
		pid_t daemon = pid_in_keeper_file(keeper_file);
		pid_t command = play_round(&till, random_below(&seed, LENGTH(steps) * STEP_MS),
					   daemon, is_kill ? NULL : restart);

		if (command)
			assert_int_equal(finish(command, 0), 0);
		await(pid_in_keeper_file(keeper_file) != daemon && games_have_seat());
		settle();

		/* A kill can take the one report that was being handled with it. */
		size_t missing = check_round(&till);

		assert_in_range(missing, 0, is_kill ? 1 : 0);
		till.reports_lost += missing;
	}

	size_t metered = strtoul(status_of("/meters/0/total"), NULL, 10) - coins_before;

	printf("# %u restarts and %u kills lost %zu reports; %zu of %zu coins were metered\n",
	       rounds, rounds, till.reports_lost, metered, till.coins_sent);
	assert_in_range(metered, till.coins_sent - till.reports_lost, till.coins_sent);
	assert_in_range(till.reports_lost, 0, 2 + rounds / 10);
	assert_string_equal(typed_on(5), "");
	game_stop(till.game);
}
