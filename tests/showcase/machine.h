/* A guest with systemd, seen from outside: its emulated keyboard, tablet and screen. */
#pragma once

#include <stdbool.h>

#include "tests/support/test.h"

#define SCREEN_WIDTH 1280
#define SCREEN_HEIGHT 800

/* "display" is QEMU's name of a device. */
void machine_boot(const char *display);
int machine_halt(void **state);

/* Bash commands, as root. One must succeed; the other goes on, and prints for machine_expect(). */
void machine_run(const char *command);
void machine_start(const char *command);

/* Waits for the guest to print this, and returns all that it printed since the last wait. */
const char *machine_expect(const char *text);

/* QEMU's names of keys, between spaces: "+ctrl" presses, "-ctrl" releases, and "spc" taps. */
void machine_keys(const char *keys);
void machine_click(int x, int y);

/* Waits until the number of pixels of a colour, in a square around a point, is in the range. */
void machine_await_pixels(uint32_t colour, int x, int y, int radius, long least, long most);

/* Saves the screen as NAME.png beside the test program. */
void machine_screenshot(const char *name);
