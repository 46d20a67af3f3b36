/* One virtual device, which is written no faster than the program reads it. */
#pragma once

#include <libevdev/libevdev-uinput.h>

#include "tactctl/run/console.h"
#include "tactctl/run/forces.h"
#include "tactctl/run/readers.h"
#include "tactctl/run/typist.h"

#define UINPUT_PATH "/dev/uinput"

/* An axis's sources are summed as whole numbers, so that taking one away leaves exactly nothing. */
#define FULL_LEVEL 32768

struct output {
	const struct shape *shape;
	uint32_t player;
	char label[24]; /* in its fixed path, such as "pad1" */
	char old_label[8]; /* its name under the kernel's older interface, such as "js0", or "" */
	int fd;
	struct libevdev_uinput *uinput;
	struct readers *readers;
	struct reading reading;
	uint64_t
		opened_by_us; /* of a late one: until then its changes wait for the program to open it */
	uint16_t spares[SPARE_BUTTONS]; /* of a pad: the raw code that each stands for, or 0 */
	bool talks_back; /* it has forces or lights */
	bool has_warned; /* that changes pile up */
	uint32_t lights,
		own_lights; /* of a keyboard: those that are lit, and that the program set */
	const struct console *console; /* of a keyboard */
	struct typist typist; /* of a keyboard */
	struct forces forces;
	struct joystick *joystick; /* which it is a copy of, or NULL */
	int32_t levels[FIRST_PART]; /* of its axes */
	struct stretcher stretcher;
	struct writer writer;

	/* The last press that was written while an operator traced, until its fate has been told. */
	struct tact *tact;
	uint16_t traced_control;
	uint64_t traced_mark, traced_us;
};

/*
 * Makes the device, once its shape, label and readers are set, and its joystick if it has one. Prints
 * the cause of a failure. Destroying frees it, and accepts NULL.
 */
bool output_create(struct output *output);
void output_destroy(struct output *output);

/* udev writes its entry for the node once it has set the owner, and then tells programs of it. */
bool output_find_udev_entry(const struct output *output, char path[64]);

/* Waits until there is one, and this user may open it. Prints the cause of a failure. */
bool output_wait_until_usable(const struct output *output);

/* These only add to what waits. Nothing is written before output_flush(). */
void output_add(struct output *output, struct change change);
void output_add_level(struct output *output, uint16_t axis, int32_t level);

/*
 * Writes what is due, or with "only_text" just the rest of a text that has begun. Lowers wake_us to
 * when more will be, and returns whether something waits for the program to read.
 */
bool output_flush(struct output *output, bool only_text, uint64_t *wake_us);

/* Tells a tracer whether the program has read the last press. Returns as output_flush() does. */
bool output_follow_trace(struct output *output, uint64_t *wake_us);

/* Writes one report at once. It is for a sensor, whose samples cannot wait or be merged. */
void output_write_report(struct output *output);

/* Puts everything up and at rest at once, and cancels fingers. What waits is left as it is. */
void output_lift_all(struct output *output);

/* Takes what the program has sent to the device: forces, or a keyboard's lights. */
void output_serve(struct output *output);
