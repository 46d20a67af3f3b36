#include "libclient/map/print.h"

#include "libclient/map/load.h"
#include "libclient/map/number.h"
#include "protocol/context-options.h"

static bool same_bindings(const struct map_action *a, const struct map_action *b)
{
	for (size_t i = 0; i < MIN(a->binding_count, b->binding_count); i++)
		if (strcmp(a->texts[i], b->texts[i]) != 0)
			return false;
	return a->binding_count == b->binding_count;
}

bool map_action_equal(const struct map_action *a, const struct map_action *b)
{
	return same_bindings(a, b) && options_equal(&a->options, &b->options);
}

static void print_bindings(FILE *out, const struct map_action *action)
{
	fputc('[', out);
	for (size_t i = 0; i < action->binding_count; i++)
		fprintf(out, "%s\"%s\"", i ? ", " : "", action->texts[i]);
	fputc(']', out);
}

static FILE *member(FILE *out, const char **separator, const char *key)
{
	fprintf(out, "%s\"%s\": ", *separator, key);
	*separator = ", ";
	return out;
}

static void print_option(FILE *out, const struct action_options *options, enum option_id id)
{
	bool is_set = option_is_set(options, id);
	char number[NUMBER_SIZE];

	if (option_table[id].type == OPTION_WHOLE) {
		fprintf(out, "%u", (unsigned)options->values[id]);
	} else if (option_table[id].type == OPTION_SWITCH) {
		fputs(is_set ? "true" : "false", out);
	} else if (option_table[id].type == OPTION_CHOICE) {
		fprintf(out, "\"%s\"", option_table[id].words[(size_t)options->values[id]]);
	} else {
		number_format(options->values[id], number);
		fputs(is_set || option_table[id].type == OPTION_RATE ? number : "null", out);
	}
}

void map_print_action(FILE *out, const struct map_action *action, const struct map_action *base)
{
	struct action_options was = base ? base->options : (struct action_options){ 0 };
	const char *separator = "{";

	if (options_equal(&action->options, &was)) {
		print_bindings(out, action);
		return;
	}
	if (!base || !same_bindings(action, base))
		print_bindings(member(out, &separator, "bindings"), action);
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		if (!option_equal(&action->options, &was, id))
			print_option(member(out, &separator, option_table[id].key),
				     &action->options, id);
	fputc('}', out);
}

void map_print_name(FILE *out, const char *name, bool first)
{
	fputs(first ? "\n    \"" : ",\n    \"", out);
	for (; *name; name++) {
		if ((unsigned char)*name < ' ')
			fprintf(out, "\\u%04x", *name);
		else
			fprintf(out, "%s%c", strchr("\"\\", *name) ? "\\" : "", *name);
	}
	fputs("\": ", out);
}

int map_file_version(const struct tact_map *map)
{
	bool is_rich = map_settings_file_version(&map->settings) > 1;

	for (size_t i = 0; i < map->names.count; i++) {
		const struct map_action *action = &map->actions[i];

		is_rich |= action->options.set >> (LAST_FIXED_OPTION + 1) != 0;
		for (size_t j = 0; j < action->binding_count; j++)
			is_rich |= binding_is_rich(&action->bindings[j]);
	}
	return is_rich ? 2 : 1;
}

void map_print(FILE *out, const struct tact_map *map)
{
	fprintf(out, "{\n  \"version\": %d,\n", map_file_version(map));
	map_settings_print(out, &map->settings, &(struct map_settings){ 0 });
	fputs("  \"actions\": {", out);
	for (size_t i = 0; i < map->names.count; i++) {
		map_print_name(out, map->names.list[i], i == 0);
		map_print_action(out, &map->actions[i], NULL);
	}
	fputs("\n  }\n}\n", out);
}
