#include "daemon/config/file.h"

#include <ctype.h>
#include <ini.h>
#include <stdarg.h>

#include "common/util.h"
#include "daemon/config/keys.h"

#define MAX_LINE 4096
#define MAX_SECTIONS 256
#define NO_BREAK_SPACE "\xc2\xa0"

enum place { IN_DAEMON, IN_DEVICE, IN_UNKNOWN };

struct parser {
	struct settings *settings;
	size_t capacity;
	const char *next;
	uint32_t line;
	enum place place;
	struct device_settings section;
	bool section_is_bad;
};

PRINTF(3, 4) static void fault(struct parser *parser, uint32_t line, const char *format, ...)
{
	struct settings *settings = parser->settings;
	char cause[400];
	va_list arguments;

	parser->section_is_bad = true;
	if (settings->problem[0])
		return;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	snprintf(settings->problem, sizeof(settings->problem), "%s:%u: %s", settings->path, line,
		 cause);
}

static void check_section(struct parser *parser)
{
	const struct device_settings *section = &parser->section;
	const float *region = section->region, *matrix = section->calibration;

	if (!section->name[0] && !section->ids[0] && !section->port[0] && !section->serial[0] &&
	    !section->kind[0])
		fault(parser, section->line,
		      "this section does not say which devices it is for; "
		      "give it a name, ids, port, serial or kind");
	if (key_is_given(section, "region") &&
	    (region[2] == 0 || region[3] == 0 || region[0] + region[2] > 1.001F ||
	     region[1] + region[3] > 1.001F))
		fault(parser, section->line,
		      "this section's region must lie inside the viewport: "
		      "left, top, width and height, as fractions of it");
	if (key_is_given(section, "calibration") && matrix[0] * matrix[4] == matrix[1] * matrix[3])
		fault(parser, section->line,
		      "this section's calibration flattens the panel to a line; "
		      "tactctl calibrate finds the right one");
	if (parser->settings->section_count == MAX_SECTIONS)
		fault(parser, section->line, "more than %d [device] sections", MAX_SECTIONS);
}

static void end_section(struct parser *parser)
{
	struct settings *settings = parser->settings;

	if (parser->place != IN_DEVICE || !parser->section.given)
		return;
	check_section(parser);
	if (parser->section_is_bad)
		return;

	struct device_settings *sections = array_grow(settings->sections, settings->section_count,
						      &parser->capacity, sizeof(*sections));

	if (!sections) {
		fault(parser, parser->line, "out of memory");
		return;
	}
	sections[settings->section_count++] = parser->section;
	settings->sections = sections;
}

/* inih cuts long headings and cannot tell two equal ones apart, so they are read here. */
static void begin_section(struct parser *parser, const char *line)
{
	const char *word = line + 1 + strspn(line + 1, " \t");
	size_t length = strcspn(word, " \t:.\"]");

	end_section(parser);
	parser->section = (struct device_settings){ .line = parser->line };
	parser->section_is_bad = false;
	parser->place = IN_UNKNOWN;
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

/* Hands inih one line, whatever ends it, without the indent that would make it a continuation. */
static char *next_line(char *buffer, int size, void *data)
{
	struct parser *parser = data;
	size_t length = strcspn(parser->next, "\r\n");

	if (!*parser->next)
		return NULL;
	snprintf(buffer, (size_t)size, "%.*s", (int)length, parser->next);
	replace_no_break_spaces(buffer);
	parser->line++;
	parser->next += length;
	parser->next += *parser->next == '\r';
	parser->next += *parser->next == '\n';

	const char *start = buffer + strspn(buffer, " \t");
	bool is_comment = strchr("#;", *start);

	if (*start == '[')
		begin_section(parser, start);
	else if (!is_comment && length >= (size_t)size - 1)
		fault(parser, parser->line, "this line is longer than %d bytes", size - 2);
	else if (!is_comment && !strpbrk(start, "=:"))
		fault(parser, parser->line, "expected \"key = value\", not \"%.60s\"", start);
	else if (!is_comment)
		return memmove(buffer, start, strlen(start) + 1);
	buffer[0] = '\0';
	return buffer;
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

	if (section->given & key_bit(key))
		fault(parser, parser->line, "%s is given twice in this section", key->name);
	else if (!settings_unquote(text, sizeof(text), value))
		fault(parser, parser->line, "the quotes must go around the whole value of %s",
		      key->name);
	else if (!key_parse(key, base, text, cause, sizeof(cause)))
		fault(parser, parser->line, "%s = %.40s%s: it %s", key->name, text,
		      strlen(text) > 40 ? "..." : "", cause);
	else
		section->given |= key_bit(key);

	if (!section->layout_line && section_names_layout(section))
		section->layout_line = parser->line;
	if (settings->version > SETTINGS_VERSION)
		fault(parser, parser->line,
		      "version %u is newer than this tactd, which reads up to version %d",
		      settings->version, SETTINGS_VERSION);
	settings->version = SETTINGS_VERSION;
}

static int take_pair(void *data, UNUSED const char *heading, const char *name, const char *value)
{
	struct parser *parser = data;
	const struct key *key = key_find(name);

	if (parser->place == IN_UNKNOWN)
		return 1;
	if (!key)
		fault(parser, parser->line, "unknown key \"%.60s\"; did you mean \"%s\"?", name,
		      key_nearest(name));
	else if (parser->place == IN_DEVICE && key->scope == SCOPE_DAEMON)
		fault(parser, parser->line, "%s belongs under [tactd]", key->name);
	else if (parser->place == IN_DAEMON && key->scope != SCOPE_DAEMON &&
		 key->scope != SCOPE_BOTH)
		fault(parser, parser->line, "%s belongs in a [device] section", key->name);
	else
		set_key(parser, key, value);
	return 1;
}

void settings_parse(struct settings *settings, const char *text)
{
	struct parser parser = { .settings = settings, .next = text };

	/* A pad mapping is longer than inih's 200 bytes, and a quoted name may hold a ";". */
	ini_use_stack = false;
	ini_max_line = MAX_LINE;
	ini_initial_alloc = MAX_LINE;
	ini_allow_inline_comments = false;
	if (ini_parse_stream(next_line, &parser, take_pair, &parser) != 0)
		fault(&parser, parser.line, "out of memory");
	end_section(&parser);
}
