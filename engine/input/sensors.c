/* A pad's gyro and accelerometer. They never end idleness, since a pad on a table trembles too. */
#include "engine/input/kind.h"
#include "engine/outbox/record.h"
#include "engine/route/route.h"

static void record_sample(struct engine *engine, const struct device *device,
			  enum tact_record_type type, const float values[3], double seconds)
{
	struct tact_record record = record_stamp(engine, device, type, CLASS_PAD);

	record.x = values[0];
	record.y = values[1];
	record.z = values[2];
	record.value = (float)seconds;
	record_add(engine, record);
}

static void handle_sensors(struct engine *engine, struct device *device, const struct event *event)
{
	const struct client *holder = engine->focus.holder;
	double seconds = (double)event->number / US_PER_S;

	drift_learn(&device->drift, event);
	if (!holder || event->flags & EVENT_INHERITED)
		return;

	for (uint16_t axis = 0; event->control & SENSOR_GYRO && axis < 3; axis++)
		route_delta(engine, device, TACT_PAD_GYRO_PITCH + axis,
			    (event->gyro[axis] - device->drift.rates[axis]) * seconds);
	if (!(holder->state.capture & TACT_CAPTURE_SENSORS))
		return;
	if (event->control & SENSOR_GYRO)
		record_sample(engine, device, TACT_RECORD_GYRO, event->gyro, seconds);
	if (event->control & SENSOR_ACCELEROMETER)
		record_sample(engine, device, TACT_RECORD_ACCELEROMETER, event->accelerometer,
			      seconds);
}

const struct input_kind sensors_input = { .handle = { [EVENT_SENSORS] = handle_sensors } };
