#include "tactctl/top-pad.h"

#include <curses.h>
#include <math.h>

#include "common/util.h"

#define STICK_RADIUS 2 /* rows; a cell is twice as high as it is wide */
#define TRIGGER_CELLS 10

static const struct {
	uint16_t control;
	int row, column;
	const char *label;
} buttons[] = {
	{ TACT_PAD_LEFT_SHOULDER, 0, 23, "[LB]" },
	{ TACT_PAD_RIGHT_SHOULDER, 0, 51, "[RB]" },
	{ TACT_PAD_DPAD_UP, 2, 20, "[^]" },
	{ TACT_PAD_DPAD_LEFT, 3, 17, "[<]" },
	{ TACT_PAD_DPAD_RIGHT, 3, 23, "[>]" },
	{ TACT_PAD_DPAD_DOWN, 4, 20, "[v]" },
	{ TACT_PAD_BACK, 2, 29, "[Back]" },
	{ TACT_PAD_GUIDE, 2, 35, "[Guide]" },
	{ TACT_PAD_START, 2, 42, "[Start]" },
	{ TACT_PAD_MISC, 4, 30, "[Misc]" },
	{ TACT_PAD_TOUCHPAD, 4, 38, "[Touchpad]" },
	{ TACT_PAD_NORTH, 2, 55, "(N)" },
	{ TACT_PAD_WEST, 3, 52, "(W)" },
	{ TACT_PAD_EAST, 3, 58, "(E)" },
	{ TACT_PAD_SOUTH, 4, 55, "(S)" },
	{ TACT_PAD_LEFT_STICK, 6, 15, "[LS]" },
	{ TACT_PAD_RIGHT_STICK, 6, 59, "[RS]" },
	{ TACT_PAD_PADDLE1, 6, 31, "[P1]" },
	{ TACT_PAD_PADDLE2, 6, 35, "[P2]" },
	{ TACT_PAD_PADDLE3, 6, 39, "[P3]" },
	{ TACT_PAD_PADDLE4, 6, 43, "[P4]" },
};

static void draw_stick(int top, int left, float x, float y)
{
	int middle = top + STICK_RADIUS + 1, centre = left + 2 * STICK_RADIUS + 2;

	for (int row = 0; row <= 2 * STICK_RADIUS + 2; row++) {
		bool edge = row % (2 * STICK_RADIUS + 2) == 0;

		mvaddstr(top + row, left, edge ? "+-----------+" : "|           |");
	}
	mvaddch(middle, centre, '.');
	mvaddch(middle + (int)lroundf(y * STICK_RADIUS),
		centre + (int)lroundf(x * 2 * STICK_RADIUS), '@' | A_BOLD);
	mvprintw(top + 2 * STICK_RADIUS + 3, left + 1, "%+.2f %+.2f", x, y);
}

static void draw_trigger(int row, int column, const char *label, float value)
{
	mvprintw(row, column, "%s [%-*.*s] %.2f", label, TRIGGER_CELLS,
		 (int)lroundf(CLAMP(value, 0, 1) * TRIGGER_CELLS), "##########", value);
}

void top_draw_pad(int top, const float values[PAD_CONTROLS])
{
	draw_trigger(top, 1, "LT", values[TACT_PAD_LEFT_TRIGGER]);
	draw_trigger(top, 57, "RT", values[TACT_PAD_RIGHT_TRIGGER]);
	draw_stick(top + 1, 1, values[TACT_PAD_LEFT_X], values[TACT_PAD_LEFT_Y]);
	draw_stick(top + 1, 64, values[TACT_PAD_RIGHT_X], values[TACT_PAD_RIGHT_Y]);
	for (size_t i = 0; i < LENGTH(buttons); i++) {
		attrset(values[buttons[i].control] != 0 ? A_REVERSE | A_BOLD : A_NORMAL);
		mvaddstr(top + buttons[i].row, buttons[i].column, buttons[i].label);
	}
	attrset(A_NORMAL);
}
