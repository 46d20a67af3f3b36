#include "daemon/evdev/evdev-reader.h"

#include <errno.h>

#include "daemon/evdev/decode/decoders.h"
#include "daemon/evdev/libinput-hook.h"

struct evdev_reader {
	struct stream *stream;
	struct decoders *decoders;
	bool overflowed, knows_axes;
	bool has_all_axes; /* also those that have been at 0 ever since the kernel made the node */
	uint64_t time_us;
	size_t count;
	struct input_event events[256]; /* of the report so far; a longer one is split */
};

struct evdev_reader *evdev_reader_create(struct stream *stream, const bool *desktop_active)
{
	const struct node *node = stream->node;
	struct evdev_reader *reader = calloc(1, sizeof(*reader));

	if (!reader)
		return NULL;
	reader->stream = stream;
	reader->decoders = decoders_create(&(struct decoder_source){
		.evdev = node->evdev,
		.kind = node->config.kind,
		.flags = node->abilities.flags,
		.sensor_axes = node->config.sensor_axes,
		.sensor_clock_jumps = node->config.sensor_clock_jumps,
		.mapping = &node->config.naming.mapping,
		.alternative = &node->config.naming.alternative,
		.calibration = node->identity.udev.has_calibration ?
				       node->identity.udev.calibration :
				       NULL,
		.desktop_active = desktop_active,
	});
	if (reader->decoders)
		return reader;
	free(reader);
	return NULL;
}

void evdev_reader_destroy(struct evdev_reader *reader)
{
	if (reader)
		decoders_destroy(reader->decoders);
	free(reader);
}

static void decode(struct evdev_reader *reader, struct report report)
{
	decoders_run(reader->decoders, reader->events, reader->count, &report);
	reader->count = 0;
}

/* The engine repeats keys itself, so the kernel's repeats are left out. */
static void add_event(struct evdev_reader *reader, struct input_event event)
{
	if (event.type == EV_KEY &&
	    (event.value == 2 ||
	     !held_keys_update(&reader->stream->keys, event.code, event.value, reader->time_us)))
		return;
	reader->knows_axes |= event.type == EV_ABS && event.code < ABS_HAT0X;
	reader->events[reader->count++] = event;
}

static bool has_moved(const struct evdev_reader *reader, uint32_t code)
{
	for (size_t i = 0; i < reader->count; i++)
		if (reader->events[i].type == EV_ABS && reader->events[i].code == code)
			return true;
	return false;
}

static bool has_moved_to_centre(const struct evdev_reader *reader, uint32_t code)
{
	const struct input_absinfo *axis = libevdev_get_abs_info(reader->stream->node->evdev, code);

	return has_moved(reader, code) && llabs(2LL * axis->value - axis->minimum - axis->maximum) <
						  ((long long)axis->maximum - axis->minimum) / 4;
}

/*
 * The kernel starts every axis at 0 and sends only changes. So if a silent stick is first pushed
 * left or up, where it reads 0, only its other axes arrive. A HID report has all the axes. Any other
 * driver shows that it reports both of a stick's when one of them goes from 0 to its centre.
 */
static void add_unsent_axes(struct evdev_reader *reader)
{
	const struct node *node = reader->stream->node;

	reader->has_all_axes = true;
	for (uint16_t code = 0; code < ABS_HAT0X && reader->count < LENGTH(reader->events);
	     code++) {
		uint32_t partner = control_partner(TACT_ABS + code);

		if (libevdev_has_event_code(node->evdev, EV_ABS, code) &&
		    device_kind_is_pad(node->config.kind) && !has_moved(reader, code) &&
		    (node->identity.is_hid ||
		     (partner && has_moved_to_centre(reader, partner - TACT_ABS))))
			add_event(reader,
				  (struct input_event){ .type = EV_ABS,
							.code = code,
							.value = libevdev_get_event_value(
								node->evdev, EV_ABS, code) });
	}
}

static void take(struct evdev_reader *reader, const struct input_event *event)
{
	bool ends_report = event->type == EV_SYN && event->code == SYN_REPORT;

	reader->time_us = input_event_time_us(event);
	if (!ends_report)
		add_event(reader, *event);
	else if (reader->knows_axes && !reader->has_all_axes)
		add_unsent_axes(reader);
	if (ends_report || reader->count == LENGTH(reader->events))
		decode(reader, stream_begin_report(reader->stream, reader->time_us));
}

/* libevdev makes up the events that lead from what was last read to the device's real state. */
static void recover_from_overflow(struct evdev_reader *reader)
{
	struct input_event event;

	if (reader->count)
		decode(reader, stream_begin_report(reader->stream, reader->time_us));
	stream_report_overflow(reader->stream);
	while (stream_next_event(reader->stream, reader->stream->node->evdev,
				 LIBEVDEV_READ_FLAG_SYNC, &event) == LIBEVDEV_READ_STATUS_SYNC)
		take(reader, &event);
}

enum read_result evdev_reader_read(struct evdev_reader *reader, bool may_ioctl)
{
	struct stream *stream = reader->stream;
	struct input_event event;

	for (;;) {
		if (reader->overflowed && !may_ioctl)
			return READ_NEEDS_IOCTLS;
		if (reader->overflowed)
			recover_from_overflow(reader);

		int status = stream_next_event(stream, stream->node->evdev,
					       LIBEVDEV_READ_FLAG_NORMAL, &event);

		if (status < 0)
			return status == -EAGAIN ? READ_DONE : READ_GONE;
		reader->overflowed = status == LIBEVDEV_READ_STATUS_SYNC;
		if (!reader->overflowed)
			take(reader, &event);
	}
}

void evdev_reader_discard(struct libevdev *evdev)
{
	struct input_event event;

	/* Left in the middle of an overflow, libevdev catches up with the device by itself. */
	while (unhooked_next_event(evdev, LIBEVDEV_READ_FLAG_NORMAL, &event) >= 0)
		continue;
}

bool evdev_reader_knows_axes(const struct evdev_reader *reader)
{
	return reader->knows_axes;
}

static bool any_axis_is_set(const struct libevdev *evdev)
{
	for (uint32_t code = 0; code <= ABS_MAX; code++)
		if (libevdev_get_event_value(evdev, EV_ABS, code))
			return true;
	return false;
}

void evdev_reader_inherit(struct evdev_reader *reader, bool has_reported)
{
	const struct libevdev *evdev = reader->stream->node->evdev;
	struct report report = stream_begin_untimed_report(reader->stream);
	bool has_axes = has_reported || any_axis_is_set(evdev);

	report.flags = EVENT_INHERITED;
	reader->has_all_axes = has_axes;
	reader->time_us = report.time_us;
	for (uint16_t code = 0; has_axes && code <= ABS_MAX; code++)
		if (libevdev_has_event_code(evdev, EV_ABS, code))
			add_event(reader,
				  (struct input_event){
					  .type = EV_ABS,
					  .code = code,
					  .value = libevdev_get_event_value(evdev, EV_ABS, code),
				  });
	for (uint16_t key = 1; key <= KEY_MAX && reader->count < LENGTH(reader->events); key++)
		if (control_class(key) != CLASS_POINTER &&
		    libevdev_get_event_value(evdev, EV_KEY, key))
			add_event(reader,
				  (struct input_event){ .type = EV_KEY, .code = key, .value = 1 });
	decode(reader, report);
}
