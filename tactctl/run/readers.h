/*
 * How far the program has read each virtual device. inotify tells of each open, close and read() of a
 * node, but not of how much was read. A program reads until nothing is left, so a moment after a read
 * it has all that was written before it.
 */
#pragma once

#include <stdbool.h>

#include "common/list.h"
#include "common/util.h"

/* Of one device. Each mark is a count of the events that have been written to it. */
struct reading {
	struct list link;
	struct {
		char name[16]; /* in /dev/input */
		int watch;
	} nodes[2]; /* its event node, and perhaps one of the kernel's older kinds */
	uint32_t open_count;
	bool has_reader; /* someone who has it open has been seen to read */
	bool is_ignored; /* it is open, but has gone unread for so long that nobody means to read */
	uint64_t written, written_us, unread_since_us;
	uint64_t seen, seen_us; /* the latest read */
	uint64_t settling, settling_us; /* a read that may still be going on */
	uint64_t read;
};

struct readers {
	int opens; /* always to be polled */
	int reads; /* to be polled only while something waits, since a program reads all the time */
	bool is_polled; /* it was, so its news is fresh */
	struct list devices;
};

/* Call it before any device is made. Prints the cause of a failure. */
bool readers_init(struct readers *readers);
void readers_finish(struct readers *readers);

/* "reading" is all zeros but for its names. */
void readers_add(struct readers *readers, struct reading *reading);

void readers_follow_opens(struct readers *readers);

/* Call it before each write, so that no earlier read is taken for a read of that. */
void readers_follow_reads(struct readers *readers, uint64_t now_us);

void reading_note_write(struct reading *reading, size_t events, uint64_t now_us);

/* Brings "seen" and "read" up to date, and returns when time alone would change them, or NEVER. */
uint64_t reading_update(struct reading *reading, uint64_t now_us);
