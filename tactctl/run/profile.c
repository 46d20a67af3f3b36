#include "tactctl/run/profile.h"

#include <errno.h>
#include <limits.h>
#include <stdalign.h>
#include <strings.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "libclient/map/map.h"
#include "tactctl/base/cli.h"
#include "tactctl/run/macro.h"
#include "tactctl/run/outputs.h"

/* ---- Loading a profile ---- */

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
	if (control_is_either_side(binding.chord.controls[0])) {
		snprintf(error, size, "name the key on one side, such as KEY_LEFTCTRL");
		return 0;
	}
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
		struct chord *chord = &profile->quit[profile->quit_count++];

		*chord = action->bindings[i].chord;
		for (size_t j = 0; j < chord->length; j++) {
			chord->controls[j] = control_left_side(chord->controls[j]);
			if (action->bindings[i].lead.length ||
			    !control_is_button(chord->controls[j]) ||
			    !outputs_shape_of(chord->controls[j]))
				return "it lists the keys or buttons that make the program quit, such as \"KEY_F10, KEY_Y\"";
		}
	}
	return NULL;
}

static const char *check_output(const struct map_action *action, uint16_t control)
{
	if (!outputs_shape_of(control))
		return "no virtual device has that control; they have keys, a mouse's buttons, motion and "
		       "wheels, and the PAD_* buttons, sticks and triggers";
	if (!action->binding_count || control_is_axis(control) ||
	    map_action_is_relative(action) == control_is_relative(control))
		return NULL;
	return control_is_relative(control) ?
		       "it outputs motion, so give each held control a rate, as in \"PAD_RIGHT_X*800/s\"" :
		       "it outputs a button, which motion and rates cannot drive";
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

static bool is_mode(const struct tact_map *map, const char *name)
{
	return map_find_user_of_mode(map, tact_map_slot(map, name)) >= 0;
}

/* A player's actions and those for each player are in two contexts, and one hides a mode from the other. */
static bool has_own_modes(const struct tact_map *map, const char *name)
{
	for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++) {
		const char *mode = tact_map_option_text(map, name, option_table[id].key);

		if (mode && profile_target(mode).player != profile_target(name).player)
			return false;
	}
	return true;
}

static bool read_action(struct profile *profile, const char *path, const char *name)
{
	const struct map_action *action = map_find(profile->map, name);
	CLEANUP(script_finish) struct script script = { 0 };
	char error[MESSAGE_SIZE];
	const char *fault = NULL;
	uint32_t player;
	uint16_t control = parse_control(skip_player(name, &player), error, sizeof(error));

	if (!control && !is_quit(name) && !action->script && !is_mode(profile->map, name)) {
		cli_fail(
			"%s: action \"%s\": an action is named for the control that it outputs, as "
			"in \"PAD_SOUTH\" or \"P2/PAD_SOUTH\", unless it is a mode or has a script: %s",
			path, name, error);
		return false;
	}
	if (is_quit(name))
		fault = is_mode(profile->map, name) ? "it is never down, so it cannot be a mode" :
						      read_quit(profile, action);
	else if (action->script && map_action_is_relative(action))
		fault = "a script starts on a press, which motion and rates do not have";
	else if (!has_own_modes(profile->map, name))
		fault = "its mode must be for the same player, as \"P2/Shift\" is for \"P2/PAD_SOUTH\"";
	else if (action->script && !macro_parse(&script, action->script))
		fault = script.error;
	else if (control)
		fault = check_output(action, control);
	if (fault)
		cli_fail("%s: action \"%s\": %s%s", path, name,
			 fault == script.error ? "script: " : "", fault);
	if (!is_quit(name)) {
		add_sources(profile, action);
		profile->players |= 1U << player;
		profile->needs_mouse |= action->script || outputs_shape_of(control) == &mouse_shape;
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
	struct profile draft = { tact_map_create(), profile->sources };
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

bool profile_resembles(const struct tact_map *map)
{
	static const char *const families[] = { "PAD_", "KEY_", "BTN_", "REL_", "ABS_", "WHEEL_" };
	size_t alike = 0, others = 0;
	const char *name;
	uint32_t player;

	for (size_t i = 0; (name = tact_map_action(map, i)); i++) {
		const char *control = skip_player(name, &player);

		/* A player who is out of range. */
		if (!player && *name == 'P' && name[1 + strspn(name + 1, "0123456789")] == '/')
			control = strchr(name, '/') + 1;

		bool is_alike = map_find(map, name)->script;

		for (size_t j = 0; j < LENGTH(families); j++)
			is_alike |= strncasecmp(control, families[j], strlen(families[j])) == 0 &&
				    (*control == *families[j] || profile_target(name).control);
		alike += is_alike;
		others += !is_alike && !is_quit(name) && !is_mode(map, name) &&
			  strcmp(name, TACT_UI_CLICK) != 0;
	}
	return alike && alike >= others;
}

/* A turn of a wheel has several names, and a profile may take it by any. */
bool profile_may_take_motion(const struct profile *profile, uint32_t control)
{
	return profile->map && control_is_relative(control) && mouse_shape.has(control) &&
	       (control_traits(control)->flags & CONTROL_WHEEL ||
		control_set_has(&profile->sources, control));
}

static bool binds_alone(const struct tact_map *map, const char *control)
{
	return tact_map_conflict(map, control, NULL);
}

/*
 * A chord with "chord_ms" keeps its controls from lower contexts, even one that is pressed alone.
 * So each gets an action here that passes it on.
 */
static int pass_lone_members(struct tact_map *map, const struct map_action *action)
{
	int result = 0;

	for (size_t i = 0; i < action->binding_count; i++) {
		const struct chord *chord = &action->bindings[i].chord;

		for (uint16_t member = 1; result == 0 && member < FIRST_PART; member++) {
			if (!chord_has(chord, member) &&
			    !(control_either_side(member) &&
			      chord_has(chord, control_either_side(member))))
				continue;
			const char *control = tact_control_name(member);
			char name[TACT_MAX_NAME];

			snprintf(name, sizeof(name), "%s/(alone)", control ? control : "");
			if (control && outputs_shape_of(member) && !binds_alone(map, control))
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
		if (is_quit(name) || strcmp(name, TACT_UI_CLICK) == 0 ||
		    profile_target(name).player != player)
			tact_map_clear_bindings(map, name);
	for (size_t i = 0; result == 0 && (name = tact_map_action(profile->map, i)); i++)
		if (tact_map_binding(map, name, 0) && tact_map_option(map, name, "chord_ms") > 0)
			result = pass_lone_members(map, map_find(profile->map, name));
	if (result == 0)
		return map;
	tact_map_destroy(map);
	return NULL;
}

/* ---- Noticing when the file is saved ---- */

/* Editors often save by renaming another file, so the watch is on the folder. */
static bool watch_folder_of(int watch, const char *path)
{
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%.*s.", (int)(file_name_of(path) - path), path);
	return inotify_add_watch(watch, folder, IN_CLOSE_WRITE | IN_MOVED_TO) >= 0;
}

/* Saving through a link changes the file behind it, which may have another folder and name. */
static const char *resolve(const char *path, char buffer[PATH_MAX])
{
	return realpath(path, buffer) ? buffer : path;
}

int file_watch_open(const char *path)
{
	int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	char buffer[PATH_MAX];

	if (watch_folder_of(watch, path) && watch_folder_of(watch, resolve(path, buffer)))
		return watch;
	if (access(path, F_OK) == 0)
		cli_note("warning: %s cannot be watched: %m; SIGHUP reloads it", path);
	if (watch >= 0)
		close(watch);
	return -1;
}

bool file_watch_read(int watch, const char *path)
{
	alignas(struct inotify_event) char events[4096];
	ssize_t size = read(watch, events, sizeof(events));
	char buffer[PATH_MAX];
	const char *real_path = resolve(path, buffer);
	const char *name = file_name_of(path), *real_name = file_name_of(real_path);
	bool saved = false;

	for (ssize_t at = 0; at < size;) {
		const struct inotify_event *event = (const struct inotify_event *)(events + at);

		saved |= event->len &&
			 (strcmp(event->name, name) == 0 || strcmp(event->name, real_name) == 0);
		at += (ssize_t)(sizeof(*event) + event->len);
	}
	/* What was saved may be the link, which now leads to another folder. */
	if (saved)
		watch_folder_of(watch, real_path);
	return saved;
}
