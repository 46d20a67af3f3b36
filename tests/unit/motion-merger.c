#include "daemon/evdev/motion-merger.h"

#include <errno.h>
#include <stdio.h>

#include "tests/support/test.h"

static const char *script;
static long now_us;

/* x and y move by 1, b is a button, "." ends a report and 125 us, "-" is 1 ms, "!" an overflow. */
static int play(UNUSED void *data, struct input_event *event)
{
	for (; *script == '-'; script++)
		now_us += 1000;
	if (!*script)
		return -EAGAIN;

	char letter = *script++;

	*event = (struct input_event){ .type = EV_SYN, .code = letter == '!' ? SYN_DROPPED : 0 };
	if (letter == 'x' || letter == 'y' || letter == 'b')
		*event = (struct input_event){ .type = letter == 'b' ? EV_KEY : EV_REL,
					       .code = letter == 'y',
					       .value = 1 };
	event->input_event_usec = (__typeof__(event->input_event_usec))now_us;
	now_us += letter == '.' ? 125 : 0;
	return letter == '!';
}

static const char *merged(const char *events)
{
	static char text[256];
	struct motion_merger merger = { 0 };
	struct input_event event;
	int length = 0;

	script = events;
	now_us = 0;
	for (int status; (status = motion_merger_next(&merger, play, NULL, &event)) >= 0;) {
		if (event.type == EV_REL)
			length += sprintf(text + length, "%c%d ", "xy"[event.code], event.value);
		else if (event.type == EV_KEY || status)
			length += sprintf(text + length, status ? "! " : "b ");
		else
			length += sprintf(text + length, "@%ld ", (long)event.input_event_usec);
	}
	assert_string_equal(script, "");
	return text;
}

TEST(reports_within_a_millisecond_become_one_with_the_time_of_the_last)
{
	assert_string_equal(merged("xy.xy.x.y.x.x.x.x.xy.x."), "x7 y3 @875 x2 y1 @1125 ");
	assert_string_equal(merged("x.-x.-y."), "x1 @0 x1 @1125 y1 @2250 ");
}

TEST(click_keeps_its_place_and_the_motion_of_its_own_report)
{
	assert_string_equal(merged("x.x.xb.x.x."), "x2 @125 x1 b @250 x2 @500 ");
	assert_string_equal(merged("bx.x.y."), "b x1 @0 x1 y1 @250 ");
}

TEST(overflow_and_half_a_report_come_through_in_order)
{
	assert_string_equal(merged("x.x.y!"), "x2 @125 y1 ! ");
	assert_string_equal(merged("x.xy"), "x1 @0 x1 y1 ");
	assert_string_equal(merged("xxx.x."), "x1 x1 x1 @0 x1 @125 ");
}
