/*
 * A reader is a process that takes input in one way, from a keyboard, a mouse and a pad of its
 * own. reader.c obeys the guest's driver, and each reader-*.c supplies these.
 */
#pragma once

#include "tests/bench/row.h"

enum node { NODE_KEYBOARD, NODE_MOUSE, NODE_PAD, NODE_COUNT };

/* What has arrived since the driver's last order. */
struct intake {
	long motion;
	bool jumped;
};

void reader_open(char **nodes);

/* Takes what is there, as a game does at the top of a frame. */
void reader_pump(void);

/* Adds what the last pump brought. */
void reader_look(struct intake *intake);

/* Sleeps until there is something to pump. */
void reader_wait(void);
