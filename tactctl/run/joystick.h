/*
 * A wheel, a flight stick or anything else that is no pad. The program gets a copy of its real node,
 * with the same name, codes and ranges, since it knows such hardware by those.
 */
#pragma once

#include "tactctl/run/machine.h"
#include "tactctl/run/shapes.h"

struct joystick {
	struct real_device device; /* its id is 0 while it is unplugged */
	struct libevdev *real; /* as it was first seen */
	bool has_twin; /* its player has another of its model, and no binding can tell the two apart */
	int fd; /* of the real node, which is only asked where its axes are; or -1 */
};

extern const struct shape joystick_shape;

/* Prints the cause of a failure, and returns NULL. Destroying accepts NULL. */
struct joystick *joystick_create(const struct real_device *device);
void joystick_destroy(struct joystick *joystick);

void joystick_describe(const struct joystick *joystick, struct libevdev *evdev);

/* Follows its device through an unplug or a restart. Returns whether it has just come or gone. */
bool joystick_follow(struct joystick *joystick, const struct machine *machine);

/* Whether it has this button or axis. Its keyboard's keys are left to the virtual keyboard. */
bool joystick_has(const struct joystick *joystick, uint32_t control);

/* A hat, or an arcade stick on 8-bit axes, is as quick as a button, so it is passed on by its edges. */
bool joystick_is_hat(const struct joystick *joystick, uint32_t control);

/* From such an axis's value between -1 and 1 to the device's own units. */
float joystick_unscale(const struct joystick *joystick, uint32_t control, float value);

/* Where an axis is now, in the device's own units, or where it rests. */
int32_t joystick_position(const struct joystick *joystick, uint32_t control, bool at_rest);

/* Puts each axis at rest, which for a pedal is not the centre. */
void joystick_add_rest(const struct joystick *joystick, struct writer *writer);
