#include "daemon/devices/meters.h"

#include <errno.h>
#include <stdio.h>

#include "common/file.h"
#include "common/json-put.h"
#include "common/util.h"
#include "daemon/base/files.h"
#include "daemon/config/keys.h"

/* ---- The totals, and their file as docs/formats/meters.md describes it ---- */

static struct meter *find(const struct meter_totals *totals, const char *name)
{
	for (size_t i = 0; i < totals->count; i++)
		if (strcmp(totals->list[i].name, name) == 0)
			return &totals->list[i];
	return NULL;
}

/* A new meter starts at 0. NULL if memory runs out. */
static struct meter *meter_totals_find_or_add(struct meter_totals *totals, const char *name)
{
	struct meter *meter = find(totals, name);

	if (meter)
		return meter;

	struct meter *list =
		array_grow(totals->list, totals->count, &totals->capacity, sizeof(*list));

	if (!list)
		return NULL;
	totals->list = list;
	meter = &list[totals->count++];
	*meter = (struct meter){ 0 };
	snprintf(meter->name, sizeof(meter->name), "%s", name);
	return meter;
}

/* A name needs no escapes. */
char *meter_totals_encode(const struct meter_totals *totals)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	fprintf(out, "{\n  \"version\": %d,\n  \"meters\": {", METERS_VERSION);
	for (size_t i = 0; i < totals->count; i++)
		fprintf(out, "%s\n    \"%s\": {\"total\": %lld, \"virtual\": %lld}", i ? "," : "",
			totals->list[i].name, (long long)totals->list[i].total,
			(long long)totals->list[i].virtual_total);
	fputs("\n  }\n}\n", out);

	bool failed = ferror(out);

	if (fclose(out) == 0 && !failed)
		return text;
	free(text);
	return NULL;
}

/* Negative unless it is a whole number. */
static int64_t get_count(json_object *object, const char *key)
{
	json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : -1;
}

/* Returns 0, or else -EINVAL or -ENOMEM with the cause. */
static int decode_meter(struct meter_totals *totals, const char *name, json_object *entry,
			char *cause, size_t size)
{
	bool has_virtual = json_object_object_get_ex(entry, "virtual", NULL);
	int64_t total = get_count(entry, "total");
	int64_t virtual_total = has_virtual ? get_count(entry, "virtual") : 0;

	if (!meter_name_is_valid(name)) {
		snprintf(
			cause, size,
			"a meter's name must be up to %d lower-case letters, digits, \"-\" and \"_\"",
			METER_NAME_SIZE - 1);
		return -EINVAL;
	}
	if (total < 0 || virtual_total < 0) {
		snprintf(cause, size, "the \"%s\" of \"%s\" must be a whole number, 0 or more",
			 total < 0 ? "total" : "virtual", name);
		return -EINVAL;
	}

	struct meter *meter = meter_totals_find_or_add(totals, name);

	if (!meter) {
		snprintf(cause, size, "out of memory");
		return -ENOMEM;
	}
	meter->total = total;
	meter->virtual_total = virtual_total;
	return 0;
}

int meter_totals_decode(struct meter_totals *totals, const char *text, char *cause, size_t size)
{
	enum json_tokener_error error = json_tokener_success;
	json_object *root = json_tokener_parse_verbose(text, &error);
	json_object *all = json_object_object_get(root, "meters");
	int64_t version = get_count(root, "version");
	struct json_object_iter entry;
	int status = -EINVAL;

	if (error != json_tokener_success) {
		snprintf(cause, size, "not JSON: %s", json_tokener_error_desc(error));
	} else if (version > METERS_VERSION) {
		snprintf(cause, size, "its version is newer than this tactd");
		status = -EPROTONOSUPPORT;
	} else if (version < 1 || !json_object_is_type(all, json_type_object)) {
		snprintf(cause, size, "\"%s\" is missing or wrong",
			 version < 1 ? "version" : "meters");
	} else {
		status = 0;
		json_object_object_foreachC(all, entry)
			if (status == 0)
				status = decode_meter(totals, entry.key, entry.val, cause, size);
	}
	json_object_put(root);
	return status;
}

/* ---- Counting and saving ---- */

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
