#include <unistd.h>

#include "common/clock.h"
#include "common/utf8.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/key-finder.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/input/inject-script.h"

#define MAX_LINE 65536
#define SAMPLE_US 4000

struct injector {
	struct tact *tact;
	struct tact_virtual_options options;
	struct script script;
	struct key_finder finder;
	int devices[TACT_DEVICE_OTHER + 1]; /* by kind, each plugged in when first needed */
	struct finger {
		bool down;
		float x, y;
	} fingers[MAX_FINGERS], pad_fingers[MAX_FINGERS];
	bool has_pen;
	int scanner;
};

static void injector_finish(struct injector *injector)
{
	tact_disconnect(injector->tact);
	script_finish(&injector->script);
	key_finder_finish(&injector->finder);
}

static void check(int result)
{
	if (result < 0)
		exit(cli_fail("%s", tact_error()));
}

static int device(struct injector *injector, enum tact_device_kind kind)
{
	struct tact_virtual_options options = injector->options;

	if (kind == TACT_DEVICE_TABLET)
		options.device_flags = TACT_DEVICE_HAS_PEN;
	if (!injector->devices[kind])
		injector->devices[kind] = tact_virtual_add(injector->tact, kind, &options);
	check(injector->devices[kind]);
	return injector->devices[kind];
}

static enum tact_device_kind kind_with(const struct injector *injector, uint32_t control)
{
	bool is_tilt = control == TACT_ABS + ABS_TILT_X || control == TACT_ABS + ABS_TILT_Y;

	if (injector->has_pen &&
	    (is_tilt || control == BTN_TOOL_PEN || control == BTN_TOOL_RUBBER ||
	     control == BTN_STYLUS || control == BTN_STYLUS2))
		return TACT_DEVICE_TABLET;
	if (control_is_switch(control))
		return TACT_DEVICE_OTHER;
	if (control >= TACT_PAD_SOUTH)
		return TACT_DEVICE_PAD;
	if (control_class(control) == CLASS_PAD)
		return control_is_relative(control) ? TACT_DEVICE_OTHER : TACT_DEVICE_JOYSTICK;
	return control_class(control) == CLASS_POINTER ? TACT_DEVICE_MOUSE : TACT_DEVICE_KEYBOARD;
}

static void set_control(struct injector *injector, uint32_t control, float value)
{
	/* A notch has no release. */
	if (value != 0 || !control_is_notch(control))
		check(tact_virtual_control(injector->tact,
					   device(injector, kind_with(injector, control)), control,
					   value));
}

static void play_chord(struct injector *injector, const struct chord *chord, enum verb verb)
{
	for (size_t i = 0; verb != VERB_RELEASE && i < chord->length; i++)
		set_control(injector, chord->controls[i], 1);
	for (size_t i = chord->length; verb != VERB_PRESS && i > 0; i--)
		set_control(injector, chord->controls[i - 1], 0);
}

static int load_layout(struct key_finder *finder)
{
	CLEANUP(cli_put_json) json_object *status = connection_status();
	struct layout_names names = layout_names_in(status);

	return status ? key_finder_init(finder, &names) : EXIT_FAILURE;
}

/* With "play" false it only checks that the layout has the keys. */
static int type(struct injector *injector, const char *text, bool play)
{
	if (!injector->finder.layout.keymap && load_layout(&injector->finder) != EXIT_SUCCESS)
		return EXIT_FAILURE;
	while (*text) {
		const char *start = text;
		struct chord chords[2];
		size_t count = key_finder_find(&injector->finder, utf8_next(&text), chords);

		if (!count)
			return cli_fail(
				"the layout \"%s\" has no keys for \"%.*s\"; use \"text\" for it",
				injector->finder.layout.names.layout, (int)(text - start), start);
		for (size_t i = 0; play && i < count; i++)
			play_chord(injector, &chords[i], VERB_TAP);
	}
	return EXIT_SUCCESS;
}

/* Keyboards share Caps Lock, so it is put out for the text and then lit again. */
static void type_whatever_the_lock(struct injector *injector, const char *text)
{
	const struct chord caps_lock = { .length = 1, .controls = { KEY_CAPSLOCK } };

	device(injector, TACT_DEVICE_KEYBOARD);
	check(tact_sync(injector->tact, INPUT_TIMEOUT_MS));

	CLEANUP(cli_put_json) json_object *status = connection_status_at_once();
	bool is_locked = json_is_set(json_object_object_get(status, "layout"), "caps_lock");

	if (is_locked)
		play_chord(injector, &caps_lock, VERB_TAP);
	type(injector, text, true);
	if (is_locked)
		play_chord(injector, &caps_lock, VERB_TAP);
}

static void touch(struct injector *injector, const struct step *step)
{
	bool on_pad = step->verb == VERB_PAD_TOUCH || step->verb == VERB_PAD_LIFT;
	uint32_t number = (uint32_t)step->numbers[0];
	struct finger *finger = &(on_pad ? injector->pad_fingers : injector->fingers)[number];
	enum tact_phase phase = finger->down ? TACT_PHASE_MOVE : TACT_PHASE_PRESS;
	int handle = device(injector, on_pad ? TACT_DEVICE_PAD : TACT_DEVICE_TOUCHSCREEN);

	finger->down = step->verb == VERB_TOUCH || step->verb == VERB_PAD_TOUCH;
	if (finger->down)
		*finger = (struct finger){ true, step->numbers[1], step->numbers[2] };
	check((on_pad ? tact_virtual_finger : tact_virtual_touch)(
		injector->tact, handle, number, finger->down ? phase : TACT_PHASE_RELEASE,
		finger->x, finger->y));
}

static void turn(struct injector *injector, const float rates[3], uint32_t duration_us)
{
	for (uint32_t done_us = 0; done_us < duration_us; done_us += SAMPLE_US)
		check(tact_virtual_sensors(injector->tact, device(injector, TACT_DEVICE_PAD), rates,
					   NULL, MIN(duration_us - done_us, SAMPLE_US)));
}

static void draw(struct injector *injector, float x, float y, float pressure)
{
	int pen = device(injector, TACT_DEVICE_TABLET);

	if (!injector->has_pen)
		check(tact_virtual_control(injector->tact, pen, BTN_TOOL_PEN, 1));
	injector->has_pen = true;
	check(tact_virtual_position(injector->tact, pen, x, y));
	check(tact_virtual_control(injector->tact, pen, TACT_ABS + ABS_PRESSURE, pressure));
	check(tact_virtual_control(injector->tact, pen, BTN_LEFT, pressure > 0 ? 1 : 0));
}

static void scan(struct injector *injector, char *text)
{
	static const struct {
		uint32_t key;
		float value;
	} separator[] = {
		{ KEY_LEFTCTRL, 1 }, { KEY_RIGHTBRACE, 1 }, { KEY_RIGHTBRACE }, { KEY_LEFTCTRL }
	};
	struct tact_virtual_options options = injector->options;
	struct tact *tact = injector->tact;

	options.device_flags = TACT_DEVICE_IS_SCANNER;
	if (!injector->scanner)
		injector->scanner = tact_virtual_add(tact, TACT_DEVICE_KEYBOARD, &options);
	check(injector->scanner);
	while (text) {
		check(tact_virtual_text(tact, injector->scanner,
					strsep(&text, (char[]){ GROUP_SEPARATOR, 0 })));
		for (size_t i = 0; text && i < LENGTH(separator); i++)
			check(tact_virtual_control(tact, injector->scanner, separator[i].key,
						   separator[i].value));
	}
	check(tact_virtual_control(tact, injector->scanner, KEY_ENTER, 1));
	check(tact_virtual_control(tact, injector->scanner, KEY_ENTER, 0));
}

/* The wait starts once the daemon has applied the earlier steps. */
static void wait_ms(struct tact *tact, double ms)
{
	struct timespec pause = timespec_from_us((uint64_t)(ms * US_PER_MS));

	check(tact_sync(tact, INPUT_TIMEOUT_MS));
	nanosleep(&pause, NULL);
}

static void play(struct injector *injector, const struct step *step)
{
	struct tact *tact = injector->tact;
	const float *numbers = step->numbers;

	switch (step->verb) {
	case VERB_PRESS:
	case VERB_RELEASE:
	case VERB_TAP:
		play_chord(injector, &step->chord, step->verb);
		break;
	case VERB_TYPE:
		type_whatever_the_lock(injector, step->text);
		break;
	case VERB_TEXT:
		check(tact_virtual_text(tact, device(injector, TACT_DEVICE_KEYBOARD), step->text));
		break;
	case VERB_MOVE:
		check(tact_virtual_motion(tact, device(injector, TACT_DEVICE_MOUSE), numbers[0],
					  numbers[1]));
		break;
	case VERB_POINT:
		check(tact_virtual_position(tact, device(injector, TACT_DEVICE_TABLET), numbers[0],
					    numbers[1]));
		break;
	case VERB_SCROLL:
		set_control(injector, TACT_REL + REL_WHEEL, numbers[0]);
		break;
	case VERB_HSCROLL:
		set_control(injector, TACT_REL + REL_HWHEEL, numbers[0]);
		break;
	case VERB_AXIS:
		set_control(injector, step->chord.controls[0], numbers[0]);
		break;
	case VERB_TOUCH:
	case VERB_LIFT:
	case VERB_PAD_TOUCH:
	case VERB_PAD_LIFT:
		touch(injector, step);
		break;
	case VERB_GYRO:
		turn(injector, numbers, (uint32_t)(numbers[3] * US_PER_MS));
		break;
	case VERB_ACCELEROMETER:
		check(tact_virtual_sensors(tact, device(injector, TACT_DEVICE_PAD), NULL, numbers,
					   0));
		break;
	case VERB_BATTERY:
	case VERB_CHARGE:
		check(tact_virtual_battery(tact, device(injector, TACT_DEVICE_PAD),
					   (uint32_t)numbers[0], step->verb == VERB_CHARGE));
		break;
	case VERB_PEN:
		draw(injector, numbers[0], numbers[1], numbers[2]);
		break;
	case VERB_SCAN:
		scan(injector, step->text);
		break;
	case VERB_WAIT:
		wait_ms(tact, numbers[0]);
		break;
	}
}

/* Plays the steps read so far, or none of them if one cannot be played. */
static int play_script(struct injector *injector)
{
	struct script *script = &injector->script;

	if (!injector->tact && !(injector->tact = connection_open("tactctl inject")))
		return EXIT_FAILURE;
	for (size_t i = 0; i < script->count; i++)
		if (script->steps[i].verb == VERB_TYPE &&
		    type(injector, script->steps[i].text, false) != EXIT_SUCCESS)
			return EXIT_FAILURE;
	for (size_t i = 0; i < script->count; i++)
		play(injector, &script->steps[i]);
	script_finish(script);
	return connection_confirm(injector->tact);
}

/* Standard input plays as it comes, so that a program can hold a conversation with a game. */
static int read_script(struct injector *injector, FILE *in, const char *name)
{
	static char line[MAX_LINE];

	for (size_t number = 1; fgets(line, sizeof(line), in); number++) {
		if (!strchr(line, '\n') && !feof(in))
			return cli_fail("%s:%zu: a line must be UTF-8 text of under %d bytes", name,
					number, MAX_LINE);
		if (!script_add_line(&injector->script, line))
			return cli_fail("%s:%zu: %s", name, number, injector->script.error);
		if (in == stdin && play_script(injector) != EXIT_SUCCESS)
			return EXIT_FAILURE;
	}
	return ferror(in) ? cli_fail("%s: %m", name) : play_script(injector);
}

static int run(int argc, char **argv)
{
	CLEANUP(injector_finish) struct injector injector = { .options.name = "tactctl inject" };
	const char *path = NULL;
	const struct cli_option options[] = {
		{ "file", .text = &path },
		{ "name", .text = &injector.options.name },
		{ "player", .number = &injector.options.player, .min = 1, .max = TACT_MAX_PLAYERS },
		{ 0 },
	};
	char **steps = cli_parse(argc, argv, options, 0, ANY_OPERANDS);

	if (*steps && path)
		cli_usage_error("give steps or --file, not both");
	if (*steps && strcmp(*steps, "-") != 0) {
		if (!script_add_arguments(&injector.script, steps))
			cli_usage_error("%s", injector.script.error);
		return play_script(&injector);
	}
	if (!path || strcmp(path, "-") == 0) {
		if (isatty(STDIN_FILENO))
			cli_note("reading steps such as \"tap KEY_SPACE\"; Ctrl+D ends");
		return read_script(&injector, stdin, "stdin");
	}

	FILE *file = fopen(path, "re");

	if (!file)
		return cli_fail("%s: %m", path);

	int status = read_script(&injector, file, path);

	fclose(file);
	return status;
}

const struct subcommand inject_subcommand = {
	.name = "inject",
	.operands = "[OPTION...] [STEP...]",
	.summary = "Type and press through virtual devices",
	.help = "The steps come from the arguments, else from --file, else from standard input.\n"
		"The devices go when it ends, which cancels whatever is still held.\n\n"
		"  --file FILE         a script: steps on lines or between \";\", and # comments\n"
		"  --name NAME         the name of the devices\n"
		"  --player N          their player\n\n"
		"  press CHORD         such as KEY_W, PAD_SOUTH or KEY_LEFTCTRL+KEY_S\n"
		"  release CHORD\n"
		"  tap CHORD\n"
		"  type TEXT           press the keys that make it in the daemon's layout\n"
		"  text TEXT           commit it with no keys, as an input method would\n"
		"  move DX DY          mouse counts\n"
		"  point X Y           put the pointer there; 0 to 1 across the viewport\n"
		"  scroll NOTCHES      positive is away from the user; hscroll goes right\n"
		"  axis CONTROL VALUE  set a stick or trigger, or turn a REL_* control\n"
		"  touch FINGER X Y    put down or move finger 0 to 9\n"
		"  lift FINGER\n"
		"  pad-touch FINGER X Y, pad-lift FINGER\n"
		"                      the same on a pad's touchpad\n"
		"  gyro PITCH YAW ROLL MILLISECONDS\n"
		"                      turn a pad at these degrees a second, by its own clock\n"
		"  accelerometer X Y Z one sample, in g\n"
		"  battery PERCENT     a pad's battery; charge PERCENT while it charges\n"
		"  pen X Y PRESSURE    bring a pen near, and press with it\n"
		"  scan TEXT           a whole barcode; in a script's quotes, \\g is a separator\n"
		"  wait MILLISECONDS\n\n"
		"  tactctl inject press KEY_D wait 500 release KEY_D type \"hello\" tap KEY_ENTER\n",
	.run = run,
};
