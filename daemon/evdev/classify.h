/* What a node is and who should read it, from what it says of itself. No I/O. */
#pragma once

#include "protocol/control.h"

enum reader { READER_LIBINPUT, READER_LIBEVDEV };

struct capabilities {
	struct control_set controls; /* keys, TACT_REL, TACT_SW and TACT_ABS codes */
	uint32_t properties; /* a bit for each INPUT_PROP_* */
	uint16_t bus;
	bool udev_says_joystick;
	bool is_sound_card;
	bool is_instrument; /* once open, its axes or forces have shown it to be no pad */
};

struct classification {
	enum tact_device_kind kind; /* never a pad: that takes a mapping */
	enum reader reader;
	const char *reason; /* for the kind, to follow the word "since" */
	const char *leave_alone; /* why it is not read unless settings ask for it, or NULL */
	const char *doubt; /* what else it could be, with the setting for that; or NULL */
	bool is_accessory; /* pedals or a few buttons, which add to a player's controller */
	bool is_sensor;
	bool is_gun;
	bool needs_no_grab; /* it types nothing, and other programs need it, as logind does a lid */
};

struct classification classify(const struct capabilities *capabilities, const char *name);
