/* A client of the real daemon that adds up all that it hears. */
#pragma once

#include <sys/types.h>
#include <tact.h>

#include "common/clock.h"
#include "protocol/control.h"
#include "tests/support/test.h"

#define PATIENCE_MS 60000

/* Keeps the games updating until the condition holds, and fails the test if it never does. */
#define await(condition) await_within(PATIENCE_MS, condition, #condition)

/* For large programs and systemd's commands, which are slow in the guest. */
#define await_patiently(condition) await_within(4 * PATIENCE_MS, condition, #condition)

#define await_within(ms, condition, text)                                                 \
	for (uint64_t give_up_us_ = clock_deadline_us(ms); !(condition); games_update(2)) \
	_assert_true(clock_now_us() < give_up_us_, "in time: " text, __FILE__, __LINE__)

struct tally {
	uint32_t presses, releases, cancels;
	bool held;
	float value, sum, least, most;
};

struct game {
	struct tact *tact;
	struct tact_map *map;
	tact_context context;
	bool has_tick_rate;
	bool own_clock, frozen; /* it begins its own ticks; games_update() passes it over */

	struct tally frames[64], commands[64]; /* by slot */
	char text[2048];
	char scans[256]; /* a line for each */
	char warnings[4096];
	struct tact_pointer pointer; /* with its deltas summed */
	struct tact_record records[8192];
	size_t record_count, contact_count;
	bool overflowed;
	tact_lease reservation;
	uint32_t reserved_count;
};

/*
 * "bindings" holds one action for each ";", and names it too: "KEY_A; KEY_D, -KEY_A". The game
 * captures everything, and has been answered by the daemon when this returns.
 */
struct game *game_start(const char *bindings, uint32_t connect_flags);
void game_stop(struct game *game);
void games_stop(void);

void game_update(struct game *game);
void games_update(uint32_t after_ms);

struct tally heard(const struct game *game, const char *action);
struct tally commanded(const struct game *game, const char *action);

/* A control or phase of 0 stands for any. */
size_t count_records(const struct game *game, uint32_t type, uint32_t control, uint32_t phase);
const struct tact_record *last_record(const struct game *game, uint32_t type, uint32_t phase);

#define assert_edges(tally, expected_presses, expected_releases, expected_cancels) \
	do {                                                                       \
		assert_int_equal((tally).presses, expected_presses);               \
		assert_int_equal((tally).releases, expected_releases);             \
		assert_int_equal((tally).cancels, expected_cancels);               \
	} while (0)

#define assert_at(point, expected_x, expected_y)                  \
	do {                                                      \
		assert_float_equal((point)->x, expected_x, 1.5F); \
		assert_float_equal((point)->y, expected_y, 1.5F); \
	} while (0)

/* Waits until every game that updates has noticed that its daemon is gone. */
void games_forget_daemon(void);

/* Whether every game that updates has heard from a daemon. */
bool games_are_connected(void);

/* Whether any game is connected and has the seat. */
bool games_have_seat(void);

/* Waits until the daemon has published all that it has read to every game. */
void games_sync(void);
