/*
 *   next - WINDOW            next               next + WINDOW
 *        | late: edges only   | waiting in ahead[]  |
 *
 * "arrived" covers both halves, which is how a duplicate is told from a late first copy.
 */
#include <errno.h>
#include <float.h>
#include <inttypes.h>

#include "libclient/map/map.h"

struct tact_queue {
	uint64_t first_tick, next_tick;
	uint64_t fresh_tick; /* no command from this tick on has been taken */
	bool relative[TACT_SLOTS];
	bool arrived[2 * TACT_QUEUE_WINDOW];
	struct tact_command newest; /* of those whose tick has passed: what a gap repeats */
	struct tact_command late; /* the edges and deltas that wait for the next command */
	struct tact_command ahead[TACT_QUEUE_WINDOW];
};

struct tact_queue *tact_queue_create(const struct tact_map *map, uint64_t first_tick)
{
	struct tact_queue *queue = map ? calloc(1, sizeof(*queue)) : NULL;

	if (!queue)
		return NULL;
	queue->first_tick = queue->next_tick = queue->fresh_tick = first_tick;
	queue->newest.fingerprint = map->fingerprint;
	queue->newest.view[3] = 1;
	for (size_t i = 0; i < MIN(map->names.count, TACT_SLOTS); i++)
		queue->relative[i] = map_action_is_relative(&map->actions[i]);
	return queue;
}

void tact_queue_destroy(struct tact_queue *queue)
{
	free(queue);
}

/* The sums saturate, because a peer chooses their terms. */
static void add_count(uint32_t *sum, uint32_t count)
{
	*sum += MIN(count, UINT32_MAX - *sum);
}

static void add_delta(float *sum, float delta)
{
	if (delta != 0)
		*sum = (float)CLAMP((double)*sum + delta, -FLT_MAX, FLT_MAX);
}

static void add_edges(const struct tact_queue *queue, struct tact_command *sum,
		      const struct tact_command *command)
{
	add_saturating(&sum->pointer.dx, command->pointer.dx);
	add_saturating(&sum->pointer.dy, command->pointer.dy);
	add_delta(&sum->pointer.wheel, command->pointer.wheel);
	add_delta(&sum->pointer.hwheel, command->pointer.hwheel);
	for (size_t i = 0; i < TACT_SLOTS; i++) {
		add_count(&sum->slots[i].presses, command->slots[i].presses);
		add_count(&sum->slots[i].releases, command->slots[i].releases);
		add_count(&sum->slots[i].cancels, command->slots[i].cancels);
		if (queue->relative[i])
			add_delta(&sum->slots[i].value, command->slots[i].value);
	}
}

static int check_fingerprint(const struct tact_queue *queue, const struct tact_command *command)
{
	if (command->fingerprint != queue->newest.fingerprint)
		return fail(-EINVAL, "the command's map has the fingerprint %08x, not %08x",
			    command->fingerprint, queue->newest.fingerprint);
	return 0;
}

int tact_queue_push(struct tact_queue *queue, const struct tact_command *command)
{
	uint64_t tick = command->tick, next = queue->next_tick;
	bool *arrived = &queue->arrived[tick % LENGTH(queue->arrived)];

	if (check_fingerprint(queue, command) < 0)
		return -EINVAL;
	if (tick < queue->first_tick ||
	    (tick < next ? next - tick > TACT_QUEUE_WINDOW : tick - next >= TACT_QUEUE_WINDOW))
		return fail(-ERANGE,
			    "tick %" PRIu64
			    " is outside the queue's window of %d around tick %" PRIu64,
			    tick, TACT_QUEUE_WINDOW, next);
	if (*arrived)
		return 0;
	*arrived = true;
	queue->fresh_tick = MAX(queue->fresh_tick, tick + 1);
	if (tick >= next) {
		queue->ahead[tick % TACT_QUEUE_WINDOW] = *command;
		return 1;
	}
	add_edges(queue, &queue->late, command);
	if (tick >= queue->newest.tick)
		queue->newest = *command;
	return 1;
}

int tact_queue_resync(struct tact_queue *queue, const struct tact_command *command)
{
	if (check_fingerprint(queue, command) < 0)
		return -EINVAL;
	if (command->tick < queue->fresh_tick)
		return 0;
	for (size_t i = 0; i < TACT_QUEUE_WINDOW; i++, queue->next_tick++)
		if (tact_queue_ready(queue))
			add_edges(queue, &queue->late,
				  &queue->ahead[queue->next_tick % TACT_QUEUE_WINDOW]);
	memset(queue->arrived, 0, sizeof(queue->arrived));
	/* With their arrivals forgotten, the old ticks could be taken twice. */
	queue->first_tick = queue->fresh_tick;
	queue->next_tick = command->tick;
	return tact_queue_push(queue, command);
}

bool tact_queue_ready(const struct tact_queue *queue)
{
	return queue->arrived[queue->next_tick % LENGTH(queue->arrived)];
}

static struct tact_command repeat_newest(const struct tact_queue *queue)
{
	struct tact_command command = queue->newest;

	command.tick = queue->next_tick;
	command.flags = TACT_COMMAND_REPEATED;
	command.pointer = (struct tact_pointer){ .x = command.pointer.x, .y = command.pointer.y };
	for (size_t i = 0; i < TACT_SLOTS; i++) {
		const struct tact_slot *old = &queue->newest.slots[i];

		command.slots[i] = (struct tact_slot){
			.value = queue->relative[i] ? 0 : old->value,
			.held = old->held && !queue->relative[i],
			.down = old->held && !queue->relative[i] ? UINT16_MAX : 0,
		};
	}
	return command;
}

struct tact_command tact_queue_pop(struct tact_queue *queue)
{
	struct tact_command command;

	if (tact_queue_ready(queue))
		command = queue->newest = queue->ahead[queue->next_tick % TACT_QUEUE_WINDOW];
	else
		command = repeat_newest(queue);
	add_edges(queue, &command, &queue->late);
	queue->late = (struct tact_command){ 0 };
	queue->arrived[(queue->next_tick + TACT_QUEUE_WINDOW) % LENGTH(queue->arrived)] = false;
	queue->next_tick++;
	return command;
}
