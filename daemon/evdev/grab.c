#include "daemon/evdev/grab.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>

#include "common/clock.h"
#include "daemon/base/log.h"

/* ---- The system calls, on the node's worker ---- */

static void show_leds(const struct node *node, uint32_t leds)
{
	for (uint16_t led = LED_NUML; led <= LED_SCROLLL; led++)
		if (libevdev_has_event_code(node->evdev, EV_LED, led))
			node_write(node, EV_LED, led, (int32_t)(leds >> led & 1));
}

/* The next daemon can mend a note of a grab that was never taken, but not the other way round. */
static void note_grab(const struct kernel_grab *kernel, bool is_on)
{
	if (!kernel->node->notes)
		return;
	kernel->node->notes->grab.is_on = is_on;
	kernel->node->notes->grab.console_leds = kernel->console_leds;
}

static int take_grab(struct kernel_grab *kernel)
{
	note_grab(kernel, true);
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
	return take_grab(kernel);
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

static void grab_task_run(struct job *job)
{
	struct grab_task *task = CONTAINER_OF(job, struct grab_task, job);
	struct kernel_grab *kernel = task->kernel;

	if (task->take) {
		unsigned long leds = 0;

		task->error = take_grab(kernel);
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
	if (kernel->is_on && task->leave_on)
		show_leds(kernel->node, kernel->console_leds);
	note_grab(kernel, kernel->is_on);
	task->end_us = clock_now_us();
}

/* The keys whose presses the task writes, and which the node's reader will see. */
static struct control_set grab_task_presses(const struct grab_task *task)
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

/* ---- When to grab, and when to let go ---- */

/*
 *   Enter down        seat taken        Enter up          or, still held:  + WAIT_US
 *   console sees it   grab waits        console sees it, then the grab     the grab
 *
 * Letting go waits in the same way, or the key that quit the game would repeat into the shell.
 */
#define WAIT_US US_PER_S
#define SCANNER_WAIT_US (10 * US_PER_S)

static bool has_repeating_key_down(const struct held_keys *keys)
{
	uint32_t count = 0;

	for (uint32_t key = 1; keys->count && key <= KEY_MAX; key++)
		count += control_set_has(&keys->down, key) && control_class(key) == CLASS_KEYBOARD;
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		count -= control_set_has(&keys->down, modifier_keys[i]);
	return count > 0;
}

/* A keyboard key that the node has and that is up, or 0. */
static uint16_t find_idle_key(const struct stream *stream)
{
	for (uint16_t key = KEY_MAX; key > 0; key--)
		if (control_class(key) == CLASS_KEYBOARD &&
		    !control_set_has(&stream->keys.down, key) &&
		    libevdev_has_event_code(stream->node->evdev, EV_KEY, key))
			return key;
	return 0;
}

static void prepare_to_let_go(const struct grab *grab, struct grab_task *task)
{
	const struct held_keys *keys = &grab->stream->keys;

	task->let_go = true;
	if (has_repeating_key_down(keys))
		task->repeat_stopper = find_idle_key(grab->stream);
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		if (control_set_has(&grab->stuck_modifiers, modifier_keys[i]) &&
		    !control_set_has(&keys->down, modifier_keys[i]))
			control_set_add(&task->stuck_modifiers, modifier_keys[i]);
}

static void expect_echo(struct grab *grab, uint64_t until_us)
{
	struct control_set presses = grab_task_presses(&grab->task);

	if (memcmp(&presses, &(struct control_set){ 0 }, sizeof(presses)) != 0)
		held_keys_expect_echo(&grab->stream->keys, &presses, grab->task_start_us, until_us);
}

static void on_task_done(struct job *job);

/* Starts a task, if the node is not as the state says and none is pending. */
static void start_task(struct grab *grab)
{
	bool wanted = grab->state == GRAB_ON || grab->state == GRAB_LETTING_GO;
	bool has_errand = grab->key_to_release || grab->hotkey || grab->leds != grab->shown_leds;

	if (job_is_pending(&grab->task.job) || (wanted == grab->is_on && !(wanted && has_errand)))
		return;
	grab->task = (struct grab_task){
		.kernel = &grab->kernel,
		.take = wanted && !grab->is_on,
		.key_to_release = grab->key_to_release,
		.hotkey = grab->hotkey,
		.show_leds = wanted,
		.leds = grab->leds,
	};
	if (grab->task.take)
		grab->stuck_modifiers = grab->stream->keys.down;
	if (!wanted)
		prepare_to_let_go(grab, &grab->task);
	grab->key_to_release = grab->hotkey = 0;
	grab->shown_leds = grab->leds;
	grab->may_meet_own_grab = grab->grabs->leaving > 0;
	grab->task_start_us = clock_now_us();
	expect_echo(grab, NEVER);
	worker_add(grab->worker, &grab->task.job, grab_task_run, on_task_done);
}

/* A grab that began or ended before this time would give the console half a scan. */
static uint64_t scan_end_us(const struct stream *stream)
{
	return device_is_scanner(stream->info) ?
		       stream->keys.last_event_us + device_scan_pause_us(stream->info) :
		       0;
}

static uint64_t longest_wait_us(const struct stream *stream)
{
	return device_is_scanner(stream->info) ? SCANNER_WAIT_US : WAIT_US;
}

static void move_towards_off(struct grabs *grabs, struct grab *grab, uint64_t now_us)
{
	if (grab->state == GRAB_ON) {
		grab->state = GRAB_LETTING_GO;
		grab->deadline_us = now_us + longest_wait_us(grab->stream);
	}
	if (grab->state == GRAB_LETTING_GO && now_us < grab->deadline_us && !grabs->at_once &&
	    (has_repeating_key_down(&grab->stream->keys) || now_us < scan_end_us(grab->stream)))
		return;
	grab->state = GRAB_OFF;
	problems_clear(grabs->problems, grab->stream->node->identity.path);
}

/* What waits unread on a keyboard may be a press that the console has already seen. */
static bool is_busy(const struct stream *stream, uint64_t now_us)
{
	return stream->keys.count > 0 || now_us < scan_end_us(stream) ||
	       (stream->node->config.kind == TACT_DEVICE_KEYBOARD &&
		poll(&(struct pollfd){ .fd = stream->node->fd, .events = POLLIN }, 1, 0) > 0);
}

static void move_towards_on(struct grab *grab, uint64_t now_us)
{
	/* Events from a node that refused the grab show that the other program's grab has ended. */
	bool may_retry = grab->state == GRAB_REFUSED &&
			 grab->stream->keys.event_count != grab->refused_at_event;

	if (grab->state == GRAB_LETTING_GO)
		grab->state = GRAB_ON;
	if (grab->state == GRAB_OFF || may_retry) {
		grab->state = GRAB_WAITING;
		grab->deadline_us = now_us + longest_wait_us(grab->stream);
	}
	if (grab->state == GRAB_WAITING &&
	    (now_us >= grab->deadline_us || !is_busy(grab->stream, now_us)))
		grab->state = GRAB_ON;
}

static uint64_t next_look_us(const struct grab *grab, uint64_t now_us)
{
	uint64_t end_us = scan_end_us(grab->stream);

	return end_us > now_us ? MIN(end_us, grab->deadline_us) : grab->deadline_us;
}

static void update(struct grabs *grabs)
{
	uint64_t now_us = clock_now_us(), next_us = NEVER;

	grabs->unsettled = false;
	LIST_FOR_EACH(struct grab, grab, &grabs->list, link) {
		if (grabs->wanted)
			move_towards_on(grab, now_us);
		else
			move_towards_off(grabs, grab, now_us);
		start_task(grab);
		if (grab->state == GRAB_WAITING || grab->state == GRAB_LETTING_GO)
			next_us = MIN(next_us, next_look_us(grab, now_us));
		grabs->unsettled |= grab->state != GRAB_ON && grab->state != GRAB_OFF;
	}
	loop_timer_set(&grabs->timer, next_us);
}

static void note_refusal(struct grab *grab)
{
	const struct node_identity *identity = &grab->stream->node->identity;

	/* A node that is being reopened may meet its own old grab, and tries again after that. */
	if (grab->may_meet_own_grab && grab->grabs->leaving == 0) {
		grab->state = GRAB_OFF;
		return;
	}
	grab->state = GRAB_REFUSED;
	grab->refused_at_event = grab->stream->keys.event_count;
	if (grab->task.error == EBUSY && !grab->may_meet_own_grab)
		problems_set(grab->grabs->problems, identity->path,
			     "%s (%s): another program has grabbed it, so tact hears nothing "
			     "from it; \"fuser -v %s\" names that program",
			     identity->path, identity->info.public.name, identity->path);
}

static void on_task_done(struct job *job)
{
	struct grab *grab = CONTAINER_OF(job, struct grab, task.job);
	const char *path = grab->stream->node->identity.path;

	if (!list_is_linked(&grab->link))
		return;
	expect_echo(grab, grab->task.end_us);
	if (grab->is_on != grab->kernel.is_on)
		log_debug("%s: %s", path, grab->kernel.is_on ? "grabbed" : "let go");
	grab->is_on = grab->kernel.is_on;
	if (grab->task.error) {
		note_refusal(grab);
	} else if (grab->task.take) {
		problems_clear(grab->grabs->problems, path);
		/* The console has also seen a press that came while the task was starting. */
		for (size_t i = 0; i < LENGTH(grab->stuck_modifiers.words); i++)
			grab->stuck_modifiers.words[i] |= grab->stream->keys.down.words[i];
		if (grab->stream->node->notes)
			grab->stream->node->notes->grab.stuck_modifiers = grab->stuck_modifiers;
	}
	update(grab->grabs);
}

static void on_deadline(struct loop_timer *timer)
{
	update(CONTAINER_OF(timer, struct grabs, timer));
}

int grabs_init(struct grabs *grabs, struct loop *loop, struct problems *problems)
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

/* Taking a grab that is already this descriptor's fails, and changes nothing. */
static void inherit_grab(struct grab *grab, const struct grab_notes *notes)
{
	ioctl(grab->kernel.node->fd, EVIOCGRAB, 1);
	grab->state = GRAB_ON;
	grab->is_on = grab->kernel.is_on = true;
	grab->kernel.console_leds = notes->console_leds;
	grab->stuck_modifiers = notes->stuck_modifiers;
	grab->shown_leds = UINT32_MAX;
}

void grabs_add(struct grabs *grabs, struct grab *grab, struct stream *stream, struct worker *worker)
{
	assert(!list_is_linked(&grab->link));
	*grab = (struct grab){
		.grabs = grabs, .stream = stream, .worker = worker, .kernel.node = stream->node
	};
	if (stream->node->is_inherited && stream->node->notes->grab.is_on)
		inherit_grab(grab, &stream->node->notes->grab);
	list_append(&grabs->list, &grab->link);
	update(grabs);
}

static void on_last_task_done(struct job *job)
{
	struct grabs *grabs = CONTAINER_OF(job, struct grab, last_task.job)->grabs;

	assert(grabs->leaving > 0);
	if (--grabs->leaving == 0)
		grabs_set(grabs, grabs->wanted, grabs->at_once);
}

void grab_remove(struct grab *grab, bool leave_on)
{
	list_remove(&grab->link);
	if (!grab->is_on && !job_is_pending(&grab->task.job))
		return;
	grab->last_task = (struct grab_task){ .kernel = &grab->kernel, .leave_on = leave_on };
	if (!leave_on)
		prepare_to_let_go(grab, &grab->last_task);
	grab->grabs->leaving++;
	worker_add(grab->worker, &grab->last_task.job, grab_task_run, on_last_task_done);
}

void grab_set_leds(struct grab *grab, uint32_t leds)
{
	grab->leds = leds;
	start_task(grab);
}

void grab_release_key(struct grab *grab, uint16_t key)
{
	grab->key_to_release = key;
	start_task(grab);
}

void grab_type_hotkey(struct grab *grab, uint16_t key)
{
	grab->hotkey = key;
	start_task(grab);
}
