/* Virtual terminals 3 and 5, read raw as a shell behind a game would. 5 starts in front. */
#pragma once

#include "tests/kernel/rig.h"

extern struct terminal {
	int fd;
	char text[256];
} terminals[8];

int terminals_set_up(void **state);
int terminals_tear_down(void **state);

void open_terminal(int vt);
int front(void);
void bring_to_front(int vt);

/* Of terminal 5. */
int keyboard_mode(void);

/* Everything typed on a terminal since it was opened. */
const char *typed_on(int vt);

/* Types a full stop. A terminal keeps its order, so once that is there nothing earlier can come. */
void assert_terminal_read(struct gadget *keys, int vt, const char *expected);
