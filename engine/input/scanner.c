/*
 * Barcode scanners. Their keys never become presses, so no reserved chord, idle wake or change
 * of focus can take one. They are collected here, and the scan goes to whoever has the seat when it
 * ends.
 */
#include "common/utf8.h"
#include "common/util.h"
#include "engine/input/input.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/activity.h"

/* ---- Alt codes ------------------------------------------------------------------------------- */

/*
 * A character can be typed as on Windows, by its number while Alt is held. Up to 255, a number that
 * starts with 0 is in code page 1252 and any other in code page 437. A larger one is Unicode's.
 */

#define FIRST_BEYOND_ASCII 128
#define PAST_UNICODE 0x110000

static const uint16_t code_page_437[] = {
	0x00c7, 0x00fc, 0x00e9, 0x00e2, 0x00e4, 0x00e0, 0x00e5, 0x00e7, 0x00ea, 0x00eb, 0x00e8,
	0x00ef, 0x00ee, 0x00ec, 0x00c4, 0x00c5, 0x00c9, 0x00e6, 0x00c6, 0x00f4, 0x00f6, 0x00f2,
	0x00fb, 0x00f9, 0x00ff, 0x00d6, 0x00dc, 0x00a2, 0x00a3, 0x00a5, 0x20a7, 0x0192, 0x00e1,
	0x00ed, 0x00f3, 0x00fa, 0x00f1, 0x00d1, 0x00aa, 0x00ba, 0x00bf, 0x2310, 0x00ac, 0x00bd,
	0x00bc, 0x00a1, 0x00ab, 0x00bb, 0x2591, 0x2592, 0x2593, 0x2502, 0x2524, 0x2561, 0x2562,
	0x2556, 0x2555, 0x2563, 0x2551, 0x2557, 0x255d, 0x255c, 0x255b, 0x2510, 0x2514, 0x2534,
	0x252c, 0x251c, 0x2500, 0x253c, 0x255e, 0x255f, 0x255a, 0x2554, 0x2569, 0x2566, 0x2560,
	0x2550, 0x256c, 0x2567, 0x2568, 0x2564, 0x2565, 0x2559, 0x2558, 0x2552, 0x2553, 0x256b,
	0x256a, 0x2518, 0x250c, 0x2588, 0x2584, 0x258c, 0x2590, 0x2580, 0x03b1, 0x00df, 0x0393,
	0x03c0, 0x03a3, 0x03c3, 0x00b5, 0x03c4, 0x03a6, 0x0398, 0x03a9, 0x03b4, 0x221e, 0x03c6,
	0x03b5, 0x2229, 0x2261, 0x00b1, 0x2265, 0x2264, 0x2320, 0x2321, 0x00f7, 0x2248, 0x00b0,
	0x2219, 0x00b7, 0x221a, 0x207f, 0x00b2, 0x25a0, 0x00a0
};

/* From 160 on, code page 1252 is the same as Unicode. */
static const uint16_t code_page_1252[] = { 0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020,
					   0x2021, 0x02c6, 0x2030, 0x0160, 0x2039, 0x0152, 0xfffd,
					   0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d,
					   0x2022, 0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a,
					   0x0153, 0xfffd, 0x017e, 0x0178 };

static void alt_code_add_digit(struct alt_code *code, uint32_t digit)
{
	if (code->digits++ == 0)
		code->has_leading_zero = digit == 0;
	code->number = MIN(10 * code->number + digit, PAST_UNICODE);
}

static uint32_t alt_code_character(const struct alt_code *code)
{
	size_t index = code->number - FIRST_BEYOND_ASCII;

	if (code->has_leading_zero)
		return index < LENGTH(code_page_1252) ? code_page_1252[index] : code->number;
	return index < LENGTH(code_page_437) ? code_page_437[index] : code->number;
}

/* ---- Scans ----------------------------------------------------------------------------------- */

#define GROUP_SEPARATOR 0x1d

#define TOO_LONG "a scan is dropped: it is past the limit of " TEXT_OF(TACT_MAX_SCAN) " bytes"
#define DAMAGED "a scan is dropped: the kernel lost some of its keys"

struct scan {
	uint64_t end_us; /* unless another key comes first */
	const char *fault; /* why it will be dropped, or NULL */
	size_t length;
	char text[TACT_MAX_SCAN];
};

/* Starts a scan, or keeps it going. It is NULL if memory runs out. */
static struct scan *continue_scan(struct engine *engine, struct device *device)
{
	struct scanner *scanner = &device->scanner;

	if (!scanner->scan)
		scanner->scan = calloc(1, sizeof(*scanner->scan));
	if (scanner->scan) {
		scanner->scan->end_us = engine->clock.now_us + device_scan_pause_us(&device->info);
		timer_set_by(&engine->inputs->scan_timer, scanner->scan->end_us);
	}
	activity_note_use(engine, device);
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

/* What is left of a suffix such as Tab, or the line feed after a return, is not in the code. */
static void end_scan(struct engine *engine, struct device *device)
{
	struct scan *scan = device->scanner.scan;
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
	drop_scan(&device->scanner);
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
	if (key == device->info.scan_separator || (has_ctrl && key == KEY_RIGHTBRACE)) {
		add_character(scan, GROUP_SEPARATOR);
	} else if (device->keyboard->modifiers & TACT_MOD_ALT) {
		type_with_alt(&device->scanner, key);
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
	device->scanner.down.words[key / 64] ^= UINT64_C(1) << key % 64;
	xkb_keyboard_update(device->keyboard, key, down);
}

static void take_key(struct engine *engine, struct device *device, uint16_t key, bool down)
{
	struct scanner *scanner = &device->scanner;

	if (control_set_has(&scanner->down, key) == down)
		return;
	if (down && continue_scan(engine, device)) {
		if (device_scan_ends_with(&device->info, key))
			end_scan(engine, device);
		else
			type_key(device, scanner->scan, key);
	} else if (!down && is_alt(key) && scanner->scan && scanner->alt_code.digits) {
		add_character(scanner->scan, alt_code_character(&scanner->alt_code));
		scanner->alt_code = (struct alt_code){ 0 };
	}
	set_key(device, key, down);
}

bool scanner_takes(struct engine *engine, struct device *device, const struct event *event)
{
	/* A key that went down before the device became a scanner must still come up. */
	bool is_key = event->type == EVENT_CONTROL &&
		      control_class(event->control) == CLASS_KEYBOARD &&
		      control_is_key(event->control) && !device_find_press(device, event->control);
	bool is_text = event->type == EVENT_TEXT, is_loss = event->type == EVENT_OVERFLOW;

	/* A key that was found down is from the middle of a scan, unless it has just ended one. */
	is_loss |= is_key && event->flags & EVENT_INHERITED &&
		   !device_scan_ends_with(&device->info, event->control);

	struct scan *scan = is_text || is_loss ? continue_scan(engine, device) : NULL;

	if (is_key)
		take_key(engine, device, event->control, event->value != 0);
	if (scan && is_text)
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
		const struct scan *scan = device->scanner.scan;

		if (scan && scan->end_us <= engine->clock.now_us)
			end_scan(engine, device);
		else if (scan)
			timer_set_by(&engine->inputs->scan_timer, scan->end_us);
	}
}

void scanner_reset(struct device *device)
{
	drop_scan(&device->scanner);
	for (uint16_t key = 0; key <= KEY_MAX; key++)
		if (control_set_has(&device->scanner.down, key))
			set_key(device, key, false);
}

void scanner_init(struct engine *engine)
{
	timer_init(&engine->inputs->scan_timer, &engine->clock, PRIORITY_SCAN, on_pause, engine);
}
