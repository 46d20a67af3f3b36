#include "engine/model/drift.h"

#include <math.h>

#include "common/util.h"

#define PERIOD_US 1000000
#define LEAST_SAMPLES 10

/* In degrees a second. Anything faster is a turn, however steady. */
#define MOST_DRIFT 5
#define MOST_NOISY_RATE 8

/* Standard deviations, in degrees a second and in g. */
#define GYRO_NOISE 0.8
#define ACCELEROMETER_NOISE 0.02

/* The drift is averaged over at most this many periods, since it changes as a pad warms up. */
#define MOST_RESTS 4

static void add(struct sample_sums *sums, const float values[3])
{
	for (size_t i = 0; i < 3; i++) {
		sums->sum[i] += values[i];
		sums->squares[i] += (double)values[i] * values[i];
	}
	sums->count++;
}

static double mean(const struct sample_sums *sums, size_t axis)
{
	return sums->sum[axis] / sums->count;
}

static bool is_steady(const struct sample_sums *sums, double noise)
{
	for (size_t i = 0; sums->count && i < 3; i++)
		if (sums->squares[i] / sums->count - mean(sums, i) * mean(sums, i) > noise * noise)
			return false;
	return true;
}

static bool was_at_rest(const struct drift *drift)
{
	for (size_t i = 0; i < 3; i++)
		if (fabs(mean(&drift->gyro, i)) > MOST_DRIFT)
			return false;
	return drift->gyro.count >= LEAST_SAMPLES && is_steady(&drift->gyro, GYRO_NOISE) &&
	       is_steady(&drift->accelerometer, ACCELEROMETER_NOISE);
}

static void start_period(struct drift *drift)
{
	drift->elapsed_us = 0;
	drift->gyro = drift->accelerometer = (struct sample_sums){ 0 };
}

static void end_period(struct drift *drift)
{
	if (was_at_rest(drift)) {
		drift->rests = MIN(drift->rests + 1, MOST_RESTS);
		for (size_t i = 0; i < 3; i++)
			drift->rates[i] +=
				(float)((mean(&drift->gyro, i) - drift->rates[i]) / drift->rests);
	}
	start_period(drift);
}

static bool is_turning(const float rates[3])
{
	return fabsf(rates[0]) > MOST_NOISY_RATE || fabsf(rates[1]) > MOST_NOISY_RATE ||
	       fabsf(rates[2]) > MOST_NOISY_RATE;
}

void drift_learn(struct drift *drift, const struct event *sample)
{
	if (sample->flags & EVENT_INHERITED) {
		*drift = (struct drift){ .rests = MIN(sample->number, MOST_RESTS) };
		memcpy(drift->rates, sample->gyro, sizeof(drift->rates));
		return;
	}
	if (sample->control & SENSOR_ACCELEROMETER)
		add(&drift->accelerometer, sample->accelerometer);
	if (!(sample->control & SENSOR_GYRO))
		return;

	add(&drift->gyro, sample->gyro);
	drift->elapsed_us += sample->number;
	if (is_turning(sample->gyro))
		start_period(drift);
	else if (drift->elapsed_us >= PERIOD_US)
		end_period(drift);
}

struct event drift_save(struct drift *drift)
{
	struct event event = {
		.type = EVENT_SENSORS,
		.flags = EVENT_INHERITED,
		.number = drift->rests,
	};

	memcpy(event.gyro, drift->rates, sizeof(drift->rates));
	start_period(drift);
	return event;
}
