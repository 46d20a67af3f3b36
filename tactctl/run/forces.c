#include "tactctl/run/forces.h"

#include <errno.h>
#include <linux/uinput.h>
#include <math.h>
#include <sys/ioctl.h>

#include "protocol/request.h"

/* A rumble has a limited length, so one that goes on is renewed before that ends. */
#define RUMBLE_MS 60000
#define RENEW_US (RUMBLE_MS / 2 * US_PER_MS)

/* How often a ramp or an envelope is stepped, and a request that found no room is tried again. */
#define STEP_US (10 * US_PER_MS)

/* ---- What the program asks for ---- */

static const uint16_t force_codes[] = {
	[TACT_FORCE_CONSTANT] = FF_CONSTANT, [TACT_FORCE_SPRING] = FF_SPRING,
	[TACT_FORCE_DAMPER] = FF_DAMPER,     [TACT_FORCE_SINE] = FF_SINE,
	[TACT_FORCE_SQUARE] = FF_SQUARE,     [TACT_FORCE_TRIANGLE] = FF_TRIANGLE,
	[TACT_FORCE_SAW_UP] = FF_SAW_UP,     [TACT_FORCE_SAW_DOWN] = FF_SAW_DOWN,
};

void forces_describe(struct libevdev *evdev, const struct real_device *joystick)
{
	const uint32_t pad_waves =
		1U << TACT_FORCE_SINE | 1U << TACT_FORCE_SQUARE | 1U << TACT_FORCE_TRIANGLE;
	uint32_t types = joystick ? joystick->forces : pad_waves;
	uint32_t flags = joystick ? joystick->flags : TACT_DEVICE_RUMBLES;
	const struct {
		uint16_t code;
		bool is_there;
	} others[] = {
		{ FF_RUMBLE, flags & TACT_DEVICE_RUMBLES },
		{ FF_PERIODIC, types >> TACT_FORCE_SINE },
		{ FF_RAMP, types >> TACT_FORCE_CONSTANT & 1 },
		{ FF_AUTOCENTER, flags & TACT_DEVICE_AUTOCENTRES },
		{ FF_GAIN, types || flags & TACT_DEVICE_RUMBLES },
	};

	for (uint32_t type = TACT_FORCE_CONSTANT; type < LENGTH(force_codes); type++)
		if (types >> type & 1)
			libevdev_enable_event_code(evdev, EV_FF, force_codes[type], NULL);
	for (size_t i = 0; i < LENGTH(others); i++)
		if (others[i].is_there)
			libevdev_enable_event_code(evdev, EV_FF, others[i].code, NULL);
}

void forces_init(struct forces *forces)
{
	*forces = (struct forces){ .gain = 1, .wake_us = NEVER };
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
static void upload(struct forces *forces, int uinput, uint32_t request, uint64_t now_us)
{
	struct uinput_ff_upload upload = { .request_id = request };

	if (ioctl(uinput, UI_BEGIN_FF_UPLOAD, &upload) < 0)
		return;

	if ((size_t)upload.effect.id < LENGTH(forces->effects)) {
		struct played_effect *played = &forces->effects[upload.effect.id];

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

void forces_take_event(struct forces *forces, int uinput, const struct input_event *event,
		       uint64_t now_us)
{
	uint32_t value = (uint32_t)event->value;
	float fraction = (float)MIN(value, UINT16_MAX) / UINT16_MAX;

	if (event->type == EV_UINPUT && event->code == UI_FF_UPLOAD)
		upload(forces, uinput, value, now_us);
	else if (event->type == EV_UINPUT && event->code == UI_FF_ERASE)
		erase(uinput, value);
	else if (event->type == EV_FF && event->code == FF_GAIN)
		forces->gain = fraction;
	else if (event->type == EV_FF && event->code == FF_AUTOCENTER)
		forces->autocentre = fraction;
	else if (event->type == EV_FF && event->code < LENGTH(forces->effects))
		play(&forces->effects[event->code], value, now_us);
	forces->wake_us = 0;
}

/* ---- An effect as one of tact's forces ---- */

static float fraction_of(float level)
{
	return CLAMP(level / INT16_MAX, -1, 1);
}

/* An effect's level at this moment. While that changes, it asks to be woken for the next step. */
static float shaped(const struct played_effect *played, float level,
		    const struct ff_envelope *envelope, uint64_t now_us, uint64_t *wake_us)
{
	float length_ms = played->effect.replay.length;
	float age_ms = (float)(now_us - played->start_us) / US_PER_MS;

	age_ms = length_ms > 0 ? fmodf(age_ms, length_ms) : age_ms;

	bool attacks = age_ms < (float)envelope->attack_length;
	bool fades = length_ms > 0 && envelope->fade_length;
	bool ramps = length_ms > 0 && played->effect.type == FF_RAMP;

	if (attacks || fades || ramps)
		*wake_us = MIN(*wake_us, now_us + STEP_US);
	if (ramps)
		level += ((float)played->effect.u.ramp.end_level - level) * age_ms / length_ms;

	float from = attacks ? envelope->attack_level : envelope->fade_level;
	float share = attacks ? age_ms / (float)envelope->attack_length :
		      fades   ? fminf((length_ms - age_ms) / (float)envelope->fade_length, 1) :
				1;

	return fraction_of(copysignf(from + (fabsf(level) - from) * share, level));
}

static uint32_t type_of(uint16_t code)
{
	uint32_t type = LENGTH(force_codes) - 1;

	while (type && force_codes[type] != code)
		type--;
	return type;
}

/* tact's springs and dampers are alike on both sides and never saturate, so they err on the weak side. */
static struct tact_force condition_as_force(const struct ff_effect *effect)
{
	const struct ff_condition_effect *along_x = &effect->u.condition[0];
	int16_t weaker = abs(along_x->left_coeff) < abs(along_x->right_coeff) ?
				 along_x->left_coeff :
				 along_x->right_coeff;
	float most = (float)MIN(along_x->left_saturation, along_x->right_saturation) / UINT16_MAX;

	return (struct tact_force){
		.type = type_of(effect->type),
		/* Programs leave the saturation at 0 to mean that there is none. */
		.strength = fraction_of(weaker) * (most > 0 ? most : 1),
		.centre = fraction_of(along_x->center),
		.dead_band = (float)along_x->deadband / UINT16_MAX,
	};
}

/* Its type is TACT_FORCE_NONE if it is no force. The kernel's direction of 0x4000 is to the left. */
static struct tact_force as_force(const struct played_effect *played, uint64_t now_us,
				  uint64_t *wake_us)
{
	const struct ff_effect *effect = &played->effect;
	const struct ff_periodic_effect *wave = &effect->u.periodic;
	float rightward = -sinf((float)effect->direction * (float)M_PI / 0x8000);
	struct tact_force force = { TACT_FORCE_CONSTANT };

	if (effect->type == FF_CONSTANT) {
		force.strength = shaped(played, effect->u.constant.level,
					&effect->u.constant.envelope, now_us, wake_us);
	} else if (effect->type == FF_RAMP) {
		force.strength = shaped(played, effect->u.ramp.start_level,
					&effect->u.ramp.envelope, now_us, wake_us);
	} else if (effect->type == FF_PERIODIC) {
		force.type = type_of(wave->waveform);
		force.strength = shaped(played, wave->magnitude, &wave->envelope, now_us, wake_us);
		force.centre = fraction_of(wave->offset) * rightward;
		force.period_ms = (uint32_t)CLAMP(wave->period, 1, MAX_FORCE_MS);
	} else {
		return condition_as_force(effect);
	}
	force.strength *= rightward;
	return force;
}

/* ---- Sending ---- */

static bool is_playing(const struct played_effect *played, uint64_t now_us)
{
	return played->start_us <= now_us && now_us < played->end_us;
}

/* A request that found no room must be made again, above all if it is a stop. */
static bool was_sent(struct forces *forces, int result, uint64_t now_us)
{
	if (result == -EAGAIN)
		forces->wake_us = MIN(forces->wake_us, now_us + STEP_US);
	return result != -EAGAIN;
}

/* A pad has no waveforms, so a periodic effect is both motors at its magnitude. */
static struct ff_rumble_effect as_rumble(const struct ff_effect *effect, bool has_waves)
{
	uint16_t magnitude = (uint16_t)MIN(2 * abs(effect->u.periodic.magnitude), UINT16_MAX);

	if (effect->type == FF_RUMBLE)
		return effect->u.rumble;
	magnitude = has_waves ? 0 : magnitude;
	return (struct ff_rumble_effect){ magnitude, magnitude };
}

static void send_rumble(struct forces *forces, struct tact *tact, uint32_t player,
			const struct real_device *joystick, uint64_t now_us)
{
	float strong = 0, weak = 0;

	for (size_t i = 0; i < LENGTH(forces->effects); i++) {
		struct ff_rumble_effect rumble = as_rumble(&forces->effects[i].effect, joystick);

		if (is_playing(&forces->effects[i], now_us)) {
			strong += (float)rumble.strong_magnitude;
			weak += (float)rumble.weak_magnitude;
		}
	}
	strong = fminf(strong / UINT16_MAX, 1) * forces->gain;
	weak = fminf(weak / UINT16_MAX, 1) * forces->gain;

	bool is_on = strong > 0 || weak > 0;
	uint32_t ms = is_on ? RUMBLE_MS : 0;

	if (is_on)
		forces->wake_us = MIN(forces->wake_us, now_us + RENEW_US);
	if ((is_on || forces->rumbles) &&
	    was_sent(forces,
		     joystick ? tact_rumble_device(tact, joystick->id, strong, weak, ms) :
				tact_rumble_player(tact, player, strong, weak, ms),
		     now_us))
		forces->rumbles = is_on;
}

/* An effect keeps its slot while it plays, so that a wave is not started again. */
static void share_slots(struct forces *forces, uint64_t now_us)
{
	struct force_slot *end = forces->slots + LENGTH(forces->slots);

	for (struct force_slot *slot = forces->slots; slot < end; slot++)
		if (slot->owner && !is_playing(slot->owner, now_us))
			slot->owner = NULL;
	for (size_t i = 0; i < LENGTH(forces->effects); i++) {
		const struct played_effect *played = &forces->effects[i];
		struct force_slot *place = NULL;

		for (struct force_slot *slot = forces->slots; slot < end; slot++)
			if (slot->owner == played || (!slot->owner && !place))
				place = slot;
		if (place && is_playing(played, now_us) && played->effect.type != FF_RUMBLE)
			place->owner = played;
	}
}

static bool forces_are_equal(const struct tact_force *a, const struct tact_force *b)
{
	return a->type == b->type && a->strength == b->strength && a->centre == b->centre &&
	       a->dead_band == b->dead_band && a->period_ms == b->period_ms;
}

static void send_forces(struct forces *forces, struct tact *tact, uint32_t device, uint64_t now_us)
{
	share_slots(forces, now_us);
	for (uint32_t i = 0; i < LENGTH(forces->slots); i++) {
		struct force_slot *slot = &forces->slots[i];
		struct tact_force force = { 0 };

		if (slot->owner)
			force = as_force(slot->owner, now_us, &forces->wake_us);
		force.strength *= forces->gain;
		force.centre *= force.period_ms ? forces->gain : 1;
		if (!forces_are_equal(&force, &slot->sent) &&
		    was_sent(forces, tact_play_force(tact, device, i, &force), now_us))
			slot->sent = force;
	}
	if (forces->autocentre != forces->sent_autocentre &&
	    was_sent(forces, tact_set_autocentre(tact, device, forces->autocentre), now_us))
		forces->sent_autocentre = forces->autocentre;
}

void forces_restart(struct forces *forces)
{
	memset(forces->slots, 0, sizeof(forces->slots));
	forces->sent_autocentre = 0;
	forces->wake_us = 0;
}

void forces_update(struct forces *forces, struct tact *tact, uint32_t player,
		   const struct real_device *joystick, uint64_t now_us)
{
	forces->wake_us = NEVER;
	for (size_t i = 0; i < LENGTH(forces->effects); i++) {
		const struct played_effect *played = &forces->effects[i];

		if (played->end_us > now_us)
			forces->wake_us =
				MIN(forces->wake_us,
				    played->start_us > now_us ? played->start_us : played->end_us);
	}
	if (joystick && !joystick->id)
		return;
	send_rumble(forces, tact, player, joystick, now_us);
	if (joystick)
		send_forces(forces, tact, joystick->id, now_us);
}
