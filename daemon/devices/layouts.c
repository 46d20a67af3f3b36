/* The layouts in use, each compiled once and numbered for the engine. */
#include <errno.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/devices/state.h"
#include "engine/layout.h"

static bool same_names(const struct layout_names *a, const struct layout_names *b)
{
	return strcmp(a->layout, b->layout) == 0 && strcmp(a->variant, b->variant) == 0 &&
	       strcmp(a->options, b->options) == 0 && strcmp(a->model, b->model) == 0 &&
	       strcmp(a->locale, b->locale) == 0;
}

static uint32_t initial_locks(const struct devices *devices)
{
	return devices->settings->numlock ? TACT_MOD_NUM_LOCK : 0;
}

/* A table is the largest thing that the daemon holds, so layouts of one locale share theirs. */
static void load_compose(struct devices *devices, struct layout *layout)
{
	const char *file = getenv("XCOMPOSEFILE");
	char cause[400];

	for (size_t i = 0; i < MAX_LAYOUTS; i++) {
		const struct layout *other = &devices->layouts[i];

		if (other->compose && strcmp(other->names.locale, layout->names.locale) == 0) {
			layout->compose = xkb_compose_table_ref(other->compose);
			return;
		}
	}
	if (layout_load_compose(layout, cause, sizeof(cause)) < 0)
		problems_set(&devices->problems, "compose", "%s", cause);
	else if (file && access(file, R_OK) < 0)
		problems_set(&devices->problems, "compose",
			     "XCOMPOSEFILE=%s: %s; using the locale's Compose table instead", file,
			     strerror(errno));
	else
		problems_clear(&devices->problems, "compose");
}

static int load(struct devices *devices, uint32_t number, const struct layout_names *names,
		char *error, size_t size)
{
	struct layout layout = { .names = *names, .locks = initial_locks(devices) };
	int status = layout_load_keymap(&layout, NULL, error, size);

	if (status < 0)
		return status;
	load_compose(devices, &layout);
	layout_finish(&devices->layouts[number]);
	devices->layouts[number] = layout;
	queue_push_layout(&devices->queue, number, &layout);
	return 0;
}

int layouts_set_default(struct devices *devices)
{
	const struct layout_names *names = &devices->settings->defaults.layout;
	const struct layout *current = &devices->layouts[0];
	struct layout_names system = settings_system_layout(), plain = { .layout = "us" };
	char cause[400], unused[1];

	if (current->keymap && same_names(names, &devices->wanted_layout) &&
	    current->locks == initial_locks(devices))
		return 0;
	devices->wanted_layout = *names;

	int status = load(devices, 0, names, cause, sizeof(cause));

	if (status == 0) {
		problems_clear(&devices->problems, "layout");
		return 0;
	}
	memcpy(plain.locale, names->locale, sizeof(plain.locale));
	if (devices->settings->layout_required ||
	    (load(devices, 0, &system, unused, sizeof(unused)) < 0 &&
	     load(devices, 0, &plain, unused, sizeof(unused)) < 0)) {
		log_error("%s", cause);
		return status;
	}
	problems_set(&devices->problems, "layout", "%s; typing in \"%s\" instead", cause,
		     current->names.layout);
	return 0;
}

static bool is_used(const struct devices *devices, uint32_t number)
{
	for (size_t i = 0; i < devices->count; i++)
		if (devices->list[i]->info.layout == number)
			return true;
	return false;
}

uint32_t layouts_find(struct devices *devices, const struct layout_names *names)
{
	char cause[400];

	if (same_names(names, &devices->wanted_layout))
		return 0;
	for (uint32_t number = 0; number < MAX_LAYOUTS; number++)
		if (devices->layouts[number].keymap &&
		    devices->layouts[number].locks == initial_locks(devices) &&
		    same_names(names, &devices->layouts[number].names))
			return number;

	snprintf(cause, sizeof(cause), "more than %d layouts are in use", MAX_LAYOUTS);
	for (uint32_t number = 1; number < MAX_LAYOUTS; number++) {
		if (is_used(devices, number))
			continue;
		if (load(devices, number, names, cause, sizeof(cause)) == 0)
			return number;
		break;
	}
	problems_set(&devices->problems, "device layout", "%s; its device types in \"%s\" instead",
		     cause, devices->layouts[0].names.layout);
	return 0;
}

void layouts_finish(struct devices *devices)
{
	for (size_t i = 0; i < MAX_LAYOUTS; i++)
		layout_finish(&devices->layouts[i]);
}
