/* What the hosts for window libraries have in common: the choice of a source, and the cursor. */
#include <stdio.h>
#include <strings.h>
#include <tact-local.h>

#include "common/clock.h"
#include "libclient/api/connection.h"

#define DAEMON_PATIENCE_MS 250
#define MAX_LIBRARY_NAME 32

/* An empty variable counts as unset. */
static const char *variable_or(const char *name, const char *otherwise)
{
	const char *value = getenv(name);

	return value && *value ? value : otherwise;
}

/* On a desktop the window system owns the keyboard and the mouse, and tactd would read only pads. */
static bool is_on_desktop(uint32_t flags)
{
	if (flags & (TACT_HOST_ON_DESKTOP | TACT_HOST_ON_CONSOLE))
		return flags & TACT_HOST_ON_DESKTOP;
	return variable_or("WAYLAND_DISPLAY", NULL) || variable_or("DISPLAY", NULL);
}

static void choose(struct tact_host_choice *choice, const char *library, enum tact_source source,
		   const char *reason, const char *more)
{
	choice->source = source;
	snprintf(choice->text, sizeof(choice->text), "input comes from %s: %s%s",
		 source == TACT_SOURCE_WINDOW ? library : "tactd", reason, more);
}

/* Leaves the source as TACT_SOURCE_AUTO if only an attempt to connect can decide. */
static int choose_without_asking(struct tact_host_choice *choice, const char *library,
				 const struct tact_host_options *options)
{
	char variable[MAX_LIBRARY_NAME + sizeof("TACT__SOURCE")],
		own_word[MAX_LIBRARY_NAME + 1] = "";

	snprintf(variable, sizeof(variable), "TACT_%s_SOURCE", library);
	for (char *letter = variable; *letter; letter++)
		*letter = ascii_upper(*letter);
	for (size_t i = 0; library[i]; i++)
		own_word[i] =
			(char)(library[i] >= 'A' && library[i] <= 'Z' ? library[i] - 'A' + 'a' :
									library[i]);

	const char *word = variable_or(variable, "auto");

	if (options->source != TACT_SOURCE_AUTO)
		choose(choice, library, options->source, "the game chose it", "");
	else if (strcasecmp(word, "tactd") == 0)
		choose(choice, library, TACT_SOURCE_TACTD, variable, " says so");
	else if (strcasecmp(word, own_word) == 0)
		choose(choice, library, TACT_SOURCE_WINDOW, variable, " says so");
	else if (strcasecmp(word, "auto") != 0)
		return fail(-EINVAL, "%s is \"%.40s\"; it must be tactd, %s or auto", variable,
			    word, own_word);
	else if (is_on_desktop(options->flags))
		choose(choice, library, TACT_SOURCE_WINDOW, "the game is on a desktop", "");
	return 0;
}

static struct tact *start_engine(const struct tact_host_options *options)
{
	struct tact *tact = tact_local_create(&(struct tact_local_options){
		.layout = options->layout,
		.variant = options->variant,
		.flags = (options->flags & TACT_HOST_TRUE_TIMES ? 0 : TACT_LOCAL_POLLED) |
			 (options->flags & TACT_HOST_OWN_CLOCK ? 0 : TACT_LOCAL_REAL_TIME),
	});

	/* Without this update, the game's first frame would reach back to the machine's start. */
	if (tact && tact_local_advance_to(tact, clock_now_us()) == 0)
		tact_update(tact);
	return tact;
}

struct tact *tact_local_open(const char *name, const char *library,
			     const struct tact_host_options *options,
			     struct tact_host_choice *choice)
{
	static const struct tact_host_options defaults;
	const uint32_t known = 2 * TACT_HOST_TRUE_TIMES - 1;

	options = options ? options : &defaults;
	*choice = (struct tact_host_choice){ TACT_SOURCE_AUTO };
	if (!name || strlen(name) > TACT_MAX_NAME || !library ||
	    strlen(library) > MAX_LIBRARY_NAME || options->flags & ~known ||
	    options->source > TACT_SOURCE_WINDOW) {
		fail(-EINVAL,
		     "a host needs known flags, a known source, and a name within the limit of %d bytes",
		     TACT_MAX_NAME);
		return NULL;
	}
	if (choose_without_asking(choice, library, options) < 0)
		return NULL;
	if (choice->source == TACT_SOURCE_WINDOW)
		return start_engine(options);

	struct tact *tact = tact_connect(name, 0);

	if (!tact || choice->source == TACT_SOURCE_TACTD)
		return tact;

	/* A daemon that is slow to answer is starting, so the game stays with it. */
	if (tact_sync(tact, DAEMON_PATIENCE_MS) != -ENOTCONN) {
		choose(choice, library, TACT_SOURCE_TACTD,
		       "it is running, and the game is not on a desktop", "");
		return tact;
	}
	choose(choice, library, TACT_SOURCE_WINDOW, tact_error(), "");
	tact_disconnect(tact);
	return start_engine(options);
}

bool tact_local_follow_grab(struct tact *tact, bool is_grabbed)
{
	LOCKED(&tact->lock);
	struct desired_state *desired = &tact->desired;
	bool is_wanted = desired->leased_channels & TACT_CAPTURE_POINTER &&
			 !(desired->state.holds & TACT_HOLD_POINTER);
	uint32_t before = desired->state.capture;

	if (is_wanted != desired->grab_was_wanted)
		is_grabbed = desired->grab_was_wanted = is_wanted;
	desired->grabbed_channels = is_grabbed && !is_wanted ? TACT_CAPTURE_POINTER : 0;
	desired->state.capture = desired->leased_channels | desired->grabbed_channels;
	if (desired->state.capture != before)
		desired_send(desired, DESIRED_STATE);
	return is_grabbed;
}
