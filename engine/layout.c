#include "engine/layout.h"

#include <errno.h>
#include <stdio.h>

#include "common/util.h"

struct cause {
	char text[200];
};

/* xkbcommon would print; its first error is the one that names the cause. */
PRINTF(3, 0)
static void keep_first_error(struct xkb_context *context, UNUSED enum xkb_log_level level,
			     const char *format, va_list arguments)
{
	struct cause *cause = xkb_context_get_user_data(context);

	if (!cause || cause->text[0])
		return;
	vsnprintf(cause->text, sizeof(cause->text), format, arguments);
	cause->text[strcspn(cause->text, "\n")] = '\0';
}

static struct xkb_context *open_context(struct cause *cause)
{
	struct xkb_context *context =
		xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES | XKB_CONTEXT_NO_ENVIRONMENT_NAMES);

	if (!context)
		return NULL;
	xkb_context_set_user_data(context, cause);
	xkb_context_set_log_fn(context, keep_first_error);
	xkb_context_set_log_level(context, XKB_LOG_LEVEL_ERROR);
	xkb_context_include_path_append_default(context);
	return context;
}

/* What was compiled keeps the context alive, so it must forget the caller's stack. */
static void close_context(struct xkb_context **context)
{
	if (*context)
		xkb_context_set_user_data(*context, NULL);
	xkb_context_unref(*context);
}

int layout_load_keymap(struct layout *layout, const char *text, char *error, size_t size)
{
	const struct layout_names *names = &layout->names;
	struct xkb_rule_names rules = {
		.model = names->model,
		.layout = names->layout[0] ? names->layout : "us",
		.variant = names->variant,
		.options = names->options,
	};
	struct cause cause = { "" };
	CLEANUP(close_context) struct xkb_context *context = open_context(&cause);

	if (!context) {
		snprintf(error, size, "out of memory");
		return -ENOMEM;
	}
	if (text)
		layout->keymap =
			xkb_keymap_new_from_string(context, text, XKB_KEYMAP_FORMAT_TEXT_V1, 0);
	else
		layout->keymap = xkb_keymap_new_from_names(context, &rules, 0);
	if (layout->keymap)
		return 0;
	snprintf(error, size, "cannot load the keyboard layout \"%s\"%s%s: %s", rules.layout,
		 rules.variant[0] ? " with the variant " : "", rules.variant, cause.text);
	return -ENOENT;
}

/* xkbcommon makes an empty table of a file that it cannot understand. */
static bool knows_dead_keys(struct xkb_compose_table *table)
{
	struct xkb_compose_state *state = xkb_compose_state_new(table, 0);

	if (!state)
		return false;
	xkb_compose_state_feed(state, XKB_KEY_dead_acute);

	bool knows = xkb_compose_state_get_status(state) != XKB_COMPOSE_NOTHING;

	xkb_compose_state_unref(state);
	return knows;
}

int layout_load_compose(struct layout *layout, char *error, size_t size)
{
	const char *locale = layout->names.locale[0] ? layout->names.locale : "C";
	struct cause cause = { "" };
	CLEANUP(close_context) struct xkb_context *context = open_context(&cause);

	if (!context) {
		snprintf(error, size, "out of memory");
		return -ENOMEM;
	}
	layout->compose = xkb_compose_table_new_from_locale(context, locale, 0);
	if (!layout->compose)
		layout->compose = xkb_compose_table_new_from_locale(context, "C", 0);
	if (layout->compose && (!cause.text[0] || knows_dead_keys(layout->compose)))
		return 0;
	xkb_compose_table_unref(layout->compose);
	layout->compose = NULL;
	snprintf(error, size,
		 "no Compose table for the locale %s, so dead keys type nothing: %s; "
		 "the tables are in the package libx11-data",
		 locale, cause.text);
	return -ENOENT;
}

void layout_finish(struct layout *layout)
{
	xkb_keymap_unref(layout->keymap);
	xkb_compose_table_unref(layout->compose);
	layout->keymap = NULL;
	layout->compose = NULL;
}
