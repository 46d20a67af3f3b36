/* The game's players and its loop. The menus read the frame, and the world reads commands. */
#include <stdio.h>

#include "menu.h"

static const char *const controls[][1 + PLAYERS] = {
	{ "Move/Right", "KEY_D, -KEY_A, PAD_LEFT_X", "KEY_RIGHT, -KEY_LEFT, PAD_LEFT_X" },
	{ "Move/Down", "KEY_S, -KEY_W, PAD_LEFT_Y", "KEY_DOWN, -KEY_UP, PAD_LEFT_Y" },
	{ "Fire", "KEY_SPACE, PAD_SOUTH", "KEY_RIGHTCTRL, PAD_SOUTH" },
	{ "Fire/Aimed", "BTN_LEFT", "" }, /* a click, or the first finger on a touchscreen */
};

static bool add_player(struct game *game, uint32_t index, const char *name)
{
	/* The keyboard belongs to no player, so both contexts share it. */
	struct tact_context_options options = { .flags = TACT_CONTEXT_SHARED, .player = index + 1 };
	struct player *player = &game->players[index];

	player->field = (struct tact_field){ .text = player->letters, .capacity = NAME_LENGTH };
	tact_field_insert(&player->field, name);
	snprintf(player->name, sizeof(player->name), "%s", name);
	player->defaults = tact_map_create();
	for (size_t i = 0; player->defaults && i < sizeof(controls) / sizeof(*controls); i++)
		tact_map_define(player->defaults, controls[i][0], controls[i][1 + index]);
	player->map = tact_map_copy(player->defaults);
	if (!player->map)
		return false;
	if (tact_map_load_player_changes(player->map, GAME_NAME, index + 1) < 0)
		fprintf(stderr, "%s\n", tact_map_error(player->map));
	player->context = tact_attach(game->input, player->map, &options);
	return true;
}

bool game_init(struct game *game, struct tact *input, cairo_surface_t *canvas)
{
	*game = (struct game){ .input = input, .canvas = canvas, .sky = paint_sky(canvas) };
	world_init(&game->world);
	game->to_screen = game->to_stage = paint_stage(canvas);
	cairo_matrix_invert(&game->to_stage);
	tact_set_viewport(input, (uint32_t)cairo_image_surface_get_width(canvas),
			  (uint32_t)cairo_image_surface_get_height(canvas));
	tact_set_tick_rate(input, 60, 1);
	return menu_init(game) && add_player(game, 0, "Nova") && add_player(game, 1, "Vega") &&
	       tact_request_seat(input, NULL) == 0;
}

void game_finish(struct game *game)
{
	menu_finish(game);
	for (size_t i = 0; i < PLAYERS; i++) {
		tact_map_destroy(game->players[i].map);
		tact_map_destroy(game->players[i].defaults);
	}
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
			tact_claim_device(game->input, pad, i + 1);
			tact_rumble_device(game->input, pad, 0.5F, 0.5F, 150);
			fprintf(stderr, "player %u has a pad\n", i + 1);
			return;
		}
	}
}

bool game_update(struct game *game, const struct tact_frame *frame)
{
	struct tact_vector pointer = on_stage(game, tact_pointer(frame, game->menu));

	game->frame = frame;
	game->pointer_moved = pointer.x != game->pointer.x || pointer.y != game->pointer.y;
	game->clicked =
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
		if (!game->focused && game->screen == SCREEN_PLAY)
			menu_show(game, SCREEN_MENU);
	}
	join(game, tact_pressed_by(frame, game->menu, "Join"));
	return menu_update(game);
}
