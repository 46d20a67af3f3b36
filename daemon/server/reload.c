#include "daemon/server/reload.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/base/realtime.h"
#include "daemon/server/reply.h"

#define REPLY_SIZE sizeof(((struct reply *)NULL)->text)

void reload_init(struct reload *reload, const struct settings_source *source,
		 const struct device_registry *registry, struct worker_pool *pool,
		 void (*adopt)(struct reload *reload, struct configuration *configuration))
{
	*reload = (struct reload){ .source = source, .registry = registry, .adopt = adopt };
	worker_init(&reload->worker, pool);
}

void reload_finish(struct reload *reload)
{
	messages_finish(&reload->faults);
}

static void load(struct job *job)
{
	struct reload *reload = CONTAINER_OF(job, struct reload, job);

	reload->loaded = configuration_load(reload->source, reload->devices, reload->device_count,
					    reload->error, sizeof(reload->error));
}

/* As many of the faults as fit in a reply. */
static void summarize(const struct messages *faults, char text[REPLY_SIZE])
{
	const size_t room = REPLY_SIZE - 50;
	size_t length = 0, count = 0;

	snprintf(text, REPLY_SIZE, "out of memory");
	for (; count < faults->count && length + strlen(faults->list[count]) + 2 < room; count++)
		length += (size_t)snprintf(text + length, REPLY_SIZE - length, "%s%s",
					   count ? "; " : "", faults->list[count]);
	if (count < faults->count)
		snprintf(text + length, REPLY_SIZE - length,
			 "; and more, which \"tactctl doctor\" lists");
}

static void answer(struct reload *reload, bool succeeded)
{
	char text[REPLY_SIZE];

	summarize(&reload->faults, text);
	for (; reload->served > 0; reload->served--) {
		if (succeeded)
			reply_send_answer(reload->waiters[0], -1);
		else
			reply_send_error(reload->waiters[0], EINVAL, text);
		close(reload->waiters[0]);
		array_remove(reload->waiters, &reload->waiter_count, 0, sizeof(*reload->waiters));
	}
}

/* Compiling a keymap leaves much of the heap free, which this gives back to the system. */
static void trim(UNUSED struct job *job)
{
	memory_trim();
}

static void on_trimmed(UNUSED struct job *job)
{
}

static void start(struct reload *reload);

static void on_loaded(struct job *job)
{
	struct reload *reload = CONTAINER_OF(job, struct reload, job);

	free(reload->devices);
	messages_finish(&reload->faults);
	if (reload->loaded)
		configuration_list_faults(reload->loaded, &reload->faults);
	else
		messages_add(&reload->faults, "%s", reload->error);
	for (size_t i = 0; i < reload->faults.count; i++)
		log_warning("keeping the old settings: %s", reload->faults.list[i]);
	if (reload->faults.total)
		configuration_destroy(reload->loaded);
	else
		reload->adopt(reload, reload->loaded);
	answer(reload, !reload->faults.total);

	/* Until the loading thread ends, the blocks in its malloc cache cannot be trimmed. */
	worker_pool_end_spare_threads(reload->worker.pool);
	worker_add(&reload->worker, &reload->trim_job, trim, on_trimmed);
	if (reload->again)
		start(reload);
}

/* The job gets a copy of the devices, to compile the layouts that they will need. */
static void start(struct reload *reload)
{
	reload->devices = calloc(reload->registry->count + 1, sizeof(*reload->devices));
	reload->device_count = 0;
	LIST_FOR_EACH(const struct device_entry, device, &reload->registry->devices, link)
		if (reload->devices)
			reload->devices[reload->device_count++] = registry_subject(device);
	reload->served = reload->waiter_count;
	reload->again = false;
	worker_add(&reload->worker, &reload->job, load, on_loaded);
}

static bool add_waiter(struct reload *reload, int socket)
{
	if (reload->waiter_count == MAX_RELOAD_WAITERS) {
		reply_send_error(
			socket, EBUSY,
			"at most " TEXT_OF(MAX_RELOAD_WAITERS) " reloads can wait at once");
		return false;
	}

	int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);

	if (copy < 0)
		reply_send_error(socket, EMFILE, "the daemon is at its limit on open files");
	else
		reload->waiters[reload->waiter_count++] = copy;
	return copy >= 0;
}

void reload_request(struct reload *reload, int socket)
{
	if (socket >= 0 && !add_waiter(reload, socket))
		return;
	/* The file may have changed since a load that is under way has read it. */
	if (job_is_pending(&reload->job))
		reload->again = true;
	else
		start(reload);
}
