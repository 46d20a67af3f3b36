#include <inttypes.h>

#include "common/util.h"
#include "tactctl/record/recording.h"

void recording_start(struct recording_writer *writer, const struct engine_options *options,
		     uint64_t start_us)
{
	writer->start_us = writer->last_us = start_us;
	fprintf(writer->file,
		"{\"format\":\"" RECORDING_FORMAT "\",\"version\":%d,\"start_us\":%" PRIu64
		",\"rate\":%u,\"eager\":%s,\"locked\":%s}\n",
		RECORDING_VERSION, start_us, options->rate_hz, options->eager ? "true" : "false",
		options->locked ? "true" : "false");
}

static void write_text(FILE *file, const char *name, const char *text)
{
	json_object *string = json_object_new_string(text);

	fprintf(file, ",\"%s\":%s", name,
		json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(string);
}

/* Nine digits give back the same float. */
static void write_numbers(FILE *file, const char *name, const float *numbers, size_t count)
{
	if (count == 1 && numbers[0] == 0)
		return;
	fprintf(file, ",\"%s\":%s", name, count > 1 ? "[" : "");
	for (size_t i = 0; i < count; i++)
		fprintf(file, "%s%.9g", i ? "," : "", numbers[i]);
	fputs(count > 1 ? "]" : "", file);
}

static void write_integer(FILE *file, const struct field *field, uint32_t value)
{
	const char *name = NULL;

	if (field->type == FIELD_CONTROL)
		name = tact_control_name(value);
	else if (field->type == FIELD_KIND)
		name = device_kind_name(value);
	else if (field->type == FIELD_PHASE)
		name = phase_name(value);

	if (name)
		fprintf(file, ",\"%s\":\"%s\"", field->name, name);
	else if (field->type == FIELD_BIT || field->type == FIELD_SWITCH)
		fprintf(file, ",\"%s\":true", field->name);
	else
		fprintf(file, ",\"%s\":%u", field->name, value);
}

static void write_field(FILE *file, const struct whole_event *line, const struct field *field)
{
	const char *place = (const char *)line + field->offset;

	if (field->type == FIELD_NUMBERS)
		write_numbers(file, field->name, (const void *)place, field->size / sizeof(float));
	else if (field->type == FIELD_TEXT && *place)
		write_text(file, field->name, place);
	else if (field->type != FIELD_TEXT && field_get(line, field))
		write_integer(file, field, field_get(line, field));
}

static void begin_line(struct recording_writer *writer, uint64_t time_us, const char *type)
{
	writer->last_us = MAX(writer->last_us, time_us);
	fprintf(writer->file, "{\"t\":%" PRIu64 ",\"type\":\"%s\"",
		writer->last_us - writer->start_us, type);
}

void recording_write(struct recording_writer *writer, const struct whole_event *line)
{
	const struct event_spec *spec = event_spec(line->event.type);

	if (!spec && line->event.type != LINE_END)
		return;
	while (line->event.time_us > writer->last_us + MAX_SILENCE_US) {
		begin_line(writer, writer->last_us + MAX_SILENCE_US, "wait");
		fputs("}\n", writer->file);
	}
	begin_line(writer, line->event.time_us, spec ? spec->name : "end");
	for (const struct field *field = spec ? spec->fields : NULL; field && *field->name; field++)
		write_field(writer->file, line, field);
	if (line->keymap)
		write_text(writer->file, "keymap", line->keymap);
	fputs("}\n", writer->file);
}
