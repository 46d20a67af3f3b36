/*
 * Star Chase: two ships race for a star, and shoot each other off course. A host makes the
 * connection and the canvas, and calls game_update() and game_draw(). Events go to stderr.
 */
#pragma once

#include "../paint.h"
#include "world.h"

#define GAME_NAME "star-chase"
#define NAME_LENGTH 12

enum screen { SCREEN_PLAY, SCREEN_MENU, SCREEN_NAME, SCREEN_CONTROLS };
enum button { BUTTON_RESUME, BUTTON_NAME, BUTTON_CONTROLS, BUTTON_QUIT, BUTTONS };

struct player {
	struct tact_map *map, *defaults;
	tact_context context;
	uint32_t letters[NAME_LENGTH];
	struct tact_field field;
	char name[4 * NAME_LENGTH + 1];
	uint32_t pad; /* the device that joined, or 0 */

	/* On the controls screen, each player has a column and moves in it by themselves. */
	tact_context column;
	uint32_t row;
	struct tact_rebinding *rebinding;
};

struct game {
	struct tact *input;
	const struct tact_frame *frame;
	struct tact_map *menu_map;
	tact_context menu;
	tact_lease editing;
	struct player players[PLAYERS];
	struct world world;
	cairo_surface_t *canvas, *sky;
	cairo_matrix_t to_screen, to_stage;
	struct tact_vector pointer; /* on the stage */
	bool pointer_moved, clicked;
	bool focused;

	enum screen screen;
	enum button chosen;
	uint32_t owner; /* the index of the player who opened the menu */
	uint32_t letter; /* on the name screen's keyboard */
};

bool game_init(struct game *game, struct tact *input, cairo_surface_t *canvas);
void game_finish(struct game *game);

/* Takes a frame and runs its ticks. False when it is time to quit. */
bool game_update(struct game *game, const struct tact_frame *frame);
void game_draw(const struct game *game);
