#include "tests/bench/busy.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/side.h"

#define SPINNERS 3
#define STREAMS 9
#define PRESSES 300

/* The writer stands for the hardware, so the machine that is measured has one core. */
static void start_spinners(pid_t spinners[SPINNERS])
{
	side_use_cpu(READERS_CPU);
	for (size_t i = 0; i < SPINNERS; i++) {
		require((spinners[i] = fork()) >= 0);
		if (spinners[i] > 0)
			continue;
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		for (;;)
			continue;
	}
	side_use_cpu(WRITERS_CPU);
}

static double lost_percent(struct side *side, const char *order, double rate_hz)
{
	side->tally = (struct tally){ 0 };
	for (int i = 0; i < STREAMS; i++)
		side_stream(side, order, rate_hz);
	return 100 * (1 - side->tally.received / side->tally.sent);
}

/* The host stalls the emulator now and then, so the note says what is lost on an idle guest too. */
static void measure_loss(double rate_hz, double idle_percent)
{
	struct row row = { "loss_busy", "%", .must_be_zero = true };
	double slower_percent = lost_percent(&grid, "frames 1", rate_hz / 2);

	samples_add(&row.tact, lost_percent(&grid, "frames 1", rate_hz));
	snprintf(
		row.note, sizeof(row.note),
		"Of %.0f reports at %.0f Hz. Idle: %.2f%%. At half the rate: %.2f%%. The libinput loop: %.1f%%.",
		grid.tally.sent, grid.tally.sent / grid.tally.seconds, idle_percent, slower_percent,
		lost_percent(&loop, "wait", rate_hz));
	row_print(&row);
}

static void measure_latency(double rate_hz)
{
	static struct samples of_tact, of_loop;
	struct row row = { "latency_busy", "us", "libinput loop", 1 };

	for (size_t i = 0; i < PRESSES; i++) {
		samples_add(&of_loop, side_jump_while_moving(&loop, rate_hz) / 1e3);
		samples_add(&of_tact, side_jump_while_moving(&grid, rate_hz) / 1e3);
	}
	samples_add(&row.tact, samples_percentile(&of_tact, 99));
	samples_add(&row.baseline, samples_percentile(&of_loop, 99));
	snprintf(row.note, sizeof(row.note),
		 "The p99 of a key while the mouse moves. The medians are %.0f and %.0f.",
		 samples_percentile(&of_tact, 50), samples_percentile(&of_loop, 50));
	row_print(&row);
}

void measure_busy(double mouse_hz)
{
	double idle_percent =
		row_wanted("loss_busy") ? lost_percent(&grid, "frames 1", mouse_hz) : 0;
	pid_t spinners[SPINNERS];

	start_spinners(spinners);
	if (row_wanted("loss_busy"))
		measure_loss(mouse_hz, idle_percent);
	if (row_wanted("latency_busy"))
		measure_latency(mouse_hz);
	for (size_t i = 0; i < SPINNERS; i++) {
		kill(spinners[i], SIGKILL);
		waitpid(spinners[i], NULL, 0);
	}
}
