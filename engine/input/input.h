/*
 * What each kind of input does with its events. The inputs_*() calls pass an event or a change on
 * to the kinds that it concerns. Each kind has a file in this folder, and a section below.
 */
#pragma once

#include "engine/model/state.h"

/* A control that has just changed and is being debounced, and what it has done since. */
struct bounce {
	struct event latest;
	uint64_t until_us;
};

struct bounces {
	struct bounce *items;
	size_t count, capacity;
	struct timer timer;
};

struct finger {
	struct device *device;
	uint32_t number; /* the device's own */
	bool heard; /* by the seat holder, which knows it by "id" */
	bool swallowed; /* it ended idleness */
	bool clicks; /* it is its player's first on a panel, so it is the pointer and BTN_LEFT */
	uint32_t id;
	uint32_t flags; /* enum tact_record_flags */
	float x, y;
};

struct fingers {
	struct finger items[TACT_MAX_CONTACTS]; /* oldest first */
	size_t count;
};

struct inputs {
	struct bounces bounces;
	struct timer repeat_timer, scan_timer;
	struct fingers fingers[SURFACE_COUNT];
};

/* What has changed about the focus. Several can change at once. */
enum focus_change {
	FOCUS_SEAT = 1 << 0, /* the seat is about to move; the holder is the old one, or NULL */
	FOCUS_KEYBOARD = 1 << 1, /* it has gone to another lease, a listener or the host */
	FOCUS_POINTER = 1 << 2, /* the host has taken it or given it back */
	FOCUS_CONTEXTS = 1 << 3, /* there is a new holder, or the holder has a new map */
};

/* For memory that is all zeros. */
void inputs_init(struct engine *engine);
void inputs_finish(struct engine *engine);

/* Takes an event that a person made on a device. */
void inputs_handle(struct engine *engine, struct device *device, const struct event *event);

/* A device has arrived, and "before" is NULL, or its settings have changed. */
void inputs_configure_device(struct engine *engine, struct device *device,
			     const struct device_info *before);

/* A device is going away, so whatever it holds ends with a cancel. */
void inputs_cancel_device(struct engine *engine, struct device *device);

/* "changes" is a set of enum focus_change. */
void inputs_focus_changed(struct engine *engine, uint32_t changes);

/* ---- press.c --------------------------------------------------------------------------------- */

void presses_init(struct engine *engine);

/* Takes an EVENT_CONTROL, through debouncing, and also as the parts of its axis. */
void press_take_event(struct engine *engine, struct device *device, const struct event *event);

/* Gives one control a value now. */
void press_apply(struct engine *engine, struct device *device, const struct event *event);

/* The phase is a release or a cancel. The press is freed. */
void press_end(struct engine *engine, struct press *press, enum tact_phase phase);

void presses_cancel_device(struct engine *engine, struct device *device);

/* A new context inherits the parts of axes that are already away from rest. */
void presses_inherit_parts(struct engine *engine);

/* ---- keyboard.c ------------------------------------------------------------------------------ */

void keyboard_init(struct engine *engine);
void keyboard_set_layout(struct engine *engine, uint32_t number, const struct layout *layout);
void keyboard_configure_device(struct engine *engine, struct device *device,
			       const struct device_info *before);
void keyboard_cancel_device(struct device *device);

/* Players do not share modifiers. Call this when any device's player may have changed. */
void keyboard_follow_players(struct engine *engine);

/* Modifiers follow every key, whoever hears it. Only a key that is heard types. */
void keyboard_press(struct engine *engine, struct press *press);
void keyboard_release(struct engine *engine, const struct press *press);

/* Types a key once, if it is heard, without changing the modifiers. */
void keyboard_type(struct engine *engine, const struct press *press);

void keyboard_take_text(struct engine *engine, struct device *device, const struct event *event);

/* The seat holder has set the keyboards' lights, or one that had has come or gone. */
void keyboard_review_leds(struct engine *engine);

/* Stops repeat, and forgets a half-finished dead key, unless that belongs to a scan. */
void keyboard_interrupt(struct engine *engine);

/* ---- pointer.c ------------------------------------------------------------------------------- */

void pointer_take_motion(struct engine *engine, struct device *device, const struct event *event);
void pointer_take_position(struct engine *engine, struct device *device, const struct event *event);
void pointer_take_relative(struct engine *engine, struct device *device, const struct event *event);
void pointer_take_scroll(struct engine *engine, struct device *device, const struct event *event);

/* Where an event's x and y lie in the client's viewport. */
struct tact_vector pointer_locate(const struct client *client, const struct device *device,
				  const struct event *event);

/* ---- touch.c --------------------------------------------------------------------------------- */

void touch_take_event(struct engine *engine, enum surface surface, struct device *device,
		      const struct event *event);
void touch_cancel_device(struct engine *engine, enum surface surface, struct device *device);

/* Cancels every finger for the seat holder. The next does not hear of those that are still down. */
void touch_withdraw(struct engine *engine);

/* The host has taken the pointer, so each finger on a panel ends for the game and begins for it. */
void touch_give_to_host(struct engine *engine);

/* Writes the lists of fingers that have changed. */
void touch_publish(struct client *client);

#define TOUCH_PUBLISH_SIZE                                         \
	(LIST_ENTRY_SIZE(TACT_MAX_CONTACTS, struct tact_contact) + \
	 LIST_ENTRY_SIZE(TACT_MAX_FINGERS, struct tact_finger))

/* ---- scanner.c ------------------------------------------------------------------------------- */

void scanner_init(struct engine *engine);

/* Sees each event of a scanner first, and returns true to keep it from the other kinds. */
bool scanner_takes(struct engine *engine, struct device *device, const struct event *event);

/* Drops a scan that an unplug or new settings have cut short, and lets go of its keys. */
void scanner_reset(struct device *device);
