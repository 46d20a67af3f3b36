/* An ordinary SDL2 program, which knows nothing of tact. It prints its controllers and presses, and with an argument its text. */
#include <SDL.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	setlinebuf(stdout);
	if (SDL_Init(SDL_INIT_GAMECONTROLLER) < 0 ||
	    (argc > 1 && !SDL_CreateWindow(argv[1], 0, 0, 64, 64, 0)))
		return 1;
	for (int i = 0; i < SDL_NumJoysticks(); i++)
		if (!SDL_GameControllerOpen(i))
			return 1;
	printf("%d controllers\n", SDL_NumJoysticks());
	for (SDL_Event event; SDL_WaitEvent(&event) && event.type != SDL_QUIT;) {
		if (event.type == SDL_CONTROLLERBUTTONDOWN)
			printf("%d:%s ", event.cbutton.which,
			       SDL_GameControllerGetStringForButton(event.cbutton.button));
		else if (event.type == SDL_CONTROLLERAXISMOTION && event.caxis.value > 30000)
			printf("%d:%s ", event.caxis.which,
			       SDL_GameControllerGetStringForAxis(event.caxis.axis));
		else if (event.type == SDL_TEXTINPUT)
			fputs(event.text.text, stdout);
		fflush(stdout);
	}
	return 0;
}
