/* The start and end of all that reads hardware, and a change of settings. */
#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/devices/hardware/node.h"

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

int hardware_create(struct devices *devices, sd_event *loop)
{
	struct hardware *hardware = malloc(sizeof(*hardware));

	if (!hardware) {
		log_error("out of memory");
		return -ENOMEM;
	}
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
