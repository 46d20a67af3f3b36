/* The picture of a paused game. Every control that it names comes from a prompt. */
#include "menu.h"

#define CENTRE_X (STAGE_WIDTH / 2.0)

static double middle(struct tact_rect box)
{
	return box.y + box.height / 2;
}

static void draw_button(cairo_t *cr, struct tact_rect box, bool chosen, uint32_t colour)
{
	paint_box(cr, box, chosen ? 0x35408a : 0x222857, chosen ? colour : PANEL);
}

static struct tact_prompt menu_prompt(const struct game *game, const char *action)
{
	struct tact_prompt prompt;

	tact_action_prompt(game->input, game->menu, game->menu_map, action, 0, &prompt);
	return prompt;
}

static void draw_hints(cairo_t *cr, const struct game *game, struct tact_rect panel)
{
	struct tact_prompt choose = menu_prompt(game, "Choose"), back = menu_prompt(game, "Back");
	struct tact_prompt erase = menu_prompt(game, "Erase");
	double y = panel.y + panel.height - 34;

	if (game->screen == SCREEN_NAME && *erase.label)
		paint_text(cr, CENTRE_X, y, CENTRE, 18, GREY, "%s picks · %s erases · %s is done",
			   choose.label, erase.label, back.label);
	else if (game->screen == SCREEN_NAME)
		paint_text(cr, CENTRE_X, y, CENTRE, 18, GREY, "Type a name · %s is done",
			   choose.label);
	else if (game->screen == SCREEN_CONTROLS && !*erase.label)
		paint_text(cr, CENTRE_X, y, CENTRE, 18, GREY,
			   "W, S and Enter · arrows and Right Ctrl · %s goes back", back.label);
	else
		paint_text(cr, CENTRE_X, y, CENTRE, 18, GREY, "%s chooses · %s goes back",
			   choose.label, back.label);
}

static void draw_buttons(cairo_t *cr, const struct game *game)
{
	static const char *const titles[BUTTONS] = { "Resume", "Name: ", "Controls", "Quit" };

	paint_text(cr, CENTRE_X, 246, CENTRE, 40, WHITE, "Paused");
	for (enum button i = 0; i < BUTTONS; i++) {
		draw_button(cr, menu_buttons[i], i == game->chosen, GOLD);
		paint_text(cr, CENTRE_X, middle(menu_buttons[i]), CENTRE, 26, WHITE, "%s%s",
			   titles[i], i == BUTTON_NAME ? game->players[game->owner].name : "");
	}
}

static void draw_name(cairo_t *cr, const struct game *game)
{
	const struct player *player = &game->players[game->owner];
	int cursor = (int)tact_to_utf8(player->letters, player->field.cursor, NULL, 0);

	paint_text(cr, CENTRE_X, 176, CENTRE, 34, WHITE, "Player %u's name", game->owner + 1);
	paint_text(cr, CENTRE_X, 265, CENTRE, 46, game->owner ? PINK : CYAN, "%.*s|%s", cursor,
		   player->name, player->name + cursor);
	for (uint32_t i = 0; i < LETTER_COUNT; i++) {
		struct tact_rect box = letter_box(i);

		draw_button(cr, box, i == game->letter, GOLD);
		paint_text(cr, box.x + box.width / 2, middle(box), CENTRE, 26, WHITE, "%s",
			   letters[i]);
	}
}

static void draw_column(cairo_t *cr, const struct game *game, uint32_t index)
{
	static const uint32_t directions[] = { TACT_PROMPT_NEGATIVE, 0, TACT_PROMPT_POSITIVE };
	const struct player *player = &game->players[index];
	uint32_t colour = index ? PINK : CYAN;

	paint_text(cr, control_box(index, 0).x + 195, 218, CENTRE, 24, colour, "%s", player->name);
	for (uint32_t i = 0; i < ROWS; i++) {
		const struct control_row *row = &control_rows[i];
		struct tact_rect box = control_box(index, i);
		bool listening = player->rebinding && i == player->row;
		struct tact_prompt prompt = { 0 };
		const char *value = prompt.label;

		if (listening)
			value = "Press a control…";
		else if (row->action)
			tact_action_prompt(game->input, player->context, player->map, row->action,
					   directions[row->direction + 1], &prompt);
		else if (i == ROW_AUTOFIRE)
			value = tact_map_option(player->map, "Fire", "turbo_hz") > 0 ? "On" : "Off";
		draw_button(cr, box, i == player->row, colour);
		paint_text(cr, box.x + 20, middle(box), LEFT, 22, WHITE, "%s", row->title);
		paint_text(cr, box.x + box.width - 20, middle(box), RIGHT, 22,
			   listening ? GOLD : colour, "%s", value);
	}
}

void menu_draw(cairo_t *cr, const struct game *game)
{
	struct tact_rect panel = game->screen == SCREEN_MENU ? menu_panel : wide_panel;

	paint_box(cr, panel, PANEL, GREY);
	draw_hints(cr, game, panel);
	if (game->screen == SCREEN_MENU) {
		draw_buttons(cr, game);
	} else if (game->screen == SCREEN_NAME) {
		draw_name(cr, game);
	} else {
		paint_text(cr, CENTRE_X, 166, CENTRE, 34, WHITE, "Controls");
		for (uint32_t i = 0; i < PLAYERS; i++)
			draw_column(cr, game, i);
	}
}
