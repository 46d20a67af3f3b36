#include "libclient/api/virtual.h"
#include "protocol/event-table.h"

#include <stdio.h>

#include "common/utf8.h"
#include "libclient/api/connection.h"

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
	info->public.flags = TACT_DEVICE_VIRTUAL;
	info->public.vendor = options->vendor;
	info->public.product = options->product;
	info->options = options->flags & TACT_VIRTUAL_OWN_TEXT ? DEVICE_OWN_TEXT : 0;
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

int tact_virtual_touch(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
		       float x, float y)
{
	struct event touch = {
		.type = EVENT_TOUCH,
		.control = (uint16_t)phase,
		.number = finger,
		.x = x,
		.y = y,
	};

	return send_event(tact, device, touch);
}
