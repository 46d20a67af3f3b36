#include "daemon/evdev/decode/decoders.h"

extern const struct decoder sensors_decoder, switches_decoder, pen_decoder, touch_decoder,
	position_decoder, relative_decoder, controls_decoder;

/* Buttons come last, so that a press happens where its report leaves the pointer. */
static const struct decoder *const table[] = {
	&sensors_decoder,  &switches_decoder, &pen_decoder,	 &touch_decoder,
	&position_decoder, &relative_decoder, &controls_decoder,
};

struct decoders {
	struct decoder_source source;
	void *states[LENGTH(table)]; /* NULL for one that does not apply */
};

struct decoders *decoders_create(const struct decoder_source *source)
{
	struct decoders *decoders = calloc(1, sizeof(*decoders));

	if (!decoders)
		return NULL;
	decoders->source = *source;
	for (size_t i = 0; i < LENGTH(table); i++) {
		void *state = calloc(1, table[i]->state_size);

		if (!state) {
			decoders_destroy(decoders);
			return NULL;
		}
		if (table[i]->probe(state, &decoders->source))
			decoders->states[i] = state;
		else
			free(state);
	}
	return decoders;
}

void decoders_destroy(struct decoders *decoders)
{
	for (size_t i = 0; decoders && i < LENGTH(table); i++) {
		if (decoders->states[i] && table[i]->destroy)
			table[i]->destroy(decoders->states[i]);
		free(decoders->states[i]);
	}
	free(decoders);
}

static void decode_event(struct decoders *decoders, struct input_event event, struct report *report)
{
	for (size_t i = 0; i < LENGTH(table); i++)
		if (decoders->states[i] && table[i]->event(decoders->states[i], &event, report))
			return;
}

void decoders_run(struct decoders *decoders, const struct input_event *events, size_t count,
		  struct report *report)
{
	for (size_t i = 0; i < count; i++)
		decode_event(decoders, events[i], report);
	for (size_t i = 0; i < LENGTH(table); i++)
		if (decoders->states[i])
			table[i]->end_report(decoders->states[i], report);
	report_end(report);
}
