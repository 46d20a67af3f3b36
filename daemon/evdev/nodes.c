#include "daemon/evdev/nodes.h"

#include <assert.h>
#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "daemon/base/log.h"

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

/* libinput never reports the release of a key whose press it did not see. */
static int start_reading(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	const struct node *node = &managed->node;
	bool wants_libinput = node->config.reader == READER_LIBINPUT && node->identity.udev.is_done;
	bool inherits = has_keys_down(node);
	int status = kernel_release_init(&managed->stream.kernel_release, node, nodes->loop,
					 &managed->worker, cancel_device);

	if (status < 0 ||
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

static int register_device(struct managed_node *managed)
{
	struct device_registry *registry = managed->nodes->registry;
	const struct node *node = &managed->node;
	struct device_info info = node->identity.info;

	info.public.kind = node->config.kind;
	if (libevdev_has_event_code(node->evdev, EV_FF, FF_RUMBLE))
		info.public.flags |= TACT_DEVICE_RUMBLES;

	int status = registry_add(registry, &info, node->instance_index, node->config.matched_kind,
				  node->config.is_accessory, &managed->device);

	if (status < 0)
		return status;
	kernel_release_set_output(&managed->stream.kernel_release,
				  (struct report){ .queue = registry->queue,
						   .latest_us = &managed->device->latest_us,
						   .device = managed->device->info.public.id });
	log_info("%s: %s \"%s\"", node->identity.path, device_kind_name(info.public.kind),
		 info.public.name);
	log_debug("%s: read through %s", node->identity.path,
		  managed->evdev_reader ? "libevdev" : "libinput");
	return 0;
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
	free(managed->node.syspath);
	free(managed);
}

static void open_node(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, open_job);

	managed->open_status = node_open(&managed->node);
}

static void on_opened(struct job *job)
{
	struct managed_node *managed = CONTAINER_OF(job, struct managed_node, open_job);
	struct nodes *nodes = managed->nodes;

	if (!list_is_linked(&managed->link)) {
		worker_add(&managed->worker, &managed->close_job, close_node, on_closed);
		return;
	}

	int status = managed->open_status < 0 ? managed->open_status : start_reading(managed);

	if (status >= 0)
		status = register_device(managed);
	if (status < 0) {
		stop_reading(managed);
		fail(managed, -status);
		return;
	}
	assert(!managed->evdev_reader != !managed->libinput.device);
	problems_clear(nodes->registry->problems, managed->node.identity.path);
	if (managed->evdev_reader) {
		evdev_reader_inherit(managed->evdev_reader,
				     resume_has_reported(&nodes->registry->resume,
							 managed->node.identity.number));
		note_axes(managed);
	} else {
		configure_libinput(managed);
	}
	grabs_add(&nodes->grabs, &managed->grab, &managed->stream, &managed->worker);
}

bool nodes_is_outdated(const struct managed_node *managed)
{
	struct node_config config;

	node_config_init(&config, &managed->node.identity, &managed->nodes->circumstances, NULL);
	return !node_config_equal(&config, &managed->node.config);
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
	node_config_init(&node->config, &node->identity, &nodes->circumstances, NULL);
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

void nodes_remove(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;

	assert(list_is_linked(&managed->link));
	if (managed->device) {
		grab_remove(&managed->grab);
		rumble_finish(&managed->rumble);
		problems_clear(nodes->registry->problems, managed->node.identity.path);
		stop_reading(managed);
		registry_remove(nodes->registry, managed->device);
		managed->device = NULL;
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

static void read_evdev_nodes(struct nodes *nodes)
{
	struct epoll_event ready[32];
	int count = epoll_wait(nodes->epoll_fd, ready, LENGTH(ready), 0);

	for (int i = 0; i < count; i++) {
		struct managed_node *managed = ready[i].data.ptr;

		read_evdev_node(managed, !job_is_pending(&managed->rumble.job));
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
		if (managed->device && managed->device->info.public.id == id)
			return managed;
	return NULL;
}
