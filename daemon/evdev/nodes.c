#include "daemon/evdev/nodes.h"

#include <assert.h>
#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "common/init-system.h"
#include "daemon/base/log.h"
#include "daemon/devices/encoders.h"
#include "daemon/evdev/reading.h"

static const char *cure_for(int error)
{
	switch (error) {
	case EACCES:
		return "; add this user to the group \"input\", then log in again";
	case EPERM:
		return "; the unit or container that tactd runs in must allow input devices";
	case EMFILE:
	case ENFILE:
		return init_is_systemd() ?
			       "; raise the limit on open files (LimitNOFILE= in the unit)" :
			       "; raise the limit on open files (\"ulimit -n\" before tactd starts)";
	case ENOSPC:
		return "; tact is limited to " TEXT_OF(TACT_MAX_DEVICES) " devices";
	default:
		return "";
	}
}

static void fail(struct managed_node *managed, int error)
{
	const struct node_identity *identity = &managed->node.identity;
	struct nodes *nodes = managed->nodes;

	managed->error = error;
	managed->plan.has_failed = true;
	if (error == ENODEV || access(managed->node.syspath, F_OK) < 0)
		return;
	problems_set(nodes->registry->problems, identity->path, "%s (%s): %s%s", identity->path,
		     identity->info.public.name,
		     error == EACCES ? "permission denied" : strerror(error), cure_for(error));
	/*
	 * udev announces a change of permissions, but nothing announces the end of a shortage, so
	 * try again soon.
	 */
	if (error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOSPC)
		nodes->rescan_soon(nodes);
}

static void close_node(struct job *job)
{
	node_close(&CONTAINER_OF(job, struct managed_node, close_job)->node);
}

static void on_closed(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, close_job);

	assert(!job_is_pending(&managed->open_job) && list_is_empty(&managed->worker.jobs));
	free(managed->feedback);
	free(managed->node.syspath);
	free(managed);
}

static void open_node(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, open_job);

	managed->open_status = node_open(&managed->node, managed->nodes->keeper->state_path);
}

static void close_spare(struct job *job)
{
	node_close_spare(&CONTAINER_OF(job, struct managed_node, spare_job)->node);
}

static void do_nothing(UNUSED struct job *job)
{
}

static void insert_by_age(struct nodes *nodes, struct managed_node *managed)
{
	struct list *place = &nodes->list, *plan_place = &nodes->plans;

	LIST_FOR_EACH(struct managed_node, other, &nodes->list, link) {
		if (other->node.identity.number > managed->node.identity.number)
			break;
		place = &other->link;
		plan_place = &other->plan.link;
	}
	list_insert_after(place, &managed->link);
	list_insert_after(plan_place, &managed->plan.link);
}

static struct managed_node *add_node(struct nodes *nodes, const char *syspath,
				     const struct node_identity *identity)
{
	struct managed_node *managed = calloc(1, sizeof(*managed));
	char *copy = strdup(syspath);

	if (!managed || !copy) {
		free(managed);
		free(copy);
		nodes->rescan_soon(nodes);
		return NULL;
	}
	managed->nodes = nodes;
	managed->node = (struct node){ copy, *identity, .fd = -1, .own_fd = -1 };
	managed->plan = (struct node_plan){ .identity = &managed->node.identity, .is_stale = true };
	managed->stream.node = &managed->node;
	worker_init(&managed->worker, nodes->opener.pool);
	insert_by_age(nodes, managed);
	return managed;
}

/* Puts a node that has yet to be opened in its place. */
static void renew(struct managed_node *managed)
{
	struct managed_node *fresh =
		add_node(managed->nodes, managed->node.syspath, &managed->node.identity);

	if (fresh)
		fresh->was_just_plugged_in = managed->was_just_plugged_in && !managed->device;
	nodes_remove(managed);
}

/* sysfs does not have the ranges of axes, and only they tell some sticks and wheels from a pad. */
static void learn_from_open_node(struct managed_node *managed)
{
	struct node *node = &managed->node;

	if (node->config.naming.is_guessed && node_is_instrument(node)) {
		node->identity.capabilities.is_instrument = true;
		managed->plan.is_stale = true;
		plans_update(&managed->nodes->plans, &managed->nodes->circumstances);
		node->config = managed->plan.config;
	}
	node_find_abilities(node);
}

static void on_opened(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, open_job);
	struct nodes *nodes = managed->nodes;

	if (!list_is_linked(&managed->link)) {
		worker_add(&managed->worker, &managed->close_job, close_node, on_closed);
		return;
	}

	if (managed->error)
		return;
	/* Nodes are opened in order, so a host that has no device by now has failed. */
	if (managed->host && !managed->host->device) {
		renew(managed);
		nodes_settle(nodes);
		return;
	}
	if (managed->open_status >= 0)
		learn_from_open_node(managed);

	int status = managed->open_status < 0 ? managed->open_status : reading_start(managed);

	if (status >= 0 && managed->host)
		node_device_join(managed);
	else if (status >= 0)
		status = node_device_register(managed);
	if (status < 0) {
		reading_stop(managed);
		fail(managed, -status);
		return;
	}
	problems_clear(nodes->registry->problems, managed->node.identity.path);
	if (managed_is_sensor(managed)) {
		reading_follow_sensing(managed);
	} else {
		keeper_add(nodes->keeper, &managed->node);
		reading_inherit_and_grab(managed);
	}
}

void nodes_add(struct nodes *nodes, struct udev_device *device)
{
	struct node_identity identity;
	bool identified = identity_read(&identity, device);
	struct managed_node *managed = add_node(nodes, udev_device_get_syspath(device), &identity);

	/*
	 * Anyone may read sysfs, so unless the node was unplugged, the daemon has run out of
	 * descriptors.
	 */
	if (managed && !identified)
		fail(managed, EMFILE);
}

void nodes_note_plugged_in(struct managed_node *managed)
{
	managed->was_just_plugged_in = true;
	managed->stream.whole_scans_from_us = 0;
}

static struct managed_node *planned_host(const struct managed_node *managed)
{
	return managed->plan.host ? CONTAINER_OF(managed->plan.host, struct managed_node, plan) :
				    NULL;
}

static void start(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	struct node *node = &managed->node;

	managed->is_started = true;
	managed->host = planned_host(managed);
	node->config = managed->plan.config;
	if (node->config.ignored) {
		log_debug("%s (%s): ignored, since %s", node->identity.path,
			  node->identity.info.public.name, node->config.ignored);
		problems_clear(nodes->registry->problems, node->identity.path);
		return;
	}
	log_debug("%s (%s): of the kind \"%s\", since %s", node->identity.path,
		  node->identity.info.public.name, device_kind_name(node->config.kind),
		  node->config.reason);
	if (!managed_is_sensor(managed))
		keeper_lend(nodes->keeper, node);
	worker_add(&nodes->opener, &managed->open_job, open_node, on_opened);
}

static bool is_outdated(const struct managed_node *managed)
{
	for (; managed; managed = managed->host)
		if (managed->is_started && !managed->error &&
		    (managed->host != planned_host(managed) ||
		     !node_config_equal(&managed->plan.config, &managed->node.config)))
			return true;
	return false;
}

/* Companions go before their hosts, so that none is left an orphan. */
static bool renew_outdated(struct nodes *nodes)
{
	bool has_renewed = false;

	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		managed->must_renew = is_outdated(managed);
	for (int hosts = 0; hosts <= 1; hosts++) {
		LIST_FOR_EACH_SAFE(struct managed_node, managed, &nodes->list, link) {
			if (managed->must_renew && (hosts || managed->host)) {
				renew(managed);
				has_renewed = true;
			}
		}
	}
	return has_renewed;
}

void nodes_settle(struct nodes *nodes)
{
	do
		plans_update(&nodes->plans, &nodes->circumstances);
	while (renew_outdated(nodes));

	/* Nodes are opened in the order in which they are started, and a host must be first. */
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link) {
		while (!managed->is_started && !managed->error) {
			struct managed_node *next = managed;

			while (planned_host(next) && !planned_host(next)->is_started)
				next = planned_host(next);
			start(next);
		}
	}
}

void nodes_settle_all(struct nodes *nodes)
{
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		managed->plan.is_stale = true;
	nodes_settle(nodes);
}

static void leave_device(struct managed_node *managed)
{
	grab_remove(&managed->grab, managed->nodes->keeper->is_leaving && managed->node.notes);
	feedback_finish(managed->feedback);
	lights_destroy(managed->lights);
	battery_destroy(managed->battery);
	problems_clear(managed->nodes->registry->problems, managed->node.identity.path);
	reading_stop(managed);
	managed->lights = NULL;
	managed->battery = NULL;
	managed->device = NULL;
}

static bool is_companion_of(const struct managed_node *companion, const struct managed_node *host)
{
	while (companion && companion != host)
		companion = companion->host;
	return companion;
}

/* A host's companions stay in the list, unread, since most are about to be unplugged too. */
static void orphan_companions(const struct managed_node *host)
{
	struct nodes *nodes = host->nodes;

	LIST_FOR_EACH(struct managed_node, companion, &nodes->list, link) {
		if (!is_companion_of(companion->host, host))
			continue;
		if (companion->device && host->host)
			node_device_withdraw(companion);
		if (companion->device)
			leave_device(companion);
		companion->error = ENODEV;
		companion->plan.has_failed = true;
		nodes->rescan_soon(nodes);
	}
	LIST_FOR_EACH(struct managed_node, companion, &nodes->list, link)
		if (companion != host && companion->error)
			companion->host = NULL;
}

void nodes_remove(struct managed_node *managed)
{
	struct device_entry *device = managed->device;

	assert(list_is_linked(&managed->link));
	orphan_companions(managed);
	if (device && managed->host)
		node_device_withdraw(managed);
	if (device)
		leave_device(managed);
	if (device && !managed->host) {
		encoders_remove(managed->nodes->registry->encoders, device->info.public.id);
		registry_remove(managed->nodes->registry, device);
	}
	keeper_remove(managed->nodes->keeper, &managed->node);
	list_remove(&managed->link);
	list_remove(&managed->plan.link);
	LIST_FOR_EACH(struct node_plan, plan, &managed->nodes->plans, link)
		if (plan->host == &managed->plan) {
			plan->host = NULL;
			plan->is_stale = true;
		}
	if (!job_is_pending(&managed->open_job))
		worker_add(&managed->worker, &managed->close_job, close_node, on_closed);
}

int nodes_init(struct nodes *nodes, struct loop *loop, struct device_registry *registry,
	       struct keeper *keeper, struct worker_pool *pool,
	       void (*rescan_soon)(struct nodes *nodes))
{
	*nodes = (struct nodes){
		.loop = loop,
		.registry = registry,
		.keeper = keeper,
		.epoll_fd = epoll_create1(EPOLL_CLOEXEC),
		.circumstances.players = &registry->players,
		.rescan_soon = rescan_soon,
	};

	int status = nodes->epoll_fd < 0 ? -errno : 0;

	list_init(&nodes->list);
	list_init(&nodes->plans);
	worker_init(&nodes->opener, pool);
	if (status >= 0)
		status = grabs_init(&nodes->grabs, loop, registry->problems);
	return status < 0 ? status : libinput_reader_init(&nodes->libinput, registry->problems);
}

void nodes_finish(struct nodes *nodes)
{
	/* Removing one node makes libinput read the others, whose input is the next daemon's. */
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		managed->node.is_paused = true;
	LIST_FOR_EACH_SAFE(struct managed_node, managed, &nodes->list, link)
		nodes_remove(managed);
	worker_pool_drain(nodes->opener.pool);
	grabs_finish(&nodes->grabs);
	libinput_reader_finish(&nodes->libinput);
	if (nodes->epoll_fd >= 0)
		close(nodes->epoll_fd);
}

void nodes_configure(struct nodes *nodes, const struct configuration *configuration)
{
	nodes->circumstances.configuration = configuration;
	nodes->circumstances.libinput_unsafe = nodes->libinput.unsafe;
	LIST_FOR_EACH(const struct managed_node, managed, &nodes->list, link)
		if (managed->libinput.device)
			reading_configure_libinput(managed);
}

void nodes_set_desktop_active(struct nodes *nodes, bool active)
{
	nodes->circumstances.desktop_active = active;
}

void nodes_set_sensing(struct nodes *nodes, bool sensing)
{
	nodes->sensing = sensing;
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		if (managed->device && managed_is_sensor(managed))
			reading_follow_sensing(managed);
}

void nodes_watch_batteries(struct nodes *nodes, bool watching)
{
	nodes->watching_batteries = watching;
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		battery_set_watched(managed->battery, watching);
}

static void read_evdev_node(struct managed_node *managed, bool may_ioctl);

static void on_worker_idle(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, idle_job);

	if (!managed->evdev_reader)
		return;
	reading_watch(managed, EPOLL_CTL_MOD, EPOLLIN);
	read_evdev_node(managed, true);
}

static void read_evdev_node(struct managed_node *managed, bool may_ioctl)
{
	enum read_result result = evdev_reader_read(managed->evdev_reader, may_ioctl);

	if (result == READ_GONE) {
		nodes_remove(managed);
	} else if (result == READ_NEEDS_IOCTLS) {
		reading_watch(managed, EPOLL_CTL_MOD, EPOLLONESHOT);
		if (!job_is_pending(&managed->idle_job))
			worker_add(&managed->worker, &managed->idle_job, do_nothing,
				   on_worker_idle);
	} else if (managed->awaits_libinput && managed->stream.keys.count == 0) {
		reading_hand_to_libinput(managed);
	} else if (!managed->axes_noted) {
		reading_note_axes(managed);
	}
}

static void read_evdev_nodes(struct nodes *nodes)
{
	struct epoll_event ready[32];
	int count = epoll_wait(nodes->epoll_fd, ready, LENGTH(ready), 0);

	for (int i = 0; i < count; i++) {
		struct managed_node *managed = ready[i].data.ptr;

		if (managed->evdev_reader) /* its host may have been found gone just now */
			read_evdev_node(managed, !feedback_is_sending(managed->feedback));
	}
}

static void follow_libinput(struct nodes *nodes)
{
	if (nodes->libinput.unsafe && !nodes->circumstances.libinput_unsafe) {
		nodes->circumstances.libinput_unsafe = true;
		nodes->rescan_soon(nodes);
	}
	LIST_FOR_EACH_SAFE(struct managed_node, managed, &nodes->list, link)
		if (managed->libinput.unplugged)
			nodes_remove(managed);
}

void nodes_read(struct nodes *nodes, bool libinput, bool libevdev)
{
	if (libinput && libinput_reader_read(&nodes->libinput))
		follow_libinput(nodes);
	if (libevdev && nodes->evdev_count)
		read_evdev_nodes(nodes);
	grabs_follow_input(&nodes->grabs);
	nodes->has_scans = nodes->keeper->state_path;
}

void nodes_catch_up(struct nodes *nodes, uint64_t from_us)
{
	keeper_end_gathering(nodes->keeper);
	LIST_FOR_EACH(struct device_entry, device, &nodes->registry->devices, link)
		device->latest_us = from_us;
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link) {
		managed->latest_us = from_us;
		managed->node.is_paused = false;
		if (managed->libinput.device && notes_have_news(managed->node.notes))
			node_write(&managed->node, EV_SYN, NUDGE_CODE, 0);
		/* One that could not be read must not be kept from the console. */
		if (!managed->device && managed->node.is_inherited)
			ioctl(managed->node.fd, EVIOCGRAB, 0);
		else if (managed->node.is_inherited)
			worker_add(&managed->worker, &managed->spare_job, close_spare, do_nothing);
	}
	LIST_FOR_EACH_SAFE(struct managed_node, managed, &nodes->list, link)
		if (managed->evdev_reader && notes_have_news(managed->node.notes))
			read_evdev_node(managed, true);
	nodes_read(nodes, true, true);
}

uint64_t nodes_whole_scans_from_us(const struct nodes *nodes)
{
	uint64_t from_us = 0;

	LIST_FOR_EACH(const struct managed_node, managed, &nodes->list, link)
		from_us = MAX(from_us, managed->stream.whole_scans_from_us);
	return from_us;
}

void nodes_follow_scans(struct nodes *nodes, uint64_t now_us)
{
	if (!nodes->has_scans)
		return;
	nodes->has_scans = false;
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		if (managed->device && managed->node.notes)
			nodes->has_scans |= notes_follow_scan(managed->node.notes,
							      &managed->device->info, now_us);
}

struct managed_node *nodes_find_device(const struct nodes *nodes, uint32_t id)
{
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		if (managed->device && !managed->host && managed->device->info.public.id == id)
			return managed;
	return NULL;
}
