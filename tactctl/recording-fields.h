/* The fields of each type of line, which writing and reading share. */
#pragma once

#include "tactctl/recording.h"

enum field_type {
	FIELD_WHOLE, /* of 16 or 32 bits */
	FIELD_NUMBERS, /* one float, or a list of them */
	FIELD_TEXT,
	FIELD_SWITCH,
	FIELD_BIT,
	FIELD_CONTROL,
	FIELD_KIND,
	FIELD_PHASE,
};

/* A field whose value is zero is not written. A list of fields ends with a NULL name. */
struct field {
	const char *name;
	enum field_type type;
	size_t offset, size; /* in struct line */
	uint32_t bit;
};

struct line_type {
	const char *name;
	uint16_t type;
	const struct field *fields;
};

extern const struct line_type line_types[];

/* For every field type that is kept as an integer. */
uint32_t field_get(const struct line *line, const struct field *field);
void field_set(struct line *line, const struct field *field, uint32_t value);
