#include "daemon/devices/meters.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

#include "common/file.h"
#include "daemon/base/files.h"
#include "daemon/base/log.h"
#include "daemon/config/keys.h"

#define METERS_VERSION 1

/* ---- The totals, and their file as docs/operator/monitoring.md describes it ---- */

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

/*
 * When memory runs out json-c leaves members out and says nothing, which here would lose takings. So
 * the text is printed, all of it or none. A name needs no escapes.
 */
static char *encode(const void *state)
{
	const struct meter_totals *totals = state;
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	fprintf(out, "{\n  \"version\": %d,\n  \"meters\": {", METERS_VERSION);
	for (size_t i = 0; i < totals->count; i++) {
		const struct meter *meter = &totals->list[i];

		fprintf(out, "%s\n    \"%s\": {\"total\": %lld, \"virtual\": %lld", i ? "," : "",
			meter->name, (long long)meter->total, (long long)meter->virtual_total);
		if (meter->overflows)
			fprintf(out, ", \"overflows\": %lld", (long long)meter->overflows);
		fputc('}', out);
	}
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
	meter->overflows = MAX(get_count(entry, "overflows"), 0);
	return 0;
}

static int decode(void *state, json_object *root, UNUSED uint32_t version, char *cause, size_t size)
{
	struct meter_totals *totals = state;
	json_object *all = json_object_object_get(root, "meters");
	struct json_object_iter entry;

	if (!json_object_is_type(all, json_type_object)) {
		snprintf(cause, size, "\"meters\" is missing or wrong");
		return -EINVAL;
	}
	json_object_object_foreachC(all, entry) {
		int status = decode_meter(totals, entry.key, entry.val, cause, size);

		if (status < 0) {
			totals->count = 0;
			return status;
		}
	}
	return 0;
}

static int64_t *count_named(struct meter *meter, const char *key)
{
	if (strcmp(key, "total") == 0)
		return &meter->total;
	if (strcmp(key, "virtual") == 0)
		return &meter->virtual_total;
	return strcmp(key, "overflows") == 0 ? &meter->overflows : NULL;
}

/*
 * Raises each count to the highest that the text has for it. A JSON parser keeps only the last of a
 * name that is there twice, and nothing of a file with one slip in it, and both would lose takings.
 */
static void salvage(void *state, const char *text)
{
	char name[METER_NAME_SIZE] = "", key[METER_NAME_SIZE];

	for (; (text = strpbrk(text, "\"}")); text++) {
		int length = 0;

		if (*text == '}')
			*name = '\0';
		if (sscanf(text, "\"%31[-_a-zA-Z0-9]\" : %n", key, &length) < 1 || !length)
			continue;
		for (char *letter = key; *letter; letter++)
			*letter = (char)tolower((unsigned char)*letter);

		const char *value = text + length + (text[length] == '"');
		struct meter *meter = NULL;

		if (*value == '{')
			memcpy(name, key, sizeof(name));
		else if (*name && isdigit((unsigned char)*value) &&
			 count_named(&(struct meter){ 0 }, key))
			meter = meter_totals_find_or_add(state, name);
		if (meter)
			*count_named(meter, key) =
				MAX(*count_named(meter, key), strtoll(value, NULL, 10));
	}
}

const struct store_format meters_format = {
	.version = METERS_VERSION,
	.decode = decode,
	.salvage = salvage,
	.encode = encode,
	.name = "meters",
	.if_set_aside = "the meters go on from the totals that can be read in it",
	.if_left_alone = "the meters may start at 0, and are not saved",
};

/* ---- Counting and saving ---- */

static void on_saved(struct store *store)
{
	struct meters *meters = CONTAINER_OF(store, struct meters, store);

	meters->has_unsaved = false;
	if (resume_unsaved_meters(meters->resume))
		resume_set_unsaved_meters(meters->resume, NULL);
}

/* A disk can take a second to sync, and a kill in that time must not lose the count. */
static void save(struct meters *meters)
{
	AUTO_FREE char *text = meters->store.path ? encode(&meters->totals) : NULL;

	meters->has_unsaved = true;
	if (text)
		resume_set_unsaved_meters(meters->resume, text);
	store_save(&meters->store);
}

int meters_init(struct meters *meters, struct resume *resume, struct problems *problems,
		struct loop *loop, struct worker_pool *pool)
{
	*meters = (struct meters){
		.store = { &meters_format, &meters->totals, problems,
			   file_state_path("meters.json"), on_saved },
		.resume = resume,
	};

	int status = store_init(&meters->store, loop, pool);
	const char *unsaved = resume_unsaved_meters(resume);

	if (status >= 0 && unsaved) {
		salvage(&meters->totals, unsaved);
		save(meters);
	}
	return status;
}

void meters_finish(struct meters *meters)
{
	store_finish(&meters->store);
	for (size_t i = 0; meters->has_unsaved && i < meters->totals.count; i++)
		log_warning(
			"the meter \"%s\" is at %lld, and %lld virtual, which is not on the disk",
			meters->totals.list[i].name, (long long)meters->totals.list[i].total,
			(long long)meters->totals.list[i].virtual_total);
	if (meters->is_locked)
		close(meters->lock_fd);
	free(meters->totals.list);
}

/* Two daemons would write over each other's totals. If the lock cannot be made, nor can the file. */
static void lock_file(struct meters *meters)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s.lock", meters->store.path);
	if (access(path, F_OK) < 0)
		file_write_atomic(path, "", 0, 0600);
	meters->lock_fd = open(path, O_RDONLY | O_CLOEXEC);
	meters->is_locked = meters->lock_fd >= 0;
	if (!meters->is_locked)
		return;
	if (flock(meters->lock_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
		/* Another daemon may have counted since this one started. */
		AUTO_FREE char *text = file_read_text(meters->store.path, 1, NULL, 0);

		if (text)
			salvage(&meters->totals, text);
		return;
	}
	problems_set(
		meters->store.problems, "meters file",
		"%s belongs to another tactd that is running, so this one's meters are not saved; give it a STATE_DIRECTORY of its own",
		meters->store.path);
	store_leave_alone(&meters->store);
}

void meters_configure(struct meters *meters, const struct settings *settings)
{
	for (size_t i = 0; i < settings->section_count; i++)
		if (settings->sections[i].meters.count && meters->store.path &&
		    !meters->is_locked && !store_is_saving(&meters->store))
			lock_file(meters);
	/* What was salvaged from a damaged file must be on the disk again before the next start. */
	if (meters->totals.count && meters->store.path && !meters->is_configured &&
	    access(meters->store.path, F_OK) < 0)
		save(meters);
	meters->is_configured = true;
	for (size_t i = 0; i < settings->section_count; i++)
		for (size_t j = 0; j < settings->sections[i].meters.count; j++)
			meter_totals_find_or_add(&meters->totals,
						 settings->sections[i].meters.items[j].name);
	if (meters->totals.count && !meters->store.path &&
	    !problems_find(meters->store.problems, "meters file"))
		problems_set(
			meters->store.problems, "meters file",
			"the meters are not saved: none of STATE_DIRECTORY, XDG_STATE_HOME and HOME is set");
}

void meters_count(struct meters *meters, const char *name, bool is_virtual)
{
	struct meter *meter = meter_totals_find_or_add(&meters->totals, name);

	if (!meter)
		return;

	int64_t *total = is_virtual ? &meter->virtual_total : &meter->total;

	*total += *total < INT64_MAX;
	save(meters);
}

void meters_note_overflow(struct meters *meters, const char *name)
{
	struct meter *meter = meter_totals_find_or_add(&meters->totals, name);

	if (!meter)
		return;
	meter->overflows += meter->overflows < INT64_MAX;
	log_warning(
		"the meter \"%s\" may be short: the kernel dropped events of its device at a total of %lld",
		name, (long long)meter->total);
	save(meters);
}
