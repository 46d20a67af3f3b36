/* A game with SDL's usual event loop. With THROUGH_TACT it hands the events to tact-sdl instead. */
#include <SDL.h>
#include <tact-sdl.h>
#include <unistd.h>

#include "tests/bench/play.h"
#include "tests/bench/reader.h"

/* SDL reads every node that it may open, so each reader is a user of its own. */
#define USER (65532 + THROUGH_TACT)

static struct tact_sdl *host;
static tact_context player;
static struct intake news;

void reader_open(char **nodes)
{
	for (int i = 0; i < NODE_COUNT; i++)
		require(chown(nodes[i], USER, USER) == 0);
	require(setgid(USER) == 0 && setuid(USER) == 0);

	SDL_SetHint(SDL_HINT_VIDEODRIVER, "evdev");
	SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
	SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
	require(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) == 0);

	SDL_Window *window = SDL_CreateWindow("bench", 0, 0, 640, 480, 0);

	require(window && SDL_GameControllerOpen(0));
	require(SDL_SetRelativeMouseMode(SDL_TRUE) == 0);
	SDL_StopTextInput();
	if (!THROUGH_TACT)
		return;
	host = tact_sdl_open("bench", window,
			     &(struct tact_sdl_options){ .source = TACT_SDL_FROM_SDL });
	require(host);
	player = play_attach(tact_sdl_connection(host), USUAL_ACTIONS, 0);
}

void reader_pump(void)
{
	news = (struct intake){ 0 };
	for (SDL_Event event; SDL_PollEvent(&event);) {
		if (THROUGH_TACT)
			tact_sdl_event(host, &event);
		else if (event.type == SDL_MOUSEMOTION)
			news.motion += event.motion.xrel;
		else if (event.type == SDL_KEYDOWN)
			news.jumped = true;
	}
	if (!THROUGH_TACT)
		return;

	const struct tact_frame *frame = tact_sdl_update(host);

	news.motion = (long)tact_axis(frame, player, "Look/Right");
	news.jumped = tact_pressed(frame, player, "Jump");
}

void reader_look(struct intake *intake)
{
	intake->motion += news.motion;
	intake->jumped |= news.jumped;
}

void reader_wait(void)
{
	errx(EXIT_FAILURE, "SDL's evdev driver cannot sleep until input");
}
