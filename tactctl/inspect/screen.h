/* What the full-screen subcommands share. */
#pragma once

/* Takes the terminal over until endwin(), and calls stop_catch_signals(). */
void screen_begin(void);

/* Fills one row of ncurses's screen, and cuts the text at its edge, where ncurses would wrap. */
void screen_draw_line(int row, unsigned attributes, const char *text);
