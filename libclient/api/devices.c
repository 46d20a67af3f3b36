/*
 * The devices that the seat holder can see, and what it can ask of them: players, rumble, forces
 * and lights.
 */
#include "libclient/api/connection.h"
#include "libclient/map/label.h"
#include "protocol/request.h"

const struct tact_device *tact_device(const struct tact *tact, size_t index)
{
	const struct device_list *list = tact->shown_devices;

	return index < list->count ? &list->items[index].public : NULL;
}

const struct tact_device *tact_device_by_id(const struct tact *tact, uint32_t id)
{
	const struct tact_device *device;

	for (size_t i = 0; (device = tact_device(tact, i)); i++)
		if (device->id == id)
			return device;
	return NULL;
}

const char *tact_device_kind_name(enum tact_device_kind kind)
{
	return device_kind_name(kind);
}

int tact_assign_device(struct tact *tact, uint32_t device, uint32_t player)
{
	struct request_assign request = { { .type = REQUEST_ASSIGN }, device, player };

	if (check_player(player) < 0)
		return -EINVAL;
	if (!tact->control && tact_status(tact) != TACT_STATUS_FOCUSED)
		return fail(-EPERM, "assigning a device needs the seat: %s",
			    tact_status_text(tact));
	return connection_send(tact, &request.header, sizeof(request));
}

/* ---- Claims ---------------------------------------------------------------------------------- */

/* The place of a device's claim, or the count. */
static size_t find_claim(const struct desired_state *desired, uint32_t key)
{
	size_t i = 0;

	while (i < desired->claim_count && desired->claims.list[i].key != key)
		i++;
	return i;
}

static bool put_claim(struct desired_state *desired, uint32_t key, uint32_t player, uint32_t leader)
{
	size_t i = find_claim(desired, key);

	if (i == LENGTH(desired->claims.list))
		return false;
	desired->claims.list[i] = (struct wire_claim){ key, player };
	desired->claim_leaders[i] = leader;
	desired->claim_count = MAX(desired->claim_count, i + 1);
	return true;
}

enum hand { HAND_NONE, HAND_KEYBOARD, HAND_MOUSE };

static enum hand hand_of(const struct tact_device *device)
{
	if (device->kind == TACT_DEVICE_MOUSE || device->kind == TACT_DEVICE_TOUCHPAD)
		return HAND_MOUSE;
	return device->kind == TACT_DEVICE_KEYBOARD && !(device->flags & TACT_DEVICE_IS_SCANNER) ?
		       HAND_KEYBOARD :
		       HAND_NONE;
}

static bool is_free(const struct desired_state *desired, const struct tact_device *device)
{
	size_t i = find_claim(desired, device->key);

	return i < desired->claim_count ? !desired->claims.list[i].player : !device->player;
}

/* Frees what came with this device, and what stood in for it with its new player. */
static void free_partners(struct tact *tact, const struct tact_device *claimed, uint32_t player)
{
	struct desired_state *desired = &tact->desired;
	const struct tact_device *device;

	for (size_t i = 0; (device = tact_device(tact, i)); i++) {
		size_t place = find_claim(desired, device->key);
		uint32_t leader = place < desired->claim_count ? desired->claim_leaders[place] : 0;

		if (leader == claimed->key || (leader && hand_of(device) == hand_of(claimed) &&
					       desired->claims.list[place].player == player))
			put_claim(desired, device->key, 0, 0);
	}
}

/*
 * A keyboard brings a mouse, and a mouse a keyboard: one of its own maker if there is one. The last
 * of its kind brings all that are left, such as a laptop's touchpad and its mouse.
 */
static void claim_partners(struct tact *tact, const struct tact_device *claimed, uint32_t player)
{
	struct desired_state *desired = &tact->desired;
	const struct tact_device *device, *partner = NULL;
	bool is_last = true;

	for (size_t i = 0; (device = tact_device(tact, i)); i++) {
		size_t place = find_claim(desired, device->key);
		bool is_other_hand = hand_of(device) && hand_of(device) != hand_of(claimed);

		if (is_other_hand && place < desired->claim_count &&
		    desired->claims.list[place].player == player)
			return;
		if (!is_free(desired, device))
			continue;
		is_last &= hand_of(device) != hand_of(claimed);
		if (is_other_hand && (!partner || (device->vendor == claimed->vendor &&
						   partner->vendor != claimed->vendor)))
			partner = device;
	}
	for (size_t i = 0; partner && (device = tact_device(tact, i)); i++)
		if (device == partner ||
		    (is_last && hand_of(device) == hand_of(partner) && is_free(desired, device)))
			put_claim(desired, device->key, player, claimed->key);
}

int tact_claim_device(struct tact *tact, uint32_t device, uint32_t player)
{
	const struct tact_device *found = tact_device_by_id(tact, device);

	if (check_player(player) < 0)
		return -EINVAL;
	if (!found)
		return fail(-ENODEV, "cannot claim device %u: it is not plugged in", device);

	LOCKED(&tact->lock);

	struct desired_state *desired = &tact->desired;
	size_t place = find_claim(desired, found->key);
	bool is_known =
		place < desired->claim_count && desired->claims.list[place].player == player;

	if (!put_claim(desired, found->key, player, 0))
		return fail(-ENOSPC, "a connection is limited to %d claims", TACT_MAX_DEVICES);
	if (hand_of(found) && !is_known)
		free_partners(tact, found, player);
	if (hand_of(found) && player)
		claim_partners(tact, found, player);
	desired_send(desired, DESIRED_CLAIMS);
	return 0;
}

void tact_clear_claims(struct tact *tact)
{
	LOCKED(&tact->lock);

	if (!tact->desired.claim_count)
		return;
	tact->desired.claim_count = 0;
	desired_send(&tact->desired, DESIRED_CLAIMS);
}

int tact_label(const struct tact *tact, const char *text, char *buffer, size_t size)
{
	struct binding binding;
	char cause[MESSAGE_SIZE];

	if (binding_parse(&binding, text ? text : "", cause, sizeof(cause)) < 0)
		return fail(-EINVAL, "%s", cause);
	return binding_label(&binding, tact->shown_devices->key_labels, STYLE_POSITIONS, buffer,
			     size);
}

/* ---- Rumble, forces and lights --------------------------------------------------------------- */

static bool is_valid(const struct request *request, size_t size)
{
	return !request_fault(request, size, false);
}

static int rumble(struct tact *tact, struct request_rumble request)
{
	request.header.type = REQUEST_RUMBLE;
	if (check_player(request.player) < 0)
		return -EINVAL;
	if (!is_valid(&request.header, sizeof(request)))
		return fail(-EINVAL, "rumble takes strengths from 0 to 1, for up to %d ms",
			    UINT16_MAX);
	return connection_send(tact, &request.header, sizeof(request));
}

int tact_rumble_device(struct tact *tact, uint32_t device, float strong, float weak, uint32_t ms)
{
	if (!device)
		return fail(-EINVAL, "there is no device 0");
	return rumble(tact, (struct request_rumble){
				    .device = device, .strong = strong, .weak = weak, .ms = ms });
}

int tact_rumble_player(struct tact *tact, uint32_t player, float strong, float weak, uint32_t ms)
{
	return rumble(tact, (struct request_rumble){
				    .player = player, .strong = strong, .weak = weak, .ms = ms });
}

static int send_force(struct tact *tact, struct request_force *request)
{
	if (!request->device)
		return fail(-EINVAL, "there is no device 0");
	return connection_send(tact, &request->header, sizeof(*request));
}

int tact_play_force(struct tact *tact, uint32_t device, uint32_t slot,
		    const struct tact_force *force)
{
	struct request_force request = { { .type = REQUEST_FORCE }, device, slot };

	if (slot >= TACT_MAX_FORCES)
		return fail(-EINVAL, "there is no slot %u; a device is limited to %d forces", slot,
			    TACT_MAX_FORCES);
	if (force && force->type)
		request.force = *force;
	if (!is_valid(&request.header, sizeof(request)))
		return fail(
			-EINVAL,
			"a force takes a known type, a strength and a centre from -1 to 1, a dead band "
			"from 0 to 1, and times up to %d ms; a periodic one needs its period",
			MAX_FORCE_MS);
	return send_force(tact, &request);
}

int tact_set_autocentre(struct tact *tact, uint32_t device, float strength)
{
	struct request_force request = {
		{ .type = REQUEST_FORCE }, device, AUTOCENTRE_SLOT, { .strength = strength }
	};

	if (!is_valid(&request.header, sizeof(request)))
		return fail(-EINVAL, "autocentre takes a strength from 0 to 1");
	return send_force(tact, &request);
}

int tact_set_light(struct tact *tact, uint32_t player, uint32_t colour)
{
	if (check_player(player) < 0)
		return -EINVAL;
	if (colour > TACT_LIGHT_DEFAULT)
		return fail(-EINVAL, "%#x is no colour; write it as 0xRRGGBB", colour);

	LOCKED(&tact->lock);

	struct request_lights *lights = &tact->desired.lights, before = *lights;

	for (uint32_t place = player; place <= (player ? player : TACT_MAX_PLAYERS); place++) {
		lights->colours[place] = colour;
		lights->players &= ~(1U << place);
		lights->players |= (uint32_t)(colour != TACT_LIGHT_DEFAULT) << place;
	}
	if (memcmp(lights, &before, sizeof(before)) != 0)
		desired_send(&tact->desired, DESIRED_LIGHTS);
	return 0;
}

void connection_set_leds(struct tact *tact, uint16_t own, uint16_t lit)
{
	LOCKED(&tact->lock);

	struct request_lights *lights = &tact->desired.lights;

	if (lights->own_leds == own && lights->leds == lit)
		return;
	lights->own_leds = own;
	lights->leds = lit;
	desired_send(&tact->desired, DESIRED_LIGHTS);
}
