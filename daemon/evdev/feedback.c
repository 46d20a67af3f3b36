#include "daemon/evdev/feedback.h"

#include <errno.h>
#include <math.h>

/* ---- Rumble ---- */

void rumble_init(struct rumble *rumble, const struct node *node, struct worker *worker)
{
	*rumble = (struct rumble){ .node = node, .worker = worker, .id = -1 };
}

void rumble_finish(struct rumble *rumble)
{
	rumble->changed = false;
}

static void upload_and_play(struct job *job)
{
	struct rumble *rumble = CONTAINER_OF(job, struct rumble, job);
	const struct rumble_effect *sent = &rumble->sent;
	struct ff_effect effect = {
		.type = FF_RUMBLE,
		.id = rumble->id,
		.replay.length = sent->ms,
		.u.rumble = { .strong_magnitude = sent->strong, .weak_magnitude = sent->weak },
	};

	if (sent->ms > 0 && ioctl(node_force_fd(rumble->node), EVIOCSFF, &effect) == 0)
		rumble->id = effect.id;
	if (rumble->id >= 0)
		node_write(rumble->node, EV_FF, (uint16_t)rumble->id, sent->ms > 0);
}

/* One at a time, so that a game that rumbles in every frame cannot outrun a slow link. */
static void send_newest_rumble(struct job *job)
{
	struct rumble *rumble = CONTAINER_OF(job, struct rumble, job);

	if (job_is_pending(job) || !rumble->changed)
		return;
	rumble->sent = rumble->wanted;
	rumble->changed = false;
	worker_add(rumble->worker, job, upload_and_play, send_newest_rumble);
}

static uint16_t magnitude(float strength)
{
	return strength > 0 ? (uint16_t)lroundf(MIN(strength, 1) * UINT16_MAX) : 0;
}

void rumble_play(struct rumble *rumble, float strong, float weak, uint32_t ms)
{
	struct rumble_effect effect = { magnitude(strong), magnitude(weak), 0 };

	if (effect.strong || effect.weak)
		effect.ms = (uint16_t)MIN(ms, UINT16_MAX);
	if (effect.ms == 0 && rumble->wanted.ms == 0)
		return;
	rumble->wanted = effect;
	rumble->changed = true;
	send_newest_rumble(&rumble->job);
}

/* ---- The forces of a wheel or a stick ---- */

/* The kernel's "left". Drivers that ignore the direction push that way too, so levels are negated. */
#define TO_THE_LEFT 0x4000

struct forces *forces_create(const struct node *node, struct worker *worker,
			     struct problems *problems)
{
	struct forces *forces = malloc(sizeof(*forces));

	if (forces)
		*forces = (struct forces){ .node = node, .worker = worker, .problems = problems };
	return forces;
}

static int16_t signed_level(float fraction)
{
	return (int16_t)lroundf(fraction * INT16_MAX);
}

static uint16_t unsigned_level(float fraction)
{
	return (uint16_t)lroundf(fraction * UINT16_MAX);
}

static struct ff_effect effect_of(const struct tact_force *force)
{
	struct ff_effect effect = {
		.type = force_code(force->type),
		.direction = TO_THE_LEFT,
		.replay.length = (uint16_t)force->ms,
	};

	if (force->type == TACT_FORCE_CONSTANT) {
		effect.u.constant.level = signed_level(-force->strength);
	} else if (force->type >= TACT_FORCE_SINE) {
		effect.type = FF_PERIODIC;
		effect.u.periodic = (struct ff_periodic_effect){
			.waveform = force_code(force->type),
			.period = (uint16_t)force->period_ms,
			.magnitude = signed_level(-force->strength),
			.offset = signed_level(-force->centre),
		};
	} else {
		effect.u.condition[0] = (struct ff_condition_effect){
			.right_saturation = UINT16_MAX,
			.left_saturation = UINT16_MAX,
			.right_coeff = signed_level(force->strength),
			.left_coeff = signed_level(force->strength),
			.deadband = unsigned_level(force->dead_band),
			.center = signed_level(force->centre),
		};
	}
	return effect;
}

/* The kernel changes an effect in place only within one type. Erasing one also stops it. */
static void send_slot(struct forces *forces, struct uploaded_force *uploaded,
		      const struct tact_force *force)
{
	if (uploaded->type && uploaded->type != force->type) {
		ioctl(node_force_fd(forces->node), EVIOCRMFF, (long)uploaded->id);
		*uploaded = (struct uploaded_force){ 0 };
	}
	if (!force->type)
		return;

	struct ff_effect effect = effect_of(force);

	effect.id = (int16_t)(uploaded->type ? uploaded->id : -1);
	if (ioctl(node_force_fd(forces->node), EVIOCSFF, &effect) < 0) {
		forces->error = errno;
		return;
	}

	/* Starting it again would restart a wave. */
	if (!uploaded->is_endless || force->ms)
		node_write(forces->node, EV_FF, (uint16_t)effect.id, 1);
	*uploaded = (struct uploaded_force){ force->type, effect.id, !force->ms };
}

static void send_changes(struct job *job)
{
	struct forces *forces = CONTAINER_OF(job, struct forces, job);
	const struct force_set *sent = &forces->sent;

	for (size_t slot = 0; slot < TACT_MAX_FORCES; slot++)
		if (sent->changed >> slot & 1)
			send_slot(forces, &forces->uploaded[slot], &sent->slots[slot]);
	if (sent->changed >> AUTOCENTRE_SLOT & 1)
		node_write(forces->node, EV_FF, FF_AUTOCENTER,
			   unsigned_level(sent->slots[AUTOCENTRE_SLOT].strength));
}

static const char *subject_of(const struct forces *forces, char subject[48])
{
	snprintf(subject, 48, "forces:%s", forces->node->identity.path);
	return subject;
}

static void tell_of_error(struct forces *forces)
{
	const struct node_identity *identity = &forces->node->identity;
	char subject[48];

	if (forces->error && forces->error != ENODEV && forces->problems)
		problems_set(forces->problems, subject_of(forces, subject),
			     "%s (%s): cannot play a force: %s", identity->path,
			     identity->info.public.name,
			     forces->error == ENOSPC ?
				     "the device has no room for it; play fewer at once" :
				     strerror(forces->error));
	forces->error = 0;
}

/* One job at a time, so that a game that sends a force in every frame cannot outrun a slow link. */
static void send_newest_forces(struct job *job)
{
	struct forces *forces = CONTAINER_OF(job, struct forces, job);

	if (job_is_pending(job))
		return;
	tell_of_error(forces);
	if (!forces->wanted.changed)
		return;

	forces->sent = forces->wanted;
	forces->wanted.changed = 0;
	worker_add(forces->worker, job, send_changes, send_newest_forces);
}

void forces_play(struct forces *forces, uint32_t slot, const struct tact_force *force)
{
	forces->wanted.slots[slot] = *force;
	forces->wanted.changed |= 1U << slot;
	forces->used |= 1U << slot;
	send_newest_forces(&forces->job);
}

void forces_stop(struct forces *forces)
{
	char subject[48];

	if (!forces || !forces->used)
		return;
	forces->wanted = (struct force_set){ .changed = forces->used | forces->wanted.changed };
	forces->used = 0;
	send_newest_forces(&forces->job);
	problems_clear(forces->problems, subject_of(forces, subject));
}

void forces_finish(struct forces *forces)
{
	char subject[48];

	if (!forces || !forces->problems)
		return;
	problems_clear(forces->problems, subject_of(forces, subject));
	forces->wanted.changed = forces->used = 0;
	forces->problems = NULL;
}
