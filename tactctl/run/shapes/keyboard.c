/*
 * A keyboard with every key but those that the system acts on. It has no key repeat of its own,
 * since the kernel's would reach the console at moments when that is not muted.
 */
#include "common/util.h"
#include "tactctl/run/shapes/shape.h"

#define KEY_REPEATS 2

/* logind and rfkill hear these on any keyboard. */
static const uint16_t system_keys[] = {
	KEY_POWER,  KEY_POWER2, KEY_SLEEP,     KEY_SUSPEND, KEY_RESTART,
	KEY_RFKILL, KEY_WLAN,	KEY_BLUETOOTH, KEY_UWB,	    KEY_WWAN,
};

/* Some of the console's keymaps take the Windows keys for Alt. */
static const uint16_t alt_keys[] = { KEY_LEFTALT, KEY_RIGHTALT, KEY_LEFTMETA, KEY_RIGHTMETA };

static bool has(uint32_t control)
{
	for (size_t i = 0; i < LENGTH(system_keys); i++)
		if (control == system_keys[i])
			return false;
	return control <= KEY_MAX && control_is_key(control) &&
	       control_class(control) == CLASS_KEYBOARD;
}

static void describe(struct libevdev *evdev)
{
	for (uint32_t key = KEY_ESC; key <= KEY_MAX; key++)
		if (has(key))
			libevdev_enable_event_code(evdev, EV_KEY, key, NULL);
}

/* SysRq is not the console's, so muting that does not stop it. */
static bool is_command_with_alt(const struct writer *writer, uint16_t key)
{
	bool switches_terminals = (key >= KEY_F1 && key <= KEY_F10) || key == KEY_F11 ||
				  key == KEY_F12 || key == KEY_LEFT || key == KEY_RIGHT;
	bool reboots = key == KEY_DELETE || key == KEY_KPDOT;

	return key == KEY_SYSRQ || (writer->console_hears && (switches_terminals || reboots));
}

static void set_held_alt_keys(struct writer *writer, bool down)
{
	for (size_t i = 0; i < LENGTH(alt_keys); i++)
		if (writer_is_down(writer, alt_keys[i]))
			writer_add(writer, EV_KEY, alt_keys[i], down);
}

/* Alt is lifted within one report, so a program that looks at what is held never notices. */
static void encode(struct writer *writer, const struct step *step)
{
	bool is_down = writer_is_down(writer, step->control);
	bool lifts_alt = is_down && is_command_with_alt(writer, step->control);

	if (lifts_alt)
		set_held_alt_keys(writer, false);
	writer_add(writer, EV_KEY, step->control,
		   is_down && step->type == STEP_REPEAT ? KEY_REPEATS : is_down);
	if (lifts_alt)
		set_held_alt_keys(writer, true);
}

const struct shape keyboard_shape = {
	.label = "keyboard",
	.name = "tact keyboard",
	.id = { BUS_VIRTUAL },
	.describe = describe,
	.has = has,
	.encode = encode,
};
