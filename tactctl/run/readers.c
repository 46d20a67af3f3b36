#include "tactctl/run/readers.h"

#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "tactctl/base/cli.h"

#define INPUT_FOLDER "/dev/input"

/* Long enough for a program that takes one event at a time to ask for the next. */
#define MOMENT_US (5 * US_PER_MS)

/* A program may open a device only to ask for its state, and no read would ever come. */
#define FIRST_READ_US (60 * US_PER_S)

struct news {
	alignas(struct inotify_event) char bytes[4096];
	size_t size, used;
};

static const struct inotify_event *next_event(int watches, struct news *news)
{
	/* A read that leaves room for more has emptied the queue. */
	if (news->used == news->size && (!news->size || news->size > sizeof(news->bytes) / 2)) {
		ssize_t size = read(watches, news->bytes, sizeof(news->bytes));

		news->size = (size_t)MAX(size, 0);
		news->used = 0;
	}
	if (news->used == news->size)
		return NULL;

	const struct inotify_event *event = (struct inotify_event *)(news->bytes + news->used);

	news->used += sizeof(*event) + event->len;
	return event;
}

bool readers_init(struct readers *readers)
{
	list_init(&readers->devices);
	readers->opens = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	readers->reads = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (readers->opens >= 0 && readers->reads >= 0)
		return true;
	cli_fail("cannot watch what the program reads: %m; see \"sysctl fs.inotify\"");
	return false;
}

void readers_finish(struct readers *readers)
{
	if (!readers->devices.next)
		return;
	close(readers->opens);
	close(readers->reads);
}

/* A machine has no such folder before its first device. */
void readers_add(struct readers *readers, struct reading *reading)
{
	inotify_add_watch(readers->opens, INPUT_FOLDER, IN_OPEN | IN_CLOSE);
	list_insert_after(&readers->devices, &reading->link);
}

static void note_all_read(struct reading *reading)
{
	reading->seen = reading->settling = reading->read = reading->written;
}

/*
 * The node itself can be watched only once udev has set its owner. Its own watch for opens is never
 * heeded: it only comes between those of the folder, which inotify would otherwise merge.
 */
static void note_open(struct readers *readers, struct reading *reading, size_t node)
{
	char path[32];

	snprintf(path, sizeof(path), INPUT_FOLDER "/%s", reading->nodes[node].name);
	reading->nodes[node].watch = inotify_add_watch(readers->reads, path, IN_ACCESS);
	inotify_add_watch(readers->opens, path, IN_OPEN | IN_CLOSE);
	reading->is_ignored = false;
	if (reading->open_count++ == 0)
		note_all_read(reading);
}

void readers_follow_opens(struct readers *readers)
{
	struct news news;

	news.size = news.used = 0;
	for (const struct inotify_event *event; (event = next_event(readers->opens, &news));) {
		LIST_FOR_EACH(struct reading, reading, &readers->devices, link) {
			for (size_t i = 0; event->len && i < LENGTH(reading->nodes); i++) {
				if (strcmp(event->name, reading->nodes[i].name) != 0)
					continue;
				if (event->mask & IN_OPEN) {
					note_open(readers, reading, i);
				} else {
					reading->open_count -= reading->open_count > 0;
					reading->has_reader = false;
				}
			}
		}
	}
}

void readers_follow_reads(struct readers *readers, uint64_t now_us)
{
	struct news news;

	news.size = news.used = 0;
	for (const struct inotify_event *event; (event = next_event(readers->reads, &news));) {
		LIST_FOR_EACH(struct reading, reading, &readers->devices, link) {
			if (event->wd != reading->nodes[0].watch &&
			    event->wd != reading->nodes[1].watch)
				continue;
			reading->open_count = MAX(reading->open_count, 1);
			reading->has_reader = true;
			reading->is_ignored = false;
			reading->seen = reading->written;
			reading->seen_us = readers->is_polled ? now_us : reading->written_us;
		}
	}
	readers->is_polled = false;
}

void reading_note_write(struct reading *reading, size_t events, uint64_t now_us)
{
	if (reading->seen == reading->written)
		reading->unread_since_us = now_us;
	reading->written += events;
	reading->written_us = now_us;
}

/* Each read of the same events makes the wait begin anew, and a read of later ones does not. */
uint64_t reading_update(struct reading *reading, uint64_t now_us)
{
	bool is_doubtful = !reading->has_reader && reading->seen < reading->written;
	uint64_t give_up_us = is_doubtful ? reading->unread_since_us + FIRST_READ_US : NEVER;

	reading->is_ignored |= now_us >= give_up_us;
	if (!reading->open_count || reading->is_ignored) {
		note_all_read(reading);
		return NEVER;
	}
	if (reading->settling < reading->seen && now_us >= reading->settling_us + MOMENT_US)
		reading->read = reading->settling;
	if (reading->settling == reading->read || reading->settling == reading->seen) {
		reading->settling = reading->seen;
		reading->settling_us = reading->seen_us;
	}
	if (now_us >= reading->settling_us + MOMENT_US)
		reading->read = reading->settling;
	return reading->read < reading->settling ? reading->settling_us + MOMENT_US : give_up_us;
}
