#include "tactctl/input/inject-script.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/suggest.h"
#include "common/utf8.h"
#include "common/util.h"
#include "libclient/map/binding.h"

#define SEPARATORS " \t\r\n;"

/* A letter for each operand: chord, axis, text, or one of the ranges below. */
static const struct {
	const char *name, *operands, *usage;
} verbs[] = {
	[VERB_PRESS] = { "press", "c", "CHORD" },
	[VERB_RELEASE] = { "release", "c", "CHORD" },
	[VERB_TAP] = { "tap", "c", "CHORD" },
	[VERB_TYPE] = { "type", "t", "TEXT" },
	[VERB_TEXT] = { "text", "t", "TEXT" },
	[VERB_MOVE] = { "move", "dd", "DX DY" },
	[VERB_POINT] = { "point", "pp", "X Y" },
	[VERB_SCROLL] = { "scroll", "d", "NOTCHES" },
	[VERB_HSCROLL] = { "hscroll", "d", "NOTCHES" },
	[VERB_AXIS] = { "axis", "ad", "CONTROL VALUE" },
	[VERB_TOUCH] = { "touch", "fpp", "FINGER X Y" },
	[VERB_LIFT] = { "lift", "f", "FINGER" },
	[VERB_WAIT] = { "wait", "m", "MILLISECONDS" },
	[VERB_GYRO] = { "gyro", "ddds", "PITCH YAW ROLL MILLISECONDS" },
	[VERB_ACCELEROMETER] = { "accelerometer", "ddd", "X Y Z" },
	[VERB_PAD_TOUCH] = { "pad-touch", "fpp", "FINGER X Y" },
	[VERB_PAD_LIFT] = { "pad-lift", "f", "FINGER" },
	[VERB_BATTERY] = { "battery", "b", "PERCENT" },
	[VERB_CHARGE] = { "charge", "b", "PERCENT" },
	[VERB_PEN] = { "pen", "ppp", "X Y PRESSURE" },
	[VERB_SCAN] = { "scan", "t", "TEXT" },
};

static const struct range {
	char letter;
	float min, max;
} ranges[] = {
	{ 'd', -1e5F, 1e5F }, { 'v', -1, 1 },	{ 'p', 0, 1 },	 { 'f', 0, MAX_FINGERS - 1 },
	{ 'm', 0, 864e5F },   { 's', 0, 6e4F }, { 'b', 0, 100 },
};

PRINTF(2, 3) static bool refuse(struct script *script, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(script->error, sizeof(script->error), format, arguments);
	va_end(arguments);
	return false;
}

static bool parse_number(struct script *script, const struct step *step, char letter,
			 const char *word, float *number)
{
	const struct range *range = ranges;

	if (step->verb == VERB_AXIS && control_is_axis(step->chord.controls[0]))
		letter = 'v';
	while (range->letter != letter)
		range++;

	bool is_whole = letter == 'f' || letter == 'b';

	if (number_parse(number, word) && *number >= range->min && *number <= range->max &&
	    (!is_whole || *number == floorf(*number)))
		return true;
	return refuse(script, "%s %s: \"%s\" is not a %snumber from %.0f to %.0f",
		      verbs[step->verb].name, verbs[step->verb].usage, word,
		      is_whole ? "whole " : "", range->min, range->max);
}

static bool parse_chord(struct script *script, struct step *step, const char *word)
{
	struct binding binding;

	if (binding_parse(&binding, word, script->error, sizeof(script->error)) < 0)
		return false;

	uint32_t last = chord_last(&binding.chord);

	if (binding.lead.length)
		return refuse(script, "%s is a sequence; give each step its own verb", word);
	step->chord = binding.chord;
	for (size_t i = 0; i < binding.chord.length; i++)
		step->chord.controls[i] = control_left_side(binding.chord.controls[i]);
	if (step->verb == VERB_AXIS &&
	    (binding.chord.length > 1 || !(control_is_axis(last) || control_is_relative(last))))
		return refuse(script, "%s is not an axis; use press, release or tap", word);
	if (binding.scale != 1 || (step->verb != VERB_AXIS && control_is_relative(last)))
		return refuse(script, "%s needs a value; use axis CONTROL VALUE", word);
	return true;
}

static bool check_text(struct script *script, const struct step *step, const char *text)
{
	if (step->verb == VERB_SCAN && (!*text || strlen(text) > TACT_MAX_SCAN))
		return refuse(script, "a scan must have from 1 byte to the limit of %d, not %zu",
			      TACT_MAX_SCAN, strlen(text));
	while (*text) {
		uint32_t character = utf8_next(&text);
		bool is_key = step->verb == VERB_TYPE && (character == '\n' || character == '\t');

		is_key |= step->verb == VERB_SCAN && character == GROUP_SEPARATOR;
		if (!is_key && !unicode_is_printable(character))
			return refuse(script, "%s needs UTF-8 with no control characters",
				      verbs[step->verb].name);
	}
	return true;
}

static bool find_verb(struct script *script, const char *word, enum verb *verb)
{
	struct suggestion suggestion = { .word = word };

	for (*verb = 0; *verb < LENGTH(verbs); ++*verb) {
		if (strcasecmp(word, verbs[*verb].name) == 0)
			return true;
		suggestion_offer(&suggestion, verbs[*verb].name);
	}
	if (tact_control_from_name(word))
		return refuse(script, "%s needs a verb before it, such as tap", word);
	return refuse(script, "unknown verb \"%s\"; did you mean %s?", word, suggestion.best);
}

/* Takes one verb and its operands from the words, which end with NULL. */
static bool add_step(struct script *script, char ***words)
{
	struct step step = { 0 };
	const char *text = "";
	float *number = step.numbers;

	if (!find_verb(script, *(*words)++, &step.verb))
		return false;
	for (const char *operand = verbs[step.verb].operands; *operand; operand++) {
		const char *word = *(*words)++;
		bool good;

		if (!word)
			return refuse(script, "usage: %s %s", verbs[step.verb].name,
				      verbs[step.verb].usage);
		if (*operand == 't')
			good = check_text(script, &step, text = word);
		else if (*operand == 'c' || *operand == 'a')
			good = parse_chord(script, &step, word);
		else
			good = parse_number(script, &step, *operand, word, number++);
		if (!good)
			return false;
	}

	struct step *steps =
		array_grow(script->steps, script->count, &script->capacity, sizeof(step));

	if (steps)
		script->steps = steps;
	if (!steps || !(step.text = strdup(text)))
		return refuse(script, "out of memory");
	steps[script->count++] = step;
	return true;
}

static char unescape(char letter)
{
	return (char)(letter == 'n' ? '\n' :
		      letter == 't' ? '\t' :
		      letter == 'g' ? GROUP_SEPARATOR :
				      letter);
}

/* Undoes the escapes in place. Returns what follows the closing quote, or NULL if there is none. */
static char *unquote(char *word)
{
	char quote = *word, *in = word + 1;

	for (; *in != quote; in++) {
		bool escaped = in[0] == '\\' && in[1];

		in += escaped;
		if (!*in)
			return NULL;
		*word++ = (char)(escaped ? unescape(*in) : *in);
	}
	*word = '\0';
	return in + 1;
}

/* Splits the line in place. "words" is zeroed, and has room for them all and a NULL. */
static bool split_words(struct script *script, char *line, char **words)
{
	line += utf8_mark_size(line);
	for (size_t count = 0; *(line += strspn(line, SEPARATORS)) && *line != '#';) {
		words[count++] = line;
		if (*line == '"' || *line == '\'') {
			if (!(line = unquote(line)))
				return refuse(script, "a quote is not closed");
		} else if (*(line += strcspn(line, SEPARATORS))) {
			*line++ = '\0';
		}
	}
	return true;
}

bool script_add_line(struct script *script, char *line)
{
	char **words = calloc(strlen(line) / 2 + 2, sizeof(*words));

	if (!words)
		return refuse(script, "out of memory");

	bool good = split_words(script, line, words);

	for (char **next = words; good && *next;)
		good = add_step(script, &next);
	free(words);
	return good;
}

bool script_add_arguments(struct script *script, char **arguments)
{
	while (*arguments) {
		bool is_line = strpbrk(*arguments, SEPARATORS);

		if (!(is_line ? script_add_line(script, *arguments++) :
				add_step(script, &arguments)))
			return false;
	}
	return true;
}

void script_finish(struct script *script)
{
	for (size_t i = 0; i < script->count; i++)
		free(script->steps[i].text);
	free(script->steps);
	*script = (struct script){ 0 };
}
