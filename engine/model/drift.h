/*
 * A gyro's drift: what it reads while its pad lies still. Samples are gathered for a second at a
 * time. If they were all slow and steady, and gravity did not move, the pad was at rest and their
 * mean is the drift. A hand trembles too much to pass for that.
 */
#pragma once

#include "protocol/event.h"

struct sample_sums {
	double sum[3], squares[3];
	uint32_t count;
};

/* All zeros has learnt nothing. */
struct drift {
	float rates[3]; /* degrees a second */
	uint32_t rests; /* how many periods of rest those come from, up to a limit */

	/* The period that is being gathered. */
	uint32_t elapsed_us;
	struct sample_sums gyro, accelerometer;
};

/* Takes an EVENT_SENSORS. An inherited one replaces what was learnt. */
void drift_learn(struct drift *drift, const struct event *sample);

/* Drops the period that is being gathered, and gives the inherited event that restores the rest. */
struct event drift_save(struct drift *drift);
