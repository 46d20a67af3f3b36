#include "daemon/base/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "common/clock.h"
#include "common/file.h"
#include "daemon/base/files.h"
#include "daemon/base/log.h"

#define MAX_FILE_MIB 1
#define RETRY_US (2 * US_PER_S)

/* ---- Loading ---- */

int store_decode(const struct store_format *format, void *state, const char *text, char *cause,
		 size_t size)
{
	enum json_tokener_error error = json_tokener_success;
	json_object *root = json_tokener_parse_verbose(text, &error);
	json_object *member = json_object_object_get(root, "version");
	int version = json_object_is_type(member, json_type_int) ? json_object_get_int(member) : 0;
	int status = -EINVAL;

	if (error != json_tokener_success) {
		snprintf(cause, size, "not JSON: %s", json_tokener_error_desc(error));
	} else if (version < 1) {
		snprintf(cause, size, "\"version\" is missing or wrong");
	} else if ((uint32_t)version > format->version) {
		snprintf(cause, size, "version %d is newer than this tactd", version);
		status = -EPROTONOSUPPORT;
	} else {
		status = format->decode(state, root, (uint32_t)version, cause, size);
	}
	json_object_put(root);
	if (format->salvage && (status == 0 || status == -EINVAL))
		format->salvage(state, text);
	return status;
}

/* Zero, or a negative errno with the file and the cause in "error". -EINVAL is a damaged file. */
static int read_file(struct store *store, char *error, size_t size)
{
	AUTO_FREE char *text = file_read_text(store->path, MAX_FILE_MIB, error, size);
	char cause[128] = "";

	if (!text && (errno == ENOENT || errno == ENOTDIR))
		return 0;
	if (!text)
		return errno == EFBIG || errno == EILSEQ ? -EINVAL : -errno;

	int status = store_decode(store->format, store->state, text, cause, sizeof(cause));

	snprintf(error, size, "%s: %s", store->path, cause);
	return status;
}

void store_leave_alone(struct store *store)
{
	free(store->path);
	store->path = NULL;
}

static void handle_bad_file(struct store *store, const char *error, bool is_damaged)
{
	const struct store_format *format = store->format;
	AUTO_FREE char *aside = NULL;
	int status = is_damaged ? file_set_aside(store->path, &aside) : 0;
	char subject[48];

	snprintf(subject, sizeof(subject), "%s file", format->name);
	if (aside) {
		problems_set(store->problems, subject, "%s; it is now %s, and %s", error, aside,
			     format->if_set_aside);
		return;
	}
	if (is_damaged)
		problems_set(store->problems, subject, "%s; it cannot be set aside (%s), so %s",
			     error, strerror(-status), format->if_left_alone);
	else
		problems_set(store->problems, subject, "%s; it is left as it is, so %s", error,
			     format->if_left_alone);
	store_leave_alone(store);
}

static void load(struct store *store)
{
	char error[300];
	int status = read_file(store, error, sizeof(error));

	if (status == 0)
		return;
	if (!store->format->lasts_one_boot) {
		handle_bad_file(store, error, status == -EINVAL);
		return;
	}
	log_debug("%s; nothing is resumed from it", error);
	if (status != -EINVAL)
		store_leave_alone(store);
}

/* ---- Saving ---- */

/* Unlike file_write_atomic(), it waits for no disk and no lock. One daemon alone writes the file. */
static int replace_without_sync(const char *path, const char *text)
{
	char temporary[PATH_MAX];

	if (snprintf(temporary, sizeof(temporary), "%s.new", path) >= PATH_MAX)
		return -ENAMETOOLONG;
	unlink(temporary);

	CLEANUP(close_file) int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	ssize_t written = fd < 0 ? -1 : write(fd, text, strlen(text));

	if (written >= 0 && (size_t)written < strlen(text))
		return -ENOSPC;
	return written < 0 || rename(temporary, path) < 0 ? -errno : 0;
}

static void write_file(struct job *job)
{
	struct store *store = CONTAINER_OF(job, struct store, job);

	if (!store->text)
		store->status = -ENOMEM;
	else if (store->format->lasts_one_boot)
		store->status = replace_without_sync(store->path, store->text);
	else
		store->status =
			file_write_atomic(store->path, store->text, strlen(store->text), 0600);
}

static void tell_outcome(const struct store *store)
{
	const char *name = store->format->name;
	char subject[48];

	snprintf(subject, sizeof(subject), "saving %s", name);
	if (store->status < 0)
		problems_set(store->problems, subject,
			     "%s: cannot save the %s: %s; tactd keeps trying", store->path, name,
			     strerror(-store->status));
	else
		problems_clear(store->problems, subject);
}

/* A file that lasts one boot is retried only at the next change, so an idle daemon sleeps. */
static void on_written(struct job *job)
{
	struct store *store = CONTAINER_OF(job, struct store, job);

	free(store->text);
	if (!store->format->lasts_one_boot)
		tell_outcome(store);
	else if (store->status < 0)
		log_debug("%s: cannot write it: %s", store->path, strerror(-store->status));

	if (store->outdated) {
		store_retry(store);
	} else if (store->status < 0 && !store->format->lasts_one_boot) {
		store->outdated = true;
		loop_timer_set(&store->retry_timer, clock_now_us() + RETRY_US);
	} else if (store->status == 0 && store->saved) {
		store->saved(store);
	}
}

/* One write at a time, so that a state that changes in a loop cannot pile them up. */
static bool begin_write(struct store *store)
{
	if (!store->outdated || !store->path || store->frozen || store_is_saving(store))
		return false;
	store->outdated = false;
	store->text = store->format->encode(store->state);
	return true;
}

void store_retry(struct store *store)
{
	if (begin_write(store))
		worker_add(&store->worker, &store->job, write_file, on_written);
}

void store_save(struct store *store)
{
	store->outdated = true;
	store_retry(store);
}

bool store_save_at_once(struct store *store)
{
	store->outdated = true;
	if (!begin_write(store))
		return store->path;
	write_file(&store->job);
	on_written(&store->job);
	return store->status == 0;
}

void store_freeze(struct store *store)
{
	store->frozen = true;
}

static void on_retry_due(struct loop_timer *timer)
{
	store_retry(CONTAINER_OF(timer, struct store, retry_timer));
}

int store_init(struct store *store, struct loop *loop, struct worker_pool *pool)
{
	if (store->path)
		load(store);
	worker_init(&store->worker, pool);
	return loop_timer_init(&store->retry_timer, loop, on_retry_due);
}

void store_finish(struct store *store)
{
	if (store->retry_timer.source) {
		store_retry(store);
		worker_pool_drain(store->worker.pool);
	}
	loop_timer_finish(&store->retry_timer);
	free(store->path);
}
