/* Samples, and the rows of figures that are printed from them. */
#pragma once

#include <err.h>
#include <stdbool.h>
#include <time.h>

#include "common/util.h"

/* A figure means nothing unless the work behind it was really done. */
#define require(condition)       \
	((condition) ? (void)0 : \
		       errx(EXIT_FAILURE, "%s:%d: not so: %s", __FILE__, __LINE__, #condition))

struct samples {
	size_t count;
	double values[1024];
};

struct row {
	const char *name, *unit;
	const char *peer; /* or NULL */
	double target; /* the most that meets it, as a ratio if there is a peer; 0 for none */
	bool has_tail; /* also print the 99th percentile */
	char note[160];
	bool must_be_zero; /* the target, which a target of 0 cannot say */
	struct samples tact, baseline;
};

static inline double read_ns(clockid_t clock)
{
	struct timespec now;

	require(clock_gettime(clock, &now) == 0);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The CPU time that all threads of a process have used. */
static inline double process_ns(pid_t pid)
{
	clockid_t clock;

	require(clock_getcpuclockid(pid, &clock) == 0);
	return read_ns(clock);
}

void samples_add(struct samples *samples, double value);
double samples_percentile(struct samples *samples, size_t percent);

/* The arguments are "table" or "json", and then the names of the rows to measure. */
void rows_init(char **argv);
bool row_wanted(const char *name);

/* Does nothing unless the row is wanted. */
void row_print(struct row *row);
