#include "daemon/server/status.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json-put.h"
#include "daemon/server/peer.h"
#include "daemon/server/status-devices.h"
#include "daemon/server/status-switches.h"
#include "protocol/control-name.h"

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

static json_object *describe_context(const struct context_summary *context)
{
	json_object *object = json_object_new_object();

	json_put_whole(object, "id", context->id);
	json_put_whole(object, "player", context->player);
	json_put_whole(object, "priority", context->priority);
	json_put_switch(object, "consumes", context->flags & TACT_CONTEXT_CONSUME);
	json_put_switch(object, "host", context->flags & TACT_CONTEXT_HOST);
	json_put_whole(object, "actions",
		       (int64_t)context->action_count - 1); /* UI/Click counts once */
	return object;
}

static void describe_desired_state(json_object *object, const struct request_state *state)
{
	const char *mode = state->keyboard_mode & TACT_LEASE_PASS ? "pass" : "exclusive";
	const struct grid *ticks = &state->ticks;
	char target[24];

	snprintf(target, sizeof(target), "%llu", (unsigned long long)state->keyboard.target);
	json_put_text(object, "keyboard_lease", state->keyboard.epoch ? mode : NULL);
	json_put_text(object, "keyboard_target", state->keyboard.epoch ? target : NULL);
	json_put_switch(object, "captures_events", state->capture & TACT_CAPTURE_EVENTS);
	json_put_switch(object, "captures_text", state->capture & TACT_CAPTURE_TEXT);
	json_put_switch(object, "captures_scans", state->capture & TACT_CAPTURE_SCANS);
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
	struct client_summary client = engine_summarize_client(peer->client);
	struct context_summary context;
	json_object *object = json_object_new_object();

	json_put_whole(object, "id", peer->id);
	json_put_text(object, "name", peer->name);
	json_put_whole(object, "pid", peer->pid);
	json_put_switch(object, "control", peer->terms.control);
	json_put_text(object, "status", status_name(client.status));
	json_put_whole(object, "vt", client.vt);
	describe_desired_state(object, &client.state);
	json_put_whole(object, "reserved_chords", (int64_t)client.reservation_count);
	json_put_switch(object, "recording", client.monitors);
	json_put_whole(object, "polls", (int64_t)peer->poll_count);
	json_put_whole(object, "latency_us", (int64_t)peer->latency_us);
	json_put_whole(object, "ring_used", client.ring_used);
	json_put_whole(object, "ring_size", RING_SIZE);
	json_put_whole(object, "unread_us",
		       (int64_t)unread_age_us(&peer->unread, &peer->shared, clock_now_us()));
	json_put_switch(object, "stalled", client.stalled);

	json_object *contexts = json_put_value(object, "contexts", json_object_new_array());

	for (size_t i = 0; engine_summarize_context(peer->client, i, &context); i++)
		json_append(contexts, describe_context(&context));
	return object;
}

static json_object *describe_pad(const struct engine *engine, size_t index)
{
	const struct tact_device *device = &engine_device(engine, index)->public;
	struct held_control held;
	json_object *object = json_object_new_object();

	json_put_whole(object, "id", device->id);
	json_put_text(object, "name", device->name);
	json_put_whole(object, "player", device->player);
	if (device->flags & TACT_DEVICE_HAS_BATTERY)
		json_put_whole(object, "battery", device->battery);

	json_object *controls = json_put_value(object, "controls", json_object_new_object());

	for (size_t i = 0; engine_held_control(engine, index, i, &held); i++)
		if (control_class(held.control) == CLASS_PAD && control_name(held.control))
			json_put_value(controls, control_name(held.control),
				       json_object_new_double(held.value));
	return object;
}

static json_object *describe_kept_pins(const struct pins *pins)
{
	json_object *list = json_object_new_array();
	const struct saved_pin *pin;

	for (size_t i = 0; (pin = pins_kept(pins, i)); i++) {
		json_object *object = json_object_new_object();

		json_put_text(object, "name", pin->name);
		json_put_whole(object, "pid", pin->pid);
		json_append(list, object);
	}
	return list;
}

static void describe(json_object *status, const struct server *server)
{
	const struct engine *engine = server->engine;
	struct engine_summary summary = engine_summarize(engine);
	const struct device_info *device;

	json_put_text(status, "version", TACT_VERSION);
	json_put_whole(status, "pid", getpid());
	json_put_text(status, "socket", server->sockets.listeners[SOCKET_ORDINARY].path);
	json_put_text(status, "settings", server->settings->path);
	json_put_whole(status, "rate", summary.options.rate_hz);
	json_put_switch(status, "eager", summary.options.eager);
	json_put_switch(status, "early_motion", summary.options.early_motion);
	json_put_text(status, "realtime", realtime_state(&server->realtime));
	json_put_switch(status, "memory_locked", server->memory_is_locked);
	json_put_switch(status, "locked", summary.options.locked);
	json_put_switch(status, "emergency", summary.emergency);
	json_put_whole(status, "uptime_us", (int64_t)(clock_now_us() - server->started_us));
	json_put_whole(status, "events", (int64_t)server->event_count);
	json_put_value(status, "seat",
		       summary.holder ? json_object_new_int64(summary.holder) : NULL);
	json_put_value(status, "kept_pins", describe_kept_pins(&server->pins));

	json_object *clients = json_put_value(status, "clients", json_object_new_array());
	json_object *pads = json_put_value(status, "pads", json_object_new_array());

	LIST_FOR_EACH(const struct peer, peer, &server->peers.list, link)
		if (peer->client)
			json_append(clients, describe_client(peer));
	for (size_t i = 0; (device = engine_device(engine, i)); i++)
		if (device_kind_is_pad(device->public.kind))
			json_append(pads, describe_pad(engine, i));
	status_add_devices(status, server);
	status_add_switches(status, server);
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
