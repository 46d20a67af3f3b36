/* A one-line text editor over the records of a keyboard lease. */
#include "common/utf8.h"
#include "libclient/frame/frame.h"

/* Keysyms, so that the keypad and remapped keys edit as they are labelled. */
enum {
	SYM_BACKSPACE = 0xff08,
	SYM_RETURN = 0xff0d,
	SYM_ESCAPE = 0xff1b,
	SYM_HOME = 0xff50,
	SYM_LEFT = 0xff51,
	SYM_RIGHT = 0xff53,
	SYM_END = 0xff57,
	SYM_KP_ENTER = 0xff8d,
	SYM_KP_HOME = 0xff95,
	SYM_KP_LEFT = 0xff96,
	SYM_KP_RIGHT = 0xff98,
	SYM_KP_END = 0xff9c,
	SYM_KP_DELETE = 0xff9f,
	SYM_DELETE = 0xffff,
};

static uint32_t insert(struct tact_field *field, uint32_t codepoint)
{
	if (field->length == field->capacity)
		return TACT_EDIT_FULL;

	uint32_t *at = field->text + field->cursor;

	memmove(at + 1, at, (field->length++ - field->cursor++) * sizeof(*at));
	*at = codepoint;
	return TACT_EDIT_CHANGED;
}

static uint32_t delete_at_cursor(struct tact_field *field)
{
	if (field->cursor == field->length)
		return 0;
	array_remove(field->text, &field->length, field->cursor, sizeof(*field->text));
	return TACT_EDIT_CHANGED;
}

static uint32_t apply_key(struct tact_field *field, const struct tact_record *key)
{
	switch (key->keysym) {
	case SYM_BACKSPACE:
		if (field->cursor == 0)
			return 0;
		field->cursor--;
		return delete_at_cursor(field);
	case SYM_DELETE:
	case SYM_KP_DELETE:
		return delete_at_cursor(field);
	case SYM_LEFT:
	case SYM_KP_LEFT:
		field->cursor -= field->cursor > 0;
		return 0;
	case SYM_RIGHT:
	case SYM_KP_RIGHT:
		field->cursor += field->cursor < field->length;
		return 0;
	case SYM_HOME:
	case SYM_KP_HOME:
		field->cursor = 0;
		return 0;
	case SYM_END:
	case SYM_KP_END:
		field->cursor = field->length;
		return 0;
	case SYM_RETURN:
	case SYM_KP_ENTER:
		return key->phase == TACT_PHASE_PRESS ? TACT_EDIT_ENTER : 0;
	case SYM_ESCAPE:
		return key->phase == TACT_PHASE_PRESS ? TACT_EDIT_ESCAPE : 0;
	default:
		return 0;
	}
}

static void confine(struct tact_field *field)
{
	field->length = MIN(field->length, field->capacity);
	field->cursor = MIN(field->cursor, field->length);
}

uint32_t tact_field_insert(struct tact_field *field, const char *text)
{
	uint32_t result = 0;

	confine(field);
	while (text && *text) {
		uint32_t codepoint = utf8_next(&text);

		if (unicode_is_printable(codepoint))
			result |= insert(field, codepoint);
	}
	return result;
}

uint32_t tact_field_erase(struct tact_field *field, size_t count)
{
	uint32_t result = 0;

	confine(field);
	for (; count && field->cursor; count--) {
		field->cursor--;
		result |= delete_at_cursor(field);
	}
	return result;
}

/* What tact_field.progress holds: which frame was last edited, and how many records were used. */
enum { PROGRESS_POLL, PROGRESS_RECORDS };

uint32_t tact_edit(const struct tact_frame *frame, tact_lease lease, struct tact_field *field)
{
	size_t poll = (size_t)frame->info.poll, done = field->progress[PROGRESS_RECORDS];
	bool resumes = field->progress[PROGRESS_POLL] == poll && done > 0;
	uint32_t result = 0;

	if (resumes && done >= frame->record_count)
		return 0;
	confine(field);
	for (const struct tact_record *record = resumes ? &frame->records[done - 1] : NULL;
	     !(result & (TACT_EDIT_ENTER | TACT_EDIT_ESCAPE)) &&
	     (record = tact_next_lease_record(frame, lease, record));) {
		field->progress[PROGRESS_POLL] = poll;
		field->progress[PROGRESS_RECORDS] = (size_t)(record - frame->records) + 1;
		if (record->type == TACT_RECORD_TEXT)
			result |= insert(field, record->codepoint);
		else if (record->type == TACT_RECORD_KEY &&
			 (record->phase == TACT_PHASE_PRESS || record->phase == TACT_PHASE_REPEAT))
			result |= apply_key(field, record);
	}
	return result;
}
