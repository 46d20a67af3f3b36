/*
 * What one daemon leaves the next about a node that stays open between them. The notes are in shared
 * memory, so they outlast a kill at any moment. They hold the node's backlog: events that have been
 * taken from the kernel's small buffer, and have yet to reach the engine.
 */
#pragma once

#include <libevdev/libevdev.h>

#include "protocol/control.h"
#include "protocol/event.h"

#define NOTES_VERSION 1
#define MAX_BACKLOG 16384 /* events, which is 2700 taps of a keyboard */
#define NOTED_SLOTS 32
#define FIRST_SLOT_AXIS (ABS_MT_SLOT + 1)

struct grab_notes {
	bool is_on;
	uint32_t console_leds;
	struct control_set stuck_modifiers;
};

/* How the notes begin in every version. */
struct notes_header {
	uint32_t version;
	uint32_t first, count;
};

struct node_notes {
	uint32_t version;

	/*
	 * The next daemon must read the events from "first" on, and this one from "next". They differ
	 * only while a scan is under way, which the next daemon must read again from its start.
	 */
	uint32_t first, count, next;

	bool knows_axes, has_autocentre;
	struct grab_notes grab;

	/* As of the last event that reached the engine. */
	int32_t axes[ABS_CNT];
	int32_t slots[NOTED_SLOTS][ABS_CNT - FIRST_SLOT_AXIS];

	bool has_overflowed; /* since the state of the device was last fetched */
	bool follows_nudge;
	struct input_event events[MAX_BACKLOG];
};

/* For notes that are all zeros: takes the axes from a view of the node that is up to date. */
void notes_begin(struct node_notes *notes, const struct libevdev *evdev);

/* Prepares what an earlier daemon left, however it ended. */
void notes_take_over(struct node_notes *notes);

/* Moves the kernel's events to the backlog, on any thread. False if no more can follow. */
bool notes_gather(struct node_notes *notes, int fd);

/*
 * Takes a new view of the node back to before its backlog, and has it read from "fd". Making a view
 * empties the kernel's buffer, so it must have been made on another descriptor.
 */
void notes_rewind(struct node_notes *notes, struct libevdev *evdev, int fd);

/* When the first event of the backlog happened, or NEVER. It may be called while others gather. */
uint64_t notes_first_event_us(const struct node_notes *notes);

static inline bool notes_have_backlog(const struct node_notes *notes)
{
	return notes->next < notes->count;
}

/* Whether there is anything to read that the kernel will not announce. It accepts NULL. */
static inline bool notes_have_news(const struct node_notes *notes)
{
	return notes && (notes_have_backlog(notes) || notes->has_overflowed);
}

/* Makes the node readable with a report that notes_next_event() leaves out, as libinput needs. */
#define NUDGE_CODE SYN_CONFIG

/* libevdev_next_event(), with the backlog first. "info" may be NULL. */
int notes_next_event(struct node_notes *notes, const struct device_info *info,
		     struct libevdev *evdev, unsigned flags, struct input_event *event);

/* Forgets a scan that has ended in a pause by this time. Returns whether one is still under way. */
bool notes_follow_scan(struct node_notes *notes, const struct device_info *info, uint64_t now_us);

static inline uint64_t input_event_time_us(const struct input_event *event)
{
	return (uint64_t)event->input_event_sec * US_PER_S + (uint64_t)event->input_event_usec;
}
