/* The public calls: choosing a source of input, and passing each event to its device. */
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <tact-sdl.h>

#include "sdl/keyboard.h"
#include "sdl/mouse.h"
#include "sdl/pads.h"

#define DAEMON_PATIENCE_MS 250
#define OTHER_SDL_API (SDL_API == 2 ? 3 : 2)

struct tact_sdl {
	struct tact *tact;
	enum tact_sdl_source source;
	uint32_t flags;
	Uint32 window_id;
	char source_text[512];
	struct host_clock clock;
	struct keyboard keyboard;
	struct mouse mouse;
	struct pads pads;
};

/* An empty variable counts as unset. */
static const char *variable_or(const char *name, const char *otherwise)
{
	const char *value = getenv(name);

	return value && *value ? value : otherwise;
}

/*
 * On a desktop the window system owns the keyboard and the mouse, and tactd would read only pads.
 */
static bool is_on_desktop(void)
{
	const char *driver = SDL_GetCurrentVideoDriver();

	if (!driver)
		return variable_or("WAYLAND_DISPLAY", NULL) || variable_or("DISPLAY", NULL);
	return strcmp(driver, "x11") == 0 || strcmp(driver, "wayland") == 0;
}

static void choose(struct tact_sdl *host, enum tact_sdl_source source, const char *reason)
{
	host->source = source;
	snprintf(host->source_text, sizeof(host->source_text), "input comes from %s: %s",
		 source == TACT_SDL_FROM_SDL ? "SDL" : "tactd", reason);
}

/* Leaves the source as TACT_SDL_AUTO if only an attempt to connect can decide. */
static bool choose_without_asking(struct tact_sdl *host, enum tact_sdl_source wanted)
{
	const char *word = variable_or("TACT_SDL_SOURCE", "auto");

	if (wanted != TACT_SDL_AUTO) {
		choose(host, wanted, "the game chose it");
	} else if (strcasecmp(word, "tactd") == 0) {
		choose(host, TACT_SDL_FROM_TACTD, "TACT_SDL_SOURCE says so");
	} else if (strcasecmp(word, "sdl") == 0) {
		choose(host, TACT_SDL_FROM_SDL, "TACT_SDL_SOURCE says so");
	} else if (strcasecmp(word, "auto") != 0) {
		SDL_SetError("TACT_SDL_SOURCE is \"%.40s\"; it must be tactd, sdl or auto", word);
		return false;
	} else if (is_on_desktop()) {
		choose(host, TACT_SDL_FROM_SDL, "the game is on a desktop");
	}
	return true;
}

/* A daemon that is slow to answer is starting, so the game stays with it. */
static void choose_by_answer(struct tact_sdl *host)
{
	if (tact_sync(host->tact, DAEMON_PATIENCE_MS) != -ENOTCONN) {
		choose(host, TACT_SDL_FROM_TACTD,
		       "it is running, and the game is not on a desktop");
		return;
	}
	choose(host, TACT_SDL_FROM_SDL, tact_error());
	tact_disconnect(host->tact);
	host->tact = NULL;
}

static void start_engine(struct tact_sdl *host, const struct tact_sdl_options *options)
{
	size_t length = strlen(host->source_text);

	host->tact = host->clock.tact = tact_local_create(&(struct tact_local_options){
		.layout = options->layout,
		.variant = options->variant,
		.flags = sdl_stamps_when_pumped() ? TACT_LOCAL_POLLED : 0 });
	if (!host->tact)
		return;

	/* Without this update, the game's first frame would reach back to the machine's start. */
	host_clock_catch_up(&host->clock);
	tact_update(host->tact);
	keyboard_init(&host->keyboard, &host->clock);
	mouse_init(&host->mouse, host->tact, host->mouse.window);

	/* SDL2 starts with text input on, and an input method would then take the game's keys. */
	if (SDL_API == 2 && host->mouse.window && !(host->flags & TACT_SDL_OWN_TEXT_INPUT))
		SDL_StopTextInput(host->mouse.window);
	if (!pads_init(&host->pads, host->tact))
		snprintf(host->source_text + length, sizeof(host->source_text) - length,
			 "; there are no pads: %s", SDL_GetError());
}

static void follow_window(struct tact_sdl *host)
{
	if (mouse_measure(&host->mouse) && !(host->flags & TACT_SDL_OWN_VIEWPORT))
		tact_set_viewport(host->tact, (uint32_t)host->mouse.width,
				  (uint32_t)host->mouse.height);
	mouse_follow_capture(&host->mouse, host->tact);
}

static bool start(struct tact_sdl *host, const char *name, const struct tact_sdl_options *options)
{
	if (!choose_without_asking(host, options->source))
		return false;
	if (host->source != TACT_SDL_FROM_SDL)
		host->tact = tact_connect(name, 0);
	if (host->tact && host->source == TACT_SDL_AUTO)
		choose_by_answer(host);
	if (host->source == TACT_SDL_FROM_SDL)
		start_engine(host, options);
	if (!host->tact)
		SDL_SetError("%s", tact_error());
	return host->tact;
}

struct tact_sdl *tact_sdl_open(const char *name, SDL_Window *window,
			       const struct tact_sdl_options *options)
{
	static const struct tact_sdl_options defaults;
	const uint32_t known = TACT_SDL_OWN_VIEWPORT | TACT_SDL_OWN_TEXT_INPUT;

	options = options ? options : &defaults;
	if (!name || strlen(name) > TACT_MAX_NAME || options->flags & ~known ||
	    options->source > TACT_SDL_FROM_SDL) {
		SDL_SetError(
			"a host needs known flags, a known source, and a name within the limit of %d bytes",
			TACT_MAX_NAME);
		return NULL;
	}
	if (!sdl_is_own_version()) {
		SDL_SetError("this game does not use SDL%d; link tact-sdl%d in place of tact-sdl%d",
			     SDL_API, OTHER_SDL_API, SDL_API);
		return NULL;
	}

	struct tact_sdl *host = calloc(1, sizeof(*host));

	if (!host) {
		SDL_OutOfMemory();
		return NULL;
	}
	host->flags = options->flags;
	host->mouse.window = window;
	host->window_id = window ? SDL_GetWindowID(window) : 0;
	if (!start(host, name, options)) {
		free(host);
		return NULL;
	}
	follow_window(host);
	return host;
}

void tact_sdl_close(struct tact_sdl *host)
{
	if (!host)
		return;
	keyboard_set_text_input(&host->keyboard, host->mouse.window, false);
	pads_finish(&host->pads);
	tact_disconnect(host->tact);
	free(host);
}

struct tact *tact_sdl_connection(const struct tact_sdl *host)
{
	return host->tact;
}

enum tact_sdl_source tact_sdl_source(const struct tact_sdl *host)
{
	return host->source;
}

const char *tact_sdl_source_text(const struct tact_sdl *host)
{
	return host->source_text;
}

/* Events of the game's other windows, such as a debugger's, are not its input. */
static bool is_own(const struct tact_sdl *host, Uint32 window_id)
{
	return !window_id || !host->window_id || window_id == host->window_id;
}

/* Brings the engine to the moment of an event that is about to be fed. */
static bool begin(struct tact_sdl *host, const SDL_Event *event, Uint32 window_id)
{
	if (!is_own(host, window_id))
		return false;
	mouse_flush(&host->mouse);
	keyboard_flush(&host->keyboard);
	host_clock_advance(&host->clock, host_clock_time_of(&host->clock, event));
	return true;
}

static void take_motion(struct tact_sdl *host, const SDL_Event *event)
{
	uint64_t time_us = host_clock_time_of(&host->clock, event);

	if (is_own(host, event->motion.windowID) &&
	    !mouse_merge_motion(&host->mouse, event, time_us) && begin(host, event, 0))
		mouse_take_motion(&host->mouse, event, time_us);
}

static void take_finger(struct tact_sdl *host, const SDL_Event *event, enum tact_phase phase)
{
	if (begin(host, event, event->tfinger.windowID))
		mouse_take_finger(&host->mouse, event, phase);
}

static void take_window_event(struct tact_sdl *host, const SDL_Event *event)
{
	switch (sdl_event_type(event)) {
	case SDL_EVENT_WINDOW_FOCUS_LOST:
		if (is_own(host, event->window.windowID)) {
			mouse_flush(&host->mouse);
			host_clock_advance(&host->clock, host_clock_time_of(&host->clock, event));
			tact_release_seat(host->tact);
		}
		break;
	case SDL_EVENT_WINDOW_FOCUS_GAINED:
		if (begin(host, event, event->window.windowID))
			tact_request_seat(host->tact, NULL);
		break;
	case SDL_EVENT_KEY_UP:
		mouse_flush(&host->mouse);
		if (is_own(host, event->key.windowID))
			keyboard_take_release(&host->keyboard, event);
		break;
	case SDL_EVENT_KEY_DOWN:
		if (begin(host, event, event->key.windowID))
			keyboard_take_press(&host->keyboard, event);
		break;
	case SDL_EVENT_TEXT_INPUT:
		if (begin(host, event, event->text.windowID))
			keyboard_take_text(&host->keyboard, event);
		break;
	case SDL_EVENT_MOUSE_MOTION:
		take_motion(host, event);
		break;
	case SDL_EVENT_MOUSE_BUTTON_DOWN:
	case SDL_EVENT_MOUSE_BUTTON_UP:
		/* A drag may end over another window. */
		if (begin(host, event,
			  event->type == SDL_EVENT_MOUSE_BUTTON_UP ? 0 : event->button.windowID))
			mouse_take_button(&host->mouse, event);
		break;
	case SDL_EVENT_MOUSE_WHEEL:
		if (begin(host, event, event->wheel.windowID))
			mouse_take_wheel(&host->mouse, event);
		break;
	case SDL_EVENT_FINGER_DOWN:
		take_finger(host, event, TACT_PHASE_PRESS);
		break;
	case SDL_EVENT_FINGER_MOTION:
		take_finger(host, event, TACT_PHASE_MOVE);
		break;
	case SDL_EVENT_FINGER_UP:
		take_finger(host, event, TACT_PHASE_RELEASE);
		break;
#if SDL_API == 3
	case SDL_EVENT_FINGER_CANCELED:
		take_finger(host, event, TACT_PHASE_CANCEL);
		break;
#endif
	}
}

typedef void pad_handler(struct pads *pads, const SDL_Event *event);

static pad_handler *find_pad_handler(struct pads *pads, const SDL_Event *event)
{
	switch (event->type) {
	case SDL_EVENT_JOYSTICK_ADDED:
		return pads_take_added;
	case SDL_EVENT_JOYSTICK_REMOVED:
		return pads_take_removed;
	case SDL_EVENT_JOYSTICK_BATTERY_UPDATED:
		return pads_take_battery;
	case SDL_EVENT_GAMEPAD_BUTTON_DOWN:
	case SDL_EVENT_GAMEPAD_BUTTON_UP:
		return pad_take_button;
	case SDL_EVENT_GAMEPAD_AXIS_MOTION:
		return pad_take_axis;
	case SDL_EVENT_GAMEPAD_SENSOR_UPDATE:
		return pad_take_sensor;
	case SDL_EVENT_GAMEPAD_TOUCHPAD_DOWN:
	case SDL_EVENT_GAMEPAD_TOUCHPAD_MOTION:
	case SDL_EVENT_GAMEPAD_TOUCHPAD_UP:
		return pad_take_finger;
	case SDL_EVENT_JOYSTICK_BUTTON_DOWN:
	case SDL_EVENT_JOYSTICK_BUTTON_UP:
		return joystick_is_raw(pads, event->jbutton.which) ? joystick_take_button : NULL;
	case SDL_EVENT_JOYSTICK_AXIS_MOTION:
		return joystick_is_raw(pads, event->jaxis.which) ? joystick_take_axis : NULL;
	case SDL_EVENT_JOYSTICK_HAT_MOTION:
		return joystick_is_raw(pads, event->jhat.which) ? joystick_take_hat : NULL;
	default:
		return NULL;
	}
}

void tact_sdl_event(struct tact_sdl *host, const SDL_Event *event)
{
	if (host->source != TACT_SDL_FROM_SDL)
		return;

	pad_handler *handler = find_pad_handler(&host->pads, event);

	if (handler && begin(host, event, 0))
		handler(&host->pads, event);
	else
		take_window_event(host, event);
}

const struct tact_frame *tact_sdl_update(struct tact_sdl *host)
{
	follow_window(host);
	if (host->source != TACT_SDL_FROM_SDL)
		return tact_update(host->tact);
	mouse_flush(&host->mouse);
	keyboard_flush(&host->keyboard);
	host_clock_catch_up(&host->clock);
	if (host->mouse.window && !(host->flags & TACT_SDL_OWN_TEXT_INPUT))
		keyboard_set_text_input(&host->keyboard, host->mouse.window,
					tact_local_captures(host->tact) & TACT_CAPTURE_TEXT);
	mouse_follow_warp(&host->mouse);
	pads_apply_requests(&host->pads);
	return tact_update(host->tact);
}
