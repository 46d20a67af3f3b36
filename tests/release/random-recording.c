/*
 * usage: random-recording SEED BINDINGS RECORDING
 * Writes a random map, and a random recording of every kind of device and event, in the formats of
 * the first release. Prints the options to replay it with.
 *
 * It leaves out what the first release got wrong: pointing devices that have a player, holds on
 * chords, multi-taps in two directions, chords that end in an axis, and hotkeys from a scanner.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "common/util.h"
#include "tests/support/random.h"

#define EVENT_COUNT 1500
#define FINGERS 3

enum kind { KEYBOARD, MOUSE, TOUCHPAD, TOUCHSCREEN, TABLET, PAD, JOYSTICK, OTHER, KIND_COUNT };

/* Two of each kind, numbered from 1. */
#define DEVICE_COUNT (2 * KIND_COUNT)

static const char *const kinds[] = { "keyboard", "mouse", "touchpad", "touchscreen",
				     "tablet",	 "pad",	  "joystick", "other" };
static const char *const keys[] = { "KEY_A",	     "KEY_D",	      "KEY_E",
				    "KEY_S",	     "KEY_EQUAL",     "KEY_SPACE",
				    "KEY_CAPSLOCK",  "KEY_LEFTSHIFT", "KEY_LEFTCTRL",
				    "KEY_BACKSPACE", "KEY_LEFTALT",   "KEY_F2" };
static const char *const clicks[] = { "BTN_LEFT", "BTN_RIGHT", "BTN_MIDDLE" };

/* A positional name, and the raw one behind it. */
static const char *const buttons[][2] = { { "PAD_SOUTH", "BTN_SOUTH" },
					  { "PAD_EAST", "BTN_EAST" },
					  { "PAD_LEFT_SHOULDER", "BTN_TL" },
					  { "PAD_DPAD_DOWN", "BTN_DPAD_DOWN" } };
static const char *const axes[][2] = { { "PAD_LEFT_X", "ABS_X" },
				       { "PAD_LEFT_Y", "ABS_Y" },
				       { "PAD_RIGHT_X", "ABS_RX" },
				       { "PAD_RIGHT_TRIGGER", "ABS_RZ" } };
static const char *const held_bindings[] = {
	"KEY_A",
	"-KEY_D",
	"KEY_S",
	"KEY_SPACE*0.6",
	"KEY_LEFTSHIFT",
	"KEY_LEFTCTRL+KEY_S",
	"KEY_LEFTCTRL+KEY_LEFTSHIFT+KEY_S",
	"BTN_LEFT",
	"BTN_RIGHT",
	"KEY_LEFTSHIFT+BTN_LEFT",
	"WHEEL_UP",
	"-WHEEL_DOWN",
	"WHEEL_LEFT",
	"PAD_SOUTH",
	"BTN_EAST",
	"PAD_SOUTH+PAD_EAST",
	"PAD_DPAD_DOWN",
	"PAD_LEFT_X",
	"-PAD_LEFT_Y",
	"ABS_X",
	"ABS_RX*2",
	"PAD_RIGHT_TRIGGER",
};
static const char *const relative_bindings[] = {
	"REL_X", "-REL_Y*0.1", "REL_WHEEL", "REL_HWHEEL_HI_RES", "REL_DIAL*3", "BTN_RIGHT+REL_X",
};

static uint64_t seed, now_us;
static bool locked, plugged[DEVICE_COUNT + 1], touching[DEVICE_COUNT + 1][FINGERS];
static FILE *out;

#define PICK(array) (array)[below(LENGTH(array))]

static uint32_t below(uint32_t limit)
{
	return random_below(&seed, limit);
}

static bool one_in(uint32_t count)
{
	return below(count) == 0;
}

static double between(double low, double high)
{
	return low + (high - low) * below(1001) / 1000;
}

static const char *truth(bool value)
{
	return value ? "true" : "false";
}

static void write_action(int number)
{
	bool relative = one_in(5), has_chord = false, has_sign = false;

	fprintf(out, "%s\"Action%d\":{\"bindings\":[", number ? ",\n" : "", number);
	for (uint32_t i = 0, count = 1 + below(4); i < count; i++) {
		const char *binding = relative ? PICK(relative_bindings) : PICK(held_bindings);

		fprintf(out, "%s\"%s\"", i ? "," : "", binding);
		has_chord |= strchr(binding, '+') != NULL;
		has_sign |= *binding == '-' || strchr(binding, 'X') || strstr(binding, "TRIGGER");
	}
	fputs("]", out);
	if (!has_chord && one_in(3))
		fprintf(out, ",\"hold_ms\":%u", below(300));
	if (!has_sign && one_in(2))
		fprintf(out, ",\"taps\":%u", below(4));
	if (one_in(3))
		fprintf(out, ",\"tap_window_ms\":%u", below(3000));
	if (one_in(4))
		fprintf(out, ",\"dead_zone\":%.3f", between(0, 0.9));
	fprintf(out, ",\"axial\":%s}", truth(one_in(4)));
}

static void write_bindings(void)
{
	fprintf(out, "{\"version\":1,\"stretch\":%s,\"actions\":{\n", truth(one_in(3)));
	for (int number = 0, count = 4 + (int)below(36); number < count; number++)
		write_action(number);
	fputs("}}\n", out);
}

static void begin(const char *type)
{
	fprintf(out, "{\"t\":%" PRIu64 ",\"type\":\"%s\"", now_us, type);
}

static void begin_on(const char *type, uint32_t device)
{
	begin(type);
	fprintf(out, ",\"device\":%u", device);
}

static enum kind kind_of(uint32_t device)
{
	return (device - 1) % KIND_COUNT;
}

static bool is_pointing(enum kind kind)
{
	return kind >= MOUSE && kind <= TABLET;
}

static void write_layout(uint32_t number)
{
	static const char *const layouts[] = { "us", "de", "fr" };

	begin("layout");
	fprintf(out, ",\"number\":%u,\"layout\":\"%s\"", number, PICK(layouts));
	fprintf(out, ",\"locale\":\"C.UTF-8\",\"compose\":%s", truth(number == 0));
	fprintf(out, ",\"caps_lock\":%s}\n", truth(one_in(4)));
}

static void write_device(uint32_t device)
{
	begin_on("device", device);
	fprintf(out, ",\"name\":\"Device %u\",\"kind\":\"%s\"", device, kinds[kind_of(device)]);
	fprintf(out, ",\"player\":%u", is_pointing(kind_of(device)) ? 0 : below(3));
	fprintf(out, ",\"text_only\":%s", truth(locked && one_in(10)));
	fprintf(out, ",\"own_modifiers\":%s", truth(one_in(4)));
	fprintf(out, ",\"layout\":%u", below(2));
	fprintf(out, ",\"repeat_delay_ms\":%u", 50 + below(300));
	fprintf(out, ",\"repeat_hz\":%u", below(3) * 20);
	fprintf(out, ",\"debounce_us\":%u", one_in(4) ? below(30000) : 0);
	fprintf(out, ",\"dead_zone\":%.3f", between(0, 0.3));
	fprintf(out, ",\"matrix\":%s}\n", one_in(3) ? "[0,-1,1,1,0,0]" : "[1,0,0,0,1,0]");
	plugged[device] = true;
}

static void write_control(uint32_t device, const char *name, const char *alias, double value)
{
	begin_on("control", device);
	fprintf(out, ",\"control\":\"%s\",\"value\":%.3f", name, value);
	if (alias)
		fprintf(out, ",\"alias\":\"%s\"", alias);
	if (one_in(40))
		fputs(",\"inherited\":true", out);
}

static void write_button(uint32_t device, const char *name)
{
	write_control(device, name, NULL, below(5) < 2);
}

static void write_pad(uint32_t device)
{
	bool is_axis = one_in(2), named = kind_of(device) == PAD;
	const char *const *names = is_axis ? PICK(axes) : PICK(buttons);
	double value = is_axis && !one_in(4) ? between(-1, 1) : below(2);

	write_control(device, names[!named], named ? names[1] : NULL, value);
}

static void write_numbers(const char *first, const char *second, double low, double high)
{
	fprintf(out, ",\"%s\":%.3f", first, between(low, high));
	fprintf(out, ",\"%s\":%.3f", second, between(low, high));
}

static void write_mouse(uint32_t device)
{
	if (one_in(3)) {
		write_button(device, PICK(clicks));
	} else if (one_in(3)) {
		begin_on("scroll", device);
		fprintf(out, ",\"%s\":", one_in(3) ? "dx" : "dy");
		fprintf(out, "%d", ((int)below(9) - 4) * 60);
	} else {
		begin_on("motion", device);
		write_numbers("dx", "dy", -30, 30);
		write_numbers("x", "y", -200, 200);
	}
}

static void write_touch(uint32_t device)
{
	static const char *const later[] = { "move", "move", "release", "release", "cancel" };
	uint32_t finger = below(FINGERS);
	const char *phase = touching[device][finger] ? PICK(later) : "press";

	touching[device][finger] = strcmp(phase, "press") == 0 || strcmp(phase, "move") == 0;
	begin_on("touch", device);
	fprintf(out, ",\"finger\":%u,\"phase\":\"%s\"", finger, phase);
	write_numbers("x", "y", 0, 1);
}

static void write_input(uint32_t device)
{
	enum kind kind = kind_of(device);

	if (one_in(200)) {
		begin_on("overflow", device);
	} else if (kind == KEYBOARD && one_in(20)) {
		begin_on("text", device);
		fprintf(out, ",\"codepoint\":%u", 0x65e5 + below(9));
	} else if (kind == KEYBOARD || (kind == OTHER && one_in(2))) {
		write_button(device, PICK(keys));
	} else if (kind == MOUSE || kind == TOUCHPAD) {
		write_mouse(device);
	} else if (kind == TOUCHSCREEN) {
		write_touch(device);
	} else if (kind == TABLET && one_in(3)) {
		write_button(device, PICK(clicks));
	} else if (kind == TABLET) {
		begin_on("position", device);
		write_numbers("x", "y", -0.1, 1.1);
	} else if (kind == OTHER) {
		begin_on("relative", device);
		fprintf(out, ",\"control\":\"REL_DIAL\",\"value\":%d", (int)below(7) - 3);
	} else {
		write_pad(device);
	}
}

static void write_step(void)
{
	static const uint32_t longest_gaps_us[] = { 1, 300, 3000, 30000, 30000, 400000 };
	uint32_t device = one_in(4) ? 1 : 1 + below(DEVICE_COUNT);

	now_us += below(PICK(longest_gaps_us));
	if (!plugged[device] || one_in(80)) {
		write_device(device);
	} else if (one_in(80)) {
		begin_on("unplug", device);
		fputs("}\n", out);
		plugged[device] = false;
		memset(touching[device], 0, sizeof(touching[device]));
	} else if (one_in(60)) {
		begin("console");
		fprintf(out, ",\"vt\":%d}\n", one_in(6) ? 2 : 1);
	} else if (one_in(1000)) {
		write_layout(below(2));
	} else {
		for (bool more = true; more;) {
			write_input(device);
			more = one_in(4);
			fprintf(out, ",\"more\":%s}\n", truth(more));
		}
	}
}

static void write_recording(void)
{
	static const int rates[] = { 30, 250, 1000, 1000, 8000 };

	fprintf(out, "{\"format\":\"tact-recording\",\"version\":1,\"start_us\":%u",
		below(1 << 30));
	fprintf(out, ",\"rate\":%d", PICK(rates));
	fprintf(out, ",\"eager\":%s", truth(one_in(3)));
	fprintf(out, ",\"locked\":%s}\n", truth(locked = !one_in(5)));
	begin("console");
	fputs(",\"vt\":1}\n", out);
	write_layout(0);
	write_layout(1);
	for (int i = 0; i < EVENT_COUNT; i++)
		write_step();
	now_us += below(US_PER_S);
	begin("end");
	fputs("}\n", out);
}

static bool write_file(const char *path, void (*write_contents)(void))
{
	out = fopen(path, "w");
	if (out)
		write_contents();
	return out && fclose(out) == 0;
}

int main(int argc, char **argv)
{
	static const char *const options[][3] = {
		{ "--json", "--json", "" },
		{ "--events --text", "--events", "" },
		{ "--fps 60", "--fps 7", "" },
		{ "--tick-rate 60000/1001", "--tick-rate 250", "" },
		{ "--keyboard-focus pass", "--viewport 800x480", "" },
	};

	seed = argc == 4 ? strtoull(argv[1], NULL, 10) : 0;
	if (argc != 4 || !write_file(argv[2], write_bindings) ||
	    !write_file(argv[3], write_recording))
		return 1;
	for (size_t i = 0; i < LENGTH(options); i++)
		printf("%s ", PICK(options[i]));
	puts(one_in(10) ? "--keyboard-focus exclusive" : "");
	return 0;
}
