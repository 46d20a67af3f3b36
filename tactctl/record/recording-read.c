#include <errno.h>
#include <math.h>
#include <stdarg.h>

#include "common/util.h"
#include "tactctl/record/recording.h"

#define MAX_DEPTH 4
#define LINE_SIZE (MAX_RECORDING_LINE + 2) /* with its newline and a NUL */

PRINTF(2, 3)
static enum recording_result bad(struct recording_reader *reader, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(reader->error, sizeof(reader->error), format, arguments);
	va_end(arguments);
	return RECORDING_BAD;
}

/* A crash leaves a last line without its newline, or zeros where the data should have been. */
static enum recording_result read_object(struct recording_reader *reader)
{
	char *text = reader->text;

	json_object_put(reader->object);
	reader->object = NULL;
	do {
		reader->line_number++;
		if (!fgets(text, LINE_SIZE, reader->file))
			return ferror(reader->file) ? bad(reader, "%s", strerror(errno)) :
						      RECORDING_CUT;
	} while (text[0] && !text[strspn(text, " \t\r\n")]);

	size_t length = strlen(text);

	if (length > MAX_RECORDING_LINE && text[length - 1] != '\n')
		return bad(reader, "the line is past the limit of 1 MiB");
	json_tokener_reset(reader->tokener);
	reader->object = json_tokener_parse_ex(reader->tokener, text, (int)length);
	if (json_object_is_type(reader->object, json_type_object) &&
	    json_tokener_get_parse_end(reader->tokener) == length)
		return RECORDING_OK;
	return feof(reader->file) || !length ? RECORDING_CUT :
					       bad(reader, "the line is not one JSON object");
}

static bool get_whole(json_object *value, uint64_t most, uint64_t *whole)
{
	int64_t number = json_object_get_int64(value);

	*whole = (uint64_t)number;
	return json_object_is_type(value, json_type_int) && number >= 0 && *whole <= most;
}

static const char *get_text(json_object *object, const char *key)
{
	json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

enum recording_result recording_open(struct recording_reader *reader)
{
	uint64_t version, rate_hz;

	reader->text = malloc(LINE_SIZE);
	reader->tokener = json_tokener_new_ex(MAX_DEPTH);
	if (!reader->text || !reader->tokener)
		return bad(reader, "out of memory");

	enum recording_result result = read_object(reader);
	json_object *header = reader->object;
	const char *format = result == RECORDING_OK ? get_text(header, "format") : NULL;

	if (ferror(reader->file))
		return RECORDING_BAD;
	if (!format || strcmp(format, RECORDING_FORMAT) != 0)
		return bad(reader,
			   "this is not a tact recording, or it is cut off in its first line");
	if (!get_whole(json_object_object_get(header, "version"), RECORDING_VERSION, &version) ||
	    !version)
		return bad(reader,
			   "this tactctl reads recordings up to version %d; update it for this one",
			   RECORDING_VERSION);
	if (!get_whole(json_object_object_get(header, "start_us"), MAX_TIME_US / 2,
		       &reader->start_us) ||
	    !get_whole(json_object_object_get(header, "rate"), MAX_RATE_HZ, &rate_hz) ||
	    rate_hz < MIN_RATE_HZ)
		return bad(reader, "\"start_us\" or \"rate\" is missing or out of range");
	reader->version = version;
	reader->last_us = reader->start_us;
	reader->options = (struct engine_options){
		.rate_hz = (uint32_t)rate_hz,
		.eager = json_object_get_boolean(json_object_object_get(header, "eager")),
		.locked = json_object_get_boolean(json_object_object_get(header, "locked")),
	};
	return RECORDING_OK;
}

static bool read_number(json_object *value, float *number)
{
	double read = json_object_get_double(value);

	if (!json_object_is_type(value, json_type_double) &&
	    !json_object_is_type(value, json_type_int))
		return false;
	*number = fabs(read) < 1e30 ? (float)read : INFINITY;
	return isfinite(*number);
}

static bool read_numbers(json_object *value, float *numbers, size_t count)
{
	if (count == 1)
		return read_number(value, numbers);
	if (!json_object_is_type(value, json_type_array) ||
	    json_object_array_length(value) != count)
		return false;
	for (size_t i = 0; i < count; i++)
		if (!read_number(json_object_array_get_idx(value, i), &numbers[i]))
			return false;
	return true;
}

static uint32_t number_of_name(enum field_type type, const char *name)
{
	if (type == FIELD_CONTROL)
		return tact_control_from_name(name);
	for (uint32_t kind = 1; type == FIELD_KIND && kind <= TACT_DEVICE_OTHER; kind++)
		if (strcmp(name, device_kind_name(kind)) == 0)
			return kind;
	for (uint32_t phase = 1; type == FIELD_PHASE && phase_name(phase); phase++)
		if (strcmp(name, phase_name(phase)) == 0)
			return phase;
	return 0;
}

static bool read_field(struct whole_event *line, const struct field *field, json_object *value)
{
	char *place = (char *)line + field->offset;
	bool is_text = json_object_is_type(value, json_type_string), valid;
	uint64_t whole;

	if (field->type == FIELD_NUMBERS)
		return read_numbers(value, (void *)place, field->size / sizeof(float));
	if (field->type == FIELD_TEXT)
		return is_text && snprintf(place, field->size, "%s",
					   json_object_get_string(value)) < (int)field->size;

	if (field->type == FIELD_BIT || field->type == FIELD_SWITCH) {
		whole = json_object_get_boolean(value) != 0;
		valid = json_object_is_type(value, json_type_boolean);
	} else if (is_text) {
		whole = number_of_name(field->type, json_object_get_string(value));
		valid = whole;
	} else {
		valid = get_whole(value, field->size == 2 ? UINT16_MAX : UINT32_MAX, &whole);
	}
	field_set(line, field, (uint32_t)whole);
	return valid;
}

static uint16_t type_from_name(const char *name)
{
	if (!name)
		return 0;
	if (strcmp(name, "wait") == 0)
		return LINE_WAIT;
	return strcmp(name, "end") == 0 ? LINE_END : event_type_from_name(name);
}

/* The engine would pass over a device past its limit, and all that it does. */
static enum recording_result count_devices(struct recording_reader *reader)
{
	const struct event *event = &reader->line.event;
	size_t i = 0;

	while (i < reader->device_count && reader->devices[i] != event->device)
		i++;
	if (event->type == EVENT_UNPLUG && i < reader->device_count)
		reader->devices[i] = reader->devices[--reader->device_count];
	if (event->type != EVENT_DEVICE || i < reader->device_count)
		return RECORDING_OK;
	if (i == TACT_MAX_DEVICES)
		return bad(reader, "this device is past the limit of %d at once", TACT_MAX_DEVICES);
	reader->devices[reader->device_count++] = event->device;
	return RECORDING_OK;
}

static enum recording_result read_event(struct recording_reader *reader,
					const struct event_spec *spec)
{
	struct whole_event *line = &reader->line;
	json_object *value;

	for (const struct field *field = spec->fields; *field->name; field++)
		if (json_object_object_get_ex(reader->object, field->name, &value) &&
		    !read_field(line, field, value))
			return bad(reader, "\"%s\" has a value that it cannot have", field->name);
	if (line->event.type == EVENT_DEVICE)
		line->event.info = &line->info;
	/* Before version 3, a scanner's pause was stored as its debounce time. */
	if (reader->version < 3 && line->info.public.flags & TACT_DEVICE_IS_SCANNER)
		SWAP(line->info.scan_pause_us, line->info.debounce_us);
	if (line->event.type == EVENT_LAYOUT)
		line->keymap = get_text(reader->object, "keymap");
	if (!event_is_valid(&line->event) ||
	    (line->event.type == EVENT_LAYOUT && !layout_names_are_valid(&line->layout)))
		return bad(reader, "this %s has a value that is missing or out of range",
			   spec->name);
	return spec->is_input ? RECORDING_OK : count_devices(reader);
}

enum recording_result recording_read(struct recording_reader *reader)
{
	enum recording_result result = read_object(reader);
	uint64_t offset_us;

	if (result != RECORDING_OK)
		return result;

	uint16_t type = type_from_name(get_text(reader->object, "type"));

	if (!type)
		return bad(reader, "the line has no known \"type\"");
	if (!get_whole(json_object_object_get(reader->object, "t"),
		       reader->last_us - reader->start_us + MAX_SILENCE_US, &offset_us) ||
	    reader->start_us + offset_us < reader->last_us)
		return bad(reader,
			   "\"t\" must be a time from that of the line before to an hour after it");
	reader->last_us = reader->start_us + offset_us;

	reader->line =
		(struct whole_event){ .event = { .time_us = reader->last_us, .type = type } };
	if (event_spec(type))
		return read_event(reader, event_spec(type));
	return type == LINE_END ? RECORDING_ENDED : RECORDING_OK;
}

bool recording_load_layout(struct recording_reader *reader, struct layout *layout, char *warning,
			   size_t size)
{
	struct whole_event *line = &reader->line;

	*layout = (struct layout){ .names = line->layout, .locks = line->locks };
	if (layout_load_keymap(layout, line->keymap, reader->error, sizeof(reader->error)) < 0)
		return false;
	if (!line->compose || layout_load_compose(layout, warning, size) >= 0)
		*warning = '\0';
	line->event.layout = layout;
	return true;
}

void recording_close(struct recording_reader *reader)
{
	json_object_put(reader->object);
	if (reader->tokener)
		json_tokener_free(reader->tokener);
	free(reader->text);
	if (reader->file)
		fclose(reader->file);
}
