/*
 * The switches on the technician's screen. Most are the daemon's counts. It counts no keys or clicks
 * that could be typing, so for those the screen counts what it hears itself.
 */
#pragma once

#include "common/switch-counts.h"
#include "tactctl/cli.h"

#define MAX_TEST_ROWS 1024

struct test_row {
	char key[16]; /* of its device's tally */
	char device[128], control[40];
	bool from_daemon; /* the counts are the daemon's, and not this screen's own */
	bool stuck, unplugged;
	uint64_t presses_before; /* the count when this test began */
	uint64_t pressed_us; /* when the screen heard it go down, or 0 */
	struct switch_counts counts;
};

struct test_rows {
	bool started;
	size_t count;
	size_t newest; /* the row that was last pressed, chatter aside, plus one; or 0 */
	struct test_row items[MAX_TEST_ROWS];
};

void test_rows_take_status(struct test_rows *rows, json_object *status);

/* Returns for how long the button was held if this is its release, and otherwise 0. */
uint64_t test_rows_take_record(struct test_rows *rows, json_object *status,
			       const struct tact_record *record);
