/* What the full-screen subcommands share. */
#pragma once

/* Fills one row of ncurses's screen, and cuts the text at its edge, where ncurses would wrap. */
void screen_draw_line(int row, unsigned attributes, const char *text);
