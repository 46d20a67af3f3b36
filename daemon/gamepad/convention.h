/* The mapping of a pad that no line describes, from the codes of its controls. */
#pragma once

#include "daemon/gamepad/mapping.h"
#include "protocol/control.h"

/* The axes on which a pad has its right stick. The other pair may be its triggers. */
enum right_stick_axes { STICK_ON_RX, STICK_ON_Z };

/*
 * Whether the HID core has only numbered its buttons, so that their codes say nothing of where they
 * are. Gives how many there are in a row from the first, or 0 if a driver has named them.
 */
uint32_t pad_numbered_buttons(const struct control_set *controls);

/* Z and RZ are the triggers of some pads and the right stick of others. This is the likelier. */
enum right_stick_axes pad_likely_right_stick(const struct control_set *controls);

/* Names what it can by the kernel's names. With "x_is_west", BTN_X is on the left, as on an Xbox pad. */
void pad_convention(struct mapping *mapping, const struct control_set *controls, bool x_is_west,
		    enum right_stick_axes right_stick);

/*
 * Names numbered buttons in the order that most such pads and encoders have. False, with nothing
 * named, for what has no such order or may be no pad.
 */
bool pad_guess(struct mapping *mapping, const struct control_set *controls,
	       enum right_stick_axes right_stick);

/* Adds the keys that many pads send for Back, Guide and Share, whatever buttons they also claim. */
void pad_add_menu_keys(struct mapping *mapping, const struct control_set *controls);

/* Whether the node has enough of what a line names for the line to be meant for it. */
bool mapping_fits(const struct mapping *mapping, const struct control_set *controls);

/* Whether a line's south, Start and shoulders are the buttons that have those names. */
bool mapping_agrees_with_names(const struct mapping *mapping, const struct control_set *controls);

/* The key that an entry reads, or 0 if it reads an axis or the node lacks it. */
uint32_t mapping_key(const struct mapping_entry *entry, const struct control_set *controls);

/* Adds an entry in place of any that reads the same key. */
void mapping_add(struct mapping *mapping, struct mapping_entry entry,
		 const struct control_set *controls);
