#include "sdl/keyboard.h"

#include <linux/input-event-codes.h>

#include "sdl/api.h"

/* ---- SDL's scancodes ---- */

#define AS(sdl, code) [SDL_SCANCODE_##sdl] = KEY_##code
#define SAME(name) [SDL_SCANCODE_##name] = KEY_##name

/* clang-format off */
static const uint16_t scancode_controls[SDL_SCANCODE_COUNT] = {
	SAME(A), SAME(B), SAME(C), SAME(D), SAME(E), SAME(F), SAME(G), SAME(H), SAME(I), SAME(J),
	SAME(K), SAME(L), SAME(M), SAME(N), SAME(O), SAME(P), SAME(Q), SAME(R), SAME(S), SAME(T),
	SAME(U), SAME(V), SAME(W), SAME(X), SAME(Y), SAME(Z), SAME(1), SAME(2), SAME(3), SAME(4),
	SAME(5), SAME(6), SAME(7), SAME(8), SAME(9), SAME(0), SAME(SPACE), SAME(TAB),
	SAME(BACKSPACE), SAME(MINUS), SAME(BACKSLASH), SAME(SEMICOLON), SAME(APOSTROPHE),
	SAME(GRAVE), SAME(COMMA), SAME(SLASH), AS(RETURN, ENTER), AS(ESCAPE, ESC),
	AS(EQUALS, EQUAL), AS(LEFTBRACKET, LEFTBRACE), AS(RIGHTBRACKET, RIGHTBRACE),
	AS(PERIOD, DOT), AS(NONUSHASH, BACKSLASH), AS(NONUSBACKSLASH, 102ND),

	SAME(CAPSLOCK), SAME(SCROLLLOCK), AS(NUMLOCKCLEAR, NUMLOCK), AS(LCTRL, LEFTCTRL),
	AS(LSHIFT, LEFTSHIFT), AS(LALT, LEFTALT), AS(LGUI, LEFTMETA), AS(RCTRL, RIGHTCTRL),
	AS(RSHIFT, RIGHTSHIFT), AS(RALT, RIGHTALT), AS(RGUI, RIGHTMETA), AS(MODE, RIGHTALT),
	AS(APPLICATION, COMPOSE),

	SAME(F1), SAME(F2), SAME(F3), SAME(F4), SAME(F5), SAME(F6), SAME(F7), SAME(F8), SAME(F9),
	SAME(F10), SAME(F11), SAME(F12), SAME(F13), SAME(F14), SAME(F15), SAME(F16), SAME(F17),
	SAME(F18), SAME(F19), SAME(F20), SAME(F21), SAME(F22), SAME(F23), SAME(F24), SAME(PAUSE),
	SAME(INSERT), SAME(DELETE), SAME(HOME), SAME(END), SAME(PAGEUP), SAME(PAGEDOWN),
	SAME(LEFT), SAME(RIGHT), SAME(UP), SAME(DOWN), AS(PRINTSCREEN, SYSRQ), AS(SYSREQ, SYSRQ),

	AS(KP_0, KP0), AS(KP_1, KP1), AS(KP_2, KP2), AS(KP_3, KP3), AS(KP_4, KP4), AS(KP_5, KP5),
	AS(KP_6, KP6), AS(KP_7, KP7), AS(KP_8, KP8), AS(KP_9, KP9), AS(KP_DIVIDE, KPSLASH),
	AS(KP_MULTIPLY, KPASTERISK), AS(KP_MINUS, KPMINUS), AS(KP_PLUS, KPPLUS),
	AS(KP_ENTER, KPENTER), AS(KP_PERIOD, KPDOT), AS(KP_EQUALS, KPEQUAL), AS(KP_COMMA, KPCOMMA),
	AS(KP_LEFTPAREN, KPLEFTPAREN), AS(KP_RIGHTPAREN, KPRIGHTPAREN),
	AS(KP_PLUSMINUS, KPPLUSMINUS),

	AS(INTERNATIONAL1, RO), AS(INTERNATIONAL2, KATAKANAHIRAGANA), AS(INTERNATIONAL3, YEN),
	AS(INTERNATIONAL4, HENKAN), AS(INTERNATIONAL5, MUHENKAN), AS(INTERNATIONAL6, KPJPCOMMA),
	AS(LANG1, HANGEUL), AS(LANG2, HANJA), AS(LANG3, KATAKANA), AS(LANG4, HIRAGANA),
	AS(LANG5, ZENKAKUHANKAKU),

	SAME(POWER), SAME(SLEEP), SAME(HELP), SAME(MENU), SAME(SELECT), SAME(STOP), SAME(AGAIN),
	SAME(UNDO), SAME(CUT), SAME(COPY), SAME(PASTE), SAME(FIND), SAME(MUTE), SAME(VOLUMEUP),
	SAME(VOLUMEDOWN), SAME(ALTERASE), SAME(CANCEL), SAME(CLEAR), AS(EXECUTE, OPEN),
	AS(AC_SEARCH, SEARCH), AS(AC_HOME, HOMEPAGE), AS(AC_BACK, BACK), AS(AC_FORWARD, FORWARD),
	AS(AC_STOP, STOP), AS(AC_REFRESH, REFRESH), AS(AC_BOOKMARKS, BOOKMARKS),
	AS(CALL, PICKUP_PHONE), AS(ENDCALL, HANGUP_PHONE),

#if SDL_API == 3
	AS(WAKE, WAKEUP), AS(CHANNEL_INCREMENT, CHANNELUP), AS(CHANNEL_DECREMENT, CHANNELDOWN),
	AS(MEDIA_PLAY, PLAY), AS(MEDIA_PAUSE, PAUSECD), AS(MEDIA_RECORD, RECORD),
	AS(MEDIA_FAST_FORWARD, FASTFORWARD), AS(MEDIA_REWIND, REWIND),
	AS(MEDIA_NEXT_TRACK, NEXTSONG), AS(MEDIA_PREVIOUS_TRACK, PREVIOUSSONG),
	AS(MEDIA_STOP, STOPCD), AS(MEDIA_EJECT, EJECTCD), AS(MEDIA_PLAY_PAUSE, PLAYPAUSE),
	AS(MEDIA_SELECT, MEDIA), AS(AC_NEW, NEW), AS(AC_OPEN, OPEN), AS(AC_CLOSE, CLOSE),
	AS(AC_EXIT, EXIT), AS(AC_SAVE, SAVE), AS(AC_PRINT, PRINT), AS(AC_PROPERTIES, PROPS),
#else
	SAME(WWW), SAME(MAIL), SAME(COMPUTER), SAME(BRIGHTNESSDOWN), SAME(BRIGHTNESSUP),
	SAME(KBDILLUMTOGGLE), SAME(KBDILLUMDOWN), SAME(KBDILLUMUP), AS(AUDIONEXT, NEXTSONG),
	AS(AUDIOPREV, PREVIOUSSONG), AS(AUDIOSTOP, STOPCD), AS(AUDIOPLAY, PLAYPAUSE),
	AS(AUDIOMUTE, MUTE), AS(AUDIOREWIND, REWIND), AS(AUDIOFASTFORWARD, FASTFORWARD),
	AS(MEDIASELECT, MEDIA), AS(CALCULATOR, CALC), AS(DISPLAYSWITCH, SWITCHVIDEOMODE),
	AS(EJECT, EJECTCD), AS(APP1, PROG1), AS(APP2, PROG2),
#endif
};
/* clang-format on */

/* Returns the KEY_* code at this position, or 0 for a key that Linux does not have. */
static uint32_t scancode_control(SDL_Scancode scancode)
{
	return (size_t)scancode < LENGTH(scancode_controls) ? scancode_controls[scancode] : 0;
}

/* ---- Keys and text ---- */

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

void keyboard_type_key(struct keyboard *keyboard, const SDL_Event *event)
{
	uint32_t character = (uint32_t)sdl_character_of(event);
	char text[8];

	if (keyboard->in_shortcut || event->key.repeat || character & SDLK_SCANCODE_MASK)
		return;
	tact_to_utf8(&character, 1, text, sizeof(text));
	if (character >= ' ' && character != SDLK_DELETE)
		tact_virtual_text(keyboard->clock->tact, keyboard->device, text);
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
