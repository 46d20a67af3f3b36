/* Finds a panel's matrix from four touches. */
#include <linux/input-event-codes.h>
#include <linux/kd.h>
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/json-put.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/setup/section.h"

#define TOUCHES 4
#define VIEWPORT 8192
#define MAX_ERROR 0.04 /* of the screen's size: about a fingertip */

struct point {
	double x, y;
};

struct calibration {
	struct winsize screen; /* 0 rows unless the terminal is the screen being calibrated */
	uint32_t device;
	struct point targets[TOUCHES], touches[TOUCHES];
	size_t count;
};

static void place_targets(struct calibration *calibration, double inset)
{
	const struct winsize *screen = &calibration->screen;

	for (size_t i = 0; i < TOUCHES; i++) {
		struct point *target = &calibration->targets[i];

		target->x = i == 1 || i == 2 ? 1 - inset : inset;
		target->y = i >= 2 ? 1 - inset : inset;
		if (!screen->ws_row)
			continue;
		/* A mark can only stand in the middle of a cell. */
		target->x = (floor(target->x * (screen->ws_col - 0.01)) + 0.5) / screen->ws_col;
		target->y = (floor(target->y * (screen->ws_row - 0.01)) + 0.5) / screen->ws_row;
	}
}

static void prompt(const struct calibration *calibration)
{
	const struct winsize *screen = &calibration->screen;
	const struct point *target = &calibration->targets[calibration->count];

	if (screen->ws_row)
		fprintf(stderr,
			"\033[2J\033[%d;%dHTouch the mark (%zu of %d)\033[%d;%dH\033[7m+\033[m\b",
			screen->ws_row / 2, MAX(screen->ws_col / 2 - 11, 1), calibration->count + 1,
			TOUCHES, (int)(target->y * screen->ws_row) + 1,
			(int)(target->x * screen->ws_col) + 1);
	else
		fprintf(stderr, "Touch the picture %.0f%% from its left and %.0f%% from its top.\n",
			100 * target->x, 100 * target->y);
}

static void take_record(struct calibration *calibration, const struct tact_record *record)
{
	bool points = record->kind == TACT_DEVICE_TOUCHSCREEN || record->kind == TACT_DEVICE_TABLET;

	if (!points || record->control != BTN_LEFT || record->phase != TACT_PHASE_PRESS ||
	    calibration->count == TOUCHES ||
	    (calibration->device && record->device != calibration->device))
		return;
	calibration->device = record->device;
	calibration->touches[calibration->count++] =
		(struct point){ record->x / VIEWPORT, record->y / VIEWPORT };
	if (calibration->count < TOUCHES)
		prompt(calibration);
}

/* While this has the seat, Ctrl+C does not reach the terminal. Look for it, and for Escape. */
static int collect(struct tact *tact, struct calibration *calibration)
{
	tact_set_viewport(tact, VIEWPORT, VIEWPORT);
	tact_capture(tact, TACT_CAPTURE_EVENTS);
	tact_request_seat(tact, NULL);
	stop_catch_signals();
	if (tact_sync(tact, DAEMON_TIMEOUT_MS) < 0)
		return cli_fail("%s", tact_error());
	prompt(calibration);
	for (; !stop_requested(); connection_wait(tact)) {
		const struct tact_frame *frame = tact_update(tact);

		if (tact_status(tact) != TACT_STATUS_FOCUSED &&
		    tact_status(tact) != TACT_STATUS_RESTORING)
			return cli_fail("%s", tact_status_text(tact));
		for (const struct tact_record *record = NULL;
		     (record = tact_next_record(frame, record));) {
			if (record->control == KEY_ESC ||
			    (record->control == KEY_C && record->modifiers & TACT_MOD_CTRL))
				return cli_fail("cancelled");
			take_record(calibration, record);
		}
		if (calibration->count == TOUCHES)
			return EXIT_SUCCESS;
	}
	return cli_fail("cancelled");
}

/* The touches went through the current matrix. Undo it, because the new one will replace it. */
static bool undo_matrix(struct calibration *calibration, json_object *matrix)
{
	double m[6];

	if (json_length(matrix) != LENGTH(m))
		return false;
	for (size_t i = 0; i < LENGTH(m); i++)
		m[i] = json_object_get_double(json_object_array_get_idx(matrix, i));

	double determinant = m[0] * m[4] - m[1] * m[3];

	for (struct point *touch = calibration->touches; touch < calibration->touches + TOUCHES;
	     touch++) {
		double x = touch->x - m[2], y = touch->y - m[5];

		*touch = (struct point){ (m[4] * x - m[1] * y) / determinant,
					 (m[0] * y - m[3] * x) / determinant };
	}
	return true;
}

/* Least squares for one row of the matrix. Returns the worst miss, or NaN for touches in a line. */
static double fit_row(const struct calibration *calibration, bool vertical, double row[3])
{
	struct point mean = { 0 };
	double wanted[TOUCHES], mean_wanted = 0, xx = 0, xy = 0, yy = 0, xw = 0, yw = 0, worst = 0;

	for (size_t i = 0; i < TOUCHES; i++) {
		wanted[i] = vertical ? calibration->targets[i].y : calibration->targets[i].x;
		mean_wanted += wanted[i] / TOUCHES;
		mean.x += calibration->touches[i].x / TOUCHES;
		mean.y += calibration->touches[i].y / TOUCHES;
	}
	for (size_t i = 0; i < TOUCHES; i++) {
		double x = calibration->touches[i].x - mean.x,
		       y = calibration->touches[i].y - mean.y;

		xx += x * x;
		xy += x * y;
		yy += y * y;
		xw += x * wanted[i];
		yw += y * wanted[i];
	}

	double determinant = xx * yy - xy * xy;

	if (!(determinant > 1e-8))
		return NAN;
	row[0] = (xw * yy - yw * xy) / determinant;
	row[1] = (yw * xx - xw * xy) / determinant;
	row[2] = mean_wanted - row[0] * mean.x - row[1] * mean.y;
	for (size_t i = 0; i < TOUCHES; i++)
		worst = fmax(worst, fabs(row[0] * calibration->touches[i].x +
					 row[1] * calibration->touches[i].y + row[2] - wanted[i]));
	return worst;
}

static void print_result(json_object *device, const double matrix[6], double error, bool json)
{
	CLEANUP(cli_put_json) json_object *result = json_object_new_object();
	json_object *numbers = json_object_new_array();

	json_put_whole(result, "device", (int64_t)json_number(device, "id"));
	json_put_text(result, "name", json_text(device, "name"));
	json_put_text(result, "port", json_text(device, "port"));
	json_put_value(result, "calibration", numbers);
	json_put_value(result, "error", json_object_new_double(error));
	for (size_t i = 0; i < 6; i++)
		json_append(numbers, json_object_new_double(matrix[i]));
	if (json) {
		cli_print_json(result);
		return;
	}
	section_begin("calibrated panel");
	section_print_match(device, "name");
	section_print_match(device, "port");
	if (!*json_text(device, "name"))
		section_print_match(device, "ids");
	printf("rotation = 0\ncalibration =");
	for (size_t i = 0; i < 6; i++)
		printf(" %g", round(matrix[i] * 1e5) / 1e5 + 0.0);
	puts("");
	section_end();
}

static int run(int argc, char **argv)
{
	struct calibration calibration = { 0 };
	uint32_t inset_percent = 10;
	bool json = false;
	const struct cli_option options[] = {
		{ "json", .flag = &json },
		{ "device", .number = &calibration.device, 1, UINT32_MAX },
		{ "inset", .number = &inset_percent, 0, 40 },
		{ 0 },
	};

	cli_parse(argc, argv, options, 0, 0);
	/* KDGKBTYPE succeeds only on a virtual console, which is the screen being calibrated. */
	if (ioctl(STDERR_FILENO, KDGKBTYPE, &(char){ 0 }) == 0)
		ioctl(STDERR_FILENO, TIOCGWINSZ, &calibration.screen);
	place_targets(&calibration, inset_percent / 100.0);

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl calibrate");

	if (!tact || collect(tact, &calibration) != EXIT_SUCCESS)
		return EXIT_FAILURE;
	if (calibration.screen.ws_row)
		fputs("\033[2J\033[H", stderr);

	CLEANUP(cli_put_json) json_object *status = connection_status();
	json_object *device = json_find(status, "devices", calibration.device);
	double matrix[6] = { 0 };

	if (!status)
		return EXIT_FAILURE;
	if (!undo_matrix(&calibration, json_object_object_get(device, "matrix")))
		return cli_fail("the panel was unplugged");

	double across = fit_row(&calibration, false, matrix),
	       down = fit_row(&calibration, true, matrix + 3);

	if (!(across <= MAX_ERROR && down <= MAX_ERROR))
		return cli_fail("the touches do not fit the marks; try again, and if the settings "
				"already calibrate this panel, remove that first");
	print_result(device, matrix, fmax(across, down), json);
	return EXIT_SUCCESS;
}

const struct subcommand calibrate_subcommand = {
	.name = "calibrate",
	.operands = "[OPTION...]",
	.summary = "Find a touch panel's matrix from four touches",
	.help = "On the machine's own console it draws the marks; elsewhere it says where to touch.\n"
		"It prints a section for the settings file. Escape cancels.\n\n"
		"  --device ID      this panel, and not the first one touched\n"
		"  --inset PERCENT  how far the marks are from the edges: 10, or 0 for the corners\n"
		"  --json           print the result as one object\n",
	.run = run,
};
