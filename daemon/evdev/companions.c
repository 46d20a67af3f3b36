#include "daemon/evdev/companions.h"

/* How well a node stands for its device. From RANK_JOYSTICK on, it takes a player. */
enum rank {
	RANK_NONE,
	RANK_PART,
	RANK_POINTER,
	RANK_KEYBOARD,
	RANK_ACCESSORY,
	RANK_JOYSTICK,
	RANK_PAD,
	RANK_GUNS_JOYSTICK,
	RANK_GUN,
};

static bool has(const struct node_plan *plan, uint32_t control)
{
	return control_set_has(&plan->identity->capabilities.controls, control);
}

static bool are_siblings(const struct node_plan *a, const struct node_plan *b)
{
	return a != b && identities_are_one_device(a->identity, b->identity);
}

struct node_family plan_family(const struct list *plans, const struct node_plan *plan)
{
	struct node_family family = { plan->identity };

	LIST_FOR_EACH(struct node_plan, other, plans, link)
		if (family.sibling_count < MAX_SIBLINGS && are_siblings(plan, other))
			family.siblings[family.sibling_count++] = other->identity;
	return family;
}

static bool is_named_keyboard_or_mouse(const struct node_plan *plan)
{
	const char *name = plan->identity->info.public.name;

	return strcasestr(name, "keyboard") || strcasestr(name, "mouse");
}

/* Many keyboards and mice advertise a joystick that they never move. */
static bool is_phantom(const struct node_plan *plan)
{
	return (plan->config.standing.kind == TACT_DEVICE_JOYSTICK || plan->config.was_guessed) &&
	       !plan->config.form && is_named_keyboard_or_mouse(plan);
}

static enum rank rank_of(const struct node_plan *plan)
{
	const struct node_config *config = &plan->config;
	const struct node_standing *standing = &config->standing;

	if (standing->role != ROLE_CONTROLS || !standing->is_read || plan->has_failed)
		return RANK_NONE;
	if (standing->is_part || is_phantom(plan) || standing->kind == TACT_DEVICE_OTHER)
		return RANK_PART;
	if (config->form == FORM_GUN)
		return has(plan, BTN_LEFT) ? RANK_GUN : RANK_GUNS_JOYSTICK;
	if (!device_kind_is_pad(standing->kind))
		return standing->kind == TACT_DEVICE_KEYBOARD ? RANK_KEYBOARD : RANK_POINTER;
	if (config->is_accessory)
		return RANK_ACCESSORY;
	return standing->kind == TACT_DEVICE_PAD && !config->was_guessed ? RANK_PAD : RANK_JOYSTICK;
}

static bool outranks(const struct node_plan *a, const struct node_plan *b)
{
	return rank_of(a) != rank_of(b) ? rank_of(a) > rank_of(b) :
					  a->identity->number < b->identity->number;
}

/* The sticks of an adapter or an encoder are alike, and each is a player's own. */
static bool are_twins(const struct node_plan *a, const struct node_plan *b)
{
	return memcmp(&a->identity->capabilities.controls, &b->identity->capabilities.controls,
		      sizeof(struct control_set)) == 0;
}

/* Then one's would be taken for the other's, and they are most likely two players' after all. */
static bool share_an_axis(const struct node_plan *a, const struct node_plan *b)
{
	for (uint32_t axis = TACT_ABS; axis <= TACT_ABS + ABS_HAT3Y; axis++)
		if (has(a, axis) && has(b, axis))
			return true;
	return false;
}

static bool has_axes(const struct node_plan *plan)
{
	return share_an_axis(plan, plan);
}

static bool is_second_player(const struct node_plan *plan, const struct node_plan *first)
{
	if (first->config.form == FORM_GUN)
		return rank_of(plan) == rank_of(first);
	return are_twins(plan, first) || share_an_axis(plan, first) ||
	       (has(plan, BTN_SOUTH) && has(first, BTN_SOUTH)) ||
	       (has(plan, BTN_TRIGGER) && has(first, BTN_TRIGGER) &&
		rank_of(plan) > RANK_ACCESSORY);
}

static bool serves_several_players(const struct list *plans, const struct node_plan *host)
{
	LIST_FOR_EACH(struct node_plan, other, plans, link)
		if (rank_of(other) >= RANK_JOYSTICK && are_siblings(other, host) &&
		    (outranks(host, other) ? is_second_player(other, host) :
					     is_second_player(host, other)))
			return true;
	return false;
}

/* A device has one player, one layout and so on, so a node that is given its own stays apart. */
static bool has_own_settings(const struct node_plan *plan, const struct node_plan *host)
{
	const struct node_standing *own = &plan->config.standing, *its = &host->config.standing;

	for (size_t i = 0; i < LENGTH(own->sections); i++)
		if (own->sections[i] & ~its->sections[i])
			return true;
	return own->has_own_player || own->stands_alone || its->stands_alone;
}

/*
 * Whether the controller is only an extra of a keyboard or a mouse, which all players may share. What
 * comes first in a device is what it is, unless a pad has both in one descriptor.
 */
static bool is_keyboard_with_extra(const struct node_plan *plan, const struct node_plan *host)
{
	return is_named_keyboard_or_mouse(host) ||
	       (plan->identity->number < host->identity->number &&
		(rank_of(host) == RANK_JOYSTICK ||
		 strcmp(plan->identity->parent, host->identity->parent) != 0));
}

static bool may_add_controls(const struct list *plans, const struct node_plan *plan,
			     const struct node_plan *host)
{
	const struct node_standing *standing = &plan->config.standing;
	enum rank rank = rank_of(plan), hosts_rank = rank_of(host);

	if (hosts_rank <= RANK_PART || !outranks(host, plan) || has_own_settings(plan, host))
		return false;
	if (standing->is_part)
		return true;
	/* The keyboard and the mouse of one receiver are two things, and a spinner is a third. */
	if (hosts_rank < RANK_JOYSTICK)
		return rank <= RANK_PART &&
		       (host->config.kind == TACT_DEVICE_KEYBOARD ||
			host->config.kind == TACT_DEVICE_MOUSE) &&
		       !has(plan, TACT_REL + REL_X) && !has(plan, TACT_REL + REL_DIAL);
	/* "tactctl run" shows a wheel or a flight stick as its node is, so further axes stay apart. */
	if (rank >= RANK_ACCESSORY)
		return !is_second_player(plan, host) &&
		       (hosts_rank > RANK_JOYSTICK || !has_axes(plan));
	if (standing->kind == TACT_DEVICE_TOUCHSCREEN || has(plan, BTN_TOOL_PEN))
		return false;
	if (rank > RANK_PART && !host->config.form && is_keyboard_with_extra(plan, host))
		return false;
	return !serves_several_players(plans, host);
}

static const struct node_plan *root_of(const struct node_plan *plan)
{
	while (plan->host)
		plan = plan->host;
	return plan;
}

/* A device has one set of sensors and one touchpad: two gyros would turn the view twice. */
static bool has_room(const struct list *plans, const struct node_plan *plan,
		     const struct node_plan *host)
{
	enum node_role role = plan->config.standing.role;

	LIST_FOR_EACH(struct node_plan, other, plans, link)
		if (role != ROLE_CONTROLS && other->config.standing.role == role && other->host &&
		    root_of(other) == root_of(host))
			return false;
	return true;
}

static bool may_host(const struct list *plans, const struct node_plan *plan,
		     const struct node_plan *host)
{
	enum node_role role = plan->config.standing.role;

	if (plan->config.standing.join[0])
		return strcasecmp(plan->config.standing.join, host->config.standing.join) == 0 &&
		       rank_of(host) && outranks(host, plan) && has_room(plans, plan, host);
	if (!are_siblings(plan, host))
		return false;
	if (role == ROLE_CONTROLS)
		return may_add_controls(plans, plan, host);
	/* A keyboard with a touchpad may advertise a joystick too, so only a real pad hosts one. */
	return rank_of(host) >= (role == ROLE_TOUCHPAD ? RANK_PAD : RANK_JOYSTICK) &&
	       has_room(plans, plan, host);
}

static uint64_t distance(const struct node_plan *a, const struct node_plan *b)
{
	uint64_t first = a->identity->number, second = b->identity->number;

	return MAX(first, second) - MIN(first, second);
}

/* Among an adapter's pads, a companion goes to the one that the kernel made nearest to it. */
static struct node_plan *find_host(const struct list *plans, const struct node_plan *plan)
{
	struct node_plan *best = NULL;

	if (!plan->config.standing.is_read_as_companion || plan->has_failed)
		return NULL;
	LIST_FOR_EACH(struct node_plan, host, plans, link) {
		if (host == plan || !may_host(plans, plan, host))
			continue;
		if (!best || rank_of(host) > rank_of(best) ||
		    (rank_of(host) == rank_of(best) && !plan->config.standing.join[0] &&
		     distance(host, plan) < distance(best, plan)))
			best = host;
	}
	return best;
}

static bool is_stale_by_another(const struct list *plans, const struct node_plan *plan)
{
	LIST_FOR_EACH(struct node_plan, other, plans, link)
		if (other->is_stale && are_siblings(plan, other))
			return true;
	return false;
}

void plans_update(struct list *plans, const struct node_circumstances *circumstances)
{
	/* Any new node may turn out to be joined with those that the settings join. */
	LIST_FOR_EACH(struct node_plan, plan, plans, link)
		plan->is_stale |= plan->config.standing.join[0] != '\0';
	LIST_FOR_EACH(struct node_plan, plan, plans, link)
		plan->is_stale = plan->is_stale || is_stale_by_another(plans, plan);
	LIST_FOR_EACH(struct node_plan, plan, plans, link) {
		if (!plan->is_stale)
			continue;

		struct node_family family = plan_family(plans, plan);

		node_config_init(&plan->config, &family, circumstances, NULL);
		plan->host = NULL;
	}
	LIST_FOR_EACH(struct node_plan, plan, plans, link)
		if (plan->is_stale)
			plan->host = find_host(plans, plan);
	LIST_FOR_EACH(struct node_plan, plan, plans, link) {
		if (plan->is_stale && plan->host)
			node_config_make_companion(&plan->config, plan->identity,
						   &plan->host->config, plan->host->identity);
		plan->is_stale = false;
	}
}
