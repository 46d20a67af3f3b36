/* What a game plays and shows on devices: rumble, forces and lights. */
#include "libclient/api/connection.h"
#include "protocol/request-table.h"

static bool is_valid(const struct request *request, size_t size)
{
	return !request_fault(request, size, &(struct connection_terms){ 0 });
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

/* A daemon of the first release would drop the client, so nothing is sent before it has answered. */
static int send_force(struct tact *tact, struct request_force *request)
{
	if (!request->device)
		return fail(-EINVAL, "there is no device 0");
	if (!tact_client_id(tact))
		return fail(-ENOTCONN, "there is no connection to tactd");
	if (connection_need_feature(tact, FEATURE_WHOLE_DEVICES, "forces") < 0)
		return -EOPNOTSUPP;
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

	desired_set_light(&tact->desired, player, colour);
	return 0;
}
