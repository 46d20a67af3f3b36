/* Virtual devices, which take the same path as real ones from the event stream on. */
#include <limits.h>
#include <stdio.h>

#include "common/utf8.h"
#include "libclient/api/connection.h"
#include "protocol/event.h"

/* A device has these from its first tact_virtual_battery() on. */
#define BATTERY_FLAGS ((uint32_t)TACT_DEVICE_HAS_BATTERY | TACT_DEVICE_CHARGING)

static int virtual_devices_add(struct virtual_devices *devices, struct request_virtual_add *request)
{
	if (devices->count == MAX_VIRTUAL_DEVICES || devices->last_handle == INT_MAX)
		return fail(-ENOSPC, "a connection is limited to %d virtual devices",
			    MAX_VIRTUAL_DEVICES);
	if (!device_info_is_valid(&request->info))
		return fail(-EINVAL, "a virtual device needs a kind, and a player up to %d",
			    TACT_MAX_PLAYERS);

	struct virtual_device *items =
		array_grow(devices->items, devices->count, &devices->capacity, sizeof(*items));

	if (!items)
		return fail(-ENOMEM, "out of memory");
	request->handle = (uint32_t)++devices->last_handle;
	devices->items = items;
	items[devices->count++] = (struct virtual_device){ .request = *request };
	return devices->last_handle;
}

int virtual_devices_find(const struct virtual_devices *devices, uint32_t handle)
{
	for (size_t i = 0; i < devices->count; i++)
		if (devices->items[i].request.handle == handle)
			return (int)i;
	return fail(-ENODEV, "there is no virtual device %d", (int)handle);
}

static int virtual_devices_remove(struct virtual_devices *devices, uint32_t handle)
{
	int index = virtual_devices_find(devices, handle);

	if (index < 0)
		return index;
	array_remove(devices->items, &devices->count, (size_t)index, sizeof(*devices->items));
	return 0;
}

int virtual_add(struct tact *tact, struct request_virtual_add *request)
{
	if (need_control(tact, "a virtual device") < 0)
		return -EPERM;

	LOCKED(&tact->lock);
	int handle = virtual_devices_add(&tact->desired.virtual_devices, request);

	if (handle > 0)
		desired_send(&tact->desired, DESIRED_VIRTUAL_DEVICES);
	return handle;
}

int tact_virtual_add(struct tact *tact, enum tact_device_kind kind,
		     const struct tact_virtual_options *options)
{
	static const struct tact_virtual_options defaults;
	struct request_virtual_add request = { .info = device_info_default(kind) };
	struct device_info *info = &request.info;

	options = options ? options : &defaults;
	info->public.player = options->player;
	info->public.flags = TACT_DEVICE_VIRTUAL | (options->device_flags & ~BATTERY_FLAGS);
	info->public.forces = options->forces;
	info->public.vendor = options->vendor;
	info->public.product = options->product;
	info->options = options->flags & TACT_VIRTUAL_OWN_TEXT ? DEVICE_OWN_TEXT : 0;
	info->options |= device_options_for(info->public.flags);
	if (options->name)
		utf8_sanitize(info->public.name, sizeof(info->public.name), options->name);
	else
		snprintf(info->public.name, sizeof(info->public.name), "Virtual %s",
			 device_kind_name(kind));
	utf8_sanitize(info->port, sizeof(info->port), options->port ? options->port : "");
	utf8_sanitize(info->serial, sizeof(info->serial), options->serial ? options->serial : "");
	return virtual_add(tact, &request);
}

static int check_device(struct tact *tact, uint32_t handle)
{
	LOCKED(&tact->lock);
	return virtual_devices_find(&tact->desired.virtual_devices, handle) < 0 ? -ENODEV : 0;
}

static int forget_device(struct tact *tact, uint32_t handle)
{
	LOCKED(&tact->lock);
	return virtual_devices_remove(&tact->desired.virtual_devices, handle);
}

int tact_virtual_remove(struct tact *tact, int device)
{
	struct request_virtual_remove request = { { .type = REQUEST_VIRTUAL_REMOVE },
						  (uint32_t)device };
	int error = forget_device(tact, request.handle);

	if (!error)
		error = connection_send_blocking(tact, &request.header, sizeof(request));
	return error == -ENOTCONN ? 0 : error;
}

int virtual_send(struct tact *tact, const struct event *events, size_t count)
{
	struct {
		struct request header;
		struct event events[MAX_VIRTUAL_EVENTS];
	} request;

	request.header.type = REQUEST_VIRTUAL_INPUT;
	for (size_t i = 0; i < count; i++) {
		if (check_device(tact, events[i].device) < 0)
			return -ENODEV;
		if (!event_is_valid_input(&events[i]))
			return fail(
				-EINVAL,
				"not an input: keys take 0 or 1, axes -1 to 1, and deltas up to a million");
		request.events[i] = events[i];
	}
	return connection_send_blocking(tact, &request.header,
					sizeof(request.header) + count * sizeof(*events));
}

static int send_event(struct tact *tact, int device, struct event event)
{
	event.device = (uint32_t)device;
	return virtual_send(tact, &event, 1);
}

int tact_virtual_motion(struct tact *tact, int device, float dx, float dy)
{
	return send_event(
		tact, device,
		(struct event){ .type = EVENT_MOTION, .x = dx, .y = dy, .dx = dx, .dy = dy });
}

int tact_virtual_scroll(struct tact *tact, int device, float wheel, float hwheel)
{
	return send_event(tact, device,
			  (struct event){ .type = EVENT_SCROLL,
					  .dx = hwheel * NOTCH_V120,
					  .dy = wheel * NOTCH_V120 });
}

/* REL_X, REL_Y and the wheels are sent as a mouse would send them, so the pointer moves too. */
int tact_virtual_control(struct tact *tact, int device, uint32_t control, float value)
{
	struct event event = { .control = (uint16_t)control, .value = value };

	switch (control) {
	case TACT_REL + REL_X:
		return tact_virtual_motion(tact, device, value, 0);
	case TACT_REL + REL_Y:
		return tact_virtual_motion(tact, device, 0, value);
	case TACT_REL + REL_WHEEL:
	case TACT_WHEEL_UP:
	case TACT_WHEEL_DOWN:
		return tact_virtual_scroll(tact, device,
					   control == TACT_WHEEL_DOWN ? -value : value, 0);
	case TACT_REL + REL_HWHEEL:
	case TACT_WHEEL_RIGHT:
	case TACT_WHEEL_LEFT:
		return tact_virtual_scroll(tact, device, 0,
					   control == TACT_WHEEL_LEFT ? -value : value);
	default:
		if (!control_is_valid(control))
			return fail(-EINVAL, "there is no control %u", control);
		event.type = control_is_relative(control) ? EVENT_RELATIVE : EVENT_CONTROL;
		return send_event(tact, device, event);
	}
}

int tact_virtual_text(struct tact *tact, int device, const char *text)
{
	int error = 0;

	if (!text || !utf8_is_printable(text, strlen(text) + 1))
		return fail(-EINVAL, "text must be UTF-8 with no control characters");
	while (*text && !error)
		error = send_event(
			tact, device,
			(struct event){ .type = EVENT_TEXT, .number = utf8_next(&text) });
	return error;
}

int tact_virtual_position(struct tact *tact, int device, float x, float y)
{
	return send_event(tact, device, (struct event){ .type = EVENT_POSITION, .x = x, .y = y });
}

static struct event finger_event(enum event_type type, uint32_t finger, enum tact_phase phase,
				 float x, float y)
{
	return (struct event){
		.type = (uint16_t)type,
		.control = (uint16_t)phase,
		.number = finger,
		.x = x,
		.y = y,
	};
}

int tact_virtual_touch(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
		       float x, float y)
{
	return send_event(tact, device, finger_event(EVENT_TOUCH, finger, phase, x, y));
}

int tact_virtual_finger(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
			float x, float y)
{
	return send_event(tact, device, finger_event(EVENT_FINGER, finger, phase, x, y));
}

int tact_virtual_sensors(struct tact *tact, int device, const float gyro[3],
			 const float accelerometer[3], uint32_t interval_us)
{
	struct event sample = {
		.type = EVENT_SENSORS,
		.control = (uint16_t)((gyro ? SENSOR_GYRO : 0) |
				      (accelerometer ? SENSOR_ACCELEROMETER : 0)),
		.number = interval_us,
	};

	if (interval_us > MAX_SENSOR_INTERVAL_US)
		return fail(-EINVAL,
			    "a sensor's sample covers a second at most, not %u microseconds",
			    interval_us);
	if (gyro)
		memcpy(sample.gyro, gyro, sizeof(sample.gyro));
	if (accelerometer)
		memcpy(sample.accelerometer, accelerometer, sizeof(sample.accelerometer));
	return send_event(tact, device, sample);
}

int tact_virtual_battery(struct tact *tact, int device, uint32_t percent, bool charging)
{
	if (percent > 100)
		return fail(-EINVAL, "a battery holds 0 to 100 per cent, not %u", percent);
	return send_event(
		tact, device,
		(struct event){ .type = EVENT_BATTERY, .control = charging, .number = percent });
}
