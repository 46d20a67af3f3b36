#include "tactctl/run/forward.h"

#include <math.h>

#include "common/clock.h"
#include "common/utf8.h"
#include "libclient/api/connection.h"
#include "tactctl/run/joystick.h"

static void add(struct output *output, const struct tact_record *record, struct change change)
{
	change.source = record->device;
	change.time_us = record->time_us;
	if (output)
		output_add(output, change);
}

static struct output *find_output(const struct forwarder *forwarder, const struct shape *shape,
				  const struct tact_record *record)
{
	return outputs_find(forwarder->wiring.outputs, shape, record->player);
}

static struct real_device device_of(const struct forwarder *forwarder,
				    const struct tact_record *record)
{
	return machine_device(forwarder->wiring.machine, record->device);
}

/* ---- Buttons ---- */

static struct held_button *find_held(struct forwarder *forwarder, const struct tact_record *record)
{
	for (size_t i = 0; i < forwarder->held_count; i++)
		if (forwarder->held[i].device == record->device &&
		    forwarder->held[i].control == record->control)
			return &forwarder->held[i];
	return NULL;
}

static void release(struct forwarder *forwarder, const struct tact_record *record)
{
	struct held_button *held = find_held(forwarder, record);
	bool is_retyping = false;

	if (!held)
		return;
	/* A pen or a panel that is only a pointer has no cancel, so it leaves what it would click. */
	if (record->phase == TACT_PHASE_CANCEL && held->output->shape == &pointer_shape &&
	    !(device_of(forwarder, record).flags & TACT_DEVICE_IS_GUN))
		add(held->output, record,
		    (struct change){ CHANGE_POSITION, .x = POSITION_RANGE - 1,
				     .y = POSITION_RANGE - 1 });
	add(held->output, record, (struct change){ CHANGE_BUTTON, held->output_control, 0 });
	array_remove(forwarder->held, &forwarder->held_count, (size_t)(held - forwarder->held),
		     sizeof(*held));
	for (size_t i = 0; i < forwarder->held_count; i++)
		is_retyping |= forwarder->held[i].is_retyped;
	if (!is_retyping)
		retyper_rest(&forwarder->retyper, record);
}

/* The copy of the record's own device, if that has its control. Most such come as actions. */
static struct output *find_joystick(const struct forwarder *forwarder,
				    const struct tact_record *record)
{
	const struct outputs *outputs = forwarder->wiring.outputs;

	for (size_t i = 0; record->kind == TACT_DEVICE_JOYSTICK && i < outputs->count; i++) {
		const struct joystick *joystick = outputs->all[i]->joystick;

		if (joystick && joystick->device.id == record->device &&
		    joystick_has(joystick, record->control))
			return outputs->all[i];
	}
	return NULL;
}

/* Where a real device's button goes, and as which, or NULL. A panel's click is its touch. */
static struct output *route(const struct forwarder *forwarder, const struct tact_record *record,
			    uint16_t *control)
{
	struct output *joystick = find_joystick(forwarder, record);

	if (joystick)
		return joystick;
	if (record->kind == TACT_DEVICE_TOUCHSCREEN && *control == BTN_LEFT)
		return NULL;
	if (*control == TACT_PAD_TOUCHPAD)
		*control = BTN_LEFT;
	if (*control == BTN_STYLUS || *control == BTN_STYLUS2)
		*control = *control == BTN_STYLUS ? BTN_MIDDLE : BTN_RIGHT;
	if (record->kind == TACT_DEVICE_TABLET && pointer_shape.has(*control))
		return find_output(forwarder, &pointer_shape, record);
	if (control_is_key(*control) && control_class(*control) == CLASS_PAD &&
	    (device_kind_is_pad(record->kind) || !mouse_shape.has(*control))) {
		struct output *pad = find_output(forwarder, &pad_shape, record);

		*control = pad ? pad_spare_button(pad->spares, *control) : 0;
		return pad;
	}
	return outputs_for(forwarder->wiring.outputs, *control, record->player);
}

static void press(struct forwarder *forwarder, const struct tact_record *record, uint16_t control,
		  bool is_retyped)
{
	struct output *output = route(forwarder, record, &control);

	if (!output && record->kind != TACT_DEVICE_TOUCHSCREEN)
		connection_tell(
			forwarder->wiring.tact, record->control,
			"has no virtual device for that control and player; a profile can bind it to another");
	if (!output || forwarder->held_count == MAX_HELD_BUTTONS)
		return;
	add(output, record, (struct change){ CHANGE_BUTTON, control, 1 });
	forwarder->held[forwarder->held_count++] =
		(struct held_button){ record->device, record->control, output, control,
				      is_retyped };
}

static void forward_button(struct forwarder *forwarder, const struct tact_record *record)
{
	if (record->phase != TACT_PHASE_PRESS)
		release(forwarder, record);
	else if (!(record->flags & TACT_RECORD_CONSUMED))
		press(forwarder, record, (uint16_t)record->control, false);
}

/* ---- Keys and text ---- */

static void set_key(const struct forwarder *forwarder, const struct tact_record *record,
		    uint16_t key, bool down)
{
	add(forwarder->wiring.outputs->keyboard, record,
	    (struct change){ CHANGE_BUTTON, key, down });
}

/*
 * A program starts with no lock, and does not hear those that change while it lacks the seat. So a lock's
 * key is tapped for it, ahead of the first key that the lock would change.
 */
static void follow_locks(struct forwarder *forwarder, const struct tact_record *press)
{
	bool is_keypad = press->keysym >= XKB_KEY_KP_Space && press->keysym <= XKB_KEY_KP_Equal;
	const struct {
		uint16_t modifier, key;
		bool is_toggled, matters;
	} locks[] = {
		{ TACT_MOD_NUM_LOCK, KEY_NUMLOCK, press->keysym == XKB_KEY_Num_Lock, is_keypad },
		{ TACT_MOD_CAPS_LOCK, KEY_CAPSLOCK, press->keysym == XKB_KEY_Caps_Lock,
		  xkb_keysym_to_upper(press->keysym) != xkb_keysym_to_lower(press->keysym) },
	};

	for (size_t i = 0; i < LENGTH(locks); i++) {
		uint16_t modifier = locks[i].modifier;

		if (!locks[i].is_toggled && !locks[i].matters)
			continue;
		if ((press->modifiers ^ forwarder->locks) & ~forwarder->checked_locks & modifier) {
			set_key(forwarder, press, locks[i].key, true);
			set_key(forwarder, press, locks[i].key, false);
			forwarder->locks ^= modifier;
		}
		forwarder->checked_locks |= modifier;
		forwarder->locks ^= locks[i].is_toggled ? modifier : 0;
	}
}

/* The TACT_MOD_* that each of modifier_keys[] may set. */
static const uint16_t modifier_flags[] = {
	TACT_MOD_SHIFT, TACT_MOD_SHIFT, TACT_MOD_CTRL,
	TACT_MOD_CTRL,	TACT_MOD_ALT,	TACT_MOD_ALT | TACT_MOD_ALTGR,
	TACT_MOD_SUPER, TACT_MOD_SUPER,
};

/*
 * A modifier that is held through a restart of the daemon is cancelled, and has no further record.
 * It still counts in those of other keys, so it is pressed around each of them.
 */
static void press_key(struct forwarder *forwarder, const struct tact_record *record)
{
	follow_locks(forwarder, record);
	for (size_t i = 0; i < LENGTH(modifier_keys); i++) {
		if (!(record->modifiers & modifier_flags[i]))
			forwarder->cancelled_modifiers &= (uint8_t) ~(1U << i);
		if (forwarder->cancelled_modifiers >> i & 1)
			set_key(forwarder, record, modifier_keys[i], true);
	}
	forward_button(forwarder, record);
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		if (forwarder->cancelled_modifiers >> i & 1)
			set_key(forwarder, record, modifier_keys[i], false);
}

static void forward_key(struct forwarder *forwarder, const struct tact_record *record)
{
	const struct held_button *held = find_held(forwarder, record);

	for (size_t i = 0; held && i < LENGTH(modifier_keys); i++)
		if (record->phase == TACT_PHASE_CANCEL && record->control == modifier_keys[i])
			forwarder->cancelled_modifiers |= (uint8_t)(1U << i);
	forwarder->last_key = *record;
	forwarder->retypes_last_key = record->phase == TACT_PHASE_PRESS &&
				      device_of(forwarder, record).is_retyped &&
				      !(record->flags & TACT_RECORD_CONSUMED);
	if (record->phase == TACT_PHASE_REPEAT && held)
		add(held->output, record, (struct change){ CHANGE_REPEAT, held->output_control });
	else if (forwarder->retypes_last_key)
		press(forwarder, record, retype_key(&forwarder->retyper, record), true);
	else if (record->phase == TACT_PHASE_PRESS)
		press_key(forwarder, record);
	else if (record->phase != TACT_PHASE_REPEAT)
		release(forwarder, record);
}

static void type(struct forwarder *forwarder, const struct tact_record *record, const char *text)
{
	struct change change = { CHANGE_TEXT, .source = record->device, .time_us = record->time_us,
				 .text = strdup(text) };

	if (change.text)
		output_add(forwarder->wiring.outputs->keyboard, change);
}

/* A character is held for as long as the key that made it. One that no hand made is typed out. */
static void forward_text(struct forwarder *forwarder, const struct tact_record *record)
{
	const struct tact_record *key = &forwarder->last_key;
	bool has_key = key->device == record->device && key->time_us == record->time_us;
	char text[5] = "";

	if (has_key && !forwarder->retypes_last_key)
		return;
	if (has_key && !device_of(forwarder, record).is_text_only) {
		release(forwarder, key);
		press(forwarder, key, retype_character(&forwarder->retyper, key, record->codepoint),
		      true);
		return;
	}
	utf8_encode(record->codepoint, text);
	type(forwarder, record, text);
}

static void forward_scan(struct forwarder *forwarder, const struct tact_record *record)
{
	char text[TACT_MAX_SCAN + 2];
	int length = tact_scan_text(forwarder->frame, record, text, sizeof(text));

	if (length <= 0)
		return;
	memcpy(text + length, "\r", 2);
	type(forwarder, record, text);
}

/* ---- Motion, touch and sensors ---- */

static void move(struct forwarder *forwarder, const struct tact_record *record, uint32_t control,
		 float delta)
{
	const struct wiring *wiring = &forwarder->wiring;
	bool comes_as_action = profile_may_take_motion(wiring->profile, control) &&
			       record->player <= wiring->outputs->players &&
			       !device_of(forwarder, record).is_text_only;

	if (delta != 0 && mouse_shape.has(control) && !comes_as_action)
		add(find_output(forwarder, &mouse_shape, record), record,
		    (struct change){ CHANGE_DELTA, (uint16_t)control, delta });
}

static void forward_pointer(struct forwarder *forwarder, const struct tact_record *record)
{
	move(forwarder, record, TACT_REL + REL_X, record->dx);
	move(forwarder, record, TACT_REL + REL_Y, record->dy);
	if (record->kind == TACT_DEVICE_TABLET && record->dx == 0 && record->dy == 0)
		add(find_output(forwarder, &pointer_shape, record), record,
		    (struct change){ CHANGE_POSITION, .x = record->x, .y = record->y });
}

static void forward_scroll(struct forwarder *forwarder, const struct tact_record *record)
{
	move(forwarder, record, TACT_REL + REL_HWHEEL, record->dx);
	move(forwarder, record, TACT_REL + REL_WHEEL, record->dy);
}

/* A dial, a gun's hat, or an axis of one of two like sticks. */
static void forward_axis(struct forwarder *forwarder, const struct tact_record *record)
{
	struct output *output = find_joystick(forwarder, record);
	uint16_t control = (uint16_t)record->control;

	if (control_is_relative(control))
		move(forwarder, record, control, record->value);
	else if (output && output->joystick->has_twin)
		add(output, record,
		    joystick_is_hat(output->joystick, control) ?
			    (struct change){ CHANGE_AXIS, control, record->value } :
			    (struct change){ CHANGE_RAW_AXIS, control,
					     (float)joystick_position(
						     output->joystick, control,
						     !tact_frame_info(forwarder->frame).focused) });
	else if (record->kind == TACT_DEVICE_TABLET && pointer_shape.has(record->control))
		add(find_output(forwarder, &pointer_shape, record), record,
		    (struct change){ CHANGE_AXIS, (uint16_t)record->control, record->value });
}

static void forward_touch(struct forwarder *forwarder, const struct tact_record *record)
{
	bool is_press = record->phase == TACT_PHASE_PRESS,
	     is_move = record->phase == TACT_PHASE_MOVE;
	size_t slot = 0;

	while (slot < TACT_MAX_CONTACTS &&
	       forwarder->fingers[slot].contact != (is_press ? 0 : record->contact))
		slot++;
	if (slot == TACT_MAX_CONTACTS)
		return;
	forwarder->fingers[slot].contact = is_press || is_move ? record->contact : 0;
	forwarder->fingers[slot].device = record->device;
	add(find_output(forwarder, &touchscreen_shape, record), record,
	    (struct change){ is_move ? CHANGE_POSITION : CHANGE_BUTTON, FINGER_CONTROL(slot),
			     is_press, record->x, record->y, record->phase == TACT_PHASE_CANCEL });
}

/* A pad's two sensors have a record each for one sample, and the last of them ends the report. */
static void forward_sample(struct forwarder *forwarder, const struct tact_record *record)
{
	struct output *motion = find_output(forwarder, &motion_shape, record);
	const struct tact_record *next = tact_next_record(forwarder->frame, record);

	if (!motion)
		return;
	motion_add_sample(&motion->writer, record);
	if (next && next->device == record->device && next->time_us == record->time_us &&
	    record->type == TACT_RECORD_GYRO && next->type == TACT_RECORD_ACCELEROMETER)
		return;
	motion_end_sample(&motion->writer, record);
	output_write_report(motion);
}

/* ---- A whole frame ---- */

static void (*const forwarders[])(struct forwarder *, const struct tact_record *) = {
	[TACT_RECORD_KEY] = forward_key,       [TACT_RECORD_TEXT] = forward_text,
	[TACT_RECORD_BUTTON] = forward_button, [TACT_RECORD_POINTER] = forward_pointer,
	[TACT_RECORD_SCROLL] = forward_scroll, [TACT_RECORD_TOUCH] = forward_touch,
	[TACT_RECORD_AXIS] = forward_axis,     [TACT_RECORD_SCAN] = forward_scan,
	[TACT_RECORD_GYRO] = forward_sample,   [TACT_RECORD_ACCELEROMETER] = forward_sample,
};

void forward_frame(struct forwarder *forwarder, const struct tact_frame *frame)
{
	forwarder->frame = frame;
	wiring_begin_frame(&forwarder->wiring, frame);
	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));) {
		wiring_apply_edges_before(&forwarder->wiring, frame, record);
		if (record->type < LENGTH(forwarders) && forwarders[record->type])
			forwarders[record->type](forwarder, record);
		forwarder->has_input |=
			record->phase == TACT_PHASE_PRESS || record->type == TACT_RECORD_SCAN;
	}
	wiring_end_frame(&forwarder->wiring, frame);
}

void forward_let_go(struct forwarder *forwarder)
{
	struct tact_record cancel = { clock_now_us(), .phase = TACT_PHASE_CANCEL };

	while (forwarder->held_count) {
		cancel.device = forwarder->held[forwarder->held_count - 1].device;
		cancel.control = forwarder->held[forwarder->held_count - 1].control;
		release(forwarder, &cancel);
	}
	for (size_t slot = 0; slot < TACT_MAX_CONTACTS; slot++) {
		cancel.device = forwarder->fingers[slot].device;
		cancel.contact = forwarder->fingers[slot].contact;
		if (cancel.contact)
			forward_touch(forwarder, &cancel);
	}
	retyper_rest(&forwarder->retyper, &cancel);
	forwarder->cancelled_modifiers = 0;
	forwarder->checked_locks = 0;
	wiring_let_go(&forwarder->wiring);
}
