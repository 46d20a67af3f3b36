#include "daemon/server/handle.h"

#include <assert.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/server/reply.h"
#include "daemon/server/status.h"
#include "daemon/session/process.h"

static void on_published(void *data, bool wake, uint64_t input_us)
{
	struct peer *peer = data;

	if (wake)
		send(peer->fd, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
	peer->poll_count++;
	if (input_us == NEVER)
		return;

	uint64_t now_us = clock_now_us(), latency_us = now_us - MIN(input_us, now_us);

	unread_note_input(&peer->unread, &peer->shared, now_us);
	peer->latency_us = peer->latency_us ? (7 * peer->latency_us + latency_us) / 8 : latency_us;
}

static const char *handle_hello(struct peer *peer, const struct request_hello *hello)
{
	struct server *server = peer->server;
	int fds[2];

	memcpy(peer->name, hello->name, sizeof(peer->name));

	int result = shared_init(&peer->shared, fds);

	if (result >= 0)
		peer->client = engine_add_client(
			server->engine, &(struct client_options){
						.id = peer->id,
						.pid = peer->pid,
						.vt = server->hardware ? process_vt(peer->pid) : 0,
						.control = peer->control,
						.ring = peer->shared.ring,
						.cursor = peer->shared.cursor,
						.published = on_published,
						.data = peer,
					});
	if (!peer->client) {
		for (size_t i = 0; i < LENGTH(fds) && fds[i] >= 0; i++)
			close(fds[i]);
		return result == -EMFILE ? "the daemon is at its limit on open files" :
					   OUT_OF_MEMORY;
	}
	loop_timer_set(&peer->timer, NEVER);
	log_debug("client %u, \"%s\" (pid %d), has connected", peer->id, peer->name, peer->pid);
	reply_send_welcome(peer->fd, peer->id, fds);

	for (size_t i = 0; i < server->problems.count; i++)
		engine_warn(peer->client, server->problems.list[i].text);
	return NULL;
}

static void handle_query(struct peer *peer, uint32_t query)
{
	char error[sizeof(((struct reply *)NULL)->text)] =
		"the daemon does not know this query; update tactd";
	int result = -EOPNOTSUPP;

	if (query == QUERY_STATUS) {
		if (peer->server->hardware)
			hardware_read_batteries(peer->server->hardware);
		result = status_to_file(peer->server);
		snprintf(error, sizeof(error), "the daemon cannot write its status: %s",
			 strerror(abs(result)));
	} else if (query == QUERY_RELOAD) {
		reload_request(&peer->server->reload, peer->fd);
		return;
	} else if (query == QUERY_FORGET_PLAYERS) {
		registry_forget_absent_players(&peer->server->registry);
		result = 0;
	}
	if (result < 0)
		reply_send_error(peer->fd, -result, error);
	else
		reply_send_answer(peer->fd, query == QUERY_STATUS ? result : -1);
}

static size_t find_virtual(const struct peer *peer, uint32_t handle)
{
	size_t i = 0;

	while (i < peer->virtual_count && peer->virtual_devices[i].handle != handle)
		i++;
	return i;
}

static void handle_virtual_add(struct peer *peer, const struct request_virtual_add *request)
{
	char error[256] =
		"a connection is limited to " TEXT_OF(MAX_VIRTUAL_DEVICES) " virtual devices";
	int device = -ENOSPC;

	if (peer->virtual_count < MAX_VIRTUAL_DEVICES)
		device = registry_add_virtual(&peer->server->registry, &request->info,
					      request->recorded ? &request->layout : NULL, error,
					      sizeof(error));
	if (device < 0) {
		engine_warn(peer->client, error);
		return;
	}
	encoders_add(&peer->server->encoders,
		     registry_find(&peer->server->registry, (uint32_t)device), NULL);
	peer->virtual_devices[peer->virtual_count].handle = request->handle;
	peer->virtual_devices[peer->virtual_count++].device = (uint32_t)device;
	server_feed(peer->server);
}

static void handle_virtual_remove(struct peer *peer, uint32_t handle)
{
	size_t i = find_virtual(peer, handle);

	if (i == peer->virtual_count)
		return;
	encoders_remove(&peer->server->encoders, peer->virtual_devices[i].device);
	registry_remove_virtual(&peer->server->registry, peer->virtual_devices[i].device);
	array_remove(peer->virtual_devices, &peer->virtual_count, i,
		     sizeof(peer->virtual_devices[0]));
	server_feed(peer->server);
}

/* Input for a device that was refused has nowhere to go; its owner has had the warning. */
static void handle_virtual_input(struct peer *peer, const struct event *events, size_t count)
{
	struct server *server = peer->server;
	uint64_t now_us = clock_now_us();

	engine_apply_requests(peer->client);
	for (size_t i = 0; i < count; i++) {
		struct event event = events[i];
		size_t place = find_virtual(peer, event.device);

		if (place == peer->virtual_count)
			continue;
		event.time_us = now_us;
		event.device = peer->virtual_devices[place].device;
		if (i + 1 == count)
			event.flags &= (uint16_t)~EVENT_MORE;
		if (event.type == EVENT_BATTERY)
			registry_note_battery(&server->registry, &event);
		queue_push(&server->queue, &event, &now_us);
	}
	server_feed(server);
	/* A poll that is due at once should not wait for the rest of this client's messages. */
	engine_advance(server->engine, now_us + 1);
}

static const char *queue_for_poll(struct peer *peer, const struct request *request, size_t size)
{
	if (engine_request(peer->client, request, size) < 0)
		return OUT_OF_MEMORY;
	if (request->type == REQUEST_STATE && peer->control)
		pins_relieve(&peer->server->pins, peer->pid, peer->name);
	return NULL;
}

const char *handle_request(struct peer *peer, const struct request *request, size_t size)
{
	bool opens = request->type == REQUEST_HELLO || request->type == REQUEST_QUERY;
	const void *body = request;

	if (opens == (peer->client != NULL))
		return "a hello must come first, and only once";
	switch (request->type) {
	case REQUEST_HELLO:
		return handle_hello(peer, body);
	case REQUEST_QUERY:
		handle_query(peer, ((const struct request_query *)body)->query);
		return NULL;
	case REQUEST_VIRTUAL_ADD:
		handle_virtual_add(peer, body);
		return NULL;
	case REQUEST_VIRTUAL_REMOVE:
		handle_virtual_remove(peer, ((const struct request_virtual_remove *)body)->handle);
		return NULL;
	case REQUEST_VIRTUAL_INPUT:
		handle_virtual_input(peer, ((const struct request_virtual_input *)body)->events,
				     request_items(size, sizeof(struct event)));
		return NULL;
	default:
		return queue_for_poll(peer, request, size);
	}
}
