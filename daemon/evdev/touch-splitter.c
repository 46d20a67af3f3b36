#include "daemon/evdev/touch-splitter.h"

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
static size_t put(struct touch_splitter *splitter, struct input_event event,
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
		count += put(splitter, at_time_of(event, EV_ABS, ABS_MT_TRACKING_ID, -1), out);
		count += put(splitter, at_time_of(event, EV_ABS, ABS_MT_TRACKING_ID, 0),
			     out + count);
	}
	return count + put(splitter, *event, out + count);
}
