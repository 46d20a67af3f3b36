#include "engine/keyboard.h"

#include "common/utf8.h"
#include "engine/device.h"
#include "engine/idle.h"
#include "engine/poll.h"
#include "engine/record.h"

/* A repeat noticed this late means that the process was stalled, and it does not catch up. */
#define STALL_US (100 * US_PER_MS)

static bool is_key(const struct press *press)
{
	return control_class(press->control) == CLASS_KEYBOARD;
}

static void show_leds(struct engine *engine, const struct device *device)
{
	engine_emit(engine, (struct effect){ EFFECT_LEDS, device->info.public.id,
					     typist_leds(device->typist) });
}

static void update_modifiers(struct engine *engine, const struct press *press, bool down)
{
	struct typist *typist = press->device->typist;

	if (!is_key(press) || !typist_update(typist, press->control, down))
		return;
	for (size_t i = 0; i < engine->device_count; i++)
		if (engine->devices[i]->typist == typist)
			show_leds(engine, engine->devices[i]);
}

void keyboard_attach(struct engine *engine, struct device *device)
{
	uint32_t number = device->info.layout;

	device->typist = &engine->typists[number];
	if (device->info.options & DEVICE_OWN_MODIFIERS) {
		device->typist = &device->own_typist;
		typist_init(device->typist, &engine->layouts[number]);
	}
	for (const struct press *press = device->presses; press; press = press->next)
		update_modifiers(engine, press, true);
	show_leds(engine, device);
}

void keyboard_detach(struct engine *engine, struct device *device)
{
	for (const struct press *press = device->presses; press; press = press->next)
		update_modifiers(engine, press, false);
	typist_finish(&device->own_typist);
}

static void drop_layout(struct engine *engine, size_t number)
{
	typist_finish(&engine->typists[number]);
	xkb_keymap_unref(engine->layouts[number].keymap);
	xkb_compose_table_unref(engine->layouts[number].compose);
}

void keyboard_set_layout(struct engine *engine, uint32_t number, const struct layout *layout)
{
	drop_layout(engine, number);
	engine->layouts[number] = *layout;
	xkb_keymap_ref(layout->keymap);
	if (layout->compose)
		xkb_compose_table_ref(layout->compose);
	typist_init(&engine->typists[number], layout);

	for (size_t i = 0; i < engine->device_count; i++) {
		if (engine->devices[i]->info.layout == number) {
			typist_finish(&engine->devices[i]->own_typist);
			keyboard_attach(engine, engine->devices[i]);
		}
	}
	if (number == 0)
		FOR_EACH_CLIENT(engine, LIST_ALL, client)
			poll_open(client)->labels_changed = true;
}

void keyboard_finish(struct engine *engine)
{
	for (size_t number = 0; number < MAX_LAYOUTS; number++)
		drop_layout(engine, number);
}

static void add_text(struct engine *engine, const struct device *device, uint32_t codepoint)
{
	struct tact_record record = record_stamp(engine, device, TACT_RECORD_TEXT, CLASS_KEYBOARD);

	record.codepoint = codepoint;
	if (unicode_is_printable(codepoint))
		record_add(engine, record);
}

void keyboard_commit(struct engine *engine, const struct device *device, uint32_t codepoint)
{
	device_used(engine, device);
	if (engine->holder && !engine->holder->listener.active)
		add_text(engine, device, codepoint);
}

static void add_typed(struct engine *engine, const struct press *press)
{
	struct poll *poll = poll_touch(engine->holder);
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
	engine->edged = true;
}

static void type(struct engine *engine, const struct press *press, bool repeat)
{
	char text[MAX_KEY_TEXT];

	add_typed(engine, press);
	if (press->device->info.options & DEVICE_OWN_TEXT)
		return;

	/* Most presses are in play, where text would only delay them. */
	if (!(engine->holder->state.capture & TACT_CAPTURE_TEXT)) {
		typist_forget_dead_keys(press->device->typist);
		return;
	}
	typist_type(press->device->typist, press->control, repeat, text);
	for (const char *rest = text; *rest;)
		add_text(engine, press->device, utf8_next(&rest));
}

static void schedule_repeat(struct engine *engine)
{
	engine->timers_us[TIMER_REPEAT] = NEVER;
	for (size_t i = 0; i < engine->device_count; i++)
		if (engine->devices[i]->repeating)
			engine_wake_by(engine, TIMER_REPEAT, engine->devices[i]->repeat_us);
}

void keyboard_press(struct engine *engine, struct press *press)
{
	struct device *device = press->device;

	if (is_key(press) && press->heard) {
		type(engine, press, false);
		if (device->info.repeat_hz && typist_repeats(device->typist, press->control)) {
			device->repeating = press;
			device->repeat_us =
				engine->now_us + device->info.repeat_delay_ms * US_PER_MS;
			schedule_repeat(engine);
		}
	}
	update_modifiers(engine, press, true);
}

void keyboard_release(struct engine *engine, const struct press *press)
{
	update_modifiers(engine, press, false);
	if (press->device->repeating == press) {
		press->device->repeating = NULL;
		schedule_repeat(engine);
	}
}

void keyboard_repeat(struct engine *engine)
{
	uint64_t from_us =
		engine->target_us - engine->now_us > STALL_US ? engine->target_us : engine->now_us;

	for (size_t i = 0; i < engine->device_count; i++) {
		struct device *device = engine->devices[i];

		if (!device->info.repeat_hz)
			device->repeating = NULL;
		if (!device->repeating || device->repeat_us > engine->now_us)
			continue;
		idle_end(engine);
		record_repeat(engine, device->repeating);
		type(engine, device->repeating, true);
		device->repeat_us = from_us + US_PER_S / device->info.repeat_hz;
	}
	schedule_repeat(engine);
}

void keyboard_interrupt(struct engine *engine)
{
	for (size_t i = 0; i < engine->device_count; i++) {
		engine->devices[i]->repeating = NULL;
		typist_forget_dead_keys(engine->devices[i]->typist);
	}
	schedule_repeat(engine);
}
