#include "tactctl/run/profile.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

#include "libclient/map/map.h"
#include "tactctl/cli.h"
#include "tactctl/run/outputs.h"

#define QUIT_ACTION "Quit"
#define OPERATORS_FOLDER "/etc/tact/profiles"

static bool is_file(const char *path)
{
	struct stat file;

	return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

/* Every name with ".json" comes first, since a profile is often named for a program or a folder. */
bool profile_locate(const char *name, char *path, size_t size)
{
	static const char *const folders[] = { "", OPERATORS_FOLDER "/", PROFILE_FOLDER "/" };
	static const char *const endings[] = { ".json", "" };

	snprintf(path, size, "%s", name);
	if (strchr(name, '/'))
		return true;
	for (size_t i = 0; i < LENGTH(endings); i++) {
		for (size_t j = 0; j < LENGTH(folders); j++) {
			snprintf(path, size, "%s%s%s", folders[j], name, endings[i]);
			if (is_file(path))
				return true;
		}
	}
	cli_fail("there is no profile \"%s\" here, in %s or in %s; give its path", name,
		 OPERATORS_FOLDER, PROFILE_FOLDER);
	return false;
}

/* Returns what follows a prefix such as "P2/", or the whole name if it has none. */
static const char *skip_player(const char *action, uint32_t *player)
{
	char *end = NULL;
	unsigned long number = ascii_upper(*action) == 'P' ? strtoul(action + 1, &end, 10) : 0;

	*player = number >= 1 && number <= TACT_MAX_PLAYERS && *end == '/' ? (uint32_t)number : 0;
	return *player ? end + 1 : action;
}

/* Returns 0 and puts the cause in "error" unless the name holds one plain control. */
static uint16_t parse_control(const char *name, char *error, size_t size)
{
	char text[TACT_MAX_NAME + 1];
	struct binding binding;

	snprintf(text, sizeof(text), "%.*s", (int)strcspn(name, "/"), name);
	if (binding_parse(&binding, text, error, size) < 0)
		return 0;
	if (binding.chord.length == 1 && binding.scale == 1 && !binding_is_rich(&binding))
		return binding.chord.controls[0];
	snprintf(error, size, "signs, scales, parts and chords belong in its bindings");
	return 0;
}

struct action_target profile_target(const char *action)
{
	struct action_target target;
	char error[MESSAGE_SIZE];

	target.control = parse_control(skip_player(action, &target.player), error, sizeof(error));
	return target;
}

static bool is_quit(const char *action)
{
	return strcasecmp(action, QUIT_ACTION) == 0;
}

static const char *read_quit(struct profile *profile, const struct map_action *action)
{
	if (profile->quit_count + action->binding_count > MAX_QUIT_KEYS)
		return "it is limited to " TEXT_OF(MAX_QUIT_KEYS) " keys";
	for (size_t i = 0; i < action->binding_count; i++) {
		const struct chord *chord = &action->bindings[i].chord;

		for (size_t j = 0; j < chord->length; j++)
			if (!control_is_button(chord->controls[j]) ||
			    !outputs_shape_of(chord->controls[j]))
				return "it lists the keys or buttons that make the program quit, such as \"KEY_F10, KEY_Y\"";
		profile->quit[profile->quit_count++] = *chord;
	}
	return NULL;
}

static const char *check_output(const struct map_action *action, uint16_t control)
{
	if (!outputs_shape_of(control))
		return "no virtual device has that control; they have keys, BTN_LEFT to BTN_TASK, REL_X, "
		       "REL_Y, REL_DIAL, the wheels, and the PAD_* controls of an Xbox 360 pad";
	if (!action->binding_count ||
	    map_action_is_relative(action) == control_is_relative(control))
		return NULL;
	return control_is_relative(control) ?
		       "it outputs motion, so give each held control a rate, as in \"PAD_RIGHT_X*800/s\"" :
		       "it outputs a button or an axis, which motion and rates cannot drive";
}

static void add_sources(struct profile *profile, const struct map_action *action)
{
	for (size_t i = 0; i < action->binding_count; i++)
		for (size_t j = 0; j < action->bindings[i].chord.length; j++)
			control_set_add(&profile->sources, action->bindings[i].chord.controls[j]);
}

/* Presses that came faster than they can be stretched would go on long after the release. */
static void limit_rate(struct tact_map *map, const char *path, const char *action, const char *key,
		       uint32_t tap_ms)
{
	double most_hz = stretcher_most_hz(tap_ms);

	if (tact_map_option(map, action, key) <= most_hz)
		return;
	tact_map_set_option(map, action, key, most_hz);
	cli_note("warning: %s: action \"%s\": %s is lowered to %.3g, since each press and gap "
		 "lasts %u ms; a smaller --tap allows more",
		 path, action, key, most_hz, tap_ms);
}

/* A key's repeats and a wheel's notches have no press or gap that must last. */
static bool repeats_by_pressing(uint16_t control)
{
	return !keyboard_shape.has(control) && !control_is_notch(control);
}

static bool read_action(struct profile *profile, const char *path, const char *name)
{
	const struct map_action *action = map_find(profile->map, name);
	char error[MESSAGE_SIZE];
	uint32_t player;
	uint16_t control = parse_control(skip_player(name, &player), error, sizeof(error));

	if (!control && !is_quit(name)) {
		cli_fail(
			"%s: action \"%s\": an action is named for the control that it outputs, as "
			"in \"PAD_SOUTH\" or \"P2/PAD_SOUTH\": %s",
			path, name, error);
		return false;
	}

	const char *fault = control ? check_output(action, control) : read_quit(profile, action);

	if (fault)
		cli_fail("%s: action \"%s\": %s", path, name, fault);
	if (control) {
		add_sources(profile, action);
		profile->players |= 1U << player;
	}
	return !fault;
}

static bool read_file(struct profile *profile, const char *path, uint32_t tap_ms)
{
	struct tact_map *map = profile->map;

	if (!map || tact_map_load(map, path) < 0) {
		cli_fail("%s", map ? tact_map_error(map) : strerror(ENOMEM));
		return false;
	}
	for (size_t i = 0; tact_map_action(map, i); i++) {
		const char *name = tact_map_action(map, i);

		if (strcmp(name, TACT_UI_CLICK) != 0 && !read_action(profile, path, name))
			return false;
		limit_rate(map, path, name, "turbo_hz", tap_ms);
		if (repeats_by_pressing(profile_target(name).control))
			limit_rate(map, path, name, "repeat_hz", tap_ms);
	}
	return true;
}

bool profile_load(struct profile *profile, const char *path, uint32_t tap_ms)
{
	struct profile draft = { .map = tact_map_create() };
	bool is_good = read_file(&draft, path, tap_ms);

	if (is_good)
		SWAP(*profile, draft);
	profile_finish(&draft);
	return is_good;
}

void profile_finish(struct profile *profile)
{
	tact_map_destroy(profile->map);
}

static bool binds_alone(const struct tact_map *map, const char *control)
{
	return tact_map_conflict(map, control, NULL);
}

/* A part of a chord with a window is kept from lower contexts even if it stays alone. */
static int pass_lone_parts(struct tact_map *map, const struct map_action *action)
{
	int result = 0;

	for (size_t i = 0; i < action->binding_count; i++) {
		const struct chord *chord = &action->bindings[i].chord;

		for (size_t j = 0; result == 0 && j < chord->length; j++) {
			uint16_t part = chord->controls[j];
			const char *control = tact_control_name(part);
			char name[TACT_MAX_NAME];

			snprintf(name, sizeof(name), "%s/(alone)", control ? control : "");
			if (control && outputs_shape_of(part) && !binds_alone(map, control))
				result = tact_map_define(map, name, control);
		}
	}
	return result;
}

struct tact_map *profile_map_for(const struct profile *profile, uint32_t player)
{
	struct tact_map *map = tact_map_copy(profile->map);
	int result = map ? 0 : -ENOMEM;
	const char *name;

	for (size_t i = 0; map && (name = tact_map_action(profile->map, i)); i++)
		if (!profile_target(name).control || profile_target(name).player != player)
			tact_map_clear_bindings(map, name);
	for (size_t i = 0; result == 0 && (name = tact_map_action(profile->map, i)); i++)
		if (tact_map_binding(map, name, 0) && tact_map_option(map, name, "chord_ms") > 0)
			result = pass_lone_parts(map, map_find(profile->map, name));
	if (result == 0)
		return map;
	tact_map_destroy(map);
	return NULL;
}
