/* The screens of a paused game. They read frames, and any device can drive them. */
#pragma once

#include "game.h"

#define LETTER_COLUMNS 10
#define LETTER_COUNT 40
#define LETTER_ERASE (LETTER_COUNT - 2)
#define LETTER_DONE (LETTER_COUNT - 1)

/* The rows of the controls screen. The first five are bindings. */
enum { ROW_AUTOFIRE = 5, ROW_DONE, ROWS };

struct control_row {
	const char *title, *action;
	int direction; /* of an action that has two, else 0 */
};

extern const struct control_row control_rows[ROWS];
extern const char *const letters[LETTER_COUNT];

/* Where the UI is, on the stage. */
extern const struct tact_rect pause_button, menu_panel, wide_panel, menu_buttons[BUTTONS];
struct tact_rect letter_box(uint32_t letter);
struct tact_rect control_box(uint32_t player, uint32_t row);

bool menu_init(struct game *game);
void menu_finish(struct game *game);
void menu_show(struct game *game, enum screen screen);

/* False when it is time to quit. */
bool menu_update(struct game *game);

void menu_draw(cairo_t *cr, const struct game *game);
