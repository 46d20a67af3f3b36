#include "daemon/gamepad/mapping.h"

#include <ctype.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <strings.h>

#include "common/suggest.h"
#include "common/utf8.h"
#include "common/util.h"
#include "protocol/control.h"

static const struct {
	const char *name;
	uint16_t control;
} targets[] = {
	{ "a", TACT_PAD_SOUTH },
	{ "b", TACT_PAD_EAST },
	{ "x", TACT_PAD_WEST },
	{ "y", TACT_PAD_NORTH },
	{ "back", TACT_PAD_BACK },
	{ "guide", TACT_PAD_GUIDE },
	{ "start", TACT_PAD_START },
	{ "leftstick", TACT_PAD_LEFT_STICK },
	{ "rightstick", TACT_PAD_RIGHT_STICK },
	{ "leftshoulder", TACT_PAD_LEFT_SHOULDER },
	{ "rightshoulder", TACT_PAD_RIGHT_SHOULDER },
	{ "dpup", TACT_PAD_DPAD_UP },
	{ "dpdown", TACT_PAD_DPAD_DOWN },
	{ "dpleft", TACT_PAD_DPAD_LEFT },
	{ "dpright", TACT_PAD_DPAD_RIGHT },
	{ "leftx", TACT_PAD_LEFT_X },
	{ "lefty", TACT_PAD_LEFT_Y },
	{ "rightx", TACT_PAD_RIGHT_X },
	{ "righty", TACT_PAD_RIGHT_Y },
	{ "lefttrigger", TACT_PAD_LEFT_TRIGGER },
	{ "righttrigger", TACT_PAD_RIGHT_TRIGGER },
	{ "misc1", TACT_PAD_MISC },
	{ "paddle1", TACT_PAD_PADDLE1 },
	{ "paddle2", TACT_PAD_PADDLE2 },
	{ "paddle3", TACT_PAD_PADDLE3 },
	{ "paddle4", TACT_PAD_PADDLE4 },
	{ "touchpad", TACT_PAD_TOUCHPAD },
	{ "south", TACT_PAD_SOUTH },
	{ "east", TACT_PAD_EAST },
	{ "west", TACT_PAD_WEST },
	{ "north", TACT_PAD_NORTH },
};

/* Copies the next field without the spaces around it, and moves past its comma. */
static void next_field(const char **line, char *field, size_t size)
{
	const char *start = *line + strspn(*line, " \t");
	size_t length = strcspn(start, ",\r\n");

	*line = start + length + (start[length] == ',');
	while (length > 0 && isblank((unsigned char)start[length - 1]))
		length--;
	length = MIN(length, size - 1);
	memcpy(field, start, length);
	field[length] = '\0';
}

static int8_t take_sign(char **text)
{
	if (**text != '+' && **text != '-')
		return 0;
	return *(*text)++ == '+' ? 1 : -1;
}

/* A hat's mask has a bit for each direction, and any of those presses the control. */
static bool parse_hat_mask(const char *text, uint32_t *mask)
{
	char *end = NULL;

	if (text[0] != '.' || !isdigit((unsigned char)text[1]))
		return false;

	unsigned long number = strtoul(text + 1, &end, 10);

	*mask = (uint32_t)number;
	return !*end && number <= 15;
}

static bool parse_code(struct mapping_entry *entry, char *name)
{
	for (char *letter = name; *letter; letter++)
		*letter = (char)toupper((unsigned char)*letter);

	int key = libevdev_event_code_from_name(EV_KEY, name);
	int axis = libevdev_event_code_from_name(EV_ABS, name);

	entry->source = key >= 0 ? SOURCE_KEY_CODE : SOURCE_ABS_CODE;
	entry->index = (uint16_t)MAX(key, axis);
	return key >= 0 || axis >= 0;
}

static bool parse_source(struct mapping_entry *entry, char *text, uint32_t *hat_mask)
{
	entry->source_half = take_sign(&text);

	char *end = text + strlen(text);

	entry->inverted = end > text && end[-1] == '~';
	if (entry->inverted)
		end[-1] = '\0';
	if (!*text || !isdigit((unsigned char)text[1]))
		return parse_code(entry, text);

	unsigned long number = strtoul(text + 1, &end, 10);
	int letter = tolower((unsigned char)*text);

	if (number > KEY_MAX)
		return false;
	entry->index = (uint16_t)number;
	entry->source = letter == 'h' ? SOURCE_HAT : letter == 'a' ? SOURCE_AXIS : SOURCE_BUTTON;
	if (letter == 'h')
		return parse_hat_mask(end, hat_mask);
	return !*end && (letter == 'a' || letter == 'b');
}

static uint16_t find_target(const char *name)
{
	for (size_t i = 0; i < LENGTH(targets); i++)
		if (strcasecmp(name, targets[i].name) == 0)
			return targets[i].control;
	return 0;
}

static const char *nearest_target(const char *name)
{
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < LENGTH(targets); i++)
		suggestion_offer(&suggestion, targets[i].name);
	return suggestion.best;
}

static bool add_entry(struct mapping *mapping, struct mapping_entry entry)
{
	if (mapping->count == MAPPING_MAX_ENTRIES)
		return false;
	mapping->entries[mapping->count++] = entry;
	return true;
}

static bool add_hat_entries(struct mapping *mapping, struct mapping_entry entry, uint32_t mask)
{
	static const uint32_t directions[] = { 8, 2, 1, 4 }; /* left, right, up, down */
	uint32_t hat = entry.index;

	for (uint32_t i = 0; i < LENGTH(directions); i++) {
		entry.index = (uint16_t)(2 * hat + i / 2);
		entry.source_half = i % 2 ? 1 : -1;
		if (mask & directions[i] && !add_entry(mapping, entry))
			return false;
	}
	return true;
}

/* One line on its way to a mapping. */
struct line {
	struct mapping *mapping;
	uint16_t labelled
		[2][2]; /* pairs of buttons that it names by label, and so the wrong way round */
};

/*
 * A hint reads [!]VARIABLE:=DEFAULT, and the line counts only if that is true. Two variables instead
 * mark a line that names face buttons by their labels, which SDL 3 turns into positions.
 */
static void take_hint(struct line *line, char *hint)
{
	bool negated = *hint == '!';
	char *name = hint + negated, *fallback = strstr(name, ":=");

	if (fallback)
		*fallback = '\0';

	bool nintendo = strcmp(name, "SDL_GAMECONTROLLER_USE_BUTTON_LABELS") == 0;
	bool gamecube = strcmp(name, "SDL_GAMECONTROLLER_USE_GAMECUBE_LABELS") == 0;
	const char *value = getenv(name);

	if (!value || !*value)
		value = fallback ? fallback + strlen(":=") : "0";
	if (nintendo && !negated)
		memcpy(line->labelled,
		       (uint16_t[]){ TACT_PAD_SOUTH, TACT_PAD_EAST, TACT_PAD_WEST, TACT_PAD_NORTH },
		       sizeof(line->labelled));
	else if (gamecube && !negated)
		memcpy(line->labelled, (uint16_t[]){ TACT_PAD_EAST, TACT_PAD_WEST, 0, 0 },
		       sizeof(line->labelled));
	else if (!nintendo && !gamecube)
		line->mapping->not_for_us |=
			(*value != '0' && strcasecmp(value, "false") != 0) == negated;
}

static void turn_labels_into_positions(const struct line *line)
{
	for (size_t i = 0; i < line->mapping->count; i++) {
		uint16_t *control = &line->mapping->entries[i].control;

		for (size_t pair = 0; pair < LENGTH(line->labelled); pair++)
			if (*control == line->labelled[pair][0] ||
			    *control == line->labelled[pair][1])
				*control =
					line->labelled[pair][*control == line->labelled[pair][0]];
	}
}

/* Takes a field that says which devices the line is for. False for any other. */
static bool take_condition(struct line *line, const char *field, char *value)
{
	struct mapping *mapping = line->mapping;

	if (strcasecmp(field, "platform") == 0) {
		mapping->not_for_us |= strcasecmp(value, "Linux") != 0;
	} else if (strcasecmp(field, "crc") == 0) {
		mapping->crc = (uint16_t)strtoul(value, NULL, 16);
		mapping->has_crc = *value;
	} else if (strcasecmp(field, "hint") != 0) {
		return false;
	} else if (*value) {
		take_hint(line, value);
	}
	return true;
}

static bool parse_field(struct line *line, char *field, char *error, size_t size)
{
	struct mapping *mapping = line->mapping;
	char *source = strchr(field, ':');
	uint32_t mask = 0;

	if (!source) {
		snprintf(error, size, "expected a field such as a:b0, not \"%s\"", field);
		return false;
	}
	*source++ = '\0';
	source += strspn(source, " \t");
	field[strcspn(field, " \t")] = '\0';
	if (take_condition(line, field, source))
		return true;

	struct mapping_entry entry = { .control_half = take_sign(&field) };

	entry.control = find_target(field);
	/*
	 * SDL adds fields over the years, so an unknown field is an error only in a line without a
	 * GUID.
	 */
	if (!*source || (!entry.control && mapping->guid[0]))
		return true;
	if (!entry.control)
		snprintf(error, size, "unknown control \"%s\"; did you mean \"%s\"?", field,
			 nearest_target(field));
	else if (!parse_source(&entry, source, &mask))
		snprintf(error, size, "%s must come from a button, axis or hat, such as %s", field,
			 "b0, a1, -a1, h0.4 or BTN_THUMB");
	else if (entry.source == SOURCE_HAT ? add_hat_entries(mapping, entry, mask) :
					      add_entry(mapping, entry))
		return true;
	else
		snprintf(error, size, "more than %d controls", MAPPING_MAX_ENTRIES);
	return false;
}

static bool parse_guid(struct mapping *mapping, const char *field)
{
	size_t length = strlen(field);

	if (strcasecmp(field, "xinput") != 0 && strcasecmp(field, "default") != 0 &&
	    strcasecmp(field, "hidapi") != 0 &&
	    (length != 32 || strspn(field, "0123456789abcdefABCDEF") != length))
		return false;
	for (size_t i = 0; i < length; i++)
		mapping->guid[i] = (char)tolower((unsigned char)field[i]);
	return true;
}

bool mapping_parse(struct mapping *mapping, const char *line, char *error, size_t size)
{
	char field[sizeof(mapping->name)] = "";
	struct line parsed = { mapping };

	*mapping = (struct mapping){ 0 };
	if (line[strcspn(line, ",:\r\n")] != ':') {
		next_field(&line, field, sizeof(field));
		if (!parse_guid(mapping, field)) {
			snprintf(error, size, "\"%.40s\" is not a GUID of 32 hex digits", field);
			return false;
		}
		next_field(&line, field, sizeof(field));
		utf8_sanitize(mapping->name, sizeof(mapping->name), field);
	}
	while (*line && *line != '\r' && *line != '\n') {
		next_field(&line, field, sizeof(field));
		if (field[0] && !parse_field(&parsed, field, error, size))
			return false;
	}
	turn_labels_into_positions(&parsed);
	if (mapping->count == 0)
		snprintf(error, size, "it maps no control");
	return mapping->count > 0;
}

bool mapping_has_stick_on_z(const struct mapping *mapping)
{
	for (size_t i = 0; i < mapping->count; i++)
		if (mapping->entries[i].control == TACT_PAD_RIGHT_X)
			return mapping->entries[i].source == SOURCE_ABS_CODE &&
			       mapping->entries[i].index == ABS_Z;
	return false;
}

bool mapping_gives(const struct mapping *mapping, uint32_t control)
{
	for (size_t i = 0; i < mapping->count; i++)
		if (mapping->entries[i].control == control)
			return true;
	return false;
}

bool mapping_equal(const struct mapping *a, const struct mapping *b)
{
	_Static_assert(sizeof(struct mapping_entry) == 8, "padding would upset the comparison");
	return a->count == b->count &&
	       memcmp(a->entries, b->entries, a->count * sizeof(*a->entries)) == 0;
}

/* ---- Mappings that the settings can name with a word ---- */

#define STICK(up, down, left, right) \
	"dpup:KEY_" #up ", dpdown:KEY_" #down ", dpleft:KEY_" #left ", dpright:KEY_" #right
#define START_AND_COIN(start, coin) ", start:KEY_" #start ", back:KEY_" #coin
#define THREE_BUTTONS(first, second, third) \
	", south:KEY_" #first ", east:KEY_" #second ", west:KEY_" #third
#define FIVE_MORE(fourth, fifth, sixth, seventh, eighth)                                  \
	", north:KEY_" #fourth ", leftshoulder:KEY_" #fifth ", rightshoulder:KEY_" #sixth \
	", lefttrigger:KEY_" #seventh ", righttrigger:KEY_" #eighth

/* Player 2's last four buttons are those of two-player encoders, and are also player 3's stick. */
/* clang-format off */
static const char *const mame[] = {
	STICK(UP, DOWN, LEFT, RIGHT) START_AND_COIN(1, 5)
		THREE_BUTTONS(LEFTCTRL, LEFTALT, SPACE) FIVE_MORE(LEFTSHIFT, Z, X, C, V),
	STICK(R, F, D, G) START_AND_COIN(2, 6) THREE_BUTTONS(A, S, Q) FIVE_MORE(W, I, K, J, L),
	STICK(I, K, J, L) START_AND_COIN(3, 7) THREE_BUTTONS(RIGHTCTRL, RIGHTSHIFT, ENTER),
	STICK(KP8, KP2, KP4, KP6) START_AND_COIN(4, 8) THREE_BUTTONS(KP0, KPDOT, KPENTER),
};
/* clang-format on */

char *preset_expand(const char *text, uint32_t player, const char **cause)
{
	const char *preset = "";
	char *expanded = NULL;

	if (strncasecmp(text, "mame", strlen("mame")) == 0) {
		text += strlen("mame");
		text += strspn(text, " \t");
		if (isdigit((unsigned char)*text))
			player = (uint32_t)(*text++ - '0');
		*cause = "can have MAME's keys only for players 1 to 4: say which, as in mame1";
		if (player < 1 || player > LENGTH(mame) || isdigit((unsigned char)*text))
			return NULL;
		text += strspn(text, " \t");
		*cause = "needs a comma between \"mame\" and what follows it";
		if (*text && *text != ',')
			return NULL;
		preset = mame[player - 1];
	}
	*cause = "cannot be kept: out of memory";
	return asprintf(&expanded, "%s%s", preset, text) < 0 ? NULL : expanded;
}
