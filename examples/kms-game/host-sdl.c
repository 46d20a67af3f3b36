/* The game in a window: SDL's events go into libtact-local, and there is no daemon. */
#include <stdio.h>

#include "game.h"
#include "sdl-input.h"

#define FRAME_MS 16

static void run(struct sdl_input *sdl, struct game *game, SDL_Window *window, SDL_Surface *picture)
{
	while (sdl_input_pump(sdl) && game_update(game)) {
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

	if (SDL_Init(SDL_INIT_VIDEO) < 0 ||
	    !(window = SDL_CreateWindow("Star Chase", SDL_WINDOWPOS_CENTERED,
					SDL_WINDOWPOS_CENTERED, STAGE_WIDTH, STAGE_HEIGHT, 0)) ||
	    !(picture = SDL_CreateRGBSurface(0, STAGE_WIDTH, STAGE_HEIGHT, 32, 0, 0, 0, 0))) {
		fprintf(stderr, "sdl-game: %s\n", SDL_GetError());
		return 1;
	}
	SDL_ShowCursor(SDL_DISABLE);

	cairo_surface_t *canvas = cairo_image_surface_create_for_data(
		picture->pixels, CAIRO_FORMAT_RGB24, picture->w, picture->h, picture->pitch);
	struct tact *input = tact_local_create(NULL);
	struct sdl_input sdl;
	struct game game;

	if (!input || !game_init(&game, input, canvas)) {
		fprintf(stderr, "sdl-game: %s\n", tact_error());
		return 1;
	}
	sdl_input_init(&sdl, input, STAGE_WIDTH, STAGE_HEIGHT);
	run(&sdl, &game, window, picture);
	game_finish(&game);
	tact_disconnect(input);
	cairo_surface_destroy(canvas);
	SDL_FreeSurface(picture);
	SDL_Quit();
	return 0;
}
