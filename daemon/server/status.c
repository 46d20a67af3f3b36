#include "daemon/server/status.h"

#include <errno.h>
#include <json.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json-put.h"
#include "common/utf8.h"
#include "daemon/config/keys.h"
#include "daemon/config/match.h"
#include "daemon/server/peer.h"
#include "daemon/server/server.h"
#include "daemon/server/status-devices.h"
#include "protocol/control.h"

/* ---- Comparing the settings with the devices and clients that are there now ---- */

PRINTF(4, 5)
static void put_finding(json_object *object, const char *subject, size_t number, const char *format,
			...)
{
	char key[48], text[600];
	va_list arguments;

	va_start(arguments, format);
	utf8_format(text, sizeof(text), format, arguments);
	va_end(arguments);
	snprintf(key, sizeof(key), "%s:%zu", subject, number);
	json_put_text(object, key, text);
}

/* What became of one section of the settings. */
struct outcome {
	bool matches, gives_player;
	uint32_t pads; /* a bit for each player for whom it has made one */
	uint32_t rival_line; /* of a section whose player beat this one's */
};

static void try_device(struct outcome *outcome, const struct device_settings *section,
		       struct subject subject, const struct device_entry *device)
{
	if (!section_matches(section, &subject))
		return;
	outcome->matches = true;
	if (device && device->encoder)
		outcome->pads |= 1U << device->fixed_player;
	if (device && device->player_line && device->fixed_player != section->player)
		outcome->rival_line = device->player_line;
	else
		outcome->gives_player = true;
}

static struct outcome outcome_of(const struct server *server, const struct device_settings *section)
{
	struct outcome outcome = { 0 };

	LIST_FOR_EACH(const struct device_entry, device, &server->registry.devices, link)
		try_device(&outcome, section, registry_subject(device), device);
	if (!server->hardware)
		return outcome;
	LIST_FOR_EACH(const struct managed_node, managed, &server->hardware->nodes.list, link)
		if (!managed->device || managed->host)
			try_device(&outcome, section,
				   node_subject(&managed->node.identity, &managed->node.config),
				   NULL);
	return outcome;
}

static void check_pads(const struct server *server, const struct device_settings *section,
		       const struct outcome *outcome, json_object *problems)
{
	for (uint32_t player = 1; outcome->matches && player <= TACT_MAX_PLAYERS; player++)
		if (section->pads[player - 1] && !(outcome->pads >> player & 1))
			put_finding(
				problems, "encoder", section->line,
				"%s:%u: pad%u is not made: its device is not being read, or has none of the controls "
				"that it names; \"tactctl map --pad %u\" writes a mapping that fits",
				server->settings->path, section->line, player, player);
}

/* A player, a pad or a meter implies it, unless the section says otherwise. */
static bool is_required(const struct device_settings *section)
{
	if (key_is_given(section, "required"))
		return section->required;
	return section_players(section) || section->meters.count;
}

/* Such as "name = EETI*, port = usb-1". */
static json_object *describe_match(const struct device_settings *section)
{
	char text[1024] = "";

	for (const struct key *key = settings_keys; key->name; key++)
		if (key->scope == SCOPE_MATCH && section_gives(section, key))
			snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s%s = %s",
				 *text ? ", " : "", key->name, (const char *)section + key->offset);
	return json_object_new_string(text);
}

/* Adds each section whose device should be plugged in, and whether it is. */
static void status_list_required(const struct server *server, json_object *list)
{
	for (size_t i = 0; i < server->settings->section_count; i++) {
		const struct device_settings *section = &server->settings->sections[i];

		if (!is_required(section))
			continue;

		json_object *object = json_append(list, json_object_new_object());

		json_put_whole(object, "line", section->line);
		json_put_value(object, "match", describe_match(section));
		json_put_switch(object, "present", outcome_of(server, section).matches);
	}
}

/* Whether the tallies can ever hear this control from the node, or from the pads that it makes. */
static bool can_count(const struct server *server, const struct managed_node *managed,
		      uint32_t control)
{
	struct device_settings settings = registry_settings(&server->registry, managed->device);

	if ((settings.text_only || settings.scanner) && !control_is_switch(control))
		return false;
	if (control == TACT_PAD_TOUCHPAD && managed->node.config.role == ROLE_TOUCHPAD)
		return true;
	return control_set_has(&managed->node.identity.capabilities.controls, control) ||
	       mapping_gives(&managed->node.config.naming.mapping, control) ||
	       encoders_give(&server->encoders, managed->device->info.public.id, control);
}

static void check_meter(const struct server *server, const struct device_settings *section,
			const struct meter_switch *meter, json_object *problems)
{
	const char *name = NULL;
	char spelling[CONTROL_NAME_SIZE];

	LIST_FOR_EACH(const struct managed_node, managed, &server->hardware->nodes.list, link) {
		if (!managed->device)
			continue;

		struct subject subject = registry_subject(managed->device);

		if (!section_matches(section, &subject))
			continue;
		if (can_count(server, managed, meter->control))
			return;
		name = managed->device->info.public.name;
	}
	if (name)
		put_finding(
			problems, "meter",
			(size_t)section->line * MAX_METER_SWITCHES +
				(size_t)(meter - section->meters.items),
			"%s:%u: the meter \"%s\" counts nothing, since \"%s\" has no %s, or only types; "
			"\"tactctl test\" shows what the switch sends",
			server->settings->path, section->line, meter->name, name,
			control_spelling(meter->control, spelling));
}

static void check_section(const struct server *server, const struct device_settings *section,
			  json_object *problems, json_object *notes)
{
	struct outcome outcome = outcome_of(server, section);
	const char *path = server->settings->path;

	check_pads(server, section, &outcome, problems);
	for (size_t i = 0; server->hardware && i < section->meters.count; i++)
		check_meter(server, section, &section->meters.items[i], problems);
	if (!outcome.matches && is_required(section) && section_players(section))
		put_finding(
			problems, "missing", section->line,
			"%s:%u: player %u's device is missing: this section matches nothing that is plugged in; "
			"plug it in, or compare the section with \"tactctl devices --json\"",
			path, section->line, (unsigned)__builtin_ctz(section_players(section)));
	else if (!outcome.matches && is_required(section))
		put_finding(
			problems, "missing", section->line,
			"%s:%u: a required device is missing: this section matches nothing that is plugged in; "
			"plug it in, or compare the section with \"tactctl devices --json\"",
			path, section->line);
	else if (!outcome.matches)
		put_finding(
			notes, "section", section->line,
			"%s:%u: this section matches no device; if its device is plugged in, compare the "
			"section with \"tactctl devices --json\"",
			path, section->line);
	else if (section->player && !outcome.gives_player)
		put_finding(
			notes, "section", section->line,
			"%s:%u: this section gives no device to player %u, since the one at line %u overrides it; "
			"a device is one player's, so tell two devices apart by \"port\"",
			path, section->line, section->player, outcome.rival_line);
}

static void check_player(const struct device_registry *registry, uint32_t player,
			 json_object *notes)
{
	const struct tact_device *first = NULL;

	LIST_FOR_EACH(const struct device_entry, entry, &registry->devices, link) {
		const struct tact_device *device = &entry->info.public;

		if (device->player != player || !device_kind_is_pad(device->kind) ||
		    entry->is_accessory)
			continue;
		if (first) {
			put_finding(
				notes, "player", player,
				"\"%s\" (device %u) and \"%s\" (device %u) are both player %u; if that is not meant, "
				"change one with \"tactctl assign\", or by the \"player\" of its section",
				first->name, first->id, device->name, device->id, player);
			return;
		}
		first = device;
	}
}

/* Adds members to the status's "problems" and "notes". */
static void status_add_findings(const struct server *server, json_object *problems,
				json_object *notes)
{
	const struct messages *refused = &server->reload.faults;
	const struct saved_pin *pin;

	for (size_t i = 0; i < refused->count; i++)
		put_finding(problems, "reload", i + 1, "%s; the last reload kept the old settings",
			    refused->list[i]);
	for (size_t i = 0; i < server->settings->section_count; i++)
		check_section(server, &server->settings->sections[i], problems, notes);
	for (uint32_t player = 1; player <= TACT_MAX_PLAYERS; player++)
		check_player(&server->registry, player, notes);
	for (size_t i = 0; i < server->meters.totals.count; i++)
		if (server->meters.totals.list[i].overflows)
			put_finding(
				notes, "meter", i + 1,
				"the meter \"%s\" may be short, since the kernel has dropped events of its device; "
				"once the takings are checked, take its \"overflows\" out of meters.json",
				server->meters.totals.list[i].name);
	for (size_t i = 0; (pin = pins_kept(&server->pins, i)); i++)
		put_finding(
			notes, "pin", i + 1,
			"the seat is pinned for \"%s\" (pid %d), which has not reconnected since tactd restarted; "
			"if that pin is no longer wanted, end that process",
			pin->name, pin->pid);
	if (engine_summarize(server->engine).unlocked)
		json_put_text(
			problems, "lock",
			"the service chord has unlocked this kiosk; press it again to lock it");
}

/* ---- Switches and meters ---- */

static json_object *describe_switch(const struct tally *tally, const struct tallied_switch *item,
				    uint64_t now_us)
{
	json_object *object = json_object_new_object();
	const char *half = "";
	char spelling[CONTROL_NAME_SIZE], name[CONTROL_NAME_SIZE + 4];

	if (control_is_part(item->control))
		half = control_which_part(item->control) == PART_POS ? ".POS" : ".NEG";
	snprintf(name, sizeof(name), "%s%s",
		 control_spelling(control_whole(item->control), spelling), half);
	json_put_text(object, "control", name);
	json_put_whole(object, "presses", (int64_t)item->counts.presses);
	json_put_whole(object, "chatter", (int64_t)item->counts.chatter);
	json_put_switch(object, "down", item->counts.down);
	json_put_switch(object, "stuck", tallied_switch_is_stuck(tally, item, now_us));
	return object;
}

static json_object *describe_stuck_key(const struct held_key *key)
{
	json_object *object = json_object_new_object();
	char spelling[CONTROL_NAME_SIZE];

	json_put_text(object, "control", control_spelling(key->control, spelling));
	json_put_switch(object, "down", true);
	json_put_switch(object, "stuck", true);
	return object;
}

static json_object *describe_tally(const struct tally *tally, uint64_t now_us)
{
	json_object *object = json_object_new_object();
	char key[16];

	snprintf(key, sizeof(key), "%08x", tally->key);
	json_put_text(object, "key", key);
	json_put_value(object, "id",
		       tally->present ? json_object_new_int64(tally->device.id) : NULL);
	json_put_text(object, "name", tally->device.name);
	json_put_text(object, "kind", device_kind_name(tally->device.kind));
	json_put_whole(object, "player", tally->device.player);
	json_put_switch(object, "virtual", tally->device.flags & TACT_DEVICE_VIRTUAL);
	json_put_whole(object, "unplugs", (int64_t)tally->unplugs);

	json_object *list = json_put_value(object, "switches", json_object_new_array());

	for (size_t i = 0; i < tally->count; i++)
		json_append(list, describe_switch(tally, &tally->switches[i], now_us));
	for (size_t i = 0; i < tally->held_count; i++)
		if (held_key_is_stuck(tally, &tally->held_keys[i], now_us))
			json_append(list, describe_stuck_key(&tally->held_keys[i]));
	return object;
}

static json_object *describe_meter(const struct meter *meter)
{
	json_object *object = json_object_new_object();

	json_put_text(object, "name", meter->name);
	json_put_whole(object, "total", meter->total);
	json_put_whole(object, "virtual", meter->virtual_total);
	json_put_whole(object, "overflows", meter->overflows);
	return object;
}

/* Adds the counts of each device's switches, the meters, and the devices that should be there. */
static void status_add_switches(json_object *status, const struct server *server)
{
	json_object *tallies = json_put_value(status, "tallies", json_object_new_array());
	json_object *meters = json_put_value(status, "meters", json_object_new_array());
	uint64_t now_us = clock_now_us();

	LIST_FOR_EACH(const struct tally, tally, &server->tallies.list, link)
		json_append(tallies, describe_tally(tally, now_us));
	for (size_t i = 0; i < server->meters.totals.count; i++)
		json_append(meters, describe_meter(&server->meters.totals.list[i]));
	status_list_required(server, json_put_value(status, "required", json_object_new_array()));
	json_put_switch(status, "meters_saved", store_is_saved(&server->meters.store));
}

/* ---- Clients, pads and the whole ---- */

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
	json_put_switch(object, "control", peer->control);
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
	json_put_text(status, "realtime", realtime_state(&server->realtime));
	json_put_switch(status, "memory_locked", server->memory_is_locked);
	json_put_switch(status, "locked", summary.options.locked && !summary.unlocked);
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
	status_add_findings(server, json_object_object_get(status, "problems"),
			    json_object_object_get(status, "notes"));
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
