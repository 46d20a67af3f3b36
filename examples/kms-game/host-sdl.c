/* The game in a window: SDL's events go into libtact-local, and there is no daemon. */
#include <SDL.h>
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <tact-local.h>

#include "game.h"

#define MAX_PADS 8
#define FRAME_MS 16

/* SDL's name for a key is mostly tact's without "KEY_". These are the ones that differ. */
static const uint16_t odd_keys[SDL_NUM_SCANCODES] = {
	[SDL_SCANCODE_RETURN] = KEY_ENTER,     [SDL_SCANCODE_ESCAPE] = KEY_ESC,
	[SDL_SCANCODE_LCTRL] = KEY_LEFTCTRL,   [SDL_SCANCODE_RCTRL] = KEY_RIGHTCTRL,
	[SDL_SCANCODE_LSHIFT] = KEY_LEFTSHIFT, [SDL_SCANCODE_RSHIFT] = KEY_RIGHTSHIFT,
	[SDL_SCANCODE_LALT] = KEY_LEFTALT,     [SDL_SCANCODE_RALT] = KEY_RIGHTALT,
};

struct host {
	struct tact *input;
	int keyboard, pointer, screen;
	struct pad {
		SDL_GameController *controller;
		int device;
	} pads[MAX_PADS];
};

/* 0 for punctuation and the keypad, which this game binds to nothing. They still type. */
static uint32_t control_of(SDL_Scancode key)
{
	char name[64];

	snprintf(name, sizeof(name), "KEY_%s", SDL_GetScancodeName(key));
	return odd_keys[key] ? odd_keys[key] : tact_control_from_name(name);
}

static struct pad *find_pad(struct host *host, const SDL_GameController *controller)
{
	for (size_t i = 0; i < MAX_PADS; i++)
		if (host->pads[i].controller == controller)
			return &host->pads[i];
	return NULL;
}

/* SDL numbers a pad's buttons and axes in the order of TACT_PAD_*. */
static void feed_pad(struct host *host, const SDL_Event *event)
{
	SDL_GameController *known = SDL_GameControllerFromInstanceID(event->cdevice.which);
	bool added = event->type == SDL_CONTROLLERDEVICEADDED;
	struct pad *pad = added || known ? find_pad(host, added ? NULL : known) : NULL;

	if (!pad)
		return;
	if (added) {
		pad->controller = SDL_GameControllerOpen(event->cdevice.which);
		if (pad->controller)
			pad->device = tact_virtual_add(host->input, TACT_DEVICE_PAD, NULL);
	} else if (event->type == SDL_CONTROLLERDEVICEREMOVED) {
		tact_virtual_remove(host->input, pad->device);
		SDL_GameControllerClose(known);
		*pad = (struct pad){ 0 };
	} else if (event->type == SDL_CONTROLLERAXISMOTION) {
		tact_virtual_control(host->input, pad->device, TACT_PAD_LEFT_X + event->caxis.axis,
				     SDL_max(event->caxis.value / 32767.0F, -1));
	} else {
		tact_virtual_control(host->input, pad->device,
				     TACT_PAD_SOUTH + event->cbutton.button, event->cbutton.state);
	}
}

static void feed(struct host *host, const SDL_Event *event)
{
	static const uint32_t buttons[] = { BTN_LEFT, BTN_MIDDLE, BTN_RIGHT, BTN_SIDE, BTN_EXTRA };
	static const enum tact_phase phases[] = { TACT_PHASE_PRESS, TACT_PHASE_RELEASE,
						  TACT_PHASE_MOVE };
	struct tact *input = host->input;

	switch (event->type) {
	case SDL_KEYDOWN:
	case SDL_KEYUP:
		if (!event->key.repeat && control_of(event->key.keysym.scancode))
			tact_virtual_control(input, host->keyboard,
					     control_of(event->key.keysym.scancode),
					     event->key.state);
		break;
	case SDL_TEXTINPUT:
		tact_virtual_text(input, host->keyboard, event->text.text);
		break;
	case SDL_MOUSEMOTION:
		tact_virtual_position(input, host->pointer, (float)event->motion.x / STAGE_WIDTH,
				      (float)event->motion.y / STAGE_HEIGHT);
		break;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		if (event->button.button <= SDL_arraysize(buttons))
			tact_virtual_control(input, host->pointer,
					     buttons[event->button.button - 1],
					     event->button.state);
		break;
	case SDL_FINGERDOWN ... SDL_FINGERMOTION:
		tact_virtual_touch(input, host->screen, (uint32_t)event->tfinger.fingerId,
				   phases[event->type - SDL_FINGERDOWN], event->tfinger.x,
				   event->tfinger.y);
		break;
	case SDL_CONTROLLERAXISMOTION ... SDL_CONTROLLERDEVICEREMOVED:
		feed_pad(host, event);
		break;
	}
}

static void play_rumbles(struct host *host)
{
	for (struct tact_rumble rumble; tact_local_next_rumble(host->input, &rumble);)
		for (size_t i = 0; i < MAX_PADS; i++)
			if (host->pads[i].device == rumble.device)
				SDL_GameControllerRumble(host->pads[i].controller,
							 (Uint16)(rumble.strong * UINT16_MAX),
							 (Uint16)(rumble.weak * UINT16_MAX),
							 rumble.ms);
}

/* Each event is fed at its own time, so that it lands in the right tick. */
static bool pump(struct host *host)
{
	for (SDL_Event event; SDL_PollEvent(&event);) {
		if (event.type == SDL_QUIT)
			return false;
		tact_local_advance_to(host->input, event.common.timestamp * UINT64_C(1000));
		feed(host, &event);
	}
	tact_local_advance_to(host->input, SDL_GetTicks64() * 1000);
	play_rumbles(host);
	return true;
}

static void run(struct host *host, struct game *game, SDL_Window *window, SDL_Surface *picture)
{
	/* The desktop's layout makes the text. */
	struct tact_virtual_options own_text = { .flags = TACT_VIRTUAL_OWN_TEXT };

	host->keyboard = tact_virtual_add(host->input, TACT_DEVICE_KEYBOARD, &own_text);
	host->pointer = tact_virtual_add(host->input, TACT_DEVICE_TABLET, NULL);
	host->screen = tact_virtual_add(host->input, TACT_DEVICE_TOUCHSCREEN, NULL);
	while (pump(host) && game_update(game)) {
		game_draw(game);
		SDL_BlitSurface(picture, NULL, SDL_GetWindowSurface(window), NULL);
		SDL_UpdateWindowSurface(window);
		SDL_Delay(FRAME_MS - SDL_GetTicks() % FRAME_MS);
	}
}

int main(void)
{
	SDL_Window *window = NULL;
	SDL_Surface *picture = NULL;

	SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0"); /* tact moves the pointer with a finger */
	if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) < 0 ||
	    !(window = SDL_CreateWindow("Star Chase", SDL_WINDOWPOS_CENTERED,
					SDL_WINDOWPOS_CENTERED, STAGE_WIDTH, STAGE_HEIGHT, 0)) ||
	    !(picture = SDL_CreateRGBSurface(0, STAGE_WIDTH, STAGE_HEIGHT, 32, 0, 0, 0, 0))) {
		fprintf(stderr, "sdl-game: %s\n", SDL_GetError());
		return 1;
	}
	SDL_ShowCursor(SDL_DISABLE);

	cairo_surface_t *canvas = cairo_image_surface_create_for_data(
		picture->pixels, CAIRO_FORMAT_RGB24, picture->w, picture->h, picture->pitch);
	struct host host = { .input = tact_local_create(NULL) };
	struct game game;

	if (!host.input || !game_init(&game, host.input, canvas)) {
		fprintf(stderr, "sdl-game: %s\n", tact_error());
		return 1;
	}
	run(&host, &game, window, picture);
	game_finish(&game);
	tact_disconnect(host.input);
	cairo_surface_destroy(canvas);
	SDL_FreeSurface(picture);
	SDL_Quit();
	return 0;
}
