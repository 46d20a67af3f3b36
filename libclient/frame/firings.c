/* The public calls that read what reserved chords did in a frame. */
#include "libclient/frame/frame.h"

uint32_t tact_reserved(const struct tact_frame *frame, tact_lease reservation)
{
	for (size_t i = 0; i < frame->fired_count; i++)
		if (frame->fired[i].id == reservation.id)
			return frame->fired[i].count;
	return 0;
}

const struct tact_firing *tact_reserved_firing(const struct tact_frame *frame, size_t index)
{
	return index < frame->firing_count ? &frame->firings[index] : NULL;
}

bool tact_reserved_gap(const struct tact_frame *frame, uint64_t *from_us, uint64_t *until_us)
{
	*from_us = frame->gap.start_us;
	*until_us = frame->gap.end_us;
	return frame->gap.end_us;
}
