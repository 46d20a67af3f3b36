/* Controls: what sort of thing each number is, its name, and chords of them. */
#pragma once

#include <linux/input-event-codes.h>
#include <stddef.h>
#include <stdint.h>
#include <tact.h>

/* Parts of axes are numbered after the public controls: a block for each part, in the axes' order. */
#define FIRST_PART 0x500
#define PART_BLOCK (FIRST_PART - TACT_ABS)
#define CONTROL_COUNT (FIRST_PART + PART_COUNT * PART_BLOCK)

/* Each reads 0 to 1: from the centre outward, from the minimum, or from the maximum. */
enum axis_part { PART_POS, PART_NEG, PART_FULL, PART_INV, PART_COUNT };

/* Decides who can take a control away from actions, and whether a hold can be inherited. */
enum control_class { CLASS_KEYBOARD, CLASS_POINTER, CLASS_PAD };

enum control_type {
	CONTROL_NONE,
	CONTROL_BUTTON, /* 0 or 1 */
	CONTROL_AXIS, /* keeps a value from -1 to 1 */
	CONTROL_RELATIVE, /* gives deltas */
	CONTROL_NOTCH, /* goes down and up at once */
};

/* Where a control's name comes from: the kernel's four kinds of code, tact's own list, or its axis. */
enum control_family { FAMILY_OWN, FAMILY_KEY, FAMILY_REL, FAMILY_ABS, FAMILY_SW, FAMILY_PART };

enum control_flag {
	CONTROL_ACTIVITY = 1 << 0, /* using it ends idleness */
	CONTROL_STICK_X = 1 << 1, /* the next control is the other axis of its stick */
	CONTROL_STICK_Y = 1 << 2,
	CONTROL_TRIGGER = 1 << 3, /* an axis that acts as a button in chords */
	CONTROL_ONE_SIDED = 1 << 4, /* an axis that reads 0 to 1 */
	CONTROL_WHEEL = 1 << 5,
};

/* Bytes, so that the whole table stays in the cache. */
struct control_traits {
	uint8_t type; /* enum control_type */
	uint8_t class; /* enum control_class */
	uint8_t family; /* enum control_family */
	uint8_t flags; /* enum control_flag */
};

/* Second names of the modifier keys, for bindings. No device sends them. */
enum either_side { EITHER_CTRL = 0x490, EITHER_SHIFT, EITHER_ALT, EITHER_META };

/* The kernel has 17 switches so far. */
#define LAST_SWITCH (TACT_ABS - 1)

/* Modifiers first, then the control that completes it. Unused places are zero. */
struct chord {
	uint16_t length;
	uint16_t controls[TACT_MAX_CHORD];
};

struct control_set {
	uint64_t words[CONTROL_COUNT / 64];
};

extern const struct control_traits control_table[CONTROL_COUNT];

/* Ctrl, Shift, Alt and Super, on both sides. */
extern const uint16_t modifier_keys[8];

/* A number that is out of range has the traits of control 0, which does not exist. */
static inline const struct control_traits *control_traits(uint32_t control)
{
	return &control_table[control < CONTROL_COUNT ? control : 0];
}

static inline bool control_is_valid(uint32_t control)
{
	return control_traits(control)->type != CONTROL_NONE;
}

/* A key, or a button of any device. */
static inline bool control_is_button(uint32_t control)
{
	return control_traits(control)->type == CONTROL_BUTTON;
}

static inline bool control_is_axis(uint32_t control)
{
	return control_traits(control)->type == CONTROL_AXIS;
}

static inline bool control_is_relative(uint32_t control)
{
	return control_traits(control)->type == CONTROL_RELATIVE;
}

static inline bool control_is_notch(uint32_t control)
{
	return control_traits(control)->type == CONTROL_NOTCH;
}

static inline bool control_can_be_held(uint32_t control)
{
	return control_is_button(control) || control_is_axis(control);
}

/* A KEY_* or BTN_* code. */
static inline bool control_is_key(uint32_t control)
{
	return control_traits(control)->family == FAMILY_KEY;
}

static inline bool control_is_either_side(uint32_t control)
{
	return control >= EITHER_CTRL && control <= EITHER_META;
}

/* The enum either_side that a key has as its second name, or 0. */
uint16_t control_either_side(uint32_t key);

/* The left key for an enum either_side. Any other control is itself. */
uint16_t control_left_side(uint16_t control);

static inline bool control_is_pad_button(uint32_t control)
{
	return control_is_button(control) && !control_is_key(control) &&
	       !control_is_either_side(control);
}

static inline bool control_is_switch(uint32_t control)
{
	return control_traits(control)->family == FAMILY_SW;
}

static inline bool control_is_gyro(uint32_t control)
{
	return control >= TACT_PAD_GYRO_PITCH && control <= TACT_PAD_GYRO_ROLL;
}

static inline enum control_class control_class(uint32_t control)
{
	return control_traits(control)->class;
}

static inline bool control_counts_as_activity(uint32_t control)
{
	return control_traits(control)->flags & CONTROL_ACTIVITY;
}

static inline bool control_is_one_sided(uint32_t control)
{
	return control_traits(control)->flags & CONTROL_ONE_SIDED;
}

static inline uint16_t control_part(uint32_t axis, enum axis_part part)
{
	return (uint16_t)(FIRST_PART + part * PART_BLOCK + axis - TACT_ABS);
}

static inline bool control_is_part(uint32_t control)
{
	return control >= FIRST_PART;
}

/* For a control that is part of an axis, which of the four parts it is. */
static inline enum axis_part control_which_part(uint32_t control)
{
	return (control - FIRST_PART) / PART_BLOCK;
}

/* The axis that a part belongs to. Any other control is its own whole. */
static inline uint16_t control_whole(uint32_t control)
{
	return (uint16_t)(control_is_part(control) ?
				  TACT_ABS + (control - FIRST_PART) % PART_BLOCK :
				  control);
}

static inline bool control_is_half(uint32_t control)
{
	return control_is_part(control) && control_which_part(control) <= PART_NEG;
}

/* What the part is called when its axis is turned round. */
static inline enum axis_part part_opposite(enum axis_part part)
{
	return part ^ 1;
}

/* The other axis of the same stick, also for a half of an axis, or 0. */
static inline uint16_t control_partner(uint32_t control)
{
	control = control_is_half(control) ? control_whole(control) : control;

	uint8_t flags = control_traits(control)->flags;

	if (flags & CONTROL_STICK_X)
		return (uint16_t)(control + 1);
	return flags & CONTROL_STICK_Y ? (uint16_t)(control - 1) : 0;
}

#define MAX_SYNONYMS 3

/*
 * One movement can be several controls. A turn of a wheel is two deltas and a notch, and an axis is
 * also its parts. Gives the others for one of them, and then zeros. "value" has its direction.
 */
void control_synonyms(uint32_t control, double value, uint16_t synonyms[MAX_SYNONYMS]);

static inline bool control_has_synonyms(uint32_t control)
{
	return control_is_axis(control) || control_traits(control)->flags & CONTROL_WHEEL;
}

static inline void control_set_add(struct control_set *set, uint32_t control)
{
	set->words[control / 64] |= UINT64_C(1) << control % 64;
}

static inline bool control_set_has(const struct control_set *set, uint32_t control)
{
	return set->words[control / 64] >> control % 64 & 1;
}

static inline uint16_t chord_last(const struct chord *chord)
{
	return chord->controls[chord->length - 1];
}

/* Valid controls, none twice, and only ones that can be held as modifiers. */
bool chord_is_valid(const struct chord *chord);

/* A chord of pad buttons is completed by whichever of them goes down last. */
bool chord_is_unordered(const struct chord *chord);

/* The place in a chord from which on its controls can complete it. */
static inline size_t chord_first_completer(const struct chord *chord)
{
	return chord_is_unordered(chord) ? 0 : chord->length - 1U;
}

bool chord_has(const struct chord *chord, uint32_t control);

/* Whether the same presses complete both. */
bool chord_equal(const struct chord *a, const struct chord *b);

#define CONTROL_NAME_SIZE 32

/* A static string such as "KEY_SPACE", or NULL if the number has no name. */
const char *control_name(uint32_t control);

/* The control with this name, in any letter case, or 0. */
uint32_t control_from_name(const char *name);

/* The same, and also "CTRL", "SHIFT", "ALT" and "META". */
uint32_t control_from_spelling(const char *name);

/* The control's name or, for a code that has none, a spelling such as "KEY_0x2f0" in buffer. */
const char *control_spelling(uint32_t control, char buffer[CONTROL_NAME_SIZE]);

/* The known name that is most like a misspelt one. */
const char *control_nearest_name(const char *name);
