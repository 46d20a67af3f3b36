#include "tactctl/inspect/screen.h"

#include <curses.h>
#include <locale.h>
#include <wchar.h>

#include "common/utf8.h"
#include "tactctl/base/stop.h"

/* Signals are caught before initscr(), or ncurses would install handlers of its own. */
void screen_begin(void)
{
	setlocale(LC_CTYPE, "");
	stop_catch_signals();
	initscr();
	cbreak();
	noecho();
	curs_set(0);
}

void screen_draw_line(int row, unsigned attributes, const char *text)
{
	int width = 0;

	move(row, 0);
	attrset((int)attributes);
	while (*text) {
		uint32_t character = utf8_next(&text);
		bool shown = character != UTF8_INVALID && wcwidth((wchar_t)character) >= 0;
		wchar_t wide = shown ? (wchar_t)character : L'?';

		if (width + wcwidth(wide) > COLS)
			break;
		width += wcwidth(wide);
		printw("%lc", (wint_t)wide);
	}
	printw("%*s", COLS - width, "");
	attrset(A_NORMAL);
}
