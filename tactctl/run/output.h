/* One virtual device. Several sources may drive a control of it, and their values add up. */
#pragma once

#include <libevdev/libevdev-uinput.h>

#include "tactctl/run/console.h"
#include "tactctl/run/shapes/shape.h"

#define UINPUT_PATH "/dev/uinput"

/* Sources are summed as whole numbers, so that taking one away leaves exactly nothing. */
#define FULL_LEVEL 32768

struct output {
	const struct shape *shape;
	uint32_t player; /* if its shape is numbered */
	char label[16]; /* such as "pad1" */
	int fd;
	struct libevdev_uinput *uinput;
	const struct console *console; /* of a keyboard */
	bool caps_lock; /* as the program reckons it, from the presses that it has been given */
	bool has_warned; /* that its steps pile up */
	int32_t levels[FIRST_PART];
	struct stretcher stretcher;
	struct writer writer;
};

/* Prints the cause of a failure, and returns NULL. */
struct output *output_create(const struct shape *shape, uint32_t player, uint32_t tap_ms);
void output_destroy(struct output *output);

/* Waits until udev has announced it and this user may open it. Prints the cause of a failure. */
bool output_wait_until_usable(const struct output *output);

/* Adds to the level of a button or an axis. A button is down while its level is above 0. */
void output_add_level(struct output *output, uint16_t control, int32_t level);

/* For any other step. Nothing is written before output_flush(). */
void output_add_step(struct output *output, struct step step);

/* Writes what is due, and lowers wake_us to when more will be. */
void output_flush(struct output *output, uint64_t now_us, uint64_t *wake_us);

/* Lets go of everything at once, and drops what was waiting. */
void output_reset(struct output *output, uint64_t now_us);

static inline void output_hold(struct output *output, uint16_t control, bool down)
{
	output_add_level(output, control, down ? FULL_LEVEL : -FULL_LEVEL);
}
