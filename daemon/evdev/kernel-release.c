#include "daemon/evdev/kernel-release.h"

#include "common/clock.h"
#include "daemon/evdev/node.h"

#define UNPLUG_WAIT_US (500 * US_PER_MS)

static void pass_on(struct kernel_release *release)
{
	const struct event *events = NULL;
	size_t count = queue_take(&release->held, &events);

	for (size_t i = 0; i < count; i++)
		queue_push(release->output.queue, &events[i], release->output.latest_us);
	release->output.queue->broken |= release->held.broken;
	release->holding = false;
	loop_timer_set(&release->timer, NEVER);
}

static void on_still_plugged(struct loop_timer *timer)
{
	pass_on(CONTAINER_OF(timer, struct kernel_release, timer));
}

int kernel_release_init(struct kernel_release *release, sd_event *loop)
{
	*release = (struct kernel_release){ .suspect_from_us = NEVER };
	return loop_timer_init(&release->timer, loop, on_still_plugged);
}

void kernel_release_finish(struct kernel_release *release)
{
	loop_timer_finish(&release->timer);
	queue_finish(&release->held);
}

void kernel_release_set_output(struct kernel_release *release, struct report output)
{
	release->output = output;
}

/* The kernel ends a report that it made up itself with the value 1. That includes key repeats. */
void kernel_release_observe(struct kernel_release *release, const struct input_event *event)
{
	if (event->type == EV_KEY && event->value == 0) {
		release->has_release = true;
	} else if (event->type != EV_SYN) {
		release->has_other |= event->type != EV_MSC;
	} else if (event->code == SYN_REPORT) {
		bool is_suspect = event->value == 1 && release->has_release && !release->has_other;

		if (is_suspect && !release->follows_suspect)
			release->suspect_from_us = input_event_time_us(event);
		if (is_suspect)
			release->suspect_until_us = input_event_time_us(event);
		release->follows_suspect = is_suspect;
		release->has_release = release->has_other = false;
	}
}

struct report kernel_release_begin_report(struct kernel_release *release, uint64_t time_us)
{
	struct report report = release->output;

	report.time_us = time_us;
	if (time_us >= release->suspect_from_us && time_us <= release->suspect_until_us) {
		report.queue = &release->held;
		report.latest_us = &release->held_latest_us;
		release->holding = true;
		loop_timer_set(&release->timer, clock_now_us() + UNPLUG_WAIT_US);
	} else if (release->holding) {
		pass_on(release);
	}
	return report;
}
