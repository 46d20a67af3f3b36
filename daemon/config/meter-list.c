#include "daemon/config/meter-list.h"

#include <ctype.h>

#include "common/util.h"
#include "protocol/control-name.h"
#include "protocol/control.h"

#define BLANKS " \t"

bool meter_name_is_valid(const char *name)
{
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");

	return length && length < METER_NAME_SIZE && !name[length];
}

/* Copies the next word, and moves past it and the blanks around it. */
static void take_word(const char **text, char *word, size_t size)
{
	const char *start = *text + strspn(*text, BLANKS);
	size_t length = strcspn(start, BLANKS ":,");

	snprintf(word, size, "%.*s", (int)length, start);
	*text = start + length + strspn(start + length, BLANKS);
}

static bool parse_one(struct meter_switch *item, const char **text, char *error, size_t size)
{
	char name[METER_NAME_SIZE + 1], control[CONTROL_NAME_SIZE];

	take_word(text, name, sizeof(name));
	for (char *letter = name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	if (!meter_name_is_valid(name) || **text != ':') {
		snprintf(
			error, size,
			"must be names and their switches, such as coin1:KEY_5, coin2:KEY_6; a name has up to %d letters, digits, \"-\" and \"_\"",
			METER_NAME_SIZE - 1);
		return false;
	}
	++*text;
	take_word(text, control, sizeof(control));
	memcpy(item->name, name, strlen(name) + 1);
	item->control = control_from_name(control);
	if (!item->control)
		snprintf(error, size, "has the unknown control \"%s\"; did you mean \"%s\"?",
			 control, control_nearest_name(control));
	else if (!control_is_button(item->control))
		snprintf(error, size, "must name keys, buttons or switches, and %s is none",
			 control);
	return control_is_button(item->control);
}

bool meter_list_parse(struct meter_list *result, const char *text, char *error, size_t size)
{
	struct meter_list list = { 0 };

	for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS ",")) {
		if (list.count == MAX_DEVICE_METERS) {
			snprintf(error, size, "is limited to %d switches", MAX_DEVICE_METERS);
			return false;
		}

		struct meter_switch *item = &list.items[list.count++];

		if (!parse_one(item, &text, error, size))
			return false;
		for (const struct meter_switch *other = list.items; other < item; other++) {
			if (other->control == item->control &&
			    strcmp(other->name, item->name) == 0) {
				snprintf(error, size, "has the same switch twice for \"%s\"",
					 item->name);
				return false;
			}
		}
	}
	*result = list;
	return true;
}

void meter_list_print(const struct meter_list *list, FILE *out)
{
	char spelling[CONTROL_NAME_SIZE];

	for (size_t i = 0; i < list->count; i++)
		fprintf(out, "%s %s:%s", i ? "," : "", list->items[i].name,
			control_spelling(list->items[i].control, spelling));
	if (!list->count)
		fputs(" \"\"", out);
}
