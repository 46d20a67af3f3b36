/* Rumble. Uploading an effect waits for the driver, so it happens on the worker. */
#include <math.h>

#include "daemon/devices/hardware/node.h"

static void play(struct job *job)
{
	struct node *node = NODE_OF(job, rumble_job);
	const struct rumble *rumble = &node->rumble_sent;
	struct ff_effect effect = {
		.type = FF_RUMBLE,
		.id = node->effect,
		.replay.length = rumble->ms,
		.u.rumble = { .strong_magnitude = rumble->strong, .weak_magnitude = rumble->weak },
	};

	if (rumble->ms > 0 && ioctl(node->fd, EVIOCSFF, &effect) == 0)
		node->effect = effect.id;
	if (node->effect >= 0)
		node_write(node, EV_FF, (uint16_t)node->effect, rumble->ms > 0);
}

static void send_newest(struct node *node);

static void on_played(struct job *job)
{
	struct node *node = NODE_OF(job, rumble_job);

	node->rumble_busy = false;
	send_newest(node);
}

/* One at a time, so that a game that rumbles in every frame cannot outrun a slow link. */
static void send_newest(struct node *node)
{
	if (node->rumble_busy || !node->rumble_changed || node->gone)
		return;
	node->rumble_sent = node->rumble_wanted;
	node->rumble_changed = false;
	node->rumble_busy = true;
	node->rumble_job = (struct job){ .run = play, .done = on_played };
	worker_add(node->hardware->devices->worker, &node->rumble_job);
}

static void set_rumble(struct node *node, struct rumble rumble)
{
	if (rumble.ms == 0 && node->rumble_wanted.ms == 0)
		return;
	node->rumble_wanted = rumble;
	node->rumble_changed = true;
	send_newest(node);
}

static uint16_t magnitude(float strength)
{
	return strength > 0 ? (uint16_t)lroundf(MIN(strength, 1) * UINT16_MAX) : 0;
}

void devices_rumble(struct devices *devices, uint32_t device, float strong, float weak, uint32_t ms)
{
	struct node *node = hardware_find(devices, device);
	struct rumble rumble = { magnitude(strong), magnitude(weak), 0 };

	if (rumble.strong || rumble.weak)
		rumble.ms = (uint16_t)MIN(ms, UINT16_MAX);
	if (node && node->device->info.public.flags & TACT_DEVICE_RUMBLES)
		set_rumble(node, rumble);
}

void devices_stop_rumble(struct devices *devices)
{
	if (!devices->hardware)
		return;
	for (struct node *node = devices->hardware->nodes; node; node = node->next)
		set_rumble(node, (struct rumble){ 0 });
}
