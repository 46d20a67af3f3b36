/* Devices made through uhid from a report descriptor, for drivers that ask them nothing. */
#pragma once

#include "tests/kernel/gadget.h"

/* The pieces of a report descriptor. */
#define HID_APPLICATION(page, usage) 0x05, page, 0x09, usage, 0xa1, 0x01
#define HID_JOYSTICK HID_APPLICATION(0x01, 0x04)
#define HID_GAMEPAD HID_APPLICATION(0x01, 0x05)
#define HID_END 0xc0
#define HID_REPORT(id) 0x85, id
#define HID_FIELDS(bits, count) 0x75, bits, 0x95, count, 0x81, 0x02
#define HID_PADDING(bits) 0x75, 0x01, 0x95, bits, 0x81, 0x01
#define HID_BUTTONS(count) \
	0x05, 0x09, 0x19, 0x01, 0x29, count, 0x15, 0x00, 0x25, 0x01, HID_FIELDS(1, count)
#define HID_BYTE(page, usage) \
	0x05, page, 0x09, usage, 0x15, 0x00, 0x26, 0xff, 0x00, HID_FIELDS(8, 1)

#define DESCRIPTOR(...) (const uint8_t[]){ __VA_ARGS__ }, sizeof((uint8_t[]){ __VA_ARGS__ })

struct hid_design {
	const char *name;
	uint16_t bus, vendor, product;
	const uint8_t *descriptor;
	size_t size;
	uint16_t version;
	const char *port; /* a new one, unless it is given */
};

struct hid_device {
	int fd;
	struct gadget nodes[6]; /* only their paths are set */
	size_t node_count;
	uint8_t output[64];
};

/* Returns once the driver has made its nodes. It lasts until it is destroyed or the test ends. */
struct hid_device *hid_device_create(struct hid_design design);

/* The same from what "tactctl report" has written, for the hardware of its first node. */
struct hid_device *hid_device_from_report(const char *path);

void hid_device_destroy(struct hid_device *hid);
void hid_devices_destroy(void);

void hid_device_send(struct hid_device *hid, const uint8_t *report, size_t size);

/* The last report that the driver has sent it, or zeros. */
const uint8_t *hid_device_last_output(struct hid_device *hid);
