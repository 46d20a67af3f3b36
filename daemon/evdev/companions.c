#include "daemon/evdev/companions.h"

static bool is_usable(const struct managed_node *managed)
{
	return !managed->error && !managed->node.config.ignored;
}

/* A port less its "/input0", which differs between the nodes in one socket. */
static bool share_socket(const char *a, const char *b)
{
	size_t length = strcspn(a, "/");

	return length == strcspn(b, "/") && strncmp(a, b, length) == 0;
}

/*
 * Over Bluetooth the port is the adapter's address and the same for every pad, and clones share a
 * serial, so the parent decides where there is one. Nodes from uinput may have only their names.
 */
static bool are_one_device(const struct node_identity *host, const struct node_identity *companion)
{
	const struct device_info *a = &host->info, *b = &companion->info;

	if (a->public.vendor != b->public.vendor || a->public.product != b->public.product)
		return false;
	if (host->parent[0] && strcmp(host->parent, companion->parent) == 0)
		return true;
	if (strcmp(a->serial, b->serial) != 0 || !share_socket(a->port, b->port))
		return false;
	if (host->parent[0] || companion->parent[0])
		return a->public.bus == BUS_USB ? a->port[0] : a->serial[0] && host->is_hid;
	if (a->port[0] || a->serial[0])
		return true;

	size_t length = strlen(a->public.name);

	return strncmp(a->public.name, b->public.name, length) == 0 &&
	       b->public.name[length] == ' ';
}

static const struct managed_node *root_of(const struct managed_node *managed)
{
	while (managed->host)
		managed = managed->host;
	return managed;
}

/* A device has one set of sensors and one touchpad: two gyros would turn the view twice. */
static bool has_room(const struct list *nodes, const struct managed_node *host,
		     const struct managed_node *companion, enum node_role role)
{
	LIST_FOR_EACH(const struct managed_node, other, nodes, link)
		if (other != companion && role != ROLE_CONTROLS &&
		    other->node.config.role == role && other->host &&
		    root_of(other) == root_of(host))
			return false;
	return true;
}

/*
 * A keyboard with a touchpad may advertise a joystick's codes too, so only a real pad hosts a
 * touchpad.
 */
static bool can_host(const struct node_config *host, enum node_role role)
{
	return !host->is_accessory && (role == ROLE_TOUCHPAD ? host->kind == TACT_DEVICE_PAD :
							       device_kind_is_pad(host->kind));
}

static uint64_t distance(const struct managed_node *a, const struct managed_node *b)
{
	uint64_t first = a->node.identity.number, second = b->node.identity.number;

	return MAX(first, second) - MIN(first, second);
}

/*
 * An adapter may have several pads, and then a companion goes to the pad that the kernel made
 * nearest to it.
 */
static struct managed_node *find_sibling(const struct list *nodes,
					 const struct managed_node *companion, enum node_role role)
{
	struct managed_node *best = NULL;

	LIST_FOR_EACH(struct managed_node, host, nodes, link) {
		if (host == companion || !is_usable(host) || !can_host(&host->node.config, role) ||
		    !are_one_device(&host->node.identity, &companion->node.identity) ||
		    !has_room(nodes, host, companion, role))
			continue;
		if (host == companion->host)
			return host;
		if (!best || distance(host, companion) < distance(best, companion))
			best = host;
	}
	return best;
}

/* How well a node stands for a group that the settings join. A sensor or a touchpad cannot. */
static int rank_of(const struct node_config *config)
{
	if (config->possible_role != ROLE_CONTROLS || config->ignored)
		return 0;
	return device_kind_is_pad(config->kind) ? 3 - config->is_accessory : 1;
}

/*
 * The host of a group that the settings join: its oldest node of the highest rank. NULL if that is
 * the companion itself.
 */
static struct managed_node *find_leader(const struct list *nodes,
					const struct managed_node *companion,
					const struct node_config *config)
{
	struct managed_node *best = NULL;
	int best_rank = 0;

	LIST_FOR_EACH(struct managed_node, other, nodes, link) {
		const struct node_config *its = other == companion ? config : &other->node.config;

		if ((other == companion || !other->error) &&
		    strcasecmp(its->join, config->join) == 0 && rank_of(its) > best_rank) {
			best = other;
			best_rank = rank_of(its);
		}
	}
	return best && best != companion &&
			       has_room(nodes, best, companion, config->possible_role) ?
		       best :
		       NULL;
}

struct managed_node *companion_find_host(const struct list *nodes,
					 const struct managed_node *companion,
					 const struct node_config *config)
{
	if (config->possible_role == ROLE_DEVICE || config->ignored_as_companion)
		return NULL;
	return config->join[0] ? find_leader(nodes, companion, config) :
				 find_sibling(nodes, companion, config->possible_role);
}
