#include "tactctl/run/rumble.h"

#include <linux/uinput.h>
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/util.h"

/* A rumble has a limited length, so one that goes on is renewed before that ends. */
#define RUMBLE_MS 60000
#define RENEW_US (RUMBLE_MS / 2 * US_PER_MS)

void motors_init(struct motors *motors)
{
	*motors = (struct motors){ .gain = 1, .wake_us = NEVER };
}

static void play(struct played_effect *played, uint32_t times, uint64_t now_us)
{
	const struct ff_replay *replay = &played->effect.replay;

	played->start_us = played->end_us = 0;
	if (!times)
		return;
	played->start_us = now_us + replay->delay * US_PER_MS;
	played->end_us =
		replay->length ? played->start_us + replay->length * US_PER_MS * times : NEVER;
}

/* As in the kernel's own drivers, changing an effect that is playing starts it again. */
static void upload(struct motors *motors, int uinput, uint32_t request, uint64_t now_us)
{
	struct uinput_ff_upload upload = { .request_id = request };

	if (ioctl(uinput, UI_BEGIN_FF_UPLOAD, &upload) < 0)
		return;

	if ((size_t)upload.effect.id < LENGTH(motors->effects)) {
		struct played_effect *played = &motors->effects[upload.effect.id];

		played->effect = upload.effect;
		play(played, played->end_us > now_us, now_us);
	}
	ioctl(uinput, UI_END_FF_UPLOAD, &upload);
}

/* The kernel has already stopped the effect. */
static void erase(int uinput, uint32_t request)
{
	struct uinput_ff_erase erase = { .request_id = request };

	if (ioctl(uinput, UI_BEGIN_FF_ERASE, &erase) == 0)
		ioctl(uinput, UI_END_FF_ERASE, &erase);
}

void motors_serve(struct motors *motors, int uinput, uint64_t now_us)
{
	for (struct input_event event; read(uinput, &event, sizeof(event)) == sizeof(event);) {
		uint32_t value = (uint32_t)event.value;

		if (event.type == EV_UINPUT && event.code == UI_FF_UPLOAD)
			upload(motors, uinput, value, now_us);
		else if (event.type == EV_UINPUT && event.code == UI_FF_ERASE)
			erase(uinput, value);
		else if (event.type == EV_FF && event.code == FF_GAIN)
			motors->gain = (float)MIN(value, UINT16_MAX) / UINT16_MAX;
		else if (event.type == EV_FF && event.code < LENGTH(motors->effects))
			play(&motors->effects[event.code], value, now_us);
	}
	motors->wake_us = 0;
}

/* A pad has no waveforms, so a periodic effect is both motors at its magnitude. */
static struct ff_rumble_effect as_rumble(const struct ff_effect *effect)
{
	uint16_t magnitude = (uint16_t)MIN(2 * abs(effect->u.periodic.magnitude), UINT16_MAX);

	return effect->type == FF_RUMBLE ? effect->u.rumble :
					   (struct ff_rumble_effect){ magnitude, magnitude };
}

void motors_update(struct motors *motors, struct tact *tact, uint32_t player, uint64_t now_us)
{
	bool was_on = motors->strong > 0 || motors->weak > 0;
	float strong = 0, weak = 0;

	motors->wake_us = NEVER;
	for (size_t i = 0; i < LENGTH(motors->effects); i++) {
		const struct played_effect *played = &motors->effects[i];

		if (played->start_us > now_us) {
			motors->wake_us = MIN(motors->wake_us, played->start_us);
		} else if (played->end_us > now_us) {
			strong += (float)as_rumble(&played->effect).strong_magnitude;
			weak += (float)as_rumble(&played->effect).weak_magnitude;
			motors->wake_us =
				MIN(motors->wake_us, MIN(played->end_us, now_us + RENEW_US));
		}
	}
	motors->strong = fminf(strong / UINT16_MAX, 1) * motors->gain;
	motors->weak = fminf(weak / UINT16_MAX, 1) * motors->gain;

	bool is_on = motors->strong > 0 || motors->weak > 0;

	if (is_on || was_on)
		tact_rumble_player(tact, player, motors->strong, motors->weak,
				   is_on ? RUMBLE_MS : 0);
}
