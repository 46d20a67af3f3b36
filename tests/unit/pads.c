/* Mapping lines, the database of them, and what a pad's raw events become. */
#include <stdio.h>
#include <sys/stat.h>

#include "daemon/devices/pad.h"
#include "daemon/evdev/decode/decoders.h"
#include "daemon/gamepad/database.h"
#include "protocol/event.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define ABS(code) (TACT_ABS + (code))
#define GUID "030000007900000006000000"

static struct libevdev *evdev;
static struct pad pad;
static float values[CONTROL_COUNT];

static void add_axis(uint32_t code, int32_t minimum, int32_t maximum)
{
	libevdev_enable_event_code(
		evdev, EV_ABS, code,
		&(struct input_absinfo){ .minimum = minimum, .maximum = maximum });
}

static int make_stick(UNUSED void **state)
{
	evdev = libevdev_new();
	libevdev_enable_event_code(evdev, EV_KEY, KEY_1, NULL);
	libevdev_enable_event_code(evdev, EV_KEY, BTN_TRIGGER, NULL);
	libevdev_enable_event_code(evdev, EV_KEY, BTN_TOP, NULL);
	add_axis(ABS_X, 0, 255);
	add_axis(ABS_RZ, 0, 255);
	add_axis(ABS_HAT1X, -1, 1);
	add_axis(ABS_HAT1Y, -1, 1);
	add_axis(ABS_MISC, -100, 100);
	memset(values, 0, sizeof(values));
	return 0;
}

static int free_stick(UNUSED void **state)
{
	libevdev_free(evdev);
	return 0;
}

static void map(const char *line)
{
	struct mapping mapping = { 0 };

	assert_true(!line || mapping_parse(&mapping, line, NULL, 0));
	pad_init(&pad, evdev, &mapping);
}

/* Plays the events into "values", as the engine would. */
static void move(uint32_t source, int32_t raw)
{
	struct queue queue = { 0 };
	struct report report = { .queue = &queue, .latest_us = &(uint64_t){ 0 } };
	const struct event *events = NULL;

	pad_change(&pad, &report, source, raw);
	report_end(&report);
	for (size_t i = 0, count = queue_take(&queue, &events); i < count; i++) {
		const struct event *event = &events[i];

		assert_true(event_is_valid_input(event));
		assert_int_equal(!!(event->flags & EVENT_MORE), i + 1 < count);
		values[event->control] = event->value;
		values[event->alias] =
			event->flags & EVENT_ALIAS_NEGATIVE ? -event->value : event->value;
	}
	queue_finish(&queue);
}

#define assert_value(control, expected) assert_float_equal(values[control], expected, 1e-4F)

#define PAD_TEST(name) TEST_WITH(name, make_stick, free_stick)

PAD_TEST(sources_are_numbered_as_sdl_numbers_them)
{
	map("a:b1,b:b2,leftx:a2,dpup:h0.1,x:b9");
	move(BTN_TOP, 1);
	move(KEY_1, 1);
	move(ABS(ABS_MISC), 50);
	move(ABS(ABS_HAT1Y), -1);
	move(BTN_TRIGGER, 1);
	assert_value(TACT_PAD_SOUTH, 1);
	assert_value(BTN_TOP, 1);
	assert_value(TACT_PAD_EAST, 1);
	assert_value(TACT_PAD_LEFT_X, 0.5F);
	assert_value(TACT_PAD_DPAD_UP, 1);
	assert_value(BTN_TRIGGER, 1);
	assert_value(TACT_PAD_WEST, 0);
}

PAD_TEST(hat_crosses_from_left_to_right_in_one_report)
{
	map("dpright:h0.2,dpleft:h0.8");
	move(ABS(ABS_HAT1X), -1);
	assert_value(ABS(ABS_HAT1X), -1);
	move(ABS(ABS_HAT1X), 1);
	assert_value(TACT_PAD_DPAD_LEFT, 0);
	assert_value(TACT_PAD_DPAD_RIGHT, 1);
	assert_value(ABS(ABS_HAT1X), 1);
}

PAD_TEST(trigger_reads_0_to_1_and_may_be_inverted)
{
	map("lefttrigger:a1,righttrigger:a2~,lefty:a0~");
	move(ABS(ABS_RZ), 51);
	move(ABS(ABS_MISC), -50);
	move(ABS(ABS_X), 255);
	assert_value(TACT_PAD_LEFT_TRIGGER, 0.2F);
	assert_value(TACT_PAD_RIGHT_TRIGGER, 0.75F);
	assert_value(TACT_PAD_LEFT_Y, -1);
	assert_value(ABS(ABS_X), 1);
}

PAD_TEST(halves_of_one_axis_are_two_triggers)
{
	map("lefttrigger:+a2,righttrigger:-a2");
	move(ABS(ABS_MISC), 100);
	move(ABS(ABS_MISC), -25);
	assert_value(TACT_PAD_LEFT_TRIGGER, 0);
	assert_value(TACT_PAD_RIGHT_TRIGGER, 0.25F);
	assert_value(ABS(ABS_MISC), -0.25F);
}

PAD_TEST(axis_as_a_button_does_not_chatter)
{
	static const int32_t steps[][2] = { { -45, 0 }, { -50, 1 }, { -45, 1 }, { -39, 0 } };

	map("dpleft:-ABS_MISC");
	for (size_t i = 0; i < LENGTH(steps); i++) {
		move(ABS(ABS_MISC), steps[i][0]);
		assert_int_equal(values[TACT_PAD_DPAD_LEFT], steps[i][1]);
	}
}

PAD_TEST(two_buttons_make_one_axis)
{
	map("-leftx:b0,+leftx:b1");
	move(BTN_TRIGGER, 1);
	assert_value(TACT_PAD_LEFT_X, -1);
	move(BTN_TOP, 1);
	assert_value(TACT_PAD_LEFT_X, 0);
	assert_value(BTN_TRIGGER, 1);
	move(BTN_TRIGGER, 0);
	assert_value(TACT_PAD_LEFT_X, 1);
}

PAD_TEST(absurd_ranges_stay_within_bounds)
{
	static const int32_t cases[][4] = {
		/* minimum, maximum, raw, value */
		{ 0, 255, 128, 0 },
		{ 0, 255, 99999, 1 },
		{ 0, 255, INT32_MIN, -1 },
		{ 5, 5, 9, 0 },
		{ 9, -9, 3, 0 },
		{ 0, 1, 1, 0 },
		{ INT32_MIN, INT32_MAX, INT32_MAX, 1 },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		add_axis(ABS_Y, cases[i][0], cases[i][1]);
		map(NULL);
		move(ABS(ABS_Y), cases[i][2]);
		assert_value(ABS(ABS_Y), (float)cases[i][3]);
	}
}

static const char *found_for(const struct pad_database *database, struct tact_device device)
{
	static struct mapping mapping;

	device.bus = BUS_USB;
	return pad_database_find(database, &device, &mapping) ? mapping.name : "none";
}

PAD_TEST(database_prefers_the_exact_version_and_the_later_line)
{
	struct pad_database database = { 0 };

	pad_database_add_text(&database,
			      GUID "10010000,Old,a:b0\n" GUID "10010000,Exact,a:b0,misc9:b1\n" GUID
				   "11010000,Other version,a:b0\n" GUID
				   "10010000,Elsewhere,a:b0,platform:Windows,\n"
				   "030000004750494f0000000000000000,By name,a:b0",
			      "lines");
	assert_int_equal(database.skipped, 0);
	assert_string_equal(found_for(&database, (struct tact_device){ .vendor = 0x79, 6, 0x110 }),
			    "Exact");
	assert_string_equal(found_for(&database, (struct tact_device){ .vendor = 0x79, 6, 0x111 }),
			    "Other version");
	assert_string_equal(found_for(&database, (struct tact_device){ .name = "GPIO" }),
			    "By name");
	assert_string_equal(found_for(&database, (struct tact_device){ .vendor = 0x79, 7 }),
			    "none");
	pad_database_finish(&database);
}

PAD_TEST(bad_line_is_skipped_and_named)
{
	struct pad_database database = { 0 };

	pad_database_add_file(
		&database, scratch_write("db.txt", "\xef\xbb\xbf# Pads\r\n\r\n" GUID
						   "10010000,Bad,a:q7\r\nrubbish\r\n" GUID
						   "10010000,Hat,a:h0.16\r\n" GUID
						   "10010000, Good , A : B0 ,platform:linux\r\n"));
	assert_int_equal(database.count, 1);
	assert_int_equal(database.skipped, 3);
	assert_contains(database.problem, "db.txt:3: a must come from a button");
	assert_string_equal(found_for(&database, (struct tact_device){ .vendor = 0x79, 6 }),
			    "Good");
	pad_database_finish(&database);
}

static void assert_file_refused(const char *path, const char *cause)
{
	struct pad_database database = { 0 };

	pad_database_add_file(&database, path);
	assert_int_equal(database.skipped, 1);
	assert_contains(database.problem, cause);
	pad_database_finish(&database);
}

PAD_TEST(database_that_is_not_a_text_file_is_named_and_never_waited_for)
{
	assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
	assert_file_refused(scratch_path("pipe"), "pipe: not a regular file");
	assert_file_refused(scratch_write_bytes("wide.txt", "\xff\xfe#\0", 4), "UTF-16");
}

PAD_TEST(database_may_have_16_mib_and_no_more)
{
	const size_t limit = 16 << 20;
	char *comment = memset(malloc(limit + 1), '#', limit + 1);
	struct pad_database database = { 0 };

	pad_database_add_file(&database, scratch_write_bytes("large.txt", comment, limit));
	assert_int_equal(database.skipped, 0);
	assert_file_refused(scratch_write_bytes("large.txt", comment, limit + 1),
			    "limit of 16 MiB");
	free(comment);
}

static const char *found_in(const char *lines, struct tact_device device)
{
	struct pad_database database = { 0 };

	pad_database_add_text(&database, lines, "lines");
	assert_int_equal(database.skipped, 0);
	device.vendor = 0x79;
	device.product = 6;

	const char *name = found_for(&database, device);

	pad_database_finish(&database);
	return name;
}

/* The CRC-16/ARC of "123456789" is 0xbb3d. */
PAD_TEST(line_with_a_crc_is_only_for_the_device_of_that_name)
{
	const char *field = GUID "00000000,Named,a:b0,crc:bb3d\n" GUID "00000000,Any,a:b1";
	const char *in_guid = "03003dbb790000000600000000000000,Named,a:b0";

	assert_string_equal(found_in(field, (struct tact_device){ .name = "123456789" }), "Named");
	assert_string_equal(found_in(field, (struct tact_device){ .name = "Clone" }), "Any");
	assert_string_equal(found_in(in_guid, (struct tact_device){ .name = "123456789" }),
			    "Named");
	assert_string_equal(found_in(in_guid, (struct tact_device){ .name = "Clone" }), "none");
}

PAD_TEST(unlisted_version_takes_the_first_line_and_never_another_drivers)
{
	const char *lines = GUID "00006800,HIDAPI,a:b0\n" GUID "10010000,First,a:b0\n" GUID
				 "11010000,Second,a:b0\n" GUID "00006801,HIDAPI too,a:b0";

	assert_string_equal(found_in(lines, (struct tact_device){ .version = 0x200 }), "First");
}

PAD_TEST(hint_chooses_among_lines_as_the_environment_says)
{
	const char *lines = GUID "00000000,On,a:b0,hint:TACT_HINT:=1\n" GUID
				 "00000000,Off,a:b1,hint:!TACT_HINT:=1";

	assert_string_equal(found_in(lines, (struct tact_device){ 0 }), "On");
	setenv("TACT_HINT", "0", 1);
	assert_string_equal(found_in(lines, (struct tact_device){ 0 }), "Off");
	unsetenv("TACT_HINT");
}

PAD_TEST(line_that_names_buttons_by_label_reads_by_position)
{
	map(GUID "00000000,Pad,a:b1,b:b0,hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1,");
	move(BTN_TRIGGER, 1);
	assert_value(TACT_PAD_SOUTH, 1);
	assert_value(TACT_PAD_EAST, 0);
}

PAD_TEST(hat_mask_of_several_directions_is_pressed_by_any)
{
	map("a:h0.7,b:h0.0,x:b0");
	move(ABS(ABS_HAT1X), -1);
	assert_value(TACT_PAD_SOUTH, 0);
	move(ABS(ABS_HAT1X), 1);
	move(ABS(ABS_HAT1Y), -1);
	move(ABS(ABS_HAT1X), 0);
	assert_value(TACT_PAD_SOUTH, 1);
	move(ABS(ABS_HAT1Y), 0);
	assert_value(TACT_PAD_SOUTH, 0);
}

/* The time that three reports cover, of three samples each and with this much more between them. */
static uint32_t time_of_reports(bool may_jump, int32_t jump_us)
{
	struct mapping none = { 0 };
	struct decoders *decoders = decoders_create(&(struct decoder_source){
		evdev, TACT_DEVICE_OTHER, TACT_DEVICE_HAS_GYRO, (struct sensor_axis[3]){ { 0 } },
		may_jump, &none, &none });
	struct queue queue = { 0 };
	struct report report = { .queue = &queue, .latest_us = &(uint64_t){ 0 } };
	const struct event *samples = NULL;
	uint32_t total_us = 0;

	for (int32_t i = 0; i < 9; i++) {
		struct input_event stamp = { .type = EV_MSC,
					     .code = MSC_TIMESTAMP,
					     .value = i * 5000 + i / 3 * jump_us };

		decoders_run(decoders, &stamp, 1, &report);
	}
	for (size_t count = queue_take(&queue, &samples); count-- > 0;)
		total_us += samples[count].number;
	queue_finish(&queue);
	decoders_destroy(decoders);
	return total_us;
}

PAD_TEST(time_that_nintendos_older_driver_counts_twice_counts_once)
{
	libevdev_enable_event_code(evdev, EV_MSC, MSC_TIMESTAMP, NULL);
	for (uint32_t code = ABS_RX; code <= ABS_RZ; code++)
		libevdev_enable_event_code(
			evdev, EV_ABS, code,
			&(struct input_absinfo){ .maximum = 1, .resolution = 1 });
	assert_int_equal(time_of_reports(true, 15000), 40000);
	assert_int_equal(time_of_reports(true, 0), 40000);
	assert_int_equal(time_of_reports(false, 15000), 70000);
}
