/* Takes one order a line, and answers each with a line of two numbers. */
#include "tests/bench/reader.h"

#include <stdio.h>
#include <unistd.h>

#include "common/clock.h"

#define FRAME_US 16667
#define IDLE_NS 50e6

static void answer(double figure, long motion)
{
	printf("= %.1f %ld ;\n", figure, motion);
}

/* CPU time for a frame with no input, over long enough to include all periodic upkeep. */
static void time_idle_frames(void)
{
	double start_ns = read_ns(CLOCK_THREAD_CPUTIME_ID), spent_ns = 0, frames = 0;
	struct intake intake = { 0 };

	while (spent_ns < IDLE_NS) {
		for (int i = 0; i < 1000; i++)
			reader_pump();
		frames += 1000;
		spent_ns = read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
	}
	reader_look(&intake);
	answer(spent_ns / frames, intake.motion);
}

/* Reading this clock is a system call, so an empty interval is taken off. */
static double time_pump(struct intake *intake)
{
	read_ns(CLOCK_THREAD_CPUTIME_ID);

	double empty_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);
	double start_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);

	reader_pump();
	reader_look(intake);
	return read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns - (start_ns - empty_ns);
}

/* Runs at 60 Hz until Jump, and answers with the mean cost of a frame, rare upkeep included. */
static void time_busy_frames(unsigned pumps)
{
	double cost_ns = 0, frames = 0;
	struct intake intake = { 0 };

	while (!intake.jumped) {
		uint64_t start_us = clock_now_us();

		for (unsigned i = 1; i <= pumps; i++) {
			struct timespec until = timespec_from_us(start_us + FRAME_US * i / pumps);

			clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
			cost_ns += time_pump(&intake);
		}
		frames++;
	}
	answer(cost_ns / frames, intake.motion);
}

static void note_time_of_jump(void)
{
	struct intake intake = { 0 };

	while (!intake.jumped) {
		reader_wait();
		reader_pump();
		reader_look(&intake);
	}
	answer(read_ns(CLOCK_MONOTONIC), intake.motion);
}

int main(int argc, char **argv)
{
	char order[32];

	require(argc == 1 + NODE_COUNT);
	setlinebuf(stdout);
	reader_open(argv + 1);
	answer(0, 0);
	while (fgets(order, sizeof(order), stdin)) {
		/* The last order's release is not this one's work. */
		reader_pump();
		answer(0, 0);
		if (order[0] == 'i')
			time_idle_frames();
		else if (order[0] == 'f')
			time_busy_frames((unsigned)strtoul(strchr(order, ' '), NULL, 10));
		else
			note_time_of_jump();
	}
}
