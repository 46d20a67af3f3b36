/* A pad's motion sensors, which have a node of their own. Each report is one sample. */
#include "daemon/evdev/decode/decoders.h"

/* After a longer gap nobody knows how the pad has turned, so the next sample covers no time. */
#define LONGEST_INTERVAL_US (250 * US_PER_MS)

/*
 * A node with no clock sends nothing until a value changes. So the pad did not turn at the new rate
 * for all of a long gap.
 */
#define LONGEST_UNTIMED_INTERVAL_US (20 * US_PER_MS)

struct sensors {
	const struct decoder_source *source;
	bool has_clock;
	bool has_sample; /* in this report */
	bool has_earlier;
	uint32_t stamp_us, earlier_us; /* they wrap round */
	uint32_t earlier_step_us; /* from the sample before that one */
};

static bool probe(void *state, const struct decoder_source *source)
{
	struct sensors *sensors = state;

	sensors->source = source;
	sensors->has_clock = libevdev_has_event_code(source->evdev, EV_MSC, MSC_TIMESTAMP);
	return source->flags & (TACT_DEVICE_HAS_GYRO | TACT_DEVICE_HAS_ACCELEROMETER);
}

static bool take_event(void *state, struct input_event *event, struct report *report)
{
	struct sensors *sensors = state;

	if (sensors->has_clock ? event->type == EV_MSC && event->code == MSC_TIMESTAMP :
				 event->type == EV_ABS) {
		sensors->stamp_us =
			sensors->has_clock ? (uint32_t)event->value : (uint32_t)report->time_us;
		sensors->has_sample = true;
	}
	return true;
}

/* The kernel sends only what has changed, so the values come from libevdev's state. */
static void read_axes(const struct sensors *sensors, uint32_t first_code, float values[3])
{
	for (size_t i = 0; i < 3; i++) {
		const struct input_absinfo *axis = libevdev_get_abs_info(
			sensors->source->evdev, first_code + sensors->source->sensor_axes[i].axis);

		values[i] = report_bounded((double)axis->value *
					   sensors->source->sensor_axes[i].sign / axis->resolution);
	}
}

/*
 * hid-nintendo makes its clock up, in even steps for the three samples of a report. Kernels from
 * before late 2026 also add the whole report's time before its first sample, which would double
 * every turn.
 */
static uint32_t interval_us(const struct sensors *sensors, uint32_t step_us)
{
	if (!sensors->has_clock)
		return (uint32_t)MIN(step_us, LONGEST_UNTIMED_INTERVAL_US);
	if (sensors->source->sensor_clock_jumps && step_us / 2 > sensors->earlier_step_us &&
	    sensors->earlier_step_us)
		step_us = sensors->earlier_step_us;
	return step_us <= LONGEST_INTERVAL_US ? step_us : 0;
}

static void end_report(void *state, struct report *report)
{
	struct sensors *sensors = state;

	if (!sensors->has_sample)
		return;

	uint32_t step_us = sensors->has_earlier ? sensors->stamp_us - sensors->earlier_us : 0;
	struct event sample = { .type = EVENT_SENSORS, .number = interval_us(sensors, step_us) };

	if (sensors->source->flags & TACT_DEVICE_HAS_GYRO) {
		sample.control |= SENSOR_GYRO;
		read_axes(sensors, ABS_RX, sample.gyro);
	}
	if (sensors->source->flags & TACT_DEVICE_HAS_ACCELEROMETER) {
		sample.control |= SENSOR_ACCELEROMETER;
		read_axes(sensors, ABS_X, sample.accelerometer);
	}
	report_add(report, sample);
	sensors->earlier_us = sensors->stamp_us;
	sensors->earlier_step_us = step_us;
	sensors->has_earlier = true;
	sensors->has_sample = false;
}

const struct decoder sensors_decoder = {
	.state_size = sizeof(struct sensors),
	.probe = probe,
	.event = take_event,
	.end_report = end_report,
};
