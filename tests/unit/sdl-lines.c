/*
 * Each line of SDL's list, on a node of the shape that it implies. SDL itself reads the same line on
 * a virtual joystick, and every control must move the same things in both.
 */
#include <SDL.h>
#include <math.h>

#include "daemon/gamepad/database.h"
#include "tests/support/scratch.h"
#include "tests/unit/made-nodes.h"

static const uint16_t buttons[] = {
	TACT_PAD_SOUTH,	      TACT_PAD_EAST,	      TACT_PAD_WEST,	       TACT_PAD_NORTH,
	TACT_PAD_BACK,	      TACT_PAD_GUIDE,	      TACT_PAD_START,	       TACT_PAD_LEFT_STICK,
	TACT_PAD_RIGHT_STICK, TACT_PAD_LEFT_SHOULDER, TACT_PAD_RIGHT_SHOULDER, TACT_PAD_DPAD_UP,
	TACT_PAD_DPAD_DOWN,   TACT_PAD_DPAD_LEFT,     TACT_PAD_DPAD_RIGHT,     TACT_PAD_MISC,
	TACT_PAD_PADDLE1,     TACT_PAD_PADDLE2,	      TACT_PAD_PADDLE3,	       TACT_PAD_PADDLE4,
	TACT_PAD_TOUCHPAD,
};
static const uint16_t axes[] = { TACT_PAD_LEFT_X,  TACT_PAD_LEFT_Y,	  TACT_PAD_RIGHT_X,
				 TACT_PAD_RIGHT_Y, TACT_PAD_LEFT_TRIGGER, TACT_PAD_RIGHT_TRIGGER };

struct trial {
	const char *line;
	int counts[SOURCE_HAT + 1]; /* of its buttons, axes and hats */
	SDL_Joystick *joystick;
	SDL_GameController *controller;
	struct pad pad;
	float values[CONTROL_COUNT];
	bool differs;
};

static uint32_t button_code(uint32_t first, int index)
{
	if (index < 16)
		return first + (uint32_t)index;
	return (uint32_t)index + (index < 56 ? BTN_TRIGGER_HAPPY - 16 : KEY_REFRESH - 56);
}

/* Past the first eleven, axes go on after the hats. */
static uint32_t axis_code(int index)
{
	return TACT_ABS + (uint32_t)index + (index <= ABS_BRAKE ? 0 : ABS_MISC - ABS_BRAKE - 1);
}

/* Digital hats, as SDL numbers them, and as many buttons and axes as the highest numbers need. */
static void count_sources(struct trial *trial)
{
	for (const char *field = trial->line; (field = strchr(field, ':')); field++) {
		const char *source = field + 1 + (field[1] == '+' || field[1] == '-');
		const char *letter = *source ? strchr("bah", *source) : NULL;
		char *end = NULL;
		int number = letter ? (int)strtol(source + 1, &end, 10) : 0;
		size_t type = *source == 'b' ? SOURCE_BUTTON :
			      *source == 'a' ? SOURCE_AXIS :
					       SOURCE_HAT;

		if (letter && end > source + 1 && strchr(",.~", *end) &&
		    strncmp(field - 3, "crc", 3) != 0)
			trial->counts[type] = MAX(trial->counts[type], number + 1);
	}
}

static struct made_node *make_node(const struct trial *trial, uint32_t first_button)
{
	SDL_JoystickGUID guid = SDL_JoystickGetGUIDFromString(trial->line);
	char ids[16], name[13] = "", controls[8192] = "", spelling[CONTROL_NAME_SIZE];
	FILE *out = fmemopen(controls, sizeof(controls), "w");
	uint16_t words[8];

	memcpy(words, guid.data, sizeof(words));
	memcpy(name, guid.data + 4, sizeof(name) - 1);
	snprintf(ids, sizeof(ids), "%04x:%04x", words[2], words[4]);
	for (int i = 0; i < trial->counts[SOURCE_BUTTON]; i++)
		fprintf(out, "%s ", control_spelling(button_code(first_button, i), spelling));
	for (int i = 0; i < trial->counts[SOURCE_AXIS]; i++)
		fprintf(out, "%s ", control_spelling(axis_code(i), spelling));
	for (int i = 0; i < 2 * trial->counts[SOURCE_HAT]; i++)
		fprintf(out, "%s ", control_spelling(TACT_ABS + ABS_HAT0X + (uint32_t)i, spelling));
	fclose(out);
	start_with(NULL);
	/* The GUID of a device that has no ids holds the start of its name. */
	if (words[3] || words[5] || !words[2] || !words[4])
		return add_node(
			(struct shape){ name, "0000:0000", .controls = controls, .bus = words[0] });
	return add_node((struct shape){ NULL, ids, .controls = controls, .bus = words[0],
					.version = words[6] });
}

static void compare(struct trial *trial, uint32_t source, int32_t raw)
{
	move_source(&trial->pad, source, raw, trial->values);
	SDL_JoystickUpdate();
	for (int i = 0; i < (int)(LENGTH(buttons) + LENGTH(axes)) && !trial->differs; i++) {
		int axis = i - (int)LENGTH(buttons);
		uint16_t control = axis < 0 ? buttons[i] : axes[axis];
		float theirs =
			axis < 0 ?
				(float)SDL_GameControllerGetButton(trial->controller, i) :
				(float)SDL_GameControllerGetAxis(trial->controller, axis) / 32767;

		trial->differs = fabsf(theirs - trial->values[control]) > 0.02F;
		if (trial->differs)
			print_error("%s at %d: %s is %g, and %g in SDL: %s\n", control_name(source),
				    raw, control_name(control), trial->values[control], theirs,
				    trial->line);
	}
}

static void set_axis(struct trial *trial, int index, int32_t raw, bool compares)
{
	SDL_JoystickSetVirtualAxis(trial->joystick, index,
				   (Sint16)(raw == 128 ? 0 : raw * 257 - 32768));
	if (compares)
		compare(trial, axis_code(index), raw);
	else
		move_source(&trial->pad, axis_code(index), raw, trial->values);
}

/* An axis that is read whole, for something that is no stick, rests at one end. */
static int32_t rest_of(const struct trial *trial, int index)
{
	for (size_t i = 0; i < trial->pad.count; i++)
		if (trial->pad.bindings[i].source == axis_code(index) &&
		    trial->pad.one_sided >> (axis_code(index) - TACT_ABS) & 1)
			return trial->pad.bindings[i].entry.inverted ? 255 : 0;
	return 128;
}

static void move_everything(struct trial *trial, uint32_t first_button)
{
	static const Uint8 directions[] = { SDL_HAT_LEFT, SDL_HAT_RIGHT, SDL_HAT_UP, SDL_HAT_DOWN };

	for (int i = 0; i < trial->counts[SOURCE_AXIS]; i++)
		set_axis(trial, i, rest_of(trial, i), false);
	for (int i = 0; i < 2 * trial->counts[SOURCE_BUTTON]; i++) {
		SDL_JoystickSetVirtualButton(trial->joystick, i / 2, i % 2 == 0);
		compare(trial, button_code(first_button, i / 2), i % 2 == 0);
	}
	for (int i = 0; i < trial->counts[SOURCE_AXIS]; i++) {
		set_axis(trial, i, 255, true);
		set_axis(trial, i, 0, true);
		set_axis(trial, i, rest_of(trial, i), true);
	}
	for (int i = 0; i < 8 * trial->counts[SOURCE_HAT]; i++) {
		SDL_JoystickSetVirtualHat(trial->joystick, i / 8,
					  i % 2 ? 0 : directions[i / 2 % 4]);
		compare(trial, TACT_ABS + ABS_HAT0X + (uint32_t)i / 4, i % 2 ? 0 : i & 2 ? 1 : -1);
	}
}

static bool agrees_on(const char *line, uint32_t first_button)
{
	struct trial trial = { line };
	char guid[GUID_DIGITS + 1], own_line[1024];

	count_sources(&trial);

	int index =
		SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_UNKNOWN, trial.counts[SOURCE_AXIS],
					  trial.counts[SOURCE_BUTTON], trial.counts[SOURCE_HAT]);
	struct made_node *node = make_node(&trial, first_button);
	struct libevdev *evdev = view_of(node);

	SDL_JoystickGetGUIDString(SDL_JoystickGetDeviceGUID(index), guid, sizeof(guid));
	memset(guid + GUID_CRC, '0', 4);
	snprintf(own_line, sizeof(own_line), "%s%s", guid, line + GUID_DIGITS);
	assert_true(SDL_GameControllerAddMapping(own_line) >= 0);
	trial.controller = SDL_GameControllerOpen(index);
	if (!trial.controller)
		fail_msg("%s: %s", SDL_GetError(), own_line);
	trial.joystick = SDL_GameControllerGetJoystick(trial.controller);
	pad_init(&trial.pad, evdev, &node->plan.config.naming.mapping);
	move_everything(&trial, first_button);
	SDL_GameControllerClose(trial.controller);
	SDL_JoystickDetachVirtual(index);
	libevdev_free(evdev);
	return !trial.differs;
}

/* Each has a "differs" in the data. */
static bool has_reason_to_differ(const char *line)
{
	return strstr(line, ",guide:b12,guide:b16,") || strstr(line, ",leftstick:a0,") ||
	       (strstr(line, ",lefttrigger:a2,") && strstr(line, ",rightx:a2,"));
}

/*
 * Left out are the lines for SDL's own drivers and joysticks, which never meet a node, and those for one name,
 * since a CRC does not give the name back.
 */
static void compare_all_lines(void)
{
	int count = SDL_GameControllerNumMappings(), compared = 0, differing = 0;
	char **lines = calloc((size_t)count, sizeof(char *));

	for (int i = 0; i < count; i++)
		lines[i] = SDL_GameControllerMappingForIndex(i);
	for (int i = 0; i < count; i++) {
		const char *line = lines[i];

		if (line && strcspn(line, ",") == GUID_DIGITS && !strstr(line, ",crc:") &&
		    !strstr(line, ",*,") &&
		    (strncmp(line + GUID_DRIVER, "0000", 4) == 0 ||
		     strncmp(line + GUID_VENDOR + 4, "0000", 4) != 0)) {
			compared++;
			differing += (agrees_on(line, BTN_TRIGGER) && agrees_on(line, BTN_SOUTH)) ==
				     has_reason_to_differ(line);
		}
		SDL_free(lines[i]);
	}
	free(lines);
	SDL_Quit();
	print_message("%d lines compared, of %d\n", compared, count);
	assert_true(compared > 200);
	assert_int_equal(differing, 0);
}

static void start_sdl(void)
{
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
	SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
	assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
}

NODE_TEST(every_line_of_sdls_own_list_reads_as_it_does_in_sdl)
{
	start_with("");
	start_sdl();
	compare_all_lines();
}

/* TACT_RECORDINGS may name a folder that has the community's larger list. */
NODE_TEST(operators_lines_read_as_they_do_in_sdl)
{
	const char *folder = getenv("TACT_RECORDINGS");
	char path[PATH_MAX], settings[PATH_MAX + 16];

	if (folder)
		snprintf(path, sizeof(path), "%s/gamecontrollerdb.txt", folder);
	else
		snprintf(path, sizeof(path), "%s",
			 scratch_write("db.txt",
				       "03000000091200000100000000000000,Odd,a:b2,b:h0.4,x:+a0,"
				       "lefttrigger:a1~,-leftx:b0,+leftx:b1,platform:Linux,\n"));
	snprintf(settings, sizeof(settings), "mappings = %s", path);
	start_with(settings);
	start_sdl();
	assert_true(SDL_GameControllerAddMappingsFromFile(path) > 0);
	compare_all_lines();
}
