#include "daemon/evdev/hardware.h"

#include <errno.h>

#include "daemon/base/log.h"

static void on_shortage(struct nodes *nodes)
{
	discovery_rescan_soon(&CONTAINER_OF(nodes, struct hardware, nodes)->discovery);
}

int hardware_create(struct hardware **result, sd_event *loop, struct device_registry *registry,
		    struct worker_pool *pool)
{
	struct hardware *hardware = calloc(1, sizeof(*hardware));

	if (!hardware) {
		log_error("out of memory");
		return -ENOMEM;
	}

	int status = nodes_init(&hardware->nodes, loop, registry, pool, on_shortage);

	if (status >= 0)
		status = discovery_init(&hardware->discovery, &hardware->nodes);
	if (status < 0) {
		log_error("cannot watch for devices: %s; --no-devices runs without them",
			  strerror(-status));
		hardware_destroy(hardware);
		return status;
	}
	*result = hardware;
	return 0;
}

void hardware_destroy(struct hardware *hardware)
{
	if (!hardware)
		return;
	nodes_finish(&hardware->nodes);
	discovery_finish(&hardware->discovery);
	free(hardware);
}

static void load_database(struct pad_database *database, const struct device_registry *registry)
{
	const char *path = registry->settings->mappings;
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
		problems_set(registry->problems, "mappings",
			     "%s; pad mappings skipped: %zu, loaded: %zu", database->problem,
			     database->skipped, database->count);
	else
		problems_clear(registry->problems, "mappings");
}

static void update_grabs(struct hardware *hardware)
{
	bool desktop_active = hardware->nodes.desktop_active;

	grabs_set(&hardware->nodes.grabs, hardware->wants_grabs && !desktop_active, desktop_active);
}

/* Returns whether that changes which nodes are read. */
static bool update_desktop(struct hardware *hardware)
{
	struct nodes *nodes = &hardware->nodes;
	bool active = hardware->desktop_in_front && !nodes->registry->settings->under_desktop;
	bool changed = active != nodes->desktop_active;

	nodes_set_desktop_active(nodes, active);
	update_grabs(hardware);
	return changed;
}

void hardware_configure(struct hardware *hardware)
{
	load_database(&hardware->nodes.database, hardware->nodes.registry);
	update_desktop(hardware);
	discovery_rescan(&hardware->discovery);
	nodes_apply_settings(&hardware->nodes);
}

void hardware_set_desktop(struct hardware *hardware, bool in_front)
{
	if (hardware->desktop_in_front == in_front)
		return;
	hardware->desktop_in_front = in_front;
	if (!update_desktop(hardware))
		return;
	log_info(in_front ? "a desktop is in front: reading pads only, and grabbing nothing" :
			    "no desktop is in front any more: reading every device");
	/* At the start there are no nodes yet, and hardware_configure() follows. */
	if (!list_is_empty(&hardware->nodes.list))
		discovery_rescan(&hardware->discovery);
}

void hardware_retry(struct hardware *hardware)
{
	LIST_FOR_EACH(const struct managed_node, managed, &hardware->nodes.list, link) {
		if (managed->error) {
			discovery_rescan(&hardware->discovery);
			return;
		}
	}
}

void hardware_set_grabbed(struct hardware *hardware, bool grabbed)
{
	hardware->wants_grabs = grabbed;
	update_grabs(hardware);
}

void hardware_watch(const struct hardware *hardware, struct pollfd fds[HARDWARE_FD_COUNT])
{
	fds[HARDWARE_FD_LIBINPUT].fd = libinput_get_fd(hardware->nodes.libinput.libinput);
	fds[HARDWARE_FD_LIBEVDEV].fd = hardware->nodes.epoll_fd;
	fds[HARDWARE_FD_LIBINPUT].events = fds[HARDWARE_FD_LIBEVDEV].events = POLLIN;
}

void hardware_read(struct hardware *hardware, const struct pollfd fds[HARDWARE_FD_COUNT])
{
	nodes_read(&hardware->nodes, fds[HARDWARE_FD_LIBINPUT].revents,
		   fds[HARDWARE_FD_LIBEVDEV].revents);
}

void hardware_set_leds(struct hardware *hardware, uint32_t device, uint32_t leds)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed)
		grab_set_leds(&managed->grab, leds);
}

void hardware_rumble(struct hardware *hardware, uint32_t device, float strong, float weak,
		     uint32_t ms)
{
	struct managed_node *managed = nodes_find_device(&hardware->nodes, device);

	if (managed && managed->device->info.public.flags & TACT_DEVICE_RUMBLES)
		rumble_play(&managed->rumble, strong, weak, ms);
}

void hardware_stop_rumble(struct hardware *hardware)
{
	LIST_FOR_EACH(struct managed_node, managed, &hardware->nodes.list, link)
		rumble_play(&managed->rumble, 0, 0, 0);
}
