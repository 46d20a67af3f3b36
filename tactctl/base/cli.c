#include "tactctl/base/cli.h"

#include <getopt.h>
#include <poll.h>
#include <stdarg.h>
#include <unistd.h>

#include "common/suggest.h"
#include "common/utf8.h"

#define MAX_OPTIONS 24
#define FIRST_OPTION 256
#define STDERR_PATIENCE_MS 100

static const struct subcommand *current;
static bool drops_blocked_lines;

void cli_drop_blocked_lines(void)
{
	drops_blocked_lines = true;
}

/* Waits briefly for a busy reader of stderr. Once one wait has failed, later lines do not wait. */
static bool is_stderr_blocked(void)
{
	static bool is_blocked;

	is_blocked = poll(&(struct pollfd){ STDERR_FILENO, POLLOUT }, 1,
			  is_blocked ? 0 : STDERR_PATIENCE_MS) == 0;
	return is_blocked;
}

PRINTF(1, 0) static void say(const char *format, va_list arguments)
{
	char safe[1024];

	if (drops_blocked_lines && is_stderr_blocked())
		return;
	utf8_format(safe, sizeof(safe), format, arguments);
	fflush(stdout); /* so that the two streams interleave in order */
	fprintf(stderr, "tactctl: %s\n", safe);
}

int cli_fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
	return EXIT_FAILURE;
}

void cli_note(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
}

void cli_usage_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
	fprintf(stderr, "See \"tactctl %s%s--help\".\n", current ? current->name : "",
		current ? " " : "");
	exit(EXIT_USAGE);
}

int cli_run(const struct subcommand *subcommand, int argc, char **argv)
{
	current = subcommand;

	int status = subcommand->run(argc, argv);

	if (fflush(stdout) != 0 || ferror(stdout))
		return cli_fail("cannot write the output: %m");
	return status;
}

uint32_t cli_number(const char *what, const char *text, uint32_t min, uint32_t max)
{
	char *end;
	long long number = strtoll(text, &end, 10);

	if (end == text || *end || number < min || number > max)
		cli_usage_error("%s must be a whole number from %u to %u, not \"%s\"", what, min,
				max, text);
	return (uint32_t)number;
}

bool cli_next_item(const char **list, char *item, size_t size)
{
	if (!*list)
		return false;

	const char *start = *list + strspn(*list, " ");
	size_t length = strcspn(start, ",");

	*list = start[length] ? start + length + 1 : NULL;
	while (length && start[length - 1] == ' ')
		length--;
	snprintf(item, size, "%.*s", (int)length, start);
	return true;
}

static void set_option(const struct cli_option *option, const char *value)
{
	char what[64];

	snprintf(what, sizeof(what), "--%s", option->name);
	if (option->flag)
		*option->flag = true;
	else if (option->text)
		*option->text = value;
	else
		*option->number = cli_number(what, value, option->min, option->max);
}

static _Noreturn void unknown_option(const struct option *known, const char *argument)
{
	struct suggestion suggestion = { .word = argument + strspn(argument, "-") };

	if (optopt >= FIRST_OPTION)
		cli_usage_error("%s: this option takes no value", argument);
	if (optopt)
		cli_usage_error("unknown option -%c", optopt);
	for (; known->name; known++)
		suggestion_offer(&suggestion, known->name);
	cli_usage_error("unknown option %s; did you mean --%s?", argument, suggestion.best);
}

char **cli_parse(int argc, char **argv, const struct cli_option *options, int min_operands,
		 int max_operands)
{
	struct option known[MAX_OPTIONS + 3] = { { "help", 0, NULL, 'h' },
						 { "version", 0, NULL, 'V' } };
	/* Operands that begin with a minus, as in "move -5 0", need the options to come first. */
	const char *letters = max_operands == ANY_OPERANDS ? "+:hV" : ":hV";

	for (int i = 0; options && options[i].name && i < MAX_OPTIONS; i++)
		known[i + 2] = (struct option){ options[i].name, !options[i].flag, NULL,
						FIRST_OPTION + i };
	for (int code; (code = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
		if (options && code >= FIRST_OPTION) {
			set_option(&options[code - FIRST_OPTION], optarg);
			continue;
		}
		if (code == ':')
			cli_usage_error("%s needs a value", argv[optind - 1]);
		if (code == '?')
			unknown_option(known, argv[optind - 1]);
		if (code == 'V')
			puts("tactctl " TACT_VERSION);
		else
			printf("usage: tactctl %s %s\n\n%s.\n%s", current->name, current->operands,
			       current->summary, current->help);
		exit(EXIT_SUCCESS);
	}
	if (argc - optind < min_operands)
		cli_usage_error("usage: tactctl %s %s", current->name, current->operands);
	if (argc - optind > max_operands)
		cli_usage_error("unexpected argument \"%s\"", argv[optind + max_operands]);
	return argv + optind;
}

void cli_print_bytes(const char *text, int length)
{
	CLEANUP(cli_put_json) json_object *string = json_object_new_string_len(text, length);

	fputs(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE), stdout);
}

void cli_print_string(const char *text)
{
	cli_print_bytes(text, (int)strlen(text));
}

void cli_print_json(json_object *object)
{
	puts(json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE));
}

json_object *json_find(json_object *object, const char *list, double id)
{
	json_object *items = json_object_object_get(object, list);

	for (size_t i = 0; i < json_length(items); i++) {
		json_object *item = json_object_array_get_idx(items, i);

		if (json_number(item, "id") == id && !*json_text(item, "part_of"))
			return item;
	}
	return NULL;
}
