/* Each type of event: its name, its fields as a recording spells them, and what is valid. */
#pragma once

#include "protocol/event.h"

/* An event together with what it points to, so that each field has an offset. */
struct whole_event {
	struct event event;
	struct device_info info;
	struct layout_names layout;
	uint32_t locks; /* TACT_MOD_CAPS_LOCK and TACT_MOD_NUM_LOCK */
	bool compose;
	const char *keymap; /* in XKB's text format, or NULL; borrowed */
};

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

struct field {
	char name[20]; /* empty at the end of a list */
	enum field_type type;
	uint16_t offset, size; /* in struct whole_event */
	uint32_t mask; /* of its bits, if it shares its place with others */
};

struct event_spec {
	const char *name;
	bool is_input; /* a person made it on a device, so a virtual device may send it too */
	const struct field *fields;
	bool (*is_valid)(const struct event *event); /* NULL if any values will do */
};

/* NULL for a type that does not exist. */
const struct event_spec *event_spec(uint32_t type);

/* The type with this name, or 0. */
uint16_t event_type_from_name(const char *name);

/* These check what comes from a client or a file. The second accepts only input. */
bool event_is_valid(const struct event *event);
bool event_is_valid_input(const struct event *event);

/* For every field type that is kept as an integer. Setting needs the field to be zero. */
uint32_t field_get(const struct whole_event *whole, const struct field *field);
void field_set(struct whole_event *whole, const struct field *field, uint32_t value);
