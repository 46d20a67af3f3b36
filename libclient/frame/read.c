/* The public calls that read a frame. None of them changes its input, allocates or locks. */
#include "common/utf8.h"
#include "common/util.h"
#include "libclient/base/error.h"
#include "libclient/command/command.h"
#include "libclient/frame/action-table.h"
#include "libclient/frame/frame.h"
#include "libclient/map/binding.h"

/* ---- Actions --------------------------------------------------------------------------------- */

static const struct action_change inactive;

struct reading {
	const struct action_change *change;
	bool stretch;
};

static ALWAYS_INLINE struct reading look_up(const struct tact_frame *frame, tact_context context,
					    const char *action)
{
	const struct frame_context *found = frame_find_context(frame, context.id);
	int number = found ? names_find(&found->table->names, action) : -1;

	if (number < 0)
		return (struct reading){ &inactive, false };
	return (struct reading){ &found->actions[number], found->stretch };
}

/* A frame from before the action was defined has no such number. */
static ALWAYS_INLINE struct reading look_up_id(const struct tact_frame *frame, uint64_t id)
{
	const struct frame_context *found = frame_find_context(frame, action_id_context(id));

	if (!found || action_id_number(id) >= found->action_count)
		return (struct reading){ &inactive, false };
	return (struct reading){ &found->actions[action_id_number(id)], found->stretch };
}

static ALWAYS_INLINE bool is_held(struct reading reading)
{
	if (LIKELY(!reading.change->presses))
		return reading.change->flags & CHANGE_HELD;
	return reading.change->flags & CHANGE_HELD ||
	       fold_is_stretched(reading.change, reading.stretch);
}

static struct tact_action_state read_id(const struct tact_frame *frame, uint64_t id)
{
	struct reading reading = look_up_id(frame, id);

	return fold_read(reading.change, reading.stretch, frame_window(frame));
}

bool tact_id_held(const struct tact_frame *frame, uint64_t id)
{
	return is_held(look_up_id(frame, id));
}

bool tact_id_pressed(const struct tact_frame *frame, uint64_t id)
{
	return look_up_id(frame, id).change->presses;
}

bool tact_id_released(const struct tact_frame *frame, uint64_t id)
{
	return read_id(frame, id).releases;
}

bool tact_id_cancelled(const struct tact_frame *frame, uint64_t id)
{
	return look_up_id(frame, id).change->cancels;
}

float tact_id_axis(const struct tact_frame *frame, uint64_t id)
{
	return read_id(frame, id).value;
}

void tact_id_action(const struct tact_frame *frame, uint64_t id, struct tact_action_state *state)
{
	*state = read_id(frame, id);
}

bool tact_held(const struct tact_frame *frame, tact_context context, const char *action)
{
	return is_held(look_up(frame, context, action));
}

bool tact_pressed(const struct tact_frame *frame, tact_context context, const char *action)
{
	return look_up(frame, context, action).change->presses;
}

bool tact_released(const struct tact_frame *frame, tact_context context, const char *action)
{
	return tact_action(frame, context, action).releases;
}

bool tact_cancelled(const struct tact_frame *frame, tact_context context, const char *action)
{
	return look_up(frame, context, action).change->cancels;
}

float tact_axis(const struct tact_frame *frame, tact_context context, const char *action)
{
	return tact_action(frame, context, action).value;
}

struct tact_action_state tact_action(const struct tact_frame *frame, tact_context context,
				     const char *action)
{
	struct reading reading = look_up(frame, context, action);

	return fold_read(reading.change, reading.stretch, frame_window(frame));
}

struct tact_vector tact_vector(const struct tact_frame *frame, tact_context context,
			       const char *x_action, const char *y_action)
{
	const struct frame_context *found = frame_find_context(frame, context.id);
	float x = tact_axis(frame, context, x_action), y = tact_axis(frame, context, y_action);

	if (found && (action_table_is_relative(found->table, x_action) ||
		      action_table_is_relative(found->table, y_action)))
		return (struct tact_vector){ x, y };
	return vector_limit(x, y);
}

uint64_t tact_down_us(const struct tact_frame *frame, tact_context context, const char *action)
{
	return fold_down_us(look_up(frame, context, action).change, frame_window(frame));
}

float tact_scale_step(const struct tact_frame *frame, tact_context context, const char *action,
		      float step)
{
	return step * tact_action(frame, context, action).down_fraction;
}

uint32_t tact_pressed_by(const struct tact_frame *frame, tact_context context, const char *action)
{
	return look_up(frame, context, action).change->device;
}

bool tact_next_edge(const struct tact_frame *frame, tact_context context, const char *action,
		    struct tact_edge *edge)
{
	if (!(frame->status.capture & TACT_CAPTURE_EDGES) && !frame->retained)
		((struct tact_frame *)frame)->edges_were_missed = true;
	while (edge->position < frame->edge_count) {
		const struct wire_edge *next = &frame->edges[edge->position++].edge;
		const char *name =
			next->context == context.id ? frame_edge_action(frame, next) : NULL;

		if (!name || (action && strcmp(name, action) != 0))
			continue;
		*edge = (struct tact_edge){
			.action = name,
			.time_us = next->time_us,
			.phase = next->phase,
			.device = next->device,
			.value = next->value,
			.position = edge->position,
		};
		return true;
	}
	return false;
}

uint32_t tact_repeats(const struct tact_frame *frame, tact_context context, const char *action)
{
	return tact_action(frame, context, action).repeats;
}

float tact_hold_progress(const struct tact_frame *frame, tact_context context, const char *action)
{
	const struct frame_context *found = frame_find_context(frame, context.id);
	int number = found ? names_find(&found->table->names, action) : -1;

	for (size_t i = 0; number >= 0 && i < frame->hold_count; i++) {
		const struct running_hold *hold = &frame->holds[i];

		if (hold->context != context.id || hold->action != (uint32_t)number ||
		    hold->end_us <= hold->start_us)
			continue;

		uint64_t now_us = CLAMP(frame->info.time_us, hold->start_us, hold->end_us);

		return (float)(now_us - hold->start_us) / (float)(hold->end_us - hold->start_us);
	}
	return tact_held(frame, context, action);
}

/* ---- Pointers, players, text and records ----------------------------------------------------- */

static uint32_t no_text[1];
static const struct frame_context unknown_context = { .is_hidden = true, .text = no_text };

static const struct frame_context *context_or_whole(const struct tact_frame *frame,
						    tact_context context)
{
	if (!context.id)
		return &frame->whole;

	const struct frame_context *found = frame_find_context(frame, context.id);

	return found ? found : &unknown_context;
}

HOT struct tact_pointer tact_pointer(const struct tact_frame *frame, tact_context context)
{
	const struct frame_context *found = context_or_whole(frame, context);
	struct pointer_change change =
		pointer_set_get(&frame->pointers, found->player, frame_context_is_host(found));

	if (found->is_hidden)
		fold_restart_pointer(&change);
	if (UNLIKELY(found->has_share))
		pointer_add_balance(&change, found->share->balance);
	return fold_read_pointer(&change);
}

bool tact_pointer_blocked(const struct tact_frame *frame)
{
	return frame->players.blocked & 1;
}

bool tact_context_pointer_blocked(const struct tact_frame *frame, tact_context context)
{
	return frame->players.blocked >> context_or_whole(frame, context)->player & 1;
}

const struct tact_contact *tact_contact(const struct tact_frame *frame, size_t index)
{
	return index < frame->contact_count ? &frame->contacts[index] : NULL;
}

const struct tact_finger *tact_touchpad_finger(const struct tact_frame *frame, tact_context context,
					       size_t index)
{
	const struct frame_context *found =
		context.id ? frame_find_context(frame, context.id) : &frame->whole;

	for (size_t i = 0; found && !found->is_hidden && i < frame->finger_count; i++)
		if (hears_player(found->player, found->flags, frame->fingers[i].player) &&
		    index-- == 0)
			return &frame->fingers[i];
	return NULL;
}

uint32_t tact_player_state(const struct tact_frame *frame, uint32_t player)
{
	const struct presence *presence = &frame->presence;

	if (player < 1 || player > TACT_MAX_PLAYERS)
		return 0;
	return (presence->has_device >> player & 1 ? TACT_PLAYER_HAS_DEVICE : 0U) |
	       (presence->lost >> player & 1 ? TACT_PLAYER_LOST_DEVICE : 0U) |
	       (presence->regained >> player & 1 ? TACT_PLAYER_REGAINED_DEVICE : 0U) |
	       (presence->missing[player] ? TACT_PLAYER_MISSING_DEVICE : 0U);
}

struct tact_frame_info tact_frame_info(const struct tact_frame *frame)
{
	return frame->info;
}

bool tact_idle(const struct tact_frame *frame)
{
	return frame->status.idle;
}

enum tact_device_kind tact_last_used(const struct tact_frame *frame)
{
	return frame->status.last_used;
}

static struct used_device last_used_by(const struct tact_frame *frame, tact_context context)
{
	const struct frame_context *found = context_or_whole(frame, context);
	struct used_device last = { 0 };

	for (uint32_t player = 0; player <= TACT_MAX_PLAYERS; player++)
		if (frame->players.used[player].order > last.order &&
		    hears_player(found->player, found->flags, player))
			last = frame->players.used[player];
	return found == &unknown_context ? (struct used_device){ 0 } : last;
}

enum tact_device_kind tact_context_last_used(const struct tact_frame *frame, tact_context context)
{
	return last_used_by(frame, context).kind;
}

uint32_t tact_context_last_device(const struct tact_frame *frame, tact_context context)
{
	return last_used_by(frame, context).device;
}

bool tact_has_keyboard(const struct tact_frame *frame, tact_lease lease)
{
	for (size_t i = 0; lease.id && i < TACT_MAX_PLAYERS; i++)
		if (lease.id == frame->status.editor_epochs[i])
			return true;
	return lease.id && lease.id == frame->status.keyboard_epoch;
}

const uint32_t *tact_text(const struct tact_frame *frame, tact_context context, size_t *length)
{
	const struct frame_context *found = context_or_whole(frame, context);

	*length = found->text_length;
	return found->text;
}

bool tact_typed(const struct tact_frame *frame, tact_context context, uint32_t key)
{
	const struct frame_context *found = context_or_whole(frame, context);

	if (found->has_share)
		return key < TACT_REL && found->share->typed[key / 64] >> key % 64 & 1;
	for (size_t i = 0; i < frame->typed_count; i++)
		if (frame->typed[i].key == key &&
		    frame_context_hears_typed(found, &frame->typed[i]))
			return true;
	return false;
}

size_t tact_to_utf8(const uint32_t *text, size_t length, char *buffer, size_t size)
{
	size_t needed = 0, written = 0;

	for (size_t i = 0; i < length; i++) {
		char bytes[4];
		size_t count = utf8_encode(text[i], bytes);

		needed += count;
		if (needed < size) {
			memcpy(buffer + written, bytes, count);
			written = needed;
		}
	}
	if (size)
		buffer[written] = '\0';
	return needed;
}

const struct tact_record *tact_next_record(const struct tact_frame *frame,
					   const struct tact_record *after)
{
	const struct tact_record *next = after ? after + 1 : frame->records;

	return next < frame->records + frame->record_count ? next : NULL;
}

const struct tact_record *tact_next_lease_record(const struct tact_frame *frame, tact_lease lease,
						 const struct tact_record *after)
{
	do
		after = tact_next_record(frame, after);
	while (after && (!lease.id || after->epoch != lease.id));
	return after;
}

enum tact_listen_state tact_heard(const struct tact_frame *frame, tact_lease listener,
				  char binding[TACT_BINDING_SIZE])
{
	const struct entry_heard *heard = &frame->heard[listener_id_player(listener.id)];
	struct binding result = { heard->chord, heard->scale };

	binding[0] = '\0';
	if (listener.id > heard->listener)
		return TACT_LISTEN_WAITING;
	if (listener.id < heard->listener || heard->state != TACT_LISTEN_HEARD)
		return TACT_LISTEN_CANCELLED;
	memcpy(result.models, heard->models, sizeof(result.models));
	return binding_format(&result, binding) ? TACT_LISTEN_HEARD : TACT_LISTEN_CANCELLED;
}

static int compare_scan(const void *record, const void *scan)
{
	size_t wanted = *(const size_t *)record, place = ((const struct frame_scan *)scan)->record;

	return (wanted > place) - (wanted < place);
}

int tact_scan_text(const struct tact_frame *frame, const struct tact_record *scan, char *buffer,
		   size_t size)
{
	size_t place = ((uintptr_t)scan - (uintptr_t)frame->records) / sizeof(*scan);
	const struct frame_scan *found =
		bsearch(&place, frame->scans, frame->scan_count, sizeof(*found), compare_scan);

	if (!found)
		return fail(-EINVAL, "that record is not one of this frame's scans");
	if (size <= found->length)
		return fail(-ENOSPC, "the scan needs a buffer of %zu bytes", found->length + 1);
	memcpy(buffer, frame->scan_text + found->offset, found->length);
	buffer[found->length] = '\0';
	return (int)found->length;
}

/* ---- Reserved chords ------------------------------------------------------------------------- */

uint32_t tact_reserved(const struct tact_frame *frame, tact_lease reservation)
{
	for (size_t i = 0; i < frame->fired_count; i++)
		if (frame->fired[i].id == reservation.id)
			return frame->fired[i].count;
	return 0;
}

const struct tact_firing *tact_reserved_firing(const struct tact_frame *frame, size_t index)
{
	return index < frame->firing_count ? &frame->firings[index] : NULL;
}

bool tact_reserved_gap(const struct tact_frame *frame, uint64_t *from_us, uint64_t *until_us)
{
	*from_us = frame->gap.start_us;
	*until_us = frame->gap.end_us;
	return frame->gap.end_us;
}
