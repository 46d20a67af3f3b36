#include "tactctl/table.h"

#include <wchar.h>

#include "common/utf8.h"

#define MAX_COLUMNS 16

/* Row 0 is the heading. */
static const char *cell(const struct column *column, json_object *rows, size_t row)
{
	if (row == 0)
		return column->heading;

	const char *text = json_text(json_object_array_get_idx(rows, row - 1), column->key);

	return *text ? text : "-";
}

/* How many bytes of the text fit the column, and in *width how many cells they fill. */
static int fit(const struct column *column, const char *text, int *width)
{
	const char *end = text;

	*width = 0;
	for (const char *next = text; *next; end = next) {
		int cells = abs(wcwidth((wchar_t)utf8_next(&next)));

		if (column->max_width && *width + cells > column->max_width)
			break;
		*width += cells;
	}
	return (int)(end - text);
}

void table_print(FILE *out, const char *before, const struct column *columns, json_object *rows)
{
	int widths[MAX_COLUMNS] = { 0 }, width;

	if (!json_length(rows))
		return;
	fputs(before, out);
	for (size_t row = 0; row <= json_length(rows); row++) {
		for (size_t i = 0; columns[i].key; i++) {
			fit(&columns[i], cell(&columns[i], rows, row), &width);
			widths[i] = MAX(widths[i], width);
		}
	}
	for (size_t row = 0; row <= json_length(rows); row++) {
		for (size_t i = 0; columns[i].key; i++) {
			const char *text = cell(&columns[i], rows, row);
			int bytes = fit(&columns[i], text, &width);

			fprintf(out, "%.*s%*s", bytes, text,
				columns[i + 1].key ? widths[i] - width + 2 : 0, "");
		}
		fputc('\n', out);
	}
}
