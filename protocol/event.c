#include "protocol/event.h"

#include <math.h>

#include "common/utf8.h"
#include "common/util.h"
#include "protocol/control.h"

const char *device_kind_name(uint32_t kind)
{
	static const char *const names[] = {
		"none",	  "keyboard", "mouse",	  "touchpad", "touchscreen",
		"tablet", "pad",      "joystick", "other",
	};

	return names[kind < LENGTH(names) ? kind : 0];
}

const char *phase_name(uint32_t phase)
{
	static const char *const names[] = { NULL, "press", "repeat", "release", "cancel", "move" };

	return phase < LENGTH(names) ? names[phase] : NULL;
}

struct device_info device_info_default(enum tact_device_kind kind)
{
	return (struct device_info){
		.public.kind = kind,
		.repeat_delay_ms = DEFAULT_REPEAT_DELAY_MS,
		.repeat_hz = DEFAULT_REPEAT_HZ,
		.dead_zone = DEFAULT_DEAD_ZONE,
		.matrix = { 1, 0, 0, 0, 1, 0 },
	};
}

/* FNV-1a. Drivers disagree on the letter case of an address. */
static uint32_t hash_text(uint32_t hash, const char *text)
{
	do
		hash = (hash ^ (uint8_t)ascii_upper(*text)) * 16777619U;
	while (*text++);
	return hash;
}

uint32_t device_info_hash(const struct device_info *info, bool trust_serial)
{
	const struct tact_device *device = &info->public;
	uint32_t hash = hash_text(2166136261U ^ device->vendor ^ device->kind << 16, info->serial);

	if (!trust_serial || !info->serial[0])
		hash = hash_text(hash_text(hash ^ device->product, device->name), info->port);
	return hash ? hash : 1;
}

bool device_apply_battery(struct tact_device *device, const struct event *event)
{
	uint32_t flags = (device->flags & ~(uint32_t)TACT_DEVICE_CHARGING) |
			 TACT_DEVICE_HAS_BATTERY | (event->control ? TACT_DEVICE_CHARGING : 0);
	bool changed = flags != device->flags || event->number != device->battery;

	device->flags = flags;
	device->battery = event->number;
	return changed;
}

bool number_is_bounded(float value)
{
	return fabsf(value) <= MAX_MAGNITUDE;
}

bool device_info_is_valid(const struct device_info *info)
{
	for (size_t i = 0; i < LENGTH(info->matrix); i++)
		if (!number_is_bounded(info->matrix[i]))
			return false;
	return info->public.kind > TACT_DEVICE_NONE && info->public.kind <= TACT_DEVICE_OTHER &&
	       info->public.player <= TACT_MAX_PLAYERS && info->layout < MAX_LAYOUTS &&
	       info->public.battery <= 100 && info->repeat_hz <= 1000 && info->dead_zone >= 0 &&
	       info->dead_zone < 1 &&
	       utf8_is_printable(info->public.name, sizeof(info->public.name)) &&
	       utf8_is_printable(info->port, sizeof(info->port)) &&
	       utf8_is_printable(info->serial, sizeof(info->serial));
}

static bool is_xkb_name(const char *name, size_t size)
{
	return utf8_is_printable(name, size) && !strstr(name, "..");
}

bool layout_names_are_valid(const struct layout_names *names)
{
	return is_xkb_name(names->model, sizeof(names->model)) &&
	       is_xkb_name(names->layout, sizeof(names->layout)) &&
	       is_xkb_name(names->variant, sizeof(names->variant)) &&
	       is_xkb_name(names->options, sizeof(names->options)) &&
	       is_xkb_name(names->locale, sizeof(names->locale));
}

/* ---- The table of events --------------------------------------------------------------------- */

#define AT(member) \
	offsetof(struct whole_event, member), sizeof(((struct whole_event *)NULL)->member)
/* clang-format off */
#define DEVICE { "device", FIELD_WHOLE, AT(event.device) }
#define MORE { "more", FIELD_BIT, AT(event.flags), EVENT_MORE }
#define NUMBER(name) { #name, FIELD_NUMBERS, AT(event.name) }
#define FIELDS(...) (const struct field[]){ __VA_ARGS__, { "" } }
/* clang-format on */

static const struct field control_fields[] = {
	DEVICE,
	{ "control", FIELD_CONTROL, AT(event.control) },
	NUMBER(value),
	{ "alias", FIELD_CONTROL, AT(event.alias) },
	{ "alias_negative", FIELD_BIT, AT(event.flags), EVENT_ALIAS_NEGATIVE },
	{ "inherited", FIELD_BIT, AT(event.flags), EVENT_INHERITED },
	MORE,
	{ "" },
};

static const struct field touch_fields[] = {
	DEVICE,
	{ "finger", FIELD_WHOLE, AT(event.number) },
	{ "phase", FIELD_PHASE, AT(event.control) },
	NUMBER(x),
	NUMBER(y),
	MORE,
	{ "" },
};

static const struct field sensor_fields[] = {
	DEVICE,
	{ "has_gyro", FIELD_BIT, AT(event.control), SENSOR_GYRO },
	{ "has_accelerometer", FIELD_BIT, AT(event.control), SENSOR_ACCELEROMETER },
	NUMBER(gyro),
	NUMBER(accelerometer),
	{ "interval_us", FIELD_WHOLE, AT(event.number) },
	{ "inherited", FIELD_BIT, AT(event.flags), EVENT_INHERITED },
	MORE,
	{ "" },
};

static const struct field battery_fields[] = {
	DEVICE,
	{ "percent", FIELD_WHOLE, AT(event.number) },
	{ "charging", FIELD_BIT, AT(event.control), 1 },
	MORE,
	{ "" },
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
	{ "has_gyro", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_HAS_GYRO },
	{ "has_accelerometer", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_HAS_ACCELEROMETER },
	{ "has_touchpad", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_HAS_TOUCHPAD },
	{ "has_light", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_HAS_LIGHT },
	{ "has_player_lights", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_HAS_PLAYER_LIGHTS },
	{ "has_battery", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_HAS_BATTERY },
	{ "charging", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_CHARGING },
	{ "has_pen", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_HAS_PEN },
	{ "autocentres", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_AUTOCENTRES },
	{ "is_wheel", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_IS_WHEEL },
	{ "is_gun", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_IS_GUN },
	{ "is_scanner", FIELD_BIT, AT(info.public.flags), TACT_DEVICE_IS_SCANNER },
	{ "scan_separator", FIELD_CONTROL, AT(info.scan_separator) },
	{ "scan_terminator", FIELD_CONTROL, AT(info.scan_terminator) },
	{ "scan_pause_us", FIELD_WHOLE, AT(info.scan_pause_us) },
	{ "battery", FIELD_WHOLE, AT(info.public.battery) },
	{ "forces", FIELD_WHOLE, AT(info.public.forces) },
	{ "still_pointer", FIELD_BIT, AT(info.options), DEVICE_STILL_POINTER },
	{ "lone_x_y", FIELD_BIT, AT(info.options), DEVICE_LONE_X_Y },
	{ "lone_rx_ry", FIELD_BIT, AT(info.options), DEVICE_LONE_RX_RY },
	{ "own_dead_zone", FIELD_BIT, AT(info.options), DEVICE_OWN_DEAD_ZONE },
	{ "text_only", FIELD_BIT, AT(info.options), DEVICE_TEXT_ONLY },
	{ "own_modifiers", FIELD_BIT, AT(info.options), DEVICE_OWN_MODIFIERS },
	{ "own_text", FIELD_BIT, AT(info.options), DEVICE_OWN_TEXT },
	{ "layout", FIELD_WHOLE, AT(info.layout) },
	{ "repeat_delay_ms", FIELD_WHOLE, AT(info.repeat_delay_ms) },
	{ "repeat_hz", FIELD_WHOLE, AT(info.repeat_hz) },
	{ "debounce_us", FIELD_WHOLE, AT(info.debounce_us) },
	{ "dead_zone", FIELD_NUMBERS, AT(info.dead_zone) },
	{ "matrix", FIELD_NUMBERS, AT(info.matrix) },
	{ "" },
};

static const struct field layout_fields[] = {
	{ "number", FIELD_WHOLE, AT(event.number) },
	{ "model", FIELD_TEXT, AT(layout.model) },
	{ "layout", FIELD_TEXT, AT(layout.layout) },
	{ "variant", FIELD_TEXT, AT(layout.variant) },
	{ "options", FIELD_TEXT, AT(layout.options) },
	{ "locale", FIELD_TEXT, AT(layout.locale) },
	{ "compose", FIELD_SWITCH, AT(compose) },
	{ "caps_lock", FIELD_BIT, AT(locks), TACT_MOD_CAPS_LOCK },
	{ "num_lock", FIELD_BIT, AT(locks), TACT_MOD_NUM_LOCK },
	{ "" },
};

static bool is_valid_control(const struct event *event)
{
	if (control_is_part(event->control) || control_is_part(event->alias) ||
	    !control_can_be_held(event->control) || control_is_either_side(event->control) ||
	    (event->alias && !control_can_be_held(event->alias)))
		return false;
	if (control_is_axis(event->control))
		return fabsf(event->value) <= 1;
	return event->value == 0 || event->value == 1;
}

static bool is_valid_relative(const struct event *event)
{
	return control_is_relative(event->control);
}

static bool is_valid_touch(const struct event *event)
{
	return phase_name(event->control) && event->control != TACT_PHASE_REPEAT;
}

static bool is_valid_text(const struct event *event)
{
	return unicode_is_printable(event->number);
}

/* A sample's other five numbers overlay fields that are checked in every event. */
static bool is_valid_sample(const struct event *event)
{
	return event->number <= MAX_SENSOR_INTERVAL_US &&
	       number_is_bounded(event->accelerometer[2]);
}

static bool is_valid_battery(const struct event *event)
{
	return event->number <= 100 && event->control <= 1;
}

static bool is_valid_device(const struct event *event)
{
	return device_info_is_valid(event->info);
}

static bool is_valid_layout(const struct event *event)
{
	return event->number < MAX_LAYOUTS;
}

#define INPUT true
#define STATE false

static const struct event_spec events[EVENT_TYPE_END] = {
	[EVENT_CONTROL] = { "control", INPUT, control_fields, is_valid_control },
	[EVENT_RELATIVE] = { "relative", INPUT,
			     FIELDS(DEVICE, { "control", FIELD_CONTROL, AT(event.control) },
				    NUMBER(value), MORE),
			     is_valid_relative },
	[EVENT_MOTION] = { "motion", INPUT,
			   FIELDS(DEVICE, NUMBER(dx), NUMBER(dy), NUMBER(x), NUMBER(y), MORE) },
	[EVENT_POSITION] = { "position", INPUT, FIELDS(DEVICE, NUMBER(x), NUMBER(y), MORE) },
	[EVENT_SCROLL] = { "scroll", INPUT, FIELDS(DEVICE, NUMBER(dx), NUMBER(dy), MORE) },
	[EVENT_TOUCH] = { "touch", INPUT, touch_fields, is_valid_touch },
	[EVENT_TEXT] = { "text", INPUT,
			 FIELDS(DEVICE, { "codepoint", FIELD_WHOLE, AT(event.number) }, MORE),
			 is_valid_text },
	[EVENT_OVERFLOW] = { "overflow", INPUT, FIELDS(DEVICE, MORE) },
	[EVENT_DEVICE] = { "device", STATE, device_fields, is_valid_device },
	[EVENT_UNPLUG] = { "unplug", STATE, FIELDS(DEVICE) },
	[EVENT_LAYOUT] = { "layout", STATE, layout_fields, is_valid_layout },
	[EVENT_CONSOLE] = { "console", STATE, FIELDS({ "vt", FIELD_WHOLE, AT(event.number) }) },
	[EVENT_SENSORS] = { "sensors", INPUT, sensor_fields, is_valid_sample },
	[EVENT_FINGER] = { "finger", INPUT, touch_fields, is_valid_touch },
	[EVENT_BATTERY] = { "battery", INPUT, battery_fields, is_valid_battery },
};

const struct event_spec *event_spec(uint32_t type)
{
	return type < LENGTH(events) && events[type].name ? &events[type] : NULL;
}

uint16_t event_type_from_name(const char *name)
{
	for (enum event_type type = 1; type < EVENT_TYPE_END; type++)
		if (strcmp(events[type].name, name) == 0)
			return (uint16_t)type;
	return 0;
}

bool event_is_valid(const struct event *event)
{
	const struct event_spec *spec = event_spec(event->type);

	return spec && number_is_bounded(event->value) && number_is_bounded(event->x) &&
	       number_is_bounded(event->y) && number_is_bounded(event->dx) &&
	       number_is_bounded(event->dy) && (!spec->is_valid || spec->is_valid(event));
}

bool event_is_valid_input(const struct event *event)
{
	const struct event_spec *spec = event_spec(event->type);

	return spec && spec->is_input && !(event->flags & EVENT_PLACED) && event_is_valid(event);
}

uint32_t field_get(const struct whole_event *whole, const struct field *field)
{
	const void *place = (const char *)whole + field->offset;

	if (field->type == FIELD_SWITCH)
		return *(const bool *)place;

	uint32_t value = field->size == 2 ? *(const uint16_t *)place : *(const uint32_t *)place;

	return field->mask ? !!(value & field->mask) : value;
}

void field_set(struct whole_event *whole, const struct field *field, uint32_t value)
{
	void *place = (char *)whole + field->offset;

	if (field->mask && value)
		value = field->mask;
	if (field->type == FIELD_SWITCH)
		*(bool *)place = value;
	else if (field->size == 2)
		*(uint16_t *)place |= (uint16_t)value;
	else
		*(uint32_t *)place |= value;
}
