/* How an update adds to the connection's frame. The steps that every poll takes are inline. */
#pragma once

#include "libclient/frame/frame.h"

static inline void frame_add_poll(struct tact_frame *frame, const struct entry_poll *poll)
{
	frame->info.poll = poll->number;
	frame->info.polls++;
	frame->info.dropped += poll->dropped;
	frame->info.overflowed |= poll->flags & POLL_OVERFLOWED;
	frame->keyboard_epoch = poll->keyboard_epoch;
	frame->poll_flags = poll->flags;
	frame->last_used = poll->last_used;
}

static inline void frame_add_action(struct tact_frame *frame, struct frame_context *context,
				    uint32_t action, const struct action_change *change)
{
	fold_action(&context->actions[action], change, frame_window(frame).start_us);
	context->changed = true;
}

static inline void frame_add_pointer(struct tact_frame *frame, uint32_t player,
				     const struct entry_pointer *entry)
{
	fold_pointer_sides(pointer_set_sides(&frame->pointers, player), &entry->change,
			   entry->host_only);
}

/* Call this after adding anything, so that the next frame_restart() clears it. */
static inline void frame_mark_changed(struct tact_frame *frame)
{
	frame->changed = true;
}

static inline void frame_set_focused(struct tact_frame *frame, bool focused)
{
	frame->info.focused = focused;
}

static inline void frame_mark_devices_changed(struct tact_frame *frame)
{
	frame->info.devices_changed = true;
}

/* Reports a listener as cancelled, unless the frame already has its result or a later one's. */
void frame_cancel_listener(struct tact_frame *frame, uint64_t listener);

void frame_add_record(struct tact_frame *frame, const struct tact_record *record);
void frame_add_typed(struct tact_frame *frame, const struct typed_key *keys, size_t count);
void frame_add_reservation(struct tact_frame *frame, const struct entry_reserved *entry);
void frame_add_firings(struct tact_frame *frame, const void *firings, size_t count);
void frame_set_contacts(struct tact_frame *frame, const void *contacts, size_t count);
void frame_set_fingers(struct tact_frame *frame, const void *fingers, size_t count);
void frame_set_heard(struct tact_frame *frame, const struct entry_listened *entry);
void frame_set_holds(struct tact_frame *frame, const void *holds, size_t count);

/* Clears the contacts and the flags, which only a live daemon keeps true. */
void frame_handle_disconnect(struct tact_frame *frame);
