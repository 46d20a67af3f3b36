/*
 * The kernel gives every keyboard's keys to the virtual terminal in front, and a grab would hide
 * them from the program too. So that terminal's keyboard is switched off for the moment of each
 * write, within which the kernel handles the keys. At all other times its mode is untouched, so it
 * works as usual whatever happens to run or to tactd.
 */
#pragma once

#include <linux/input.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct console {
	int fd; /* -1 if this process may change no virtual terminal */
	uint32_t vt;
	int keyboard_mode, display_mode; /* when it was opened */
};

/* Finds the process's own virtual terminal or else, with the privilege, the one in front. */
void console_open(struct console *console);

/* Writes a keyboard's events so that no console hears a press. It may turn presses into releases. */
void console_write_unheard(const struct console *console, int keyboard, struct input_event *events,
			   size_t count);

/* Undoes what a killed program left set, and discards what is unread. Call it last of all. */
void console_restore(const struct console *console);

void console_close(struct console *console);
