/* The public calls: opening a connection, and passing each event to its device. */
#include <assert.h>
#include <stdio.h>
#include <tact-sdl.h>

#include "sdl/keyboard.h"
#include "sdl/mouse.h"
#include "sdl/pads.h"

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

static_assert((int)TACT_SDL_FROM_TACTD == TACT_SOURCE_TACTD &&
		      (int)TACT_SDL_FROM_SDL == TACT_SOURCE_WINDOW,
	      "the two kinds of source have the same numbers");

/* SDL's events have their own times, so this host moves the clock. */
static uint32_t host_flags(void)
{
	const char *driver = SDL_GetCurrentVideoDriver();
	uint32_t flags =
		TACT_HOST_OWN_CLOCK | (sdl_stamps_when_pumped() ? 0 : TACT_HOST_TRUE_TIMES);

	if (!driver)
		return flags;
	return flags | (strcmp(driver, "x11") == 0 || strcmp(driver, "wayland") == 0 ?
				TACT_HOST_ON_DESKTOP :
				TACT_HOST_ON_CONSOLE);
}

static bool runs_text_input(const struct tact_sdl *host)
{
	return host->mouse.window && !(host->flags & TACT_SDL_OWN_TEXT_INPUT);
}

static void start_feeding(struct tact_sdl *host)
{
	size_t length = strlen(host->source_text);

	host->clock.tact = host->tact;
	host_clock_catch_up(&host->clock);
	keyboard_init(&host->keyboard, &host->clock);
	mouse_init(&host->mouse, host->tact, host->mouse.window);

	/* SDL2 starts with text input on, and an input method would then take the game's keys. */
	if (SDL_API == 2 && runs_text_input(host))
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
	struct tact_host_options wanted = { options->layout, options->variant, host_flags(),
					    options->source };
	struct tact_host_choice choice;

	host->tact = tact_local_open(name, "SDL", &wanted, &choice);
	if (!host->tact) {
		SDL_SetError("%s", tact_error());
		return false;
	}
	host->source = choice.source;
	snprintf(host->source_text, sizeof(host->source_text), "%s", choice.text);
	if (host->source == TACT_SDL_FROM_SDL)
		start_feeding(host);
	return true;
}

struct tact_sdl *tact_sdl_open(const char *name, SDL_Window *window,
			       const struct tact_sdl_options *options)
{
	static const struct tact_sdl_options defaults;
	const uint32_t known = TACT_SDL_OWN_VIEWPORT | TACT_SDL_OWN_TEXT_INPUT;

	options = options ? options : &defaults;
	if (options->flags & ~known) {
		SDL_SetError("a host needs known flags, and not %#x", options->flags & ~known);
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

/* SDL's text input starts only with the update after the game has begun to capture text. */
static void take_press(struct tact_sdl *host, const SDL_Event *event)
{
	if (!begin(host, event, event->key.windowID))
		return;
	keyboard_take_press(&host->keyboard, event);
	if (runs_text_input(host) && !SDL_TextInputActive(host->mouse.window) &&
	    tact_local_captures(host->tact) & TACT_CAPTURE_TEXT)
		keyboard_type_key(&host->keyboard, event);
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
		take_press(host, event);
		break;
	case SDL_EVENT_TEXT_INPUT:
		if (begin(host, event, event->text.windowID))
			keyboard_take_text(&host->keyboard, event);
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
	if (event->type == SDL_EVENT_MOUSE_MOTION) {
		take_motion(host, event);
		return;
	}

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
	if (runs_text_input(host))
		keyboard_set_text_input(&host->keyboard, host->mouse.window,
					tact_local_captures(host->tact) & TACT_CAPTURE_TEXT);
	mouse_follow_warp(&host->mouse);
	pads_apply_requests(&host->pads);
	return tact_update(host->tact);
}
