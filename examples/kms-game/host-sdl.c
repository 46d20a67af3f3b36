/* The game on SDL. In a window its input is SDL's, and on a bare console it is tactd's. */
#include <SDL.h>
#include <stdio.h>
#include <tact-sdl.h>

#include "game.h"

#define FRAME_MS 16

/* False when the window is closed. */
static bool take_events(struct tact_sdl *host)
{
	for (SDL_Event event; SDL_PollEvent(&event);) {
		if (event.type == SDL_QUIT)
			return false;
		tact_sdl_event(host, &event);
	}
	return true;
}

static void run(struct tact_sdl *host, struct game *game, SDL_Window *window, SDL_Surface *picture)
{
	while (take_events(host) && game_update(game, tact_sdl_update(host))) {
		game_draw(game);
		SDL_BlitScaled(picture, NULL, SDL_GetWindowSurface(window), NULL);
		SDL_UpdateWindowSurface(window);
		SDL_Delay(FRAME_MS - SDL_GetTicks() % FRAME_MS);
	}
}

int main(void)
{
	/* The picture is stretched to the window, and the game points in the picture's pixels. */
	struct tact_sdl_options options = { .flags = TACT_SDL_OWN_VIEWPORT };
	SDL_Window *window = NULL;
	SDL_Surface *picture = NULL;
	struct tact_sdl *host = NULL;

	if (SDL_Init(SDL_INIT_VIDEO) < 0 ||
	    !(window = SDL_CreateWindow("Star Chase", SDL_WINDOWPOS_CENTERED,
					SDL_WINDOWPOS_CENTERED, STAGE_WIDTH, STAGE_HEIGHT, 0)) ||
	    !(picture = SDL_CreateRGBSurface(0, STAGE_WIDTH, STAGE_HEIGHT, 32, 0, 0, 0, 0)) ||
	    !(host = tact_sdl_open("sdl-game", window, &options))) {
		fprintf(stderr, "sdl-game: %s\n", SDL_GetError());
		return 1;
	}
	fprintf(stderr, "%s\n", tact_sdl_source_text(host));
	SDL_ShowCursor(SDL_DISABLE);

	cairo_surface_t *canvas = cairo_image_surface_create_for_data(
		picture->pixels, CAIRO_FORMAT_RGB24, picture->w, picture->h, picture->pitch);
	struct game game;

	if (!game_init(&game, tact_sdl_connection(host), canvas)) {
		fprintf(stderr, "sdl-game: %s\n", tact_error());
		return 1;
	}
	run(host, &game, window, picture);
	game_finish(&game);
	tact_sdl_close(host);
	cairo_surface_destroy(canvas);
	SDL_FreeSurface(picture);
	SDL_Quit();
	return 0;
}
