#include "libclient/map/print.h"

#include "libclient/map/load.h"
#include "libclient/map/number.h"

static bool same_bindings(const struct map_action *a, const struct map_action *b)
{
	for (size_t i = 0; i < MIN(a->binding_count, b->binding_count); i++)
		if (strcmp(a->texts[i], b->texts[i]) != 0)
			return false;
	return a->binding_count == b->binding_count;
}

/* -1 stands for the device's own. */
static float dead_zone(const struct tact_action_options *options)
{
	return options->flags & TACT_ACTION_DEAD_ZONE ? options->dead_zone : -1;
}

static bool same_options(const struct tact_action_options *a, const struct tact_action_options *b)
{
	return a->flags == b->flags && a->hold_ms == b->hold_ms && a->taps == b->taps &&
	       a->tap_window_ms == b->tap_window_ms && dead_zone(a) == dead_zone(b);
}

bool map_action_equal(const struct map_action *a, const struct map_action *b)
{
	return same_bindings(a, b) && same_options(&a->options, &b->options);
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

void map_print_action(FILE *out, const struct map_action *action, const struct map_action *base)
{
	const struct tact_action_options *now = &action->options;
	struct tact_action_options was = base ? base->options : (struct tact_action_options){ 0 };
	const char *separator = "{";
	char number[NUMBER_SIZE];

	if (same_options(now, &was)) {
		print_bindings(out, action);
		return;
	}
	if (!base || !same_bindings(action, base))
		print_bindings(member(out, &separator, "bindings"), action);
	if (now->hold_ms != was.hold_ms)
		fprintf(member(out, &separator, "hold_ms"), "%u", now->hold_ms);
	if (now->taps != was.taps)
		fprintf(member(out, &separator, "taps"), "%u", now->taps);
	if (now->tap_window_ms != was.tap_window_ms)
		fprintf(member(out, &separator, "tap_window_ms"), "%u", now->tap_window_ms);
	number_format(now->dead_zone, number);
	if (dead_zone(now) != dead_zone(&was))
		fputs(dead_zone(now) < 0 ? "null" : number, member(out, &separator, "dead_zone"));
	if ((now->flags ^ was.flags) & TACT_ACTION_AXIAL)
		fputs(now->flags & TACT_ACTION_AXIAL ? "true" : "false",
		      member(out, &separator, "axial"));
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

void map_print(FILE *out, const struct tact_map *map)
{
	fprintf(out, "{\n  \"version\": %d,\n%s  \"actions\": {", FILE_VERSION,
		map->stretch ? "  \"stretch\": true,\n" : "");
	for (size_t i = 0; i < map->names.count; i++) {
		map_print_name(out, map->names.list[i], i == 0);
		map_print_action(out, &map->actions[i], NULL);
	}
	fputs("\n  }\n}\n", out);
}
