/* Pads made through uhid, so that the kernel's own drivers make their nodes, lights and batteries. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "tests/kernel/gadget.h"

enum hid_model { DUALSENSE, DUALSHOCK4, DUALSHOCK3, SWITCH_PRO, LEFT_JOY_CON, RIGHT_JOY_CON };

/* What the next report says. Sensors are in the hardware's own axes, in degrees a second and g. */
struct hid_state {
	bool south, click, touching, charging;
	uint16_t touch_x, touch_y;
	uint8_t battery; /* in the hardware's own steps */
	float gyro[3], accelerometer[3];
	uint32_t clock_us;
	uint8_t flipped_byte, flipped_bits; /* moves any other control */
};

struct hid_pad {
	enum hid_model model;
	uint8_t address; /* the last byte of its Bluetooth address */
	int fd;
	struct hid_state state;
	char folder[128]; /* in sysfs */
	struct gadget buttons, sensors, touchpad; /* only their nodes are set */

	/* A thread answers the driver's questions, as the firmware would. */
	pthread_t thread;
	atomic_bool stopping;
};

/* Returns once the driver has made everything. A pad lasts until it is destroyed or the test ends. */
struct hid_pad *hid_pad_create(enum hid_model model, uint8_t address, uint16_t bus);
void hid_pad_destroy(struct hid_pad *hid);
void hid_pads_destroy(void);

/* Moves the sensors' clock on, and sends the state. */
void hid_pad_send(struct hid_pad *hid, uint32_t elapsed_us);

/* The first lines of the files that match a pattern in its folder, with a space between them. */
const char *hid_pad_read(const struct hid_pad *hid, const char *pattern);
