#include "daemon/evdev/stream.h"

#include "common/clock.h"
#include "daemon/evdev/libinput-hook.h"

/* libevdev drops a tracking id that replaces another, and tells only its log. */
static void on_libevdev_log(UNUSED const struct libevdev *evdev,
			    UNUSED enum libevdev_log_priority priority, void *data,
			    UNUSED const char *file, UNUSED int line, UNUSED const char *function,
			    const char *format, UNUSED va_list arguments)
{
	struct stream *stream = data;

	stream->id_was_replaced |= strstr(format, "double tracking ID") != NULL;
}

static int read_event(struct stream *stream, struct libevdev *evdev, unsigned flags,
		      struct input_event *event)
{
	int status = unhooked_next_event(evdev, flags, event);

	if (status >= 0)
		kernel_release_observe(&stream->kernel_release, event);
	return status;
}

int stream_next_event(struct stream *stream, struct libevdev *evdev, unsigned flags,
		      struct input_event *event)
{
	if (stream->node->config.kind != TACT_DEVICE_TOUCHSCREEN ||
	    libevdev_get_num_slots(evdev) <= 0)
		return read_event(stream, evdev, flags, event);

	if (stream->split_next == stream->split_count) {
		uint32_t slot = (uint32_t)libevdev_get_current_slot(evdev);

		libevdev_set_device_log_function(evdev, on_libevdev_log, LIBEVDEV_LOG_ERROR,
						 stream);
		stream->id_was_replaced = false;
		stream->split_status = read_event(stream, evdev, flags, event);
		if (stream->split_status < 0)
			return stream->split_status;
		stream->splitter.slot = slot;
		stream->split_count = touch_splitter_feed(&stream->splitter, event,
							  stream->id_was_replaced, stream->split);
		stream->split_next = 0;
	}
	*event = stream->split[stream->split_next++];
	return stream->split_status;
}

struct report stream_begin_untimed_report(const struct stream *stream)
{
	struct report report = stream->kernel_release.output;

	report.time_us = *report.latest_us;
	return report;
}

/* All that was sent up to now is lost, so a scan that is still arriving counts as damaged. */
void stream_report_overflow(const struct stream *stream)
{
	struct report report = stream_begin_untimed_report(stream);

	report.time_us = clock_now_us();
	report_add(&report, (struct event){ .type = EVENT_OVERFLOW });
	report_end(&report);
}

void stream_inherit_switches(const struct stream *stream)
{
	struct report report = stream_begin_untimed_report(stream);

	report.flags = EVENT_INHERITED;
	for (uint32_t code = 0; code <= SW_MAX; code++)
		if (libevdev_get_event_value(stream->node->evdev, EV_SW, code))
			report_switch(&report, code, 1);
	report_end(&report);
}
