#include <errno.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/devices/hardware/node.h"
#include "daemon/devices/json-put.h"
#include "daemon/log.h"

bool hardware_is_guarded(const struct hardware *hardware)
{
	return hardware->console.desktop && !hardware->devices->settings->under_desktop;
}

struct node *hardware_find(const struct devices *devices, uint32_t id)
{
	const struct device *device = roster_find(devices, id);

	return device ? device->node : NULL;
}

void hardware_set_timer(struct hardware *hardware, sd_event_source **timer, uint64_t time_us,
			sd_event_time_handler_t handler)
{
	*timer = sd_event_source_disable_unref(*timer);
	hardware->timer_set = true;
	if (!hardware->stopping)
		sd_event_add_time(hardware->loop, timer, CLOCK_MONOTONIC, time_us, US_PER_MS,
				  handler, hardware);
}

static void load_database(struct hardware *hardware)
{
	struct pad_database *database = &hardware->database;
	const char *path = hardware->devices->settings->mappings;
	const char *sdl_path = getenv("SDL_GAMECONTROLLERCONFIG_FILE");
	const char *sdl_lines = getenv("SDL_GAMECONTROLLERCONFIG");
	char found[PATH_MAX];

	pad_database_finish(database);
	if (path[0] || settings_find_file("gamecontrollerdb.txt", found))
		pad_database_add_file(database, path[0] ? path : found);
	if (sdl_path && sdl_path[0])
		pad_database_add_file(database, sdl_path);
	if (sdl_lines)
		pad_database_add_text(database, sdl_lines, "SDL_GAMECONTROLLERCONFIG");

	if (database->skipped)
		problems_set(&hardware->devices->problems, "mappings",
			     "%s; pad mappings skipped: %zu, loaded: %zu", database->problem,
			     database->skipped, database->count);
	else
		problems_clear(&hardware->devices->problems, "mappings");
}

/* The soft limit of 1024 is for programs that call select(). */
static void allow_more_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0)
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

int hardware_create(struct devices *devices, sd_event *loop)
{
	struct hardware *hardware = malloc(sizeof(*hardware));

	if (!hardware)
		return -ENOMEM;
	allow_more_descriptors();
	*hardware = (struct hardware){
		.devices = devices,
		.loop = loop,
		.epoll_fd = epoll_create1(EPOLL_CLOEXEC),
		.console.fd = -1,
	};
	devices->hardware = hardware;

	int status = hardware->epoll_fd < 0 ? -errno : libinput_reader_init(hardware);

	if (status >= 0)
		status = hotplug_init(hardware);
	if (status < 0) {
		log_error("cannot watch for devices: %s; --no-devices runs without them",
			  strerror(-status));
		return status;
	}
	console_init(hardware);
	load_database(hardware);
	hotplug_rescan(hardware);
	worker_drain(devices->worker);
	return 0;
}

void hardware_destroy(struct hardware *hardware)
{
	if (!hardware)
		return;
	hardware->stopping = true;
	while (hardware->nodes)
		node_remove(hardware->nodes);
	worker_drain(hardware->devices->worker);
	hotplug_finish(hardware);
	console_finish(&hardware->console);
	sd_event_source_disable_unref(hardware->grab_timer);
	sd_event_source_disable_unref(hardware->parting_timer);
	libinput_unref(hardware->libinput);
	libinput_marks_watch(NULL);
	pad_database_finish(&hardware->database);
	if (hardware->epoll_fd >= 0)
		close(hardware->epoll_fd);
	free(hardware);
}

void hardware_reconfigure(struct hardware *hardware)
{
	load_database(hardware);
	hotplug_rescan(hardware);
	for (const struct node *node = hardware->nodes; node; node = node->next)
		if (node->libinput)
			libinput_reader_configure(node);
	grabs_update(hardware);
}

static void read_evdev_nodes(struct hardware *hardware)
{
	struct epoll_event ready[32];
	int count = epoll_wait(hardware->epoll_fd, ready, LENGTH(ready), 0);

	for (int i = 0; i < count; i++) {
		struct node *node = ready[i].data.ptr;

		if (!evdev_reader_read(node))
			node_remove(node);
		else if (node->on_loan && node->held_count == 0)
			node_end_loan(node);
	}
}

static void remove_unplugged(struct hardware *hardware)
{
	hardware->any_unplugged = false;
	for (struct node *node = hardware->nodes, *next; node; node = next) {
		next = node->next;
		if (node->unplugged)
			node_remove(node);
	}
}

static void read_nodes(struct hardware *hardware, bool libinput, bool libevdev)
{
	if (libinput)
		libinput_reader_read(hardware);
	if (libevdev && hardware->evdev_count)
		read_evdev_nodes(hardware);
	if (hardware->any_unplugged)
		remove_unplugged(hardware);
	if (hardware->grabs_waiting)
		grabs_update(hardware);
}

void hardware_read(struct hardware *hardware)
{
	read_nodes(hardware, true, true);
}

void devices_watch(const struct devices *devices, struct pollfd fds[DEVICES_FD_COUNT])
{
	const struct hardware *hardware = devices->hardware;

	fds[DEVICES_FD_LIBINPUT].fd = hardware ? libinput_get_fd(hardware->libinput) : -1;
	fds[DEVICES_FD_LIBEVDEV].fd = hardware ? hardware->epoll_fd : -1;
	fds[DEVICES_FD_LIBINPUT].events = fds[DEVICES_FD_LIBEVDEV].events = POLLIN;
}

bool devices_read(struct devices *devices, const struct pollfd fds[DEVICES_FD_COUNT])
{
	struct hardware *hardware = devices->hardware;

	if (!hardware)
		return false;
	hardware->timer_set = false;
	read_nodes(hardware, fds[DEVICES_FD_LIBINPUT].revents, fds[DEVICES_FD_LIBEVDEV].revents);
	return hardware->timer_set;
}

static json_object *describe_node(const struct node *node)
{
	struct device_info info = node->device ? node->device->info : node->info;
	const struct mapping *mapping = &node->plan.mapping;
	const char *reader = node->libinput ? "libinput" : node->reader ? "libevdev" : NULL;
	const char *ignored = node->error ? strerror(node->error) : node->plan.ignored;

	info.public.kind = node->plan.kind;

	json_object *object = describe_device(node->hardware->devices, &info);

	json_put_text(object, "node", node->path);
	json_put_text(object, "reader", reader);
	json_put_text(object, "mapping", mapping->count ? mapping->name : NULL);
	json_put_switch(object, "grabbed", node->grab == GRAB_ON);
	json_put_text(object, "ignored", reader || ignored ? ignored : "it is being opened");
	json_put_text(object, "problem",
		      problems_find(&node->hardware->devices->problems, node->path));
	return object;
}

void hardware_describe(const struct hardware *hardware, json_object *list, json_object *console)
{
	for (const struct node *node = hardware->nodes; node; node = node->next)
		json_object_array_add(list, describe_node(node));
	json_put_whole(console, "vt", hardware->console.vt);
	json_put_switch(console, "desktop", hardware->console.desktop);
	json_put_text(console, "reading",
		      hardware_is_guarded(hardware) ? "pads only" : "everything");
	json_put_whole(console, "pad_mappings", (int64_t)hardware->database.count);
}
