/*
 * The technician's screen. Every control is under test, so none can move a cursor: the list follows
 * the last switch that was pressed, and otherwise turns its own pages.
 */
#include <curses.h>
#include <inttypes.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/switch-counts.h"
#include "protocol/control.h"
#include "tactctl/base/cli.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/inspect/screen.h"

/* ---- The rows ---- */

/*
 * The switches on the technician's screen. Most are the daemon's counts. It counts no keys or clicks
 * that could be typing, so for those the screen counts what it hears itself.
 */

#define MAX_TEST_ROWS 1024

struct test_row {
	char key[16]; /* of its device's tally */
	char device[128], control[40];
	bool from_daemon; /* the counts are the daemon's, and not this screen's own */
	bool stuck, unplugged;
	uint64_t presses_before; /* the count when this test began */
	uint64_t pressed_us; /* when the screen heard it go down, or 0 */
	struct switch_counts counts;
};

struct test_rows {
	bool started;
	size_t count;
	size_t newest; /* the row that was last pressed, chatter aside, plus one; or 0 */
	struct test_row items[MAX_TEST_ROWS];
};

/* A new row goes after the others of its device. NULL if the screen is full. */
static struct test_row *find_row(struct test_rows *rows, json_object *tally, const char *control)
{
	size_t place = rows->count;

	for (size_t i = 0; i < rows->count; i++) {
		if (strcmp(rows->items[i].key, json_text(tally, "key")) != 0)
			continue;
		if (strcmp(rows->items[i].control, control) == 0)
			return &rows->items[i];
		place = i + 1;
	}
	if (rows->count == MAX_TEST_ROWS)
		return NULL;

	struct test_row *row = &rows->items[place];
	char player[16] = "";

	memmove(row + 1, row, (rows->count++ - place) * sizeof(*row));
	rows->newest += rows->newest > place;
	*row = (struct test_row){ .unplugged = !json_is_set(tally, "id") };
	if (json_is_set(tally, "player"))
		snprintf(player, sizeof(player), "P%s ", json_text(tally, "player"));
	snprintf(row->key, sizeof(row->key), "%s", json_text(tally, "key"));
	snprintf(row->device, sizeof(row->device), "%s%s", player, json_text(tally, "name"));
	snprintf(row->control, sizeof(row->control), "%s", control);
	return row;
}

/*
 * A switch that chatters by itself must not stop the pages from turning, nor keep the screen up for
 * ever.
 */
static void set_counts(struct test_rows *rows, struct test_row *row, struct switch_counts counts)
{
	if (rows->started &&
	    counts.presses - counts.chatter > row->counts.presses - row->counts.chatter)
		rows->newest = (size_t)(row - rows->items) + 1;
	row->counts = counts;
}

static void take_switch(struct test_rows *rows, json_object *tally, json_object *item)
{
	struct test_row *row = find_row(rows, tally, json_text(item, "control"));
	struct switch_counts counts = { .presses = (uint64_t)json_number(item, "presses"),
					.chatter = (uint64_t)json_number(item, "chatter"),
					.down = json_is_set(item, "down") };

	if (!row)
		return;
	row->stuck = json_is_set(item, "stuck");
	row->from_daemon = *json_text(item, "presses");
	if (!row->from_daemon)
		return;
	/* A daemon that has restarted counts from 0 again. */
	if (!rows->started || counts.presses < row->presses_before)
		row->presses_before = counts.presses;
	set_counts(rows, row, counts);
}

static void take_tally(struct test_rows *rows, json_object *tally)
{
	json_object *switches = json_object_object_get(tally, "switches");

	for (size_t i = 0; i < json_length(switches); i++)
		take_switch(rows, tally, json_object_array_get_idx(switches, i));
	for (size_t i = 0; json_is_set(tally, "id") && i < rows->count; i++)
		if (strcmp(rows->items[i].key, json_text(tally, "key")) == 0)
			rows->items[i].unplugged = false;
}

static void test_rows_take_status(struct test_rows *rows, json_object *status)
{
	json_object *tallies = json_object_object_get(status, "tallies");

	for (size_t i = 0; i < rows->count; i++) {
		rows->items[i].stuck = false;
		rows->items[i].unplugged = true;
	}
	for (size_t i = 0; i < json_length(tallies); i++)
		take_tally(rows, json_object_array_get_idx(tallies, i));
	rows->started = true;
}

/* Returns for how long the button was held if this is its release, and otherwise 0. */
static uint64_t test_rows_take_record(struct test_rows *rows, json_object *status,
				      const struct tact_record *record)
{
	json_object *tally = json_find(status, "tallies", record->device);
	bool is_press = record->phase == TACT_PHASE_PRESS;
	char spelling[CONTROL_NAME_SIZE];

	if (!tally || record->phase == TACT_PHASE_REPEAT ||
	    (record->type != TACT_RECORD_KEY && record->type != TACT_RECORD_BUTTON))
		return 0;

	struct test_row *row = find_row(rows, tally, control_spelling(record->control, spelling));

	if (!row)
		return 0;

	struct switch_counts counts = row->counts;
	uint64_t pressed_us = row->pressed_us;

	if (!row->from_daemon) {
		switch_counts_add(&counts, is_press, record->time_us);
		set_counts(rows, row, counts);
	}
	row->pressed_us = is_press ? record->time_us : 0;
	return record->phase == TACT_PHASE_RELEASE && pressed_us ? record->time_us - pressed_us : 0;
}

/* ---- The screen ---- */

#define REFRESH_MS 50
#define PAGE_US (4 * US_PER_S)
#define HEADER_LINES 5

struct test {
	struct tact *tact;
	json_object *status;
	uint32_t hold_ms, idle_ms;
	uint64_t active_us; /* of the last press, or else the start */
	size_t page;
	uint64_t page_turn_us;
	struct test_rows rows;
};

/* False when it is time to leave. */
static bool update(struct test *test)
{
	const struct tact_frame *frame = tact_update(test->tact);

	/* After the update, so that the status knows every device of the frame's records. */
	json_object_put(test->status);
	test->status = connection_status_quietly();
	test_rows_take_status(&test->rows, test->status);
	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));) {
		uint64_t held_us = test_rows_take_record(&test->rows, test->status, record);

		/*
		 * Leave on the release, so that a stuck button cannot end the test. A door's switch
		 * cannot either.
		 */
		if (held_us >= test->hold_ms * US_PER_MS && !control_is_switch(record->control))
			return false;
	}
	if (test->rows.newest)
		test->active_us = clock_now_us();
	return !test->idle_ms || clock_now_us() < test->active_us + test->idle_ms * US_PER_MS;
}

static const char *verdict_of(const struct test_row *row)
{
	if (row->unplugged)
		return "gone";
	if (row->stuck)
		return "STUCK";
	if (row->counts.chatter)
		return "CHATTERS";
	return row->counts.presses > row->presses_before ? "good" : "untried";
}

static void draw_row(int line, const struct test_row *row)
{
	bool is_down = !row->unplugged && (row->counts.down || row->stuck);
	char text[256];

	snprintf(text, sizeof(text), "%-9s%-5s%-22s%5" PRIu64 "%8" PRIu64 "%8" PRIu64 "  %s",
		 verdict_of(row), is_down ? "down" : "", row->control,
		 row->counts.presses - row->presses_before, row->counts.presses,
		 row->counts.chatter, row->device);
	screen_draw_line(
		line, (is_down ? A_REVERSE : 0) | (row->stuck || row->counts.chatter ? A_BOLD : 0),
		text);
}

static void turn_page(struct test *test, size_t room, size_t pages)
{
	uint64_t now_us = clock_now_us();

	if (!test->rows.newest && now_us < test->page_turn_us && test->page < pages)
		return;
	test->page = test->rows.newest ? (test->rows.newest - 1) / room : (test->page + 1) % pages;
	test->page_turn_us = now_us + PAGE_US;
	test->rows.newest = 0;
}

static void draw_meters(int line, json_object *status)
{
	json_object *meters = json_object_object_get(status, "meters");
	char text[1024] = "";

	for (size_t i = 0; i < json_length(meters); i++) {
		json_object *meter = json_object_array_get_idx(meters, i);

		snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s %s %s",
			 i ? "," : "Meters:", json_text(meter, "name"), json_text(meter, "total"));
	}
	screen_draw_line(line, A_NORMAL, text);
}

static void draw_missing(int line, json_object *status)
{
	json_object *required = json_object_object_get(status, "required");
	char text[1024] = "";

	for (size_t i = 0; i < json_length(required); i++) {
		json_object *section = json_object_array_get_idx(required, i);

		if (!json_is_set(section, "present"))
			snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s %s",
				 *text ? ";" : "MISSING:", json_text(section, "match"));
	}
	screen_draw_line(line, A_BOLD, text);
}

static void draw(struct test *test)
{
	const struct test_rows *rows = &test->rows;
	size_t room = (size_t)MAX(LINES - HEADER_LINES - 1, 1);
	size_t pages = MAX((rows->count + room - 1) / room, 1), stuck = 0, chattering = 0;
	char text[256];

	turn_page(test, room, pages);
	erase();
	for (size_t i = 0; i < rows->count; i++) {
		stuck += rows->items[i].stuck;
		chattering += rows->items[i].counts.chatter > 0;
		if (i / room == test->page)
			draw_row(HEADER_LINES + (int)(i % room), &rows->items[i]);
	}
	snprintf(text, sizeof(text),
		 "Switch test: %zu seen, %zu stuck, %zu chattering. Page %zu of %zu", rows->count,
		 stuck, chattering, test->page + 1, pages);
	screen_draw_line(0, A_BOLD, text);
	draw_meters(1, test->status);
	draw_missing(2, test->status);
	screen_draw_line(3, A_NORMAL,
			 tact_status(test->tact) == TACT_STATUS_FOCUSED ?
				 "Press every switch. One that does not show here is dead." :
				 tact_status_text(test->tact));
	snprintf(text, sizeof(text), "%-14s%-22s%5s%8s%8s  %s", "", "Switch", "Now", "In all",
		 "Chatter", "Device");
	screen_draw_line(4, A_UNDERLINE, text);
	snprintf(text, sizeof(text), " To leave, hold any button for %g s and let go",
		 test->hold_ms / 1000.0);
	screen_draw_line(LINES - 1, A_REVERSE, text);
	refresh();
}

static int run(int argc, char **argv)
{
	static struct test test = { .hold_ms = 3000, .idle_ms = 120000 };
	const struct cli_option options[] = {
		{ "hold", .number = &test.hold_ms, .min = 1, .max = 60000 },
		{ "idle", .number = &test.idle_ms, .max = UINT32_MAX },
		{ 0 },
	};

	cli_parse(argc, argv, options, 0, 0);
	if (!isatty(STDOUT_FILENO))
		return cli_fail(
			"test needs a terminal; \"tactctl metrics\" prints the same counts once");

	CLEANUP(connection_close) struct tact *tact = test.tact = connection_open("tactctl test");

	if (!tact)
		return EXIT_FAILURE;
	tact_capture(tact, TACT_CAPTURE_EVENTS);
	test.active_us = clock_now_us();
	tact_request_seat(tact, NULL);
	if (tact_sync(tact, DAEMON_TIMEOUT_MS) < 0)
		return cli_fail("%s", tact_error());
	screen_begin();
	timeout(0);
	/* The cabinet's keys are grabbed, so a "q" comes from a terminal elsewhere. */
	while (update(&test) && !stop_requested() && getch() != 'q') {
		draw(&test);
		stop_sleep(-1, REFRESH_MS * US_PER_MS);
	}
	endwin();
	json_object_put(test.status);
	return EXIT_SUCCESS;
}

const struct subcommand test_subcommand = {
	.name = "test",
	.operands = "[--hold MS] [--idle MS]",
	.summary = "Test a cabinet's switches, with only its own controls",
	.help = "It takes the seat, and shows each switch's presses, and which chatter or are stuck.\n\n"
		"  --hold MS  how long to hold a button to leave; 3000 unless given\n"
		"  --idle MS  leave after this long with no press; 120000 unless given, 0 for never\n",
	.run = run,
};
