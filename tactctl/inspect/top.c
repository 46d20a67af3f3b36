/* A live screen of the daemon's status, with a picture of each pad. */
#include <curses.h>
#include <math.h>
#include <tact.h>
#include <unistd.h>

#include "common/util.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/inspect/screen.h"
#include "tactctl/inspect/status.h"

/* ---- A picture of a pad's sticks, triggers and buttons ---- */

#define PAD_PICTURE_ROWS 9
#define PAD_CONTROLS (TACT_PAD_RIGHT_TRIGGER + 1)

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

/* Draws on ncurses' screen from this row down. The values are by control number. */
static void draw_pad_picture(int top, const float values[PAD_CONTROLS])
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

/* ---- The screen ---- */

#define OVERVIEW_MS 500
#define PADS_MS 40
#define PAD_ROWS (PAD_PICTURE_ROWS + 2)

struct top {
	json_object *status, *earlier;
	bool pads;
	int first; /* the line or pad at the top of the screen */
};

static void draw_overview(struct top *top)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	int lines = 0;

	if (!out)
		return;
	status_print_daemon(out, top->status, top->earlier ? top->earlier : top->status);
	status_print_devices(out, top->status, true);
	if (fclose(out) != 0)
		return;
	for (size_t i = 0; i < size; i++)
		lines += text[i] == '\n';
	top->first = CLAMP(top->first, 0, MAX(lines - (LINES - 1), 0));

	bool heading = true;
	char *rest = text, *line;

	for (int row = -top->first; row < LINES - 1 && (line = strsep(&rest, "\n")); row++) {
		if (row >= 0)
			screen_draw_line(row, heading ? A_BOLD : A_NORMAL, line);
		heading = !*line;
	}
}

static void draw_pad(int row, json_object *pad)
{
	json_object *controls = json_object_object_get(pad, "controls");
	struct json_object_iter control;
	float values[PAD_CONTROLS] = { 0 };
	char title[256], raw[256] = "";

	if (!controls)
		return;
	json_object_object_foreachC(controls, control) {
		uint32_t number = tact_control_from_name(control.key);
		size_t length = strlen(raw);

		values[number] = (float)json_object_get_double(control.val);
		if (number < TACT_PAD_SOUTH)
			snprintf(raw + length, sizeof(raw) - length, " %s=%.2g", control.key,
				 values[number]);
	}
	snprintf(title, sizeof(title), "Device %s, player %s: %s", json_text(pad, "id"),
		 json_is_set(pad, "player") ? json_text(pad, "player") : "none",
		 json_text(pad, "name"));
	if (*json_text(pad, "battery"))
		snprintf(title + strlen(title), sizeof(title) - strlen(title), ", battery %s%%",
			 json_text(pad, "battery"));
	screen_draw_line(row, A_BOLD, title);
	draw_pad_picture(row + 1, values);
	if (row + PAD_ROWS <= LINES)
		screen_draw_line(row + PAD_ROWS - 1, A_NORMAL, raw);
}

static void draw_pads(struct top *top)
{
	json_object *pads = json_object_object_get(top->status, "pads");
	int count = (int)json_length(pads), room = MAX((LINES - 1) / PAD_ROWS, 1);

	top->first = CLAMP(top->first, 0, MAX(count - room, 0));
	for (int i = top->first; i < MIN(count, top->first + room); i++)
		draw_pad((i - top->first) * PAD_ROWS, json_object_array_get_idx(pads, (size_t)i));
	if (!count)
		screen_draw_line(0, A_NORMAL, "No pad or joystick is plugged in.");
}

static void refresh_status(struct top *top)
{
	json_object_put(top->earlier);
	top->earlier = top->status;
	top->status = connection_status_quietly();
}

static void draw(struct top *top)
{
	erase();
	if (!top->status)
		mvprintw(0, 0, "%s", tact_error());
	else if (top->pads)
		draw_pads(top);
	else
		draw_overview(top);
	screen_draw_line(LINES - 1, A_REVERSE,
			 top->pads ? " p overview   Up/Down scroll   q quit" :
				     " p pads   Up/Down scroll   q quit");
	refresh();
}

/* False to quit. */
static bool take_key(struct top *top)
{
	timeout(top->pads ? PADS_MS : OVERVIEW_MS);

	int key = getch();

	if (key == ERR)
		refresh_status(top);
	if (key == 'p' || key == '\t')
		*top = (struct top){ top->status, top->earlier, !top->pads };
	top->first += (key == KEY_DOWN) - (key == KEY_UP);
	top->first += ((key == KEY_NPAGE) - (key == KEY_PPAGE)) * (LINES - 2);
	return key != 'q' && isatty(STDIN_FILENO);
}

static int run(int argc, char **argv)
{
	struct top top = { 0 };
	const struct cli_option options[] = { { "pads", .flag = &top.pads }, { 0 } };

	cli_parse(argc, argv, options, 0, 0);
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return cli_fail("top needs a terminal; \"tactctl status\" prints the same once");
	if (!(top.status = connection_status()))
		return EXIT_FAILURE;
	screen_begin();
	keypad(stdscr, true);
	do
		draw(&top);
	while (take_key(&top) && !stop_requested());
	endwin();
	json_object_put(top.status);
	json_object_put(top.earlier);
	return EXIT_SUCCESS;
}

const struct subcommand top_subcommand = {
	.name = "top",
	.operands = "[--pads]",
	.summary = "Inspect clients, devices and pads, live",
	.help = "It does not take the seat, and never shows what is typed.\n\n"
		"  --pads  start with the pictures of pads, which \"p\" switches to\n",
	.run = run,
};
