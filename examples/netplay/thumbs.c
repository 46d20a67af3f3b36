#include "thumbs.h"

#include <stdlib.h>

#define JITTER 0.02

bool thumbs_init(struct thumbs *thumbs, const struct tact_map *map, unsigned short seed)
{
	*thumbs = (struct thumbs){ .input = tact_local_create(NULL), .seed = { 2, 0, seed } };
	if (!thumbs->input)
		return false;
	thumbs->pad = tact_virtual_add(thumbs->input, TACT_DEVICE_PAD, NULL);
	thumbs->context = tact_attach(thumbs->input, map, NULL);
	return true;
}

void thumbs_finish(struct thumbs *thumbs)
{
	tact_disconnect(thumbs->input);
}

static float random_within(struct thumbs *thumbs, double limit)
{
	return (float)((2 * erand48(thumbs->seed) - 1) * limit);
}

struct tact_command thumbs_play(struct thumbs *thumbs)
{
	if (erand48(thumbs->seed) < 0.03)
		thumbs->stick = random_within(thumbs, 0.95);
	tact_virtual_control(thumbs->input, thumbs->pad, TACT_PAD_LEFT_X,
			     thumbs->stick + random_within(thumbs, JITTER));
	if (erand48(thumbs->seed) < 0.03) {
		tact_virtual_control(thumbs->input, thumbs->pad, TACT_PAD_SOUTH, 1);
		tact_virtual_control(thumbs->input, thumbs->pad, TACT_PAD_SOUTH, 0);
		thumbs->jumps++;
	}
	tact_local_advance(thumbs->input, TICK_MS * UINT64_C(1000));
	tact_update(thumbs->input);
	tact_begin_tick(thumbs->input);
	return tact_command(thumbs->input, thumbs->context);
}
