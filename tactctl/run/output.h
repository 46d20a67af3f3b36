/* The virtual devices of one run, which last from its start to its end. */
#pragma once

#include <libevdev/libevdev-uinput.h>

#include "tactctl/run/console.h"
#include "tactctl/run/machine.h"
#include "tactctl/run/shapes.h"

/* ---- One device ---- */

/* One virtual device. Several sources may drive a control of it, and their values add up. */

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

/* Adds to the level of a button or an axis. A button is down while its level is above 0. */
void output_add_level(struct output *output, uint16_t control, int32_t level);

/* For any other step. Nothing is written before output_flush(). */
void output_add_step(struct output *output, struct step step);

static inline void output_set_button(struct output *output, uint16_t control, bool down)
{
	output_add_level(output, control, down ? FULL_LEVEL : -FULL_LEVEL);
}

/* ---- All of them ---- */

#define MAX_OUTPUTS (2 * TACT_MAX_PLAYERS + 3)

struct outputs_plan {
	uint32_t players;
	uint32_t tap_ms;
	bool touchscreen; /* even if the machine has none yet */
};

/* All zeros is empty. */
struct outputs {
	struct output *all[MAX_OUTPUTS]; /* the pads come first, in order */
	size_t count;
	uint32_t players;
	struct output *keyboard, *mouse;
	struct output *touchscreen; /* or NULL */
};

/* Returns once programs can find and open them. Prints the cause of a failure. */
bool outputs_create(struct outputs *outputs, struct outputs_plan plan,
		    const struct machine *machine, const struct console *console);
void outputs_destroy(struct outputs *outputs);

/* One of a numbered shape, or NULL. */
struct output *outputs_find(const struct outputs *outputs, const struct shape *shape,
			    uint32_t player);

/* The shape on which a control comes out, or NULL if there is none. */
const struct shape *outputs_shape_of(uint32_t control);

/* Where a player's control goes, or NULL. */
struct output *outputs_for(const struct outputs *outputs, uint32_t control, uint32_t player);

/* Returns when there will be more to write, or NEVER. */
uint64_t outputs_flush(struct outputs *outputs, uint64_t now_us);
void outputs_reset(struct outputs *outputs, uint64_t now_us);
