/* The reports that a touchscreen's reader is given in place of the kernel's. */
#include "daemon/evdev/stream.h"

#include "tests/support/test.h"

/* The newest libinput keeps this many events of a report, its end included. */
#define LIBINPUT_REPORT_SIZE 64

TEST(ten_fingers_with_every_axis_fit_libinputs_reports_and_stay_whole)
{
	struct touch_splitter splitter = { 0 };
	struct input_event out[SPLITTER_MAX_EVENTS];
	size_t length = 0, total = 0;

	for (int32_t finger = 0; finger < 10; finger++) {
		for (uint16_t code = ABS_MT_SLOT; code <= ABS_MT_TOOL_Y; code++) {
			struct input_event event = { .type = EV_ABS,
						     .code = code,
						     .value = finger };
			size_t count = touch_splitter_feed(&splitter, &event, false, out);

			assert_true(count == 1 || (code == ABS_MT_SLOT && out[0].type == EV_SYN));
			assert_int_equal(out[count - 1].code, code);
			length = count == 1 ? length + 1 : 1;
			total++;
			/* The rest is for BTN_TOUCH, the single-touch axes, a timestamp and the end. */
			assert_in_range(length, 1, LIBINPUT_REPORT_SIZE - 8);
		}
	}
	assert_true(total > 2 * LIBINPUT_REPORT_SIZE);
}

TEST(ordinary_report_is_left_as_it_is)
{
	static const struct input_event report[] = {
		{ .type = EV_ABS, .code = ABS_MT_TRACKING_ID, .value = -1 },
		{ .type = EV_ABS, .code = ABS_MT_SLOT, .value = 1 },
		{ .type = EV_ABS, .code = ABS_MT_TRACKING_ID, .value = 7 },
		{ .type = EV_SYN },
		{ .type = EV_ABS, .code = ABS_MT_TRACKING_ID, .value = -1 },
	};
	struct touch_splitter splitter = { 0 };
	struct input_event out[SPLITTER_MAX_EVENTS];

	for (size_t i = 0; i < LENGTH(report); i++)
		assert_int_equal(touch_splitter_feed(&splitter, &report[i], false, out), 1);
}
