/* The game on a bare screen: tactd has the devices, and its fd shares a loop with page flips. */
#include <stdio.h>

#include "../display.h"
#include "game.h"

int main(void)
{
	struct display *display = display_open();
	struct game game;

	if (!display)
		return 1;

	/* The game asks for the seat once its contexts are attached. */
	struct tact *input = tact_connect("kms-game", TACT_NO_SEAT);

	if (!input || !game_init(&game, input, display_canvas(display))) {
		perror("kms-game");
		display_close(display);
		return 1;
	}
	while (game_update(&game, tact_update(input))) {
		if (display_ready(display)) {
			game_draw(&game);
			display_present(display);
		}
		if (!display_wait(display, input))
			break;
	}
	game_finish(&game);
	tact_disconnect(input);
	display_close(display);
	return 0;
}
