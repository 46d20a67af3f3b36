/* Drawing on a stage of a fixed size, whatever the screen's. Colours are 0xRRGGBB. */
#pragma once

#include <cairo.h>
#include <tact.h>

#define STAGE_WIDTH 1280
#define STAGE_HEIGHT 800

#define WHITE 0xf2f4ff
#define GREY 0x8f98c0
#define GOLD 0xffd75e
#define CYAN 0x3ee0ff
#define PINK 0xff5c9e
#define PANEL 0x161a3c

enum align { LEFT, CENTRE, RIGHT };

/* From the stage to the middle of this surface's pixels. */
cairo_matrix_t paint_stage(cairo_surface_t *canvas);

/* A night sky to start each frame from, as large as the canvas. */
cairo_surface_t *paint_sky(cairo_surface_t *canvas);

/* Covers the canvas with the sky, and returns a context in the stage's units, to destroy. */
cairo_t *paint_begin(cairo_surface_t *canvas, cairo_surface_t *sky);

void paint_colour(cairo_t *cr, uint32_t colour, double alpha);
void paint_box(cairo_t *cr, struct tact_rect box, uint32_t fill, uint32_t edge);

/* One line, whose middle is at the height y. */
__attribute__((format(printf, 7, 8))) void paint_text(cairo_t *cr, double x, double y,
						      enum align align, double size,
						      uint32_t colour, const char *format, ...);
