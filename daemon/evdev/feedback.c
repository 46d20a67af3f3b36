#include "daemon/evdev/feedback.h"

#include <errno.h>
#include <math.h>

#include "common/clock.h"

enum { RUMBLE_SLOT = AUTOCENTRE_SLOT + 1, SLOT_COUNT };

/*
 * An endless force is a timed one that is started again and again. So it ends by itself if the daemon
 * hangs, and it plays under an older hid-pidff, which takes a length of 0 at its word.
 */
#define RENEW_MS 2000U
#define LONGEST_MS 32767U

/* How long before its end a timed effect is started again, if the game has made it longer. */
#define EXTEND_AHEAD_US (20 * US_PER_MS)

/* A motor that can turn a wheel plays rumble as a wave, which at full strength can sprain a wrist. */
#define RUMBLE_AS_FORCE 0.2F

/* An effect with no type is none. Its length is 0 if it is endless, and its id is unused. */
struct playing {
	struct ff_effect effect;
	uint64_t end_us;
};

struct order {
	struct ff_effect effect;
	bool uploads, starts, stops;
};

struct feedback {
	const struct node *node;
	struct worker *worker;
	struct problems *problems; /* NULL once it is finished */
	struct loop_timer timer;
	bool may_be_memless;
	uint64_t rested_us; /* when the device will have taken all that it has been sent */
	struct playing wanted[SLOT_COUNT], sent[SLOT_COUNT];
	uint64_t renew_us[SLOT_COUNT];

	/* Only the jobs touch these while one is pending. */
	struct job job, last_job;
	struct order orders[SLOT_COUNT];
	struct ff_effect uploaded[SLOT_COUNT]; /* as the kernel has them */
	bool has_guard, has_autocentre;
	uint32_t commands, failed_slots;
	int error;
};

/* ---- The system calls, on the node's worker ---- */

static bool upload(const struct feedback *feedback, struct ff_effect *effect)
{
	return ioctl(node_force_fd(feedback->node), EVIOCSFF, effect) == 0;
}

static void set_playing(struct feedback *feedback, const struct ff_effect *effect, bool playing)
{
	node_write(feedback->node, EV_FF, (uint16_t)effect->id, playing);
	feedback->commands++;
}

static void erase(struct feedback *feedback, struct ff_effect *uploaded)
{
	ioctl(node_force_fd(feedback->node), EVIOCRMFF, (long)uploaded->id);
	feedback->commands += 2; /* the kernel stops it first */
	uploaded->type = 0;
}

/*
 * ff-memless counts an updated effect as not playing until it is started again, and if it is stopped
 * meanwhile, as by a kill, tells the device nothing. But it sends the sum of its effects whenever one
 * of them plays, so one of no strength plays for as long as the node is open.
 */
static void add_guard(struct feedback *feedback, uint16_t type)
{
	struct ff_effect guard = { .type = type, .id = -1 };

	if (feedback->has_guard || !feedback->node->identity.driver[0] || !upload(feedback, &guard))
		return;
	set_playing(feedback, &guard, true);
	feedback->has_guard = true;
}

/* The kernel changes an effect in place only within one type and one form of wave. */
static bool can_update(const struct ff_effect *old, const struct ff_effect *new)
{
	return old->type == new->type &&
	       (old->type != FF_PERIODIC || old->u.periodic.waveform == new->u.periodic.waveform);
}

static bool replace(struct feedback *feedback, struct ff_effect *uploaded, struct ff_effect effect)
{
	if (uploaded->type && !can_update(uploaded, &effect))
		erase(feedback, uploaded);
	if (uploaded->type && feedback->may_be_memless)
		add_guard(feedback, effect.type);
	effect.id = (int16_t)(uploaded->type ? uploaded->id : -1);
	feedback->commands += !feedback->may_be_memless;
	if (upload(feedback, &effect)) {
		*uploaded = effect;
		return true;
	}
	feedback->error = errno;
	/* The old force must not go on pulling in place of the new. */
	if (uploaded->type)
		set_playing(feedback, uploaded, false);
	return false;
}

static void set_autocentre(struct feedback *feedback, uint16_t level)
{
	struct node_notes *notes = feedback->node->notes;

	if (notes && level)
		notes->has_autocentre = true;
	node_write(feedback->node, EV_FF, FF_AUTOCENTER, level);
	if (notes && !level)
		notes->has_autocentre = false;
	feedback->has_autocentre = level;
	feedback->commands++;
}

static void carry_out(struct feedback *feedback, size_t slot, const struct order *order)
{
	struct ff_effect *uploaded = &feedback->uploaded[slot];

	if (slot == AUTOCENTRE_SLOT && (order->uploads || order->stops))
		set_autocentre(feedback, order->effect.u.rumble.strong_magnitude);
	else if (order->stops && uploaded->type == FF_RUMBLE)
		set_playing(feedback, uploaded, false);
	else if (order->stops && uploaded->type)
		erase(feedback, uploaded);
	else if (order->uploads && !replace(feedback, uploaded, order->effect))
		feedback->failed_slots |= 1U << slot;
	else if (order->starts && uploaded->type)
		set_playing(feedback, uploaded, true);
}

/* Stops go first, since an upload can take long. */
static void send_orders(struct job *job)
{
	struct feedback *feedback = CONTAINER_OF(job, struct feedback, job);

	for (int stops = 1; stops >= 0; stops--)
		for (size_t slot = 0; slot < SLOT_COUNT; slot++)
			if (feedback->orders[slot].stops == stops)
				carry_out(feedback, slot, &feedback->orders[slot]);
}

static void end_autocentre(struct job *job)
{
	struct feedback *feedback = CONTAINER_OF(job, struct feedback, last_job);

	if (feedback->has_autocentre)
		set_autocentre(feedback, 0);
}

/* ---- What to send, and when ---- */

static bool feel_alike(const struct ff_effect *a, const struct ff_effect *b)
{
	/* NOLINTNEXTLINE(*-memory-comparison,*-exp42-c,*-flp37-c): each began as all zeros */
	return a->type == b->type && memcmp(&a->u, &b->u, sizeof(a->u)) == 0;
}

/* When the slot must next be sent, however busy the device is: 0 for now, or NEVER. */
static uint64_t due_us(const struct feedback *feedback, size_t slot, uint64_t now_us)
{
	const struct playing *wanted = &feedback->wanted[slot], *sent = &feedback->sent[slot];

	if (!feel_alike(&wanted->effect, &sent->effect) ||
	    (wanted->effect.type && !wanted->effect.replay.length != !sent->effect.replay.length))
		return 0;
	if (!wanted->effect.type || slot == AUTOCENTRE_SLOT)
		return NEVER;
	if (!wanted->effect.replay.length)
		return feedback->renew_us[slot];
	if (wanted->end_us + EXTEND_AHEAD_US < sent->end_us)
		return 0;
	return wanted->end_us > MAX(sent->end_us, now_us) ? feedback->renew_us[slot] : NEVER;
}

/* A wave is started again after a whole number of periods, so that it goes on evenly. */
static uint32_t renewal_ms(const struct ff_effect *effect)
{
	uint32_t period_ms = effect->type == FF_PERIODIC ? effect->u.periodic.period : 0;

	return period_ms ? (RENEW_MS + period_ms - 1) / period_ms * period_ms : RENEW_MS;
}

static struct order order_endless(struct feedback *feedback, size_t slot, uint64_t now_us)
{
	const struct ff_effect *old = &feedback->sent[slot].effect;
	struct order order = { feedback->wanted[slot].effect };
	bool goes_on = can_update(old, &order.effect) && !old->replay.length;
	uint32_t renew_ms = renewal_ms(&order.effect);

	order.uploads = !goes_on || !feel_alike(old, &order.effect);
	order.starts = !goes_on || now_us >= feedback->renew_us[slot] ||
		       renew_ms != renewal_ms(old) || feedback->may_be_memless;
	order.effect.replay.length = (uint16_t)MIN(renew_ms + RENEW_MS, LONGEST_MS);
	if (order.starts)
		feedback->renew_us[slot] = now_us + renew_ms * US_PER_MS;
	return order;
}

/* One that had to wait its turn still plays for its whole length. */
static struct order order_timed(struct feedback *feedback, size_t slot, uint64_t now_us)
{
	struct playing *wanted = &feedback->wanted[slot];
	struct order order = { wanted->effect, .uploads = true, .starts = true };
	uint16_t *ms = &order.effect.replay.length;

	if (due_us(feedback, slot, now_us))
		*ms = (uint16_t)MIN((wanted->end_us - now_us) / US_PER_MS + 1, *ms);
	/* An end that the kernel times is a command too, and must not come before the next. */
	if (slot == RUMBLE_SLOT)
		*ms = (uint16_t)MAX(*ms, feedback->node->config.feedback_ms * 5 / 4);
	wanted->end_us = now_us + *ms * US_PER_MS;
	feedback->renew_us[slot] = MAX(wanted->end_us - EXTEND_AHEAD_US, now_us);
	return order;
}

static void on_sent(struct job *job);

/* The newest of each slot is sent once the device has had time for the last. A stop never waits. */
static void send_what_is_due(struct feedback *feedback)
{
	uint64_t now_us = clock_now_us(), next_us = NEVER;
	bool has_orders = false;

	if (job_is_pending(&feedback->job) || !feedback->problems)
		return;
	for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
		const struct ff_effect *effect = &feedback->wanted[slot].effect;
		uint64_t slot_us = due_us(feedback, slot, now_us);

		feedback->orders[slot] = (struct order){ 0 };
		if (effect->type)
			slot_us = MAX(slot_us, feedback->rested_us);
		if (slot_us > now_us) {
			next_us = MIN(next_us, slot_us);
			continue;
		}
		if (!effect->type)
			feedback->orders[slot].stops = true;
		else if (effect->replay.length)
			feedback->orders[slot] = order_timed(feedback, slot, now_us);
		else
			feedback->orders[slot] = order_endless(feedback, slot, now_us);
		feedback->sent[slot] = feedback->wanted[slot];
		has_orders = true;
	}
	loop_timer_set(&feedback->timer, next_us);
	if (has_orders)
		worker_add(feedback->worker, &feedback->job, send_orders, on_sent);
}

static const char *subject_of(const struct feedback *feedback, char subject[48])
{
	snprintf(subject, 48, "forces:%s", feedback->node->identity.path);
	return subject;
}

/* What failed is tried again only when the game next asks for it. */
static void note_failures(struct feedback *feedback)
{
	const struct node_identity *identity = &feedback->node->identity;
	char subject[48];

	for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
		if (!(feedback->failed_slots >> slot & 1))
			continue;
		if (feel_alike(&feedback->wanted[slot].effect, &feedback->sent[slot].effect))
			feedback->wanted[slot] = (struct playing){ 0 };
		feedback->sent[slot] = (struct playing){ 0 };
	}
	if (feedback->failed_slots & ~(1U << RUMBLE_SLOT) && feedback->error != ENODEV)
		problems_set(feedback->problems, subject_of(feedback, subject),
			     "%s (%s): cannot play a force: %s", identity->path,
			     identity->info.public.name,
			     feedback->error == ENOSPC ?
				     "the device has no room for it; play fewer at once" :
				     strerror(feedback->error));
}

static void on_sent(struct job *job)
{
	struct feedback *feedback = CONTAINER_OF(job, struct feedback, job);
	uint64_t now_us = clock_now_us();

	if (!feedback->problems)
		return;
	feedback->rested_us = MAX(feedback->rested_us, now_us) +
			      US_PER_MS * feedback->commands * feedback->node->config.feedback_ms;
	note_failures(feedback);
	feedback->commands = feedback->failed_slots = 0;
	send_what_is_due(feedback);
}

static void on_timer(struct loop_timer *timer)
{
	send_what_is_due(CONTAINER_OF(timer, struct feedback, timer));
}

/* The slot's effect is all zeros after this, and the caller fills it in. */
static struct ff_effect *want(struct feedback *feedback, size_t slot, uint32_t ms)
{
	struct playing *wanted = &feedback->wanted[slot];

	memset(wanted, 0, sizeof(*wanted));
	wanted->effect.replay.length = (uint16_t)MIN(ms, UINT16_MAX);
	wanted->end_us = clock_now_us() + wanted->effect.replay.length * US_PER_MS;
	return &wanted->effect;
}

/* ---- The kernel's effects for tact's ---- */

/* The kernel's "left". Drivers that ignore the direction push that way too, so levels are negated. */
#define TO_THE_LEFT 0x4000
#define HALF_A_PERIOD 0x8000

static int16_t signed_level(float fraction)
{
	return (int16_t)lroundf(fraction * INT16_MAX);
}

static uint16_t unsigned_level(float fraction)
{
	return fraction > 0 ? (uint16_t)lroundf(MIN(fraction, 1) * UINT16_MAX) : 0;
}

/* hid-pidff drops a magnitude's sign. So a negated saw is the other saw, and the rest are shifted. */
static void make_wave(struct ff_periodic_effect *wave, const struct tact_force *force,
		      uint32_t playable)
{
	uint32_t other_saw = TACT_FORCE_SAW_UP + TACT_FORCE_SAW_DOWN - force->type;

	wave->waveform = force_code(force->type);
	wave->period = (uint16_t)force->period_ms;
	wave->magnitude = signed_level(fabsf(force->strength));
	wave->offset = signed_level(-force->centre);
	if (force->strength < 0)
		return;
	if (force->type < TACT_FORCE_SAW_UP)
		wave->phase = HALF_A_PERIOD;
	else if (playable >> other_saw & 1)
		wave->waveform = force_code(other_saw);
	else
		wave->magnitude = signed_level(-force->strength);
}

static void make_force(struct ff_effect *effect, const struct tact_force *force, uint32_t playable)
{
	struct ff_condition_effect *condition = &effect->u.condition[0];

	effect->type = force->type >= TACT_FORCE_SINE ? FF_PERIODIC : force_code(force->type);
	effect->direction = TO_THE_LEFT;
	if (force->type == TACT_FORCE_CONSTANT) {
		effect->u.constant.level = signed_level(-force->strength);
	} else if (force->type >= TACT_FORCE_SINE) {
		make_wave(&effect->u.periodic, force, playable);
	} else {
		condition->right_saturation = condition->left_saturation = UINT16_MAX;
		condition->right_coeff = condition->left_coeff = signed_level(force->strength);
		condition->deadband = unsigned_level(force->dead_band);
		condition->center = signed_level(force->centre);
	}
}

void feedback_play_force(struct feedback *feedback, uint32_t slot, const struct tact_force *force)
{
	struct ff_effect *effect = want(feedback, slot, slot == AUTOCENTRE_SLOT ? 0 : force->ms);

	/* The autocentre is no effect to the kernel, so its level borrows a field. */
	if (slot == AUTOCENTRE_SLOT) {
		effect->type = FF_AUTOCENTER;
		effect->u.rumble.strong_magnitude = unsigned_level(force->strength);
	} else if (force->type) {
		make_force(effect, force, feedback->node->abilities.forces);
	}
	send_what_is_due(feedback);
}

void feedback_play_rumble(struct feedback *feedback, float strong, float weak, uint32_t ms)
{
	struct ff_effect *effect = want(feedback, RUMBLE_SLOT, ms);
	float scale = feedback->node->abilities.forces ? RUMBLE_AS_FORCE : 1;

	if (ms && (strong > 0 || weak > 0)) {
		effect->type = FF_RUMBLE;
		effect->u.rumble.strong_magnitude = unsigned_level(strong * scale);
		effect->u.rumble.weak_magnitude = unsigned_level(weak * scale);
	}
	send_what_is_due(feedback);
}

/* ---- Its life ---- */

struct feedback *feedback_create(const struct node *node, struct loop *loop, struct worker *worker,
				 struct problems *problems)
{
	struct feedback *feedback = calloc(1, sizeof(*feedback));

	if (!feedback || loop_timer_init(&feedback->timer, loop, on_timer) < 0) {
		free(feedback);
		return NULL;
	}
	feedback->node = node;
	feedback->worker = worker;
	feedback->problems = problems;
	feedback->may_be_memless = !(node->abilities.forces >> TACT_FORCE_SPRING & 1);
	/* The kernel ended a killed daemon's effects, but not its autocentre. */
	if (node->notes && node->notes->has_autocentre) {
		feedback->sent[AUTOCENTRE_SLOT].effect.type = FF_AUTOCENTER;
		send_what_is_due(feedback);
	}
	return feedback;
}

void feedback_stop(struct feedback *feedback)
{
	char subject[48];

	if (!feedback || !feedback->problems)
		return;
	memset(feedback->wanted, 0, sizeof(feedback->wanted));
	send_what_is_due(feedback);
	problems_clear(feedback->problems, subject_of(feedback, subject));
}

static void on_ended(UNUSED struct job *job)
{
}

void feedback_finish(struct feedback *feedback)
{
	char subject[48];

	if (!feedback || !feedback->problems)
		return;
	problems_clear(feedback->problems, subject_of(feedback, subject));
	feedback->problems = NULL;
	loop_timer_finish(&feedback->timer);
	if (feedback->node->abilities.flags & TACT_DEVICE_AUTOCENTRES)
		worker_add(feedback->worker, &feedback->last_job, end_autocentre, on_ended);
}

bool feedback_is_sending(const struct feedback *feedback)
{
	return feedback && job_is_pending(&feedback->job);
}
