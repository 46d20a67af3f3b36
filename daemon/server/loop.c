#include "daemon/server/loop.h"

#include <errno.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/base/notify.h"
#include "daemon/base/realtime.h"
#include "daemon/server/peer.h"
#include "daemon/session/process.h"

static void log_holder(struct server *server, uint32_t holder)
{
	if (!peers_may_log(server))
		return;
	if (!holder)
		log_info("nobody has the seat");
	LIST_FOR_EACH(const struct peer, peer, &server->peers.list, link)
		if (peer->id == holder)
			log_info("the seat goes to \"%s\" (pid %d)", peer->name, peer->pid);
}

static void note_last_clients(struct server *server)
{
	struct last_clients *last = &server->last_clients;
	size_t reserver_count = engine_count_reservers(server->engine);
	int32_t pid = 0;

	LIST_FOR_EACH(const struct peer, peer, &server->peers.list, link)
		if (peer->client && peer->id == server->seen.holder)
			pid = peer->pid;
	if (pid == last->holder_pid && reserver_count == last->reserver_count)
		return;
	*last = (struct last_clients){ pid, pid ? process_start_ticks(pid) : 0, reserver_count };
	resume_set_last_clients(&server->registry.resume, *last);
}

/* Logs each change of the seat's holder, and saves the pins. */
static void seat_watch_update(struct server *server)
{
	struct engine_summary summary = engine_summarize(server->engine);

	if (summary.seat_revision == server->seen.seat_revision &&
	    engine_count_reservers(server->engine) == server->last_clients.reserver_count)
		return;
	if (summary.holder != server->seen.holder)
		log_holder(server, summary.holder);
	server->seen = summary;
	if (!server->keeper.state_path)
		server->last_clients.reserver_count = engine_count_reservers(server->engine);
	else if (!server->catch_up.is_waiting)
		note_last_clients(server);

	pins_begin_saving(&server->pins);
	LIST_FOR_EACH(struct peer, peer, &server->peers.list, link)
		if (peer->client)
			pins_offer(&server->pins, peer->client, peer->pid, peer->name);
	pins_end_saving(&server->pins);
}

/* A fast mouse overflows its kernel buffer in 5 ms. */
#define MAX_READ_DELAY_US US_PER_MS

/* Two reports within this time start a stream. It lasts until a read finds nothing. */
#define STREAM_GAP_US (2 * US_PER_MS)

#define MAX_LAST_TURNS 64
#define TIMER_SLACK_NS 1000

enum { WATCH_LOOP, WATCH_INPUT, WATCH_COUNT = WATCH_INPUT + HARDWARE_FD_COUNT };

/*
 * While input streams in, it is read once a poll period and not once a report: it would be published no
 * sooner, and under a fast mouse that saves most wake-ups. Returns whether to read it now.
 * The devices that are not to be read had nothing at "quiet_us", or at some time after it.
 */
static bool sleep_until_needed(struct server *server, struct pollfd watched[WATCH_COUNT],
			       bool streaming, uint64_t *quiet_us)
{
	uint64_t now_us = clock_now_us(), until_us = engine_deadline_us(server->engine);
	uint64_t loop_us = loop_deadline_us(server->loop);
	uint64_t read_deadline_us = streaming ? engine_read_deadline_us(server->engine) : 0;
	bool deferring =
		read_deadline_us > now_us && read_deadline_us - now_us <= MAX_READ_DELAY_US;

	until_us = MIN(until_us, loop_us);
	if (deferring)
		until_us = MIN(until_us, read_deadline_us);

	struct timespec timeout = timespec_from_us(until_us > now_us ? until_us - now_us : 0);
	int ready = ppoll(watched, deferring ? WATCH_INPUT : WATCH_COUNT,
			  until_us == NEVER ? NULL : &timeout, NULL);
	bool readable = false;

	*quiet_us = deferring ? NEVER : ready == 0 ? MAX(until_us, now_us) : now_us;

	for (size_t i = WATCH_INPUT; i < WATCH_COUNT; i++) {
		if (deferring)
			watched[i].revents = POLLIN;
		readable |= watched[i].revents;
	}
	return readable;
}

/*
 * The daemon may have been held up after its poll. What came meanwhile must be read before the engine
 * is advanced, or it would get a late time. The event that ended the poll shows when that was.
 */
static void read_input(struct server *server, const struct pollfd *watched, bool readable,
		       uint64_t quiet_us, uint64_t now_us)
{
	const struct batch *read = &server->queue.filling;

	if (readable)
		hardware_read(server->hardware, watched);
	if (read->count)
		quiet_us = MAX(quiet_us, read->events[0].time_us);
	if (quiet_us < now_us - MAX_READ_DELAY_US)
		server_read_devices(server, now_us);
	else
		nodes_follow_scans(&server->hardware->nodes, now_us);
}

/* Serves clients with the engine's clock stopped, until those who were here before are back. */
static void wait_and_catch_up(struct server *server)
{
	while (server->catch_up.is_waiting && !server->stopping &&
	       !catch_up_is_due(&server->catch_up, server->engine, clock_now_us())) {
		uint64_t until_us = loop_deadline_us(server->loop);

		poll(&(struct pollfd){ loop_fd(server->loop), POLLIN, 0 }, 1,
		     clock_remaining_ms(until_us));
		loop_dispatch(server->loop);
		server_feed(server);
		engine_flush(server->engine);
		server_apply_effects(server);
		seat_watch_update(server);
	}
	if (server->stopping)
		return;
	server_catch_up(server);
	server_apply_effects(server);
	seat_watch_update(server);
}

/* Input and the grid bypass libuv, which counts milliseconds and would add a system call to each report. */
static int run_loop(struct server *server)
{
	struct pollfd watched[WATCH_COUNT] = {
		[WATCH_LOOP] = { .fd = loop_fd(server->loop), .events = POLLIN },
	};
	bool streaming = false;
	uint64_t last_input_us = 0;

	for (size_t i = WATCH_INPUT; i < WATCH_COUNT; i++)
		watched[i].fd = -1;
	if (server->hardware)
		hardware_watch(server->hardware, &watched[WATCH_INPUT]);
	while (!server->stopping) {
		uint64_t quiet_us;
		bool readable = sleep_until_needed(server, watched, streaming, &quiet_us);
		uint64_t now_us = clock_now_us();

		if (server->hardware)
			read_input(server, &watched[WATCH_INPUT], readable, quiet_us, now_us);

		bool has_input = server_feed_queue(server) && readable;

		streaming = has_input && (streaming || now_us - last_input_us < STREAM_GAP_US);
		last_input_us = has_input ? now_us : last_input_us;
		engine_advance(server->engine, now_us);

		/* One source a turn, so that no client can keep input waiting. */
		if (watched[WATCH_LOOP].revents || now_us >= loop_deadline_us(server->loop)) {
			loop_dispatch(server->loop);
			server_feed(server);
		}

		/* Going on could leave a key stuck or a device dead. Clients survive a restart. */
		if (server->queue.broken || engine_lost_device(server->engine)) {
			log_error("out of memory; stopping, since input has been lost");
			return EXIT_FAILURE;
		}
		server_apply_effects(server);
		seat_watch_update(server);
		realtime_guard(&server->realtime, now_us);
	}
	engine_flush(server->engine); /* the next daemon will not read this input again */
	return EXIT_SUCCESS;
}

static void on_signal(struct loop_watch *watch)
{
	struct server *server = CONTAINER_OF(watch, struct server, signals);
	int number = loop_watch_take_signal(watch);

	if (number == SIGHUP)
		reload_request(&server->reload, -1);
	else if (number)
		server->stopping = true;
}

static int create_loop(struct server *server)
{
	int result = loop_create(&server->loop);
	sigset_t signals;

	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGHUP);
	if (result >= 0)
		result = loop_watch_signals(&server->signals, server->loop, &signals, on_signal);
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

static void on_accepted(void *server, int fd, enum socket_kind kind, bool out_of_descriptors)
{
	if (out_of_descriptors)
		peer_turn_away(server, fd, EMFILE, "the daemon is at its limit on open files");
	else
		peer_create(server, fd, kind == SOCKET_CONTROL);
}

/* A slip in the default file must not leave a kiosk without input, so that one is only warned of. */
static int load_configuration(struct server *server)
{
	char error[512];

	server->configuration = configuration_load(&server->source, NULL, 0, error, sizeof(error));
	if (!server->configuration) {
		log_error("%s", error);
		return -1;
	}

	const struct messages *faults = &server->configuration->settings->faults;

	for (size_t i = 0; server->source.path && i < faults->count; i++)
		log_error("%s", faults->list[i]);
	return server->source.path && faults->count ? -1 : 0;
}

static int start(struct server *server, bool hardware)
{
	allow_more_descriptors();
	if (hardware)
		quirks_set_environment();

	struct inherited_fds inherited;
	int result = create_loop(server);

	/* The steps above change the environment and block signals, so no thread may start sooner. */
	inherited_fds_read(&inherited);
	keeper_init(&server->keeper, &inherited);
	if (result < 0 || load_configuration(server) < 0 ||
	    sockets_acquire(&server->sockets, &inherited) < 0)
		return -1;

	result = log_start_writer(hardware);

	if (result < 0) {
		log_error("cannot start the log's thread: %s", strerror(-result));
		return -1;
	}
	if (server_start(server, hardware, peers_warn) < 0)
		return -1;

	char path[PATH_MAX];

	pins_restore(&server->pins, &server->registry.resume,
		     server_runtime_path(server, ".pins", path), server->loop, server->engine);

	memory_release_start_up();
	server_take_resources(server);
	return sockets_listen(&server->sockets, server->loop, on_accepted, server);
}

/* The next daemon resumes from the state with every client that is still there, and no other. */
static void settle_before_stopping(struct server *server)
{
	for (int turn = 0; turn < MAX_LAST_TURNS && loop_dispatch(server->loop); turn++)
		server_apply_effects(server);
	worker_pool_drain(&server->workers);
	resume_freeze(&server->registry.resume);
}

int serve(const struct settings_source *source, bool hardware)
{
	struct server server = { .source = *source };
	struct watchdog watchdog = { 0 };
	int status = EXIT_FAILURE;

	sockets_init(&server.sockets);
	list_init(&server.peers.list);
	pins_init(&server.pins);
	if (start(&server, hardware) >= 0) {
		log_info("listening on %s", server.sockets.listeners[SOCKET_ORDINARY].path);
		notify("READY=1");
		/* Not before: a start that is slower than the watchdog would be killed every time. */
		if (watchdog_start(&watchdog, server.loop) < 0)
			log_warning("cannot answer the watchdog, which will restart tactd");
		wait_and_catch_up(&server);
		status = run_loop(&server);
		notify("STOPPING=1");
		settle_before_stopping(&server);
	}
	sockets_close(&server.sockets);
	LIST_FOR_EACH_SAFE(struct peer, peer, &server.peers.list, link)
		peer_destroy(peer);
	pins_finish(&server.pins);
	server_finish(&server);
	watchdog_stop(&watchdog);
	loop_watch_finish(&server.signals);
	loop_destroy(server.loop);
	log_stop_writer();
	return status;
}
