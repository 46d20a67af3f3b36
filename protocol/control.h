/* Control numbers: what sort of thing each one is, and chords of them. */
#pragma once

#include <linux/input-event-codes.h>
#include <tact.h>

#define CONTROL_COUNT 0x500

/* Decides who can take a control away from actions, and whether a hold can be inherited. */
enum control_class { CLASS_KEYBOARD, CLASS_POINTER, CLASS_PAD };

/* Modifiers first, then the control that completes it. Unused places are zero. */
struct chord {
	uint16_t length;
	uint16_t controls[TACT_MAX_CHORD];
};

struct control_set {
	uint64_t words[CONTROL_COUNT / 64];
};

static inline bool control_is_key(uint32_t control)
{
	return control > 0 && control < TACT_REL;
}

static inline bool control_is_relative(uint32_t control)
{
	return control >= TACT_REL && control <= TACT_REL + REL_MAX;
}

static inline bool control_is_axis(uint32_t control)
{
	return (control >= TACT_ABS && control <= TACT_ABS + ABS_MAX) ||
	       (control >= TACT_PAD_LEFT_X && control <= TACT_PAD_RIGHT_TRIGGER);
}

static inline bool control_is_notch(uint32_t control)
{
	return control >= TACT_WHEEL_UP && control <= TACT_WHEEL_RIGHT;
}

static inline bool control_is_pad_button(uint32_t control)
{
	return control >= TACT_PAD_SOUTH && control <= TACT_PAD_TOUCHPAD;
}

bool control_is_valid(uint32_t control);
enum control_class control_class(uint32_t control);

/* The other axis of the same stick, or 0. */
uint16_t control_partner(uint32_t control);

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
