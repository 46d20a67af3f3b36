/* The examples' display for a machine with no screen. It is never ready for a picture. */
#include <stdlib.h>

#include "common/util.h"
#include "examples/display.h"

struct display {
	cairo_surface_t *canvas;
};

struct display *display_open(void)
{
	struct display *display = malloc(sizeof(*display));

	if (display)
		display->canvas = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 16, 10);
	return display;
}

void display_close(struct display *display)
{
	if (display)
		cairo_surface_destroy(display->canvas);
	free(display);
}

cairo_surface_t *display_canvas(const struct display *display)
{
	return display->canvas;
}

bool display_ready(UNUSED const struct display *display)
{
	return false;
}

void display_present(UNUSED struct display *display)
{
}

bool display_exposed(UNUSED const struct display *display)
{
	return true;
}

bool display_wait(UNUSED struct display *display, struct tact *input)
{
	return tact_wait(input, -1) >= 0;
}
