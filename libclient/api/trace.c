/*
 * "tactctl trace" follows a press as far as the program. The daemon knows no action's name, nor what
 * a program does with its input, so the seat holder says so for as long as somebody traces.
 */
#include <stdarg.h>
#include <stdio.h>

#include "libclient/api/connection.h"

/* So that a busy frame costs a game only a few system calls. */
#define MAX_TOLD_PRESSES 8

int connection_start_trace(struct tact *tact, struct trace_sink tracer)
{
	struct request request = { .type = REQUEST_TRACE };

	tact->tracer = tracer;
	return connection_send(tact, &request, sizeof(request));
}

void connection_tell(struct tact *tact, uint32_t control, const char *format, ...)
{
	if (!tact->is_traced)
		return;

	struct request_tell tell = { { .type = REQUEST_TELL }, .control = control };
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(tell.text, sizeof(tell.text), format, arguments);
	va_end(arguments);
	connection_send(tact, &tell.header, sizeof(tell));
}

void connection_tell_presses(struct tact *tact)
{
	size_t told = 0;

	LIST_FOR_EACH(const struct frame_context, context, &tact->frame.contexts, link) {
		for (size_t i = 0; i < context->action_count && told < MAX_TOLD_PRESSES; i++) {
			const char *name = context->table->names.list[i];

			if (!context->actions[i].presses)
				continue;
			told++;
			if (context->player)
				connection_tell(tact, control_from_name(name),
						"has read a press of player %u's action \"%s\"",
						context->player, name);
			else
				connection_tell(tact, control_from_name(name),
						"has read a press of the action \"%s\"", name);
		}
	}
}
