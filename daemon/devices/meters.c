#include "daemon/devices/meters.h"

#include <errno.h>

#include "common/file.h"
#include "common/util.h"
#include "daemon/base/files.h"

#define MAX_FILE_MIB 1

static char *encode(struct saved_file *file)
{
	return meter_totals_encode(&CONTAINER_OF(file, struct meters, file)->totals);
}

/* The file has takings in it, so one that cannot be read is never written over. */
static void handle_fault(struct meters *meters, const char *cause, bool is_damaged)
{
	AUTO_FREE char *aside = NULL;

	meters->totals.count = 0;
	if (is_damaged && file_set_aside(meters->file.path, &aside) == 0) {
		problems_set(meters->problems, "meters file",
			     "%s; it is now %s, and the meters start at 0", cause, aside);
		return;
	}
	problems_set(meters->problems, "meters file",
		     "%s; it is left as it is, so the meters start at 0 and are not saved", cause);
	free(meters->file.path);
	meters->file.path = NULL;
}

static void read_file(struct meters *meters)
{
	char cause[300], fault[128];
	AUTO_FREE char *text =
		file_read_text(meters->file.path, MAX_FILE_MIB, cause, sizeof(cause));

	if (!text) {
		if (errno != ENOENT && errno != ENOTDIR)
			handle_fault(meters, cause, errno == EFBIG || errno == EILSEQ);
		return;
	}

	int status = meter_totals_decode(&meters->totals, text, fault, sizeof(fault));

	if (status == 0)
		return;
	snprintf(cause, sizeof(cause), "%s: %s", meters->file.path, fault);
	handle_fault(meters, cause, status == -EINVAL);
}

static void on_written(struct saved_file *file, int status)
{
	struct problems *problems = CONTAINER_OF(file, struct meters, file)->problems;

	if (status < 0)
		problems_set(problems, "saving meters",
			     "%s: cannot save the meters: %s; tactd keeps trying", file->path,
			     strerror(-status));
	else
		problems_clear(problems, "saving meters");
}

int meters_init(struct meters *meters, struct problems *problems, sd_event *loop,
		struct worker_pool *pool)
{
	*meters = (struct meters){
		.problems = problems,
		.file = { .path = file_state_path("meters.json"),
			  .encode = encode,
			  .written = on_written },
	};
	if (meters->file.path)
		read_file(meters);
	return saved_file_init(&meters->file, loop, pool);
}

void meters_finish(struct meters *meters)
{
	saved_file_finish(&meters->file);
	free(meters->totals.list);
}

void meters_configure(struct meters *meters, const struct settings *settings)
{
	for (size_t i = 0; i < settings->section_count; i++)
		for (size_t j = 0; j < settings->sections[i].meters.count; j++)
			meter_totals_find_or_add(&meters->totals,
						 settings->sections[i].meters.items[j].name);
	if (meters->totals.count && !meters->file.path &&
	    !problems_find(meters->problems, "meters file"))
		problems_set(
			meters->problems, "meters file",
			"the meters are not saved: none of STATE_DIRECTORY, XDG_STATE_HOME and HOME is set");
}

void meters_count(struct meters *meters, const char *name, bool is_virtual)
{
	struct meter *meter = meter_totals_find_or_add(&meters->totals, name);

	if (!meter)
		return;

	int64_t *total = is_virtual ? &meter->virtual_total : &meter->total;

	*total += *total < INT64_MAX;
	saved_file_update(&meters->file);
}

bool meters_are_saved(const struct meters *meters)
{
	return !job_is_pending(&meters->file.job) && !meters->file.outdated;
}
