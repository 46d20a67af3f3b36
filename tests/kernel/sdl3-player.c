/* An ordinary SDL3 program, which knows nothing of tact. It prints what sdl-player.c does. */
#include <SDL3/SDL.h>
#include <stdio.h>

static int place_of(const SDL_JoystickID *pads, SDL_JoystickID id)
{
	int place = 0;

	while (pads[place] && pads[place] != id)
		place++;
	return place;
}

int main(void)
{
	int count = 0;
	SDL_JoystickID *pads = SDL_Init(SDL_INIT_GAMEPAD) ? SDL_GetJoysticks(&count) : NULL;

	if (!pads)
		return 1;
	for (int i = 0; i < count; i++)
		if (!SDL_OpenGamepad(pads[i]))
			return 1;
	setbuf(stdout, NULL);
	printf("%d controllers\n", count);
	for (SDL_Event event; SDL_WaitEvent(&event) && event.type != SDL_EVENT_QUIT;) {
		if (event.type == SDL_EVENT_GAMEPAD_BUTTON_DOWN)
			printf("%d:%s ", place_of(pads, event.gbutton.which),
			       SDL_GetGamepadStringForButton(event.gbutton.button));
		else if (event.type == SDL_EVENT_GAMEPAD_AXIS_MOTION && event.gaxis.value > 30000)
			printf("%d:%s ", place_of(pads, event.gaxis.which),
			       SDL_GetGamepadStringForAxis(event.gaxis.axis));
	}
	SDL_free(pads);
	return 0;
}
