/*
 * A frame under an 8 kHz mouse on this machine, with no emulator's costs. Without uinput, tactd gets
 * the reports from a virtual mouse, and SDL gets them as events to queue.
 */
#include <SDL.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/play.h"
#include "tests/support/daemon.h"

#define ROUNDS 9
#define FRAMES 60
#define FRAME_US 16667
#define REPORT_US 125
#define SLOW_REPORT_US 8000
#define REPORTS_A_FRAME (FRAME_US / REPORT_US)

static struct tact *game;
static tact_context player;
static long motion;

static void sleep_until(uint64_t time_us)
{
	struct timespec until = timespec_from_us(time_us);

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void be_the_mouse(uint64_t period_us)
{
	struct tact *feeder = tact_connect("mouse", TACT_CONTROL | TACT_NO_SEAT);

	require(tact_sync(feeder, TEST_TIMEOUT_MS) == 0);

	int mouse = tact_virtual_add(feeder, TACT_DEVICE_MOUSE, NULL);

	for (uint64_t due_us = clock_now_us(); tact_virtual_motion(feeder, mouse, 1, 1) == 0;)
		sleep_until(due_us += period_us);
	_exit(EXIT_FAILURE);
}

static void tacts_frame(void)
{
	motion += tact_pointer(tact_update(game), player).dx;
}

/* Queueing them is the least that SDL does with a report. It has no read() to pay for here. */
static void sdls_frame(void)
{
	SDL_Event events[REPORTS_A_FRAME];

	for (int i = 0; i < REPORTS_A_FRAME; i++)
		SDL_PushEvent(&(SDL_Event){ .motion = { SDL_MOUSEMOTION, .xrel = 1, .yrel = 1 } });
	SDL_PumpEvents();
	for (int i = SDL_PeepEvents(events, REPORTS_A_FRAME, SDL_GETEVENT, SDL_MOUSEMOTION,
				    SDL_MOUSEMOTION);
	     i-- > 0;)
		motion += events[i].motion.xrel;
}

/* The least that any update does, since a frame has a time. */
static void clock_frame(void)
{
	motion += clock_now_us() ? REPORTS_A_FRAME : 0;
}

/* The mean over a second at 60 Hz. The time to read the clock is taken off. */
static double frame_ns(void (*run_frame)(void), double period_us)
{
	uint64_t due_us = clock_now_us();
	double total_ns = 0;

	tact_update(game);
	motion = 0;
	for (int i = 0; i < FRAMES; i++) {
		sleep_until(due_us += FRAME_US);
		read_ns(CLOCK_THREAD_CPUTIME_ID);

		double empty_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);
		double start_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);

		run_frame();
		total_ns += read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns - (start_ns - empty_ns);
	}
	require((double)motion > 0.9 * FRAMES * FRAME_US / period_us);
	return total_ns / FRAMES;
}

/* Starts a mouse, in place of the last one, and waits for its motion. A period of 0 starts none. */
static void change_mouse(uint64_t period_us)
{
	static pid_t mouse;

	if (mouse) {
		kill(mouse, SIGKILL);
		waitpid(mouse, NULL, 0);
		update_until(game, !tact_device(game, 0));
	}
	mouse = period_us ? fork() : 0;
	require(mouse >= 0);
	if (period_us && mouse == 0)
		be_the_mouse(period_us);
	if (period_us)
		update_until(game, tact_pointer(frame, player).dx > 0);
}

int main(UNUSED int argc, char **argv)
{
	static struct row row = { "update_native", "ns", "SDL2", 1.0 / 20 },
			  rates = { "update_native_rates", "ns", "tact under a 125 Hz mouse", 1.1,
				    .note = "The same frame of tact's." };

	rows_init(argv);
	daemon_start(NULL);
	game = tact_connect("game", 0);
	player = play_attach(game, USUAL_ACTIONS, 0);
	SDL_SetHint(SDL_HINT_VIDEODRIVER, "dummy");
	SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
	require(SDL_Init(SDL_INIT_VIDEO) == 0);
	for (int i = 0; i < ROUNDS; i++) {
		change_mouse(SLOW_REPORT_US);
		samples_add(&rates.baseline, frame_ns(tacts_frame, SLOW_REPORT_US));
		change_mouse(REPORT_US);
		samples_add(&row.tact, frame_ns(tacts_frame, REPORT_US));
		samples_add(&row.baseline, frame_ns(sdls_frame, REPORT_US));
	}
	snprintf(row.note, sizeof(row.note),
		 "A 60 Hz frame under an 8 kHz mouse. One that only reads the clock takes %.0f ns.",
		 frame_ns(clock_frame, REPORT_US));
	rates.tact = row.tact;
	row_print(&row);
	row_print(&rates);
	change_mouse(0);
	tact_disconnect(game);
	return daemon_stop();
}
