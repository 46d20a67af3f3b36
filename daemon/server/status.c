#include "daemon/server/status.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/core/state.h"
#include "daemon/devices/json-put.h"
#include "daemon/server/peer.h"
#include "protocol/clock.h"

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

/* Adds a new object to a list. json-c aborts on NULL, so the callers stop at one. */
static json_object *append_object(json_object *list)
{
	json_object *object = list ? json_object_new_object() : NULL;

	if (object && json_object_array_add(list, object) == 0)
		return object;
	json_object_put(object);
	return NULL;
}

static json_object *put_child(json_object *object, const char *key, json_object *child)
{
	if (json_object_object_add(object, key, child) == 0)
		return child;
	json_object_put(child);
	return NULL;
}

static void describe_context(json_object *object, const struct context *context)
{
	json_put_whole(object, "id", context->id);
	json_put_whole(object, "player", context->player);
	json_put_whole(object, "priority", context->priority);
	json_put_switch(object, "consumes", context->flags & TACT_CONTEXT_CONSUME);
	json_put_switch(object, "host", context->flags & TACT_CONTEXT_HOST);
	json_put_whole(object, "actions", (int64_t)context->action_count - 1); /* less the twin */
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
	put_child(object, "tick_rate",
		  json_object_new_double(
			  ticks->numerator ? (double)ticks->numerator / ticks->denominator : 0));
}

static void describe_client(json_object *object, const struct peer *peer)
{
	struct client *client = peer->client;
	json_object *context;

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

	json_object *contexts = put_child(object, "contexts", json_object_new_array());

	for (size_t i = 0; i < client->context_count && (context = append_object(contexts)); i++)
		describe_context(context, client->contexts[i]);
}

static void describe_pad(json_object *object, const struct device *device)
{
	json_object *controls;

	json_put_whole(object, "id", device->info.public.id);
	json_put_text(object, "name", device->info.public.name);
	controls = put_child(object, "controls", json_object_new_object());
	for (const struct press *press = device->presses; controls && press; press = press->next)
		if (control_class(press->control) == CLASS_PAD && tact_control_name(press->control))
			put_child(controls, tact_control_name(press->control),
				  json_object_new_double(press->value));
}

static void describe(json_object *status, const struct server *server)
{
	const struct core *core = server->core;
	json_object *list, *item;

	json_put_text(status, "version", TACT_VERSION);
	json_put_whole(status, "pid", getpid());
	json_put_text(status, "socket", server->sockets[DOOR_ORDINARY].path);
	json_put_text(status, "settings", server->settings->path);
	json_put_whole(status, "rate", core->options.rate_hz);
	json_put_switch(status, "eager", core->options.eager);
	json_put_switch(status, "locked", core->options.locked);
	json_put_switch(status, "emergency", core->emergency);
	json_put_whole(status, "uptime_us", (int64_t)(clock_now_us() - server->started_us));
	json_put_whole(status, "events", (int64_t)server->event_count);
	put_child(status, "seat",
		  core->holder ? json_object_new_int64(core->holder->options.id) : NULL);

	list = put_child(status, "clients", json_object_new_array());
	for (const struct peer *peer = server->peers; peer; peer = peer->next)
		if (peer->client && (item = append_object(list)))
			describe_client(item, peer);

	list = put_child(status, "pads", json_object_new_array());
	for (size_t i = 0; i < core->device_count; i++) {
		uint32_t kind = core->devices[i]->info.public.kind;

		if ((kind == TACT_DEVICE_PAD || kind == TACT_DEVICE_JOYSTICK) &&
		    (item = append_object(list)))
			describe_pad(item, core->devices[i]);
	}
	devices_describe(server->devices, status);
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
