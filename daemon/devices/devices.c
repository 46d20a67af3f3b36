#include "daemon/devices/devices.h"

#include <errno.h>

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/devices/hardware/hardware.h"
#include "daemon/devices/state.h"

static int adopt_settings(struct devices *devices, const struct settings *settings)
{
	devices->settings = settings;
	devices->players.reserved = 0;
	for (size_t i = 0; i < settings->section_count; i++)
		devices->players.reserved |= 1U << settings->sections[i].player;

	problems_clear(&devices->problems, "device layout");
	if (settings->problem[0])
		problems_set(&devices->problems, "settings", "%s; going on without it",
			     settings->problem);
	else
		problems_clear(&devices->problems, "settings");
	return layouts_set_default(devices);
}

static int start(struct devices *devices, const struct devices_options *options)
{
	int status = worker_create(&devices->worker, options->loop);

	if (status < 0) {
		log_error("cannot start a thread: %s", strerror(-status));
		return status;
	}
	players_restore(devices);
	status = adopt_settings(devices, options->settings);
	if (status < 0)
		return status;
	if (options->hardware)
		return hardware_create(devices, options->loop);
	queue_push(&devices->queue, &(struct event){ .type = EVENT_CONSOLE },
		   &(uint64_t){ clock_now_us() });
	return 0;
}

int devices_create(struct devices **result, const struct devices_options *options)
{
	struct devices *devices = calloc(1, sizeof(*devices));

	if (!devices) {
		log_error("out of memory");
		return -ENOMEM;
	}

	int status = start(devices, options);

	if (status < 0) {
		devices_destroy(devices);
		return status;
	}
	/* No client can have connected yet; each gets the warnings so far when it does. */
	devices->problems.tell = options->warn;
	devices->problems.data = options->data;
	*result = devices;
	return 0;
}

void devices_destroy(struct devices *devices)
{
	if (!devices)
		return;
	devices->problems.tell = NULL;
	hardware_destroy(devices->hardware);
	worker_destroy(devices->worker);
	for (size_t i = 0; i < devices->count; i++)
		free(devices->list[i]);
	layouts_finish(devices);
	queue_finish(&devices->queue);
	players_finish(&devices->players);
	problems_finish(&devices->problems);
	free(devices->players_path);
	free(devices);
}

int devices_reconfigure(struct devices *devices, const struct settings *settings, char *error,
			size_t size)
{
	int status = settings_check(settings, NULL, error, size);

	if (status < 0)
		return status;
	/* Should XKB's files have gone since the check, the layout from before stays. */
	adopt_settings(devices, settings);
	if (devices->hardware)
		hardware_reconfigure(devices->hardware);
	for (size_t i = 0; i < devices->count; i++)
		roster_refresh(devices, devices->list[i]);
	return 0;
}

size_t devices_take(struct devices *devices, const struct event **events)
{
	return queue_take(&devices->queue, events);
}

bool devices_lost_event(const struct devices *devices)
{
	return devices->queue.broken;
}

const char *devices_warning(const struct devices *devices, size_t index)
{
	return index < devices->problems.count ? devices->problems.list[index].text : NULL;
}
