/* All of the game's use of tact: the menu reads the frame, and the world reads commands. */
#include "game.h"

#include <stdio.h>

const struct tact_rect pause_button = { 610, 26, 60, 60 };
const struct tact_rect menu_panel = { 420, 190, 440, 400 };
const struct tact_rect menu_buttons[BUTTONS] = {
	{ 460, 300, 360, 70 },
	{ 460, 390, 360, 70 },
	{ 460, 480, 360, 70 },
};

static const char *const controls[][1 + PLAYERS] = {
	{ "Move/Right", "KEY_D, -KEY_A, PAD_LEFT_X", "KEY_RIGHT, -KEY_LEFT, PAD_LEFT_X" },
	{ "Move/Down", "KEY_S, -KEY_W, PAD_LEFT_Y", "KEY_DOWN, -KEY_UP, PAD_LEFT_Y" },
	{ "Fire", "KEY_SPACE, PAD_SOUTH", "KEY_RIGHTCTRL, PAD_SOUTH" },
	{ "Fire/Aimed", "BTN_LEFT", "" }, /* a click, or the first finger on a touchscreen */
};

static void spell_name(struct player *player)
{
	tact_to_utf8(player->letters, player->field.length, player->name, sizeof(player->name));
}

static bool add_player(struct game *game, uint32_t index, const char *name)
{
	/* The keyboard belongs to no player, so both contexts share it. */
	struct tact_context_options options = { .flags = TACT_CONTEXT_SHARED, .player = index + 1 };
	struct player *player = &game->players[index];

	player->field = (struct tact_field){ .text = player->letters, .capacity = NAME_LENGTH };
	while (*name)
		player->letters[player->field.length++] = (unsigned char)*name++;
	spell_name(player);
	player->map = tact_map_create();
	if (!player->map)
		return false;
	for (size_t i = 0; i < sizeof(controls) / sizeof(*controls); i++)
		tact_map_define(player->map, controls[i][0], controls[i][1 + index]);
	player->context = tact_attach(game->input, player->map, &options);
	return true;
}

/* A click that begins on the menu or the pause button fires no shot. */
static void block_clicks(const struct game *game)
{
	const struct tact_rect *box = game->paused ? &menu_panel : &pause_button;
	double x = box->x, y = box->y, width = box->width, height = box->height;

	cairo_matrix_transform_point(&game->to_screen, &x, &y);
	cairo_matrix_transform_distance(&game->to_screen, &width, &height);
	tact_set_blockers(game->input,
			  &(struct tact_rect){ (float)x, (float)y, (float)width, (float)height },
			  1);
}

bool game_init(struct game *game, struct tact *input, cairo_surface_t *canvas)
{
	struct tact_map *map = tact_map_create();

	*game = (struct game){ .input = input, .canvas = canvas, .sky = paint_sky(canvas) };
	if (!map)
		return false;
	tact_map_define(map, "Pause", "KEY_ESC, PAD_BACK");
	tact_map_define(map, "Join", "PAD_START");
	tact_map_define(map, "Next", "KEY_DOWN, KEY_S, PAD_DPAD_DOWN");
	tact_map_define(map, "Previous", "KEY_UP, KEY_W, PAD_DPAD_UP");
	tact_map_define(map, "Choose", "KEY_ENTER, PAD_SOUTH");
	game->menu = tact_attach(input, map, NULL);
	tact_map_destroy(map);

	world_init(&game->world);
	game->to_screen = game->to_stage = paint_stage(canvas);
	cairo_matrix_invert(&game->to_stage);
	tact_set_viewport(input, (uint32_t)cairo_image_surface_get_width(canvas),
			  (uint32_t)cairo_image_surface_get_height(canvas));
	block_clicks(game);
	tact_set_tick_rate(input, 60, 1);
	return add_player(game, 0, "Nova") && add_player(game, 1, "Vega") &&
	       tact_request_seat(input, NULL) == 0;
}

void game_finish(struct game *game)
{
	for (size_t i = 0; i < PLAYERS; i++)
		tact_map_destroy(game->players[i].map);
	cairo_surface_destroy(game->sky);
}

static struct tact_vector on_stage(const struct game *game, struct tact_pointer pointer)
{
	double x = pointer.x, y = pointer.y;

	cairo_matrix_transform_point(&game->to_stage, &x, &y);
	return (struct tact_vector){ (float)x, (float)y };
}

static void simulate(struct game *game, uint32_t index)
{
	const struct player *player = &game->players[index];
	const struct ship *ship = &game->world.ships[index];
	struct tact_command command = tact_command(game->input, player->context);
	struct tact_vector aim = on_stage(game, command.pointer);

	command.pointer.x = aim.x;
	command.pointer.y = aim.y;

	uint32_t events = world_step(&game->world, index, &command, player->map);

	if (events & EVENT_FIRED)
		fprintf(stderr, "player %u fires shot %u\n", index + 1, ship->shots);
	if (events & EVENT_SCORED) {
		fprintf(stderr, "player %u takes star %u\n", index + 1, ship->score);
		tact_rumble_player(game->input, index + 1, 0, 0.6F, 80);
	}
	if (events & EVENT_HIT) {
		fprintf(stderr, "player %u is hit\n", index + 1);
		tact_rumble_player(game->input, index + 1, 1, 0.5F, 250);
	}
}

/* A pad takes the first ship that has none, or whose pad was unplugged. */
static void join(struct game *game, uint32_t pad)
{
	struct player *players = game->players;

	if (!pad || pad == players[0].pad || pad == players[1].pad)
		return;
	for (uint32_t i = 0; i < PLAYERS; i++) {
		if (!tact_device_by_id(game->input, players[i].pad)) {
			players[i].pad = pad;
			tact_assign_device(game->input, pad, i + 1);
			tact_rumble_device(game->input, pad, 0.5F, 0.5F, 150);
			fprintf(stderr, "player %u has a pad\n", i + 1);
			return;
		}
	}
}

static void set_paused(struct game *game, bool paused)
{
	game->paused = paused;
	game->chosen = BUTTON_RESUME;
	tact_set_paused(game->input, paused);
	block_clicks(game);
	fprintf(stderr, "%s\n", paused ? "paused" : "playing");
}

/* While this goes on, W is a letter and Escape closes only the field. */
static void edit_name(struct game *game, bool clicked)
{
	struct player *player = &game->players[0];
	uint32_t result = tact_edit(game->frame, game->editing, &player->field);

	spell_name(player);
	if (clicked || (result & (TACT_EDIT_ENTER | TACT_EDIT_ESCAPE))) {
		tact_release(game->input, game->editing);
		game->editing = (tact_lease){ 0 };
		fputs("name entered\n", stderr);
	}
}

static bool run_menu(struct game *game, bool clicked, bool moved)
{
	const struct tact_frame *frame = game->frame;
	uint32_t steps = tact_action(frame, game->menu, "Next").presses +
			 tact_action(frame, game->menu, "Previous").presses * (BUTTONS - 1);
	bool chose = tact_pressed(frame, game->menu, "Choose");

	game->chosen = (game->chosen + steps) % BUTTONS;
	for (enum button i = 0; i < BUTTONS && (moved || clicked); i++) {
		float x = game->pointer.x - menu_buttons[i].x,
		      y = game->pointer.y - menu_buttons[i].y;

		if (x >= 0 && x < menu_buttons[i].width && y >= 0 && y < menu_buttons[i].height) {
			game->chosen = i;
			chose |= clicked;
		}
	}
	if (chose && game->chosen == BUTTON_RESUME) {
		set_paused(game, false);
	} else if (chose && game->chosen == BUTTON_NAME) {
		game->players[0].field.cursor = game->players[0].field.length;
		game->editing = tact_begin_editing(game->input, 1);
		fputs("editing the name\n", stderr);
	}
	return !chose || game->chosen != BUTTON_QUIT;
}

bool game_update(struct game *game)
{
	const struct tact_frame *frame = game->frame = tact_update(game->input);
	struct tact_vector pointer = on_stage(game, tact_pointer(frame, game->menu));
	bool moved = pointer.x != game->pointer.x || pointer.y != game->pointer.y;
	bool clicked =
		tact_pointer_blocked(frame) && tact_pressed(frame, game->menu, TACT_UI_CLICK);

	game->pointer = pointer;
	for (const char *warning; (warning = tact_next_warning(game->input));)
		fprintf(stderr, "%s\n", warning);
	for (; tact_next_tick(game->input); game->world.ticks++)
		for (uint32_t i = 0; i < PLAYERS; i++)
			simulate(game, i);
	if (tact_frame_info(frame).focused != game->focused) {
		game->focused = !game->focused;
		fprintf(stderr, "%s\n", game->focused ? "ready" : tact_status_text(game->input));
		if (!game->focused && !game->paused)
			set_paused(game, true);
	}
	join(game, tact_pressed_by(frame, game->menu, "Join"));

	if (game->editing.id)
		edit_name(game, clicked);
	else if (tact_pressed(frame, game->menu, "Pause") || (clicked && !game->paused))
		set_paused(game, !game->paused);
	else if (game->paused)
		return run_menu(game, clicked, moved);
	return true;
}
