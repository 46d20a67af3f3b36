#include "libclient/base/error.h"

#include <errno.h>
#include <tact.h>

#include "common/utf8.h"

int fail(int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format((char *)tact_error(), MESSAGE_SIZE, format, arguments);
	va_end(arguments);
	errno = -code; /* for the Python package, where a call returns only NULL or an id of 0 */
	return code;
}

#define FIRST_CAPACITY ((size_t)32 * 1024)
#define MAX_CAPACITY ((size_t)1024 * 1024)

bool warnings_init(struct warnings *warnings)
{
	warnings->capacity = FIRST_CAPACITY;
	warnings->texts = malloc(warnings->capacity);
	return warnings->texts;
}

void warnings_finish(struct warnings *warnings)
{
	free(warnings->texts);
}

void warnings_make_room(struct warnings *warnings)
{
	if (warnings->size < warnings->capacity / 2 || warnings->capacity >= MAX_CAPACITY)
		return;

	char *texts = realloc(warnings->texts, 2 * warnings->capacity);

	if (texts) {
		warnings->texts = texts;
		warnings->capacity *= 2;
	}
}

void warnings_add(struct warnings *warnings, const char *format, ...)
{
	char *text = warnings->texts + warnings->size;
	va_list arguments;

	if (warnings->capacity - warnings->size < MESSAGE_SIZE)
		return;
	va_start(arguments, format);
	utf8_format(text, MESSAGE_SIZE, format, arguments);
	va_end(arguments);
	warnings->size += strlen(text) + 1;
}

void warnings_add_mistakes(struct warnings *warnings, uint32_t mistakes)
{
	static const char *const texts[MISTAKE_COUNT] = {
		[MISTAKE_OTHER_MAP] =
			"a command was read with a map that is not its own, so it read as idle; use "
			"the map that its context has, or give the context this one with tact_remap()",
		[MISTAKE_NARROW_COMMAND] =
			"a struct tact_command has only the first 32 actions of a wide map, so the "
			"rest read as idle; use tact_wide_get() and tact_wide_action()",
		[MISTAKE_NO_TICK_RATE] =
			"tact_next_tick() gives no ticks, since there is no tick "
			"rate; call tact_set_tick_rate(), or use tact_begin_tick()",
		[MISTAKE_NO_TICK] =
			"a command is idle until a tick begins; call tact_set_tick_rate() "
			"and tact_next_tick(), or else tact_begin_tick()",
		[MISTAKE_NO_EDGES] =
			"tact_next_edge() finds no edges, since they are not captured; "
			"call tact_capture() with TACT_CAPTURE_EDGES",
		[MISTAKE_OTHER_PROMPT] =
			"a prompt was asked for an action that its context does not "
			"have; give the context that map with tact_remap()",
		[MISTAKE_OTHER_PLAYBACK] =
			"the recording has input for an action that its context does not have, "
			"which is left out; attach the same contexts, in the same order, as "
			"the game that made it",
	};

	for (size_t i = 0; i < MISTAKE_COUNT; i++)
		if ((mistakes & ~warnings->mistakes) >> i & 1)
			warnings_add(warnings, "%s", texts[i]);
	warnings->mistakes |= mistakes;
}

const char *warnings_take(struct warnings *warnings)
{
	if (!warnings->size)
		return NULL;

	size_t size = strlen(warnings->texts) + 1;

	memcpy(warnings->taken, warnings->texts, size);
	warnings->size -= size;
	memmove(warnings->texts, warnings->texts + size, warnings->size);
	return warnings->taken;
}
