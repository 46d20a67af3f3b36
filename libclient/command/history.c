/*
 * One player's commands, real and predicted, in a ring that is indexed by tick.
 *
 *   anchor - WINDOW               anchor                      anchor + WINDOW
 *        | arrived, kept for replays | missing, unread or wrong, and later |
 *
 * The anchor is the oldest tick that the game still has to deal with. It never moves back.
 */
#include <errno.h>
#include <inttypes.h>

#include "libclient/base/error.h"
#include "libclient/command/command.h"

#define RING_TICKS (2 * TACT_HISTORY_WINDOW)

enum entry_state { EMPTY, PREDICTED, ARRIVED };

struct tact_history {
	struct command_shape shape;
	uint64_t first_tick;
	uint64_t missing_tick; /* the first whose command has not arrived */
	uint64_t unread_tick; /* no tick from this one on has been read */
	uint64_t wrong_tick; /* the first whose prediction was wrong, or NEVER */
	uint8_t states[RING_TICKS]; /* of the command there, whichever tick that has */
	struct tact_command parts[];
};

struct tact_history *tact_history_create(const struct tact_map *map, uint64_t first_tick)
{
	struct command_shape shape = command_shape_of(map);
	struct tact_history *history = calloc(
		1, sizeof(*history) + RING_TICKS * shape.part_count * sizeof(*history->parts));

	if (!history) {
		fail(-ENOMEM, "out of memory");
		return NULL;
	}
	history->shape = shape;
	history->first_tick = history->missing_tick = history->unread_tick = first_tick;
	history->wrong_tick = NEVER;
	return history;
}

void tact_history_destroy(struct tact_history *history)
{
	free(history);
}

static struct tact_command *entry_at(struct tact_history *history, uint64_t tick)
{
	return &history->parts[tick % RING_TICKS * history->shape.part_count];
}

static enum entry_state state_at(struct tact_history *history, uint64_t tick)
{
	return entry_at(history, tick)->tick == tick ? history->states[tick % RING_TICKS] : EMPTY;
}

static int check_window(const struct tact_history *history, uint64_t tick)
{
	uint64_t anchor =
		MIN(history->wrong_tick, MIN(history->missing_tick, history->unread_tick));

	if (tick < history->first_tick || (tick < anchor ? anchor - tick > TACT_HISTORY_WINDOW :
							   tick - anchor >= TACT_HISTORY_WINDOW))
		return fail(-ERANGE,
			    "tick %" PRIu64
			    " is outside the history's window of %d around tick %" PRIu64,
			    tick, TACT_HISTORY_WINDOW, anchor);
	return 0;
}

/* Predicts a tick that has not arrived from the newest one before it that has. */
static void predict(struct tact_history *history, uint64_t tick, struct tact_command *prediction)
{
	uint64_t after = tick;

	while (after > history->first_tick && state_at(history, after - 1) != ARRIVED)
		after--;
	if (after > history->first_tick) {
		command_predict(prediction, entry_at(history, after - 1), tick, &history->shape);
		return;
	}

	struct tact_command idle = {
		.tick = tick,
		.sequence = (uint32_t)tick + 1,
		.fingerprint = history->shape.fingerprint,
		.flags = TACT_COMMAND_PREDICTED,
		.view[3] = 1,
	};

	command_copy(prediction, history->shape.part_count, &idle, 1);
}

static void store(struct tact_history *history, const struct tact_command *command)
{
	struct tact_command *entry = entry_at(history, command->tick);
	size_t part_count = history->shape.part_count;

	if (state_at(history, command->tick) == PREDICTED &&
	    !command_equal(entry, command, part_count))
		history->wrong_tick = MIN(history->wrong_tick, command->tick);
	command_copy(entry, part_count, command, part_count);
	history->states[command->tick % RING_TICKS] = ARRIVED;
}

/*
 * A sender that folds a backlog skips ticks, but no sequence number. Nothing will come for those
 * ticks, so they repeat the command before them. Returns whether the missing tick was one of them.
 */
static bool fill_skipped_ticks(struct tact_history *history)
{
	uint64_t from = history->missing_tick, until = from;

	while (until - from < TACT_HISTORY_WINDOW && state_at(history, until) != ARRIVED)
		until++;

	const struct tact_command *folded = entry_at(history, until);
	uint32_t sequence = from > history->first_tick ? entry_at(history, from - 1)->sequence : 0;
	struct tact_command repeat[TACT_WIDE_PARTS];

	if (state_at(history, until) != ARRIVED || !(folded->flags & TACT_COMMAND_FOLDED) ||
	    folded->sequence != sequence + 1)
		return false;
	for (uint64_t tick = from; tick < until; tick++) {
		predict(history, tick, repeat);
		repeat->flags = TACT_COMMAND_REPEATED;
		repeat->sequence = sequence;
		store(history, repeat);
	}
	return true;
}

static int add(struct tact_history *history, const struct tact_command *parts, size_t part_count)
{
	struct tact_command command[TACT_WIDE_PARTS];

	if (command_check_fingerprint(parts, history->shape.fingerprint) < 0)
		return -EINVAL;
	if (parts->tick < history->missing_tick || state_at(history, parts->tick) == ARRIVED)
		return 0;
	if (check_window(history, parts->tick) < 0)
		return -ERANGE;
	command_copy(command, history->shape.part_count, parts, part_count);
	command->flags &= ~(uint32_t)TACT_COMMAND_PREDICTED; /* a bot makes its own by predicting */
	store(history, command);
	while (state_at(history, history->missing_tick) == ARRIVED || fill_skipped_ticks(history))
		history->missing_tick++;
	return 1;
}

int tact_history_add(struct tact_history *history, const struct tact_command *command)
{
	return add(history, command, 1);
}

int tact_history_add_wide(struct tact_history *history, const struct tact_wide_command *command)
{
	return add(history, command->parts, TACT_WIDE_PARTS);
}

static int get(struct tact_history *history, uint64_t tick, struct tact_command *parts,
	       size_t part_count)
{
	bool arrived = state_at(history, tick) == ARRIVED;

	if (check_window(history, tick) < 0)
		return -ERANGE;
	if (!arrived) {
		predict(history, tick, entry_at(history, tick));
		history->states[tick % RING_TICKS] = PREDICTED;
	}
	command_copy(parts, part_count, entry_at(history, tick), history->shape.part_count);
	history->unread_tick = MAX(history->unread_tick, tick + 1);
	return arrived;
}

int tact_history_get(struct tact_history *history, uint64_t tick, struct tact_command *command)
{
	return get(history, tick, command, 1);
}

int tact_history_get_wide(struct tact_history *history, uint64_t tick,
			  struct tact_wide_command *command)
{
	return get(history, tick, command->parts, TACT_WIDE_PARTS);
}

bool tact_history_rollback(struct tact_history *history, uint64_t *tick)
{
	if (history->wrong_tick == NEVER)
		return false;
	*tick = history->wrong_tick;
	history->wrong_tick = NEVER;
	return true;
}

uint64_t tact_history_first_missing(const struct tact_history *history)
{
	return history->missing_tick;
}
