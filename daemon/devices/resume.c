#include "daemon/devices/resume.h"

#include <errno.h>
#include <stdio.h>
#include <systemd/sd-id128.h>
#include <tact.h>

#include "common/json-put.h"
#include "daemon/base/files.h"
#include "daemon/base/log.h"

#define RESUME_VERSION 1
#define MAX_REPORTED ((size_t)2 * TACT_MAX_DEVICES)

static char *encode(struct saved_file *file)
{
	const char *text = json_object_to_json_string_ext(
		CONTAINER_OF(file, struct resume, file)->root, JSON_C_TO_STRING_NOSLASHESCAPE);

	return text ? strdup(text) : NULL;
}

/* The state is a convenience, so a place that cannot be written is given up without a warning. */
static void on_written(struct saved_file *file, int status)
{
	if (status == 0)
		return;
	log_debug("%s: %s; the locks will not outlast a restart", file->path, strerror(-status));
	saved_file_freeze(file);
}

static json_object *member(const struct resume *resume, const char *key, json_type type)
{
	json_object *value = json_object_object_get(resume->root, key);

	return json_object_is_type(value, type) ? value : NULL;
}

static bool is_usable(const struct resume *resume, const char *boot)
{
	const char *its_boot = json_object_get_string(member(resume, "boot", json_type_string));

	return json_object_get_int(member(resume, "version", json_type_int)) == RESUME_VERSION &&
	       its_boot && strcmp(its_boot, boot) == 0 &&
	       member(resume, "locks", json_type_object) &&
	       member(resume, "reported", json_type_array);
}

int resume_init(struct resume *resume, const char *path, sd_event *loop, struct worker_pool *pool)
{
	char *text = file_read_text(path, 1, NULL, 0), boot[SD_ID128_STRING_MAX];
	sd_id128_t id = SD_ID128_NULL;

	*resume = (struct resume){
		.file = { .path = strdup(path), .encode = encode, .written = on_written },
		.root = text ? json_tokener_parse(text) : NULL,
	};
	free(text);
	sd_id128_get_boot(&id);
	if (!is_usable(resume, sd_id128_to_string(id, boot))) {
		json_object_put(resume->root);
		resume->root = json_object_new_object();
		json_put_whole(resume->root, "version", RESUME_VERSION);
		json_put_text(resume->root, "boot", boot);
		json_put_value(resume->root, "locks", json_object_new_object());
		json_put_value(resume->root, "reported", json_object_new_array());
	}
	return is_usable(resume, boot) ? saved_file_init(&resume->file, loop, pool) : -ENOMEM;
}

void resume_freeze(struct resume *resume)
{
	saved_file_freeze(&resume->file);
}

void resume_finish(struct resume *resume)
{
	saved_file_finish(&resume->file);
	json_object_put(resume->root);
}

uint32_t resume_locks(const struct resume *resume, const char *layout, uint32_t initial)
{
	json_object *locks =
		json_object_object_get(member(resume, "locks", json_type_object), layout);

	return locks ? (uint32_t)json_object_get_int(locks) &
			       (TACT_MOD_CAPS_LOCK | TACT_MOD_NUM_LOCK) :
		       initial;
}

void resume_set_locks(struct resume *resume, const char *layout, uint32_t initial, uint32_t locks)
{
	json_object *all = member(resume, "locks", json_type_object);

	if (locks == resume_locks(resume, layout, initial))
		return;
	if (locks == initial)
		json_object_object_del(all, layout);
	else
		json_put_whole(all, layout, locks);
	saved_file_update(&resume->file);
}

bool resume_has_reported(const struct resume *resume, uint64_t input_number)
{
	json_object *list = member(resume, "reported", json_type_array);

	for (size_t i = 0; i < json_object_array_length(list); i++)
		if (json_object_get_uint64(json_object_array_get_idx(list, i)) == input_number)
			return true;
	return false;
}

void resume_set_reported(struct resume *resume, uint64_t input_number)
{
	json_object *list = member(resume, "reported", json_type_array);

	if (resume_has_reported(resume, input_number))
		return;
	if (json_object_array_length(list) >= MAX_REPORTED)
		json_object_array_del_idx(list, 0, 1);
	json_append(list, json_object_new_uint64(input_number));
	saved_file_update(&resume->file);
}
