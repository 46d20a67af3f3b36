#include "daemon/evdev/kernel-release.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "common/clock.h"

/* Long enough for an unplug to get from releasing the keys to taking the lock of check_device(). */
#define CHECK_DELAY_US (20 * US_PER_MS)
#define SHORTEST_SUSPEND_US (100 * US_PER_MS)

/* Only the boot clock runs during a suspend. */
static bool has_slept(struct kernel_release *release)
{
	uint64_t before_us = release->slept_us;
	uint64_t boot_us = clock_read_us(CLOCK_BOOTTIME);

	release->slept_us = MAX(before_us, boot_us - MIN(boot_us, clock_now_us()));
	return release->slept_us >= before_us + SHORTEST_SUSPEND_US;
}

static void end_delay(struct kernel_release *release, bool is_inhibited)
{
	const struct event *events = NULL;
	size_t count = queue_take(&release->delayed, &events);

	if (has_slept(release) || is_inhibited)
		release->cancel(release);
	else
		for (size_t i = 0; i < count; i++)
			queue_push(release->output.queue, &events[i], release->output.latest_us);
	release->output.queue->broken |= release->delayed.broken;
	release->is_delaying = release->inhibit_written = false;
	loop_timer_set(&release->timer, NEVER);
}

static char first_byte_of(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char byte = '\0';

	if (fd >= 0) {
		UNUSED ssize_t size = read(fd, &byte, 1);

		close(fd);
	}
	return byte;
}

static const char *inhibited_path(const struct node *node, char path[PATH_MAX])
{
	snprintf(path, PATH_MAX, "%s/device/inhibited", node->syspath);
	return path;
}

static void check_device(struct job *job)
{
	struct kernel_release *release = CONTAINER_OF(job, struct kernel_release, check_job);
	struct pollfd state = { .fd = release->node->fd };
	char path[PATH_MAX];

	/* The kernel locks this list while it unplugs a device, so reading it waits for the outcome. */
	first_byte_of("/proc/bus/input/devices");
	release->is_gone = poll(&state, 1, 0) > 0;
	release->is_inhibited = first_byte_of(inhibited_path(release->node, path)) == '1';
}

static void on_checked(struct job *job)
{
	struct kernel_release *release = CONTAINER_OF(job, struct kernel_release, check_job);
	bool is_finished = !release->timer.source;

	/* With the timer set, something has happened since the check began, and another follows. */
	if (is_finished || release->is_gone || release->timer.time_us != NEVER)
		return;
	if (release->is_delaying)
		end_delay(release, release->is_inhibited || release->inhibit_written);
	else if (release->is_inhibited && libevdev_has_event_type(release->node->evdev, EV_ABS))
		end_delay(release, true); /* no key was down, but a stick may be off centre */
	release->inhibit_written = false;
}

static void check_soon(struct kernel_release *release)
{
	loop_timer_set(&release->timer, clock_now_us() + CHECK_DELAY_US);
}

static void on_check_due(struct loop_timer *timer)
{
	struct kernel_release *release = CONTAINER_OF(timer, struct kernel_release, timer);

	if (job_is_pending(&release->check_job))
		check_soon(release);
	else
		worker_add(release->worker, &release->check_job, check_device, on_checked);
}

static void on_inhibit_written(struct loop_watch *watch)
{
	struct kernel_release *release = CONTAINER_OF(watch, struct kernel_release, inhibit_watch);

	release->inhibit_written = true;
	check_soon(release);
}

int kernel_release_init(struct kernel_release *release, const struct node *node, struct loop *loop,
			struct worker *worker, void (*cancel)(struct kernel_release *release))
{
	char path[PATH_MAX];

	*release = (struct kernel_release){
		.node = node,
		.worker = worker,
		.cancel = cancel,
		.suspect_from_us = NEVER,
	};
	has_slept(release);
	/* Kernels before 5.11 cannot inhibit, and have no such file. */
	loop_watch_file(&release->inhibit_watch, loop, inhibited_path(node, path),
			on_inhibit_written);
	return loop_timer_init(&release->timer, loop, on_check_due);
}

void kernel_release_finish(struct kernel_release *release)
{
	loop_watch_finish(&release->inhibit_watch);
	loop_timer_finish(&release->timer);
	queue_finish(&release->delayed);
}

void kernel_release_set_output(struct kernel_release *release, struct report output)
{
	release->output = output;
}

static bool is_release(const struct input_event *event)
{
	if (event->type == EV_ABS)
		return event->code == ABS_MT_SLOT ||
		       (event->code == ABS_MT_PRESSURE && event->value == 0) ||
		       (event->code == ABS_MT_TRACKING_ID && event->value < 0);
	return event->type == EV_KEY && event->value == 0;
}

/* A keyboard's driver sends a scan code with each key, so its reports are never held back. */
void kernel_release_observe(struct kernel_release *release, const struct input_event *event)
{
	if (is_release(event)) {
		release->has_release = true;
	} else if (event->type != EV_SYN) {
		release->has_other = true;
		/* A suspend from before a press has nothing to do with its release. */
		if (!release->is_delaying &&
		    (event->type == EV_KEY ||
		     (event->type == EV_ABS && event->code == ABS_MT_TRACKING_ID)))
			has_slept(release);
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
		report.queue = &release->delayed;
		report.latest_us = &release->delayed_latest_us;
		release->is_delaying = true;
		check_soon(release);
	} else if (release->is_delaying) {
		end_delay(release, release->inhibit_written);
	}
	return report;
}
