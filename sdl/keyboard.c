#include "sdl/keyboard.h"

#include "sdl/scancodes.h"

/* Right Alt is left out, since SDL reports AltGr as that. */
#define SHORTCUT_MODIFIERS (SDL_KMOD_CTRL | SDL_KMOD_LALT | SDL_KMOD_GUI)

void keyboard_init(struct keyboard *keyboard, struct host_clock *clock)
{
	struct tact_virtual_options options = { "SDL keyboard", .flags = TACT_VIRTUAL_OWN_TEXT };

	keyboard->clock = clock;
	keyboard->device = tact_virtual_add(clock->tact, TACT_DEVICE_KEYBOARD, &options);
}

void keyboard_flush(struct keyboard *keyboard)
{
	for (size_t i = 0; i < keyboard->release_count; i++) {
		host_clock_advance(keyboard->clock, keyboard->releases[i].time_us);
		tact_virtual_control(keyboard->clock->tact, keyboard->device,
				     keyboard->releases[i].control, 0);
	}
	keyboard->release_count = 0;
}

void keyboard_take_release(struct keyboard *keyboard, const SDL_Event *event)
{
	uint32_t control = scancode_control(KEY_SCANCODE(event));

	keyboard->in_shortcut = KEY_MODIFIERS(event) & SHORTCUT_MODIFIERS;
	if (!control)
		return;
	if (keyboard->release_count == LENGTH(keyboard->releases))
		keyboard_flush(keyboard);
	keyboard->releases[keyboard->release_count].control = control;
	keyboard->releases[keyboard->release_count++].time_us =
		host_clock_time_of(keyboard->clock, event);
}

void keyboard_take_press(struct keyboard *keyboard, const SDL_Event *event)
{
	uint32_t control = scancode_control(KEY_SCANCODE(event));

	keyboard->in_shortcut = KEY_MODIFIERS(event) & SHORTCUT_MODIFIERS;
	if (control && !event->key.repeat)
		tact_virtual_control(keyboard->clock->tact, keyboard->device, control, 1);
}

/* X11 gives the letter of Alt+A as text, which tactd does not. */
void keyboard_take_text(struct keyboard *keyboard, const SDL_Event *event)
{
	if (!keyboard->in_shortcut)
		tact_virtual_text(keyboard->clock->tact, keyboard->device, event->text.text);
}

void keyboard_set_text_input(struct keyboard *keyboard, UNUSED SDL_Window *window, bool on)
{
	if (on == keyboard->text_started)
		return;
	keyboard->text_started = on;
	if (on)
		SDL_StartTextInput(window);
	else
		SDL_StopTextInput(window);
}
