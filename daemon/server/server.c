#include "daemon/server/server.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include "common/clock.h"
#include "daemon/log.h"
#include "daemon/server/peer.h"
#include "daemon/server/sockets.h"

/* A fast mouse overflows its kernel buffer in 5 ms. */
#define MAX_PATIENCE_US US_PER_MS
#define TIMER_SLACK_NS 1000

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

/* Returns whether the devices were asked anything, which may have set their timers. */
static bool apply_effects(struct server *server)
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

enum { WATCH_LOOP, WATCH_INPUT, WATCH_COUNT = WATCH_INPUT + DEVICES_FD_COUNT };

/*
 * While input streams in, it is read once a slot and not once a report: it would be published no
 * sooner, and under a fast mouse that saves most wake-ups. Returns whether to read it now.
 */
static bool sleep_until_needed(struct server *server, struct pollfd watched[WATCH_COUNT],
			       bool streaming, bool busy)
{
	uint64_t now_us = clock_now_us(),
		 until_us = busy ? now_us : engine_deadline_us(server->engine);
	uint64_t patience_us = streaming ? engine_read_deadline_us(server->engine) : 0;
	bool patient = patience_us > now_us && patience_us - now_us <= MAX_PATIENCE_US;

	if (patient)
		until_us = MIN(until_us, patience_us);

	struct timespec timeout = timespec_from_us(until_us > now_us ? until_us - now_us : 0);

	ppoll(watched, patient ? WATCH_INPUT : WATCH_COUNT, until_us == NEVER ? NULL : &timeout,
	      NULL);

	bool readable = false;

	for (size_t i = WATCH_INPUT; i < WATCH_COUNT; i++) {
		if (patient)
			watched[i].revents = POLLIN;
		readable |= watched[i].revents;
	}
	return readable;
}

/* Input and the grid bypass sd-event, which would add several system calls to each report. */
static int run_loop(struct server *server)
{
	struct pollfd watched[WATCH_COUNT] = {
		[WATCH_LOOP] = { .fd = sd_event_get_fd(server->loop), .events = POLLIN },
	};
	bool streaming = false, busy = true;

	devices_watch(server->devices, &watched[WATCH_INPUT]);
	while (!server->stopping) {
		bool readable = sleep_until_needed(server, watched, streaming, busy);
		uint64_t now_us = clock_now_us();
		int dispatched = 0;

		if (readable)
			busy |= devices_read(server->devices, &watched[WATCH_INPUT]);
		streaming = server_feed(server) && readable;
		engine_advance(server->engine, now_us);

		/* One source a turn, so that no client can keep input waiting. */
		if (busy || watched[WATCH_LOOP].revents) {
			dispatched = sd_event_run(server->loop, 0);
			server_feed(server);
		}
		if (dispatched < 0) {
			log_error("the event loop failed: %s", strerror(-dispatched));
			return EXIT_FAILURE;
		}

		/* A key would stick or a device stay dead, whereas clients recover from a restart. */
		if (devices_lost_event(server->devices) || engine_lost_device(server->engine)) {
			log_error("out of memory; stopping, since input has been lost");
			return EXIT_FAILURE;
		}
		busy = apply_effects(server) || dispatched > 0;
	}
	return EXIT_SUCCESS;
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

static int on_signal(UNUSED sd_event_source *source, const struct signalfd_siginfo *signal,
		     void *data)
{
	struct server *server = data;
	char error[512];

	if (signal->ssi_signo == SIGHUP)
		server_reload(server, error, sizeof(error));
	else
		server->stopping = true;
	return 0;
}

/* Before any thread starts, so that each inherits the blocked signals. */
static int create_loop(struct server *server)
{
	static const int signals[] = { SIGTERM, SIGINT, SIGHUP };
	int result = sd_event_new(&server->loop);
	sigset_t blocked;

	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&blocked);
	for (size_t i = 0; i < LENGTH(signals) && result >= 0; i++) {
		sigaddset(&blocked, signals[i]);
		sigprocmask(SIG_BLOCK, &blocked, NULL);
		result = sd_event_add_signal(server->loop, NULL, signals[i], on_signal, server);
	}
	if (result >= 0)
		result = sd_event_set_watchdog(server->loop, true);
	if (result < 0)
		log_error("cannot set up the event loop: %s", strerror(-result));
	prctl(PR_SET_TIMERSLACK, TIMER_SLACK_NS);
	return result;
}

/* The soft limit of 1024 is for programs that call select(). */
static void allow_more_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0)
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

static int start(struct server *server, bool hardware)
{
	char error[512];

	allow_more_descriptors();
	if (create_loop(server) < 0)
		return -1;
	if (settings_load(&server->settings, &server->source, error, sizeof(error)) < 0) {
		log_error("%s", error);
		return -1;
	}
	if (sockets_claim(server) < 0)
		return -1;

	struct devices_options options = {
		.loop = server->loop,
		.settings = server->settings,
		.hardware = hardware,
		.warn = peers_warn,
		.data = server,
	};
	struct engine_options engine_options = engine_options_of(server->settings);

	if (devices_create(&server->devices, &options) < 0)
		return -1;
	server->started_us = clock_now_us();
	server->engine = engine_create(&engine_options, server->started_us);
	if (!server->engine) {
		log_error("out of memory");
		return -1;
	}
	server_feed(server);

	/* Compiling a keymap leaves a heap that is mostly holes. */
	malloc_trim(0);
	return sockets_listen(server);
}

int server_run(const struct settings_source *source, bool hardware)
{
	struct server server = {
		.source = *source,
		.sockets = { { .fd = -1 }, { .fd = -1 } },
		.lock_fd = -1,
		.spare_fd = -1,
	};
	int status = EXIT_FAILURE;

	if (start(&server, hardware) >= 0) {
		log_info("listening on %s", server.sockets[DOOR_ORDINARY].path);
		sd_notify(0, "READY=1");
		status = run_loop(&server);
		sd_notify(0, "STOPPING=1");
	}
	sockets_close(&server);
	while (server.peers)
		peer_destroy(server.peers);
	engine_destroy(server.engine);
	devices_destroy(server.devices);
	settings_destroy(server.settings);
	sd_event_unref(server.loop);
	return status;
}
