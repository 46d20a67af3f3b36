/*
 * An ordinary SDL2 program, which knows nothing of tact. It prints its controllers and presses, and
 * with an argument its text. Any other joystick it takes for a wheel, and pulls to one side.
 */
#include <SDL.h>
#include <stdio.h>

static SDL_bool pull_wheel(int index)
{
	SDL_Joystick *wheel = SDL_JoystickOpen(index);
	SDL_Haptic *motor = wheel ? SDL_HapticOpenFromJoystick(wheel) : NULL;
	SDL_HapticEffect pull = { .constant = { SDL_HAPTIC_CONSTANT,
						{ SDL_HAPTIC_CARTESIAN, { 1 } },
						SDL_HAPTIC_INFINITY,
						.level = 12000 } };

	if (!motor)
		return SDL_FALSE;
	printf("%s has %d axes\n", SDL_JoystickName(wheel), SDL_JoystickNumAxes(wheel));
	return SDL_HapticRunEffect(motor, SDL_HapticNewEffect(motor, &pull), 1) == 0;
}

int main(int argc, char **argv)
{
	setlinebuf(stdout);
	if (SDL_Init(SDL_INIT_GAMECONTROLLER | SDL_INIT_HAPTIC) < 0 ||
	    (argc > 1 && !SDL_CreateWindow(argv[1], 0, 0, 64, 64, 0)))
		return 1;
	for (int i = 0; i < SDL_NumJoysticks(); i++)
		if (!SDL_GameControllerOpen(i) && !pull_wheel(i))
			return 1;
	printf("%d controllers\n", SDL_NumJoysticks());
	for (SDL_Event event; SDL_WaitEvent(&event) && event.type != SDL_QUIT;) {
		if (event.type == SDL_CONTROLLERBUTTONDOWN)
			printf("%d:%s ", event.cbutton.which,
			       SDL_GameControllerGetStringForButton(event.cbutton.button));
		else if (event.type == SDL_CONTROLLERAXISMOTION && event.caxis.value > 30000)
			printf("%d:%s ", event.caxis.which,
			       SDL_GameControllerGetStringForAxis(event.caxis.axis));
		else if (event.type == SDL_JOYAXISMOTION &&
			 !SDL_IsGameController(event.jaxis.which))
			printf("axis%d=%d ", event.jaxis.axis, event.jaxis.value);
		else if (event.type == SDL_TEXTINPUT)
			fputs(event.text.text, stdout);
		fflush(stdout);
	}
	return 0;
}
