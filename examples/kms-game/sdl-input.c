#include "sdl-input.h"

#include <linux/input-event-codes.h>
#include <stdio.h>

/* SDL's name for a key is mostly tact's without "KEY_". These are the ones that differ. */
static const uint16_t odd_keys[SDL_NUM_SCANCODES] = {
	[SDL_SCANCODE_RETURN] = KEY_ENTER,     [SDL_SCANCODE_ESCAPE] = KEY_ESC,
	[SDL_SCANCODE_LCTRL] = KEY_LEFTCTRL,   [SDL_SCANCODE_RCTRL] = KEY_RIGHTCTRL,
	[SDL_SCANCODE_LSHIFT] = KEY_LEFTSHIFT, [SDL_SCANCODE_RSHIFT] = KEY_RIGHTSHIFT,
	[SDL_SCANCODE_LALT] = KEY_LEFTALT,     [SDL_SCANCODE_RALT] = KEY_RIGHTALT,
};

void sdl_input_init(struct sdl_input *sdl, struct tact *input, float width, float height)
{
	/* The desktop's layout makes the text. */
	struct tact_virtual_options own_text = { .flags = TACT_VIRTUAL_OWN_TEXT };

	/* tact moves the pointer with a finger, and names a Nintendo pad's buttons by position too. */
	SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0");
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
	if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) < 0)
		fprintf(stderr, "playing without pads: %s\n", SDL_GetError());
	*sdl = (struct sdl_input){ .input = input, .width = width, .height = height };
	sdl->keyboard = tact_virtual_add(input, TACT_DEVICE_KEYBOARD, &own_text);
	sdl->pointer = tact_virtual_add(input, TACT_DEVICE_TABLET, NULL);
	sdl->screen = tact_virtual_add(input, TACT_DEVICE_TOUCHSCREEN, NULL);
}

/* 0 for punctuation and the keypad, which this game binds to nothing. They still type. */
static uint32_t control_of(SDL_Scancode key)
{
	char name[64];

	snprintf(name, sizeof(name), "KEY_%s", SDL_GetScancodeName(key));
	return odd_keys[key] ? odd_keys[key] : tact_control_from_name(name);
}

static struct pad *find_pad(struct sdl_input *sdl, const SDL_GameController *controller)
{
	for (size_t i = 0; i < MAX_PADS; i++)
		if (sdl->pads[i].controller == controller)
			return &sdl->pads[i];
	return NULL;
}

static void add_pad(struct sdl_input *sdl, int index)
{
	struct pad *pad = find_pad(sdl, NULL);

	if (pad && (pad->controller = SDL_GameControllerOpen(index)))
		pad->device = tact_virtual_add(sdl->input, TACT_DEVICE_PAD, NULL);
}

/* SDL numbers a pad's buttons and axes in the order of TACT_PAD_*. */
static void feed_pad(struct sdl_input *sdl, const SDL_Event *event)
{
	SDL_GameController *controller = SDL_GameControllerFromInstanceID(event->cdevice.which);
	struct pad *pad = controller ? find_pad(sdl, controller) : NULL;

	if (!pad)
		return;
	/* SDL lets go of a pad's buttons before it reports an unplug. Those must be cancels. */
	if (!SDL_GameControllerGetAttached(controller)) {
		tact_virtual_remove(sdl->input, pad->device);
		SDL_GameControllerClose(controller);
		*pad = (struct pad){ 0 };
	} else if (event->type == SDL_CONTROLLERAXISMOTION) {
		tact_virtual_control(sdl->input, pad->device, TACT_PAD_LEFT_X + event->caxis.axis,
				     SDL_max(event->caxis.value / 32767.0F, -1));
	} else {
		tact_virtual_control(sdl->input, pad->device,
				     TACT_PAD_SOUTH + event->cbutton.button, event->cbutton.state);
	}
}

/* SDL lets go of the keys just before it reports lost focus. Those must be cancels. */
static bool is_losing_focus(void)
{
	SDL_Event next;

	return SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_WINDOWEVENT, SDL_WINDOWEVENT) == 1 &&
	       next.window.event == SDL_WINDOWEVENT_FOCUS_LOST;
}

static void feed(struct sdl_input *sdl, const SDL_Event *event)
{
	static const uint32_t buttons[] = { BTN_LEFT, BTN_MIDDLE, BTN_RIGHT, BTN_SIDE, BTN_EXTRA };
	static const enum tact_phase phases[] = { TACT_PHASE_PRESS, TACT_PHASE_RELEASE,
						  TACT_PHASE_MOVE };
	struct tact *input = sdl->input;

	switch (event->type) {
	case SDL_WINDOWEVENT:
		if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST)
			tact_release_seat(input);
		else if (event->window.event == SDL_WINDOWEVENT_FOCUS_GAINED)
			tact_request_seat(input, NULL);
		break;
	case SDL_KEYDOWN:
	case SDL_KEYUP:
		if (!event->key.state && is_losing_focus())
			tact_release_seat(input);
		if (!event->key.repeat && control_of(event->key.keysym.scancode))
			tact_virtual_control(input, sdl->keyboard,
					     control_of(event->key.keysym.scancode),
					     event->key.state);
		break;
	case SDL_TEXTINPUT:
		tact_virtual_text(input, sdl->keyboard, event->text.text);
		break;
	case SDL_MOUSEMOTION:
		tact_virtual_position(input, sdl->pointer, (float)event->motion.x / sdl->width,
				      (float)event->motion.y / sdl->height);
		break;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		if (event->button.button <= SDL_arraysize(buttons))
			tact_virtual_control(input, sdl->pointer, buttons[event->button.button - 1],
					     event->button.state);
		break;
	case SDL_FINGERDOWN ... SDL_FINGERMOTION:
		tact_virtual_touch(input, sdl->screen, (uint32_t)event->tfinger.fingerId,
				   phases[event->type - SDL_FINGERDOWN], event->tfinger.x,
				   event->tfinger.y);
		break;
	case SDL_CONTROLLERDEVICEADDED:
		add_pad(sdl, event->cdevice.which);
		break;
	case SDL_CONTROLLERDEVICEREMOVED:
	case SDL_CONTROLLERAXISMOTION:
	case SDL_CONTROLLERBUTTONDOWN:
	case SDL_CONTROLLERBUTTONUP:
		feed_pad(sdl, event);
		break;
	}
}

static void play_rumbles(struct sdl_input *sdl)
{
	for (struct tact_rumble rumble; tact_local_next_rumble(sdl->input, &rumble);)
		for (size_t i = 0; i < MAX_PADS; i++)
			if (sdl->pads[i].device == rumble.device)
				SDL_GameControllerRumble(sdl->pads[i].controller,
							 (Uint16)(rumble.strong * UINT16_MAX),
							 (Uint16)(rumble.weak * UINT16_MAX),
							 rumble.ms);
}

/* Each event is fed at its own time, so that it lands in the right tick. */
bool sdl_input_pump(struct sdl_input *sdl)
{
	for (SDL_Event event; SDL_PollEvent(&event);) {
		if (event.type == SDL_QUIT)
			return false;
		tact_local_advance_to(sdl->input, event.common.timestamp * UINT64_C(1000));
		feed(sdl, &event);
	}
	tact_local_advance_to(sdl->input, SDL_GetTicks64() * 1000);
	play_rumbles(sdl);
	return true;
}
