#include "daemon/server/status.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json-put.h"
#include "daemon/server/peer.h"
#include "daemon/server/status-devices.h"
#include "engine/state.h"

static const char *status_name(enum tact_status status)
{
	static const char *const names[] = {
		[TACT_STATUS_FOCUSED] = "focused",
		[TACT_STATUS_NOT_REQUESTED] = "not-requested",
		[TACT_STATUS_SEAT_TAKEN] = "seat-taken",
		[TACT_STATUS_SEAT_PINNED] = "seat-pinned",
		[TACT_STATUS_OTHER_VT] = "other-vt",
		[TACT_STATUS_LAPSED] = "lapsed",
		[TACT_STATUS_EMERGENCY] = "emergency",
		[TACT_STATUS_RESTORING] = "restoring",
	};

	return names[status];
}

static json_object *describe_context(const struct context *context)
{
	json_object *object = json_object_new_object();

	json_put_whole(object, "id", context->id);
	json_put_whole(object, "player", context->player);
	json_put_whole(object, "priority", context->priority);
	json_put_switch(object, "consumes", context->flags & TACT_CONTEXT_CONSUME);
	json_put_switch(object, "host", context->flags & TACT_CONTEXT_HOST);
	json_put_whole(object, "actions", (int64_t)context->action_count - 1); /* less the twin */
	return object;
}

static void describe_wishes(json_object *object, const struct request_state *state)
{
	const char *mode = state->keyboard_mode & TACT_LEASE_PASS ? "pass" : "exclusive";
	const struct grid *ticks = &state->ticks;
	char target[24];

	snprintf(target, sizeof(target), "%llu", (unsigned long long)state->keyboard.target);
	json_put_text(object, "keyboard_lease", state->keyboard.epoch ? mode : NULL);
	json_put_text(object, "keyboard_target", state->keyboard.epoch ? target : NULL);
	json_put_switch(object, "captures_events", state->capture & TACT_CAPTURE_EVENTS);
	json_put_switch(object, "captures_text", state->capture & TACT_CAPTURE_TEXT);
	json_put_switch(object, "holds_keyboard", state->holds & TACT_HOLD_KEYBOARD);
	json_put_switch(object, "holds_pointer", state->holds & TACT_HOLD_POINTER);
	json_put_switch(object, "pins", state->pinned);
	json_put_value(object, "tick_rate",
		       json_object_new_double(ticks->numerator ? (double)ticks->numerator /
									 ticks->denominator :
								 0));
}

static json_object *describe_client(const struct peer *peer)
{
	struct client *client = peer->client;
	json_object *object = json_object_new_object();

	json_put_whole(object, "id", peer->id);
	json_put_text(object, "name", peer->name);
	json_put_whole(object, "pid", peer->pid);
	json_put_switch(object, "control", peer->control);
	json_put_text(object, "status", status_name(client->claim.status));
	json_put_whole(object, "vt", client->claim.vt);
	describe_wishes(object, &client->state);
	json_put_whole(object, "reserved_chords", (int64_t)client->reservation_count);
	json_put_switch(object, "recording", client->listed[LIST_TAPS]);
	json_put_whole(object, "polls", (int64_t)peer->poll_count);
	json_put_whole(object, "latency_us", (int64_t)peer->latency_us);
	json_put_whole(object, "ring_used", ring_unread(&client->ring));
	json_put_whole(object, "ring_size", RING_SIZE);
	json_put_switch(object, "stalled", client->poll.stalled);

	json_object *contexts = json_put_value(object, "contexts", json_object_new_array());

	for (size_t i = 0; i < client->context_count; i++)
		json_append(contexts, describe_context(client->contexts[i]));
	return object;
}

static json_object *describe_pad(const struct device *device)
{
	json_object *object = json_object_new_object();

	json_put_whole(object, "id", device->info.public.id);
	json_put_text(object, "name", device->info.public.name);

	json_object *controls = json_put_value(object, "controls", json_object_new_object());

	for (const struct press *press = device->presses; press; press = press->next)
		if (control_class(press->control) == CLASS_PAD && tact_control_name(press->control))
			json_put_value(controls, tact_control_name(press->control),
				       json_object_new_double(press->value));
	return object;
}

static void describe(json_object *status, const struct server *server)
{
	const struct engine *engine = server->engine;

	json_put_text(status, "version", TACT_VERSION);
	json_put_whole(status, "pid", getpid());
	json_put_text(status, "socket", server->sockets.listeners[SOCKET_ORDINARY].path);
	json_put_text(status, "settings", server->settings->path);
	json_put_whole(status, "rate", engine->options.rate_hz);
	json_put_switch(status, "eager", engine->options.eager);
	json_put_switch(status, "locked", engine->options.locked);
	json_put_switch(status, "emergency", engine->emergency);
	json_put_whole(status, "uptime_us", (int64_t)(clock_now_us() - server->started_us));
	json_put_whole(status, "events", (int64_t)server->event_count);
	json_put_value(status, "seat",
		       engine->holder ? json_object_new_int64(engine->holder->options.id) : NULL);

	json_object *clients = json_put_value(status, "clients", json_object_new_array());
	json_object *pads = json_put_value(status, "pads", json_object_new_array());

	LIST_FOR_EACH(const struct peer, peer, &server->peers.list, link)
		if (peer->client)
			json_append(clients, describe_client(peer));
	for (size_t i = 0; i < engine->device_count; i++) {
		uint32_t kind = engine->devices[i]->info.public.kind;

		if (device_kind_is_pad(kind))
			json_append(pads, describe_pad(engine->devices[i]));
	}
	status_add_devices(status, server);
}

int status_to_file(const struct server *server)
{
	json_object *status = json_object_new_object();

	if (!status)
		return -ENOMEM;
	describe(status, server);

	int fd = memfd_create("tact-status", MFD_CLOEXEC), result = fd < 0 ? -errno : fd;

	if (fd >= 0 &&
	    json_object_to_fd(fd, status, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE) <
		    0) {
		close(fd);
		result = -ENOMEM;
	}
	json_object_put(status);
	return result;
}
