#include "engine/outbox/motion.h"

#include "engine/outbox/outbox.h"

#define WHOLE_GAME 1U
#define ALL_POINTERS ((1U << POINTER_COUNT) - 1)

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument names a variable to declare
#define FOR_EACH_POINTER(each, mask)        \
	for (uint32_t left_ = (mask), each; \
	     left_ && (each = (uint32_t)__builtin_ctz(left_), true); left_ &= left_ - 1)
// NOLINTEND(bugprone-macro-parentheses)

/* A streak ends while its sums are still small, so that their differences are exact. */
#define MAX_STREAK_ENTRIES 256
#define MAX_STREAK_COUNTS (1 << 28)

static void add_change(struct client *client, uint32_t pointer, struct pointer_change change)
{
	struct motion *motion = client->motion;

	outbox_open_for_input(client);
	motion->last_us = client->engine->clock.now_us;
	change.x = (float)client->pointers.positions[pointer].x;
	change.y = (float)client->pointers.positions[pointer].y;
	fold_pointer(&motion->pointers[pointer].change, &change);
	motion->changed |= 1U << pointer;
}

/* Until now all players shared pointer 0, so each new one starts with its unpublished changes. */
static void split(struct client *client)
{
	struct motion *motion = client->motion;

	if (client->pointers.split)
		return;
	pointers_split(&client->pointers);
	motion_end_streak(client);
	FOR_EACH_POINTER(pointer, ALL_POINTERS & ~WHOLE_GAME) {
		motion->pointers[pointer] = motion->pointers[0];
		add_change(client, pointer, (struct pointer_change){ 0 });
	}
}

static uint32_t moved_by(struct client *client, uint32_t player)
{
	if (!player)
		return client->pointers.split ? ALL_POINTERS : WHOLE_GAME;
	split(client);
	return WHOLE_GAME | 1U << player;
}

/* Touchpads move by fractions. What is left over waits for the next event. */
static int32_t whole_counts(double *remainder, float amount)
{
	double total = *remainder + CLAMP(amount, -MAX_MAGNITUDE, MAX_MAGNITUDE);
	int32_t whole = (int32_t)total;

	*remainder = total - whole;
	return whole;
}

void pointer_move_by(struct client *client, uint32_t player, const struct event *event)
{
	FOR_EACH_POINTER(pointer, moved_by(client, player)) {
		struct pending_pointer *pending = &client->motion->pointers[pointer];
		struct position from = client->pointers.positions[pointer];
		struct pointer_change change = {
			.dx = whole_counts(&pending->remainder.dx, event->dx),
			.dy = whole_counts(&pending->remainder.dy, event->dy),
		};

		pointers_move_to(&client->pointers, pointer, from.x + event->x, from.y + event->y);
		add_change(client, pointer, change);
	}
}

void pointer_turn_wheels(struct client *client, uint32_t player, float hwheel_v120,
			 float wheel_v120)
{
	FOR_EACH_POINTER(pointer, moved_by(client, player)) {
		struct pending_pointer *pending = &client->motion->pointers[pointer];
		struct pointer_change change = {
			.wheel_v120 = whole_counts(&pending->remainder.wheel_v120, wheel_v120),
			.hwheel_v120 = whole_counts(&pending->remainder.hwheel_v120, hwheel_v120),
		};

		add_change(client, pointer, change);
	}
}

static void place(struct client *client, uint32_t pointers, struct tact_vector position)
{
	FOR_EACH_POINTER(pointer, pointers) {
		pointers_move_to(&client->pointers, pointer, position.x, position.y);
		add_change(client, pointer, (struct pointer_change){ 0 });
	}
}

void pointer_move_to(struct client *client, uint32_t player, struct tact_vector position)
{
	place(client, moved_by(client, player), position);
}

void pointer_warp_player(struct client *client, uint32_t player, struct tact_vector position)
{
	split(client);
	place(client, 1U << player, position);
}

void pointers_announce(struct client *client, bool only_players)
{
	FOR_EACH_POINTER(pointer, moved_by(client, 0) & (only_players ? ~WHOLE_GAME : ~0U))
		add_change(client, pointer, (struct pointer_change){ 0 });
}

/* ---- Publishing ------------------------------------------------------------------------------ */

bool motion_take_action(struct client *client, uint32_t context, uint32_t action,
			const struct action_change *change)
{
	struct motion *motion = client->motion;

	/* With no delta, it is a value that has gone back to zero. */
	if (change->delta == 0 || !fold_is_motion(change) ||
	    motion->deltas.count == MAX_STREAK_ACTIONS)
		return false;
	motion->deltas.items[motion->deltas.count++] =
		(struct action_total){ context, action, change->delta };
	motion->last_us = MAX(motion->last_us, change->last_us);
	return true;
}

static bool is_large(const struct pointer_change *change)
{
	return llabs(change->dx) + llabs(change->dy) + llabs(change->wheel_v120) +
		       llabs(change->hwheel_v120) >
	       MAX_STREAK_COUNTS;
}

static bool streak_can_go_on(const struct client *client, uint32_t pointers)
{
	const struct motion *motion = client->motion;
	const struct streak *streak = &motion->streak;

	FOR_EACH_POINTER(pointer, pointers)
		if (is_large(&streak->pointer_totals[pointer]) ||
		    is_large(&motion->pointers[pointer].change))
			return false;
	return streak->entries_left && streak->next_place == client->outbox->ring.end &&
	       streak->actions.count + motion->deltas.count <= MAX_STREAK_ACTIONS;
}

static void begin_streak(struct streak *streak)
{
	FOR_EACH_POINTER(pointer, streak->pointers)
		fold_restart_pointer(&streak->pointer_totals[pointer]);
	streak->number++;
	streak->entries_left = MAX_STREAK_ENTRIES;
	streak->pointers = 0;
	streak->actions.count = 0;
}

/* Each of a poll's deltas is of another action, so only the totals from before need a look. */
static void add_deltas(struct action_totals *totals, const struct action_totals *deltas)
{
	struct action_total *earlier_end = totals->items + totals->count;

	for (size_t i = 0; i < deltas->count; i++) {
		const struct action_total *delta = &deltas->items[i];
		struct action_total *total = totals->items;

		while (total < earlier_end &&
		       (total->context != delta->context || total->action != delta->action))
			total++;
		if (total < earlier_end)
			total->total += delta->total;
		else
			totals->items[totals->count++] = *delta;
	}
}

static void write_totals(struct client *client)
{
	struct streak *streak = &client->motion->streak;
	struct ring_writer *ring = &client->outbox->ring;
	size_t count = streak->actions.count;
	struct entry_motion *entry = outbox_write_entry(client->outbox, ENTRY_MOTION,
							motion_size(count, streak->pointers));
	struct pointer_change *pointer = (struct pointer_change *)&entry->actions[count];

	entry->last_us = client->motion->last_us;
	entry->streak = streak->number;
	entry->host_only = focus_host_holds(client, CLASS_POINTER);
	entry->action_count = (uint8_t)count;
	entry->pointers = streak->pointers;
	memcpy(entry->actions, streak->actions.items, count * sizeof(*entry->actions));
	for (uint32_t left = streak->pointers; left;)
		*pointer++ = streak->pointer_totals[motion_take_pointer(&left)];
	ring_mark_streak(ring, streak->number, entry->header.size);
	streak->entries_left--;
	streak->next_place = ring->end + (uint32_t)sizeof(struct entry_poll);
}

void motion_publish(struct client *client, uint32_t players)
{
	struct motion *motion = client->motion;
	struct streak *streak = &motion->streak;
	uint32_t pointers = motion->changed & (players | WHOLE_GAME);

	if (pointers || motion->deltas.count) {
		if (!streak_can_go_on(client, pointers))
			begin_streak(streak);
		add_deltas(&streak->actions, &motion->deltas);
		FOR_EACH_POINTER(pointer, pointers)
			fold_pointer(&streak->pointer_totals[pointer],
				     &motion->pointers[pointer].change);
		streak->pointers |= pointers;
		write_totals(client);
	}
	FOR_EACH_POINTER(pointer, motion->changed)
		fold_restart_pointer(&motion->pointers[pointer].change);
	motion->changed = 0;
	motion->deltas.count = 0;
}
