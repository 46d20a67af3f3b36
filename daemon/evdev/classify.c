#include "daemon/evdev/classify.h"

#include <linux/input.h>

#include "common/util.h"

#define ABS(code) (TACT_ABS + (code))
#define REL(code) (TACT_REL + (code))
#define MAYBE(what, setting) "if it is " what ", give it \"" setting "\""
#define MAYBE_JOYSTICK MAYBE("a game controller", "treat-as = joystick")
#define MAYBE_KEYBOARD MAYBE("a keyboard", "treat-as = keyboard")
#define MAYBE_MOUSE MAYBE("a mouse", "treat-as = mouse")
#define MAX_ACCESSORY_BUTTONS 6

struct traits {
	const struct capabilities *node;
	const char *name;
	bool keys; /* KEY_* codes, other than those that ask for sleep or power */
	bool typing; /* keys that a remote would not have */
	bool alphabet; /* every letter */
	bool buttons; /* BTN_* codes of any sort */
	uint32_t game_buttons; /* how many */
	bool motion; /* both relative axes */
	bool dial; /* a relative axis that libinput would not pass on */
	bool position; /* both absolute axes */
	bool multitouch;
	bool sticks; /* an absolute axis that a game controller would have */
};

static bool has(const struct capabilities *node, uint32_t control)
{
	return control_set_has(&node->controls, control);
}

static uint32_t count(const struct capabilities *node, uint32_t first, uint32_t last)
{
	uint32_t found = 0;

	for (uint32_t control = first; control <= last; control++)
		found += has(node, control);
	return found;
}

static bool has_property(const struct capabilities *node, uint32_t property)
{
	return node->properties >> property & 1;
}

static bool is_named(const struct traits *traits, const char *word)
{
	return strcasestr(traits->name, word);
}

static bool is_power_key(uint32_t key)
{
	return key == KEY_POWER || key == KEY_POWER2 || key == KEY_SLEEP || key == KEY_SUSPEND ||
	       key == KEY_WAKEUP;
}

static struct traits traits_of(const struct capabilities *node, const char *name)
{
	uint32_t letters =
		count(node, KEY_Q, KEY_P) + count(node, KEY_A, KEY_L) + count(node, KEY_Z, KEY_M);
	struct traits traits = {
		.node = node,
		.name = name,
		.typing = letters || count(node, KEY_LEFTCTRL, KEY_M) ||
			  count(node, KEY_LEFTALT, KEY_SPACE) || count(node, KEY_KP7, KEY_KP0),
		.alphabet = letters == 26,
		.game_buttons = count(node, BTN_JOYSTICK, BTN_THUMBR) +
				count(node, BTN_DPAD_UP, BTN_DPAD_RIGHT) +
				count(node, BTN_TRIGGER_HAPPY1, BTN_TRIGGER_HAPPY40),
		.motion = has(node, REL(REL_X)) && has(node, REL(REL_Y)),
		.dial = count(node, REL(REL_X), REL(REL_RZ)) || has(node, REL(REL_DIAL)),
		.position = has(node, ABS(ABS_X)) && has(node, ABS(ABS_Y)),
		/* A device with dozens of axes runs on through the multitouch codes. */
		.multitouch = has(node, ABS(ABS_MT_POSITION_X)) &&
			      has(node, ABS(ABS_MT_POSITION_Y)) && !has(node, ABS(ABS_MT_SLOT - 1)),
		.sticks = count(node, ABS(ABS_X), ABS(ABS_HAT3Y)),
	};

	for (uint32_t word = 0; word < KEY_CNT / 64; word++) {
		for (uint64_t left = node->controls.words[word]; left; left &= left - 1) {
			uint32_t key = 64 * word + (uint32_t)__builtin_ctzll(left);

			if (key && control_class(key) != CLASS_KEYBOARD)
				traits.buttons = true;
			else if (key && !is_power_key(key))
				traits.keys = true;
		}
	}
	return traits;
}

/* The kind NONE means that a rule does not apply. */
static const struct classification undecided = { TACT_DEVICE_NONE };

static struct classification read_as(enum tact_device_kind kind, bool through_libinput,
				     const char *reason)
{
	return (struct classification){ kind, through_libinput ? READER_LIBINPUT : READER_LIBEVDEV,
					reason };
}

static struct classification leave_alone(const char *why)
{
	return (struct classification){ TACT_DEVICE_OTHER, READER_LIBEVDEV, why, why };
}

static struct classification sensor(void)
{
	struct classification class = leave_alone("it is a motion sensor that belongs to no pad");

	class.is_sensor = class.needs_no_grab = true;
	return class;
}

static struct classification doubt_if(bool in_doubt, const char *doubt, struct classification class)
{
	class.doubt = in_doubt ? doubt : class.doubt;
	return class;
}

static struct classification accessory(const char *reason)
{
	struct classification class = read_as(TACT_DEVICE_JOYSTICK, false, reason);

	class.is_accessory = true;
	return class;
}

static struct classification classify_without_axes(const struct capabilities *node)
{
	struct classification class = read_as(TACT_DEVICE_OTHER, false, "it has switches");

	if (!count(node, TACT_SW, LAST_SWITCH) || node->is_sound_card)
		return leave_alone("it is only a power button, a sound card's switch or a speaker");
	class.needs_no_grab = true;
	return class;
}

/* Pedals and an old accelerometer have the same three axes, so the name and the bus decide. */
static struct classification classify_without_buttons(const struct traits *traits)
{
	const struct capabilities *node = traits->node;
	bool three_axes = traits->position && has(node, ABS(ABS_Z)) &&
			  !count(node, ABS(ABS_RX), ABS(ABS_MAX));
	bool plugs_in =
		node->bus == BUS_USB || node->bus == BUS_BLUETOOTH || node->bus == BUS_GAMEPORT;

	if (traits->keys || traits->buttons)
		return undecided;
	if (!count(node, REL(0), REL(REL_MAX)) && !count(node, ABS(0), ABS(ABS_MAX)))
		return classify_without_axes(node);
	if (!traits->sticks || traits->multitouch || has_property(node, INPUT_PROP_DIRECT))
		return undecided;
	if (is_named(traits, "accelerometer") || is_named(traits, "gyroscope"))
		return sensor();
	if (node->udev_says_joystick || is_named(traits, "pedal") || is_named(traits, "rudder"))
		return accessory("it is a game controller that has only axes");
	if (three_axes && plugs_in)
		return doubt_if(true, MAYBE("a motion sensor", "ignore = yes"),
				accessory("it has three axes and no buttons, as pedals do"));
	if (three_axes)
		return doubt_if(true, MAYBE_JOYSTICK, sensor());
	return undecided;
}

static struct classification classify_sensor(const struct traits *traits)
{
	if (!has_property(traits->node, INPUT_PROP_ACCELEROMETER) || traits->game_buttons ||
	    traits->typing || traits->motion)
		return undecided;
	return doubt_if(traits->keys || traits->buttons, MAYBE_JOYSTICK, sensor());
}

/* "Top Gun" and "Gunfighter" are flight sticks. */
static bool is_named_gun(const struct traits *traits)
{
	static const char *const words[] = { "lightgun", "light-gun" };

	for (size_t i = 0; i < LENGTH(words); i++)
		if (is_named(traits, words[i]))
			return true;
	for (const char *gun = traits->name; (gun = strcasestr(gun, "gun")); gun++)
		if ((gun == traits->name || gun[-1] == ' ') && (!gun[3] || gun[3] == ' '))
			return !is_named(traits, "top gun");
	return false;
}

/* libinput would drop a gun's game buttons and its hat. */
static struct classification classify_gun(const struct traits *traits)
{
	const struct capabilities *node = traits->node;
	struct classification class = read_as(TACT_DEVICE_TABLET, false, "it is a light gun");
	bool has_shape = has(node, BTN_LEFT) && !traits->motion && !traits->alphabet &&
			 (traits->game_buttons || has(node, ABS(ABS_HAT0X))) &&
			 !count(node, ABS(ABS_Z), ABS(ABS_BRAKE)) &&
			 !has_property(node, INPUT_PROP_DIRECT);

	if (!traits->position || traits->multitouch || count(node, BTN_DIGI, BTN_WHEEL - 1) ||
	    !(has_shape || is_named_gun(traits)))
		return undecided;
	class.is_gun = true;
	return doubt_if(!is_named_gun(traits), MAYBE_JOYSTICK, class);
}

static struct classification classify_surface(const struct traits *traits)
{
	const struct capabilities *node = traits->node;
	bool direct = has_property(node, INPUT_PROP_DIRECT);
	bool pen = has(node, BTN_TOOL_PEN) || has(node, BTN_STYLUS);
	bool finger = has(node, BTN_TOOL_FINGER), touch = has(node, BTN_TOUCH);
	/* A pad with dozens of buttons runs on through the codes for pens and fingers. */
	bool surely = direct || (traits->multitouch && touch) ||
		      (has_property(node, INPUT_PROP_POINTER) && (pen || finger));

	if (!(traits->position || traits->multitouch) || (traits->game_buttons && !surely))
		return undecided;
	/* Keyboards and mice often advertise axes that they never move. */
	if (!direct && !pen && !finger && !touch &&
	    (traits->motion || (traits->alphabet && !has(node, BTN_LEFT))))
		return undecided;
	if (has(node, BTN_STYLUS) && has(node, BTN_0) && !touch)
		return read_as(TACT_DEVICE_OTHER, false, "it is the buttons beside a tablet");
	/* libinput would read either the pen or the fingers. */
	if (pen && direct && traits->multitouch)
		return read_as(TACT_DEVICE_TOUCHSCREEN, false,
			       "it is a screen for fingers and a pen");
	if (pen)
		return read_as(TACT_DEVICE_TABLET, true, "it has a pen");
	if (finger && !direct)
		return read_as(TACT_DEVICE_TOUCHPAD, true, "it senses fingers and is no screen");
	if (has(node, BTN_LEFT) && !direct && !traits->multitouch)
		return doubt_if(traits->alphabet, MAYBE_KEYBOARD,
				read_as(TACT_DEVICE_TABLET, !touch,
					"it has a position and a mouse button"));
	if (direct || traits->multitouch || touch)
		return read_as(TACT_DEVICE_TOUCHSCREEN,
			       traits->multitouch && has(node, ABS(ABS_MT_SLOT)) &&
				       !traits->game_buttons,
			       "it has a position and senses touch");
	return undecided;
}

static struct classification classify_mouse(const struct traits *traits)
{
	const struct capabilities *node = traits->node;
	bool clicks = has(node, BTN_LEFT), named = is_named(traits, "mouse");
	/* A mouse's seventeenth button has a joystick's code, and its thirty-third a pad's. */
	bool runs_on = clicks && has(node, BTN_JOYSTICK - 1);
	bool plays = traits->sticks ? traits->game_buttons || !clicks : has(node, BTN_SOUTH);
	bool is_remote =
		traits->keys &&
		(!clicks || (has(node, KEY_OK) && has_property(node, INPUT_PROP_POINTING_STICK)));

	if (!traits->motion || (plays && !runs_on && !(named && clicks)))
		return undecided;
	if (traits->typing && !named)
		return read_as(TACT_DEVICE_KEYBOARD, true, "it has letter keys beside its pointer");
	if (is_remote && !named)
		return read_as(TACT_DEVICE_OTHER, false,
			       "it has a remote's keys beside its pointer");
	return doubt_if(traits->sticks, MAYBE_JOYSTICK,
			read_as(TACT_DEVICE_MOUSE, true, "it moves along two axes"));
}

/*
 * The kernel names each function of a USB device, and many keyboards advertise a joystick's codes.
 */
static bool is_keyboards_extra_node(const struct traits *traits)
{
	return is_named(traits, " System Control") || is_named(traits, " Consumer Control");
}

static struct classification classify_joystick(const struct traits *traits)
{
	const struct capabilities *node = traits->node;
	bool has_main_button = has(node, BTN_SOUTH) || has(node, BTN_TRIGGER);
	bool plays = traits->sticks ? traits->game_buttons || (traits->buttons && !traits->keys) :
				      traits->game_buttons && !traits->typing;

	if (!plays && !(has(node, BTN_SOUTH) && !has(node, KEY_SEMICOLON)))
		return undecided;
	if (traits->alphabet && is_named(traits, "keyboard"))
		return undecided;
	if (is_keyboards_extra_node(traits))
		return doubt_if(true, MAYBE_JOYSTICK,
				read_as(TACT_DEVICE_OTHER, false,
					"its name is that of a keyboard's extra keys"));
	if (!traits->sticks && !has_main_button && traits->game_buttons <= MAX_ACCESSORY_BUTTONS)
		return accessory("it has only a few of a controller's buttons");

	struct classification class =
		read_as(TACT_DEVICE_JOYSTICK, false, "it has a game controller's buttons or stick");

	class = doubt_if(traits->motion && has(node, BTN_LEFT), MAYBE_MOUSE, class);
	return doubt_if(traits->alphabet, MAYBE_KEYBOARD, class);
}

static struct classification classify_keys(const struct traits *traits)
{
	bool plain = !traits->buttons && !traits->dial && !traits->sticks;
	struct classification class =
		traits->typing ?
			read_as(TACT_DEVICE_KEYBOARD, plain, "it has keys to type with") :
			read_as(TACT_DEVICE_OTHER, false, "its controls fit no other kind");

	return doubt_if(traits->position && (traits->buttons || traits->keys), MAYBE_JOYSTICK,
			class);
}

struct classification classify(const struct capabilities *node, const char *name)
{
	/* The first rule that applies decides, and the last always does. */
	static struct classification (*const rules[])(const struct traits *) = {
		classify_sensor, classify_without_buttons, classify_gun,  classify_surface,
		classify_mouse,	 classify_joystick,	   classify_keys,
	};
	struct traits traits = traits_of(node, name);
	struct classification class = undecided;

	for (size_t i = 0; i < LENGTH(rules) && !class.kind; i++)
		class = rules[i](&traits);
	return class;
}
