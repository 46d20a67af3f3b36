/*
 * Star Chase: two ships race for a star, and shoot each other off course. A host makes the
 * connection and the canvas, and calls game_update() and game_draw(). Events go to stderr.
 */
#pragma once

#include "../paint.h"
#include "world.h"

#define NAME_LENGTH 12

enum button { BUTTON_RESUME, BUTTON_NAME, BUTTON_QUIT, BUTTONS };

struct player {
	struct tact_map *map;
	tact_context context;
	uint32_t letters[NAME_LENGTH];
	struct tact_field field;
	char name[4 * NAME_LENGTH + 1];
	uint32_t pad; /* the device that joined, or 0 */
};

struct game {
	struct tact *input;
	const struct tact_frame *frame;
	tact_context menu;
	tact_lease editing;
	struct player players[PLAYERS];
	struct world world;
	cairo_surface_t *canvas, *sky;
	cairo_matrix_t to_screen, to_stage;
	struct tact_vector pointer; /* on the stage */
	enum button chosen;
	bool focused, paused;
};

/* Where the UI is, on the stage. */
extern const struct tact_rect pause_button, menu_panel, menu_buttons[BUTTONS];

bool game_init(struct game *game, struct tact *input, cairo_surface_t *canvas);
void game_finish(struct game *game);

/* Takes a frame and runs its ticks. False when it is time to quit. */
bool game_update(struct game *game);
void game_draw(const struct game *game);
