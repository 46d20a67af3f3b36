#include "daemon/evdev/nodes.h"

#include <assert.h>
#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/devices/encoders.h"
#include "daemon/evdev/parts.h"

static const char *cure_for(int error)
{
	switch (error) {
	case EACCES:
		return "; add this user to the group \"input\", then log in again";
	case EPERM:
		return "; the unit or container that tactd runs in must allow input devices";
	case EMFILE:
	case ENFILE:
		return "; raise the limit on open files (LimitNOFILE= in the unit)";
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
	if (error == ENODEV || access(managed->node.syspath, F_OK) < 0)
		return;
	problems_set(nodes->registry->problems, identity->path, "%s (%s): %s%s", identity->path,
		     identity->info.public.name,
		     error == EACCES ? "permission denied" : strerror(error), cure_for(error));
	/* udev tells of a change of permissions, but nothing tells of a shortage ending. */
	if (error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOSPC)
		nodes->rescan_soon(nodes);
}

static bool has_keys_down(const struct node *node)
{
	for (uint32_t key = 1; key <= KEY_MAX; key++)
		if (control_class(key) == CLASS_KEYBOARD &&
		    libevdev_get_event_value(node->evdev, EV_KEY, key))
			return true;
	return false;
}

static int watch(struct managed_node *managed, int operation, uint32_t events)
{
	struct epoll_event event = { .events = events, .data.ptr = managed };

	return epoll_ctl(managed->nodes->epoll_fd, operation, managed->node.fd, &event);
}

static int start_evdev_reader(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	struct evdev_reader *reader =
		evdev_reader_create(&managed->stream, &nodes->circumstances.desktop_active);

	if (!reader || watch(managed, EPOLL_CTL_ADD, EPOLLIN) < 0) {
		evdev_reader_destroy(reader);
		return -ENOMEM;
	}
	managed->evdev_reader = reader;
	nodes->evdev_count++;
	return 0;
}

static void stop_evdev_reader(struct managed_node *managed)
{
	if (!managed->evdev_reader)
		return;
	watch(managed, EPOLL_CTL_DEL, 0);
	evdev_reader_destroy(managed->evdev_reader);
	managed->evdev_reader = NULL;
	managed->nodes->evdev_count--;
}

static void cancel_device(struct kernel_release *release)
{
	struct managed_node *managed =
		CONTAINER_OF(release, struct managed_node, stream.kernel_release);

	registry_reset(managed->nodes->registry, managed->device);
}

static bool is_sensor(const struct managed_node *managed)
{
	return managed->node.config.role == ROLE_SENSORS;
}

static void follow_sensing(struct managed_node *managed)
{
	if (!managed->nodes->sensing || !managed->node.abilities.flags) {
		stop_evdev_reader(managed);
	} else if (!managed->evdev_reader) {
		evdev_reader_discard(managed->node.evdev);
		if (start_evdev_reader(managed) < 0)
			log_warning("%s: cannot read the sensors: out of memory",
				    managed->node.identity.path);
	}
}

/* libinput never reports the release of a key whose press it did not see. */
static int start_reading(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	const struct node *node = &managed->node;
	bool wants_libinput = node->config.reader == READER_LIBINPUT && node->identity.udev.is_done;
	bool inherits = has_keys_down(node);
	int status = kernel_release_init(&managed->stream.kernel_release, node, nodes->loop,
					 &managed->worker, cancel_device);

	if (status < 0 || is_sensor(managed) ||
	    (wants_libinput && !inherits &&
	     libinput_reader_add(&nodes->libinput, &managed->libinput, &managed->stream)))
		return status;
	/* A change of readers can lose an event, so it is made only to get pointer acceleration. */
	managed->awaits_libinput =
		wants_libinput && inherits && libevdev_has_event_code(node->evdev, EV_REL, REL_X);
	return start_evdev_reader(managed);
}

static void stop_reading(struct managed_node *managed)
{
	libinput_reader_remove(&managed->nodes->libinput, &managed->libinput);
	stop_evdev_reader(managed);
	kernel_release_finish(&managed->stream.kernel_release);
}

static void configure_libinput(const struct managed_node *managed)
{
	struct device_settings settings =
		registry_settings(managed->nodes->registry, managed->device);

	libinput_node_configure(&managed->libinput, &settings);
}

static void set_output(struct managed_node *managed, uint64_t *latest_us)
{
	managed->stream.info = &managed->device->info;
	kernel_release_set_output(&managed->stream.kernel_release,
				  (struct report){ .queue = managed->nodes->registry->queue,
						   .latest_us = latest_us,
						   .device = managed->device->info.public.id });
}

/* Without the memory for one of these, the device goes without it. */
static void add_outputs(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	const struct node *node = &managed->node;
	const struct node_identity *identity = &node->identity;

	if (node->abilities.forces || node->abilities.flags & TACT_DEVICE_AUTOCENTRES)
		managed->forces = forces_create(node, &managed->worker, nodes->registry->problems);
	if (identity->parent[0] && device_kind_is_pad(node->config.kind))
		managed->lights = lights_create(identity, nodes->registry, managed->device,
						nodes->loop, nodes->opener.pool);
	if (identity->is_hid)
		managed->battery = battery_create(identity, nodes->registry, managed->device,
						  nodes->loop, nodes->opener.pool);
	battery_set_watched(managed->battery, nodes->watching_batteries);
}

static int register_device(struct managed_node *managed)
{
	const struct node *node = &managed->node;
	struct device_info info = node->identity.info;

	info.public.kind = node->config.kind;
	info.public.flags = node->abilities.flags;
	info.public.forces = node->abilities.forces;
	info.options = node->abilities.options;

	int status = registry_add(managed->nodes->registry, &info, node->instance_index,
				  node->config.matched_kind, node->config.is_accessory,
				  &managed->device);

	if (status < 0)
		return status;
	set_output(managed, &managed->device->latest_us);
	add_outputs(managed);
	encoders_add(managed->nodes->registry->encoders, managed->device, node->evdev);
	log_info("%s: %s \"%s\"", node->identity.path, device_kind_name(info.public.kind),
		 info.public.name);
	log_debug("%s: read through %s", node->identity.path,
		  managed->evdev_reader ? "libevdev" : "libinput");
	return 0;
}

/* Tells a device what one of its parts gives it, or that this has gone. */
static void describe_part(const struct managed_node *part, bool is_present)
{
	const uint32_t shared =
		TACT_DEVICE_HAS_GYRO | TACT_DEVICE_HAS_ACCELEROMETER | TACT_DEVICE_HAS_PEN;
	struct device_registry *registry = part->nodes->registry;
	uint32_t flags = part->node.abilities.flags & shared;

	if (part->node.config.role == ROLE_TOUCHPAD)
		registry_set_touchpad(registry, part->device, is_present,
				      part->node.config.touchpad_is_still);
	else
		registry_set_flags(registry, part->device, flags, is_present ? flags : 0);
}

/* A part keeps its own time, so that a sensor that was read first cannot delay a button's press. */
static void join_host(struct managed_node *part)
{
	part->device = part->host->device;
	describe_part(part, true);
	part->latest_us = part->device->latest_us;
	set_output(part, &part->latest_us);
	log_info("%s: \"%s\" is a part of %s", part->node.identity.path,
		 part->node.identity.info.public.name, part->host->node.identity.path);
}

static void note_axes(struct managed_node *managed)
{
	managed->axes_noted = evdev_reader_knows_axes(managed->evdev_reader);
	if (managed->axes_noted && device_kind_is_pad(managed->node.config.kind))
		resume_set_reported(&managed->nodes->registry->resume,
				    managed->node.identity.number);
}

static void close_node(struct job *job)
{
	node_close(&CONTAINER_OF(job, struct managed_node, close_job)->node);
}

static void on_closed(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, close_job);

	assert(!job_is_pending(&managed->open_job) && list_is_empty(&managed->worker.jobs));
	free(managed->forces);
	free(managed->node.syspath);
	free(managed);
}

static void open_node(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, open_job);

	managed->open_status = node_open(&managed->node);
}

static void inherit_and_grab(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;

	assert(!managed->evdev_reader != !managed->libinput.device);
	if (managed->evdev_reader) {
		evdev_reader_inherit(managed->evdev_reader,
				     resume_has_reported(&nodes->registry->resume,
							 managed->node.identity.number));
		note_axes(managed);
	} else {
		configure_libinput(managed);
	}
	stream_inherit_switches(&managed->stream);
	if (!managed->node.config.needs_no_grab)
		grabs_add(&nodes->grabs, &managed->grab, &managed->stream, &managed->worker);
}

static void on_opened(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, open_job);
	struct nodes *nodes = managed->nodes;

	if (!list_is_linked(&managed->link)) {
		worker_add(&managed->worker, &managed->close_job, close_node, on_closed);
		return;
	}

	/* Nodes are opened in order, so a host that has no device by now has failed. */
	if (managed->error || (managed->host && !managed->host->device)) {
		managed->host = NULL;
		managed->error = ENODEV;
		return;
	}

	int status = managed->open_status < 0 ? managed->open_status : start_reading(managed);

	if (status >= 0 && managed->host)
		join_host(managed);
	else if (status >= 0)
		status = register_device(managed);
	if (status < 0) {
		stop_reading(managed);
		fail(managed, -status);
		return;
	}
	problems_clear(nodes->registry->problems, managed->node.identity.path);
	if (is_sensor(managed))
		follow_sensing(managed);
	else
		inherit_and_grab(managed);
}

/* Gives the node's configuration as of now, and its host. */
static struct managed_node *decide(const struct managed_node *managed, struct node_config *config)
{
	node_config_init(config, &managed->node.identity, &managed->nodes->circumstances, NULL);

	struct managed_node *host = parts_find_host(&managed->nodes->list, managed, config);

	if (host)
		node_config_make_part(config);
	return host;
}

bool nodes_is_outdated(const struct managed_node *managed)
{
	struct node_config config;

	return decide(managed, &config) != managed->host ||
	       !node_config_equal(&config, &managed->node.config);
}

bool nodes_has_new_host(const struct managed_node *managed)
{
	struct node_config config;

	return managed->node.config.possible_role != ROLE_DEVICE &&
	       decide(managed, &config) != managed->host;
}

static void insert_by_age(struct nodes *nodes, struct managed_node *managed)
{
	struct list *place = &nodes->list;

	LIST_FOR_EACH(struct managed_node, other, &nodes->list, link)
		if (other->node.identity.number <= managed->node.identity.number)
			place = &other->link;
	list_insert_after(place, &managed->link);
}

void nodes_add(struct nodes *nodes, struct udev_device *device)
{
	struct managed_node *managed = calloc(1, sizeof(*managed));
	char *syspath = strdup(udev_device_get_syspath(device));

	if (!managed || !syspath) {
		free(managed);
		free(syspath);
		nodes->rescan_soon(nodes);
		return;
	}

	struct node *node = &managed->node;
	bool identified = identity_read(&node->identity, device);

	managed->nodes = nodes;
	managed->stream.node = node;
	node->syspath = syspath;
	node->fd = -1;
	worker_init(&managed->worker, nodes->opener.pool);
	rumble_init(&managed->rumble, node, &managed->worker);
	insert_by_age(nodes, managed);
	/* Anyone may read sysfs, so short of an unplug only a lack of descriptors prevents it. */
	if (!identified) {
		fail(managed, EMFILE);
		return;
	}

	struct node_config config;

	managed->host = decide(managed, &config);
	node->config = config;
	if (node->config.ignored) {
		log_debug("%s (%s): ignored, since %s", node->identity.path,
			  node->identity.info.public.name, node->config.ignored);
		problems_clear(nodes->registry->problems, node->identity.path);
		return;
	}
	log_debug("%s (%s): of the kind \"%s\", since %s", node->identity.path,
		  node->identity.info.public.name, device_kind_name(node->config.kind),
		  node->config.reason);
	worker_add(&nodes->opener, &managed->open_job, open_node, on_opened);
}

static void leave_device(struct managed_node *managed)
{
	grab_remove(&managed->grab);
	rumble_finish(&managed->rumble);
	forces_finish(managed->forces);
	lights_destroy(managed->lights);
	battery_destroy(managed->battery);
	problems_clear(managed->nodes->registry->problems, managed->node.identity.path);
	stop_reading(managed);
	managed->lights = NULL;
	managed->battery = NULL;
	managed->device = NULL;
}

/* The engine cancels only whole devices, so that is done only if this part may hold something. */
static void withdraw_part(const struct managed_node *part)
{
	const struct libevdev *evdev = part->node.evdev;

	if (part->node.config.role == ROLE_CONTROLS || part->stream.kernel_release.holding ||
	    part->stream.keys.count || libevdev_get_event_value(evdev, EV_KEY, BTN_TOUCH))
		registry_reset(part->nodes->registry, part->device);
	describe_part(part, false);
}

static bool is_part_of(const struct managed_node *part, const struct managed_node *host)
{
	while (part && part != host)
		part = part->host;
	return part;
}

/* The parts stay in the list, unread, since most are about to be unplugged too. */
static void orphan_parts(const struct managed_node *host)
{
	struct nodes *nodes = host->nodes;

	LIST_FOR_EACH(struct managed_node, part, &nodes->list, link) {
		if (!is_part_of(part->host, host))
			continue;
		if (part->device && host->host)
			withdraw_part(part);
		if (part->device)
			leave_device(part);
		part->error = ENODEV;
		nodes->rescan_soon(nodes);
	}
	LIST_FOR_EACH(struct managed_node, part, &nodes->list, link)
		if (part != host && part->error)
			part->host = NULL;
}

void nodes_remove(struct managed_node *managed)
{
	struct device_entry *device = managed->device;

	assert(list_is_linked(&managed->link));
	orphan_parts(managed);
	if (device && managed->host)
		withdraw_part(managed);
	if (device)
		leave_device(managed);
	if (device && !managed->host) {
		encoders_remove(managed->nodes->registry->encoders, device->info.public.id);
		registry_remove(managed->nodes->registry, device);
	}
	list_remove(&managed->link);
	if (!job_is_pending(&managed->open_job))
		worker_add(&managed->worker, &managed->close_job, close_node, on_closed);
}

int nodes_init(struct nodes *nodes, sd_event *loop, struct device_registry *registry,
	       struct worker_pool *pool, void (*rescan_soon)(struct nodes *nodes))
{
	*nodes = (struct nodes){
		.loop = loop,
		.registry = registry,
		.epoll_fd = epoll_create1(EPOLL_CLOEXEC),
		.rescan_soon = rescan_soon,
	};

	int status = nodes->epoll_fd < 0 ? -errno : 0;

	list_init(&nodes->list);
	worker_init(&nodes->opener, pool);
	if (status >= 0)
		status = grabs_init(&nodes->grabs, loop, registry->problems);
	return status < 0 ? status : libinput_reader_init(&nodes->libinput, registry->problems);
}

void nodes_finish(struct nodes *nodes)
{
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
			configure_libinput(managed);
}

void nodes_set_desktop_active(struct nodes *nodes, bool active)
{
	nodes->circumstances.desktop_active = active;
}

void nodes_set_sensing(struct nodes *nodes, bool sensing)
{
	nodes->sensing = sensing;
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		if (managed->device && is_sensor(managed))
			follow_sensing(managed);
}

void nodes_watch_batteries(struct nodes *nodes, bool watching)
{
	nodes->watching_batteries = watching;
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		battery_set_watched(managed->battery, watching);
}

static void hand_to_libinput(struct managed_node *managed)
{
	managed->awaits_libinput = false;
	if (!libinput_reader_add(&managed->nodes->libinput, &managed->libinput, &managed->stream))
		return;
	stop_evdev_reader(managed);
	configure_libinput(managed);
}

static void do_nothing(UNUSED struct job *job)
{
}

static void read_evdev_node(struct managed_node *managed, bool may_ioctl);

static void on_worker_idle(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, idle_job);

	if (!managed->evdev_reader)
		return;
	watch(managed, EPOLL_CTL_MOD, EPOLLIN);
	read_evdev_node(managed, true);
}

static void read_evdev_node(struct managed_node *managed, bool may_ioctl)
{
	enum read_result result = evdev_reader_read(managed->evdev_reader, may_ioctl);

	if (result == READ_GONE) {
		nodes_remove(managed);
	} else if (result == READ_NEEDS_IOCTLS) {
		watch(managed, EPOLL_CTL_MOD, EPOLLONESHOT);
		if (!job_is_pending(&managed->idle_job))
			worker_add(&managed->worker, &managed->idle_job, do_nothing,
				   on_worker_idle);
	} else if (managed->awaits_libinput && managed->stream.keys.count == 0) {
		hand_to_libinput(managed);
	} else if (!managed->axes_noted) {
		note_axes(managed);
	}
}

static bool is_uploading(const struct managed_node *managed)
{
	return job_is_pending(&managed->rumble.job) ||
	       (managed->forces && job_is_pending(&managed->forces->job));
}

static void read_evdev_nodes(struct nodes *nodes)
{
	struct epoll_event ready[32];
	int count = epoll_wait(nodes->epoll_fd, ready, LENGTH(ready), 0);

	for (int i = 0; i < count; i++) {
		struct managed_node *managed = ready[i].data.ptr;

		if (managed->evdev_reader) /* its host may have been found gone just now */
			read_evdev_node(managed, !is_uploading(managed));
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
}

struct managed_node *nodes_find_device(const struct nodes *nodes, uint32_t id)
{
	LIST_FOR_EACH(struct managed_node, managed, &nodes->list, link)
		if (managed->device && !managed->host && managed->device->info.public.id == id)
			return managed;
	return NULL;
}
