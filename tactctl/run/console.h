/*
 * The kernel gives every keyboard's keys to the virtual terminal in front, and a grab would hide
 * them from the program too. So that terminal's keyboard is switched off for the moment of each
 * write, within which the kernel handles the keys. At all other times its mode is untouched. A
 * terminal that stayed switched off would be dead if run were killed, and would ignore the
 * Ctrl+Alt+Fn that an unprivileged tactd types into it.
 */
#pragma once

#include <linux/input.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct console {
	int fd; /* -1 if this process may change no virtual terminal */
	uint32_t vt;
	int keyboard_mode, display_mode; /* as last saved */
};

/* Finds the process's own terminal or else, with the privilege, the one in front. Saves its modes. */
void console_open(struct console *console);

bool console_is_in_front(const struct console *console);
void console_wait_for_front(const struct console *console);

/*
 * Writes a keyboard's events so that no console hears a press. If another terminal is in front, it turns
 * presses into releases and returns false.
 */
bool console_write_unheard(const struct console *console, int keyboard, struct input_event *events,
			   size_t count);

/* A killed program leaves its modes set, so run has to undo them. */
bool console_save_modes(struct console *console);
bool console_restore_modes(const struct console *console);

/* Restores the modes even after a hang-up, for which it starts a session. Call it last of all. */
void console_finish(struct console *console);
