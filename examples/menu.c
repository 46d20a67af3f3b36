/*
 * A game with a name field and a controls screen. Escape closes whichever is open and otherwise
 * quits. That needs no flag, because each press goes to only one owner.
 */
#include <stdio.h>
#include <string.h>
#include <tact.h>

#include "terminal.h"

#define SAVE_NAME "tact-menu-example"
#define NAME_LENGTH 24
#define NAME_TARGET 1
#define TRACK 50
#define ROWS 3

static const char *const rebindable[ROWS] = { "Left", "Right", "Fire" };

struct game {
	struct tact *input;
	struct tact_map *defaults, *map, *screen_map;
	tact_context player;
	tact_context screen; /* while the controls screen is open */
	tact_lease editing, listener;
	struct tact_field name;
	int position, shots, row;
	char notice[400];
};

static void edit_name(struct game *game, const struct tact_frame *frame)
{
	if (tact_edit(frame, game->editing, &game->name) & (TACT_EDIT_ENTER | TACT_EDIT_ESCAPE)) {
		tact_release(game->input, game->editing);
		game->editing = (tact_lease){ 0 };
	}
}

/* An action does not conflict with itself, and a click on the UI never reaches gameplay. */
static const char *find_conflict(const struct tact_map *map, const char *action,
				 const char *binding)
{
	const char *other = NULL;

	do
		other = tact_map_conflict(map, binding, other);
	while (other && (strcmp(other, action) == 0 || strcmp(other, TACT_UI_CLICK) == 0));
	return other;
}

/* Replaces the first binding. If the action has the new one further on, the two change places. */
static int set_first_binding(struct tact_map *map, const char *action, const char *binding)
{
	const char *known;

	for (size_t i = 1; (known = tact_map_binding(map, action, i)); i++)
		if (strcmp(known, binding) == 0 &&
		    tact_map_set_binding(map, action, i, tact_map_binding(map, action, 0)) < 0)
			return -1;
	return tact_map_set_binding(map, action, 0, binding);
}

static void rebind(struct game *game, const char *action, const char *binding)
{
	const char *other = find_conflict(game->map, action, binding);
	char label[TACT_BINDING_SIZE] = "";

	tact_label(game->input, binding, label, sizeof(label));
	if (other)
		snprintf(game->notice, sizeof(game->notice), "%s is already used for %s", label,
			 other);
	else if (set_first_binding(game->map, action, binding) < 0 ||
		 tact_map_save_changes(game->map, game->defaults, SAVE_NAME) < 0)
		snprintf(game->notice, sizeof(game->notice), "%s", tact_map_error(game->map));
	else
		snprintf(game->notice, sizeof(game->notice), "Saved: %s is now %s", action, label);
	tact_remap(game->input, game->player, game->map);
}

static void await_binding(struct game *game, const struct tact_frame *frame)
{
	char binding[TACT_BINDING_SIZE];
	enum tact_listen_state state = tact_heard(frame, game->listener, binding);

	if (state == TACT_LISTEN_HEARD)
		rebind(game, rebindable[game->row], binding);
	if (state != TACT_LISTEN_WAITING)
		game->listener = (tact_lease){ 0 };
}

static void run_screen(struct game *game, const struct tact_frame *frame)
{
	uint32_t down = tact_action(frame, game->screen, "Next").presses;
	uint32_t up = tact_action(frame, game->screen, "Previous").presses;

	game->row = (int)(((uint32_t)game->row + down + up * (ROWS - 1)) % ROWS);
	if (tact_pressed(frame, game->screen, "Change")) {
		game->listener = tact_listen(game->input, 0, TACT_LISTEN_CHORDS);
		game->notice[0] = '\0';
	} else if (tact_pressed(frame, game->screen, "Close")) {
		tact_detach(game->input, game->screen);
		game->screen = (tact_context){ 0 };
	}
}

static void play(struct game *game, const struct tact_frame *frame)
{
	/* The screen's context takes its controls, Escape among them, away from the player's. */
	struct tact_context_options on_top = { .flags = TACT_CONTEXT_CONSUME, .priority = 1 };

	game->position += tact_held(frame, game->player, "Right") && game->position < TRACK;
	game->position -= tact_held(frame, game->player, "Left") && game->position > 0;
	game->shots += (int)tact_action(frame, game->player, "Fire").presses;
	if (tact_pressed(frame, game->player, "Name"))
		game->editing = tact_begin_editing(game->input, NAME_TARGET);
	else if (tact_pressed(frame, game->player, "Controls"))
		game->screen = tact_attach(game->input, game->screen_map, &on_top);
}

static const char *hint(const struct game *game)
{
	if (tact_status(game->input) != TACT_STATUS_FOCUSED)
		return tact_status_text(game->input);
	if (game->editing.id)
		return "Type a name   Enter or Esc: close the field";
	if (game->listener.id)
		return "Press the new key, button or chord   Esc: cancel";
	if (game->screen.id)
		return "Up, Down: choose   Enter: change   Esc: close the controls";
	return "F2: name   F3: controls   Esc: quit";
}

static void draw(const struct game *game)
{
	const struct tact_field *name = &game->name;
	char before[4 * NAME_LENGTH + 1], after[sizeof(before)];

	tact_to_utf8(name->text, name->cursor, before, sizeof(before));
	tact_to_utf8(name->text + name->cursor, name->length - name->cursor, after, sizeof(after));
	terminal_picture("[%*s^%*s]", game->position, "", TRACK - game->position, "");
	terminal_line("Shots: %d", game->shots);
	terminal_picture("%s", "");
	terminal_line("Name: %s%s%s", before, game->editing.id ? "|" : "", after);
	terminal_picture("%s", "");
	for (int row = 0; row < ROWS; row++) {
		const char *binding = tact_map_binding(game->map, rebindable[row], 0);
		char label[TACT_BINDING_SIZE] = "(none)";

		if (binding)
			tact_label(game->input, binding, label, sizeof(label));
		terminal_line("%c %-6s %s", game->screen.id && row == game->row ? '>' : ' ',
			      rebindable[row], label);
	}
	terminal_line("%s", game->notice);
	terminal_line("%s", hint(game));
}

static bool make_maps(struct game *game)
{
	game->defaults = tact_map_create();
	game->screen_map = tact_map_create();
	if (!game->defaults || !game->screen_map)
		return false;
	tact_map_define(game->defaults, "Left", "KEY_A, PAD_DPAD_LEFT");
	tact_map_define(game->defaults, "Right", "KEY_D, PAD_DPAD_RIGHT");
	tact_map_define(game->defaults, "Fire", "KEY_SPACE, PAD_SOUTH");
	tact_map_define(game->defaults, "Name", "KEY_F2");
	tact_map_define(game->defaults, "Controls", "KEY_F3, PAD_START");
	tact_map_define(game->defaults, "Quit", "KEY_ESC");
	tact_map_define(game->screen_map, "Previous", "KEY_UP, PAD_DPAD_UP");
	tact_map_define(game->screen_map, "Next", "KEY_DOWN, PAD_DPAD_DOWN");
	tact_map_define(game->screen_map, "Change", "KEY_ENTER, PAD_SOUTH");
	tact_map_define(game->screen_map, "Close", "KEY_ESC, PAD_EAST");
	game->map = tact_map_copy(game->defaults);
	if (game->map && tact_map_load_changes(game->map, SAVE_NAME) < 0)
		snprintf(game->notice, sizeof(game->notice), "%s", tact_map_error(game->map));
	return game->map;
}

int main(void)
{
	uint32_t name[NAME_LENGTH] = { 'A', 'd', 'a' };
	struct game game = {
		.input = tact_connect("menu", TACT_NO_SEAT),
		.name = { .text = name, .capacity = NAME_LENGTH, .length = 3, .cursor = 3 },
		.position = TRACK / 2,
	};

	if (!game.input || !make_maps(&game)) {
		perror("menu");
		return 1;
	}
	game.player = tact_attach(game.input, game.map, NULL);
	tact_request_seat(game.input, NULL);
	terminal_open();
	while (terminal_present()) {
		const struct tact_frame *frame = tact_update(game.input);

		if (tact_pressed(frame, game.player, "Quit"))
			break;
		if (game.editing.id)
			edit_name(&game, frame);
		else if (game.listener.id)
			await_binding(&game, frame);
		else if (game.screen.id)
			run_screen(&game, frame);
		else
			play(&game, frame);
		draw(&game);
	}
	tact_disconnect(game.input);
	tact_map_destroy(game.defaults);
	tact_map_destroy(game.screen_map);
	tact_map_destroy(game.map);
	return 0;
}
