#include "daemon/evdev/grab-task.h"

#include <errno.h>

#include "common/clock.h"

static void show_leds(const struct node *node, uint32_t leds)
{
	for (uint16_t led = LED_NUML; led <= LED_SCROLLL; led++)
		if (libevdev_has_event_code(node->evdev, EV_LED, led))
			node_write(node, EV_LED, led, (int32_t)(leds >> led & 1));
}

static int take(struct kernel_grab *kernel)
{
	kernel->is_on = ioctl(kernel->node->fd, EVIOCGRAB, 1) == 0;
	return kernel->is_on ? 0 : errno;
}

static void write_hotkey(const struct node *node, uint16_t key, bool down)
{
	node_write(node, EV_KEY, KEY_LEFTCTRL, down);
	node_write(node, EV_KEY, KEY_LEFTALT, down);
	node_write(node, EV_KEY, key, down);
}

static int type_hotkey(struct kernel_grab *kernel, uint16_t key)
{
	write_hotkey(kernel->node, key, false);
	ioctl(kernel->node->fd, EVIOCGRAB, 0);
	write_hotkey(kernel->node, key, true);
	write_hotkey(kernel->node, key, false);
	return take(kernel);
}

static void write_keys(const struct node *node, const struct control_set *keys, bool down)
{
	for (uint16_t key = 1; key <= KEY_MAX; key++)
		if (control_set_has(keys, key))
			node_write(node, EV_KEY, key, down);
}

/*
 * A modifier that was down when the grab was taken would stay down on the console. The kernel passes
 * on a release only after a press, so that is written first, while the grab still hides it.
 */
static void let_go(struct kernel_grab *kernel, const struct grab_task *task)
{
	const struct node *node = kernel->node;

	show_leds(node, kernel->console_leds);
	if (task->repeat_stopper) {
		node_write(node, EV_KEY, task->repeat_stopper, true);
		node_write(node, EV_KEY, task->repeat_stopper, false);
	}
	write_keys(node, &task->stuck_modifiers, true);
	ioctl(node->fd, EVIOCGRAB, 0);
	write_keys(node, &task->stuck_modifiers, false);
	kernel->is_on = false;
}

void grab_task_run(struct job *job)
{
	struct grab_task *task = CONTAINER_OF(job, struct grab_task, job);
	struct kernel_grab *kernel = task->kernel;

	if (task->take) {
		unsigned long leds = 0;

		task->error = take(kernel);
		ioctl(kernel->node->fd, EVIOCGLED(sizeof(leds)), &leds);
		kernel->console_leds = (uint32_t)leds;
	}
	if (kernel->is_on && task->key_to_release)
		node_write(kernel->node, EV_KEY, task->key_to_release, false);
	if (kernel->is_on && task->hotkey)
		task->error = type_hotkey(kernel, task->hotkey);
	if (kernel->is_on && task->show_leds)
		show_leds(kernel->node, task->leds);
	if (kernel->is_on && task->let_go)
		let_go(kernel, task);
	task->end_us = clock_now_us();
}

struct control_set grab_task_presses(const struct grab_task *task)
{
	struct control_set keys = task->stuck_modifiers;

	if (task->repeat_stopper)
		control_set_add(&keys, task->repeat_stopper);
	if (task->hotkey) {
		control_set_add(&keys, KEY_LEFTCTRL);
		control_set_add(&keys, KEY_LEFTALT);
		control_set_add(&keys, task->hotkey);
	}
	return keys;
}
