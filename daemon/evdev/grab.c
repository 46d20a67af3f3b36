#include "daemon/evdev/grab.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>

#include "common/clock.h"
#include "daemon/base/log.h"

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

static void show_leds(const struct node *node, uint32_t leds)
{
	for (uint16_t led = LED_NUML; led <= LED_SCROLLL; led++)
		if (libevdev_has_event_code(node->evdev, EV_LED, led))
			node_write(node, EV_LED, led, (int32_t)(leds >> led & 1));
}

static void take(struct grabs *grabs, struct grab *grab)
{
	const struct node *node = grab->stream->node;
	const char *path = node->identity.path;
	unsigned long leds = 0;

	if (ioctl(node->fd, EVIOCGRAB, 1) < 0) {
		if (errno == EBUSY)
			problems_set(
				grabs->problems, path,
				"%s (%s): another program has grabbed it, so tact hears nothing "
				"from it; \"fuser -v %s\" names that program",
				path, node->identity.info.public.name, path);
		grab->state = GRAB_REFUSED;
		grab->refused_at_event = grab->stream->keys.event_count;
		return;
	}
	log_debug("%s: grabbed", path);
	problems_clear(grabs->problems, path);
	grab->state = GRAB_ON;
	grab->stuck_modifiers = grab->stream->keys.down;
	ioctl(node->fd, EVIOCGLED(sizeof(leds)), &leds);
	grab->console_leds = (uint32_t)leds;
	show_leds(node, grab->leds);
}

/* Returns whether there were any. */
static bool write_stuck_modifiers(const struct grab *grab, bool down)
{
	bool any = false;

	for (size_t i = 0; i < LENGTH(modifiers); i++) {
		if (control_set_has(&grab->stuck_modifiers, modifiers[i]) &&
		    !control_set_has(&grab->stream->keys.down, modifiers[i])) {
			node_write(grab->stream->node, EV_KEY, modifiers[i], down);
			any = true;
		}
	}
	return any;
}

/*
 * A modifier that outlasted the wait would stay down on the console. The kernel passes on a release
 * only after a press, so that is written first, while the grab still hides it.
 */
static void release(struct grab *grab)
{
	if (grab_is_on(grab)) {
		const struct node *node = grab->stream->node;
		uint64_t start_us = clock_now_us();

		show_leds(node, grab->console_leds);
		write_stuck_modifiers(grab, true);
		ioctl(node->fd, EVIOCGRAB, 0);
		if (write_stuck_modifiers(grab, false))
			held_keys_expect_echo(&grab->stream->keys, start_us, clock_now_us());
		log_debug("%s: let go", node->identity.path);
	}
	grab->state = GRAB_OFF;
}

static bool holds_repeating_key(const struct held_keys *keys)
{
	uint32_t count = 0;

	for (uint32_t key = 1; keys->count && key <= KEY_MAX; key++)
		count += control_set_has(&keys->down, key) && control_class(key) == CLASS_KEYBOARD;
	for (size_t i = 0; i < LENGTH(modifiers); i++)
		count -= control_set_has(&keys->down, modifiers[i]);
	return count > 0;
}

static void move_towards_off(struct grabs *grabs, struct grab *grab, uint64_t now_us)
{
	if (grab->state == GRAB_ON) {
		grab->state = GRAB_LETTING_GO;
		grab->deadline_us = now_us + WAIT_US;
	}
	if (grab->state == GRAB_LETTING_GO && now_us < grab->deadline_us && !grabs->at_once &&
	    holds_repeating_key(&grab->stream->keys))
		return;
	release(grab);
	problems_clear(grabs->problems, grab->stream->node->identity.path);
}

/* What waits unread on a keyboard may be a press that the console has already seen. */
static bool is_busy(const struct stream *stream)
{
	return stream->keys.count > 0 ||
	       (stream->node->config.kind == TACT_DEVICE_KEYBOARD &&
		poll(&(struct pollfd){ .fd = stream->node->fd, .events = POLLIN }, 1, 0) > 0);
}

static void move_towards_on(struct grabs *grabs, struct grab *grab, uint64_t now_us)
{
	/* To hear a node that refused the grab means that whoever had it has let go. */
	bool may_retry = grab->state == GRAB_REFUSED &&
			 grab->stream->keys.event_count != grab->refused_at_event;

	if (grab->state == GRAB_LETTING_GO)
		grab->state = GRAB_ON;
	if (grab->state == GRAB_OFF || may_retry) {
		grab->state = GRAB_WAITING;
		grab->deadline_us = now_us + WAIT_US;
	}
	if (grab->state == GRAB_WAITING && (now_us >= grab->deadline_us || !is_busy(grab->stream)))
		take(grabs, grab);
}

static void update(struct grabs *grabs)
{
	uint64_t now_us = clock_now_us(), next_us = NEVER;

	grabs->unsettled = false;
	LIST_FOR_EACH(struct grab, grab, &grabs->list, link) {
		if (grabs->wanted)
			move_towards_on(grabs, grab, now_us);
		else
			move_towards_off(grabs, grab, now_us);
		if (grab->state == GRAB_WAITING || grab->state == GRAB_LETTING_GO)
			next_us = MIN(next_us, grab->deadline_us);
		grabs->unsettled |= grab->state != GRAB_ON && grab->state != GRAB_OFF;
	}
	loop_timer_set(&grabs->timer, next_us);
}

static void on_deadline(struct loop_timer *timer)
{
	update(CONTAINER_OF(timer, struct grabs, timer));
}

int grabs_init(struct grabs *grabs, sd_event *loop, struct problems *problems)
{
	*grabs = (struct grabs){ .problems = problems };
	list_init(&grabs->list);
	return loop_timer_init(&grabs->timer, loop, on_deadline);
}

void grabs_finish(struct grabs *grabs)
{
	loop_timer_finish(&grabs->timer);
}

void grabs_set(struct grabs *grabs, bool wanted, bool at_once)
{
	grabs->wanted = wanted;
	grabs->at_once = at_once;
	LIST_FOR_EACH(struct grab, grab, &grabs->list, link)
		if (grab->state == GRAB_REFUSED)
			grab->state = GRAB_OFF;
	update(grabs);
}

void grabs_follow_input(struct grabs *grabs)
{
	if (grabs->unsettled)
		update(grabs);
}

void grabs_add(struct grabs *grabs, struct grab *grab, struct stream *stream)
{
	assert(!list_is_linked(&grab->link));
	grab->stream = stream;
	list_append(&grabs->list, &grab->link);
	update(grabs);
}

void grab_remove(struct grab *grab)
{
	release(grab);
	list_remove(&grab->link);
}

void grab_set_leds(struct grab *grab, uint32_t leds)
{
	if (grab->leds == leds)
		return;
	grab->leds = leds;
	if (grab_is_on(grab))
		show_leds(grab->stream->node, leds);
}

void grab_release_key(struct grab *grab, uint16_t key)
{
	node_write(grab->stream->node, EV_KEY, key, 0);
}

static void write_hotkey(const struct node *node, uint16_t key, bool down)
{
	node_write(node, EV_KEY, KEY_LEFTCTRL, down);
	node_write(node, EV_KEY, KEY_LEFTALT, down);
	node_write(node, EV_KEY, key, down);
}

void grab_type_hotkey(struct grab *grab, uint16_t key)
{
	const struct node *node = grab->stream->node;
	uint64_t start_us = clock_now_us();

	assert(grab_is_on(grab));
	write_hotkey(node, key, false);
	ioctl(node->fd, EVIOCGRAB, 0);
	write_hotkey(node, key, true);
	write_hotkey(node, key, false);
	if (ioctl(node->fd, EVIOCGRAB, 1) < 0)
		grab->state = GRAB_OFF;
	held_keys_expect_echo(&grab->stream->keys, start_us, clock_now_us());
}
