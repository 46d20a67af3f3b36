#include "tactctl/test-rows.h"

#include "protocol/control-name.h"

#define STUCK_US (30 * US_PER_S)

/* NULL if the screen is full. */
static struct test_row *find_row(struct test_rows *rows, json_object *tally, const char *control)
{
	for (size_t i = 0; i < rows->count; i++)
		if (strcmp(rows->items[i].key, json_text(tally, "key")) == 0 &&
		    strcmp(rows->items[i].control, control) == 0)
			return &rows->items[i];
	if (rows->count == MAX_TEST_ROWS)
		return NULL;

	struct test_row *row = &rows->items[rows->count++];
	char player[16] = "";

	if (json_is_set(tally, "player"))
		snprintf(player, sizeof(player), "P%s ", json_text(tally, "player"));
	snprintf(row->key, sizeof(row->key), "%s", json_text(tally, "key"));
	snprintf(row->device, sizeof(row->device), "%s%s", player, json_text(tally, "name"));
	snprintf(row->control, sizeof(row->control), "%s", control);
	return row;
}

static void take_switch(struct test_rows *rows, json_object *tally, json_object *item)
{
	struct test_row *row = find_row(rows, tally, json_text(item, "control"));
	uint64_t presses = (uint64_t)json_number(item, "presses");

	if (!row)
		return;
	if (!rows->started)
		row->presses_before = presses;
	else if (presses > row->counts.presses)
		rows->newest = (size_t)(row - rows->items) + 1;
	row->from_daemon = true;
	row->stuck = json_is_set(item, "stuck");
	/* A daemon that has restarted counts from 0 again. */
	row->presses_before = MIN(row->presses_before, presses);
	row->counts = (struct switch_counts){ .presses = presses,
					      .chatter = (uint64_t)json_number(item, "chatter"),
					      .down = json_is_set(item, "down") };
}

void test_rows_take_status(struct test_rows *rows, json_object *status, uint64_t now_us)
{
	json_object *tallies = json_object_object_get(status, "tallies");

	for (size_t i = 0; i < json_length(tallies); i++) {
		json_object *tally = json_object_array_get_idx(tallies, i);
		json_object *switches = json_object_object_get(tally, "switches");

		for (size_t j = 0; j < json_length(switches); j++)
			take_switch(rows, tally, json_object_array_get_idx(switches, j));
	}
	for (struct test_row *row = rows->items; row < rows->items + rows->count; row++)
		if (!row->from_daemon)
			row->stuck =
				row->counts.down && now_us >= row->counts.changed_us + STUCK_US;
	rows->started = true;
}

void test_rows_take_record(struct test_rows *rows, json_object *status,
			   const struct tact_record *record)
{
	json_object *tally = json_find(status, "tallies", record->device);
	char spelling[CONTROL_NAME_SIZE];

	if (!tally || record->phase == TACT_PHASE_REPEAT ||
	    (record->type != TACT_RECORD_KEY && record->type != TACT_RECORD_BUTTON))
		return;

	struct test_row *row = find_row(rows, tally, control_spelling(record->control, spelling));

	if (row && !row->from_daemon &&
	    switch_counts_add(&row->counts, record->phase == TACT_PHASE_PRESS, record->time_us))
		rows->newest = (size_t)(row - rows->items) + 1;
}
