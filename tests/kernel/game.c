#include "tests/kernel/game.h"

#include <stdio.h>

#include "tests/kernel/gadget.h"

static struct game *games[8];

struct game *game_start(const char *bindings, uint32_t connect_flags)
{
	struct game *game = calloc(1, sizeof(*game));
	char *list = strdup(bindings);
	size_t place = 0;

	while (games[place])
		assert_true(++place < LENGTH(games));
	games[place] = game;
	game->map = tact_map_create();
	for (char *rest = list, *action = NULL; (action = strsep(&rest, ";")) && *action;) {
		action += strspn(action, " ");
		assert_int_equal(tact_map_define(game->map, action, action), 0);
	}
	free(list);
	game->tact = tact_connect("game", connect_flags);
	game->context = tact_attach(game->tact, game->map, NULL);
	tact_capture(game->tact, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	games_sync();
	if (!(connect_flags & TACT_NO_SEAT))
		await(tact_status(game->tact) == TACT_STATUS_FOCUSED);
	return game;
}

void game_stop(struct game *game)
{
	for (size_t i = 0; i < LENGTH(games); i++)
		if (games[i] == game)
			games[i] = NULL;
	tact_disconnect(game->tact);
	tact_map_destroy(game->map);
	free(game);
}

void games_stop(void)
{
	for (size_t i = 0; i < LENGTH(games); i++)
		if (games[i])
			game_stop(games[i]);
}

static void add_up(struct tally *tally, struct tact_action_state state)
{
	tally->presses += state.presses;
	tally->releases += state.releases;
	tally->cancels += state.cancels;
	tally->held = state.held;
	tally->value = state.value;
	tally->sum += state.value;
	tally->least = MIN(tally->least, state.value);
	tally->most = MAX(tally->most, state.value);
}

static void take_command(struct game *game)
{
	struct tact_command command = tact_command(game->tact, game->context);
	const char *action = NULL;

	for (size_t i = 0; (action = tact_map_action(game->map, i)); i++)
		add_up(&game->commands[tact_map_slot(game->map, action)],
		       tact_command_action(&command, game->map, action));
}

static void take_records(struct game *game, const struct tact_frame *frame)
{
	size_t length = 0, used = strlen(game->text);
	const uint32_t *text = tact_text(frame, game->context, &length);

	tact_to_utf8(text, length, game->text + used, sizeof(game->text) - used);
	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));) {
		char scan[64];

		if (game->record_count < LENGTH(game->records))
			game->records[game->record_count++] = *record;
		used = strlen(game->scans);
		if (record->type == TACT_RECORD_SCAN &&
		    tact_scan_text(frame, record, scan, sizeof(scan)))
			snprintf(game->scans + used, sizeof(game->scans) - used, "%s\n", scan);
	}
	for (const char *warning = NULL; (warning = tact_next_warning(game->tact));) {
		used = strlen(game->warnings);
		snprintf(game->warnings + used, sizeof(game->warnings) - used, "%s\n", warning);
	}
}

void game_update(struct game *game)
{
	const struct tact_frame *frame = tact_update(game->tact);
	struct tact_pointer pointer = tact_pointer(frame, game->context);
	const char *action = NULL;

	for (size_t i = 0; (action = tact_map_action(game->map, i)); i++)
		add_up(&game->frames[tact_map_slot(game->map, action)],
		       tact_action(frame, game->context, action));
	take_records(game, frame);
	pointer.dx += game->pointer.dx;
	pointer.dy += game->pointer.dy;
	pointer.wheel += game->pointer.wheel;
	game->pointer = pointer;
	for (game->contact_count = 0; tact_contact(frame, game->contact_count);)
		game->contact_count++;
	game->overflowed |= tact_frame_info(frame).overflowed;
	game->reserved_count += tact_reserved(frame, game->reservation);

	for (int i = 0; game->own_clock && i < 3; i++) {
		tact_begin_tick(game->tact);
		take_command(game);
	}
	while (game->has_tick_rate && tact_next_tick(game->tact))
		take_command(game);
}

void games_update(uint32_t after_ms)
{
	pause_ms(after_ms);
	for (size_t i = 0; i < LENGTH(games); i++)
		if (games[i] && !games[i]->frozen)
			game_update(games[i]);
}

void games_sync(void)
{
	for (size_t i = 0; i < LENGTH(games); i++)
		if (games[i] && !games[i]->frozen)
			assert_int_equal(tact_sync(games[i]->tact, PATIENCE_MS), 0);
	games_update(0);
}

void games_forget_daemon(void)
{
	for (size_t i = 0; i < LENGTH(games); i++)
		if (games[i] && !games[i]->frozen)
			await(tact_status(games[i]->tact) == TACT_STATUS_NO_DAEMON);
}

bool games_are_connected(void)
{
	for (size_t i = 0; i < LENGTH(games); i++)
		if (games[i] && !games[i]->frozen &&
		    tact_status(games[i]->tact) == TACT_STATUS_NO_DAEMON)
			return false;
	return true;
}

bool games_have_seat(void)
{
	for (size_t i = 0; i < LENGTH(games); i++)
		if (games[i] && tact_status(games[i]->tact) == TACT_STATUS_FOCUSED)
			return true;
	return false;
}

static int slot_of(const struct game *game, const char *action)
{
	int slot = tact_map_slot(game->map, action);

	assert_in_range(slot, 0, LENGTH(game->frames) - 1);
	return slot;
}

struct tally heard(const struct game *game, const char *action)
{
	return game->frames[slot_of(game, action)];
}

struct tally commanded(const struct game *game, const char *action)
{
	return game->commands[slot_of(game, action)];
}

static bool is_of(const struct tact_record *record, uint32_t type, uint32_t control, uint32_t phase)
{
	return record->type == type && (!control || record->control == control) &&
	       (!phase || record->phase == phase);
}

size_t count_records(const struct game *game, uint32_t type, uint32_t control, uint32_t phase)
{
	size_t count = 0;

	for (size_t i = 0; i < game->record_count; i++)
		count += is_of(&game->records[i], type, control, phase);
	return count;
}

const struct tact_record *last_record(const struct game *game, uint32_t type, uint32_t phase)
{
	size_t i = game->record_count;

	while (i > 0 && !is_of(&game->records[i - 1], type, 0, phase))
		i--;
	assert_true(i > 0);
	return &game->records[i - 1];
}
