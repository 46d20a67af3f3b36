#include "tactctl/run/forward.h"

#include "tactctl/base/cli.h"
#include "tactctl/run/profile.h"

static bool comes_as_action(const struct forwarder *forwarder, const struct tact_record *record,
			    uint32_t control)
{
	const struct wiring *wiring = &forwarder->wiring;

	return control_is_pad_button(control) ||
	       (pass_through_has(wiring->profile, control) &&
		record->player <= wiring->outputs->players &&
		!machine_device(wiring->machine, record->device).is_text_only);
}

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
	output_set_button(held->output, held->output_control, false);
	array_remove(forwarder->held, &forwarder->held_count, (size_t)(held - forwarder->held),
		     sizeof(*held));
	for (size_t i = 0; i < forwarder->held_count; i++)
		is_retyping |= forwarder->held[i].is_retyped;
	if (!is_retyping)
		retyper_rest(&forwarder->retyper);
}

static void press(struct forwarder *forwarder, const struct tact_record *record, uint16_t control,
		  bool is_retyped)
{
	struct output *output = wiring_output_of(&forwarder->wiring, record->device, control);

	if (!output || forwarder->held_count == MAX_HELD_BUTTONS)
		return;
	output_set_button(output, control, true);
	forwarder->held[forwarder->held_count++] =
		(struct held_button){ record->device, record->control, output, control,
				      is_retyped };
}

static void forward_button(struct forwarder *forwarder, const struct tact_record *record)
{
	if (record->phase != TACT_PHASE_PRESS)
		release(forwarder, record);
	else if (!comes_as_action(forwarder, record, record->control))
		press(forwarder, record, (uint16_t)record->control, false);
}

static void repeat_key(struct forwarder *forwarder, const struct tact_record *record)
{
	const struct held_button *held = find_held(forwarder, record);
	struct output *keyboard = forwarder->wiring.outputs->keyboard;
	uint16_t key = held ? held->output_control : (uint16_t)record->control;

	if (keyboard->levels[key] > 0)
		output_add_step(keyboard, (struct step){ STEP_REPEAT, key });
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
static void press_with_cancelled_modifiers(struct forwarder *forwarder,
					   const struct tact_record *record)
{
	struct output *keyboard = forwarder->wiring.outputs->keyboard;

	for (size_t i = 0; i < LENGTH(modifier_keys); i++) {
		if (!(record->modifiers & modifier_flags[i]))
			forwarder->cancelled_modifiers &= (uint8_t) ~(1U << i);
		if (forwarder->cancelled_modifiers >> i & 1)
			output_set_button(keyboard, modifier_keys[i], true);
	}
	forward_button(forwarder, record);
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		if (forwarder->cancelled_modifiers >> i & 1)
			output_set_button(keyboard, modifier_keys[i], false);
}

static void forward_key(struct forwarder *forwarder, const struct tact_record *record)
{
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		if (record->phase == TACT_PHASE_CANCEL && record->control == modifier_keys[i] &&
		    find_held(forwarder, record))
			forwarder->cancelled_modifiers |= (uint8_t)(1U << i);
	forwarder->last_key = *record;
	forwarder->retypes_last_key =
		record->phase == TACT_PHASE_PRESS && forwarder->retyper.finder &&
		machine_device(forwarder->wiring.machine, record->device).is_retyped &&
		!comes_as_action(forwarder, record, record->control);
	if (record->phase == TACT_PHASE_REPEAT)
		repeat_key(forwarder, record);
	else if (forwarder->retypes_last_key)
		press(forwarder, record, retype_key(&forwarder->retyper, record), true);
	else if (record->phase == TACT_PHASE_PRESS)
		press_with_cancelled_modifiers(forwarder, record);
	else
		forward_button(forwarder, record);
}

/* A character is held for as long as the key that made it. One that no key made is a tap. */
static void forward_text(struct forwarder *forwarder, const struct tact_record *record)
{
	const struct tact_record *key = &forwarder->last_key;
	bool has_key = key->device == record->device && key->time_us == record->time_us;
	const struct tact_record *source = has_key ? key : record;

	if (has_key ? !forwarder->retypes_last_key :
		      !retyper_use_layout(&forwarder->retyper, &forwarder->wiring.machine->layout))
		return;
	release(forwarder, source);
	press(forwarder, source, retype_character(&forwarder->retyper, record->codepoint), true);
	if (!has_key)
		release(forwarder, source);
}

static void forward_scan(struct forwarder *forwarder, const struct tact_record *record)
{
	char text[TACT_MAX_SCAN + 1];

	if (tact_scan_text(forwarder->frame, record, text, sizeof(text)) > 0 &&
	    retyper_use_layout(&forwarder->retyper, &forwarder->wiring.machine->layout))
		retype_scan(&forwarder->retyper, text);
}

static void move(struct forwarder *forwarder, const struct tact_record *record, uint32_t control,
		 float delta)
{
	if (delta != 0 && mouse_shape.has(control) && !comes_as_action(forwarder, record, control))
		output_add_step(forwarder->wiring.outputs->mouse,
				(struct step){ STEP_DELTA, (uint16_t)control, delta });
}

static void warn_once(bool *warned, const char *text)
{
	if (!*warned)
		cli_note("warning: %s", text);
	*warned = true;
}

static void forward_pointer(struct forwarder *forwarder, const struct tact_record *record)
{
	bool is_absolute = record->dx == 0 && record->dy == 0 &&
			   record->kind != TACT_DEVICE_MOUSE &&
			   record->kind != TACT_DEVICE_TOUCHPAD;
	struct output *pointer =
		outputs_find(forwarder->wiring.outputs, &pointer_shape, record->player);

	move(forwarder, record, TACT_REL + REL_X, record->dx);
	move(forwarder, record, TACT_REL + REL_Y, record->dy);
	if (is_absolute && pointer)
		output_add_step(pointer,
				(struct step){ STEP_POSITION, .x = record->x, .y = record->y });
	else if (record->kind == TACT_DEVICE_TABLET)
		warn_once(&forwarder->warned_of_pointer,
			  "a gun or a pen has no virtual device; plug it in before the start");
}

static void forward_scroll(struct forwarder *forwarder, const struct tact_record *record)
{
	move(forwarder, record, TACT_REL + REL_HWHEEL, record->dx);
	move(forwarder, record, TACT_REL + REL_WHEEL, record->dy);
}

static void forward_dial(struct forwarder *forwarder, const struct tact_record *record)
{
	if (control_is_relative(record->control))
		move(forwarder, record, record->control, record->value);
}

static void forward_touch(struct forwarder *forwarder, const struct tact_record *record)
{
	struct output *screen = forwarder->wiring.outputs->touchscreen;
	bool is_press = record->phase == TACT_PHASE_PRESS,
	     is_move = record->phase == TACT_PHASE_MOVE;
	size_t slot = 0;

	while (slot < TACT_MAX_CONTACTS &&
	       forwarder->fingers[slot] != (is_press ? 0 : record->contact))
		slot++;
	if (!screen)
		warn_once(&forwarder->warned_of_touch,
			  "the program has no touchscreen, since there was none at its start; "
			  "--touch always gives it one");
	if (!screen || slot == TACT_MAX_CONTACTS)
		return;
	forwarder->fingers[slot] = is_press || is_move ? record->contact : 0;
	output_add_step(screen, (struct step){ is_move ? STEP_POSITION : STEP_BUTTON,
					       FINGER_CONTROL(slot), is_press, record->x, record->y,
					       record->phase == TACT_PHASE_CANCEL });
}

static void (*const forwarders[])(struct forwarder *, const struct tact_record *) = {
	[TACT_RECORD_KEY] = forward_key,       [TACT_RECORD_TEXT] = forward_text,
	[TACT_RECORD_BUTTON] = forward_button, [TACT_RECORD_POINTER] = forward_pointer,
	[TACT_RECORD_SCROLL] = forward_scroll, [TACT_RECORD_TOUCH] = forward_touch,
	[TACT_RECORD_AXIS] = forward_dial,     [TACT_RECORD_SCAN] = forward_scan,
};

void forward_frame(struct forwarder *forwarder, const struct tact_frame *frame)
{
	forwarder->frame = frame;
	wiring_begin_frame(&forwarder->wiring, frame);
	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));) {
		wiring_apply_edges_before(&forwarder->wiring, frame, record);
		if (record->type < LENGTH(forwarders) && forwarders[record->type])
			forwarders[record->type](forwarder, record);
	}
	wiring_end_frame(&forwarder->wiring, frame);
}

void forward_reset(struct forwarder *forwarder, uint64_t now_us)
{
	retyper_rest(&forwarder->retyper);
	forwarder->held_count = forwarder->cancelled_modifiers = 0;
	memset(forwarder->fingers, 0, sizeof(forwarder->fingers));
	wiring_reset(&forwarder->wiring);
	outputs_reset(forwarder->wiring.outputs, now_us);
}
