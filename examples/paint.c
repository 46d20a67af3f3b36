#include "paint.h"

#include <math.h>
#include <pango/pangocairo.h>
#include <stdlib.h>

cairo_matrix_t paint_stage(cairo_surface_t *canvas)
{
	double width = cairo_image_surface_get_width(canvas);
	double height = cairo_image_surface_get_height(canvas);
	double scale = fmin(width / STAGE_WIDTH, height / STAGE_HEIGHT);

	return (cairo_matrix_t){
		.xx = scale,
		.yy = scale,
		.x0 = (width - scale * STAGE_WIDTH) / 2,
		.y0 = (height - scale * STAGE_HEIGHT) / 2,
	};
}

cairo_surface_t *paint_sky(cairo_surface_t *canvas)
{
	int width = cairo_image_surface_get_width(canvas);
	int height = cairo_image_surface_get_height(canvas);
	cairo_surface_t *sky = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
	cairo_pattern_t *dusk = cairo_pattern_create_linear(0, 0, 0, height);
	cairo_t *cr = cairo_create(sky);
	unsigned short seed[3] = { 1, 2, 3 };

	cairo_pattern_add_color_stop_rgb(dusk, 0, 0.02, 0.03, 0.10);
	cairo_pattern_add_color_stop_rgb(dusk, 0.6, 0.07, 0.06, 0.22);
	cairo_pattern_add_color_stop_rgb(dusk, 1, 0.22, 0.08, 0.32);
	cairo_set_source(cr, dusk);
	cairo_paint(cr);
	for (int i = 0; i < 260; i++) {
		double x = erand48(seed) * width, y = erand48(seed) * height, near = erand48(seed);

		paint_colour(cr, WHITE, 0.15 + 0.6 * near * near);
		cairo_arc(cr, x, y, (0.7 + near) * height / STAGE_HEIGHT, 0, 2 * M_PI);
		cairo_fill(cr);
	}
	for (int haze = 4; haze >= 0; haze--) {
		paint_colour(cr, haze ? 0x9a6bff : 0x0d0b26, haze ? 0.09 : 1);
		cairo_arc(cr, width / 2.0, height * 0.86 + width * 1.2,
			  width * 1.2 + haze * haze * 2, 0, 2 * M_PI);
		cairo_fill(cr);
	}
	cairo_pattern_destroy(dusk);
	cairo_destroy(cr);
	return sky;
}

cairo_t *paint_begin(cairo_surface_t *canvas, cairo_surface_t *sky)
{
	cairo_matrix_t stage = paint_stage(canvas);
	cairo_t *cr = cairo_create(canvas);

	cairo_set_source_surface(cr, sky, 0, 0);
	cairo_paint(cr);
	cairo_set_matrix(cr, &stage);
	cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
	cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
	return cr;
}

void paint_colour(cairo_t *cr, uint32_t colour, double alpha)
{
	cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
			      (colour & 255) / 255.0, alpha);
}

void paint_box(cairo_t *cr, struct tact_rect box, uint32_t fill, uint32_t edge)
{
	const double radius = 14;

	cairo_new_path(cr);
	for (int corner = 0; corner < 4; corner++)
		cairo_arc(cr, box.x + (corner == 0 || corner == 3 ? box.width - radius : radius),
			  box.y + (corner < 2 ? box.height - radius : radius), radius,
			  corner * M_PI / 2, (corner + 1) * M_PI / 2);
	cairo_close_path(cr);
	paint_colour(cr, fill, 1);
	cairo_fill_preserve(cr);
	paint_colour(cr, edge, 1);
	cairo_set_line_width(cr, 2);
	cairo_stroke(cr);
}

void paint_text(cairo_t *cr, double x, double y, enum align align, double size, uint32_t colour,
		const char *format, ...)
{
	PangoFontDescription *font = pango_font_description_from_string("DejaVu Sans, Sans Bold");
	PangoLayout *layout = pango_cairo_create_layout(cr);
	int width, height;
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
	pango_layout_set_font_description(layout, font);
	pango_layout_set_text(layout, text, -1);
	pango_layout_get_pixel_size(layout, &width, &height);
	paint_colour(cr, colour, 1);
	cairo_move_to(cr, x - width * (int)align / 2.0, y - height / 2.0);
	pango_cairo_show_layout(cr, layout);
	cairo_new_path(cr);
	g_object_unref(layout);
	pango_font_description_free(font);
}
