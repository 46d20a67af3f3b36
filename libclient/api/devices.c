/* The devices that the seat holder can see, and what it can ask of them. */
#include "libclient/api/connection.h"
#include "libclient/map/label.h"
#include "protocol/request-table.h"

const struct tact_device *tact_device(const struct tact *tact, size_t index)
{
	return index < tact->devices.count ? &tact->devices.items[index] : NULL;
}

const struct tact_device *tact_device_by_id(const struct tact *tact, uint32_t id)
{
	for (size_t i = 0; i < tact->devices.count; i++)
		if (tact->devices.items[i].id == id)
			return &tact->devices.items[i];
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
	if (!tact->control && tact->session.status != TACT_STATUS_FOCUSED)
		return fail(-EPERM, "assigning a device needs the seat: %s",
			    tact_status_text(tact));
	return connection_send(tact, &request.header, sizeof(request));
}

static int rumble(struct tact *tact, struct request_rumble request)
{
	request.header.type = REQUEST_RUMBLE;
	if (check_player(request.player) < 0)
		return -EINVAL;
	if (request_fault(&request.header, sizeof(request), &(struct connection_terms){ 0 }))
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

int tact_label(const struct tact *tact, const char *text, char *buffer, size_t size)
{
	struct binding binding;
	char cause[MESSAGE_SIZE];

	if (binding_parse(&binding, text ? text : "", cause, sizeof(cause)) < 0)
		return fail(-EINVAL, "%s", cause);
	return binding_label(&binding, tact->devices.key_labels, STYLE_POSITIONS, buffer, size);
}
