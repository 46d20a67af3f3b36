/* Makes rows of the samples that python.py prints. */
#include <stdio.h>

#include "tests/bench/row.h"

#define PRESSED "pygame's get_pressed()"
#define EVENTS "pygame's event.get()"

static struct row rows[] = {
	{ "python_frame", "us", PRESSED, 1, .note = "frame.held() for 4 players with 30 actions." },
	{ "python_frame_large", "us", PRESSED, 1, .note = "With 240 actions." },
	{ "python_command", "us", PRESSED, 1.5, .note = "command() and its held() for the same." },
	{ "python_command_large", "us", PRESSED, 1.5, .note = "With 240 actions." },
	{ "python_records", "us", EVENTS, 1.5, .note = "update() and records(), for 16 motions." },
	{ "python_records_large", "us", EVENTS, 1.5, .note = "For 160." },
	{ "python_host", "us", "pygame's own event loop",
	  .note = "A frame with 16 motions through tact.pygame, with no daemon." },
	{ "python_host_large", "us", "pygame's own event loop", .note = "With 160." },
	{ "python_host_keys", "us", "pygame's own event loop", .note = "With one tap of a key." },
	{ "python_host_keys_large", "us", "pygame's own event loop", .note = "With ten." },
};

int main(UNUSED int argc, char **argv)
{
	char line[128], *end;

	rows_init(argv);
	while (fgets(line, sizeof(line), stdin) && (end = strchr(line, ' '))) {
		*end++ = '\0';
		for (struct row *row = rows; row < rows + LENGTH(rows); row++) {
			if (strcmp(row->name, line) != 0)
				continue;
			samples_add(&row->tact, strtod(end, &end));
			samples_add(&row->baseline, strtod(end, &end));
		}
	}
	for (size_t i = 0; i < LENGTH(rows); i++)
		row_print(&rows[i]);
}
