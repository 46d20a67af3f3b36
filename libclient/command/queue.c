/*
 *   next - WINDOW            next               next + WINDOW
 *        | late: edges only   | waiting in ahead[]  |
 *
 * "arrived" covers both halves, which is how a duplicate is told from a late first copy.
 *
 * Commands are taken in the order of their ticks. One that follows a gap shows whether a press or a
 * release fell in the gap, and gets that edge. So a command that is older than one already taken
 * can add only whole taps.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/util.h"
#include "libclient/command/command.h"
#include "libclient/map/map.h"

/* ---- Pacing ---------------------------------------------------------------------------------- */

/*
 * Decides when a queue's depth has changed for good, and is not just jittering. The depth is how
 * many ticks the queue reaches ahead, up to its newest command.
 *
 *   the server stalls:   3 3 3 123 123 123 ... 123 -> skip 120 ticks
 *   the client pauses:   3 2 1 0 -1 -2 -3 -3 -3 -3 -> wait 6 ticks
 *   a burst comes late:  3 2 1 0 -1 3 3 3          -> nothing
 */

/* All zeros is a pacer that takes its target from the first pop. */
struct pacer {
	int target; /* 0: not known yet, or never to adjust if it is explicit */
	bool is_explicit;

	/* Counted over a period of pops. */
	int pops, lowest_depth;
	uint64_t first_fresh_tick;
	bool saw_late;

	/* Arrivals that were too shallow, at most one between two pops. */
	int shallow_count, pops_since_shallow;
	bool arrived_since_pop;
};

static inline bool pacer_needs_target(const struct pacer *pacer)
{
	return !pacer->target && !pacer->is_explicit;
}

#define PERIOD_POPS 16
#define SPARE_TICKS 2 /* a queue this much too deep is left alone */
#define SHALLOW_ARRIVALS 4
#define FORGET_AFTER_POPS 32
#define MAX_LEARNT_TARGET 16 /* more than this has gathered in a stall, and not by choice */

static void pacer_set_target(struct pacer *pacer, int target)
{
	*pacer = (struct pacer){ .target = target, .is_explicit = true };
}

/* Takes the number of commands that the server let gather before its first pop as the target. */
static void pacer_learn_target(struct pacer *pacer, int waiting)
{
	pacer->target = CLAMP(waiting, 1, MAX_LEARNT_TARGET);
}

/* Forgets what it has counted, after the queue has moved. */
static void pacer_restart(struct pacer *pacer)
{
	*pacer = (struct pacer){ .target = pacer->target, .is_explicit = pacer->is_explicit };
}

/*
 * A command has arrived at this depth, which is 1 for the next tick and less if it is late. It is
 * fresh if it is newer than all so far. Returns how many ticks the queue should fall back.
 */
static int pacer_arrival(struct pacer *pacer, int depth, bool fresh)
{
	pacer->saw_late |= depth < 1;

	/* In a burst only the first command shows the delay. The others just follow it. */
	if (!fresh || pacer->arrived_since_pop || !pacer->target)
		return 0;
	pacer->arrived_since_pop = true;

	/* A server that did not choose its depth may drain the queue, so only lateness counts. */
	if (depth >= (pacer->is_explicit ? pacer->target : 1))
		return 0;
	pacer->pops_since_shallow = 0;
	if (++pacer->shallow_count < SHALLOW_ARRIVALS)
		return 0;
	pacer_restart(pacer);
	return pacer->target - depth;
}

/* Before each pop, with the tick after the newest command. Returns how many ticks to skip. */
static int pacer_pop(struct pacer *pacer, int depth, uint64_t fresh_tick)
{
	pacer->arrived_since_pop = false;
	if (pacer->shallow_count && ++pacer->pops_since_shallow > FORGET_AFTER_POPS)
		pacer->shallow_count = 0;
	if (pacer->pops++ == 0) {
		pacer->lowest_depth = depth;
		pacer->first_fresh_tick = fresh_tick;
	}
	pacer->lowest_depth = MIN(pacer->lowest_depth, depth);

	/* A late command shows that the depth is needed. */
	int surplus = pacer->saw_late ? 0 : pacer->lowest_depth - pacer->target;
	uint64_t arrived = fresh_tick - pacer->first_fresh_tick;

	if (surplus <= SPARE_TICKS || arrived > 2 * (uint64_t)MAX(pacer->pops, PERIOD_POPS)) {
		pacer->pops = 0;
		pacer->saw_late = false;
		return 0;
	}

	/* A server that is working off a backlog pops faster than commands arrive. Let it. */
	if (pacer->pops < PERIOD_POPS || arrived < (uint64_t)pacer->pops * 3 / 4)
		return 0;
	pacer_restart(pacer);
	return surplus;
}

/* ---- The queue ------------------------------------------------------------------------------- */

/* Ticks that were missing when a later one was taken. */
struct gap {
	uint64_t first_tick, end_tick;
	uint32_t presses[TACT_WIDE_PARTS]; /* the slots whose press in it has already been given */
};

struct tact_queue {
	uint64_t first_tick, next_tick;
	uint64_t fresh_tick; /* no command from this tick on has arrived */
	struct command_shape shape; /* of the server's own map */
	struct pacer pacer;
	int pops_to_wait; /* while the queue fills up again */
	int silent_pops;
	uint64_t arrived[2 * TACT_QUEUE_WINDOW]; /* the lap_of() each tick, modulo the length */
	bool has_newest;
	uint32_t pressed[TACT_WIDE_PARTS]; /* the slots whose last edge was a press */
	uint32_t cancelled[TACT_WIDE_PARTS]; /* those that silence has released since the newest */
	struct gap gaps[TACT_QUEUE_WINDOW]; /* by their ends, modulo the length */

	/* Of the commands whose tick has passed. A gap repeats it. */
	struct tact_command newest[TACT_WIDE_PARTS];
	/* The edges and deltas that wait for the next command. */
	struct tact_command late[TACT_WIDE_PARTS];
	struct tact_command ahead[]; /* the parts of TACT_QUEUE_WINDOW commands */
};

struct tact_queue *tact_queue_create(const struct tact_map *map, uint64_t first_tick)
{
	if (!map) {
		fail(-EINVAL, "a queue needs a map");
		return NULL;
	}

	struct command_shape shape = command_shape_of(map);
	struct tact_queue *queue = calloc(1, sizeof(*queue) + TACT_QUEUE_WINDOW * shape.part_count *
								      sizeof(*queue->ahead));

	if (!queue) {
		fail(-ENOMEM, "out of memory");
		return NULL;
	}
	queue->first_tick = queue->next_tick = queue->fresh_tick = first_tick;
	queue->newest->fingerprint = map->fingerprint;
	queue->newest->view[3] = 1;
	queue->shape = shape;
	return queue;
}

void tact_queue_destroy(struct tact_queue *queue)
{
	free(queue);
}

int tact_queue_depth(const struct tact_queue *queue)
{
	int64_t depth = (int64_t)(queue->fresh_tick - queue->next_tick);

	/* It is past the window only if a peer has made the ticks wrap. */
	return (int)CLAMP(depth, -INT32_MAX / 2, TACT_QUEUE_WINDOW);
}

int tact_queue_set_depth(struct tact_queue *queue, uint32_t ticks)
{
	if (ticks > TACT_QUEUE_WINDOW / 2)
		return fail(-ERANGE, "a queue's depth is limited to %d ticks",
			    TACT_QUEUE_WINDOW / 2);
	pacer_set_target(&queue->pacer, (int)ticks);
	queue->pops_to_wait = 0;
	return 0;
}

/* Tells apart the ticks that share a place in "arrived", and is never 0. */
static uint64_t lap_of(uint64_t tick)
{
	return tick / (2 * (uint64_t)TACT_QUEUE_WINDOW) + 1;
}

static size_t place_of(const struct tact_queue *queue, uint64_t tick)
{
	return tick % TACT_QUEUE_WINDOW * queue->shape.part_count;
}

static void copy(const struct tact_queue *queue, struct tact_command *to,
		 const struct tact_command *from)
{
	command_copy(to, queue->shape.part_count, from, queue->shape.part_count);
}

/* The command that waits this many ticks after the next one, or NULL. */
static const struct tact_command *waiting_at(const struct tact_queue *queue, int offset)
{
	uint64_t tick = queue->next_tick + (uint64_t)offset;

	return queue->arrived[tick % LENGTH(queue->arrived)] == lap_of(tick) ?
		       &queue->ahead[place_of(queue, tick)] :
		       NULL;
}

/*
 * A folded command covers the ticks that its sender skipped. Returns how many of those lie between
 * the next tick and that command, or 0 if the next tick is not one of them.
 */
static int covered_ticks(const struct tact_queue *queue)
{
	int depth = tact_queue_depth(queue), gap = 0;

	while (gap < depth && !waiting_at(queue, gap))
		gap++;

	const struct tact_command *folded = gap < depth ? waiting_at(queue, gap) : NULL;

	if (!folded || !(folded->flags & TACT_COMMAND_FOLDED))
		return 0;
	if (!queue->has_newest)
		return gap;

	/*
	 * Commands from before the fold may still be on their way, and the sequence numbers say how
	 * many. Ignore numbers that leave no room for a gap: they were not counted by a connection.
	 */
	uint32_t missing = folded->sequence - queue->newest->sequence - 1;
	bool counted = missing < folded->tick - queue->newest->tick - 1;

	return counted && queue->next_tick - queue->newest->tick <= missing ? 0 : gap;
}

bool tact_queue_ready(const struct tact_queue *queue)
{
	return waiting_at(queue, 0) || covered_ticks(queue);
}

/* ---- Edges that alternate, whatever is lost -------------------------------------------------- */

static uint32_t saturate(int64_t count)
{
	return (uint32_t)MIN(count, UINT32_MAX);
}

/* What is known of one slot before a command is taken. */
struct slot_past {
	bool pressed, held, cancelled;
	bool has_gap; /* a hold may have begun unseen */
	bool two_way;
};

/* Adds the edges that were missed, and updates past->pressed. Returns whether it added a press. */
static bool mend_slot(struct tact_slot *slot, struct slot_past *past)
{
	bool was_inherited = past->held && !past->pressed;
	int64_t balance = (int64_t)past->pressed + slot->presses - slot->releases;

	if (past->has_gap && !slot->presses)
		past->pressed = slot->held && !slot->releases && !was_inherited;
	else
		past->pressed = slot->held && (past->has_gap || balance > 0);
	balance -= past->pressed;
	if (balance >= 0) {
		slot->releases = saturate(slot->releases + balance);
		return false;
	}

	/* A release does not say in which direction its press was, so such a tap waits for that. */
	if (slot->releases &&
	    (was_inherited || past->cancelled || (past->two_way && !slot->presses))) {
		slot->releases--;
		slot->cancels = MIN(slot->cancels, slot->releases);
		balance++;
	}
	slot->press_time = balance ? slot->press_time > 0 : slot->press_time;
	slot->presses = saturate(slot->presses - balance);
	return balance < 0;
}

/* Makes a command the newest, with the edges that lead to it from the one before. */
static void take(struct tact_queue *queue, const struct tact_command *command)
{
	struct tact_command *newest = queue->newest;
	struct gap gap = { queue->has_newest ? newest->tick + 1 : queue->first_tick,
			   command->tick };
	bool is_covered =
		command->flags & TACT_COMMAND_FOLDED && command->sequence == newest->sequence + 1;
	bool has_gap = (gap.first_tick < gap.end_tick && !is_covered) ||
		       queue->silent_pops >= TACT_QUEUE_SILENCE;

	for (size_t part = 0; part < queue->shape.part_count; part++) {
		struct tact_command mended = command[part];
		uint32_t pressed = 0;

		for (size_t i = 0; i < TACT_SLOTS; i++) {
			struct slot_past past = { queue->pressed[part] >> i & 1,
						  newest[part].slots[i].held,
						  queue->cancelled[part] >> i & 1, has_gap,
						  queue->shape.two_way[part] >> i & 1 };

			gap.presses[part] |= (uint32_t)mend_slot(&mended.slots[i], &past) << i;
			pressed |= (uint32_t)past.pressed << i;
		}
		queue->pressed[part] = pressed;
		queue->cancelled[part] = 0;
		newest[part] = mended;
	}
	queue->gaps[command->tick % LENGTH(queue->gaps)] = gap;
	queue->has_newest = true;
	queue->silent_pops = 0;
}

/* Keeps the deltas and the taps of a command that is older than the newest. */
static void add_stale(struct tact_queue *queue, const struct tact_command *command)
{
	struct tact_command taps[TACT_WIDE_PARTS];
	struct gap none = { 0 }, *gap = &none;

	for (struct gap *each = queue->gaps; each < queue->gaps + LENGTH(queue->gaps); each++)
		if (command->tick >= each->first_tick && command->tick < each->end_tick)
			gap = each;
	copy(queue, taps, command);
	for (size_t part = 0; part < queue->shape.part_count; part++) {
		for (size_t i = 0; i < TACT_SLOTS; i++) {
			struct tact_slot *slot = &taps[part].slots[i];
			uint32_t given = slot->presses ? gap->presses[part] & UINT32_C(1) << i : 0;

			if (slot_is_ambiguous(slot))
				continue;
			gap->presses[part] ^= given;
			slot->releases = slot->presses -= given != 0;
			slot->cancels = MIN(slot->cancels, slot->releases);
			slot->value = slot->presses ? slot->value : 0;
		}
	}
	command_add_edges(queue->late, taps, &queue->shape);
}

/* Lets go of everything for a client that has gone silent. */
static void cancel_held(struct tact_queue *queue)
{
	for (size_t part = 0; part < queue->shape.part_count; part++) {
		for (size_t i = 0; i < TACT_SLOTS; i++) {
			struct tact_slot *late = &queue->late[part].slots[i];
			uint32_t owed = queue->pressed[part] >> i & 1;

			late->releases = saturate((int64_t)late->releases + owed);
			late->cancels = saturate((int64_t)late->cancels + owed);
			queue->newest[part].slots[i] = (struct tact_slot){ 0 };
		}
		queue->cancelled[part] = queue->pressed[part];
		queue->pressed[part] = 0;
	}
}

/* ---- Pushing and popping --------------------------------------------------------------------- */

/* Keeps a command's edges and deltas for the next pop. */
static void add_late(struct tact_queue *queue, const struct tact_command *command)
{
	if (queue->has_newest && command->tick < queue->newest->tick) {
		add_stale(queue, command);
		return;
	}
	take(queue, command);
	command_add_edges(queue->late, queue->newest, &queue->shape);
}

static void skip(struct tact_queue *queue, int ticks)
{
	for (; ticks > 0; ticks--, queue->next_tick++)
		if (waiting_at(queue, 0))
			add_late(queue, waiting_at(queue, 0));
}

/* Falls back by this many ticks, first by going back to a late tick and then by waiting. */
static void fall_back(struct tact_queue *queue, uint64_t tick, int ticks)
{
	uint64_t next = queue->next_tick;

	queue->next_tick = MIN(tick, next);
	queue->pops_to_wait = ticks - (int)(next - queue->next_tick);
}

static int push(struct tact_queue *queue, const struct tact_command *command)
{
	uint64_t tick = command->tick, next = queue->next_tick;
	uint64_t *arrived = &queue->arrived[tick % LENGTH(queue->arrived)];

	if (command_check_fingerprint(command, queue->shape.fingerprint) < 0)
		return -EINVAL;
	if (tick < queue->first_tick)
		return fail(-ERANGE, "tick %" PRIu64 " is before the queue's first, %" PRIu64, tick,
			    queue->first_tick);
	if (*arrived > lap_of(tick) ||
	    (tick < next ? next - tick > TACT_QUEUE_WINDOW : tick - next >= TACT_QUEUE_WINDOW))
		return fail(-ERANGE,
			    "tick %" PRIu64
			    " is outside the queue's window of %d around tick %" PRIu64,
			    tick, TACT_QUEUE_WINDOW, next);
	if (*arrived == lap_of(tick))
		return 0;
	*arrived = lap_of(tick);

	int depth = (int)(int64_t)(tick - next) + 1 + queue->pops_to_wait;
	int shortfall = pacer_arrival(&queue->pacer, depth, tick >= queue->fresh_tick);

	if (shortfall)
		fall_back(queue, tick, shortfall + queue->pops_to_wait);
	queue->fresh_tick = MAX(queue->fresh_tick, tick + 1);
	if (tick >= queue->next_tick)
		copy(queue, &queue->ahead[place_of(queue, tick)], command);
	else
		add_late(queue, command);
	return 1;
}

static int resync(struct tact_queue *queue, const struct tact_command *command)
{
	if (command_check_fingerprint(command, queue->shape.fingerprint) < 0)
		return -EINVAL;
	if (command->tick < queue->fresh_tick)
		return 0;
	skip(queue, tact_queue_depth(queue));
	queue->next_tick = command->tick;
	queue->pops_to_wait = 0;
	pacer_restart(&queue->pacer);
	return push(queue, command);
}

int tact_queue_push(struct tact_queue *queue, const struct tact_command *command)
{
	struct tact_command parts[TACT_WIDE_PARTS];

	command_copy(parts, queue->shape.part_count, command, 1);
	return push(queue, parts);
}

int tact_queue_push_wide(struct tact_queue *queue, const struct tact_wide_command *command)
{
	return push(queue, command->parts);
}

int tact_queue_resync(struct tact_queue *queue, const struct tact_command *command)
{
	struct tact_command parts[TACT_WIDE_PARTS];

	command_copy(parts, queue->shape.part_count, command, 1);
	return resync(queue, parts);
}

int tact_queue_resync_wide(struct tact_queue *queue, const struct tact_wide_command *command)
{
	return resync(queue, command->parts);
}

static int count_waiting(const struct tact_queue *queue)
{
	int count = 0;

	for (int offset = 0; offset < tact_queue_depth(queue); offset++)
		count += waiting_at(queue, offset) != NULL;
	return count;
}

/* Skips ticks if the queue is too deep. Returns whether commands were merged. */
static bool catch_up(struct tact_queue *queue)
{
	struct pacer *pacer = &queue->pacer;

	if (pacer_needs_target(pacer))
		pacer_learn_target(pacer, count_waiting(queue));
	if (!pacer->target)
		return false;

	/* Covered ticks hold no input, so there is no need to see whether a surplus of them lasts. */
	skip(queue, MIN(covered_ticks(queue), tact_queue_depth(queue) - pacer->target));

	int surplus = pacer_pop(pacer, tact_queue_depth(queue), queue->fresh_tick);

	skip(queue, surplus);
	return surplus > 0;
}

static void pop(struct tact_queue *queue, struct tact_command *command)
{
	bool folded = catch_up(queue), waits = queue->pops_to_wait > 0;

	if (!waits && waiting_at(queue, 0)) {
		take(queue, waiting_at(queue, 0));
		copy(queue, command, queue->newest);
	} else {
		if (tact_queue_depth(queue) <= 0 && queue->silent_pops < TACT_QUEUE_SILENCE &&
		    ++queue->silent_pops == TACT_QUEUE_SILENCE)
			cancel_held(queue);
		command_repeat(command, queue->newest, queue->next_tick - waits, &queue->shape);
	}
	command->flags |= folded ? TACT_COMMAND_FOLDED : 0;
	command_add_edges(command, queue->late, &queue->shape);
	memset(queue->late, 0, queue->shape.part_count * sizeof(*queue->late));
	if (waits)
		queue->pops_to_wait--;
	else
		queue->next_tick++;
}

struct tact_command tact_queue_pop(struct tact_queue *queue)
{
	struct tact_command parts[TACT_WIDE_PARTS];

	pop(queue, parts);
	return parts[0];
}

void tact_queue_pop_wide(struct tact_queue *queue, struct tact_wide_command *command)
{
	memset(command, 0, sizeof(*command));
	pop(queue, command->parts);
}
