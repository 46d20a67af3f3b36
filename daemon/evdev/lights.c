#include "daemon/evdev/lights.h"

#include <errno.h>

#include "common/clock.h"
#include "daemon/base/loop-timer.h"
#include "daemon/evdev/leds.h"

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

static void run(struct job *job)
{
	struct lights *lights = CONTAINER_OF(job, struct lights, job);

	leds_run(lights->parent, &lights->task);
}

static const char *cure_for(int error)
{
	if (error == EROFS)
		return "; give tactd's unit \"ReadWritePaths=/sys/devices\"";
	return "; install tact's udev rule 70-tact-pads.rules, add this user to the group \"input\", "
	       "and plug the pad in again";
}

/* Other errors come from a pad that is on its way out. */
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
	worker_add(&lights->worker, &lights->job, run, on_done);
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
			     struct device_entry *device, sd_event *loop, struct worker_pool *pool)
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
