#include "daemon/core/keyboard.h"

#include "common/utf8.h"
#include "daemon/core/device.h"
#include "daemon/core/idle.h"
#include "daemon/core/poll.h"
#include "daemon/core/record.h"

/* A repeat noticed this late means that the process was stalled, and it does not catch up. */
#define STALL_US (100 * US_PER_MS)

static bool is_key(const struct press *press)
{
	return control_class(press->control) == CLASS_KEYBOARD;
}

static void show_leds(struct core *core, const struct device *device)
{
	core_emit(core, (struct effect){ EFFECT_LEDS, device->info.public.id,
					 typist_leds(device->typist) });
}

static void update_modifiers(struct core *core, const struct press *press, bool down)
{
	struct typist *typist = press->device->typist;

	if (!is_key(press) || !typist_update(typist, press->control, down))
		return;
	for (size_t i = 0; i < core->device_count; i++)
		if (core->devices[i]->typist == typist)
			show_leds(core, core->devices[i]);
}

void keyboard_attach(struct core *core, struct device *device)
{
	uint32_t number = device->info.layout;

	device->typist = &core->typists[number];
	if (device->info.options & DEVICE_OWN_MODIFIERS) {
		device->typist = &device->own_typist;
		typist_init(device->typist, &core->layouts[number]);
	}
	for (const struct press *press = device->presses; press; press = press->next)
		update_modifiers(core, press, true);
	show_leds(core, device);
}

void keyboard_detach(struct core *core, struct device *device)
{
	for (const struct press *press = device->presses; press; press = press->next)
		update_modifiers(core, press, false);
	typist_finish(&device->own_typist);
}

static void drop_layout(struct core *core, size_t number)
{
	typist_finish(&core->typists[number]);
	xkb_keymap_unref(core->layouts[number].keymap);
	xkb_compose_table_unref(core->layouts[number].compose);
}

void keyboard_set_layout(struct core *core, uint32_t number, const struct layout *layout)
{
	drop_layout(core, number);
	core->layouts[number] = *layout;
	xkb_keymap_ref(layout->keymap);
	if (layout->compose)
		xkb_compose_table_ref(layout->compose);
	typist_init(&core->typists[number], layout);

	for (size_t i = 0; i < core->device_count; i++) {
		if (core->devices[i]->info.layout == number) {
			typist_finish(&core->devices[i]->own_typist);
			keyboard_attach(core, core->devices[i]);
		}
	}
	if (number == 0)
		FOR_EACH_CLIENT(core, LIST_ALL, client)
			poll_open(client)->labels_changed = true;
}

void keyboard_finish(struct core *core)
{
	for (size_t number = 0; number < MAX_LAYOUTS; number++)
		drop_layout(core, number);
}

static void add_text(struct core *core, const struct device *device, uint32_t codepoint)
{
	struct tact_record record = record_stamp(core, device, TACT_RECORD_TEXT, CLASS_KEYBOARD);

	record.codepoint = codepoint;
	if (unicode_is_printable(codepoint))
		record_add(core, record);
}

void keyboard_commit(struct core *core, const struct device *device, uint32_t codepoint)
{
	device_used(core, device);
	if (core->holder && !core->holder->listener.active)
		add_text(core, device, codepoint);
}

static void add_typed(struct core *core, const struct press *press)
{
	struct poll *poll = poll_touch(core->holder);
	uint32_t players = 1U << press->stamp.player;
	struct typed_key typed = {
		.key = press->control,
		.game_players = press->stamp.flags & TACT_RECORD_HOST ? 0 : players,
		.host_players = players,
	};
	struct typed_key *list =
		array_grow(poll->typed, poll->typed_count, &poll->typed_capacity, sizeof(typed));

	if (list) {
		poll->typed = list;
		poll->typed_count = typed_merge(list, poll->typed_count, typed);
	}
	core->edged = true;
}

static void type(struct core *core, const struct press *press, bool repeat)
{
	char text[MAX_KEY_TEXT];

	add_typed(core, press);
	if (press->device->info.options & DEVICE_OWN_TEXT)
		return;

	/* Most presses are in play, where text would only delay them. */
	if (!(core->holder->state.capture & TACT_CAPTURE_TEXT)) {
		typist_forget_dead_keys(press->device->typist);
		return;
	}
	typist_type(press->device->typist, press->control, repeat, text);
	for (const char *rest = text; *rest;)
		add_text(core, press->device, utf8_next(&rest));
}

static void schedule_repeat(struct core *core)
{
	core->timers_us[TIMER_REPEAT] = NEVER;
	for (size_t i = 0; i < core->device_count; i++)
		if (core->devices[i]->repeating)
			core_wake_by(core, TIMER_REPEAT, core->devices[i]->repeat_us);
}

void keyboard_press(struct core *core, struct press *press)
{
	struct device *device = press->device;

	if (is_key(press) && press->heard) {
		type(core, press, false);
		if (device->info.repeat_hz && typist_repeats(device->typist, press->control)) {
			device->repeating = press;
			device->repeat_us = core->now_us + device->info.repeat_delay_ms * US_PER_MS;
			schedule_repeat(core);
		}
	}
	update_modifiers(core, press, true);
}

void keyboard_release(struct core *core, const struct press *press)
{
	update_modifiers(core, press, false);
	if (press->device->repeating == press) {
		press->device->repeating = NULL;
		schedule_repeat(core);
	}
}

void keyboard_repeat(struct core *core)
{
	uint64_t from_us =
		core->target_us - core->now_us > STALL_US ? core->target_us : core->now_us;

	for (size_t i = 0; i < core->device_count; i++) {
		struct device *device = core->devices[i];

		if (!device->info.repeat_hz)
			device->repeating = NULL;
		if (!device->repeating || device->repeat_us > core->now_us)
			continue;
		idle_end(core);
		record_repeat(core, device->repeating);
		type(core, device->repeating, true);
		device->repeat_us = from_us + US_PER_S / device->info.repeat_hz;
	}
	schedule_repeat(core);
}

void keyboard_interrupt(struct core *core)
{
	for (size_t i = 0; i < core->device_count; i++) {
		core->devices[i]->repeating = NULL;
		typist_forget_dead_keys(core->devices[i]->typist);
	}
	schedule_repeat(core);
}
