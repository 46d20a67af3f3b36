/* Keys as a person who types means them: layouts, modifiers, locks, text, dead keys and repeat. */
#include "common/utf8.h"
#include "engine/input/input.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/activity.h"
#include "engine/route/listen.h"

/* Key repeat does not catch up after a longer stall than this. Recordings depend on the value. */
#define STALL_US (100 * US_PER_MS)

/* A key that repeats for longer than this may be a stuck switch, so it lets idleness begin. */
#define ACTIVE_REPEAT_US (5 * US_PER_S)

static bool is_key(const struct press *press)
{
	return control_class(press->control) == CLASS_KEYBOARD;
}

static void show_leds(struct engine *engine, const struct device *device)
{
	const struct client *holder = engine->focus.holder;
	uint32_t leds = xkb_keyboard_leds(device->keyboard);

	if (holder)
		leds = (leds & ~(uint32_t)holder->lights.own_leds) |
		       (holder->lights.leds & holder->lights.own_leds);
	effect_add(engine, (struct effect){ EFFECT_LEDS, device->info.public.id, leds });
}

void keyboard_review_leds(struct engine *engine)
{
	for (size_t i = 0; i < engine->devices.count; i++)
		show_leds(engine, engine->devices.items[i]);
}

static void update_modifiers(struct engine *engine, const struct press *press, bool down)
{
	struct xkb_keyboard *keyboard = press->device->keyboard;

	if (!is_key(press) || !xkb_keyboard_update(keyboard, press->control, down))
		return;
	for (size_t i = 0; i < engine->devices.count; i++)
		if (engine->devices.items[i]->keyboard == keyboard)
			show_leds(engine, engine->devices.items[i]);
}

/* A bit for each player who has a device that may type. Their mouse and pad follow its modifiers. */
static uint32_t players_with_keys(const struct device_table *devices)
{
	uint32_t players = 0;

	for (size_t i = 0; i < devices->count; i++) {
		const struct device_info *info = &devices->items[i]->info;

		if (device_kind_can_be_split(info->public.kind) &&
		    !(info->options & DEVICE_OWN_MODIFIERS))
			players |= 1U << info->public.player;
	}
	return players;
}

static struct xkb_keyboard *modifiers_for(struct engine *engine, struct device *device,
					  uint32_t typing_players)
{
	uint32_t number = device->info.layout, player = device_player(device);

	if (device->info.options & DEVICE_OWN_MODIFIERS)
		return &device->own_keyboard;
	return player && typing_players >> player & 1 ?
		       &engine->keymaps.of_players[number][player - 1] :
		       &engine->keymaps.shared[number];
}

static bool is_in_use(const struct device_table *devices, const struct xkb_keyboard *keyboard)
{
	for (size_t i = 0; keyboard->state && i < devices->count; i++)
		if (devices->items[i]->keyboard == keyboard)
			return true;
	return false;
}

/* Joins a device to the modifiers that its settings and its player name. */
static void join_modifiers(struct engine *engine, struct device *device)
{
	struct xkb_keyboard *keyboard =
		modifiers_for(engine, device, players_with_keys(&engine->devices));
	const struct xkb_keyboard *shared = &engine->keymaps.shared[device->info.layout];
	struct layout layout = engine->keymaps.layouts[device->info.layout];

	xkb_keyboard_finish(&device->own_keyboard);
	if (keyboard != shared && !is_in_use(&engine->devices, keyboard)) {
		/* A keyboard that gets a player keeps the locks that it showed. */
		if (keyboard != &device->own_keyboard)
			layout.locks = shared->modifiers & (TACT_MOD_CAPS_LOCK | TACT_MOD_NUM_LOCK);
		xkb_keyboard_finish(keyboard);
		xkb_keyboard_init(keyboard, &layout);
	}
	device->keyboard = keyboard;
	FOR_EACH_PRESS_OF(device, press)
		update_modifiers(engine, press, true);
	show_leds(engine, device);
}

static void change_modifiers(struct engine *engine, struct device *device)
{
	FOR_EACH_PRESS_OF(device, press)
		update_modifiers(engine, press, false);
	join_modifiers(engine, device);
}

void keyboard_configure_device(struct engine *engine, struct device *device,
			       const struct device_info *before)
{
	if (!before || (before->layout != device->info.layout &&
			before->options & device->info.options & DEVICE_OWN_MODIFIERS))
		change_modifiers(engine, device);
}

void keyboard_follow_players(struct engine *engine)
{
	uint32_t players = players_with_keys(&engine->devices);

	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];

		if (device->keyboard && device->keyboard != modifiers_for(engine, device, players))
			change_modifiers(engine, device);
	}
}

/* The record of the device's removal still reads its modifiers, so those outlive this call. */
void keyboard_cancel_device(struct device *device)
{
	struct xkb_keyboard *own = &device->own_keyboard;
	uint16_t modifiers = own->modifiers;

	assert(!device->repeating);
	xkb_keyboard_finish(own);
	own->modifiers = modifiers;
}

void keyboard_set_layout(struct engine *engine, uint32_t number, const struct layout *layout)
{
	keymaps_set(&engine->keymaps, number, layout);
	for (size_t i = 0; i < engine->devices.count; i++)
		if (engine->devices.items[i]->info.layout == number)
			join_modifiers(engine, engine->devices.items[i]);
	if (number != 0)
		return;
	FOR_EACH_CLIENT(engine, client)
		outbox_open(client)->labels_changed = true;
}

static void add_text(struct engine *engine, const struct device *device, uint32_t codepoint)
{
	struct tact_record record = record_stamp(engine, device, TACT_RECORD_TEXT, CLASS_KEYBOARD);

	record.codepoint = codepoint;
	if (unicode_is_printable(codepoint))
		record_add(engine, record);
}

void keyboard_take_text(struct engine *engine, struct device *device, const struct event *event)
{
	activity_note_use(engine, device);
	if (engine->focus.holder && !listen_is_on(engine->focus.holder, device))
		add_text(engine, device, event->number);
}

static void type(struct engine *engine, const struct press *press, bool repeat)
{
	struct client *client = engine->focus.holder;
	struct xkb_keyboard *keyboard = press->device->keyboard;
	uint32_t players = 1U << press->record.first.player;
	struct typed_key typed = {
		.key = press->control,
		.game_players = press->record.first.flags & TACT_RECORD_HOST ? 0 : players,
		.host_players = players,
	};
	char text[MAX_KEY_TEXT];

	record_typed(client, typed);
	if (press->device->info.options & DEVICE_OWN_TEXT)
		return;

	/* Most presses happen during play, where making text would only delay them. */
	if (!(client->state.capture & TACT_CAPTURE_TEXT)) {
		xkb_keyboard_forget_dead_keys(keyboard);
		return;
	}
	xkb_keyboard_type(keyboard, press->control, repeat, text);
	for (const char *rest = text; *rest;)
		add_text(engine, press->device, utf8_next(&rest));
}

static void schedule_repeat(struct engine *engine)
{
	uint64_t due_us = NEVER;

	for (size_t i = 0; i < engine->devices.count; i++) {
		const struct device *device = engine->devices.items[i];

		if (device->repeating)
			due_us = MIN(due_us, device->repeat_us);
	}
	timer_set(&engine->inputs->repeat_timer, due_us);
}

void keyboard_type(struct engine *engine, const struct press *press)
{
	if (is_key(press) && press->record.heard)
		type(engine, press, false);
}

void keyboard_press(struct engine *engine, struct press *press)
{
	struct device *device = press->device;

	if (is_key(press) && press->record.heard) {
		type(engine, press, false);
		if (device->info.repeat_hz &&
		    xkb_keyboard_repeats(device->keyboard, press->control)) {
			device->repeating = press;
			device->repeat_us =
				engine->clock.now_us + device->info.repeat_delay_ms * US_PER_MS;
			schedule_repeat(engine);
		}
	}
	update_modifiers(engine, press, true);
}

void keyboard_release(struct engine *engine, const struct press *press)
{
	struct device *device = press->device;

	update_modifiers(engine, press, false);
	if (device->repeating == press) {
		device->repeating = NULL;
		schedule_repeat(engine);
	}
}

static void repeat(void *data)
{
	struct engine *engine = data;
	const struct clock *clock = &engine->clock;
	uint64_t from_us = clock_resume_us(clock, STALL_US);

	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];

		if (!device->info.repeat_hz)
			device->repeating = NULL;
		if (!device->repeating || device->repeat_us > clock->now_us)
			continue;
		if (clock->now_us - device->repeating->record.first.time_us <= ACTIVE_REPEAT_US)
			idle_end(engine, device);
		record_repeat(engine, device->repeating);
		type(engine, device->repeating, true);
		device->repeat_us = from_us + US_PER_S / device->info.repeat_hz;
	}
	schedule_repeat(engine);
}

void keyboard_interrupt(struct engine *engine)
{
	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];

		device->repeating = NULL;
		if (!(device->info.public.flags & TACT_DEVICE_IS_SCANNER))
			xkb_keyboard_forget_dead_keys(device->keyboard);
	}
	schedule_repeat(engine);
}

void keyboard_init(struct engine *engine)
{
	timer_init(&engine->inputs->repeat_timer, &engine->clock, PRIORITY_REPEAT, repeat, engine);
}
