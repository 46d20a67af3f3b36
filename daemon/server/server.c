#include "daemon/server/server.h"

#include <errno.h>

#include "common/clock.h"
#include "daemon/base/log.h"

static struct engine_options engine_options_of(const struct settings *settings)
{
	return (struct engine_options){ settings->rate_hz, settings->eager, settings->locked };
}

bool server_feed(struct server *server)
{
	const struct event *events;
	size_t count = devices_take(server->devices, &events);

	for (size_t i = 0; i < count; i++)
		engine_feed(server->engine, &events[i]);
	server->event_count += count;
	return count > 0;
}

static void apply_effect(struct devices *devices, const struct effect *effect)
{
	switch (effect->type) {
	case EFFECT_LEDS:
		devices_set_leds(devices, effect->device, effect->number);
		break;
	case EFFECT_RUMBLE:
		devices_rumble(devices, effect->device, effect->strong, effect->weak,
			       effect->number);
		break;
	case EFFECT_STOP_RUMBLE:
		devices_stop_rumble(devices);
		break;
	case EFFECT_ASSIGNED:
		devices_remember_player(devices, effect->device, effect->number);
		break;
	case EFFECT_SWITCH_VT:
		devices_switch_vt(devices, effect->device, effect->number);
		break;
	case EFFECT_EMERGENCY:
		log_info("emergency chord: devices are let go until the next request for the seat");
		break;
	}
}

bool server_apply_effects(struct server *server)
{
	bool asked = server->grabbed != engine_seat_is_held(server->engine);

	if (asked) {
		server->grabbed = !server->grabbed;
		devices_set_grabbed(server->devices, server->grabbed);
	}
	for (struct effect effect; engine_next_effect(server->engine, &effect); asked = true)
		apply_effect(server->devices, &effect);
	return asked;
}

int server_reload(struct server *server, char *error, size_t size)
{
	struct settings_source source = server->source;
	struct settings *settings = NULL;

	source.forgiving = false;

	int result = settings_load(&settings, &source, error, size);

	if (result >= 0)
		result = devices_reconfigure(server->devices, settings, error, size);
	if (result < 0) {
		log_warning("keeping the old settings: %s", error);
		settings_destroy(settings);
		return result;
	}
	settings_destroy(server->settings);
	server->settings = settings;

	struct engine_options options = engine_options_of(settings);

	engine_configure(server->engine, &options);
	server_feed(server);
	log_info("settings reloaded");
	return 0;
}

int server_start(struct server *server, bool hardware, void (*warn)(void *server, const char *text))
{
	struct devices_options options = {
		.loop = server->loop,
		.settings = server->settings,
		.hardware = hardware,
		.warn = warn,
		.data = server,
	};
	struct engine_options engine_options = engine_options_of(server->settings);
	int result = devices_create(&server->devices, &options);

	if (result < 0)
		return result;
	server->started_us = clock_now_us();
	server->engine = engine_create(&engine_options, server->started_us);
	if (!server->engine) {
		log_error("out of memory");
		return -ENOMEM;
	}
	server_feed(server);
	return 0;
}

void server_finish(struct server *server)
{
	engine_destroy(server->engine);
	devices_destroy(server->devices);
	settings_destroy(server->settings);
	sd_event_unref(server->loop);
}
