#include "tactctl/obstacles.h"

#include "libclient/map/binding.h"
#include "tactctl/connection.h"

#define UNDER_DESKTOP "a desktop session is in front, so tactd reads only pads"
#define DESKTOP_CURE "use a text console, or set \"under-desktop = yes\""

static bool reads_only_pads(void)
{
	CLEANUP(cli_put_json) json_object *status = connection_status();

	return strcmp(json_text(json_object_object_get(status, "console"), "reading"),
		      "pads only") == 0;
}

static bool is_all_pad(const char *chord)
{
	struct binding binding;

	if (binding_parse(&binding, chord, NULL, 0) < 0)
		return false;
	for (size_t i = 0; i < binding.chord.length; i++)
		if (control_class(binding.chord.controls[i]) != CLASS_PAD)
			return false;
	return true;
}

void obstacles_to_reserve(char *const *chords)
{
	for (bool only_pads = reads_only_pads(); only_pads && *chords; chords++)
		if (!is_all_pad(*chords))
			cli_note("warning: %s cannot be heard: " UNDER_DESKTOP "; " DESKTOP_CURE,
				 *chords);
}

void obstacles_to_idle(void)
{
	if (reads_only_pads())
		cli_note(
			"warning: keys, mice and touches will not count as activity: " UNDER_DESKTOP
			"; " DESKTOP_CURE);
}

/* Why input reaches more than tact's clients, or NULL if it does not. */
static const char *why_not_grabbed(json_object *status)
{
	bool lifted = *json_text(json_object_object_get(status, "problems"), "lock");

	if (json_is_set(json_object_object_get(status, "console"), "desktop"))
		return "a desktop session is in front, so no device is grabbed; use a text console";
	if (json_is_set(status, "seat") ||
	    (strcmp(json_text(status, "lock"), "always") == 0 && !lifted))
		return NULL;
	return "no client has the seat, so no device is grabbed; it works once a game has the seat";
}

void obstacles_to_swallow(bool *warned)
{
	CLEANUP(cli_put_json) json_object *status = connection_status();
	const char *cause = status ? why_not_grabbed(status) : NULL;

	if (cause && !*warned)
		cli_note("warning: nothing can be swallowed: %s", cause);
	*warned = cause;
}
