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
	size_t count = queue_take(&server->queue, &events);

	for (size_t i = 0; i < count; i++)
		engine_feed(server->engine, &events[i]);
	server->event_count += count;
	return count > 0;
}

static void apply_to_hardware(struct server *server, const struct effect *effect)
{
	switch (effect->type) {
	case EFFECT_LEDS:
		hardware_set_leds(server->hardware, effect->device, effect->number);
		break;
	case EFFECT_RUMBLE:
		hardware_rumble(server->hardware, effect->device, effect->strong, effect->weak,
				effect->number);
		break;
	case EFFECT_STOP_RUMBLE:
		hardware_stop_rumble(server->hardware);
		break;
	case EFFECT_SWITCH_VT:
		vt_switch_request(&server->vt_switch, effect->device, effect->number);
		break;
	default:
		break;
	}
}

static void follow_seat(struct server *server)
{
	if (server->grabbed == engine_seat_is_held(server->engine))
		return;
	server->grabbed = !server->grabbed;
	if (!server->hardware)
		return;
	if (!server->grabbed)
		hardware_stop_rumble(server->hardware);
	hardware_set_grabbed(server->hardware, server->grabbed);
}

void server_apply_effects(struct server *server)
{
	follow_seat(server);
	for (struct effect effect; engine_next_effect(server->engine, &effect);) {
		if (effect.type == EFFECT_ASSIGNED)
			registry_remember_player(&server->registry, effect.device, effect.number);
		else if (effect.type == EFFECT_EMERGENCY)
			log_info(
				"emergency chord: devices are let go until the next request for the seat");
		else if (server->hardware)
			apply_to_hardware(server, &effect);
	}
}

static int adopt_settings(struct server *server)
{
	const struct settings *settings = server->settings;

	log_debug("settings from %s: %u Hz, %zu device sections",
		  settings->path ? settings->path : "no file", settings->rate_hz,
		  settings->section_count);
	if (settings->problem[0])
		problems_set(&server->problems, "settings", "%s; going on without it",
			     settings->problem);
	else
		problems_clear(&server->problems, "settings");
	return registry_configure(&server->registry, settings);
}

int server_reload(struct server *server, char *error, size_t size)
{
	struct settings_source source = server->source;
	struct settings *settings = NULL;

	source.forgiving = false;

	int result = settings_load(&settings, &source, error, size);

	if (result >= 0)
		result = settings_check(settings, NULL, error, size);
	if (result < 0) {
		log_warning("keeping the old settings: %s", error);
		settings_destroy(settings);
		return result;
	}
	settings_destroy(server->settings);
	server->settings = settings;
	/* Should XKB's files have gone since the check, the layout from before stays. */
	adopt_settings(server);
	if (server->hardware)
		hardware_configure(server->hardware);
	registry_refresh(&server->registry);

	struct engine_options options = engine_options_of(settings);

	engine_configure(server->engine, &options);
	server_feed(server);
	log_info("settings reloaded");
	return 0;
}

static int start_hardware(struct server *server)
{
	int result = vt_switch_init(&server->vt_switch, server->loop, &server->console,
				    &server->workers);

	if (result < 0) {
		log_error("cannot make a timer: %s", strerror(-result));
		return result;
	}
	result = hardware_create(&server->hardware, server->loop, &server->registry,
				 &server->workers);
	if (result < 0)
		return result;
	console_init(&server->console, server->loop, server->hardware, &server->queue);
	hardware_configure(server->hardware);
	worker_pool_drain(&server->workers);
	return 0;
}

/* The first events that this queues are layout 0 and the console. */
static int start_devices(struct server *server, bool hardware)
{
	int result = worker_pool_init(&server->workers, server->loop);

	if (result < 0) {
		log_error("cannot set up the workers: %s", strerror(-result));
		return result;
	}
	registry_init(&server->registry, &server->queue, &server->problems, &server->workers);
	result = adopt_settings(server);
	if (result < 0)
		return result;
	if (hardware)
		return start_hardware(server);
	queue_push(&server->queue, &(struct event){ .type = EVENT_CONSOLE },
		   &(uint64_t){ clock_now_us() });
	return 0;
}

int server_start(struct server *server, bool hardware, void (*warn)(void *server, const char *text))
{
	struct engine_options engine_options = engine_options_of(server->settings);
	int result = start_devices(server, hardware);

	if (result < 0)
		return result;
	problems_set_listener(&server->problems, warn, server);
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
	problems_set_listener(&server->problems, NULL, NULL);
	engine_destroy(server->engine);
	hardware_destroy(server->hardware);
	worker_pool_drain(&server->workers);
	vt_switch_finish(&server->vt_switch);
	console_finish(&server->console);
	registry_finish(&server->registry);
	worker_pool_finish(&server->workers);
	queue_finish(&server->queue);
	problems_finish(&server->problems);
	settings_destroy(server->settings);
	sd_event_unref(server->loop);
}
