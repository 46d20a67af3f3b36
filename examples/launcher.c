/*
 * An arcade cabinet's menu. It pins the seat and hands it to the game that it starts. Its menu
 * code keeps running during a game. That needs no check: without the seat, the launcher hears only
 * its reserved chords.
 */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "display.h"
#include "paint.h"

#define USAGE "usage: launcher [--idle SECONDS] TITLE=COMMAND... [--unmodified TITLE=COMMAND...]\n"
#define ESCAPE_HOLD_MS 2000
#define ROWS 5

struct launcher {
	struct tact *input;
	struct display *display; /* NULL while a game has the screen */
	cairo_surface_t *sky;
	tact_context menu;
	tact_lease coin, escapes[2];
	char **games;
	uint32_t first_unmodified; /* the games from this one on know nothing of tact */
	uint32_t count, chosen, credits, idle_ms;
	pid_t child;
	int child_fd;
	bool focused, blank, changed;
};

static int title_length(const char *game)
{
	return (int)strcspn(game, "=");
}

static void draw(const struct launcher *launcher)
{
	cairo_t *cr = paint_begin(display_canvas(launcher->display), launcher->sky);
	uint32_t first = launcher->chosen / ROWS * ROWS;
	double middle = STAGE_WIDTH / 2.0;

	paint_text(cr, middle, 110, CENTRE, 64, GOLD, "★ ARCADE ★");
	for (uint32_t i = first; i < launcher->count && i < first + ROWS; i++) {
		struct tact_rect row = { 340, 200 + 86 * (float)(i - first), 600, 70 };
		bool chosen = i == launcher->chosen;

		paint_box(cr, row, PANEL, chosen ? GOLD : PANEL);
		paint_text(cr, middle, row.y + 35, CENTRE, 30, chosen ? WHITE : GREY, "%.*s",
			   title_length(launcher->games[i]), launcher->games[i]);
	}
	if (launcher->credits)
		paint_text(cr, middle, 730, CENTRE, 26, GOLD, "Credits: %u", launcher->credits);
	else
		paint_text(cr, middle, 730, CENTRE, 26, PINK, "Insert a coin");
	paint_text(cr, middle, 772, CENTRE, 17, GREY, "%s",
		   launcher->focused ? "5: coin · Enter: play · Hold Ctrl+End: end a game" :
				       tact_status_text(launcher->input));
	if (launcher->blank) {
		paint_colour(cr, 0, 1);
		cairo_paint(cr);
	}
	cairo_destroy(cr);
}

static bool show_menu(struct launcher *launcher)
{
	launcher->display = display_open();
	if (!launcher->display)
		return false;
	cairo_surface_destroy(launcher->sky);
	launcher->sky = paint_sky(display_canvas(launcher->display));
	/* The key that lights the screen up does not also start a game. */
	tact_watch_idle(launcher->input, launcher->idle_ms, TACT_IDLE_SWALLOW);
	return tact_request_seat(launcher->input, NULL) == 0;
}

static bool start_game(struct launcher *launcher)
{
	const char *game = launcher->games[launcher->chosen];
	/* With exec, the game keeps the pid that is handed the seat. So does "tactctl run". */
	const char *script = launcher->chosen < launcher->first_unmodified ?
				     "eval \"exec $0\"" :
				     "eval \"exec tactctl run -- $0\"";

	display_close(launcher->display);
	launcher->display = NULL;
	launcher->child = fork();
	if (launcher->child == 0) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		execl("/bin/sh", "sh", "-c", script, strchr(game, '=') + 1, NULL);
		_exit(127);
	}
	if (launcher->child < 0 ||
	    (launcher->child_fd = (int)syscall(SYS_pidfd_open, launcher->child, 0)) < 0) {
		perror("cannot start the game");
		return false;
	}
	tact_watch_idle(launcher->input, 0, 0);
	tact_hand_seat_to_pid(launcher->input, launcher->child);
	launcher->focused = false;
	launcher->credits--;
	printf("started %.*s\n", title_length(game), game);
	return true;
}

static bool wait_for_game(struct launcher *launcher)
{
	struct pollfd sources[] = { { launcher->child_fd, POLLIN },
				    { tact_fd(launcher->input), POLLIN } };
	int status;

	poll(sources, 2, tact_prepare_wait(launcher->input) ? -1 : 0);
	if (waitpid(launcher->child, &status, WNOHANG) <= 0)
		return true;
	close(launcher->child_fd);
	launcher->child = 0;
	puts(WIFSIGNALED(status) ? "the game was killed" : "the game ended");
	return show_menu(launcher);
}

/* Returns false if a game could not be started. */
static bool update(struct launcher *launcher, const struct tact_frame *frame)
{
	uint32_t coins = tact_reserved(frame, launcher->coin);
	uint32_t steps =
		tact_action(frame, launcher->menu, "Next").presses +
		tact_action(frame, launcher->menu, "Previous").presses * (launcher->count - 1);

	launcher->changed |= tact_frame_info(frame).polls > 0;
	if (tact_frame_info(frame).focused != launcher->focused && !launcher->child) {
		launcher->focused = !launcher->focused;
		launcher->changed = true;
		puts(launcher->focused ? "in the menu" : tact_status_text(launcher->input));
	}
	if (tact_idle(frame) != launcher->blank) {
		launcher->blank = !launcher->blank;
		puts(launcher->blank ? "blank" : "awake");
	}
	launcher->credits += coins;
	if (coins)
		printf("credits: %u\n", launcher->credits);
	launcher->chosen = (launcher->chosen + steps) % launcher->count;
	if (steps)
		printf("row %u\n", launcher->chosen + 1);

	/* Only SIGKILL ends a game that is stopped or hung. */
	if (launcher->child && (tact_reserved(frame, launcher->escapes[0]) ||
				tact_reserved(frame, launcher->escapes[1])))
		kill(launcher->child, SIGKILL);
	if (launcher->child || !tact_pressed(frame, launcher->menu, "Play"))
		return true;
	if (launcher->credits)
		return start_game(launcher);
	puts("insert a coin");
	return true;
}

static bool run(struct launcher *launcher)
{
	for (;;) {
		const struct tact_frame *frame = tact_update(launcher->input);
		struct display *display;

		if (tact_pressed(frame, launcher->menu, "Quit"))
			return true;
		if (!update(launcher, frame) || (launcher->child && !wait_for_game(launcher)))
			return false;
		if (!(display = launcher->display))
			continue;
		if (display_ready(display) && (launcher->changed || display_exposed(display))) {
			draw(launcher);
			display_present(display);
			launcher->changed = false;
		}
		if (!display_wait(display, launcher->input))
			return true;
	}
}

static bool parse_arguments(struct launcher *launcher, int argc, char **argv)
{
	int first = argc > 2 && strcmp(argv[1], "--idle") == 0 ? 3 : 1;
	char *end = NULL;
	unsigned long idle_s = first == 3 ? strtoul(argv[2], &end, 10) : 300;

	launcher->idle_ms = (uint32_t)idle_s * 1000;
	launcher->games = argv + first;
	launcher->first_unmodified = UINT32_MAX;
	for (int i = first; i < argc; i++) {
		if (strcmp(argv[i], "--unmodified") == 0)
			launcher->first_unmodified = launcher->count;
		else if (strchr(argv[i], '='))
			launcher->games[launcher->count++] = argv[i];
		else
			return false;
	}
	return launcher->count && !(end && *end) && idle_s <= UINT32_MAX / 1000;
}

int main(int argc, char **argv)
{
	struct launcher launcher = { 0 };

	if (!parse_arguments(&launcher, argc, argv)) {
		fputs(USAGE, stderr);
		return 2;
	}

	struct tact *input = launcher.input = tact_connect("launcher", TACT_CONTROL | TACT_NO_SEAT);
	struct tact_map *map = tact_map_create();

	if (!input || !map) {
		perror("launcher");
		return 1;
	}
	tact_map_define(map, "Next", "KEY_DOWN, PAD_DPAD_DOWN");
	tact_map_define(map, "Previous", "KEY_UP, PAD_DPAD_UP");
	tact_map_define(map, "Play", "KEY_ENTER, PAD_SOUTH, PAD_START");
	tact_map_define(map, "Quit", "KEY_LEFTCTRL+KEY_ESC");
	launcher.menu = tact_attach(input, map, NULL);
	launcher.coin = tact_reserve(input, "KEY_5", 0);
	/* A keyboard encoder sends Ctrl, Alt, Shift and letters during play, but never End. */
	launcher.escapes[0] = tact_reserve(input, "KEY_LEFTCTRL+KEY_END", ESCAPE_HOLD_MS);
	launcher.escapes[1] = tact_reserve(input, "PAD_BACK+PAD_START", ESCAPE_HOLD_MS);
	tact_pin_seat(input, true);
	setlinebuf(stdout);

	bool fine = show_menu(&launcher) && run(&launcher);

	display_close(launcher.display);
	cairo_surface_destroy(launcher.sky);
	tact_disconnect(input);
	tact_map_destroy(map);
	return !fine;
}
