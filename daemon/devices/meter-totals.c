#include "daemon/devices/meter-totals.h"

#include <errno.h>
#include <stdio.h>

#include "common/json-put.h"
#include "common/util.h"

static struct meter *find(const struct meter_totals *totals, const char *name)
{
	for (size_t i = 0; i < totals->count; i++)
		if (strcmp(totals->list[i].name, name) == 0)
			return &totals->list[i];
	return NULL;
}

struct meter *meter_totals_find_or_add(struct meter_totals *totals, const char *name)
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
