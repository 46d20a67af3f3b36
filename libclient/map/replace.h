/* Puts a control that a player chose into a map, in the place where it belongs. */
#pragma once

#include "libclient/map/map.h"

/* Pads and joysticks are one family, and the keyboard and the mouse together are the other. */
static inline bool binding_is_for_pad(const struct binding *binding)
{
	return control_class(chord_last(&binding->chord)) == CLASS_PAD;
}

/* Whether one movement can complete both. */
bool bindings_overlap(const struct binding *a, const struct binding *b);

/* Whether a binding can drive its action in this direction. */
bool binding_drives(const struct binding *binding, bool negative);

/* For a whole axis, the half that drives the action in this direction. Else the binding itself. */
struct binding binding_in_direction(const struct binding *binding, bool negative);

/* A control that a listener heard, for one direction of an action. */
struct choice {
	struct binding heard;
	size_t action;
	bool negative;
	size_t place; /* of the binding to replace, from 1, or 0 for the first of its family */
};

/* Gives a choice with a place the direction of the binding there, if that has only one. */
void choice_keep_direction(const struct tact_map *map, struct choice *choice);

/*
 * The number of another action that has a control which the choice would add to its own, or -1.
 * UI/Click is never one.
 */
int choice_find_conflict(const struct tact_map *map, const struct choice *choice);

/*
 * Replaces the action's first binding of the same family and direction, or adds one. With "swap",
 * each conflicting binding gets the control that was replaced, or is removed if none was. That fails
 * with -EBUSY if it strands the other action. The map changes whole or not at all.
 */
int choice_apply(struct tact_map *map, const struct choice *choice, bool swap);
