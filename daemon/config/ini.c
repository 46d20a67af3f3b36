#include "daemon/config/ini.h"

#include <ctype.h>
#include <stdarg.h>

#include "common/util.h"
#include "daemon/config/keys.h"
#include "daemon/config/match.h"

#define MAX_LINE 4096
#define NO_BREAK_SPACE "\xc2\xa0"

enum place { IN_DAEMON, IN_DEVICE, IN_UNKNOWN };

struct parser {
	struct settings *settings;
	size_t capacity;
	uint32_t line;
	enum place place;
	struct device_settings section;
	bool section_is_bad; /* it is not certain which devices it is for, or what it wants of them */
	size_t meter_count; /* of the sections so far */
	char label[80];
	const struct section_sink *sink; /* for a file of known devices, or NULL */
};

PRINTF(3, 4) static void fault(struct parser *parser, uint32_t line, const char *format, ...)
{
	struct settings *settings = parser->settings;
	char cause[400];
	va_list arguments;

	parser->section_is_bad = true;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	messages_add(&settings->faults, "%s:%u: %s", settings->path, line, cause);
}

/* A slip costs a section only its own line, unless that line may say which devices are meant. */
static void forgive_line(struct parser *parser, const struct key *key, bool was_bad)
{
	parser->section_is_bad = was_bad || (parser->section_is_bad && key->scope == SCOPE_MATCH);
}

static void drop_key(struct parser *parser, const char *name, const char *cause)
{
	const struct key *key = key_find(name);
	bool was_bad = parser->section_is_bad;

	fault(parser, parser->section.line, "this section's %s %s", name, cause);
	section_mark(&parser->section, key, false);
	forgive_line(parser, key, was_bad);
}

static void check_section(struct parser *parser)
{
	const struct device_settings *section = &parser->section;
	const float *region = section->region, *matrix = section->calibration;

	/* In a bad section, the line that names its devices may be the one that was refused. */
	if (!parser->section_is_bad && !section_gives_any(section, SCOPE_MATCH))
		fault(parser, section->line,
		      "this section does not say which devices it is for; "
		      "give it a name, ids, port, serial, kind or driver");
	if (key_is_given(section, "region") &&
	    (region[2] == 0 || region[3] == 0 || region[0] + region[2] > 1.001F ||
	     region[1] + region[3] > 1.001F))
		drop_key(parser, "region",
			 "must lie inside the viewport: "
			 "left, top, width and height, as fractions of it");
	if (key_is_given(section, "calibration") && matrix[0] * matrix[4] == matrix[1] * matrix[3])
		drop_key(parser, "calibration",
			 "flattens the panel to a line; "
			 "tactctl calibrate finds the right one");
	if (section_makes_pads(section) && (section->mapping[0] || section->scanner))
		fault(parser, section->line,
		      "this section splits its device into pads, so it cannot also have \"%s\"",
		      section->scanner ? "scanner" : "mapping");
	if (section->meters.count && (section->ignore || section->scanner || section->text_only))
		fault(parser, section->line,
		      "this section's meter would count nothing, since it also has \"%s\"",
		      section->ignore  ? "ignore" :
		      section->scanner ? "scanner" :
					 "text-only");
	if (parser->meter_count + section->meters.count > MAX_METER_SWITCHES)
		fault(parser, section->line, "more than %d switches have meters",
		      MAX_METER_SWITCHES);
	if (parser->settings->section_count == MAX_SECTIONS)
		fault(parser, section->line, "more than %d [device] sections", MAX_SECTIONS);
}

/*
 * Warns of two sections that give the same devices different players or mappings. People write that
 * when they want one encoder to be two players' pads.
 */
static void warn_of_rival(struct parser *parser)
{
	struct settings *settings = parser->settings;
	const struct device_settings *later = &parser->section;

	for (size_t i = settings->section_count; i-- > 0;) {
		const struct device_settings *earlier = &settings->sections[i];
		bool players = earlier->player && later->player && earlier->player != later->player;
		bool mappings = earlier->mapping[0] && later->mapping[0] &&
				strcmp(earlier->mapping, later->mapping) != 0;

		if ((players || mappings) && sections_match_alike(earlier, later)) {
			messages_add(
				&settings->warnings,
				"%s: the sections at lines %u and %u are for the same devices, so only the later one's %s counts. "
				"A device is one player's: tell two devices apart by \"port\", or split an encoder with \"pad1\" and \"pad2\"",
				settings->path, earlier->line, later->line,
				players ? "player" : "mapping");
			return;
		}
	}
}

static void end_section(struct parser *parser)
{
	struct settings *settings = parser->settings;

	if (parser->place != IN_DEVICE || !(parser->section.given[0] | parser->section.given[1]))
		return;
	check_section(parser);
	if (parser->section_is_bad) {
		messages_add(
			&settings->warnings,
			"%s:%u: this whole [device] section is skipped, because it has a fault",
			settings->path, parser->section.line);
		section_finish(&parser->section);
		return;
	}
	if (parser->sink) {
		if (!parser->sink->take(parser->sink->data, &parser->section, parser->label))
			fault(parser, parser->line, "out of memory");
		return;
	}
	warn_of_rival(parser);

	struct device_settings *sections = array_grow(settings->sections, settings->section_count,
						      &parser->capacity, sizeof(*sections));

	if (!sections) {
		fault(parser, parser->line, "out of memory");
		section_finish(&parser->section);
		return;
	}
	sections[settings->section_count++] = parser->section;
	settings->sections = sections;
	parser->meter_count += parser->section.meters.count;
}

/* Only a comment may follow a heading. Its label may have brackets of its own. */
static void check_after_heading(struct parser *parser, const char *line)
{
	const char *rest = strchr(line, ']') + 1;

	for (const char *next; (next = strpbrk(rest, "]=:#;")) && *next == ']';)
		rest = next + 1;
	rest += strspn(rest, " \t");
	if (*rest && *rest != '#' && *rest != ';')
		fault(parser, parser->line,
		      "\"%.60s\" follows a heading; give it a line of its own", rest);
}

static void begin_section(struct parser *parser, const char *line)
{
	const char *word = line + 1 + strspn(line + 1, " \t");
	size_t length = strcspn(word, " \t:.\"]");
	const char *label = word + length + strspn(word + length, " \t:.");

	end_section(parser);
	parser->section = (struct device_settings){ .line = parser->line };
	parser->section_is_bad = false;
	parser->place = IN_UNKNOWN;
	snprintf(parser->label, sizeof(parser->label), "%.*s", (int)strcspn(label, "]"), label);
	if (!strchr(line, ']'))
		fault(parser, parser->line, "this heading has no closing \"]\"");
	else if (length == strlen("tactd") && strncasecmp(word, "tactd", length) == 0)
		parser->place = IN_DAEMON;
	else if (length == strlen("device") && strncasecmp(word, "device", length) == 0)
		parser->place = IN_DEVICE;
	else
		fault(parser, parser->line,
		      "unknown section %.60s; the sections are [tactd] and [device ANY LABEL]",
		      line);
	if (parser->place != IN_UNKNOWN)
		check_after_heading(parser, line);
}

/* Text pasted from a web page has these where it shows spaces. In quotes they are kept. */
static void replace_no_break_spaces(char *line)
{
	for (char *space;
	     (space = strstr(line, NO_BREAK_SPACE)) && space < line + strcspn(line, "\"'");) {
		*space = ' ';
		memmove(space + 1, space + 2, strlen(space + 1));
	}
}

static char *trim(char *text)
{
	size_t length = strlen(text);

	while (length > 0 && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, " \t");
}

bool settings_split_line(char *line, char **name, char **value)
{
	char *separator = strpbrk(line, "=:");

	if (!separator)
		return false;
	*separator = '\0';
	*name = trim(line);
	*value = trim(separator + 1);
	return true;
}

/* "Pad #2" is a name, so only "#" before anything but a digit starts a comment. */
static bool starts_comment(const char *text)
{
	return *text == ';' || (*text == '#' && !isdigit((unsigned char)text[1]));
}

bool settings_unquote(char *buffer, size_t size, const char *value)
{
	size_t length = 0;

	if (*value == '"' || *value == '\'') {
		const char *end = strchr(value + 1, *value);
		const char *rest = end ? end + 1 + strspn(end + 1, " \t") : NULL;

		if (!rest || (*rest && *rest != ';' && *rest != '#'))
			return false;
		value++;
		length = (size_t)(end - value);
	} else {
		for (size_t i = 0; value[i]; i++) {
			if ((i == 0 || isblank((unsigned char)value[i - 1])) &&
			    starts_comment(value + i))
				break;
			if (!isblank((unsigned char)value[i]))
				length = i + 1;
		}
	}
	snprintf(buffer, size, "%.*s", (int)length, value);
	return true;
}

static void set_key(struct parser *parser, const struct key *key, const char *value)
{
	struct settings *settings = parser->settings;
	struct device_settings *section =
		parser->place == IN_DEVICE ? &parser->section : &settings->defaults;
	void *base = key->scope == SCOPE_DAEMON ? (void *)settings : section;
	char text[MAX_LINE], cause[300];

	if (section_gives(section, key))
		fault(parser, parser->line, "%s is given twice in this section", key->name);
	else if (!settings_unquote(text, sizeof(text), value))
		fault(parser, parser->line, "the quotes must go around the whole value of %s",
		      key->name);
	else if (!key_parse(key, base, text, cause, sizeof(cause)))
		fault(parser, parser->line, "%s = %.40s%s: it %s", key->name, text,
		      strlen(text) > 40 ? "..." : "", cause);
	else
		section_mark(section, key, true);

	if (!section->layout_line && section_names_layout(section))
		section->layout_line = parser->line;
	if (settings->version > SETTINGS_VERSION)
		fault(parser, parser->line,
		      "version %u is newer than this tactd, which reads up to version %d",
		      settings->version, SETTINGS_VERSION);
	settings->version = SETTINGS_VERSION;
}

static void take_pair(struct parser *parser, const char *name, const char *value)
{
	const struct key *key = key_find(name);
	bool was_bad = parser->section_is_bad;

	if (parser->place == IN_UNKNOWN)
		return;
	if (!key)
		fault(parser, parser->line, "unknown key \"%.60s\"; did you mean \"%s\"?", name,
		      key_nearest(name));
	else if (parser->sink && key->scope != SCOPE_MATCH && key->scope != SCOPE_MODEL &&
		 strcmp(key->name, "version") != 0)
		fault(parser, parser->line, "%s belongs in tactd.ini", key->name);
	else if (parser->place == IN_DEVICE && key->scope == SCOPE_DAEMON)
		fault(parser, parser->line, "%s belongs under [tactd]", key->name);
	else if (parser->place == IN_DAEMON && key->scope != SCOPE_DAEMON &&
		 key->scope != SCOPE_BOTH)
		fault(parser, parser->line, "%s belongs in a [device] section", key->name);
	else
		set_key(parser, key, value);
	forgive_line(parser, key ? key : key_find(key_nearest(name)), was_bad);
}

static void parse_line(struct parser *parser, const char *text, size_t length)
{
	char buffer[MAX_LINE], *name = NULL, *value = NULL;

	snprintf(buffer, sizeof(buffer), "%.*s", (int)length, text);
	replace_no_break_spaces(buffer);

	char *line = trim(buffer);

	if (strchr("#;", *line))
		return;
	if (*line == '[')
		begin_section(parser, line);
	else if (length > MAX_LINE - 2)
		fault(parser, parser->line, "this line is longer than %d bytes", MAX_LINE - 2);
	else if (settings_split_line(line, &name, &value))
		take_pair(parser, name, value);
	else
		fault(parser, parser->line, "expected \"key = value\", not \"%.60s\"", line);
}

void settings_parse(struct settings *settings, const char *text, const struct section_sink *sink)
{
	struct parser parser = { .settings = settings, .sink = sink };

	while (*text) {
		size_t length = strcspn(text, "\r\n");

		parser.line++;
		parse_line(&parser, text, length);
		text += length;
		text += *text == '\r';
		text += *text == '\n';
	}
	end_section(&parser);
}
