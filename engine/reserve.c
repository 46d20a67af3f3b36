#include "engine/reserve.h"

#include "engine/poll.h"
#include "engine/seat.h"

void reserve_apply(struct client *client, const struct wire_reservation *specs, size_t count)
{
	struct reservation *list = count ? calloc(count, sizeof(*list)) : NULL;

	if (count && !list) {
		engine_warn(client, "cannot reserve a chord: the daemon is out of memory");
		return;
	}
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < client->reservation_count; j++)
			if (memcmp(&client->reservations[j].spec, &specs[i], sizeof(*specs)) == 0)
				list[i] = client->reservations[j];
		list[i].spec = specs[i];
	}
	free(client->reservations);
	client->reservations = list;
	client->reservation_count = count;
	client_set_listed(client, LIST_RESERVERS, count > 0);
}

/* Two players who each press half of a chord have not pressed it. */
static bool is_held_with(const struct engine *engine, const struct press *last, uint16_t control)
{
	FOR_EACH_PRESS(engine, press)
		if (press_is(press, control) && press->travel == TRAVEL_DOWN &&
		    press->device->info.public.player == last->device->info.public.player)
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

static void fire_if_due(struct client *client, struct reservation *reservation)
{
	if (reservation->due_us > client->engine->now_us) {
		engine_wake_by(client->engine, TIMER_RESERVED, reservation->due_us);
		return;
	}
	reservation->holding = NULL;
	reservation->fired++;
	poll_touch(client);
}

bool reserve_takes(struct engine *engine, const struct press *press)
{
	bool taken = false;

	if (press->device->info.options & DEVICE_TEXT_ONLY)
		return false;
	FOR_EACH_CLIENT(engine, LIST_RESERVERS, client) {
		for (size_t i = 0; seat_is_in_front(client) && i < client->reservation_count; i++) {
			struct reservation *reservation = &client->reservations[i];

			if (!completes(engine, press, &reservation->spec.chord))
				continue;
			taken = true;
			reservation->holding = press;
			reservation->due_us =
				engine->now_us + reservation->spec.hold_ms * US_PER_MS;
			fire_if_due(client, reservation);
		}
	}
	return taken;
}

void reserve_release(struct engine *engine, const struct press *press)
{
	FOR_EACH_CLIENT(engine, LIST_RESERVERS, client) {
		for (size_t i = 0; i < client->reservation_count; i++) {
			struct reservation *reservation = &client->reservations[i];
			const struct chord *chord = &reservation->spec.chord;
			const struct press *last = reservation->holding;

			if (last &&
			    (chord_has(chord, press->control) || chord_has(chord, press->alias)) &&
			    last->device->info.public.player == press->device->info.public.player)
				reservation->holding = NULL;
		}
	}
}

void reserve_expire(struct engine *engine)
{
	FOR_EACH_CLIENT(engine, LIST_RESERVERS, client)
		for (size_t i = 0; i < client->reservation_count; i++)
			if (client->reservations[i].holding)
				fire_if_due(client, &client->reservations[i]);
}
