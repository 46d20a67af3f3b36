#include "protocol/event.h"

#include <math.h>

#include "common/utf8.h"
#include "common/util.h"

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
	       info->repeat_hz <= 1000 && info->dead_zone >= 0 && info->dead_zone < 1 &&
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
