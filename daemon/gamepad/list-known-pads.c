/* Runs during the build. It prints the mappings that this machine's SDL2 knows, as rows of C. */
#include <SDL.h>
#include <stdio.h>

#define GUID_DIGITS 32

static void print_row(const char *line)
{
	printf("{ \"%.*s\", \"", GUID_DIGITS, line);
	for (; *line; line++)
		printf(SDL_isalnum(*line) || strchr(" ,:.+-~", *line) ? "%c" : "\\%03o",
		       (unsigned char)*line);
	puts("\" },");
}

int main(void)
{
	/* The builder's own mappings and pads do not belong in the list. */
	unsetenv("SDL_GAMECONTROLLERCONFIG");
	unsetenv("SDL_GAMECONTROLLERCONFIG_FILE");
	SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
	if (SDL_Init(SDL_INIT_GAMECONTROLLER) < 0) {
		fprintf(stderr, "cannot list SDL's pads: %s\n", SDL_GetError());
		return 1;
	}
	for (int i = 0; i < SDL_GameControllerNumMappings(); i++) {
		char *line = SDL_GameControllerMappingForIndex(i);

		if (line && strspn(line, "0123456789abcdef") == GUID_DIGITS)
			print_row(line);
		SDL_free(line);
	}
	SDL_Quit();
	return 0;
}
