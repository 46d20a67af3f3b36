#include "daemon/evdev/motion-merger.h"

#include "daemon/evdev/stream.h"

/* Eight reports at 8 kHz, and never two at 1 kHz. */
#define SPAN_US 900

/* So that no sum can overflow. */
#define MAX_COUNTS (1 << 20)

static bool is_end(const struct input_event *event)
{
	return event->type == EV_SYN && event->code == SYN_REPORT;
}

static bool is_motion(const struct input_event *event)
{
	return event->type == EV_REL && event->code <= REL_Y && event->value > -MAX_COUNTS &&
	       event->value < MAX_COUNTS;
}

static void add(struct motion_merger *merger, struct input_event event)
{
	merger->events[merger->count++] = event;
}

/* Reads on from the first event of a report, up to the first that cannot be merged. */
static void merge(struct motion_merger *merger, event_source *source, void *data,
		  struct input_event event)
{
	struct input_event report[2], end = { 0 };
	int32_t sums[2] = { 0 };
	uint64_t start_us = input_event_time_us(&event);
	size_t length = 0, merged = 0;
	int status = 0;

	for (; status == 0 && merged < 64; status = source(data, &event)) {
		if (is_motion(&event) && length < LENGTH(report) &&
		    input_event_time_us(&event) - start_us <= SPAN_US) {
			report[length++] = event;
			continue;
		}
		if (!is_end(&event) || !length)
			break;
		while (length) {
			length--;
			sums[report[length].code] += report[length].value;
		}
		end = event;
		merged++;
	}
	merger->next = merger->count = 0;
	for (uint16_t axis = REL_X; axis <= REL_Y; axis++) {
		struct input_event sum = end;

		sum.type = EV_REL;
		sum.code = axis;
		sum.value = sums[axis];
		if (sum.value)
			add(merger, sum);
	}
	if (merged)
		add(merger, end);
	for (size_t i = 0; i < length; i++)
		add(merger, report[i]);
	add(merger, event);
	merger->last_status = status;
}

int motion_merger_next(struct motion_merger *merger, event_source *source, void *data,
		       struct input_event *event)
{
	int status = 0;

	if (merger->next == merger->count) {
		status = source(data, event);
	} else {
		*event = merger->events[merger->next++];
		status = merger->next == merger->count ? merger->last_status : 0;
	}
	if (status == 0 && merger->next == merger->count && !merger->is_in_report &&
	    is_motion(event)) {
		merge(merger, source, data, *event);
		*event = merger->events[merger->next++];
	}
	if (status >= 0)
		merger->is_in_report = event->type != EV_SYN;
	return status;
}
