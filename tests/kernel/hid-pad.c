#include "tests/kernel/hid-pad.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/uhid.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/kernel/game.h"

/* The pieces of a report descriptor. A report's size counts its id. */
#define VENDOR_REPORT(id, size, kind) 0x85, id, 0x09, id, 0x95, (size)-1, kind, 0x02
#define INPUT 0x81
#define OUTPUT 0x91
#define FEATURE 0xb1
#define BYTES 0x15, 0x00, 0x26, 0xff, 0x00, 0x75, 0x08
#define VENDOR_BYTES 0x06, 0x00, 0xff, BYTES
#define GAMEPAD 0x05, 0x01, 0x09, 0x05, 0xa1, 0x01
#define END 0xc0

/* hid-sony leaves sticks and buttons to the HID core, so its pads have to declare them. */
#define AXES(count) 0x05, 0x01, 0x19, 0x30, 0x29, 0x2f + (count), BYTES, 0x95, count, INPUT, 0x02
#define AXIS(usage) 0x05, 0x01, 0x09, usage, BYTES, 0x95, 1, INPUT, 0x02
#define PRESSURES(count) 0x09, 0x01, 0x95, count, INPUT, 0x02
#define HAT 0x09, 0x39, 0x25, 0x07, 0x75, 0x04, 0x95, 1, INPUT, 0x42
#define BUTTONS(count)                                                                        \
	0x05, 0x09, 0x19, 0x01, 0x29, count, 0x15, 0x00, 0x25, 0x01, 0x75, 0x01, 0x95, count, \
		INPUT, 0x02
#define PADDING(bits, count) 0x75, bits, 0x95, count, INPUT, 0x01

static const uint8_t dualsense[] = {
	GAMEPAD,
	VENDOR_BYTES,
	VENDOR_REPORT(0x01, 64, INPUT),
	VENDOR_REPORT(0x02, 63, OUTPUT),
	VENDOR_REPORT(0x31, 78, INPUT),
	VENDOR_REPORT(0x05, 41, FEATURE),
	VENDOR_REPORT(0x09, 20, FEATURE),
	VENDOR_REPORT(0x20, 64, FEATURE),
	END,
};
static const uint8_t dualshock4[] = {
	GAMEPAD,
	0x85,
	0x01,
	AXES(3),
	AXIS(0x35),
	HAT,
	BUTTONS(14),
	PADDING(6, 1),
	AXIS(0x33),
	AXIS(0x34),
	PADDING(8, 54),
	VENDOR_BYTES,
	VENDOR_REPORT(0x05, 32, OUTPUT),
	VENDOR_REPORT(0x02, 37, FEATURE),
	END,
};
static const uint8_t dualshock3[] = {
	GAMEPAD,       0x85,	       0x01,	     PADDING(8, 1),
	BUTTONS(19),   PADDING(1, 13), AXES(3),	     AXIS(0x35),
	PRESSURES(19), PADDING(8, 20), VENDOR_BYTES, VENDOR_REPORT(0x01, 49, OUTPUT),
	END,
};
static const uint8_t switch_pro[] = {
	GAMEPAD,
	VENDOR_BYTES,
	VENDOR_REPORT(0x30, 64, INPUT),
	VENDOR_REPORT(0x21, 64, INPUT),
	VENDOR_REPORT(0x01, 64, OUTPUT),
	VENDOR_REPORT(0x10, 64, OUTPUT),
	END,
};

static void put16(uint8_t *place, long value)
{
	place[0] = (uint8_t)value;
	place[1] = (uint8_t)(value >> 8);
}

static void put_three(uint8_t *place, const float values[3], float scale)
{
	for (size_t i = 0; i < 3; i++)
		put16(place + 2 * i, lroundf(values[i] * scale));
}

static void put_finger(uint8_t *place, const struct hid_state *state)
{
	place[0] = state->touching ? 1 : 0x80;
	place[1] = (uint8_t)state->touch_x;
	place[2] = (uint8_t)(state->touch_x >> 8 | state->touch_y << 4);
	place[3] = (uint8_t)(state->touch_y >> 4);
	place[4] = 0x80;
}

#define SONY_PER_DEGREE 16
#define SONY_PER_G 8192
#define HAT_CENTRED 8

static size_t dualsense_report(const struct hid_state *state, uint8_t *report)
{
	uint32_t ticks = state->clock_us * 3;

	report[0] = 0x01;
	memset(report + 1, 0x80, 4);
	report[8] = (uint8_t)(HAT_CENTRED | state->south << 5);
	report[10] = (uint8_t)(state->click << 1);
	put_three(report + 16, state->gyro, SONY_PER_DEGREE);
	put_three(report + 22, state->accelerometer, SONY_PER_G);
	memcpy(report + 28, &ticks, sizeof(ticks));
	put_finger(report + 33, state);
	report[53] = (uint8_t)(state->battery | state->charging << 4);
	return 64;
}

static size_t dualshock4_report(const struct hid_state *state, uint8_t *report)
{
	report[0] = 0x01;
	memset(report + 1, 0x80, 4);
	report[5] = (uint8_t)(HAT_CENTRED | state->south << 5);
	report[7] = (uint8_t)(state->click << 1);
	put16(report + 10, state->clock_us * 3 / 16);
	put_three(report + 13, state->gyro, SONY_PER_DEGREE);
	put_three(report + 19, state->accelerometer, SONY_PER_G);
	report[30] = (uint8_t)(state->battery | state->charging << 4);
	report[33] = 1;
	put_finger(report + 35, state);
	return 64;
}

/* Its accelerometer has ten bits, with the high byte first. */
static size_t dualshock3_report(const struct hid_state *state, uint8_t *report)
{
	report[0] = 0x01;
	report[3] = (uint8_t)(state->south << 6);
	memset(report + 6, 0x80, 4);
	report[30] = state->battery;
	for (size_t i = 0; i < 3; i++) {
		long value = 511 + lroundf(state->accelerometer[i] * 113);

		report[41 + 2 * i] = (uint8_t)(value >> 8);
		report[42 + 2 * i] = (uint8_t)value;
	}
	return 49;
}

/* A report has three samples, and no clock: the driver makes one up from when reports arrive. */
static size_t switch_report(const struct hid_state *state, uint8_t *report)
{
	static const uint8_t centred[] = { 0xd0, 0x07, 0x7d, 0xd0, 0x07, 0x7d };

	report[0] = 0x30;
	report[2] = (uint8_t)(state->battery << 5 | state->charging << 4);
	report[3] = (uint8_t)(state->south << 2);
	memcpy(report + 6, centred, sizeof(centred));
	for (size_t sample = 0; sample < 3; sample++) {
		put_three(report + 13 + 12 * sample, state->accelerometer, 4096);
		put_three(report + 19 + 12 * sample, state->gyro, 14.247F);
	}
	return 64;
}

static const struct model {
	const char *name;
	uint16_t vendor, product;
	const uint8_t *descriptor;
	uint16_t size;
	size_t (*report)(const struct hid_state *state, uint8_t *report);
} models[] = {
	[DUALSENSE] = { "DualSense Wireless Controller", 0x054c, 0x0ce6, dualsense,
			sizeof(dualsense), dualsense_report },
	[DUALSHOCK4] = { "Wireless Controller", 0x054c, 0x09cc, dualshock4, sizeof(dualshock4),
			 dualshock4_report },
	[DUALSHOCK3] = { "PLAYSTATION(R)3 Controller", 0x054c, 0x0268, dualshock3,
			 sizeof(dualshock3), dualshock3_report },
	[SWITCH_PRO] = { "Pro Controller", 0x057e, 0x2009, switch_pro, sizeof(switch_pro),
			 switch_report },
	[LEFT_JOY_CON] = { "Joy-Con (L)", 0x057e, 0x2006, switch_pro, sizeof(switch_pro),
			   switch_report },
	[RIGHT_JOY_CON] = { "Joy-Con (R)", 0x057e, 0x2007, switch_pro, sizeof(switch_pro),
			    switch_report },
};

static struct hid_pad pads[4];

/* The firmware must not send an older state after the test has sent a newer one. */
static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;

static bool send_event(const struct hid_pad *hid, const struct uhid_event *event)
{
	return write(hid->fd, event, sizeof(*event)) == sizeof(*event);
}

/* Sony's pads end what they send over Bluetooth with a CRC-32, which also covers a first byte. */
static void sign(uint8_t first, uint8_t *data, size_t size)
{
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i <= size - sizeof(crc); i++) {
		crc ^= i ? data[i - 1] : first;
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	crc = ~crc;
	memcpy(data + size - sizeof(crc), &crc, sizeof(crc));
}

/* No bias, and the scales that the reports above use. */
static void put_calibration(uint8_t *data)
{
	for (size_t axis = 0; axis < 3; axis++) {
		put16(data + 7 + 4 * axis, 540L * SONY_PER_DEGREE);
		put16(data + 9 + 4 * axis, -540L * SONY_PER_DEGREE);
		put16(data + 23 + 4 * axis, SONY_PER_G);
		put16(data + 25 + 4 * axis, -SONY_PER_G);
	}
	put16(data + 19, 540);
	put16(data + 21, 540);
}

static void answer_feature(const struct hid_pad *hid, const struct uhid_get_report_req *request)
{
	static const uint8_t sizes[256] = {
		[0x02] = 37, [0x05] = 41, [0x09] = 20, [0x12] = 16, [0x20] = 64,
		[0x81] = 7,  [0xa3] = 49, [0xf2] = 17, [0xf5] = 8,
	};
	struct uhid_event event = { .type = UHID_GET_REPORT_REPLY };
	struct uhid_get_report_reply_req *reply = &event.u.get_report_reply;
	uint8_t id = request->rnum;

	reply->id = request->id;
	reply->size = sizes[id];
	reply->data[0] = id;
	if (id == 0x02 || id == 0x05)
		put_calibration(reply->data);
	else
		reply->data[id == 0xf2 ? 9 : 1] = hid->address;
	if (hid->model == DUALSENSE && reply->size)
		sign(0xa3, reply->data, reply->size);
	send_event(hid, &event);
}

/* Nintendo's driver sends subcommands, and waits for a report before each one and an answer after. */
static void answer_subcommand(const struct hid_pad *hid, const uint8_t *request)
{
	static const uint8_t sensor_calibration[24] = {
		[7] = 0x40, [9] = 0x40, [11] = 0x40, [18] = 0x3b, 0x34, 0x3b, 0x34, 0x3b, 0x34
	};
	enum { DEVICE_INFO = 0x02, READ_FLASH = 0x10 };
	struct uhid_event event = { .type = UHID_INPUT2, .u.input2.size = 64 };
	uint8_t *reply = event.u.input2.data, subcommand = request[10];

	pthread_mutex_lock(&sending);
	switch_report(&hid->state, reply);
	reply[hid->state.flipped_byte] ^= hid->state.flipped_bits;
	memset(reply + 13, 0, 64 - 13);
	reply[0] = 0x21;
	reply[13] = 0x80;
	reply[14] = subcommand;
	if (subcommand == DEVICE_INFO) {
		reply[17] = hid->model == SWITCH_PRO ? 3 : hid->model == LEFT_JOY_CON ? 1 : 2;
		reply[24] = hid->address;
	} else if (subcommand == READ_FLASH) {
		memcpy(reply + 15, request + 11, 5);
		if (request[11] == 0x20 && request[12] == 0x60)
			memcpy(reply + 20, sensor_calibration, sizeof(sensor_calibration));
	}
	send_event(hid, &event);
	pthread_mutex_unlock(&sending);
}

/* Newer drivers send a Switch pad nothing until its reports have come 8 to 17 ms apart. */
#define STEADY_REPORT_MS 11

static void *be_firmware(void *data)
{
	struct hid_pad *hid = data;
	struct uhid_event event;

	while (!hid->stopping) {
		int ready = poll(&(struct pollfd){ hid->fd, POLLIN }, 1, STEADY_REPORT_MS);

		/* An answer to no subcommand is a report with no samples in it. */
		if (ready == 0 && hid->model >= SWITCH_PRO)
			answer_subcommand(hid, (uint8_t[16]){ 0 });
		if (ready <= 0 || read(hid->fd, &event, sizeof(event)) <= 0)
			continue;
		if (event.type == UHID_GET_REPORT)
			answer_feature(hid, &event.u.get_report);
		else if (event.type == UHID_SET_REPORT)
			send_event(hid, &(struct uhid_event){ .type = UHID_SET_REPORT_REPLY,
							      .u.set_report_reply.id =
								      event.u.set_report.id });
		else if (event.type == UHID_OUTPUT && hid->model >= SWITCH_PRO &&
			 event.u.output.data[0] == 0x01)
			answer_subcommand(hid, event.u.output.data);
	}
	return NULL;
}

const char *hid_pad_read(const struct hid_pad *hid, const char *pattern)
{
	static char text[256];
	char path[256];
	glob_t found = { 0 };
	size_t length = 0;

	text[0] = '\0';
	snprintf(path, sizeof(path), "%s/%s", hid->folder, pattern);
	glob(path, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		FILE *file = fopen(found.gl_pathv[i], "re");
		char line[128] = "";

		if (file && fgets(line, sizeof(line), file))
			length += (size_t)snprintf(text + length, sizeof(text) - length, "%s%.*s",
						   i ? " " : "", (int)strcspn(line, "\n"), line);
		if (file)
			fclose(file);
	}
	globfree(&found);
	return text;
}

static void find_folder(struct hid_pad *hid, const char *port)
{
	glob_t found = { 0 };

	glob("/sys/devices/virtual/misc/uhid/*:*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char path[256], text[512] = "";

		snprintf(path, sizeof(path), "%s/uevent", found.gl_pathv[i]);

		FILE *file = fopen(path, "re");

		if (file && fread(text, 1, sizeof(text) - 1, file) && strstr(text, port))
			snprintf(hid->folder, sizeof(hid->folder), "%s", found.gl_pathv[i]);
		if (file)
			fclose(file);
	}
	globfree(&found);
}

static bool find_nodes(struct hid_pad *hid)
{
	char path[256];
	glob_t found = { 0 };

	snprintf(path, sizeof(path), "%s/input/input*/event*", hid->folder);
	glob(path, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		snprintf(path, sizeof(path), "%s/../name", found.gl_pathv[i] + strlen(hid->folder));

		const char *name = hid_pad_read(hid, path);
		struct gadget *gadget = strstr(name, "Touchpad") ? &hid->touchpad :
					strstr(name, "Motion") || strstr(name, "IMU") ?
								   &hid->sensors :
								   &hid->buttons;

		snprintf(gadget->node, sizeof(gadget->node), "/dev/input%s",
			 strrchr(found.gl_pathv[i], '/'));
	}
	globfree(&found);
	return hid->buttons.node[0] && hid->sensors.node[0] &&
	       (hid->touchpad.node[0] || hid->model >= DUALSHOCK3);
}

static bool is_ready(struct hid_pad *hid, const char *port)
{
	if (!hid->folder[0])
		find_folder(hid, port);
	return hid->folder[0] && *hid_pad_read(hid, "power_supply/*/type") &&
	       *hid_pad_read(hid, "leds/*/brightness") && find_nodes(hid);
}

struct hid_pad *hid_pad_create(enum hid_model model, uint8_t address, uint16_t bus)
{
	struct uhid_event event = { .type = UHID_CREATE2 };
	struct uhid_create2_req *create = &event.u.create2;
	struct hid_pad *hid = pads;
	static unsigned last_port;
	char port[32];

	while (hid->fd)
		assert_true(++hid < pads + LENGTH(pads));
	*hid = (struct hid_pad){ .model = model,
				 .address = address,
				 .fd = open("/dev/uhid", O_RDWR | O_CLOEXEC) };
	assert_true(hid->fd > 0);

	snprintf(port, sizeof(port), "port-%u/input3", ++last_port);
	snprintf((char *)create->phys, sizeof(create->phys), "%s", port);
	snprintf((char *)create->name, sizeof(create->name), "%s%s",
		 bus == BUS_USB ? "Sony Interactive Entertainment " : "", models[model].name);
	memcpy(create->rd_data, models[model].descriptor, models[model].size);
	create->rd_size = models[model].size;
	create->bus = bus;
	create->version = model >= SWITCH_PRO ? 1 : bus == BUS_USB ? 0x111 : 0x100;
	create->vendor = models[model].vendor;
	create->product = models[model].product;
	assert_true(send_event(hid, &event));
	assert_int_equal(pthread_create(&hid->thread, NULL, be_firmware, hid), 0);
	await(is_ready(hid, port));
	return hid;
}

void hid_pad_destroy(struct hid_pad *hid)
{
	if (hid->fd <= 0)
		return;

	/* A driver still asks things of a pad that it is letting go of. */
	send_event(hid, &(struct uhid_event){ .type = UHID_DESTROY });
	hid->stopping = true;
	pthread_join(hid->thread, NULL);
	close(hid->fd);
	hid->fd = 0;
}

void hid_pads_destroy(void)
{
	for (size_t i = 0; i < LENGTH(pads); i++)
		hid_pad_destroy(&pads[i]);
}

void hid_pad_send(struct hid_pad *hid, uint32_t elapsed_us)
{
	struct uhid_event event = { .type = UHID_INPUT2 };

	hid->state.clock_us += elapsed_us;
	event.u.input2.size = (uint16_t)models[hid->model].report(&hid->state, event.u.input2.data);
	event.u.input2.data[hid->state.flipped_byte] ^= hid->state.flipped_bits;
	pthread_mutex_lock(&sending);

	bool is_sent = send_event(hid, &event);

	pthread_mutex_unlock(&sending);
	assert_true(is_sent);
}
