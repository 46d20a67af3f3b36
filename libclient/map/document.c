/*
 * json-c keeps the last of two equal keys without a word, cuts a key at an escaped NUL, and spends
 * most of a kilobyte on each "{}". One pass over the text catches those before it parses.
 */
#include "libclient/map/document.h"

#include <errno.h>

#include "common/file.h"
#include "common/utf8.h"

struct scan {
	struct tact_map *map;
	const char *start;
	size_t depth, values, strings;
	char last; /* the first character of the last token */
	struct json_object *keys[MAX_DOCUMENT_DEPTH + 1]; /* those seen so far, by depth */
	struct json_object *string; /* the last one, which a colon makes a key */
};

static size_t line_of(const char *start, const char *place)
{
	size_t line = 1;

	for (; start < place; start++)
		line += *start == '\n' || (*start == '\r' && start[1] != '\n');
	return line;
}

static int scan_fail(const struct scan *scan, const char *place, const char *cause)
{
	return map_fail(scan->map, -EINVAL, "line %zu: %s", line_of(scan->start, place), cause);
}

/* Keeps the line breaks, so that messages have the right line. */
static int blank_comment(const struct scan *scan, char **cursor)
{
	char *text = *cursor;
	char *end = text[1] == '*' ? strstr(text + 2, "*/") : text + strcspn(text, "\r\n");

	if (!end)
		return scan_fail(scan, text, "this comment never ends; is the file cut short?");
	for (end += text[1] == '*' ? 2 : 0; text < end; text++)
		if (*text != '\n' && *text != '\r')
			*text = ' ';
	*cursor = end;
	return 0;
}

static int scan_string(struct scan *scan, char **cursor)
{
	char *text = *cursor, *end = text + 1;

	for (; *end != *text; end += end[0] == '\\' && end[1] ? 2 : 1) {
		if (!*end)
			return scan_fail(scan, text, "the file is cut short inside a string");
		if (*end == '\n')
			return scan_fail(scan, text, "a string lacks its closing quote");
	}

	char after = *++end;

	*end = '\0';
	json_object_put(scan->string);
	scan->string = json_tokener_parse(text);
	*end = after;
	*cursor = end;
	if (scan->string && strlen(json_object_get_string(scan->string)) !=
				    (size_t)json_object_get_string_len(scan->string))
		return scan_fail(scan, text, "a string has the control character \\u0000");
	return 0;
}

static int scan_key(struct scan *scan, const char *place)
{
	struct json_object **keys = &scan->keys[scan->depth];
	const char *key = json_object_get_string(scan->string);

	if (!key)
		return 0;
	if (json_object_object_get_ex(*keys, key, NULL))
		return map_fail(
			scan->map, -EINVAL,
			"line %zu: duplicate %s \"%s\"; it is defined twice, so merge the two",
			line_of(scan->start, place), scan->depth == 2 ? "action" : "key", key);
	if (!*keys)
		*keys = json_object_new_object();
	if (!*keys || json_object_object_add(*keys, key, NULL) < 0)
		return map_fail(scan->map, -ENOMEM, "out of memory");
	return 0;
}

static int scan_symbol(struct scan *scan, const char *text)
{
	if (*text == ':')
		return scan_key(scan, text);
	if (*text == '{' || *text == '[') {
		if (scan->depth == MAX_DOCUMENT_DEPTH)
			return map_fail(scan->map, -EINVAL,
					"line %zu: nested too deep; the limit is a depth of %d",
					line_of(scan->start, text), MAX_DOCUMENT_DEPTH);
		scan->depth++;
	} else if ((*text == '}' || *text == ']') && scan->depth) {
		json_object_put(scan->keys[scan->depth]);
		scan->keys[scan->depth--] = NULL;
	}
	json_object_put(scan->string);
	scan->string = NULL;
	if (strncmp(text, "\u201c", 3) == 0 || strncmp(text, "\u201d", 3) == 0)
		return scan_fail(scan, text, "a curly quote; JSON needs straight ones");
	return 0;
}

static void scan_finish(struct scan *scan)
{
	for (size_t i = 0; i < LENGTH(scan->keys); i++)
		json_object_put(scan->keys[i]);
	json_object_put(scan->string);
}

/* A member of an object counts at its key. Strings also count, to bound a file with no commas. */
static bool count_token(struct scan *scan, char first)
{
	scan->values += strchr("{[,", scan->last) && !strchr("]}", first);
	scan->strings += first == '"' || first == '\'';
	scan->last = first;
	return scan->values <= MAX_DOCUMENT_VALUES &&
	       scan->strings <= 2 * (size_t)MAX_DOCUMENT_VALUES;
}

static int scan_text(struct tact_map *map, char *text)
{
	CLEANUP(scan_finish) struct scan scan = { .map = map, .start = text, .last = ',' };
	int result = 0;

	while (result == 0 && *(text += strspn(text, " \t\r\n"))) {
		if (text[0] == '/' && (text[1] == '/' || text[1] == '*'))
			result = blank_comment(&scan, &text);
		else if (!count_token(&scan, *text))
			result = map_fail(map, -EINVAL, "too large; a file is limited to %d values",
					  MAX_DOCUMENT_VALUES);
		else if (*text == '"' || *text == '\'')
			result = scan_string(&scan, &text);
		else
			result = scan_symbol(&scan, text++);
	}
	return result;
}

static int parse(struct tact_map *map, const char *text, struct json_object **root)
{
	struct json_tokener *tokener = json_tokener_new();

	if (!tokener)
		return map_fail(map, -ENOMEM, "out of memory");
	*root = json_tokener_parse_ex(tokener, text, -1);

	enum json_tokener_error error = json_tokener_get_error(tokener);
	const char *end = text + strnlen(text, json_tokener_get_parse_end(tokener));

	json_tokener_free(tokener);
	if (error == json_tokener_success && !*end)
		return 0;
	if (error == json_tokener_success)
		return map_fail(map, -EINVAL, "line %zu: text follows the end of the JSON",
				line_of(text, end));
	if (!text[strspn(text, " \t\r\n")])
		return map_fail(map, -EINVAL, "the file is empty");
	if (!*end)
		return map_fail(map, -EINVAL, "line %zu: unexpected end; the file is cut short",
				line_of(text, end));
	return map_fail(map, -EINVAL, "line %zu: not valid JSON: %s", line_of(text, end),
			json_tokener_error_desc(error));
}

int document_read(struct tact_map *map, const char *path, struct json_object **root)
{
	AUTO_FREE char *contents = NULL;
	size_t size;
	int result = file_read(path, (size_t)MAX_DOCUMENT_MIB << 20, &contents, &size);

	if (result == -EFBIG)
		return map_fail(map, result, "too large; the size limit is %d MiB",
				MAX_DOCUMENT_MIB);
	if (result < 0)
		return map_fail(map, result, "%s",
				result == -ENODEV ? "not a regular file" : strerror(-result));
	if (strlen(contents) != size)
		return map_fail(
			map, -EINVAL,
			"it has NUL bytes, as UTF-16 and binary files do; save it as UTF-8");

	char *text = contents + utf8_mark_size(contents);

	result = scan_text(map, text);
	return result < 0 ? result : parse(map, text, root);
}
