/* Who may hear input now. The seat layer decides it; every layer asks. */
#pragma once

#include "engine/model/client.h"
#include "engine/model/device.h"

struct focus {
	struct client *holder; /* of the seat, or NULL */
	uint32_t front_vt; /* 0 where there are no virtual terminals */
};

/* A context's options, which say whose presses reach it. */
struct audience {
	uint32_t flags; /* enum tact_context_flags */
	uint32_t player;
	int32_t priority;
};

static inline bool focus_is_in_front(const struct focus *focus, const struct client *client)
{
	return !focus->front_vt || !client->vt || client->vt == focus->front_vt;
}

static inline bool focus_host_holds(const struct client *client, enum control_class class)
{
	return (class == CLASS_KEYBOARD && client->state.holds & TACT_HOLD_KEYBOARD) ||
	       (class == CLASS_POINTER && client->state.holds & TACT_HOLD_POINTER);
}

/*
 * The lease that has a player's keyboards now; 0 stands for those with no player. While the host
 * holds the keyboard, only the host's own lease does.
 */
static inline struct keyboard_lease focus_keyboard_lease(const struct client *client,
							 uint32_t player)
{
	uint32_t lease_player = client->state.keyboard_mode >> LEASE_PLAYER_SHIFT;
	bool shut_out = focus_host_holds(client, CLASS_KEYBOARD) &&
			!(client->state.keyboard_mode & TACT_LEASE_HOST);

	return shut_out || !hears_player(lease_player, TACT_CONTEXT_SHARED, player) ?
		       (struct keyboard_lease){ 0 } :
		       client->state.keyboard;
}

static inline enum side audience_side(const struct audience *audience)
{
	return audience->flags & TACT_CONTEXT_HOST ? SIDE_HOST : SIDE_GAME;
}

static inline bool audience_hears(const struct audience *audience, const struct device *device)
{
	return hears_player(audience->player, audience->flags, device_player(device));
}

/* Whether the press reaches a context at all, as a binding's last control or as a modifier. */
static inline bool focus_press_reaches(const struct press *press, const struct audience *audience)
{
	enum owner owner = press->route.owner;
	enum side side = audience_side(audience);

	if (owner == OWNER_NOBODY || owner == OWNER_LEASE ||
	    (owner == OWNER_HOST && side == SIDE_GAME))
		return false;
	return !device_is_text_only(press->device) && audience_hears(audience, press->device) &&
	       audience->priority >= press->route.lowest_priority[side];
}
