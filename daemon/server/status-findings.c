#include "daemon/server/status-findings.h"

#include "common/json-put.h"
#include "common/utf8.h"
#include "daemon/config/keys.h"
#include "daemon/config/match.h"

PRINTF(4, 5)
static void put(json_object *object, const char *subject, size_t number, const char *format, ...)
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
		       const struct device_info *info, const struct device_entry *device)
{
	if (!section_matches(section, info))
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

	LIST_FOR_EACH(const struct device_entry, device, &server->registry.devices, link) {
		struct device_info info = registry_matched_info(device);

		try_device(&outcome, section, &info, device);
	}
	if (!server->hardware)
		return outcome;
	LIST_FOR_EACH(const struct managed_node, managed, &server->hardware->nodes.list, link) {
		struct device_info info = managed->node.identity.info;

		info.public.kind = managed->node.config.matched_kind;
		if (!managed->device || managed->host)
			try_device(&outcome, section, &info, NULL);
	}
	return outcome;
}

static void check_pads(const struct server *server, const struct device_settings *section,
		       const struct outcome *outcome, json_object *problems)
{
	for (uint32_t player = 1; outcome->matches && player <= TACT_MAX_PLAYERS; player++)
		if (section->pads[player - 1] && !(outcome->pads >> player & 1))
			put(problems, "encoder", section->line,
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
	char text[512] = "";

	for (const struct key *key = settings_keys; key->name; key++)
		if (key->scope == SCOPE_MATCH && section->given & key_bit(key))
			snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s%s = %s",
				 *text ? ", " : "", key->name, (const char *)section + key->offset);
	return json_object_new_string(text);
}

void status_list_required(const struct server *server, json_object *list)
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

static void check_section(const struct server *server, const struct device_settings *section,
			  json_object *problems, json_object *notes)
{
	struct outcome outcome = outcome_of(server, section);
	const char *path = server->settings->path;

	check_pads(server, section, &outcome, problems);
	if (!outcome.matches && is_required(section) && section_players(section))
		put(problems, "missing", section->line,
		    "%s:%u: player %u's device is missing: this section matches nothing that is plugged in; "
		    "plug it in, or compare the section with \"tactctl devices --json\"",
		    path, section->line, (unsigned)__builtin_ctz(section_players(section)));
	else if (!outcome.matches && is_required(section))
		put(problems, "missing", section->line,
		    "%s:%u: a required device is missing: this section matches nothing that is plugged in; "
		    "plug it in, or compare the section with \"tactctl devices --json\"",
		    path, section->line);
	else if (!outcome.matches)
		put(notes, "section", section->line,
		    "%s:%u: this section matches no device; if its device is plugged in, compare the "
		    "section with \"tactctl devices --json\"",
		    path, section->line);
	else if (section->player && !outcome.gives_player)
		put(notes, "section", section->line,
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
			put(notes, "player", player,
			    "\"%s\" (device %u) and \"%s\" (device %u) are both player %u; if that is not meant, "
			    "change one with \"tactctl assign\", or by the \"player\" of its section",
			    first->name, first->id, device->name, device->id, player);
			return;
		}
		first = device;
	}
}

void status_add_findings(const struct server *server, json_object *problems, json_object *notes)
{
	const struct messages *refused = &server->reload.faults;
	const struct saved_pin *pin;

	for (size_t i = 0; i < refused->count; i++)
		put(problems, "reload", i + 1, "%s; the last reload kept the old settings",
		    refused->list[i]);
	for (size_t i = 0; i < server->settings->section_count; i++)
		check_section(server, &server->settings->sections[i], problems, notes);
	for (uint32_t player = 1; player <= TACT_MAX_PLAYERS; player++)
		check_player(&server->registry, player, notes);
	for (size_t i = 0; (pin = pins_kept(&server->pins, i)); i++)
		put(notes, "pin", i + 1,
		    "the seat is pinned for \"%s\" (pid %d), which has not reconnected since tactd restarted; "
		    "if that pin is no longer wanted, end that process",
		    pin->name, pin->pid);
	if (server->lock.lifted)
		json_put_text(
			problems, "lock",
			"the service chord has unlocked this kiosk; press it again to lock it");
}
