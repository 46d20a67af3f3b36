#include "daemon/evdev/lights.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <tact.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/init-system.h"
#include "common/util.h"
#include "daemon/base/event-loop.h"

/* ---- The lights in sysfs, as each driver names them; this blocks, so a worker does it ---- */

struct leds_task {
	bool sets_player, sets_colour;
	uint32_t player, colour;

	/* The outcome. */
	uint32_t flags; /* TACT_DEVICE_HAS_LIGHT and TACT_DEVICE_HAS_PLAYER_LIGHTS */
	int error; /* the errno of a write that failed, or 0 */
};

/* For each player from 1 on, a bit for each lamp. They start as on the maker's own console. */
static const uint8_t centred[TACT_MAX_PLAYERS] = { 0x04, 0x0a, 0x15, 0x1b, 0x1f, 0x11, 0x0e, 0x03,
						   0x18, 0x07, 0x1c, 0x0f, 0x1e, 0x05, 0x14, 0x09 };
static const uint8_t filling[TACT_MAX_PLAYERS] = { 0x1, 0x3, 0x7, 0xf, 0x9, 0x5, 0xd, 0x6,
						   0x2, 0x4, 0x8, 0xa, 0xc, 0xb, 0xe, 0xf };
static const uint8_t summed[TACT_MAX_PLAYERS] = { 0x1, 0x2, 0x4, 0x8, 0x9, 0xa, 0xc, 0xd,
						  0xe, 0xf, 0x3, 0x5, 0x6, 0x7, 0xb, 0xf };

enum led_use { PLAYER_LAMP, PLAYER_RING, COLOUR, COLOUR_CHANNEL, MAIN_SWITCH };

/* Nintendo's "blue:player-5" is the Home button's light, and is left alone. */
static const struct led_kind {
	const char *pattern;
	enum led_use use;
	uint8_t number; /* the last character of the first lamp's name, or a channel's shift */
	const uint8_t *lamps;
} led_kinds[] = {
	{ "*:white:player-[1-5]", PLAYER_LAMP, '1', centred }, /* DualSense */
	{ "*:player-[1-4]", PLAYER_LAMP, '1', filling }, /* Switch */
	{ "*:player[1-4]", PLAYER_LAMP, '1', filling },
	{ "*::sony[1-4]", PLAYER_LAMP, '1', summed }, /* DualShock 3 */
	{ "*:blue:p[0-3]", PLAYER_LAMP, '0', summed }, /* Wii */
	{ "xpad*", PLAYER_RING }, /* Xbox 360 */
	{ "*:rgb:indicator", COLOUR }, /* DualSense */
	{ "*:red", COLOUR_CHANNEL, 16 }, /* DualShock 4 */
	{ "*:green", COLOUR_CHANNEL, 8 },
	{ "*:blue", COLOUR_CHANNEL, 0 },
	{ "*:global", MAIN_SWITCH },
};

/* xpad's brightness is a command, and this one lights the first quarter of the ring. */
#define FIRST_QUARTER 6

/* Zero or a negative errno. */
static int sysfs_write(const char *folder, const char *name, const char *text)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);

	CLEANUP(close_file) int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd < 0 || write(fd, text, strlen(text)) < 0 ? -errno : 0;
}

static int set_brightness(const char *led, uint32_t brightness)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", brightness);
	return sysfs_write(led, "brightness", text);
}

static int set_colour(const char *led, uint32_t colour)
{
	char text[16];

	snprintf(text, sizeof(text), "%u %u %u", colour >> 16 & 0xff, colour >> 8 & 0xff,
		 colour & 0xff);

	int status = sysfs_write(led, "multi_intensity", text);

	return status < 0 ? status : set_brightness(led, 255);
}

static int set_led(const char *led, const struct led_kind *kind, const struct leds_task *task)
{
	uint32_t player = task->player;

	switch (kind->use) {
	case PLAYER_LAMP:
		return set_brightness(
			led,
			player && kind->lamps[player - 1] >> (led[strlen(led) - 1] - kind->number) &
					  1);
	case PLAYER_RING:
		return set_brightness(led, player ? FIRST_QUARTER + (player - 1) % 4 : 0);
	case COLOUR:
		return set_colour(led, task->colour);
	case COLOUR_CHANNEL:
		return set_brightness(led, task->colour >> kind->number & 0xff);
	default:
		return set_brightness(led, 1);
	}
}

static void run_on(const char *led, struct leds_task *task)
{
	const struct led_kind *kind = led_kinds;

	while (fnmatch(kind->pattern, file_name_of(led), 0) != 0)
		if (++kind == led_kinds + LENGTH(led_kinds))
			return;

	bool shows_player = kind->use <= PLAYER_RING;
	int status = (shows_player ? task->sets_player : task->sets_colour) ?
			     set_led(led, kind, task) :
			     0;

	task->flags |= shows_player ? TACT_DEVICE_HAS_PLAYER_LIGHTS : TACT_DEVICE_HAS_LIGHT;
	if (status < 0)
		task->error = -status;
}

/* Returns whether it found any. With more than "most", it cannot tell which are this pad's. */
static bool run_on_all(const char *parent, const char *pattern, size_t most, struct leds_task *task)
{
	char path[PATH_MAX];
	glob_t found = { 0 };

	snprintf(path, sizeof(path), "%s/%s", parent, pattern);

	bool any = glob(path, 0, NULL, &found) == 0;

	for (size_t i = 0; any && found.gl_pathc <= most && i < found.gl_pathc; i++)
		run_on(found.gl_pathv[i], task);
	globfree(&found);
	return any;
}

/*
 * Finds the lights of the hardware at this path, and sets those that the task asks for. xpad puts
 * its ring on the USB device, which for a wireless receiver has four pads.
 */
static void leds_run(const char *parent, struct leds_task *task)
{
	if (!run_on_all(parent, "leds/*", SIZE_MAX, task))
		run_on_all(parent, "../leds/xpad*", 1, task);
}

/* ---- Following what the engine wants ---- */

/* Time for udev to give access to the lights of a pad that has just arrived. */
#define GRACE_US (2 * US_PER_S)

struct lights {
	struct device_registry *registry;
	struct device_entry *device; /* NULL once it has gone, and the job then frees this */
	char parent[sizeof(((struct node_identity *)NULL)->parent)];
	char subject[48];
	struct leds_task wanted;
	bool is_known; /* the engine has said what they should show */
	bool is_due;
	uint64_t grace_end_us;
	struct loop_timer retry_timer;
	struct worker worker;

	/* Only the job touches these while it is pending. */
	struct job job;
	struct leds_task task;
};

static void run_task(struct job *job)
{
	struct lights *lights = CONTAINER_OF(job, struct lights, job);

	leds_run(lights->parent, &lights->task);
}

static const char *cure_for(int error)
{
	if (error == EROFS)
		return init_is_systemd() ? "; give tactd's unit \"ReadWritePaths=/sys/devices\"" :
					   "; mount /sys writable";
	return "; install tact's udev rule 70-tact-pads.rules, add this user to the group \"input\", "
	       "and plug the pad in again";
}

/* Only a lack of permission is warned of. Other errors come from a pad that is being unplugged. */
static void judge_outcome(struct lights *lights)
{
	struct problems *problems = lights->registry->problems;
	int error = lights->task.error;

	if (error != EACCES && error != EPERM && error != EROFS) {
		if (lights->task.sets_player && lights->task.sets_colour)
			problems_clear(problems, lights->subject);
	} else if (clock_now_us() < lights->grace_end_us) {
		loop_timer_set(&lights->retry_timer, lights->grace_end_us + US_PER_MS);
	} else {
		problems_set(problems, lights->subject, "cannot set the lights of \"%s\": %s%s",
			     lights->device->info.public.name,
			     error == EROFS ? "/sys is read-only" : "permission denied",
			     cure_for(error));
	}
}

static void on_done(struct job *job);

/* One job at a time, so that a game that sets a colour in every frame cannot outrun the link. */
static void start_if_due(struct lights *lights)
{
	if (!lights->is_due || job_is_pending(&lights->job))
		return;
	lights->task = lights->wanted;
	lights->is_due = lights->wanted.sets_player = lights->wanted.sets_colour = false;
	worker_add(&lights->worker, &lights->job, run_task, on_done);
}

static void on_done(struct job *job)
{
	struct lights *lights = CONTAINER_OF(job, struct lights, job);

	if (!lights->device) {
		free(lights);
		return;
	}
	registry_set_flags(lights->registry, lights->device,
			   TACT_DEVICE_HAS_LIGHT | TACT_DEVICE_HAS_PLAYER_LIGHTS,
			   lights->task.flags);
	judge_outcome(lights);
	start_if_due(lights);
}

void lights_refresh(struct lights *lights)
{
	if (!lights)
		return;
	lights->wanted.sets_player = lights->wanted.sets_colour = lights->is_known;
	lights->is_due = true;
	start_if_due(lights);
}

void lights_set(struct lights *lights, uint32_t player, uint32_t colour)
{
	if (!lights)
		return;
	lights->wanted.sets_player |= !lights->is_known || player != lights->wanted.player;
	lights->wanted.sets_colour = lights->is_known = lights->is_due = true;
	lights->wanted.player = player;
	lights->wanted.colour = colour;
	start_if_due(lights);
}

static void on_retry_due(struct loop_timer *timer)
{
	lights_refresh(CONTAINER_OF(timer, struct lights, retry_timer));
}

struct lights *lights_create(const struct node_identity *identity, struct device_registry *registry,
			     struct device_entry *device, struct loop *loop,
			     struct worker_pool *pool)
{
	struct lights *lights = calloc(1, sizeof(*lights));

	if (!lights || loop_timer_init(&lights->retry_timer, loop, on_retry_due) < 0) {
		free(lights);
		return NULL;
	}
	lights->registry = registry;
	lights->device = device;
	lights->grace_end_us = clock_now_us() + GRACE_US;
	memcpy(lights->parent, identity->parent, sizeof(lights->parent));
	snprintf(lights->subject, sizeof(lights->subject), "lights:%s", identity->path);
	worker_init(&lights->worker, pool);
	lights_refresh(lights);
	return lights;
}

void lights_destroy(struct lights *lights)
{
	if (!lights)
		return;
	problems_clear(lights->registry->problems, lights->subject);
	loop_timer_finish(&lights->retry_timer);
	lights->device = NULL;
	if (!job_is_pending(&lights->job))
		free(lights);
}
