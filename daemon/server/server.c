#include "daemon/server/server.h"

#include <errno.h>

#include "common/clock.h"
#include "common/file.h"
#include "daemon/base/log.h"
#include "daemon/base/realtime.h"

static struct engine_options engine_options_of(const struct server *server)
{
	const struct settings *settings = server->settings;

	return (struct engine_options){
		.rate_hz = settings->rate_hz,
		.eager = settings->eager,
		.locked = settings->locked != LOCK_NO,
		.service_chord = settings->service_chord,
	};
}

/* With no hardware there is no kernel buffer to overflow. */
void server_take_resources(struct server *server)
{
	bool wanted = server->hardware && server->settings->realtime;

	realtime_set_wanted(&server->realtime, wanted);
	if (!wanted && server->memory_is_locked)
		memory_unlock();
	server->memory_is_locked = wanted && (server->memory_is_locked || memory_lock());
}

static void configure_engine(struct server *server)
{
	struct engine_options options = engine_options_of(server);

	engine_configure(server->engine, &options);
}

bool server_feed_queue(struct server *server)
{
	const struct event *events;
	size_t count = queue_take(&server->queue, &events);

	for (size_t i = 0; i < count; i++) {
		struct event event = events[i];

		/* Devices and their first state must come before their backlogs. */
		if (server->catch_up.is_waiting)
			event.time_us = engine_now_us(server->engine);
		tallies_feed(&server->tallies, &event);
		engine_feed(server->engine, &event);
	}
	server->event_count += count;
	return count > 0;
}

void server_read_devices(struct server *server, uint64_t now_us)
{
	if (!server->hardware || server->catch_up.is_waiting)
		return;
	nodes_read(&server->hardware->nodes, true, true);
	nodes_follow_scans(&server->hardware->nodes, now_us);
}

void server_feed(struct server *server)
{
	if (server->queue.filling.count)
		server_read_devices(server, clock_now_us());
	server_feed_queue(server);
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
	case EFFECT_FORCE:
		hardware_play_force(server->hardware, effect->device, effect->number,
				    &effect->force);
		break;
	case EFFECT_LIGHTS:
		hardware_set_lights(server->hardware, effect->device, effect->number,
				    effect->colour);
		break;
	case EFFECT_STOP_FEEDBACK:
		hardware_stop_feedback(server->hardware);
		break;
	case EFFECT_SWITCH_VT:
		vt_switch_request(&server->vt_switch, effect->device, effect->number);
		break;
	default:
		break;
	}
}

static bool is_always_locked(const struct server *server)
{
	return server->settings->locked == LOCK_ALWAYS &&
	       !(server->engine && engine_summarize(server->engine).unlocked);
}

static void follow_seat(struct server *server)
{
	bool is_held = engine_seat_is_held(server->engine), is_locked = is_always_locked(server);
	bool grabbed = is_held || is_locked || (server->catch_up.is_waiting && server->grabbed);

	if (is_locked != server->is_always_locked && !server->catch_up.is_waiting)
		keeper_say_up(&server->keeper, is_locked);
	server->is_always_locked = is_locked;

	if (is_held && !server->seat_is_held)
		console_search_for_x(&server->console);
	if (!is_held && server->seat_is_held)
		hardware_stop_feedback(server->hardware);
	if (grabbed != server->grabbed)
		hardware_set_grabbed(server->hardware, grabbed);
	hardware_set_demand(server->hardware, engine_wants_sensors(server->engine), is_held);
	server->seat_is_held = is_held;
	server->grabbed = grabbed;
	server->tallies.keys_are_grabbed = grabbed;
}

void server_catch_up(struct server *server)
{
	server_feed(server);
	catch_up_finish(&server->catch_up);
	if (server->hardware)
		nodes_catch_up(&server->hardware->nodes, engine_now_us(server->engine));
	keeper_end_gathering(&server->keeper);
	server_feed(server);
	engine_advance(server->engine, clock_now_us());
	engine_keep_seat_for(server->engine, 0);
	keeper_say_up(&server->keeper, is_always_locked(server));
}

void server_apply_effects(struct server *server)
{
	if (server->hardware)
		follow_seat(server);
	for (struct effect effect; engine_next_effect(server->engine, &effect);) {
		if (effect.type == EFFECT_LEDS)
			registry_note_leds(&server->registry, effect.device, effect.number);
		if (effect.type == EFFECT_ASSIGNED)
			registry_remember_player(&server->registry, effect.device, effect.number);
		else if (effect.type == EFFECT_EMERGENCY)
			log_info(
				"emergency chord: devices are let go until the next request for the seat");
		else if (effect.type == EFFECT_LOCK)
			log_info(effect.number ? "the kiosk is locked again" :
						 "the service chord has unlocked the kiosk");
		else if (server->hardware)
			apply_to_hardware(server, &effect);
	}
}

static int apply_configuration(struct server *server)
{
	const struct configuration *configuration = server->configuration;
	const struct settings *settings = configuration->settings;
	struct messages bad_layouts = configuration->unusable;

	log_debug("settings from %s: %u Hz, %zu device sections",
		  settings->path ? settings->path : "no file", settings->rate_hz,
		  settings->section_count);
	problems_set_all(&server->problems, "settings", &settings->faults,
			 settings->is_unreadable && !server->source.locked ?
				 "; going on without any of its settings, \"locked\" included" :
				 "; going on without it");
	problems_set_all(&server->problems, "settings warning", &settings->warnings, "");
	bad_layouts.count = configuration->unusable_in_sections;
	problems_set_all(&server->problems, "section layout", &bad_layouts,
			 "; its devices type in the default layout");
	problems_set_all(&server->problems, "device data", &configuration->models.faults,
			 "; going on without it");
	if (configuration->database.skipped && server->reads_hardware)
		problems_set(&server->problems, "mappings",
			     "%s; pad mappings skipped: %zu, loaded: %zu",
			     configuration->database.problem, configuration->database.skipped,
			     configuration->database.count);
	else
		problems_clear(&server->problems, "mappings");
	server->settings = settings;
	meters_configure(&server->meters, settings);
	return registry_configure(&server->registry, server->configuration);
}

static void adopt_configuration(struct reload *reload, struct configuration *configuration)
{
	struct server *server = CONTAINER_OF(reload, struct server, reload);
	struct configuration *old = server->configuration;

	server->configuration = configuration;
	/* This fails only if no layout loads, and then the one from before stays. */
	apply_configuration(server);
	if (server->hardware)
		hardware_configure(server->hardware, configuration);
	registry_refresh(&server->registry);
	encoders_refresh(&server->encoders);
	tallies_refresh(&server->tallies);
	server_take_resources(server);
	configure_engine(server);
	server_feed(server);
	configuration_destroy(old);
	log_info("settings reloaded");
}

const char *server_runtime_path(const struct server *server, const char *suffix,
				char path[PATH_MAX])
{
	const char *socket = server->sockets.listeners[SOCKET_ORDINARY].path;
	const char *folder = getenv("RUNTIME_DIRECTORY");

	if (folder && folder[0] == '/')
		snprintf(path, PATH_MAX, "%.*s/%s%s", (int)strcspn(folder, ":"), folder,
			 file_name_of(socket), suffix);
	else
		snprintf(path, PATH_MAX, "%s%s", socket, suffix);
	return path;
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
				 &server->keeper, &server->workers);
	if (result < 0)
		return result;

	/* The inherited grabs must not lapse before the seat has been decided. */
	server->grabbed = keeper_has_nodes(&server->keeper) &&
			  (server->last_clients.holder_pid || is_always_locked(server));
	hardware_set_grabbed(server->hardware, server->grabbed);
	console_init(&server->console, server->loop, server->hardware, &server->queue,
		     &server->workers);
	hardware_configure(server->hardware, server->configuration);
	worker_pool_drain(&server->workers);

	/* Once the daemon is ready, no scan may be mistaken for the rest of an earlier one. */
	struct timespec quiet =
		timespec_from_us(nodes_whole_scans_from_us(&server->hardware->nodes));

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &quiet, NULL);
	return 0;
}

/* The first events that this queues are layout 0 and the console. */
static int start_devices(struct server *server, bool hardware)
{
	int result = worker_pool_init(&server->workers, server->loop);
	char path[PATH_MAX];

	if (result >= 0)
		result = registry_init(&server->registry, &server->queue, &server->problems,
				       server_runtime_path(server, ".resume", path), server->loop,
				       &server->workers);
	if (result >= 0)
		result = meters_init(&server->meters, &server->registry.resume, &server->problems,
				     server->loop, &server->workers);
	if (result < 0) {
		log_error("cannot start: %s", strerror(-result));
		return result;
	}
	server->last_clients = resume_last_clients(&server->registry.resume);
	realtime_init(&server->realtime, &server->workers);
	encoders_init(&server->encoders, &server->registry);
	tallies_init(&server->tallies, &server->registry, &server->meters);
	reload_init(&server->reload, &server->source, &server->registry, &server->workers,
		    adopt_configuration);
	server->reads_hardware = hardware;
	result = apply_configuration(server);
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
	int result = start_devices(server, hardware);

	if (result < 0)
		return result;

	struct engine_options engine_options = engine_options_of(server);

	problems_set_listener(&server->problems, warn, server);
	server->started_us = clock_now_us();
	uint64_t oldest_us = keeper_oldest_event_us(&server->keeper);

	server->engine = engine_create(&engine_options, MIN(oldest_us, server->started_us));
	if (!server->engine || (keeper_has_nodes(&server->keeper) &&
				catch_up_begin(&server->catch_up, server->loop, server->engine,
					       server->last_clients) < 0)) {
		log_error("out of memory");
		return -ENOMEM;
	}
	server_feed_queue(server);
	return 0;
}

/* A game's colour and autocentre would otherwise outlast the daemon. Its clients have gone. */
static void restore_outputs(struct server *server)
{
	for (struct effect effect; engine_next_effect(server->engine, &effect);)
		if (effect.type == EFFECT_LIGHTS)
			apply_to_hardware(server, &effect);
	hardware_stop_feedback(server->hardware);
}

void server_finish(struct server *server)
{
	if (server->engine && server->hardware)
		restore_outputs(server);
	problems_set_listener(&server->problems, NULL, NULL);
	server->keeper.is_leaving = true;
	keeper_end_gathering(&server->keeper);
	catch_up_finish(&server->catch_up);
	/* A job that ends now may still need any of what follows. */
	worker_pool_drain(&server->workers);
	engine_destroy(server->engine);
	hardware_destroy(server->hardware);
	reload_finish(&server->reload);
	vt_switch_finish(&server->vt_switch);
	console_finish(&server->console);
	tallies_finish(&server->tallies);
	meters_finish(&server->meters);
	encoders_finish(&server->encoders);
	registry_finish(&server->registry);
	worker_pool_finish(&server->workers);
	queue_finish(&server->queue);
	problems_finish(&server->problems);
	configuration_destroy(server->configuration);
}
