/* A game that is linked with the host for the version of SDL that it does not use. */
#include <tact-sdl.h>

#include "sdl/api.h"
#include "tests/support/test.h"

TEST(host_for_the_other_version_of_sdl_names_the_right_one)
{
	assert_null(tact_sdl_open("game", NULL,
				  &(struct tact_sdl_options){ .source = TACT_SDL_FROM_SDL }));
	assert_contains(SDL_GetError(), "link tact-sdl" TEXT_OF(SDL_API));
	SDL_Quit();
}
