/* The devices that the seat holder can see, and what it can ask of them. */
#include "libclient/api/connection.h"
#include "libclient/map/label.h"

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

int tact_claim_device(struct tact *tact, uint32_t device, uint32_t player)
{
	const struct tact_device *found = tact_device_by_id(tact, device);

	if (check_player(player) < 0)
		return -EINVAL;
	if (connection_need_feature(tact, FEATURE_WHOLE_DEVICES, "claims") < 0)
		return -EOPNOTSUPP;
	if (!found)
		return fail(-ENODEV, "cannot claim device %u: it is not plugged in", device);

	LOCKED(&tact->lock);

	if (!desired_claim(&tact->desired, (struct wire_claim){ found->key, player }))
		return fail(-ENOSPC, "a connection is limited to %d claims", TACT_MAX_DEVICES);
	return 0;
}

void tact_clear_claims(struct tact *tact)
{
	LOCKED(&tact->lock);

	desired_clear_claims(&tact->desired);
}

int tact_label(const struct tact *tact, const char *text, char *buffer, size_t size)
{
	struct binding binding;
	char cause[MESSAGE_SIZE];

	if (binding_parse(&binding, text ? text : "", cause, sizeof(cause)) < 0)
		return fail(-EINVAL, "%s", cause);
	return binding_label(&binding, tact->devices.key_labels, STYLE_POSITIONS, buffer, size);
}
