/*
 * Pads on the kernel's own drivers. Every control is moved in turn, and tact must name it as a plain
 * SDL2 does, except where the device data gives the reason.
 */
#include <SDL.h>
#include <math.h>

#include "tests/kernel/hid-device.h"
#include "tests/kernel/hid-pad.h"
#include "tests/kernel/rig.h"

/* In SDL's order, with its buttons first. */
#define BINDINGS                                                                                        \
	"PAD_SOUTH; PAD_EAST; PAD_WEST; PAD_NORTH; PAD_BACK; PAD_GUIDE; PAD_START; PAD_LEFT_STICK; "    \
	"PAD_RIGHT_STICK; PAD_LEFT_SHOULDER; PAD_RIGHT_SHOULDER; PAD_DPAD_UP; PAD_DPAD_DOWN; "          \
	"PAD_DPAD_LEFT; PAD_DPAD_RIGHT; PAD_MISC; PAD_PADDLE1; PAD_PADDLE2; PAD_PADDLE3; PAD_PADDLE4; " \
	"PAD_LEFT_X; PAD_LEFT_Y; PAD_RIGHT_X; PAD_RIGHT_Y; PAD_LEFT_TRIGGER; PAD_RIGHT_TRIGGER"
#define BUTTON_COUNT 20

static const char *const short_names[] = {
	"S",  "E",  "W",  "N",	  "back", "guide", "start", "L3", "R3",
	"L1", "R1", "up", "down", "left", "right", "misc",  "P1", "P2",
	"P3", "P4", "LX", "LY",	  "RX",	  "RY",	   "L2",    "R2",
};

/* One control: the bits of a report's byte that it changes. */
struct flip {
	uint8_t byte, bits;
};

struct specimen {
	struct hid_device *plain;
	struct hid_pad *talking; /* for a driver that asks questions */
	uint8_t rest[32];
	size_t size;
	struct flip flips[48];
	size_t flip_count;
};

static void add_flip(struct specimen *specimen, size_t byte, uint8_t bits)
{
	specimen->flips[specimen->flip_count++] = (struct flip){ (uint8_t)byte, bits };
}

static void add_buttons(struct specimen *specimen, size_t first_bit, size_t count)
{
	for (size_t bit = first_bit; bit < first_bit + count; bit++)
		add_flip(specimen, bit / 8, (uint8_t)(1 << bit % 8));
}

/* It rests at 8, and goes up, right, down and left. */
static void add_hat(struct specimen *specimen, size_t byte)
{
	for (uint8_t direction = 0; direction < 8; direction += 2)
		add_flip(specimen, byte, (uint8_t)(8 ^ direction));
}

static void send_report(struct specimen *specimen, struct flip flip)
{
	if (specimen->talking) {
		specimen->talking->state.flipped_byte = flip.byte;
		specimen->talking->state.flipped_bits = flip.bits;
		hid_pad_send(specimen->talking, 4000);
		return;
	}
	specimen->rest[flip.byte] ^= flip.bits;
	hid_device_send(specimen->plain, specimen->rest, specimen->size);
	specimen->rest[flip.byte] ^= flip.bits;
}

static float value_in_sdl(SDL_GameController *controller, int index)
{
	return index < BUTTON_COUNT ?
		       (float)SDL_GameControllerGetButton(controller, index) :
		       (float)SDL_GameControllerGetAxis(controller, index - BUTTON_COUNT) / 32767;
}

/* What each control moves, in the game or else in SDL, such as "S E . -LX". */
static void transcribe(struct specimen *specimen, struct game *game, SDL_GameController *controller,
		       char text[512])
{
	FILE *out = fmemopen(text, 512, "w");

	send_report(specimen, (struct flip){ 0 });
	for (size_t i = 0; i < specimen->flip_count; i++) {
		long before = ftell(out);

		/* SDL holds an axis's first value back, so it sees each control twice. */
		for (int round = game ? 1 : 0; round < 2; round++) {
			send_report(specimen, (struct flip){ 0 });
			SDL_JoystickUpdate();
			send_report(specimen, specimen->flips[i]);
			SDL_JoystickUpdate();
		}
		if (game)
			settle();
		for (int control = 0; control < (int)LENGTH(short_names); control++) {
			float value = game ? game->frames[control + 1].value :
					     value_in_sdl(controller, control);

			if (fabsf(value) > 0.6F)
				fprintf(out, "%s%s%s",
					ftell(out) > before ? "+" :
					i		    ? " " :
							      "",
					value < 0 ? "-" : "", short_names[control]);
		}
		if (ftell(out) == before)
			fputs(i ? " ." : ".", out);
	}
	send_report(specimen, (struct flip){ 0 });
	fclose(out);
}

/* "names" is what tact gives where SDL is wrong or knows nothing, and NULL where they must agree. */
static bool is_named_rightly(struct specimen *specimen, const char *label, struct gadget *node,
			     const char *names)
{
	char ours[512], theirs[512];

	await_gadget(node);
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
	SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
	assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);

	int index = 0;

	while (index < SDL_NumJoysticks() &&
	       strcmp(SDL_JoystickPathForIndex(index), node->node) != 0)
		index++;
	assert_true(index < SDL_NumJoysticks());
	transcribe(specimen, NULL, SDL_GameControllerOpen(index), theirs);
	SDL_Quit();

	struct game *game = game_start(BINDINGS, 0);

	await_gadget(node);
	transcribe(specimen, game, NULL, ours);
	game_stop(game);

	bool is_right = names ? strcmp(ours, names) == 0 && strcmp(theirs, names) != 0 :
				strcmp(ours, theirs) == 0;

	print_message("%s%s, under %s: %s\n", is_right ? "" : "WRONG: ", label,
		      node_status(node, "driver"), ours);
	if (strcmp(ours, theirs) != 0)
		print_message("    SDL has: %s\n", theirs);
	return is_right;
}

/* ---- Pads whose descriptor says it all ---- */

#define USB(vendor, product, version) BUS_USB, 0x##vendor, 0x##product, 0x##version
#define BLUETOOTH(vendor, product, version) BUS_BLUETOOTH, 0x##vendor, 0x##product, 0x##version
#define JOYSTICK 0x04
#define GAMEPAD 0x05
#define ALL_15 0x7fff
#define FIRST(count) ((1U << (count)) - 1)

/* Usages, with their page in the upper half. */
#define MAIN_MENU 0x10085
#define HOME 0xc0223
#define BACK 0xc0224
#define RECORD 0xc00b2

static const struct plain_pad {
	const char *label;
	uint16_t bus, vendor, product, version;
	uint8_t application;
	uint32_t buttons; /* a bit for each usage, from the first */
	const char *axes; /* x, y, z, u, v, w for X to RZ, g and b for pedals; capitals rest at 0 */
	uint32_t keys[3];
	const char *names;
} plain_pads[] = {
	{ "X-input pad", BLUETOOTH(045e, 02e0, 0903), GAMEPAD, FIRST(10), "xyuvZW", { MAIN_MENU } },
	{ "X-input pad of another version",
	  BLUETOOTH(045e, 02e0, 0100),
	  GAMEPAD,
	  FIRST(10),
	  "xyuvZW",
	  { MAIN_MENU } },
	{ "Xbox One S",
	  BLUETOOTH(045e, 02fd, 0903),
	  GAMEPAD,
	  ALL_15,
	  "xyzwBG",
	  { BACK, HOME },
	  "S E . W N . L1 R1 . . back start guide L3 R3 back guide LX LY RX RY L2 R2 up right down left" },
	{ "Xbox Series", BLUETOOTH(045e, 0b13, 0507), GAMEPAD, ALL_15, "xyzwBG", { RECORD } },
	{ "Xbox One S with new firmware",
	  BLUETOOTH(045e, 0b20, 0513),
	  GAMEPAD,
	  ALL_15,
	  "xyzwBG",
	  { 0 },
	  "S E . W N . L1 R1 . . back start guide L3 R3 LX LY RX RY L2 R2 up right down left" },
	{ "Stadia",
	  USB(18d1, 9400, 0111),
	  GAMEPAD,
	  0xf7cdb,
	  "xyzwBG",
	  { 0 },
	  "S E W N L1 R1 back start guide L3 R3 . misc . . LX LY RX RY L2 R2 up right down left" },
	{ "8BitDo SN30 Pro", USB(2dc8, 6001, 0111), GAMEPAD, ALL_15, "xyzwGB" },
	{ "8BitDo Pro 2", BLUETOOTH(2dc8, 6006, 0100), GAMEPAD, ALL_15, "xyzwBG" },
	{ "8BitDo Ultimate",
	  USB(2dc8, 3012, 0111),
	  GAMEPAD,
	  ALL_15,
	  "xyzwBG",
	  { 0 },
	  "S E . W N . L1 R1 . . back start guide L3 R3 LX LY RX RY L2 R2 up right down left" },
	{ "PC Game Controller", USB(11ff, 3331, 0110), JOYSTICK, FIRST(12), "xyzw" },
	{ "Mayflash F300", USB(0079, 1830, 0111), GAMEPAD, FIRST(13), "xyzw" },
	{ "Hori Fighting Commander", USB(0f0d, 005e, 0111), GAMEPAD, FIRST(14), "xyzwUV" },
	{ "Mayflash GameCube adapter", USB(0079, 1844, 0110), JOYSTICK, FIRST(16), "xyzUVw" },
	{ "Retrolink SNES", USB(0079, 0011, 0110), JOYSTICK, FIRST(10), "xy" },
	{ "twin PlayStation adapter", USB(0810, 0001, 0110), JOYSTICK, FIRST(12), "xyzw" },
	{ "DragonRise encoder",
	  USB(0079, 0006, 0110),
	  JOYSTICK,
	  FIRST(12),
	  "xyzw",
	  { 0 },
	  "S E W N L1 R1 L2 R2 back start L3 R3 LX LY RX RY up right down left" },
	{ "Xin-Mo encoder",
	  USB(16c0, 05e1, 0110),
	  JOYSTICK,
	  FIRST(12),
	  "xy",
	  { 0 },
	  "S E W N L1 R1 L2 R2 back start L3 R3 LX LY up right down left" },
	{ "PlayStation 3 guitar",
	  USB(12ba, 0100, 0110),
	  GAMEPAD,
	  FIRST(13),
	  "xyzw",
	  { 0 },
	  "W S E N L1 R1 L2 R2 back start L3 R3 guide LX LY RX RY up right down left" },
};

struct descriptor {
	uint8_t bytes[512];
	size_t size;
};

static void append(struct descriptor *descriptor, const uint8_t *bytes, size_t size)
{
	memcpy(descriptor->bytes + descriptor->size, bytes, size);
	descriptor->size += size;
}

static void append_key(struct descriptor *descriptor, struct specimen *specimen, uint32_t usage)
{
	append(descriptor,
	       DESCRIPTOR(0x05, (uint8_t)(usage >> 16), 0x0a, (uint8_t)usage, (uint8_t)(usage >> 8),
			  0x15, 0x00, 0x25, 0x01, HID_FIELDS(1, 1), HID_PADDING(7)));
	add_flip(specimen, specimen->size++, 1);
}

/* The drivers that add rumble want an output report. */
static void make_plain(struct specimen *specimen, const struct plain_pad *model)
{
	struct descriptor descriptor = { 0 };

	*specimen = (struct specimen){ 0 };
	append(&descriptor, DESCRIPTOR(HID_APPLICATION(0x01, model->application)));
	for (uint32_t button = 0; button < 32; button++)
		if (model->buttons >> button & 1)
			append_key(&descriptor, specimen, 0x90001 + button);
	for (size_t i = 0; i < LENGTH(model->keys) && model->keys[i]; i++)
		append_key(&descriptor, specimen, model->keys[i]);
	for (const char *axis = model->axes; *axis; axis++) {
		static const char letters[] = "xyzuvwgb";
		uint8_t place = (uint8_t)(strchr(letters, tolower(*axis)) - letters);

		append(&descriptor,
		       DESCRIPTOR(HID_BYTE(place < 6 ? 0x01 : 0x02,
					   (uint8_t)(place + (place < 6 ? 0x30 : 0xc4 - 6)))));
		specimen->rest[specimen->size] = (uint8_t)(islower(*axis) ? 0x80 : 0);
		add_flip(specimen, specimen->size++, (uint8_t)(islower(*axis) ? 0x7f : 0xff));
	}
	append(&descriptor,
	       DESCRIPTOR(0x05, 0x01, 0x09, 0x39, 0x25, 0x07, 0x75, 0x08, 0x95, 0x01, 0x81, 0x42,
			  0x06, 0x00, 0xff, 0x09, 0x02, 0x95, 0x07, 0x91, 0x02, HID_END));
	specimen->rest[specimen->size] = 8;
	add_hat(specimen, specimen->size++);
	specimen->plain = hid_device_create(
		(struct hid_design){ "Controller", model->bus, model->vendor, model->product,
				     descriptor.bytes, descriptor.size, model->version });
}

KERNEL_TEST(pads_that_describe_themselves_are_named_as_in_sdl)
{
	struct specimen specimen;
	size_t wrong = 0;

	daemon_start("");
	for (const struct plain_pad *model = plain_pads; model < plain_pads + LENGTH(plain_pads);
	     model++) {
		make_plain(&specimen, model);
		wrong += !is_named_rightly(&specimen, model->label, &specimen.plain->nodes[0],
					   model->names);
		hid_device_destroy(specimen.plain);
		await(node_is(&specimen.plain->nodes[0], "node", "unlisted"));
	}
	assert_int_equal(wrong, 0);
}

/* ---- Sony's and Nintendo's ---- */

static void add_controls_of(struct specimen *specimen, enum hid_model model)
{
	if (model >= SWITCH_PRO) {
		add_buttons(specimen, 24, 24);
		for (size_t stick = 7; stick <= 10; stick += 3) {
			add_flip(specimen, stick, 0x07);
			add_flip(specimen, stick + 1, 0x7d);
		}
	} else if (model == DUALSHOCK3) {
		add_buttons(specimen, 16, 8);
		add_buttons(specimen, 26, 7);
		for (size_t axis = 6; axis <= 9; axis++)
			add_flip(specimen, axis, 0x7f);
		add_flip(specimen, 18, 0xff);
		add_flip(specimen, 19, 0xff);
	} else {
		size_t hat = model == DUALSENSE ? 8 : 5, triggers = model == DUALSENSE ? 5 : 8;

		/* The bits of L2 and R2 are left out: their axes stand for them. */
		add_buttons(specimen, 8 * hat + 4, 6);
		add_buttons(specimen, 8 * hat + 12, 5);
		add_hat(specimen, hat);
		for (size_t axis = 1; axis <= 4; axis++)
			add_flip(specimen, axis, 0x7f);
		add_flip(specimen, triggers, 0xff);
		add_flip(specimen, triggers + 1, 0xff);
	}
}

KERNEL_TEST(pads_that_their_drivers_name_are_named_as_in_sdl)
{
	static const struct {
		const char *label;
		enum hid_model model;
		uint16_t bus;
		const char *names;
	} models[] = {
		{ "DualSense", DUALSENSE, BUS_USB },
		{ "DualShock 4", DUALSHOCK4, BUS_USB },
		{ "DualShock 3", DUALSHOCK3, BUS_USB },
		{ "Switch Pro Controller", SWITCH_PRO, BUS_BLUETOOTH,
		  "W N S E . . R1 R2 back start R3 L3 guide misc . . down up right left . . L1 L2 -LX LY -RX RY" },
		{ "Joy-Con (L)", LEFT_JOY_CON, BUS_BLUETOOTH,
		  ". . . . . . . . start . . L3 . guide . . E W N S R1 L1 P2 P4 LY LX . ." },
		{ "Joy-Con (R)", RIGHT_JOY_CON, BUS_BLUETOOTH,
		  "N E W S R1 L1 P1 P3 . start L3 . guide . . . . . . . . . . . . . -LY -LX" },
	};
	size_t wrong = 0;

	daemon_start("");
	for (size_t i = 0; i < LENGTH(models); i++) {
		struct specimen specimen = { .talking = hid_pad_create(models[i].model, 1,
								       models[i].bus) };

		add_controls_of(&specimen, models[i].model);
		wrong += !is_named_rightly(&specimen, models[i].label, &specimen.talking->buttons,
					   models[i].names);
		hid_pad_destroy(specimen.talking);
		await(node_is(&specimen.talking->buttons, "node", "unlisted"));
	}
	assert_int_equal(wrong, 0);
}
