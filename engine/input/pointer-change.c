#include "engine/input/pointer-change.h"

#include "engine/action/context.h"
#include "engine/input/kind.h"
#include "engine/outbox/outbox.h"

#define WHOLE_GAME 1U
#define ALL_POINTERS ((1U << POINTER_COUNT) - 1)

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument names a variable to declare
#define FOR_EACH_POINTER(each, mask)        \
	for (uint32_t left_ = (mask), each; \
	     left_ && (each = (uint32_t)__builtin_ctz(left_), true); left_ &= left_ - 1)
// NOLINTEND(bugprone-macro-parentheses)

extern const struct input_kind pointer_change_input;

struct pending {
	struct pointer_change change; /* since it was last published */
	struct {
		double dx, dy, wheel_v120, hwheel_v120;
	} remainder;
};

struct pointer_changes {
	uint32_t changed; /* a bit for each pointer */
	struct pending pointers[POINTER_COUNT];
};

static struct pointer_changes *changes_of(const struct client *client)
{
	return blocks_find(&client->input_state, &pointer_change_input);
}

static void add_change(struct client *client, uint32_t pointer, struct pointer_change change)
{
	struct pointer_changes *changes = changes_of(client);

	outbox_open_for_input(client);
	change.last_us = client->engine->clock.now_us;
	change.x = (float)client->pointers.positions[pointer].x;
	change.y = (float)client->pointers.positions[pointer].y;
	fold_pointer(&changes->pointers[pointer].change, &change);
	changes->changed |= 1U << pointer;
}

/* Until now all players shared pointer 0, so each new one starts with its unpublished changes. */
static void split(struct client *client)
{
	struct pointer_changes *changes = changes_of(client);

	if (client->pointers.split)
		return;
	pointers_split(&client->pointers);
	FOR_EACH_POINTER(pointer, ALL_POINTERS & ~WHOLE_GAME) {
		changes->pointers[pointer] = changes->pointers[0];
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
static int32_t whole_part(double *remainder, float amount)
{
	double total = *remainder + CLAMP(amount, -MAX_MAGNITUDE, MAX_MAGNITUDE);
	int32_t whole = (int32_t)total;

	*remainder = total - whole;
	return whole;
}

void pointer_move_by(struct client *client, uint32_t player, const struct event *motion)
{
	FOR_EACH_POINTER(pointer, moved_by(client, player)) {
		struct pending *pending = &changes_of(client)->pointers[pointer];
		struct position from = client->pointers.positions[pointer];
		struct pointer_change change = {
			.dx = whole_part(&pending->remainder.dx, motion->dx),
			.dy = whole_part(&pending->remainder.dy, motion->dy),
		};

		pointers_move_to(&client->pointers, pointer, from.x + motion->x,
				 from.y + motion->y);
		add_change(client, pointer, change);
	}
}

void pointer_turn_wheels(struct client *client, uint32_t player, float hwheel_v120,
			 float wheel_v120)
{
	FOR_EACH_POINTER(pointer, moved_by(client, player)) {
		struct pending *pending = &changes_of(client)->pointers[pointer];
		struct pointer_change change = {
			.wheel_v120 = whole_part(&pending->remainder.wheel_v120, wheel_v120),
			.hwheel_v120 = whole_part(&pending->remainder.hwheel_v120, hwheel_v120),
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

static void write_entry(struct client *client, uint32_t pointer)
{
	enum entry_type type = pointer ? ENTRY_PLAYER_POINTER : ENTRY_POINTER;
	struct entry_pointer *entry = outbox_write_entry(client->outbox, type, sizeof(*entry));

	entry->change = changes_of(client)->pointers[pointer].change;
	entry->host_only = focus_host_holds(client, CLASS_POINTER);
	entry->player = pointer;
}

/*
 * The library copies pointer 0 to all players when it first hears of a player's pointer, so the
 * players go first. Those who have no context are left out, since nothing could read them.
 */
static void publish_changes(struct client *client)
{
	struct pointer_changes *changes = changes_of(client);
	uint32_t readable =
		client->options.features & FEATURE_PLAYERS ? client->contexts->players : 0;

	FOR_EACH_POINTER(pointer, changes->changed & readable & ~WHOLE_GAME)
		write_entry(client, pointer);
	if (changes->changed & WHOLE_GAME)
		write_entry(client, 0);
	FOR_EACH_POINTER(pointer, changes->changed)
		fold_restart_pointer(&changes->pointers[pointer].change);
	changes->changed = 0;
}

const struct input_kind pointer_change_input = {
	.client_state_size = sizeof(struct pointer_changes),
	.publish_changes = publish_changes,
	.publish_size = POINTER_COUNT * sizeof(struct entry_pointer),
};
