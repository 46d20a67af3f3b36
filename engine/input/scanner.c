/*
 * Barcode scanners. Their keys never become presses, so no hotkey, reservation, idle wake or change
 * of focus can take one. They are collected here, and the scan goes to whoever has the seat when it
 * ends.
 */
#include "common/utf8.h"
#include "engine/input/alt-codes.h"
#include "engine/input/kind.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/idle.h"

#define GROUP_SEPARATOR 0x1d

#define TOO_LONG "a scan is dropped: it is past the limit of " TEXT_OF(TACT_MAX_SCAN) " bytes"
#define DAMAGED "a scan is dropped: the kernel lost some of its keys"

extern const struct input_kind scanner_input;

struct scan {
	uint64_t end_us; /* unless another key comes first */
	const char *fault; /* why it will be dropped, or NULL */
	size_t length;
	char text[TACT_MAX_SCAN];
};

struct scanner {
	struct control_set down;
	struct alt_code alt_code;
	struct scan *scan; /* NULL between scans */
};

static struct timer *pause_timer(const struct engine *engine)
{
	return blocks_find(&engine->input_state, &scanner_input);
}

static struct scanner *scanner_of(const struct device *device)
{
	return blocks_find(&device->input_state, &scanner_input);
}

/* Starts a scan, or keeps it going. It is NULL if memory runs out. */
static struct scan *continue_scan(struct engine *engine, struct device *device)
{
	struct scanner *scanner = scanner_of(device);

	if (!scanner->scan)
		scanner->scan = calloc(1, sizeof(*scanner->scan));
	if (scanner->scan) {
		scanner->scan->end_us = engine->clock.now_us + device_scan_pause_us(&device->info);
		timer_set_by(pause_timer(engine), scanner->scan->end_us);
	}
	idle_note_use(engine, device);
	return scanner->scan;
}

static void add_character(struct scan *scan, uint32_t character)
{
	char bytes[4];
	size_t size = utf8_encode(character, bytes);

	if (scan->length + size > sizeof(scan->text)) {
		scan->fault = TOO_LONG;
		return;
	}
	memcpy(scan->text + scan->length, bytes, size);
	scan->length += size;
}

static void drop_scan(struct scanner *scanner)
{
	free(scanner->scan);
	scanner->scan = NULL;
	scanner->alt_code = (struct alt_code){ 0 };
}

static bool is_suffix(char byte)
{
	return byte == '\r' || byte == '\n' || byte == '\t';
}

/* What is left of a suffix such as Tab, or the line feed after a return, is no part of the code. */
static void end_scan(struct engine *engine, struct device *device)
{
	struct scan *scan = scanner_of(device)->scan;
	size_t start = 0;

	while (scan->length && is_suffix(scan->text[scan->length - 1]))
		scan->length--;
	if (scan->length && scan->text[0] == '\n')
		start = 1;
	if (engine->focus.holder && scan->fault)
		outbox_warn(engine->focus.holder, scan->fault);
	else if (engine->focus.holder && scan->length)
		record_scan(engine, device, scan->text + start, scan->length - start);
	xkb_keyboard_forget_dead_keys(device->keyboard);
	drop_scan(scanner_of(device));
}

static bool is_terminator(const struct device *device, uint16_t key)
{
	uint16_t terminator = device_scan_terminator(&device->info);

	return terminator ? key == terminator : key == KEY_ENTER || key == KEY_KPENTER;
}

static bool is_alt(uint16_t key)
{
	return key == KEY_LEFTALT || key == KEY_RIGHTALT;
}

/* The keypad has digits whatever Num Lock says. Returns -1 for another key. */
static int keypad_digit(uint16_t key)
{
	static const uint16_t keys[] = { KEY_KP0, KEY_KP1, KEY_KP2, KEY_KP3, KEY_KP4,
					 KEY_KP5, KEY_KP6, KEY_KP7, KEY_KP8, KEY_KP9 };

	for (size_t digit = 0; digit < LENGTH(keys); digit++)
		if (key == keys[digit])
			return (int)digit;
	return -1;
}

static void type_with_alt(struct scanner *scanner, uint16_t key)
{
	int digit = key >= KEY_1 && key <= KEY_0 ? (key - KEY_1 + 1) % 10 : keypad_digit(key);

	if (digit >= 0)
		alt_code_add_digit(&scanner->alt_code, (uint32_t)digit);
}

static void type_key(struct device *device, struct scan *scan, uint16_t key)
{
	bool has_ctrl = device->keyboard->modifiers & TACT_MOD_CTRL;
	char text[MAX_KEY_TEXT];

	/* Many scanners send Ctrl and the key that has "]" in the US, whatever their layout. */
	if (key == device_scan_separator(&device->info) || (has_ctrl && key == KEY_RIGHTBRACE)) {
		add_character(scan, GROUP_SEPARATOR);
	} else if (device->keyboard->modifiers & TACT_MOD_ALT) {
		type_with_alt(scanner_of(device), key);
	} else if (keypad_digit(key) >= 0) {
		add_character(scan, '0' + (uint32_t)keypad_digit(key));
	} else if (has_ctrl) {
		uint32_t character = xkb_keyboard_control_character(device->keyboard, key);

		if (character)
			add_character(scan, character);
	} else {
		xkb_keyboard_type(device->keyboard, key, false, text);
		for (const char *rest = text; *rest;)
			add_character(scan, utf8_next(&rest));
	}
}

static void set_key(struct device *device, uint16_t key, bool down)
{
	scanner_of(device)->down.words[key / 64] ^= UINT64_C(1) << key % 64;
	xkb_keyboard_update(device->keyboard, key, down);
}

static void take_key(struct engine *engine, struct device *device, uint16_t key, bool down)
{
	struct scanner *scanner = scanner_of(device);

	if (control_set_has(&scanner->down, key) == down)
		return;
	if (down && continue_scan(engine, device)) {
		if (is_terminator(device, key))
			end_scan(engine, device);
		else
			type_key(device, scanner->scan, key);
	} else if (!down && is_alt(key) && scanner->scan && scanner->alt_code.digits) {
		add_character(scanner->scan, alt_code_character(&scanner->alt_code));
		scanner->alt_code = (struct alt_code){ 0 };
	}
	set_key(device, key, down);
}

static bool takes(struct engine *engine, struct device *device, const struct event *event)
{
	if (!(device->info.public.flags & TACT_DEVICE_IS_SCANNER))
		return false;

	/* A key that went down before the device became a scanner must still come up. */
	bool is_key = event->type == EVENT_CONTROL &&
		      control_class(event->control) == CLASS_KEYBOARD &&
		      control_is_key(event->control) && !device_find_press(device, event->control);
	bool is_text = event->type == EVENT_TEXT, is_loss = event->type == EVENT_OVERFLOW;
	struct scan *scan = is_text || is_loss ? continue_scan(engine, device) : NULL;

	if (is_key)
		take_key(engine, device, event->control, event->value != 0);
	else if (scan && is_text)
		add_character(scan, event->number);
	else if (scan)
		scan->fault = DAMAGED;
	return is_key || is_text;
}

static void on_pause(void *data)
{
	struct engine *engine = data;

	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];
		const struct scan *scan = scanner_of(device)->scan;

		if (scan && scan->end_us <= engine->clock.now_us)
			end_scan(engine, device);
		else if (scan)
			timer_set_by(pause_timer(engine), scan->end_us);
	}
}

/* A scan that an unplug has cut short is not whole. */
static void cancel_device(UNUSED struct engine *engine, struct device *device)
{
	drop_scan(scanner_of(device));
}

static void configure_device(struct engine *engine, struct device *device,
			     const struct device_info *before)
{
	if (device->info.public.flags & TACT_DEVICE_IS_SCANNER || !before ||
	    !(before->public.flags & TACT_DEVICE_IS_SCANNER))
		return;
	cancel_device(engine, device);
	for (uint16_t key = 0; key <= KEY_MAX; key++)
		if (control_set_has(&scanner_of(device)->down, key))
			set_key(device, key, false);
}

static void init(struct engine *engine)
{
	timer_init(pause_timer(engine), &engine->clock, PRIORITY_SCAN, on_pause, engine);
}

const struct input_kind scanner_input = {
	.takes = takes,
	.engine_state_size = sizeof(struct timer),
	.device_state_size = sizeof(struct scanner),
	.init = init,
	.configure_device = configure_device,
	.cancel_device = cancel_device,
};
