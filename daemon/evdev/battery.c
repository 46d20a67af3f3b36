#include "daemon/evdev/battery.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>

#include "common/clock.h"
#include "common/file.h"
#include "daemon/base/event-loop.h"

#define WATCH_PERIOD_US (30 * US_PER_S)
#define STALE_AFTER_US (250 * US_PER_MS)

/* A driver knows nothing until the device's first report. */
#define FIRST_RETRY_US (500 * US_PER_MS)

struct reading {
	bool is_found, is_known;
	bool is_settled; /* the driver knows whether it charges */
	bool charging;
	uint32_t percent;
};

struct battery {
	struct device_registry *registry;
	struct device_entry *device; /* NULL once it has gone, and the job then frees this */
	char parent[sizeof(((struct node_identity *)NULL)->parent)];
	bool is_found, is_watched, is_due;
	uint64_t read_us, retry_us;
	struct loop_timer timer;
	struct worker worker;

	/* Only the job touches these while it is pending. */
	struct job job;
	struct reading reading;
};

#define SYSFS_TEXT_SIZE 64

/* Gives the first line of an attribute. False, with "" in text, if it cannot be read. */
static bool sysfs_read(const char *folder, const char *name, char text[SYSFS_TEXT_SIZE])
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);

	CLEANUP(close_file) int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? -1 : read(fd, text, SYSFS_TEXT_SIZE - 1);

	text[size < 0 ? 0 : size] = '\0';
	text[strcspn(text, "\n")] = '\0';
	return size > 0;
}

/* Nintendo's pads, and many mice, give only a word. */
static bool read_percent(const char *supply, uint32_t *percent)
{
	static const struct {
		const char *word;
		uint32_t percent;
	} levels[] = {
		{ "Critical", 5 }, { "Low", 20 }, { "Normal", 55 }, { "High", 75 }, { "Full", 100 }
	};
	char text[SYSFS_TEXT_SIZE];

	if (sysfs_read(supply, "capacity", text)) {
		long number = strtol(text, NULL, 10);

		*percent = (uint32_t)CLAMP(number, 0, 100);
		return true;
	}
	sysfs_read(supply, "capacity_level", text);
	for (size_t i = 0; i < LENGTH(levels); i++) {
		*percent = levels[i].percent;
		if (strcmp(text, levels[i].word) == 0)
			return true;
	}
	return false;
}

static void read_supply(struct job *job)
{
	struct battery *battery = CONTAINER_OF(job, struct battery, job);
	struct reading *reading = &battery->reading;
	char pattern[PATH_MAX], status[SYSFS_TEXT_SIZE], present[SYSFS_TEXT_SIZE];
	glob_t found = { 0 };

	snprintf(pattern, sizeof(pattern), "%s/power_supply/*", battery->parent);
	*reading = (struct reading){ .is_found = glob(pattern, 0, NULL, &found) == 0 };
	if (reading->is_found) {
		const char *supply = found.gl_pathv[0];
		bool has_status =
			sysfs_read(supply, "status", status) && strcmp(status, "Unknown") != 0;

		/* Until the device reports, drivers give 0 or 100, or say that it is not there. */
		sysfs_read(supply, "present", present);
		reading->is_known = read_percent(supply, &reading->percent) && *present != '0' &&
				    (has_status || reading->percent % 100 != 0);
		reading->is_settled = has_status && reading->is_known;
		reading->charging = strcmp(status, "Charging") == 0;
	}
	globfree(&found);
}

static void plan_next_reading(struct battery *battery)
{
	uint64_t next_us = battery->is_found && battery->is_watched ?
				   battery->read_us + WATCH_PERIOD_US :
				   NEVER;

	if (battery->is_found && !battery->reading.is_settled &&
	    battery->retry_us < WATCH_PERIOD_US) {
		next_us = battery->read_us + battery->retry_us;
		battery->retry_us *= 2;
	}
	loop_timer_set(&battery->timer, next_us);
}

static void on_read(struct job *job)
{
	struct battery *battery = CONTAINER_OF(job, struct battery, job);

	if (!battery->device) {
		free(battery);
		return;
	}
	battery->is_found = battery->reading.is_found;
	battery->read_us = clock_now_us();
	if (battery->reading.is_known)
		registry_set_battery(battery->registry, battery->device, battery->reading.percent,
				     battery->reading.charging);
	if (battery->is_due)
		battery_refresh(battery);
	else
		plan_next_reading(battery);
}

void battery_refresh(struct battery *battery)
{
	if (!battery)
		return;
	battery->is_due = job_is_pending(&battery->job);
	if (!battery->is_due)
		worker_add(&battery->worker, &battery->job, read_supply, on_read);
}

void battery_refresh_if_stale(struct battery *battery)
{
	if (battery && battery->is_found && !job_is_pending(&battery->job) &&
	    clock_now_us() - battery->read_us >= STALE_AFTER_US)
		battery_refresh(battery);
}

void battery_set_watched(struct battery *battery, bool watched)
{
	if (!battery)
		return;
	battery->is_watched = watched;
	if (watched && battery->is_found)
		battery_refresh(battery);
}

bool battery_is_being_read(const struct battery *battery)
{
	return battery && job_is_pending(&battery->job);
}

static void on_timer(struct loop_timer *timer)
{
	battery_refresh(CONTAINER_OF(timer, struct battery, timer));
}

struct battery *battery_create(const struct node_identity *identity,
			       struct device_registry *registry, struct device_entry *device,
			       struct loop *loop, struct worker_pool *pool)
{
	struct battery *battery = calloc(1, sizeof(*battery));

	if (!battery || loop_timer_init(&battery->timer, loop, on_timer) < 0) {
		free(battery);
		return NULL;
	}
	battery->registry = registry;
	battery->device = device;
	battery->retry_us = FIRST_RETRY_US;
	memcpy(battery->parent, identity->parent, sizeof(battery->parent));
	worker_init(&battery->worker, pool);
	battery_refresh(battery);
	return battery;
}

void battery_destroy(struct battery *battery)
{
	if (!battery)
		return;
	loop_timer_finish(&battery->timer);
	battery->device = NULL;
	if (!job_is_pending(&battery->job))
		free(battery);
}
