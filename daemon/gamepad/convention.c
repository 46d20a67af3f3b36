#include "daemon/gamepad/convention.h"

#include <stdio.h>

#include "common/util.h"

#define ABS(code) (TACT_ABS + (code))

/* For each control, the first row that the pad has, and whose source is still free, wins. */
static const struct row {
	uint16_t control, source;
	int8_t half;
} named_buttons[] = {
	{ TACT_PAD_SOUTH, BTN_SOUTH },
	{ TACT_PAD_EAST, BTN_EAST },
	{ TACT_PAD_WEST, BTN_WEST },
	{ TACT_PAD_NORTH, BTN_NORTH },
	{ TACT_PAD_BACK, BTN_SELECT },
	{ TACT_PAD_GUIDE, BTN_MODE },
	{ TACT_PAD_START, BTN_START },
	{ TACT_PAD_LEFT_STICK, BTN_THUMBL },
	{ TACT_PAD_RIGHT_STICK, BTN_THUMBR },
	{ TACT_PAD_LEFT_SHOULDER, BTN_TL },
	{ TACT_PAD_RIGHT_SHOULDER, BTN_TR },
	{ TACT_PAD_DPAD_UP, BTN_DPAD_UP },
	{ TACT_PAD_DPAD_DOWN, BTN_DPAD_DOWN },
	{ TACT_PAD_DPAD_LEFT, BTN_DPAD_LEFT },
	{ TACT_PAD_DPAD_RIGHT, BTN_DPAD_RIGHT },
};

static const struct row axes[] = {
	{ TACT_PAD_DPAD_UP, ABS(ABS_HAT0Y), -1 },
	{ TACT_PAD_DPAD_DOWN, ABS(ABS_HAT0Y), 1 },
	{ TACT_PAD_DPAD_LEFT, ABS(ABS_HAT0X), -1 },
	{ TACT_PAD_DPAD_RIGHT, ABS(ABS_HAT0X), 1 },
	{ TACT_PAD_LEFT_X, ABS(ABS_X) },
	{ TACT_PAD_LEFT_Y, ABS(ABS_Y) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_HAT2Y) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_HAT2X) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_BRAKE) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_GAS) },
};

/* Z and RZ are the triggers of an Xbox pad, and the right stick of one made for Android. */
static const struct row stick_on_rx[] = {
	{ TACT_PAD_RIGHT_X, ABS(ABS_RX) },
	{ TACT_PAD_RIGHT_Y, ABS(ABS_RY) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_Z) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_RZ) },
};

static const struct row stick_on_z[] = {
	{ TACT_PAD_RIGHT_X, ABS(ABS_Z) },
	{ TACT_PAD_RIGHT_Y, ABS(ABS_RZ) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_RX) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_RY) },
};

/* Z is then a copy of another axis. */
static const struct row stick_of_five_axes[] = {
	{ TACT_PAD_RIGHT_X, ABS(ABS_RX) },
	{ TACT_PAD_RIGHT_Y, ABS(ABS_RZ) },
};

static const struct row digital_triggers[] = {
	{ TACT_PAD_LEFT_TRIGGER, BTN_TL2 },
	{ TACT_PAD_RIGHT_TRIGGER, BTN_TR2 },
};

static const struct row menu_keys[] = {
	{ TACT_PAD_BACK, KEY_BACK },
	{ TACT_PAD_GUIDE, KEY_HOMEPAGE },
	{ TACT_PAD_GUIDE, KEY_MENU },
	{ TACT_PAD_MISC, KEY_RECORD },
};

/* The orders of numbered buttons: on an encoder, and on the pads that copy Sony's and Microsoft's. */
#define SHOULDERS TACT_PAD_LEFT_SHOULDER, TACT_PAD_RIGHT_SHOULDER
#define TRIGGERS TACT_PAD_LEFT_TRIGGER, TACT_PAD_RIGHT_TRIGGER
#define MENUS \
	TACT_PAD_BACK, TACT_PAD_START, TACT_PAD_LEFT_STICK, TACT_PAD_RIGHT_STICK, TACT_PAD_GUIDE
#define MAX_GUESSED_BUTTONS 16

static const uint16_t encoder_order[MAX_GUESSED_BUTTONS] = {
	TACT_PAD_SOUTH, TACT_PAD_EAST, TACT_PAD_WEST, TACT_PAD_NORTH,	SHOULDERS,
	TRIGGERS,	MENUS,	       TACT_PAD_MISC, TACT_PAD_PADDLE1, TACT_PAD_PADDLE2,
};
static const uint16_t sony_order[] = {
	TACT_PAD_WEST, TACT_PAD_SOUTH, TACT_PAD_EAST, TACT_PAD_NORTH,
	SHOULDERS,     TRIGGERS,       MENUS,	      TACT_PAD_MISC,
};
static const uint16_t xbox_order[] = {
	TACT_PAD_SOUTH, TACT_PAD_EAST, TACT_PAD_WEST, TACT_PAD_NORTH, SHOULDERS, MENUS,
};

/* BTN_X is BTN_NORTH to the kernel, yet X is on the left of these pads. */
static const struct row lettered_buttons[] = {
	{ TACT_PAD_WEST, BTN_X },
	{ TACT_PAD_NORTH, BTN_Y },
};

struct builder {
	struct mapping *mapping;
	const struct control_set *controls;
	struct control_set used; /* pad controls that have a source, and whole sources taken */
};

static void take(struct builder *builder, const struct row *list, size_t count)
{
	for (const struct row *row = list; row < list + count; row++) {
		bool is_key = control_is_key(row->source);

		if (!control_set_has(builder->controls, row->source) ||
		    control_set_has(&builder->used, row->control) ||
		    control_set_has(&builder->used, row->source))
			continue;
		control_set_add(&builder->used, row->control);
		if (!row->half)
			control_set_add(&builder->used, row->source);
		builder->mapping->entries[builder->mapping->count++] = (struct mapping_entry){
			.control = row->control,
			.source = is_key ? SOURCE_KEY_CODE : SOURCE_ABS_CODE,
			.index = (uint16_t)(is_key ? row->source : row->source - TACT_ABS),
			.source_half = row->half,
		};
	}
}

static bool has(const struct control_set *controls, uint32_t control)
{
	return control_set_has(controls, control);
}

uint32_t pad_numbered_buttons(const struct control_set *controls)
{
	uint32_t first = has(controls, BTN_TRIGGER) ? BTN_TRIGGER : BTN_SOUTH, count = 0;

	while (count < 16 && has(controls, first + count))
		count++;
	/* A driver that names buttons leaves gaps: few pads have both C and Z. */
	for (uint32_t key = BTN_SOUTH + count; first == BTN_SOUTH && key <= BTN_THUMBR; key++)
		if (count < 8 || has(controls, key))
			return 0;
	return count;
}

enum right_stick_axes pad_likely_right_stick(const struct control_set *controls)
{
	bool has_other_triggers = has(controls, ABS(ABS_BRAKE)) && has(controls, ABS(ABS_GAS));
	bool is_plain_hid =
		has(controls, BTN_TRIGGER) || (has(controls, BTN_C) && has(controls, BTN_Z));
	uint32_t buttons = pad_numbered_buttons(controls);

	if (!has(controls, ABS(ABS_Z)))
		return STICK_ON_RX;
	if (has_other_triggers || (buttons > LENGTH(xbox_order) && buttons <= LENGTH(sony_order)))
		return STICK_ON_Z;
	return !has(controls, ABS(ABS_RX)) && (is_plain_hid || has(controls, ABS(ABS_HAT2X))) ?
		       STICK_ON_Z :
		       STICK_ON_RX;
}

static void take_axes(struct builder *builder, enum right_stick_axes right_stick)
{
	take(builder, axes, LENGTH(axes));
	take(builder, right_stick == STICK_ON_Z ? stick_on_z : stick_on_rx, LENGTH(stick_on_z));
}

void pad_convention(struct mapping *mapping, const struct control_set *controls, bool x_is_west,
		    enum right_stick_axes right_stick)
{
	struct builder builder = { mapping, controls };

	*mapping = (struct mapping){ 0 };
	snprintf(mapping->name, sizeof(mapping->name), "kernel convention%s",
		 x_is_west ? ", X on the left" : "");
	if (x_is_west)
		take(&builder, lettered_buttons, LENGTH(lettered_buttons));
	take(&builder, named_buttons, LENGTH(named_buttons));
	take_axes(&builder, right_stick);
	take(&builder, digital_triggers, LENGTH(digital_triggers));
}

/* A flight stick has a throttle, which may be on a lone Z, or has more buttons than a pad. */
static bool has_pads_shape(const struct control_set *controls)
{
	for (uint32_t axis = ABS_THROTTLE; axis <= ABS_HAT3Y; axis++)
		if (has(controls, ABS(axis)) && axis != ABS_HAT0X && axis != ABS_HAT0Y)
			return false;
	if (has(controls, BTN_TRIGGER_HAPPY1) || has(controls, BTN_SOUTH) ||
	    has(controls, ABS(ABS_X)) != has(controls, ABS(ABS_Y)))
		return false;
	return (has(controls, ABS(ABS_Z)) && has(controls, ABS(ABS_RZ))) ||
	       (has(controls, ABS(ABS_RX)) && has(controls, ABS(ABS_RY))) ||
	       !(has(controls, ABS(ABS_Z)) || has(controls, ABS(ABS_RZ)));
}

bool pad_guess(struct mapping *mapping, const struct control_set *controls,
	       enum right_stick_axes right_stick)
{
	struct builder builder = { mapping, controls };
	uint32_t count = pad_numbered_buttons(controls);
	bool is_joystick = has(controls, BTN_TRIGGER);
	const uint16_t *order = is_joystick		   ? encoder_order :
				count > LENGTH(xbox_order) ? sony_order :
							     xbox_order;

	*mapping = (struct mapping){ .name = "guessed" };
	/* With fifteen buttons or more, a gamepad is made for Android, whose order is the kernel's. */
	if (count < 4 || (is_joystick ? !has_pads_shape(controls) : count > LENGTH(sony_order)))
		return false;
	for (uint32_t i = 0; i < count; i++)
		take(&builder,
		     &(struct row){ order[i],
				    (uint16_t)((is_joystick ? BTN_TRIGGER : BTN_SOUTH) + i) },
		     1);
	/* Such boards have spare axes that rest in the middle, so only buttons are their triggers. */
	if (order != xbox_order) {
		control_set_add(&builder.used, TACT_PAD_LEFT_TRIGGER);
		control_set_add(&builder.used, TACT_PAD_RIGHT_TRIGGER);
	}
	if (has(controls, ABS(ABS_RX)) && has(controls, ABS(ABS_RZ)) && !has(controls, ABS(ABS_RY)))
		take(&builder, stick_of_five_axes, LENGTH(stick_of_five_axes));
	take_axes(&builder, right_stick);
	return true;
}

/* SDL numbers buttons from the joystick's first upwards, and then those below it. */
uint32_t mapping_key(const struct mapping_entry *entry, const struct control_set *controls)
{
	uint32_t index = entry->index;

	if (entry->source == SOURCE_KEY_CODE)
		return has(controls, index) ? index : 0;
	for (uint32_t i = 0; entry->source == SOURCE_BUTTON && i < KEY_MAX; i++) {
		uint32_t code = i + BTN_JOYSTICK - (i + BTN_JOYSTICK < KEY_MAX ? 0 : KEY_MAX);

		if (has(controls, code) && index-- == 0)
			return code;
	}
	return 0;
}

static bool reads_key(const struct mapping *mapping, const struct control_set *controls,
		      uint32_t key)
{
	for (size_t i = 0; i < mapping->count; i++)
		if (mapping_key(&mapping->entries[i], controls) == key)
			return true;
	return false;
}

void mapping_add(struct mapping *mapping, struct mapping_entry entry,
		 const struct control_set *controls)
{
	uint32_t key = mapping_key(&entry, controls);

	for (size_t i = mapping->count; key && i-- > 0;)
		if (mapping_key(&mapping->entries[i], controls) == key)
			array_remove(mapping->entries, &mapping->count, i, sizeof(entry));
	if (mapping->count < MAPPING_MAX_ENTRIES)
		mapping->entries[mapping->count++] = entry;
}

void pad_add_menu_keys(struct mapping *mapping, const struct control_set *controls)
{
	for (const struct row *row = menu_keys; row < menu_keys + LENGTH(menu_keys); row++)
		if (has(controls, row->source) && !reads_key(mapping, controls, row->source))
			mapping_add(mapping,
				    (struct mapping_entry){ row->control, .source = SOURCE_KEY_CODE,
							    .index = row->source },
				    controls);
}

/* Only the ranges tell a hat from two axes, so a hat counts as both. */
static bool has_source(const struct mapping_entry *entry, const struct control_set *controls)
{
	uint32_t count = 0, first = entry->source == SOURCE_HAT ? ABS_HAT0X : 0;

	if (entry->source == SOURCE_BUTTON || entry->source == SOURCE_KEY_CODE)
		return mapping_key(entry, controls);
	if (entry->source == SOURCE_ABS_CODE)
		return has(controls, ABS(entry->index));
	for (uint32_t axis = first; axis <= (first ? ABS_HAT3Y : ABS_MAX); axis++)
		count += has(controls, ABS(axis));
	return entry->index < count;
}

/*
 * A good line may name too much: a key on another node, or a stick that a clone lacks. That leaves
 * numbered buttons in their places, but a line for other named ones is wrong throughout.
 */
bool mapping_fits(const struct mapping *mapping, const struct control_set *controls)
{
	size_t missing = 0;

	for (size_t i = 0; i < mapping->count; i++) {
		const struct mapping_entry *entry = &mapping->entries[i];

		if (has_source(entry, controls))
			continue;
		if (entry->control == TACT_PAD_SOUTH || entry->control == TACT_PAD_EAST ||
		    entry->control == TACT_PAD_WEST || entry->control == TACT_PAD_NORTH)
			return false;
		missing++;
	}
	return pad_numbered_buttons(controls) || 2 * missing < mapping->count;
}

bool mapping_agrees_with_names(const struct mapping *mapping, const struct control_set *controls)
{
	for (size_t i = 0; i < mapping->count; i++) {
		uint32_t key = mapping_key(&mapping->entries[i], controls);
		uint32_t control = mapping->entries[i].control;

		if ((control == TACT_PAD_SOUTH && key != BTN_SOUTH) ||
		    (control == TACT_PAD_START && key != BTN_START) ||
		    (control == TACT_PAD_LEFT_SHOULDER && key != BTN_TL))
			return false;
	}
	return true;
}
