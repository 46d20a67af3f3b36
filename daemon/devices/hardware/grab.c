/* Keeps input from the console while a client has the seat, and the lock LEDs that go with that. */
#include <errno.h>
#include <poll.h>

#include "daemon/devices/hardware/node.h"

/*
 *   Enter down        seat taken        Enter up          or, still held:  + WAIT_US
 *   console sees it   grab waits        console sees it, then the grab     the grab
 *
 * Letting go waits in the same way, or the key that quit the game would repeat into the shell.
 */
#define WAIT_US US_PER_S

static const uint16_t modifiers[] = {
	KEY_LEFTCTRL, KEY_RIGHTCTRL, KEY_LEFTSHIFT, KEY_RIGHTSHIFT,
	KEY_LEFTALT,  KEY_RIGHTALT,  KEY_LEFTMETA,  KEY_RIGHTMETA,
};

/* The bits of enum device_led are the kernel's first three LEDs. */
static void show_leds(const struct node *node, uint32_t leds)
{
	for (uint16_t led = LED_NUML; led <= LED_SCROLLL; led++)
		if (libevdev_has_event_code(node->evdev, EV_LED, led))
			node_write(node, EV_LED, led, (int32_t)(leds >> led & 1));
}

static void take(struct node *node)
{
	struct problems *problems = &node->hardware->devices->problems;
	unsigned long leds = 0;

	if (ioctl(node->fd, EVIOCGRAB, 1) < 0) {
		if (errno == EBUSY)
			problems_set(
				problems, node->path,
				"%s (%s): another program has grabbed it, so tact hears nothing "
				"from it; \"fuser -v %s\" names that program",
				node->path, node->info.public.name, node->path);
		node->grab = GRAB_OFF;
		return;
	}
	problems_clear(problems, node->path);
	node->grab = GRAB_ON;
	node->stranded = node->held;
	ioctl(node->fd, EVIOCGLED(sizeof(leds)), &leds);
	node->console_leds = (uint32_t)leds;
	show_leds(node, node->leds);
}

static void write_stranded(const struct node *node, bool down)
{
	for (size_t i = 0; i < LENGTH(modifiers); i++)
		if (control_set_has(&node->stranded, modifiers[i]) &&
		    !control_set_has(&node->held, modifiers[i]))
			node_write(node, EV_KEY, modifiers[i], down);
}

/*
 * A modifier that outlasted the wait would stay down on the console. The kernel passes on a release
 * only after a press, so that is written first, while the grab still hides it.
 */
void grab_release(struct node *node)
{
	bool strands =
		memcmp(&node->stranded, &(struct control_set){ 0 }, sizeof(node->stranded)) != 0;
	uint64_t now_us = clock_now_us();

	if (node->grab == GRAB_ON) {
		show_leds(node, node->console_leds);
		write_stranded(node, true);
		ioctl(node->fd, EVIOCGRAB, 0);
		write_stranded(node, false);
	}
	if (node->grab == GRAB_ON && strands) {
		node->echo_from_us = now_us;
		node->echo_until_us = clock_now_us();
	}
	node->grab = GRAB_OFF;
	node->letting_go = false;
}

static bool holds_repeating_key(const struct node *node)
{
	uint32_t count = 0;

	for (uint32_t key = 1; node->held_count && key <= KEY_MAX; key++)
		count += control_set_has(&node->held, key) && control_class(key) == CLASS_KEYBOARD;
	for (size_t i = 0; i < LENGTH(modifiers); i++)
		count -= control_set_has(&node->held, modifiers[i]);
	return count > 0;
}

/* Returns until when the grab may yet stay, or NEVER once it is gone. */
static uint64_t let_go(struct node *node, uint64_t now_us)
{
	if (!node->letting_go)
		node->grab_deadline_us = now_us + WAIT_US;
	node->letting_go = node->grab == GRAB_ON && now_us < node->grab_deadline_us &&
			   holds_repeating_key(node) && !hardware_is_guarded(node->hardware);
	if (node->letting_go)
		return node->grab_deadline_us;
	grab_release(node);
	problems_clear(&node->hardware->devices->problems, node->path);
	return NEVER;
}

/* What waits unread on a keyboard may be a press that the console has already seen. */
static bool is_busy(const struct node *node)
{
	return node->held_count > 0 ||
	       (node->plan.kind == TACT_DEVICE_KEYBOARD &&
		poll(&(struct pollfd){ .fd = node->fd, .events = POLLIN }, 1, 0) > 0);
}

/* Returns until when the grab may yet wait, or NEVER if it does not. */
static uint64_t grab(struct node *node, uint64_t now_us)
{
	node->letting_go = false;
	if (node->grab == GRAB_OFF) {
		node->grab = GRAB_WAITING;
		node->grab_deadline_us = now_us + WAIT_US;
	}
	if (node->grab != GRAB_WAITING)
		return NEVER;
	if (now_us < node->grab_deadline_us && is_busy(node))
		return node->grab_deadline_us;
	take(node);
	return NEVER;
}

static int on_deadline(UNUSED sd_event_source *source, UNUSED uint64_t time_us, void *data)
{
	struct hardware *hardware = data;

	hardware->grab_timer_us = NEVER;
	grabs_update(hardware);
	return 0;
}

void grabs_update(struct hardware *hardware)
{
	bool wanted = hardware->grabbing && !hardware_is_guarded(hardware);
	uint64_t now_us = clock_now_us(), next_us = NEVER;

	for (struct node *node = hardware->nodes; node; node = node->next) {
		if (!node->device)
			continue;

		uint64_t until_us = wanted ? grab(node, now_us) : let_go(node, now_us);

		next_us = MIN(next_us, until_us);
	}
	hardware->grabs_waiting = next_us != NEVER;
	if (next_us != hardware->grab_timer_us)
		hardware_set_timer(hardware, &hardware->grab_timer, next_us, on_deadline);
	hardware->grab_timer_us = next_us;
}

void devices_set_grabbed(struct devices *devices, bool grabbed)
{
	if (!devices->hardware || devices->hardware->grabbing == grabbed)
		return;
	if (!grabbed)
		devices_stop_rumble(devices);
	devices->hardware->grabbing = grabbed;
	grabs_update(devices->hardware);
}

void devices_set_leds(struct devices *devices, uint32_t device, uint32_t leds)
{
	struct node *node = hardware_find(devices, device);

	if (!node || node->leds == leds)
		return;
	node->leds = leds;
	if (node->grab == GRAB_ON)
		show_leds(node, leds);
}
