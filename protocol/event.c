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

bool event_needs_whole_devices(const struct event *event)
{
	return (event->type >= EVENT_SENSORS && event->type <= EVENT_BATTERY) ||
	       (event->type == EVENT_CONTROL && control_is_switch(event->control)) ||
	       (event->type == EVENT_RELATIVE && control_is_gyro(event->control));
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
