#include "tactctl/recording-fields.h"

#define AT(member) offsetof(struct line, member), sizeof(((struct line *)NULL)->member)
/* clang-format off */
#define DEVICE { "device", FIELD_WHOLE, AT(event.device) }
#define MORE { "more", FIELD_BIT, AT(event.flags), EVENT_MORE }
#define NUMBER(name) { #name, FIELD_NUMBERS, AT(event.name) }
#define FIELDS(...) (const struct field[]){ __VA_ARGS__, { NULL } }
/* clang-format on */

static const struct field control_fields[] = {
	DEVICE,
	{ "control", FIELD_CONTROL, AT(event.control) },
	NUMBER(value),
	{ "alias", FIELD_CONTROL, AT(event.alias) },
	{ "alias_negative", FIELD_BIT, AT(event.flags), EVENT_ALIAS_NEGATIVE },
	{ "inherited", FIELD_BIT, AT(event.flags), EVENT_INHERITED },
	MORE,
	{ NULL },
};

static const struct field touch_fields[] = {
	DEVICE,
	{ "finger", FIELD_WHOLE, AT(event.number) },
	{ "phase", FIELD_PHASE, AT(event.control) },
	NUMBER(x),
	NUMBER(y),
	MORE,
	{ NULL },
};

static const struct field device_fields[] = {
	DEVICE,
	{ "name", FIELD_TEXT, AT(info.public.name) },
	{ "kind", FIELD_KIND, AT(info.public.kind) },
	{ "player", FIELD_WHOLE, AT(info.public.player) },
	{ "bus", FIELD_WHOLE, AT(info.public.bus) },
	{ "vendor", FIELD_WHOLE, AT(info.public.vendor) },
	{ "product", FIELD_WHOLE, AT(info.public.product) },
	{ "version", FIELD_WHOLE, AT(info.public.version) },
	{ "port", FIELD_TEXT, AT(info.port) },
	{ "serial", FIELD_TEXT, AT(info.serial) },
	{ "virtual", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_VIRTUAL },
	{ "rumbles", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_RUMBLES },
	{ "text_only", FIELD_BIT, AT(info.options), DEVICE_TEXT_ONLY },
	{ "own_modifiers", FIELD_BIT, AT(info.options), DEVICE_OWN_MODIFIERS },
	{ "own_text", FIELD_BIT, AT(info.options), DEVICE_OWN_TEXT },
	{ "layout", FIELD_WHOLE, AT(info.layout) },
	{ "repeat_delay_ms", FIELD_WHOLE, AT(info.repeat_delay_ms) },
	{ "repeat_hz", FIELD_WHOLE, AT(info.repeat_hz) },
	{ "debounce_us", FIELD_WHOLE, AT(info.debounce_us) },
	{ "dead_zone", FIELD_NUMBERS, AT(info.dead_zone) },
	{ "matrix", FIELD_NUMBERS, AT(info.matrix) },
	{ NULL },
};

static const struct field layout_fields[] = {
	{ "number", FIELD_WHOLE, AT(event.number) },
	{ "model", FIELD_TEXT, AT(layout.names.model) },
	{ "layout", FIELD_TEXT, AT(layout.names.layout) },
	{ "variant", FIELD_TEXT, AT(layout.names.variant) },
	{ "options", FIELD_TEXT, AT(layout.names.options) },
	{ "locale", FIELD_TEXT, AT(layout.names.locale) },
	{ "compose", FIELD_SWITCH, AT(compose) },
	{ "caps_lock", FIELD_BIT, AT(layout.locks), TACT_MOD_CAPS_LOCK },
	{ "num_lock", FIELD_BIT, AT(layout.locks), TACT_MOD_NUM_LOCK },
	{ NULL },
};

const struct line_type line_types[] = {
	{ "motion", EVENT_MOTION,
	  FIELDS(DEVICE, NUMBER(dx), NUMBER(dy), NUMBER(x), NUMBER(y), MORE) },
	{ "control", EVENT_CONTROL, control_fields },
	{ "relative", EVENT_RELATIVE,
	  FIELDS(DEVICE, { "control", FIELD_CONTROL, AT(event.control) }, NUMBER(value), MORE) },
	{ "position", EVENT_POSITION, FIELDS(DEVICE, NUMBER(x), NUMBER(y), MORE) },
	{ "scroll", EVENT_SCROLL, FIELDS(DEVICE, NUMBER(dx), NUMBER(dy), MORE) },
	{ "touch", EVENT_TOUCH, touch_fields },
	{ "text", EVENT_TEXT,
	  FIELDS(DEVICE, { "codepoint", FIELD_WHOLE, AT(event.number) }, MORE) },
	{ "overflow", EVENT_OVERFLOW, FIELDS(DEVICE, MORE) },
	{ "device", EVENT_DEVICE, device_fields },
	{ "unplug", EVENT_UNPLUG, FIELDS(DEVICE) },
	{ "layout", EVENT_LAYOUT, layout_fields },
	{ "console", EVENT_CONSOLE, FIELDS({ "vt", FIELD_WHOLE, AT(event.number) }) },
	{ "wait", LINE_WAIT, FIELDS({ NULL }) },
	{ "end", LINE_END, FIELDS({ NULL }) },
	{ NULL },
};

uint32_t field_get(const struct line *line, const struct field *field)
{
	const void *place = (const char *)line + field->offset;

	if (field->type == FIELD_SWITCH)
		return *(const bool *)place;

	uint32_t value = field->size == 2 ? *(const uint16_t *)place : *(const uint32_t *)place;

	return field->type == FIELD_BIT ? !!(value & field->bit) : value;
}

void field_set(struct line *line, const struct field *field, uint32_t value)
{
	void *place = (char *)line + field->offset;

	if (field->type == FIELD_BIT)
		value = value ? field->bit : 0;
	if (field->type == FIELD_SWITCH)
		*(bool *)place = value;
	else if (field->size == 2)
		*(uint16_t *)place |= (uint16_t)value;
	else
		*(uint32_t *)place |= value;
}
