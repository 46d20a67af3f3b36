#include "libclient/virtual.h"

#include <limits.h>
#include <stdio.h>

#include "common/utf8.h"
#include "libclient/connection.h"

int virtual_add(struct tact *tact, struct request_virtual_add *request)
{
	if (need_control(tact, "a virtual device") < 0)
		return -EPERM;

	LOCKED(tact);
	struct wishes *wishes = &tact->wishes;

	if (wishes->virtual_count == MAX_VIRTUAL_DEVICES || wishes->last_handle == INT_MAX)
		return fail(-ENOSPC, "a connection is limited to %d virtual devices",
			    MAX_VIRTUAL_DEVICES);
	if (!device_info_is_valid(&request->info))
		return fail(-EINVAL, "a virtual device needs a kind, and a player up to %d",
			    TACT_MAX_PLAYERS);

	struct virtual_device *devices = array_grow(wishes->virtual_devices, wishes->virtual_count,
						    &wishes->virtual_capacity, sizeof(*devices));

	if (!devices)
		return fail(-ENOMEM, "out of memory");
	request->header.type = REQUEST_VIRTUAL_ADD;
	request->handle = (uint32_t)++wishes->last_handle;
	wishes->virtual_devices = devices;
	devices[wishes->virtual_count++] = (struct virtual_device){ .request = *request };
	wishes_send(tact, WISH_VIRTUAL_DEVICES);
	return wishes->last_handle;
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

/* Finds a device by its handle, and with "forget" also takes it off the list. */
static int look_up(struct tact *tact, uint32_t handle, bool forget)
{
	LOCKED(tact);
	struct wishes *wishes = &tact->wishes;

	for (size_t i = 0; i < wishes->virtual_count; i++) {
		if (wishes->virtual_devices[i].request.handle != handle)
			continue;
		if (forget)
			array_remove(wishes->virtual_devices, &wishes->virtual_count, i,
				     sizeof(struct virtual_device));
		return 0;
	}
	return fail(-ENODEV, "there is no virtual device %d", (int)handle);
}

int tact_virtual_remove(struct tact *tact, int device)
{
	struct request_virtual_remove request = { { .type = REQUEST_VIRTUAL_REMOVE },
						  (uint32_t)device };
	int error = look_up(tact, request.handle, true);

	if (!error)
		error = wishes_send_patiently(tact, &request.header, sizeof(request));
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
		if (look_up(tact, events[i].device, false) < 0)
			return -ENODEV;
		if (!event_is_valid_input(&events[i]))
			return fail(
				-EINVAL,
				"not an input: keys take 0 or 1, axes -1 to 1, and deltas up to a million");
		request.events[i] = events[i];
	}
	return wishes_send_patiently(tact, &request.header,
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

/* The controls that a mouse moves take the mouse's path, so that the pointer agrees with them. */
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
