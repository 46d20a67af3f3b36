#include "menu.h"

#include <stdio.h>

const struct tact_rect pause_button = { 610, 26, 60, 60 };
const struct tact_rect menu_panel = { 420, 190, 440, 520 };
const struct tact_rect wide_panel = { 210, 120, 860, 610 };
const struct tact_rect menu_buttons[BUTTONS] = {
	{ 460, 300, 360, 70 },
	{ 460, 390, 360, 70 },
	{ 460, 480, 360, 70 },
	{ 460, 570, 360, 70 },
};

const struct control_row control_rows[ROWS] = {
	{ "Up", "Move/Down", -1 },
	{ "Down", "Move/Down", 1 },
	{ "Left", "Move/Right", -1 },
	{ "Right", "Move/Right", 1 },
	{ "Fire", "Fire" },
	{ "Autofire" },
	{ "Done" },
};

const char *const letters[LETTER_COUNT] = {
	"A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L",  "M", "N",
	"O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",  "0", "1",
	"2", "3", "4", "5", "6", "7", "8", "9", "-", " ", "⌫", "OK",
};

struct tact_rect letter_box(uint32_t letter)
{
	uint32_t column = letter % LETTER_COLUMNS, row = letter / LETTER_COLUMNS;

	return (struct tact_rect){ 255 + 78 * (float)column, 340 + 78 * (float)row, 68, 68 };
}

struct tact_rect control_box(uint32_t player, uint32_t row)
{
	return (struct tact_rect){ 240 + 410 * (float)player, 245 + 60 * (float)row, 390, 52 };
}

/* Each half of the stick is a control of its own, and it repeats while it is held. */
static bool define_step(struct tact_map *map, const char *action, const char *bindings)
{
	return tact_map_define(map, action, bindings) == 0 &&
	       tact_map_set_option(map, action, "repeat_hz", 8) == 0;
}

/* The keyboard is split as it is in play, and each player's pad moves only their own column. */
static bool attach_column(struct game *game, uint32_t index)
{
	struct tact_context_options options = { .flags = TACT_CONTEXT_SHARED, .player = index + 1 };
	struct tact_map *map = tact_map_create();
	bool defined =
		map && define_step(map, "Up", "PAD_LEFT_Y.NEG, PAD_DPAD_UP") &&
		define_step(map, "Down", "PAD_LEFT_Y.POS, PAD_DPAD_DOWN") &&
		tact_map_add_binding(map, "Up", index ? "KEY_UP" : "KEY_W") == 0 &&
		tact_map_add_binding(map, "Down", index ? "KEY_DOWN" : "KEY_S") == 0 &&
		tact_map_define(map, "Choose",
				index ? "KEY_RIGHTCTRL, PAD_SOUTH" : "KEY_ENTER, PAD_SOUTH") == 0;

	if (defined)
		game->players[index].column = tact_attach(game->input, map, &options);
	tact_map_destroy(map);
	return defined;
}

/* A click that begins on the menu or the pause button fires no shot. */
static void block_clicks(const struct game *game)
{
	const struct tact_rect *boxes[] = { &pause_button, &menu_panel, &wide_panel, &wide_panel };
	const struct tact_rect *box = boxes[game->screen];
	double x = box->x, y = box->y, width = box->width, height = box->height;

	cairo_matrix_transform_point(&game->to_screen, &x, &y);
	cairo_matrix_transform_distance(&game->to_screen, &width, &height);
	tact_set_blockers(game->input,
			  &(struct tact_rect){ (float)x, (float)y, (float)width, (float)height },
			  1);
}

bool menu_init(struct game *game)
{
	struct tact_map *map = game->menu_map = tact_map_create();

	if (!map || !define_step(map, "Up", "KEY_UP, KEY_W, PAD_DPAD_UP, PAD_LEFT_Y.NEG") ||
	    !define_step(map, "Down", "KEY_DOWN, KEY_S, PAD_DPAD_DOWN, PAD_LEFT_Y.POS") ||
	    !define_step(map, "Left", "PAD_DPAD_LEFT, PAD_LEFT_X.NEG") ||
	    !define_step(map, "Right", "PAD_DPAD_RIGHT, PAD_LEFT_X.POS") ||
	    !define_step(map, "Erase", "PAD_WEST"))
		return false;
	tact_map_define(map, "Choose", "KEY_ENTER, PAD_SOUTH");
	tact_map_define(map, "Back", "KEY_ESC, PAD_EAST");
	tact_map_define(map, "Pause", "KEY_ESC, PAD_BACK");
	tact_map_define(map, "Join", "PAD_START");
	game->menu = tact_attach(game->input, map, NULL);
	block_clicks(game);
	return attach_column(game, 0) && attach_column(game, 1);
}

static void stop_rebinding(struct player *player)
{
	tact_rebind_end(player->rebinding);
	player->rebinding = NULL;
}

void menu_finish(struct game *game)
{
	for (size_t i = 0; i < PLAYERS; i++)
		stop_rebinding(&game->players[i]);
	tact_map_destroy(game->menu_map);
}

void menu_show(struct game *game, enum screen screen)
{
	static const char *const news[] = { "playing", "paused", "editing the name", "controls" };

	if (game->screen == SCREEN_NAME)
		fputs("name entered\n", stderr);
	if (game->screen == SCREEN_PLAY)
		game->chosen = BUTTON_RESUME;
	if (screen != SCREEN_MENU || game->screen == SCREEN_PLAY)
		fprintf(stderr, "%s\n", news[screen]);
	for (size_t i = 0; i < PLAYERS; i++)
		stop_rebinding(&game->players[i]);

	/* While the name is edited, W is a letter and Escape closes only the field. */
	tact_release(game->input, game->editing);
	game->editing = (tact_lease){ 0 };
	if (screen == SCREEN_NAME)
		game->editing = tact_begin_player_editing(game->input, game->owner + 1, 1);
	game->screen = screen;
	tact_set_paused(game->input, screen != SCREEN_PLAY);
	block_clicks(game);
}

static uint32_t steps(const struct game *game, tact_context context, const char *action)
{
	struct tact_action_state state = tact_action(game->frame, context, action);

	return state.presses + state.repeats;
}

/* Moves round a ring of this many places. */
static uint32_t step(const struct game *game, tact_context context, const char *back,
		     const char *forward, uint32_t place, uint32_t count)
{
	return (place + steps(game, context, forward) + steps(game, context, back) * (count - 1)) %
	       count;
}

static bool is_pointed_at(const struct game *game, struct tact_rect box)
{
	float x = game->pointer.x - box.x, y = game->pointer.y - box.y;

	return (game->pointer_moved || game->clicked) && x >= 0 && x < box.width && y >= 0 &&
	       y < box.height;
}

static bool run_menu(struct game *game)
{
	static const enum screen leads_to[] = { SCREEN_PLAY, SCREEN_NAME, SCREEN_CONTROLS };
	struct player *player = &game->players[game->owner];
	bool chose = tact_pressed(game->frame, game->menu, "Choose");

	game->chosen = step(game, game->menu, "Up", "Down", game->chosen, BUTTONS);
	for (enum button i = 0; i < BUTTONS; i++) {
		if (is_pointed_at(game, menu_buttons[i])) {
			game->chosen = i;
			chose |= game->clicked;
		}
	}
	if (chose && game->chosen == BUTTON_QUIT)
		return false;
	player->field.cursor = player->field.length;
	if (chose)
		menu_show(game, leads_to[game->chosen]);
	return true;
}

/* A keyboard types into the field, and a pad or a pointer picks letters for it. */
static void run_name(struct game *game)
{
	struct player *player = &game->players[game->owner];
	uint32_t typed = tact_edit(game->frame, game->editing, &player->field);
	uint32_t column = step(game, game->menu, "Left", "Right", game->letter % LETTER_COLUMNS,
			       LETTER_COLUMNS);
	uint32_t row = step(game, game->menu, "Up", "Down", game->letter / LETTER_COLUMNS,
			    LETTER_COUNT / LETTER_COLUMNS);
	bool chose = tact_pressed(game->frame, game->menu, "Choose");

	game->letter = row * LETTER_COLUMNS + column;
	for (uint32_t i = 0; i < LETTER_COUNT; i++) {
		if (is_pointed_at(game, letter_box(i))) {
			game->letter = i;
			chose |= game->clicked;
		}
	}
	if (chose && game->letter < LETTER_ERASE)
		tact_field_insert(&player->field, letters[game->letter]);
	if (chose && game->letter == LETTER_ERASE)
		tact_field_erase(&player->field, 1);
	tact_field_erase(&player->field, steps(game, game->menu, "Erase"));
	tact_to_utf8(player->letters, player->field.length, player->name, sizeof(player->name));
	if (typed & (TACT_EDIT_ENTER | TACT_EDIT_ESCAPE) || (chose && game->letter == LETTER_DONE))
		menu_show(game, SCREEN_MENU);
}

static void save_controls(struct player *player, uint32_t index)
{
	if (tact_map_save_player_changes(player->map, player->defaults, GAME_NAME, index + 1) < 0)
		fprintf(stderr, "%s\n", tact_map_error(player->map));
	else
		fprintf(stderr, "player %u's controls are saved\n", index + 1);
}

static void keep_rebinding(struct game *game, uint32_t index)
{
	struct player *player = &game->players[index];
	enum tact_rebind_state state = tact_rebind_update(player->rebinding, game->frame);

	if (state == TACT_REBIND_CONFLICT)
		state = tact_rebind_resolve(player->rebinding, TACT_REBIND_SWAP);
	if (state == TACT_REBIND_FAILED)
		fprintf(stderr, "%s\n", tact_error());
	if (state == TACT_REBIND_DONE)
		save_controls(player, index);
	if (state != TACT_REBIND_LISTENING)
		stop_rebinding(player);
}

static void choose_row(struct game *game, uint32_t index)
{
	struct player *player = &game->players[index];
	const struct control_row *row = &control_rows[player->row];
	struct tact_rebind_options options = { 0 };

	if (row->direction < 0)
		options.flags = TACT_REBIND_NEGATIVE;
	if (row->action) {
		player->rebinding = tact_rebind_begin(game->input, player->context, player->map,
						      row->action, &options);
	} else if (player->row == ROW_AUTOFIRE) {
		tact_map_set_option(player->map, "Fire", "turbo_hz",
				    tact_map_option(player->map, "Fire", "turbo_hz") > 0 ? 0 : 6);
		tact_remap(game->input, player->context, player->map);
		save_controls(player, index);
	} else {
		menu_show(game, SCREEN_MENU);
	}
}

static void run_column(struct game *game, uint32_t index)
{
	struct player *player = &game->players[index];
	bool chose = tact_pressed(game->frame, player->column, "Choose");

	if (player->rebinding) {
		keep_rebinding(game, index);
		return;
	}
	player->row = step(game, player->column, "Up", "Down", player->row, ROWS);
	for (uint32_t row = 0; row < ROWS; row++) {
		if (is_pointed_at(game, control_box(index, row))) {
			player->row = row;
			chose |= game->clicked;
		}
	}
	if (chose)
		choose_row(game, index);
}

bool menu_update(struct game *game)
{
	const struct tact_frame *frame = game->frame;
	bool pause = tact_pressed(frame, game->menu, "Pause");

	if (game->screen == SCREEN_PLAY) {
		const struct tact_device *device =
			tact_device_by_id(game->input, tact_pressed_by(frame, game->menu, "Pause"));

		game->owner = device && device->player == 2 ? 1 : 0;
		if (pause || game->clicked)
			menu_show(game, SCREEN_MENU);
	} else if (pause || tact_pressed(frame, game->menu, "Back")) {
		menu_show(game, game->screen == SCREEN_MENU ? SCREEN_PLAY : SCREEN_MENU);
	} else if (game->screen == SCREEN_MENU) {
		return run_menu(game);
	} else if (game->screen == SCREEN_NAME) {
		run_name(game);
	} else {
		for (uint32_t i = 0; i < PLAYERS && game->screen == SCREEN_CONTROLS; i++)
			run_column(game, i);
	}
	return true;
}
