#include "engine/route/reserve.h"

#include <assert.h>

#include "engine/outbox/outbox.h"

#define FOR_EACH_RESERVER(engine, each) \
	LIST_FOR_EACH(struct reservations, each, &(engine)->reservers, link)

/* ---- Matching -------------------------------------------------------------------------------- */

/* Which devices may hold the rest of a chord. A scanner never may: anyone can print a barcode. */
enum scope {
	SCOPE_PLAYER, /* two players who each press half of a chord have not pressed it */
	SCOPE_REAL, /* any but virtual ones */
};

static bool is_in_scope(const struct press *press, const struct press *last, enum scope scope)
{
	if (device_is_text_only(press->device))
		return false;
	if (scope == SCOPE_PLAYER)
		return device_player(press->device) == device_player(last->device);
	return !(press->device->info.public.flags & TACT_DEVICE_VIRTUAL);
}

static bool is_held_with(const struct engine *engine, const struct press *last, uint16_t control,
			 enum scope scope)
{
	if (press_is(last, control))
		return true;
	FOR_EACH_PRESS(engine, press)
		if (press_is(press, control) && press->travel == TRAVEL_DOWN &&
		    is_in_scope(press, last, scope))
			return true;
	return false;
}

/* Whether the press is one of the chord's controls from this place on, and all the others are held. */
static bool completes(const struct engine *engine, const struct press *press,
		      const struct chord *chord, size_t first_place, enum scope scope)
{
	bool is_last = false;

	for (size_t i = first_place; i < chord->length; i++)
		is_last |= press_is(press, chord->controls[i]);
	for (size_t i = 0; is_last && i < chord->length; i++)
		if (!is_held_with(engine, press, chord->controls[i], scope))
			return false;
	return is_last && is_in_scope(press, press, scope);
}

/* ---- The engine's own chords ----------------------------------------------------------------- */

static void set_unlocked(struct engine *engine, bool unlocked)
{
	engine->focus.unlocked = unlocked;
	engine->focus.unlocked_on_vt = engine->focus.front_vt;
	effect_add(engine, (struct effect){ .type = EFFECT_LOCK, .number = !unlocked });
}

void reserve_follow_console(struct engine *engine, uint32_t vt)
{
	const struct focus *focus = &engine->focus;

	if (focus->unlocked && vt != focus->front_vt && vt == focus->unlocked_on_vt)
		set_unlocked(engine, false);
}

static uint32_t vt_of_key(uint16_t key)
{
	if (key >= KEY_F1 && key <= KEY_F10)
		return key - KEY_F1 + 1U;
	return key == KEY_F11 || key == KEY_F12 ? key - KEY_F11 + 11U : 0;
}

/*
 * By position and not by layout, so that the way out is the same on every keyboard. An alias does
 * not count: an encoder sends Ctrl and Alt for two buttons that players hold all the time.
 */
static bool either_key_is_held(const struct engine *engine, uint16_t left, uint16_t right)
{
	FOR_EACH_PRESS(engine, press)
		if ((press->control == left || press->control == right) &&
		    !device_is_text_only(press->device))
			return true;
	return false;
}

static bool has_ctrl_and_alt(const struct engine *engine, const struct press *press)
{
	return !device_is_text_only(press->device) &&
	       either_key_is_held(engine, KEY_LEFTCTRL, KEY_RIGHTCTRL) &&
	       either_key_is_held(engine, KEY_LEFTALT, KEY_RIGHTALT);
}

/* The service chord counts in any order, and is not taken from the game. */
static bool engine_takes(struct engine *engine, const struct press *press)
{
	uint32_t vt = engine->focus.front_vt ? vt_of_key(press->control) : 0;

	if (engine->options.locked &&
	    completes(engine, press, &engine->options.service_chord, 0, SCOPE_REAL))
		set_unlocked(engine, !engine->focus.unlocked);
	if (!engine->focus.holder || engine_is_locked(engine) ||
	    (!vt && press->control != KEY_BACKSPACE) || !has_ctrl_and_alt(engine, press))
		return false;
	if (!vt) {
		effect_add(engine, (struct effect){ .type = EFFECT_EMERGENCY });
		engine->report.emergency = true;
	} else if (vt != engine->focus.front_vt) {
		effect_add(engine,
			   (struct effect){ EFFECT_SWITCH_VT, press->device->info.public.id, vt });
	}
	return true;
}

/* ---- Launchers' reservations ----------------------------------------------------------------- */

static bool is_reserved(const struct reservations *owner, const struct wire_reservation *spec)
{
	for (size_t i = 0; i < owner->count; i++)
		if (memcmp(&owner->items[i], spec, sizeof(*spec)) == 0)
			return true;
	return false;
}

/* Past the limit, a firing is counted with an earlier one of its reservation. */
static void add_firing(struct reservations *owner, struct tact_firing firing)
{
	for (size_t i = owner->firing_count; owner->firing_count >= TACT_MAX_FIRINGS && i-- > 0;) {
		if (owner->firings[i].firing.reservation.id == firing.reservation.id) {
			owner->firings[i].count++;
			return;
		}
	}
	assert(owner->firing_count < MAX_WIRE_FIRINGS); /* requests wait while a poll has input */
	owner->firings[owner->firing_count++] = (struct wire_firing){ firing, 1 };
}

static void fire(struct reservations *owner, const struct attempt *attempt)
{
	const struct tact_device *device = &attempt->press->device->info.public;
	struct tact_firing firing = {
		.reservation = { attempt->spec.id },
		.time_us = attempt->since_us + attempt->spec.hold_ms * US_PER_MS,
		.device = device->id,
		.player = device->player,
		.device_flags = device->flags,
	};

	attempt->press->route.lent = false;
	add_firing(owner, firing);
	outbox_open_for_edge(owner->client);
}

static void end_attempt(struct reservations *owner, size_t index)
{
	array_remove(owner->attempts, &owner->attempt_count, index, sizeof(struct attempt));
}

static void on_timer(void *data)
{
	struct reservations *owner = data;

	for (size_t i = 0; i < owner->attempt_count;) {
		if (owner->attempts[i].due_us > owner->client->engine->clock.now_us) {
			timer_set_by(&owner->timer, owner->attempts[i++].due_us);
			continue;
		}
		fire(owner, &owner->attempts[i]);
		end_attempt(owner, i);
	}
}

void reservations_init(struct reservations *reservations, struct client *client)
{
	*reservations = (struct reservations){ .client = client };
	timer_init(&reservations->timer, &client->engine->clock, PRIORITY_RESERVED, on_timer,
		   reservations);
}

void reservations_finish(struct reservations *reservations)
{
	timer_set(&reservations->timer, NEVER);
	list_remove(&reservations->link);
	free(reservations->items);
	free(reservations->attempts);
	free(reservations->firings);
}

void reserve_apply(struct client *client, const struct wire_reservation *specs, size_t count)
{
	struct reservations *owner = client->reservations;
	struct wire_reservation *items = NULL;

	if (!owner->firings)
		owner->firings = calloc(MAX_WIRE_FIRINGS, sizeof(*owner->firings));
	if (owner->firings)
		items = reallocarray(owner->items, count + 1, sizeof(*items));
	if (!items) {
		outbox_warn(client, "cannot reserve a chord: the daemon is out of memory");
		return;
	}
	owner->items = memcpy(items, specs, count * sizeof(*items));
	owner->count = count;
	for (size_t i = owner->attempt_count; i-- > 0;)
		if (!is_reserved(owner, &owner->attempts[i].spec))
			end_attempt(owner, i);
	list_set_member(&client->engine->reservers, &owner->link, count > 0);
}

static bool is_open_to(const struct reservations *owner, const struct wire_reservation *spec,
		       const struct device *device)
{
	return focus_is_in_front(&owner->client->engine->focus, owner->client) &&
	       !device_is_text_only(device) && hears_player(spec->player, 0, device_player(device));
}

static bool completes_reservation(const struct reservations *owner,
				  const struct wire_reservation *spec, const struct press *press)
{
	return completes(owner->client->engine, press, &spec->chord,
			 chord_first_completer(&spec->chord), SCOPE_PLAYER) &&
	       is_open_to(owner, spec, press->device);
}

static size_t longest_completed(const struct engine *engine, const struct press *press)
{
	size_t longest = 0;

	FOR_EACH_RESERVER(engine, owner)
		for (size_t i = 0; i < owner->count; i++)
			if (completes_reservation(owner, &owner->items[i], press))
				longest = MAX(longest, owner->items[i].chord.length);
	return longest;
}

bool reserve_would_take(const struct engine *engine, struct device *device, uint16_t control)
{
	return longest_completed(engine, &(struct press){ .device = device, .control = control });
}

/* Whether more presses could turn the first chord into the second. */
static bool is_start_of(const struct chord *start, const struct chord *whole)
{
	for (size_t i = 0; i < start->length; i++)
		if (!chord_has(whole, start->controls[i]))
			return false;
	return start->length < whole->length &&
	       (chord_is_unordered(whole) || !chord_has(start, chord_last(whole)));
}

static bool could_grow(const struct engine *engine, const struct chord *chord,
		       const struct device *device)
{
	FOR_EACH_RESERVER(engine, owner)
		for (size_t i = 0; i < owner->count; i++)
			if (is_start_of(chord, &owner->items[i].chord) &&
			    is_open_to(owner, &owner->items[i], device))
				return true;
	return false;
}

static bool is_same_player(const struct attempt *attempt, const struct press *press)
{
	return device_player(attempt->press->device) == device_player(press->device);
}

/* The presses that were waiting have turned out to be the start of this chord. */
static void absorb_shorter(struct engine *engine, const struct chord *chord,
			   const struct press *press)
{
	FOR_EACH_RESERVER(engine, owner) {
		for (size_t i = owner->attempt_count; i-- > 0;) {
			const struct attempt *attempt = &owner->attempts[i];

			if (is_start_of(&attempt->spec.chord, chord) &&
			    is_same_player(attempt, press)) {
				attempt->press->route.lent = false;
				end_attempt(owner, i);
			}
		}
	}
}

static void begin_attempt(struct reservations *owner, const struct wire_reservation *spec,
			  struct press *press)
{
	const struct engine *engine = owner->client->engine;
	struct attempt attempt = { *spec, press, engine->clock.now_us, NEVER };
	struct attempt *attempts = NULL;

	if (spec->hold_ms)
		attempt.due_us = attempt.since_us + spec->hold_ms * US_PER_MS;
	press->route.lent_until_us = attempt.due_us;
	if (spec->hold_ms || could_grow(engine, &spec->chord, press->device))
		attempts = array_grow(owner->attempts, owner->attempt_count,
				      &owner->attempt_capacity, sizeof(attempt));
	if (attempts) {
		owner->attempts = attempts;
		attempts[owner->attempt_count++] = attempt;
		timer_set_by(&owner->timer, attempt.due_us);
	} else if (!spec->hold_ms) {
		fire(owner, &attempt);
	}
}

bool reserve_takes(struct engine *engine, struct press *press)
{
	if (engine_takes(engine, press))
		return true;

	size_t longest = longest_completed(engine, press);

	press->route.lent = longest && control_is_button(press->control) && engine->focus.holder;
	if (!longest)
		return false;
	FOR_EACH_RESERVER(engine, owner) {
		for (size_t i = 0; i < owner->count; i++) {
			const struct wire_reservation *spec = &owner->items[i];

			if (spec->chord.length != longest ||
			    !completes_reservation(owner, spec, press))
				continue;
			press->route.lent &= spec->hold_ms > 0;
			press->route.reserver = owner->client->options.id;
			absorb_shorter(engine, &spec->chord, press);
			begin_attempt(owner, spec, press);
		}
	}
	return true;
}

void reserve_release(struct engine *engine, const struct press *press)
{
	FOR_EACH_RESERVER(engine, owner) {
		for (size_t i = owner->attempt_count; i-- > 0;) {
			const struct attempt *attempt = &owner->attempts[i];
			const struct chord *chord = &attempt->spec.chord;
			bool is_in_chord = chord->length > 1 && is_same_player(attempt, press) &&
					   (chord_has(chord, press->control) ||
					    chord_has(chord, press->alias));

			if (attempt->press != press && !is_in_chord)
				continue;
			if (attempt->due_us == NEVER)
				fire(owner, attempt);
			else /* it can no longer fire, however long its last press stays down */
				attempt->press->route.lent_until_us = NEVER;
			end_attempt(owner, i);
		}
	}
}

void reserve_publish(struct client *client)
{
	struct reservations *owner = client->reservations;
	size_t size = sizeof(*owner->firings);

	if (owner->firing_count)
		memcpy(outbox_write_list(client->outbox, ENTRY_FIRINGS, owner->firing_count, size),
		       owner->firings, owner->firing_count * size);
	owner->firing_count = 0;
}
