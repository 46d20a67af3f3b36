/* A game on SDL's evdev driver. It reads state and queues no events, which is SDL's cheapest way. */
#include <SDL.h>
#include <unistd.h>

#include "tests/bench/reader.h"

#define NOBODY 65534

static const Uint8 *keys;
static bool was_down;

void reader_open(char **nodes)
{
	/* SDL reads every node that it may open, and must not pay for the other readers'. */
	for (int i = 0; i < NODE_COUNT; i++)
		require(chown(nodes[i], NOBODY, NOBODY) == 0);
	require(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);

	SDL_SetHint(SDL_HINT_VIDEODRIVER, "evdev");
	SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
	SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
	require(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) == 0);
	require(SDL_CreateWindow("bench", 0, 0, 640, 480, 0));
	require(SDL_GameControllerOpen(0));
	require(SDL_SetRelativeMouseMode(SDL_TRUE) == 0);
	SDL_StopTextInput();
	SDL_EventState(SDL_MOUSEMOTION, SDL_IGNORE);
	SDL_EventState(SDL_KEYDOWN, SDL_IGNORE);
	SDL_EventState(SDL_KEYUP, SDL_IGNORE);
	keys = SDL_GetKeyboardState(NULL);
}

void reader_pump(void)
{
	was_down = keys[SDL_SCANCODE_SPACE];
	SDL_PumpEvents();
}

void reader_look(struct intake *intake)
{
	int dx;

	SDL_GetRelativeMouseState(&dx, NULL);
	intake->motion += dx;
	intake->jumped |= keys[SDL_SCANCODE_SPACE] && !was_down;
}

void reader_wait(void)
{
	errx(EXIT_FAILURE, "SDL's evdev driver cannot sleep until input");
}
