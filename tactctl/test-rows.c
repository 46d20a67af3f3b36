#include "tactctl/test-rows.h"

#include "protocol/control-name.h"

/* A new row goes after the others of its device. NULL if the screen is full. */
static struct test_row *find_row(struct test_rows *rows, json_object *tally, const char *control)
{
	size_t place = rows->count;

	for (size_t i = 0; i < rows->count; i++) {
		if (strcmp(rows->items[i].key, json_text(tally, "key")) != 0)
			continue;
		if (strcmp(rows->items[i].control, control) == 0)
			return &rows->items[i];
		place = i + 1;
	}
	if (rows->count == MAX_TEST_ROWS)
		return NULL;

	struct test_row *row = &rows->items[place];
	char player[16] = "";

	memmove(row + 1, row, (rows->count++ - place) * sizeof(*row));
	rows->newest += rows->newest > place;
	*row = (struct test_row){ .unplugged = !json_is_set(tally, "id") };
	if (json_is_set(tally, "player"))
		snprintf(player, sizeof(player), "P%s ", json_text(tally, "player"));
	snprintf(row->key, sizeof(row->key), "%s", json_text(tally, "key"));
	snprintf(row->device, sizeof(row->device), "%s%s", player, json_text(tally, "name"));
	snprintf(row->control, sizeof(row->control), "%s", control);
	return row;
}

/* A switch that chatters by itself must not hold the page, nor keep the screen up for ever. */
static void set_counts(struct test_rows *rows, struct test_row *row, struct switch_counts counts)
{
	if (rows->started &&
	    counts.presses - counts.chatter > row->counts.presses - row->counts.chatter)
		rows->newest = (size_t)(row - rows->items) + 1;
	row->counts = counts;
}

static void take_switch(struct test_rows *rows, json_object *tally, json_object *item)
{
	struct test_row *row = find_row(rows, tally, json_text(item, "control"));
	struct switch_counts counts = { .presses = (uint64_t)json_number(item, "presses"),
					.chatter = (uint64_t)json_number(item, "chatter"),
					.down = json_is_set(item, "down") };

	if (!row)
		return;
	row->stuck = json_is_set(item, "stuck");
	row->from_daemon = *json_text(item, "presses");
	if (!row->from_daemon)
		return;
	/* A daemon that has restarted counts from 0 again. */
	if (!rows->started || counts.presses < row->presses_before)
		row->presses_before = counts.presses;
	set_counts(rows, row, counts);
}

static void take_tally(struct test_rows *rows, json_object *tally)
{
	json_object *switches = json_object_object_get(tally, "switches");

	for (size_t i = 0; i < json_length(switches); i++)
		take_switch(rows, tally, json_object_array_get_idx(switches, i));
	for (size_t i = 0; json_is_set(tally, "id") && i < rows->count; i++)
		if (strcmp(rows->items[i].key, json_text(tally, "key")) == 0)
			rows->items[i].unplugged = false;
}

void test_rows_take_status(struct test_rows *rows, json_object *status)
{
	json_object *tallies = json_object_object_get(status, "tallies");

	for (size_t i = 0; i < rows->count; i++) {
		rows->items[i].stuck = false;
		rows->items[i].unplugged = true;
	}
	for (size_t i = 0; i < json_length(tallies); i++)
		take_tally(rows, json_object_array_get_idx(tallies, i));
	rows->started = true;
}

uint64_t test_rows_take_record(struct test_rows *rows, json_object *status,
			       const struct tact_record *record)
{
	json_object *tally = json_find(status, "tallies", record->device);
	bool is_press = record->phase == TACT_PHASE_PRESS;
	char spelling[CONTROL_NAME_SIZE];

	if (!tally || record->phase == TACT_PHASE_REPEAT ||
	    (record->type != TACT_RECORD_KEY && record->type != TACT_RECORD_BUTTON))
		return 0;

	struct test_row *row = find_row(rows, tally, control_spelling(record->control, spelling));

	if (!row)
		return 0;

	struct switch_counts counts = row->counts;
	uint64_t pressed_us = row->pressed_us;

	if (!row->from_daemon) {
		switch_counts_add(&counts, is_press, record->time_us);
		set_counts(rows, row, counts);
	}
	row->pressed_us = is_press ? record->time_us : 0;
	return record->phase == TACT_PHASE_RELEASE && pressed_us ? record->time_us - pressed_us : 0;
}
