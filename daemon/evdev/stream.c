#include "daemon/evdev/stream.h"

#include <assert.h>
#include <errno.h>

#include "common/clock.h"
#include "daemon/evdev/libinput-hook.h"

/* ---- Held keys ---- */

bool held_keys_update(struct held_keys *keys, uint32_t key, bool down, uint64_t time_us)
{
	bool is_tool = key >= BTN_DIGI && key < BTN_WHEEL;

	if (down && control_set_has(&keys->echo, key) && time_us >= keys->echo_from_us &&
	    time_us <= keys->echo_until_us)
		return false;
	keys->event_count++;
	keys->last_event_us = time_us;
	if (!is_tool && control_set_has(&keys->down, key) != down) {
		assert(down || keys->count > 0);
		keys->down.words[key / 64] ^= UINT64_C(1) << key % 64;
		keys->count = down ? keys->count + 1 : keys->count - 1;
	}
	return true;
}

void held_keys_expect_echo(struct held_keys *keys, const struct control_set *echo, uint64_t from_us,
			   uint64_t until_us)
{
	keys->echo = *echo;
	keys->echo_from_us = from_us;
	keys->echo_until_us = until_us;
}

/* ---- Splitting touch reports ---- */

/* This leaves room for one more finger with every axis, and for the panel's single-touch events. */
#define LONG_REPORT 40

static struct input_event at_time_of(const struct input_event *event, uint16_t type, uint16_t code,
				     int32_t value)
{
	struct input_event made = *event;

	made.type = type;
	made.code = code;
	made.value = value;
	return made;
}

/* Writes the event, after the end of a report if it must begin a new one. */
static size_t put_split(struct touch_splitter *splitter, struct input_event event,
			struct input_event *out)
{
	bool is_slot = event.type == EV_ABS && event.code == ABS_MT_SLOT;
	bool is_id = event.type == EV_ABS && event.code == ABS_MT_TRACKING_ID;
	uint64_t slot_bit = UINT64_C(1) << splitter->slot % 64;
	bool splits = (is_slot && splitter->length >= LONG_REPORT) ||
		      (is_id && splitter->changed_slots & slot_bit);

	if (splits)
		*out++ = at_time_of(&event, EV_SYN, SYN_REPORT, 0);
	if (splits || event.type == EV_SYN)
		*splitter = (struct touch_splitter){ .slot = splitter->slot };
	if (is_slot)
		splitter->slot = (uint32_t)event.value;
	if (is_id)
		splitter->changed_slots |= slot_bit;
	splitter->length += event.type != EV_SYN;
	*out = event;
	return splits ? 2 : 1;
}

size_t touch_splitter_feed(struct touch_splitter *splitter, const struct input_event *event,
			   bool replaced, struct input_event out[SPLITTER_MAX_EVENTS])
{
	size_t count = 0;

	if (replaced) {
		count +=
			put_split(splitter, at_time_of(event, EV_ABS, ABS_MT_TRACKING_ID, -1), out);
		count += put_split(splitter, at_time_of(event, EV_ABS, ABS_MT_TRACKING_ID, 0),
				   out + count);
	}
	return count + put_split(splitter, *event, out + count);
}

/* ---- The stream ---- */

/* libevdev drops a tracking id that replaces another, and tells only its log. */
static void on_libevdev_log(UNUSED const struct libevdev *evdev,
			    UNUSED enum libevdev_log_priority priority, void *data,
			    UNUSED const char *file, UNUSED int line, UNUSED const char *function,
			    const char *format, UNUSED va_list arguments)
{
	struct stream *stream = data;

	stream->id_was_replaced |= strstr(format, "double tracking ID") != NULL;
}

/* Even a slow scanner leaves no longer between two keys, whatever pause ends its scans. */
#define LONGEST_GAP_IN_SCAN_US (500 * US_PER_MS)

void stream_distrust_scan(struct stream *stream)
{
	if (device_is_scanner(stream->info))
		stream->whole_scans_from_us =
			clock_now_us() +
			MIN(device_scan_pause_us(stream->info), LONGEST_GAP_IN_SCAN_US);
}

static void check_first_key(struct stream *stream, const struct input_event *event)
{
	if (event->type != EV_KEY || event->value != 1)
		return;
	if (input_event_time_us(event) < stream->whole_scans_from_us)
		stream_report_aside(stream, event, (struct event){ .type = EVENT_OVERFLOW });
	stream->whole_scans_from_us = 0;
}

static int read_event(struct stream *stream, struct libevdev *evdev, unsigned flags,
		      struct input_event *event)
{
	const struct node *node = stream->node;

	if (node->is_paused)
		return -EAGAIN;

	int status = node->notes ?
			     notes_next_event(node->notes, stream->info, evdev, flags, event) :
			     unhooked_next_event(evdev, flags, event);

	if (status >= 0)
		kernel_release_observe(&stream->kernel_release, event);
	if (status >= 0 && stream->whole_scans_from_us)
		check_first_key(stream, event);
	if (status == LIBEVDEV_READ_STATUS_SUCCESS && event->type == EV_SYN &&
	    event->code == SYN_DROPPED) {
		stream_report_aside(stream, event, (struct event){ .type = EVENT_OVERFLOW });
		event->code = SYN_REPORT;
	}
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

void stream_report_aside(const struct stream *stream, const struct input_event *cause,
			 struct event event)
{
	struct report report = stream_begin_untimed_report(stream);
	uint64_t latest_us = *report.latest_us;

	report.time_us = input_event_time_us(cause);
	report.latest_us = &latest_us;
	report_add(&report, event);
	report_end(&report);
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
