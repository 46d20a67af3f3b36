/* What the subcommands share: options, errors and JSON. */
#pragma once

#include <json.h>
#include <stdio.h>
#include <tact.h>

#include "common/util.h"

#define EXIT_USAGE 2
#define DAEMON_TIMEOUT_MS 5000
#define INPUT_TIMEOUT_MS 30000 /* the daemon makes virtual input wait for a slow game */

struct subcommand {
	const char *name;
	const char *operands; /* for the usage line */
	const char *summary; /* NULL for one that only tactctl itself starts */
	const char *help; /* what --help says after those, with the options */
	int (*run)(int argc, char **argv); /* returns the exit status */
};

/* Sets one of flag, text and number. A list ends with all zeros. */
struct cli_option {
	const char *name;
	bool *flag;
	const char **text;
	uint32_t *number;
	uint32_t min, max;
};

#define ANY_OPERANDS INT32_MAX

int cli_run(const struct subcommand *subcommand, int argc, char **argv);

/* Returns the operands, which end with NULL. It exits on a mistake, --help and --version. */
char **cli_parse(int argc, char **argv, const struct cli_option *options, int min_operands,
		 int max_operands);

/* Exits unless the text is a whole number in the range. */
uint32_t cli_number(const char *what, const char *text, uint32_t min, uint32_t max);

/* Takes the next item, without its spaces, of a list that commas separate. The list may be NULL. */
bool cli_next_item(const char **list, char *item, size_t size);

/* These print a line on stderr. cli_fail() returns EXIT_FAILURE. */
PRINTF(1, 2) int cli_fail(const char *format, ...);
PRINTF(1, 2) void cli_note(const char *format, ...);
PRINTF(1, 2) _Noreturn void cli_usage_error(const char *format, ...);

/* From now on a line is lost if stderr stays full, as a pipe is whose reader hangs. */
void cli_drop_blocked_lines(void);

/* Prints the text in quotes, with JSON's escapes. */
void cli_print_string(const char *text);
void cli_print_bytes(const char *text, int length);
void cli_print_json(json_object *object);

static inline void cli_put_json(json_object **object)
{
	json_object_put(*object);
}

static inline void cli_destroy_map(struct tact_map **map)
{
	tact_map_destroy(*map);
}

/* A member of an object as text, or "" if it is absent or null. */
static inline const char *json_text(json_object *object, const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(object, key));

	return text ? text : "";
}

/* The same as a number, or 0. True is 1. */
static inline double json_number(json_object *object, const char *key)
{
	return json_object_get_double(json_object_object_get(object, key));
}

static inline bool json_is_set(json_object *object, const char *key)
{
	return json_number(object, key) != 0;
}

static inline size_t json_length(json_object *list)
{
	return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

/*
 * The item with this "id" in one of an object's lists, or NULL. Companion nodes, which share their
 * device's id, are passed over.
 */
json_object *json_find(json_object *object, const char *list, double id);
