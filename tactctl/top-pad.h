/* A picture of a pad's sticks, triggers and buttons. */
#pragma once

#include <tact.h>

#define PAD_PICTURE_ROWS 9
#define PAD_CONTROLS (TACT_PAD_RIGHT_TRIGGER + 1)

/* Draws on ncurses' screen from this row down. The values are by control number. */
void top_draw_pad(int top, const float values[PAD_CONTROLS]);
