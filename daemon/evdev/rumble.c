#include "daemon/evdev/rumble.h"

#include <math.h>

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

	if (sent->ms > 0 && ioctl(rumble->node->fd, EVIOCSFF, &effect) == 0)
		rumble->id = effect.id;
	if (rumble->id >= 0)
		node_write(rumble->node, EV_FF, (uint16_t)rumble->id, sent->ms > 0);
}

/* One at a time, so that a game that rumbles in every frame cannot outrun a slow link. */
static void send_newest(struct job *job)
{
	struct rumble *rumble = CONTAINER_OF(job, struct rumble, job);

	if (job_is_pending(job) || !rumble->changed)
		return;
	rumble->sent = rumble->wanted;
	rumble->changed = false;
	worker_add(rumble->worker, job, upload_and_play, send_newest);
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
	send_newest(&rumble->job);
}
