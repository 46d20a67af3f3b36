#include "engine/route/reserve.h"

#include "engine/outbox/outbox.h"

#define FOR_EACH_RESERVER(engine, each) \
	LIST_FOR_EACH(struct reservations, each, &(engine)->reservers->list, link)

static struct reservation *find(const struct reservations *owner,
				const struct wire_reservation *spec)
{
	for (size_t i = 0; i < owner->count; i++)
		if (memcmp(&owner->items[i].spec, spec, sizeof(*spec)) == 0)
			return &owner->items[i];
	return NULL;
}

/* Past the limit, or without memory, a firing is still counted. Only its details are lost. */
static void add_firing(struct reservations *owner, const struct attempt *attempt)
{
	const struct tact_device *device = &attempt->press->device->info.public;
	struct tact_firing *firings = NULL;

	if (owner->firing_count < TACT_MAX_FIRINGS)
		firings = array_grow(owner->firings, owner->firing_count, &owner->firing_capacity,
				     sizeof(*firings));
	if (!firings)
		return;
	owner->firings = firings;
	firings[owner->firing_count++] = (struct tact_firing){
		.reservation = { attempt->spec.id },
		.time_us = attempt->since_us + attempt->spec.hold_ms * US_PER_MS,
		.device = device->id,
		.player = device->player,
		.device_flags = device->flags,
	};
}

static void fire(struct reservations *owner, const struct attempt *attempt)
{
	struct reservation *reservation = find(owner, &attempt->spec);

	if (!reservation)
		return;
	reservation->fired++;
	attempt->press->route.lent = false;
	add_firing(owner, attempt);
	outbox_open_for_input(owner->client);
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
	struct reservation *items = count ? calloc(count, sizeof(*items)) : NULL;

	if (count && !items) {
		outbox_warn(client, "cannot reserve a chord: the daemon is out of memory");
		return;
	}
	for (size_t i = 0; i < count; i++) {
		items[i].spec = specs[i];
		if (!(client->options.features & FEATURE_RESERVE_OPTIONS))
			items[i].spec.player = items[i].spec.flags = 0;

		const struct reservation *old = find(owner, &items[i].spec);

		items[i].fired = old ? old->fired : 0;
	}
	free(owner->items);
	owner->items = items;
	owner->count = count;
	for (size_t i = owner->attempt_count; i-- > 0;)
		if (!find(owner, &owner->attempts[i].spec))
			end_attempt(owner, i);
	list_set_member(&client->engine->reservers->list, &owner->link, count > 0);
}

/* Two players who each press half of a chord have not pressed it. */
static bool is_held_with(const struct engine *engine, const struct press *last, uint16_t control)
{
	if (press_is(last, control))
		return true;
	FOR_EACH_PRESS(engine, press)
		if (press_is(press, control) && press->travel == TRAVEL_DOWN &&
		    device_player(press->device) == device_player(last->device) &&
		    !device_is_text_only(press->device))
			return true;
	return false;
}

static bool is_open_to(const struct reservations *owner, const struct wire_reservation *spec,
		       const struct device *device)
{
	return focus_is_in_front(&owner->client->engine->focus, owner->client) &&
	       !device_is_text_only(device) && hears_player(spec->player, 0, device_player(device));
}

static bool completes(const struct reservations *owner, const struct wire_reservation *spec,
		      const struct press *press)
{
	const struct chord *chord = &spec->chord;
	bool is_last = false;

	for (size_t i = chord_first_completer(chord); i < chord->length; i++)
		is_last |= press_is(press, chord->controls[i]);
	for (size_t i = 0; is_last && i < chord->length; i++)
		if (!is_held_with(owner->client->engine, press, chord->controls[i]))
			return false;
	return is_last && is_open_to(owner, spec, press->device);
}

static size_t longest_completed(const struct engine *engine, const struct press *press)
{
	size_t longest = 0;

	FOR_EACH_RESERVER(engine, owner)
		for (size_t i = 0; i < owner->count; i++)
			if (completes(owner, &owner->items[i].spec, press))
				longest = MAX(longest, owner->items[i].spec.chord.length);
	return longest;
}

bool reserve_would_take(const struct engine *engine, struct device *device, uint16_t control)
{
	return longest_completed(engine, &(struct press){ .device = device, .control = control });
}

/* Whether more presses could turn the first chord into the second. */
static bool is_start_of(const struct chord *part, const struct chord *whole)
{
	for (size_t i = 0; i < part->length; i++)
		if (!chord_has(whole, part->controls[i]))
			return false;
	return part->length < whole->length &&
	       (chord_is_unordered(whole) || !chord_has(part, chord_last(whole)));
}

static bool could_grow(const struct engine *engine, const struct chord *chord,
		       const struct device *device)
{
	FOR_EACH_RESERVER(engine, owner)
		for (size_t i = 0; i < owner->count; i++)
			if (is_start_of(chord, &owner->items[i].spec.chord) &&
			    is_open_to(owner, &owner->items[i].spec, device))
				return true;
	return false;
}

static bool is_same_player(const struct attempt *attempt, const struct press *press)
{
	return device_player(attempt->press->device) == device_player(press->device);
}

/* The presses that were waiting have turned out to be part of this chord. */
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
	size_t longest = longest_completed(engine, press);

	press->route.lent = longest && control_is_button(press->control);
	if (!longest)
		return false;
	FOR_EACH_RESERVER(engine, owner) {
		for (size_t i = 0; i < owner->count; i++) {
			const struct wire_reservation *spec = &owner->items[i].spec;

			if (spec->chord.length != longest || !completes(owner, spec, press))
				continue;
			press->route.lent &= spec->hold_ms && spec->flags & TACT_RESERVE_PASS_TAPS;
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
			bool is_part = chord->length > 1 && is_same_player(attempt, press) &&
				       (chord_has(chord, press->control) ||
					chord_has(chord, press->alias));

			if (attempt->press != press && !is_part)
				continue;
			if (attempt->due_us == NEVER)
				fire(owner, attempt);
			end_attempt(owner, i);
		}
	}
}

void reserve_publish(struct client *client)
{
	struct reservations *owner = client->reservations;
	size_t size = sizeof(*owner->firings);

	for (size_t i = 0; i < owner->count; i++) {
		struct reservation *reservation = &owner->items[i];

		if (!reservation->fired)
			continue;

		struct entry_reserved *entry =
			outbox_write_entry(client->outbox, ENTRY_RESERVED, sizeof(*entry));

		entry->id = reservation->spec.id;
		entry->count = reservation->fired;
		reservation->fired = 0;
	}
	if (owner->firing_count && client->options.features & FEATURE_RESERVE_OPTIONS)
		memcpy(outbox_write_list(client->outbox, ENTRY_FIRINGS, owner->firing_count, size),
		       owner->firings, owner->firing_count * size);
	owner->firing_count = 0;
}
