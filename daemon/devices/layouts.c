#include "daemon/devices/layouts.h"

#include <assert.h>
#include <errno.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/config/settings.h"

/* A Compose table is the daemon's largest allocation, so layouts of one locale share theirs. */
static void load_compose(struct layouts *layouts, struct layout *layout,
			 const struct layout *compiled)
{
	const char *file = getenv("XCOMPOSEFILE");
	char cause[400];

	for (size_t i = 0; i < MAX_LAYOUTS; i++) {
		const struct layout *other = &layouts->list[i];

		if (other->compose && strcmp(other->names.locale, layout->names.locale) == 0) {
			layout->compose = xkb_compose_table_ref(other->compose);
			return;
		}
	}
	if (compiled && compiled->compose)
		layout->compose = xkb_compose_table_ref(compiled->compose);
	if (!layout->compose && layout_load_compose(layout, cause, sizeof(cause)) < 0)
		problems_set(layouts->problems, "compose", "%s", cause);
	else if (file && access(file, R_OK) < 0)
		problems_set(layouts->problems, "compose",
			     "XCOMPOSEFILE=%s: %s; using the locale's Compose table instead", file,
			     strerror(errno));
	else
		problems_clear(layouts->problems, "compose");
}

#define LOCKS_KEY_SIZE 512

/*
 * Names a layout's entry in the resume file. The name includes the numlock setting, so that
 * changing that setting overrides the saved locks.
 */
static const char *locks_key(const struct layout *layout, char key[LOCKS_KEY_SIZE])
{
	snprintf(key, LOCKS_KEY_SIZE, "%s/%s/%s/%s", layout->names.layout, layout->names.variant,
		 layout->names.options, layout->locks ? "numlock" : "");
	return key;
}

void layouts_note_leds(struct layouts *layouts, uint32_t number, uint32_t leds)
{
	const struct layout *layout = &layouts->list[number];
	uint32_t locks = (leds >> LED_NUML & 1 ? TACT_MOD_NUM_LOCK : 0) |
			 (leds >> LED_CAPSL & 1 ? TACT_MOD_CAPS_LOCK : 0);
	char key[LOCKS_KEY_SIZE];

	/* These options make an LED show the group of the layout, and not its lock. */
	if (!strstr(layout->names.options, "grp_led:caps") &&
	    !strstr(layout->names.options, "grp_led:num"))
		resume_set_locks(layouts->resume, locks_key(layout, key), layout->locks, locks);
}

uint32_t layouts_locks(const struct layouts *layouts, uint32_t number)
{
	const struct layout *layout = &layouts->list[number];
	char key[LOCKS_KEY_SIZE];

	return resume_locks(layouts->resume, locks_key(layout, key), layout->locks);
}

void layouts_forget_locks(struct layouts *layouts, uint32_t number)
{
	const struct layout *layout = &layouts->list[number];
	char key[LOCKS_KEY_SIZE];

	resume_set_locks(layouts->resume, locks_key(layout, key), layout->locks, layout->locks);
}

static int load(struct layouts *layouts, uint32_t number, const struct layout_names *names,
		char *error, size_t size)
{
	const struct layout *compiled = layout_cache_find(layouts->cache, names);
	struct layout layout = { .names = *names, .locks = layouts->initial_locks };
	int status = compiled ? 0 : layout_load_keymap(&layout, NULL, error, size);
	char key[LOCKS_KEY_SIZE];

	if (status < 0)
		return status;
	if (compiled)
		layout.keymap = xkb_keymap_ref(compiled->keymap);
	layout.toggled_locks =
		resume_locks(layouts->resume, locks_key(&layout, key), layout.locks) ^ layout.locks;
	load_compose(layouts, &layout, compiled);
	layout_finish(&layouts->list[number]);
	layouts->list[number] = layout;
	queue_push_layout(layouts->queue, number, &layout);
	return 0;
}

int layouts_configure(struct layouts *layouts, struct configuration *configuration)
{
	const struct settings *settings = configuration->settings;
	const struct layout_names *names = &settings->defaults.layout;
	const struct layout *current = &layouts->list[0];
	struct layout_names plain = { .layout = "us" };
	char cause[400], unused[1];

	for (size_t i = 0; i < MAX_LAYOUTS; i++)
		layout_cache_share(&configuration->layouts, &layouts->list[i]);
	layouts->cache = &configuration->layouts;
	layouts->initial_locks = settings->numlock ? TACT_MOD_NUM_LOCK : 0;
	problems_clear(layouts->problems, "device layout");
	if (current->keymap && layout_names_equal(names, &layouts->wanted_default) &&
	    current->locks == layouts->initial_locks)
		return 0;
	layouts->wanted_default = *names;

	int status = load(layouts, 0, names, cause, sizeof(cause));

	if (status == 0) {
		problems_clear(layouts->problems, "layout");
		return 0;
	}

	struct layout_names system = settings_system_layout(NULL);

	memcpy(plain.locale, names->locale, sizeof(plain.locale));
	if (settings->layout_required || (load(layouts, 0, &system, unused, sizeof(unused)) < 0 &&
					  load(layouts, 0, &plain, unused, sizeof(unused)) < 0)) {
		log_error("%s", cause);
		return status;
	}
	problems_set(layouts->problems, "layout", "%s; typing in \"%s\" instead", cause,
		     current->names.layout);
	return 0;
}

static uint32_t find_or_load(struct layouts *layouts, const struct layout_names *names)
{
	char cause[400];

	if (layout_names_equal(names, &layouts->wanted_default))
		return 0;
	for (uint32_t number = 0; number < MAX_LAYOUTS; number++)
		if (layouts->list[number].keymap &&
		    layouts->list[number].locks == layouts->initial_locks &&
		    layout_names_equal(names, &layouts->list[number].names))
			return number;

	snprintf(cause, sizeof(cause), "more than %d layouts are in use", MAX_LAYOUTS);
	for (uint32_t number = 1; number < MAX_LAYOUTS; number++) {
		if (layouts->users[number])
			continue;
		if (load(layouts, number, names, cause, sizeof(cause)) == 0)
			return number;
		break;
	}
	problems_set(layouts->problems, "device layout", "%s; its device types in \"%s\" instead",
		     cause, layouts->list[0].names.layout);
	return 0;
}

uint32_t layouts_acquire(struct layouts *layouts, const struct layout_names *names)
{
	uint32_t number = find_or_load(layouts, names);

	layouts->users[number] += number != 0;
	return number;
}

void layouts_release(struct layouts *layouts, uint32_t number)
{
	assert(number == 0 || layouts->users[number] > 0);
	layouts->users[number] -= number != 0;
}

void layouts_finish(struct layouts *layouts)
{
	for (size_t i = 0; i < MAX_LAYOUTS; i++)
		layout_finish(&layouts->list[i]);
}
