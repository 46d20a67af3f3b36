/*
 * The examples' screen: lines of text, drawn 60 times a second. Where the output is not a
 * terminal, each line is printed when it changes, and pictures are left out.
 */
#pragma once

#include <stdbool.h>

/* Sets the terminal up until the program exits. */
void terminal_open(void);

/* Each adds the next line of this frame. */
__attribute__((format(printf, 1, 2))) void terminal_line(const char *format, ...);
__attribute__((format(printf, 1, 2))) void terminal_picture(const char *format, ...);

/* Shows the lines and sleeps until the next frame. False after Ctrl+C or SIGTERM. */
bool terminal_present(void);
