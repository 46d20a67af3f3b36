/*
 * Collect the stars. The simulation reads one command a tick; quitting and chat read the frame.
 * tools/demo runs this.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tact.h>

#include "terminal.h"

#define WIDTH 60
#define HEIGHT 9
#define CHAT_LENGTH 50
#define CHAT_TARGET 1

struct game {
	float x, y;
	int stars, dashes;
	uint64_t frames, ticks, last_dash_tick;
	const char *heading;
	tact_lease chat;
	struct tact_field field;
	char said[4 * CHAT_LENGTH + 1];
	char warning[200];
};

static int star_x(const struct game *game)
{
	return (20 + game->stars * 23) % WIDTH;
}

static int star_y(const struct game *game)
{
	return (4 + game->stars / 2 * 5) % HEIGHT;
}

static void simulate(struct game *game, const struct tact_command *command,
		     const struct tact_map *map)
{
	struct tact_vector move = tact_command_vector(command, map, "Move/Right", "Move/Down");
	uint32_t dashes = tact_command_action(command, map, "Dash").presses;

	game->ticks++;
	if (dashes)
		game->last_dash_tick = game->ticks;
	game->dashes += (int)dashes;

	float speed = game->dashes && game->ticks < game->last_dash_tick + 10 ? 1 : 0.4F;

	game->x = fmodf(game->x + move.x * speed + WIDTH, WIDTH);
	game->y = fmodf(game->y + move.y * speed / 2 + HEIGHT, HEIGHT);
	if ((int)game->x == star_x(game) && (int)game->y == star_y(game))
		game->stars++;
	if (fabsf(move.x) > fabsf(move.y))
		game->heading = move.x > 0 ? "moving right" : "moving left";
	else
		game->heading = move.y > 0 ? "moving down" : move.y < 0 ? "moving up" : "standing";
}

/* While the chat has the keyboard, WASD is text and Escape does not quit. */
static void chat(struct game *game, struct tact *input, const struct tact_frame *frame)
{
	uint32_t result = tact_edit(frame, game->chat, &game->field);

	if (result & TACT_EDIT_ENTER)
		tact_to_utf8(game->field.text, game->field.length, game->said, sizeof(game->said));
	if (result & (TACT_EDIT_ENTER | TACT_EDIT_ESCAPE)) {
		tact_release(input, game->chat);
		game->chat = (tact_lease){ 0 };
		game->field.length = game->field.cursor = 0;
	}
}

static void draw(const struct game *game, const struct tact *input)
{
	char cells[WIDTH + 1] = "", border[WIDTH + 1] = "", typed[sizeof(game->said)];

	memset(border, '-', WIDTH);
	terminal_picture("WASD, arrows or a stick: move   Space: dash   Enter: chat   Esc: quit");
	terminal_picture("+%s+", border);
	for (int y = 0; y < HEIGHT; y++) {
		memset(cells, ' ', WIDTH);
		if (y == star_y(game))
			cells[star_x(game)] = '*';
		if (y == (int)game->y)
			cells[(int)game->x] = '@';
		terminal_picture("|%s|", cells);
	}
	terminal_picture("+%s+", border);
	terminal_picture("frame %" PRIu64 ", tick %" PRIu64, game->frames, game->ticks);
	terminal_line("seat:     %s", tact_status_text(input));
	terminal_line("command:  %s", game->heading);
	if (game->dashes)
		terminal_line("dashes:   %d, the last on tick %" PRIu64, game->dashes,
			      game->last_dash_tick);
	else
		terminal_line("dashes:   0");
	terminal_line("stars:    %d", game->stars);
	tact_to_utf8(game->field.text, game->field.length, typed, sizeof(typed));
	if (game->chat.id)
		terminal_line("typing:   %s_", typed);
	else
		terminal_line("said:     \"%s\"", game->said);
	terminal_line("%s", game->warning);
}

int main(void)
{
	uint32_t text[CHAT_LENGTH];
	struct game game = {
		.x = 5, .y = 4, .heading = "standing", .field = { text, CHAT_LENGTH }
	};
	struct tact_map *map = tact_map_create();
	struct tact *input = tact_connect("stars", TACT_NO_SEAT);

	if (!map || !input) {
		perror("stars");
		return 1;
	}
	tact_map_define(map, "Move/Right", "KEY_D, -KEY_A, KEY_RIGHT, -KEY_LEFT, PAD_LEFT_X");
	tact_map_define(map, "Move/Down", "KEY_S, -KEY_W, KEY_DOWN, -KEY_UP, PAD_LEFT_Y");
	tact_map_define(map, "Dash", "KEY_SPACE, PAD_SOUTH");
	tact_map_define(map, "Chat", "KEY_ENTER");
	tact_map_define(map, "Quit", "KEY_ESC, KEY_LEFTCTRL+KEY_C, PAD_BACK");

	tact_context player = tact_attach(input, map, NULL);

	tact_set_tick_rate(input, 60, 1);
	tact_request_seat(input, NULL);
	terminal_open();
	for (bool quit = false; terminal_present() && !quit; game.frames++) {
		const struct tact_frame *frame = tact_update(input);

		while (tact_next_tick(input)) {
			struct tact_command command = tact_command(input, player);

			simulate(&game, &command, map);
		}
		if (game.chat.id)
			chat(&game, input, frame);
		else if (tact_pressed(frame, player, "Chat"))
			game.chat = tact_begin_editing(input, CHAT_TARGET);
		quit = tact_pressed(frame, player, "Quit");
		for (const char *warning; (warning = tact_next_warning(input));)
			snprintf(game.warning, sizeof(game.warning), "warning:  %s", warning);
		draw(&game, input);
	}
	terminal_line("ended after %" PRIu64 " frames and %" PRIu64 " ticks", game.frames,
		      game.ticks);
	tact_disconnect(input);
	tact_map_destroy(map);
	return 0;
}
