#include <math.h>

#include "menu.h"

static const uint32_t colours[PLAYERS] = { CYAN, PINK };

static struct tact_vector between(const struct body *body, float fraction)
{
	return (struct tact_vector){ body->before.x + (body->at.x - body->before.x) * fraction,
				     body->before.y + (body->at.y - body->before.y) * fraction };
}

static void glow(cairo_t *cr, struct tact_vector at, double radius, uint32_t colour)
{
	paint_colour(cr, colour, 0.06);
	for (int ring = 5; ring > 1; ring--) {
		cairo_arc(cr, at.x, at.y, radius * ring / 5, 0, 2 * M_PI);
		cairo_fill(cr);
	}
}

static void line(cairo_t *cr, struct tact_vector from, struct tact_vector to, double width)
{
	cairo_set_line_width(cr, width);
	cairo_move_to(cr, from.x, from.y);
	cairo_line_to(cr, to.x, to.y);
	cairo_stroke(cr);
}

static void draw_star(cairo_t *cr, struct tact_vector at, double turn)
{
	glow(cr, at, 70, GOLD);
	for (int point = 0; point < 10; point++) {
		double radius = point % 2 ? 13 : 30, angle = turn + point * M_PI / 5;

		cairo_line_to(cr, at.x + radius * sin(angle), at.y - radius * cos(angle));
	}
	paint_colour(cr, GOLD, 1);
	cairo_fill(cr);
}

static void draw_ship(cairo_t *cr, const struct ship *ship, uint32_t colour, float fraction)
{
	struct tact_vector at = between(&ship->body, fraction);

	cairo_set_line_cap(cr, CAIRO_LINE_CAP_BUTT);
	for (size_t age = 1; age < TRAIL; age++) {
		double life = 1 - (double)age / TRAIL;

		paint_colour(cr, colour, 0.5 * life);
		line(cr, ship->trail[age - 1], ship->trail[age], 4 + 16 * life);
	}
	cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
	for (const struct body *bolt = ship->bolts; bolt < ship->bolts + BOLTS; bolt++) {
		if (bolt->speed.x == 0 && bolt->speed.y == 0)
			continue;
		paint_colour(cr, colour, 0.5);
		line(cr, between(bolt, fraction - 2), between(bolt, fraction), 12);
		paint_colour(cr, WHITE, 1);
		line(cr, between(bolt, fraction - 1.5F), between(bolt, fraction), 4);
	}
	glow(cr, at, 64, ship->dazed ? WHITE : colour);
	cairo_save(cr);
	cairo_translate(cr, at.x, at.y);
	cairo_rotate(cr, atan2f(ship->heading.y, ship->heading.x) +
				 4 * M_PI * pow((double)ship->dazed / DAZE_TICKS, 2));
	cairo_move_to(cr, 38, 0);
	cairo_line_to(cr, -26, 26);
	cairo_line_to(cr, -14, 0);
	cairo_line_to(cr, -26, -26);
	cairo_close_path(cr);
	paint_colour(cr, colour, 1);
	cairo_fill_preserve(cr);
	paint_colour(cr, WHITE, 1);
	cairo_set_line_width(cr, 2.5);
	cairo_stroke(cr);
	paint_colour(cr, PANEL, 1);
	line(cr, (struct tact_vector){ 2, 0 }, (struct tact_vector){ 11, 0 }, 9);
	cairo_restore(cr);
}

static void draw_scores(cairo_t *cr, const struct game *game)
{
	struct tact_prompt fly, fire, pause;

	for (size_t i = 0; i < PLAYERS; i++) {
		const struct player *player = &game->players[i];
		struct tact_rect card = { i ? STAGE_WIDTH - 410 : 30, 26, 380, 60 };

		tact_action_prompt(game->input, player->context, player->map, "Move/Down",
				   TACT_PROMPT_NEGATIVE, &fly);
		tact_action_prompt(game->input, player->context, player->map, "Fire", 0, &fire);
		paint_box(cr, card, PANEL, colours[i]);
		paint_text(cr, card.x + 22, 56, LEFT, 26, colours[i], "%s", player->name);
		paint_text(cr, card.x + 358, 56, RIGHT, 26, GOLD, "★ %u",
			   game->world.ships[i].score);
		paint_text(cr, i ? STAGE_WIDTH - 32 : 32, 770, i ? RIGHT : LEFT, 17, colours[i],
			   "Up: %s · Fire: %s", fly.label, fire.label);
	}
	paint_box(cr, pause_button, PANEL, GREY);
	paint_colour(cr, WHITE, 1);
	cairo_rectangle(cr, pause_button.x + 19, pause_button.y + 18, 8, 24);
	cairo_rectangle(cr, pause_button.x + 33, pause_button.y + 18, 8, 24);
	cairo_fill(cr);
	tact_action_prompt(game->input, game->menu, game->menu_map, "Pause", 0, &pause);
	paint_text(cr, STAGE_WIDTH / 2.0, 770, CENTRE, 17, GREY, "Start on a pad joins · %s pauses",
		   pause.label);
	if (!game->focused)
		paint_text(cr, STAGE_WIDTH / 2.0, 130, CENTRE, 18, GOLD, "%s",
			   tact_status_text(game->input));
}

static void ring(cairo_t *cr, double x, double y, double radius)
{
	paint_colour(cr, WHITE, 1);
	cairo_set_line_width(cr, 2.5);
	cairo_arc(cr, x, y, radius, 0, 2 * M_PI);
	cairo_stroke(cr);
}

void game_draw(const struct game *game)
{
	cairo_t *cr = paint_begin(game->canvas, game->sky);
	float fraction = game->screen != SCREEN_PLAY ? 1 : tact_tick_fraction(game->input);
	const struct tact_contact *finger;

	draw_star(cr, game->world.star, (game->world.ticks + (double)fraction) / 50);
	for (size_t i = 0; i < PLAYERS; i++)
		draw_ship(cr, &game->world.ships[i], colours[i], fraction);
	draw_scores(cr, game);
	if (game->screen != SCREEN_PLAY)
		menu_draw(cr, game);
	ring(cr, game->pointer.x, game->pointer.y, 12);
	ring(cr, game->pointer.x, game->pointer.y, 1);
	cairo_identity_matrix(cr);
	for (size_t i = 0; (finger = tact_contact(game->frame, i)); i++)
		ring(cr, finger->x, finger->y, 44);
	cairo_destroy(cr);
}
