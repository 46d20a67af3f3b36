/* A screen on DRM/KMS that cairo draws on, and that gives way to other virtual terminals. */
#pragma once

#include <cairo.h>
#include <stdbool.h>
#include <stdint.h>
#include <tact.h>

struct display;

/* Takes the first connected screen. NULL, after a message, if it cannot. */
struct display *display_open(void);
void display_close(struct display *display);

/* What to draw on; its size is the screen's. It keeps its picture from one frame to the next. */
cairo_surface_t *display_canvas(const struct display *display);

/* Whether a frame can be presented: the terminal is in front, and the last flip is done. */
bool display_ready(const struct display *display);
void display_present(struct display *display);

/* Whether the screen has yet to get a picture, at the start or after a terminal switch. */
bool display_exposed(const struct display *display);

/* Sleeps until a flip, a terminal switch or input. False on SIGINT, SIGTERM or a lost screen. */
bool display_wait(struct display *display, struct tact *input);
