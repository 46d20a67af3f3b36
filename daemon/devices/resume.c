#include "daemon/devices/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <tact.h>

#include "common/file.h"
#include "common/json-put.h"

#define RESUME_VERSION 1
#define MAX_REPORTED ((size_t)2 * TACT_MAX_DEVICES)

static json_object *member_of(json_object *root, const char *key, json_type type)
{
	json_object *value = json_object_object_get(root, key);

	return json_object_is_type(value, type) ? value : NULL;
}

static bool is_usable(json_object *root, const char *boot)
{
	const char *its_boot = json_object_get_string(member_of(root, "boot", json_type_string));

	return its_boot && strcmp(its_boot, boot) == 0 &&
	       member_of(root, "locks", json_type_object) &&
	       member_of(root, "reported", json_type_array);
}

static int decode(void *state, json_object *root, UNUSED uint32_t version, char *cause, size_t size)
{
	struct resume *resume = state;

	if (!is_usable(root, resume->boot)) {
		snprintf(cause, size, "it is of another boot, or damaged");
		return -EINVAL;
	}
	resume->root = json_object_get(root);
	return 0;
}

static char *encode(const void *state)
{
	const struct resume *resume = state;
	const char *text =
		json_object_to_json_string_ext(resume->root, JSON_C_TO_STRING_NOSLASHESCAPE);

	return text ? strdup(text) : NULL;
}

static const struct store_format resume_format = {
	.version = RESUME_VERSION,
	.decode = decode,
	.encode = encode,
	.lasts_one_boot = true,
};

static json_object *create_root(const char *boot)
{
	json_object *root = json_object_new_object();

	json_put_whole(root, "version", RESUME_VERSION);
	json_put_text(root, "boot", boot);
	json_put_value(root, "locks", json_object_new_object());
	json_put_value(root, "reported", json_object_new_array());
	return root;
}

/* All zeros if /proc is not mounted. */
static void read_boot_id(struct resume *resume)
{
	CLEANUP(close_file) int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
	char text[64];
	ssize_t size = fd < 0 ? 0 : read(fd, text, sizeof(text));
	size_t digits = 0;

	memset(resume->boot, '0', sizeof(resume->boot) - 1);
	for (ssize_t i = 0; i < size && digits < sizeof(resume->boot) - 1; i++)
		if (text[i] != '-')
			resume->boot[digits++] = text[i];
}

int resume_init(struct resume *resume, const char *path, struct loop *loop,
		struct worker_pool *pool)
{
	*resume = (struct resume){ .store = { &resume_format, resume, .path = strdup(path) } };
	read_boot_id(resume);

	int status = store_init(&resume->store, loop, pool);

	if (!resume->root)
		resume->root = create_root(resume->boot);
	return is_usable(resume->root, resume->boot) ? status : -ENOMEM;
}

void resume_freeze(struct resume *resume)
{
	store_freeze(&resume->store);
}

void resume_finish(struct resume *resume)
{
	store_finish(&resume->store);
	json_object_put(resume->root);
}

uint32_t resume_locks(const struct resume *resume, const char *layout, uint32_t initial)
{
	json_object *locks =
		json_object_object_get(member_of(resume->root, "locks", json_type_object), layout);

	return locks ? (uint32_t)json_object_get_int(locks) &
			       (TACT_MOD_CAPS_LOCK | TACT_MOD_NUM_LOCK) :
		       initial;
}

void resume_set_locks(struct resume *resume, const char *layout, uint32_t initial, uint32_t locks)
{
	json_object *all = member_of(resume->root, "locks", json_type_object);

	if (locks == resume_locks(resume, layout, initial))
		return;
	if (locks == initial)
		json_object_object_del(all, layout);
	else
		json_put_whole(all, layout, locks);
	store_save(&resume->store);
}

bool resume_has_reported(const struct resume *resume, uint64_t input_number)
{
	json_object *list = member_of(resume->root, "reported", json_type_array);

	for (size_t i = 0; i < json_object_array_length(list); i++)
		if (json_object_get_uint64(json_object_array_get_idx(list, i)) == input_number)
			return true;
	return false;
}

void resume_set_reported(struct resume *resume, uint64_t input_number)
{
	json_object *list = member_of(resume->root, "reported", json_type_array);

	if (resume_has_reported(resume, input_number))
		return;
	if (json_object_array_length(list) >= MAX_REPORTED)
		json_object_array_del_idx(list, 0, 1);
	json_append(list, json_object_new_uint64(input_number));
	store_save(&resume->store);
}

json_object *resume_pins(const struct resume *resume)
{
	return member_of(resume->root, "pins", json_type_array);
}

/* A launcher may not update again for hours, so a daemon that dies now must have saved its pin. */
bool resume_set_pins(struct resume *resume, json_object *pins)
{
	json_object *old = resume_pins(resume);

	if (old ? json_object_equal(old, pins) : json_object_array_length(pins) == 0) {
		json_object_put(pins);
		return true;
	}
	return json_put_value(resume->root, "pins", pins) && store_save_at_once(&resume->store);
}

static uint64_t whole_of(const struct resume *resume, const char *key)
{
	return json_object_get_uint64(member_of(resume->root, key, json_type_int));
}

struct last_clients resume_last_clients(const struct resume *resume)
{
	return (struct last_clients){
		.holder_pid = (int32_t)whole_of(resume, "holder_pid"),
		.holder_start_ticks = whole_of(resume, "holder_start"),
		.reserver_count = (size_t)whole_of(resume, "reservers"),
	};
}

void resume_set_last_clients(struct resume *resume, struct last_clients last)
{
	json_put_whole(resume->root, "holder_pid", last.holder_pid);
	json_put_whole(resume->root, "holder_start", (int64_t)last.holder_start_ticks);
	json_put_whole(resume->root, "reservers", (int64_t)last.reserver_count);
	store_save_at_once(&resume->store);
}

const char *resume_unsaved_meters(const struct resume *resume)
{
	return json_object_get_string(member_of(resume->root, "meters", json_type_string));
}

void resume_set_unsaved_meters(struct resume *resume, const char *text)
{
	if (text)
		json_put_text(resume->root, "meters", text);
	else
		json_object_object_del(resume->root, "meters");
	store_save_at_once(&resume->store);
}
