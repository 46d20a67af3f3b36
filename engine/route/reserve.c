#include "engine/route/reserve.h"

#include "engine/outbox/outbox.h"

static void fire_if_due(struct reservations *owner, struct reservation *reservation)
{
	if (reservation->due_us > owner->client->engine->clock.now_us) {
		timer_set_by(&owner->timer, reservation->due_us);
		return;
	}
	reservation->holding = NULL;
	reservation->fired++;
	outbox_open_for_input(owner->client);
}

static void on_timer(void *data)
{
	struct reservations *owner = data;

	for (size_t i = 0; i < owner->count; i++)
		if (owner->items[i].holding)
			fire_if_due(owner, &owner->items[i]);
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
		for (size_t j = 0; j < owner->count; j++)
			if (memcmp(&owner->items[j].spec, &specs[i], sizeof(*specs)) == 0)
				items[i] = owner->items[j];
		items[i].spec = specs[i];
	}
	free(owner->items);
	owner->items = items;
	owner->count = count;
	list_set_member(&client->engine->reservers->list, &owner->link, count > 0);
}

/* Two players who each press half of a chord have not pressed it. */
static bool is_held_with(const struct engine *engine, const struct press *last, uint16_t control)
{
	FOR_EACH_PRESS(engine, press)
		if (press_is(press, control) && press->travel == TRAVEL_DOWN &&
		    device_player(press->device) == device_player(last->device))
			return true;
	return false;
}

static bool completes(const struct engine *engine, const struct press *press,
		      const struct chord *chord)
{
	bool is_last = false;

	for (size_t i = chord_first_completer(chord); i < chord->length; i++)
		is_last |= press_is(press, chord->controls[i]);
	for (size_t i = 0; is_last && i < chord->length; i++)
		if (!is_held_with(engine, press, chord->controls[i]))
			return false;
	return is_last;
}

bool reserve_takes(struct engine *engine, const struct press *press)
{
	bool taken = false;

	if (device_is_text_only(press->device))
		return false;
	LIST_FOR_EACH(struct reservations, owner, &engine->reservers->list, link) {
		if (!focus_is_in_front(&engine->focus, owner->client))
			continue;
		for (size_t i = 0; i < owner->count; i++) {
			struct reservation *reservation = &owner->items[i];

			if (!completes(engine, press, &reservation->spec.chord))
				continue;
			taken = true;
			reservation->holding = press;
			reservation->due_us =
				engine->clock.now_us + reservation->spec.hold_ms * US_PER_MS;
			fire_if_due(owner, reservation);
		}
	}
	return taken;
}

void reserve_release(struct engine *engine, const struct press *press)
{
	LIST_FOR_EACH(struct reservations, owner, &engine->reservers->list, link) {
		for (size_t i = 0; i < owner->count; i++) {
			struct reservation *reservation = &owner->items[i];
			const struct chord *chord = &reservation->spec.chord;
			const struct press *last = reservation->holding;

			if (last &&
			    (chord_has(chord, press->control) || chord_has(chord, press->alias)) &&
			    device_player(last->device) == device_player(press->device))
				reservation->holding = NULL;
		}
	}
}

void reserve_publish(struct client *client)
{
	for (size_t i = 0; i < client->reservations->count; i++) {
		struct reservation *reservation = &client->reservations->items[i];

		if (!reservation->fired)
			continue;

		struct entry_reserved *entry =
			outbox_write_entry(client->outbox, ENTRY_RESERVED, sizeof(*entry));

		entry->id = reservation->spec.id;
		entry->count = reservation->fired;
		reservation->fired = 0;
	}
}
